"""Puts a frozen tool through the gates, with what the workspace knows about it."""

import dataclasses
from pathlib import Path

from claimtie.gates.admission import run_gates
from claimtie.readers.signature import imported_tools, parse, read_signature
from claimtie.schema.tool import Tool, ToolFinding, ToolReport
from claimtie.store.atomic import write_atomic
from claimtie.store.versioned import load
from claimtie.toolkit import shipped
from claimtie.toolkit.freezing import freeze
from claimtie.toolkit.workspace import UntrustedError, Workspace


def check(
    workspace: Workspace, tool: Tool, *, old: Tool | None = None, python: str | Path | None = None
) -> ToolReport:
    try:
        tool = workspace.with_imports(tool)
    except UntrustedError as error:
        finding = ToolFinding(rule="unpinned-import", layer="structure", message=str(error))
        return ToolReport(name=tool.name, hash=tool.hash, gates_passed=False, findings=[finding])
    if old:
        read_signature(old)
    return run_gates(tool, old=old, slots=shipped.slots(), python=python)


def earlier_version(workspace: Workspace, name: str, folder: Path | None = None) -> Tool | None:
    """The tool in `folder`, or else the trusted one, with whichever of its imports are still trusted."""
    old = freeze(folder) if folder else workspace.current(name)
    if old is None:
        return None
    names = imported_tools(parse(old))
    tools = (
        [each for tool in workspace.tools() if tool.name in names for each in (tool, *tool.imports)]
        if names
        else []
    )
    return dataclasses.replace(old, imports=tuple(tools))


def remember(workspace: Workspace, report: ToolReport) -> ToolReport:
    """Keep `report` outside the workspace. An earlier review of the same bytes stands until another ends."""
    earlier = recalled(workspace, report.hash)
    finished = ("APPROVED", "REJECTED")
    if earlier and earlier.review.status in finished and report.review.status not in finished:
        report = report.model_copy(update={"review": earlier.review})
    write_atomic(workspace.memory("report", report.hash), report.model_dump_json())
    return report


def recalled(workspace: Workspace, digest: str) -> ToolReport | None:
    path = workspace.memory("report", digest)
    return load(path, ToolReport) if path.exists() else None


def passed_candidate(workspace: Workspace, name: str) -> Tool:
    """The candidate with its imports, if no gate, reviewer or person turned these bytes down."""
    tool = freeze(workspace.candidate_folder(name))
    report = recalled(workspace, tool.hash)
    actions = [decision.action for decision in workspace.decisions() if decision.hash == tool.hash]
    if report is None or report.failures or actions[-1:] in (["reject"], ["revoke"]):
        raise UntrustedError(
            f"the candidate {name} is unchecked or was turned down: see `claimtie tool show {name}`"
        )
    return workspace.with_imports(tool)
