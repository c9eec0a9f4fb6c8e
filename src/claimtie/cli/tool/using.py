"""claimtie tool list, show, run and verify"""

import json as json_module
from pathlib import Path

from claimtie.cli import console
from claimtie.readers.signature import read_signature
from claimtie.reports.tool import list_screen, tool_screen
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import Tool, ToolList, ToolReport
from claimtie.toolkit import checking, listing, promotion
from claimtie.toolkit.arguments import parse_arguments
from claimtie.toolkit.calls import call
from claimtie.toolkit.workspace import Workspace

HERE = Path()


def list_tools(*, workspace: Path = HERE, json: bool = False) -> int:
    """List the candidates, and the promoted and shipped tools."""
    tools = list(listing.listings(Workspace(workspace)))
    if json:
        console.show_json(ToolList(tools=tools))
    else:
        console.show(list_screen(tools))
    return 0


def show(name: str, /, *, tests: bool = False, workspace: Path = HERE) -> int:
    """Show a tool's code or diff, with what the gates and the reviewer found.

    Parameters
    ----------
    tests
        Show its tests too.
    """
    space = Workspace(workspace)
    versions = list(listing.versions(space, name))
    if not versions:
        raise ClaimtieError(f"there is no tool called {name}: see `claimtie tool list`")
    show_tool(space, versions[-1], checking.recalled(space, versions[-1].hash), tests)
    return 0


def run(
    name: str,
    /,
    *arguments: str,
    ledger: Path | None = None,
    timeout: float = 600,
    python: str | None = None,
    workspace: Path = HERE,
    json: bool = False,
) -> int:
    """Call a trusted tool in the sandbox, and record the call.

    Parameters
    ----------
    arguments
        NAME=VALUE. A value is JSON, unless the parameter takes text or a path.
    ledger
        By default ledger.jsonl in the current folder.
    timeout
        Seconds.
    json
        Print the whole ledger entry, and not only the result.
    """
    from claimtie.sandbox import Limits

    space = Workspace(workspace)
    given = parse_arguments(read_signature(space.trusted(name)), arguments)
    anywhere = [Path(Path.cwd().anchor)]
    entry = call(
        space, name, given, root=HERE, readable=anywhere, ledger=ledger, python=python, limits=Limits(timeout)
    )
    if json:
        console.show_json(entry)
    elif entry.error is None:
        print(json_module.dumps(entry.output, indent=2))
    console.tell(
        f"{name} failed: {entry.error} (recorded as {entry.id})"
        if entry.error
        else f"Recorded as {entry.id}."
    )
    return 2 if entry.error else 0


def verify(*, ledger: Path | None = None, workspace: Path = HERE) -> int:
    """Check the log's chain and signatures, and every trusted tool's hash. Exit 1 on a problem.

    Parameters
    ----------
    ledger
        Also check this ledger's chain, its tools and the files that it names.
    """
    from claimtie.toolkit.ledger import verify_ledger

    space = Workspace(workspace)
    problems = promotion.verify(space)
    problems += verify_ledger(space, ledger) if ledger and not problems else []
    console.show("\n".join(problems) or f"All is in order: {len(space.tools())} tools may run.")
    return int(bool(problems))


def show_tool(space: Workspace, tool: Tool, report: ToolReport | None, tests: bool) -> None:
    decisions = [decision for decision in space.decisions() if decision.tool == tool.name]
    console.show(tool_screen(tool, space.current(tool.name), report, decisions, tests))
