import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


def test_a_client_audits_explains_and_reads_the_report(write_project, slipped_files):
    project = {"path": str(write_project(slipped_files))}
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "claimtie", "mcp"], env=dict(os.environ)
    )
    calls = [("report", {}), ("audit", {}), ("explain", {"claim": "paper.md:12"}), ("report", {})]

    async def talk():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(name, {**project, **more}) for name, more in calls]

    tools, (early, audit, explanation, report) = asyncio.run(talk())
    assert {tool.name for tool in tools} == {"audit", "explain", "report", "status"}
    assert (early.is_error, "has not been audited" in early.content[0].text) == (True, True)
    assert "Overall Verdict: FAIL" in audit.content[0].text
    assert "0.8957" in explanation.content[0].text
    assert report.content[0].text.startswith("This audit is current")
