"""Puts a frozen tool through the gates, with what the workspace knows about it."""

import dataclasses
from pathlib import Path

from claimtie.gates.admission import run_gates
from claimtie.readers.signature import imported_tools, parse, read_signature
from claimtie.schema.tool import Tool, ToolFinding, ToolReport, ToolReview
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
    """Keep `report` outside the workspace, with every verdict on the same bytes. The last one stands."""
    earlier = recalled(workspace, report.hash)
    reviews = [*earlier.earlier_reviews, earlier.review, report.review] if earlier else []
    if verdicts := [review for review in reviews if review.status in ("APPROVED", "REJECTED")]:
        others = [review for review in verdicts if not _same_verdict(review, verdicts[-1])]
        report = report.model_copy(update={"review": verdicts[-1], "earlier_reviews": others})
    write_atomic(workspace.memory("report", report.hash), report.model_dump_json())
    return report


def recalled(workspace: Workspace, digest: str) -> ToolReport | None:
    path = workspace.memory("report", digest)
    return load(path, ToolReport) if path.exists() else None


def turned_down(workspace: Workspace, digest: str) -> str:
    """Who rejected or revoked these bytes and why, if that is the log's last word on them."""
    decisions = [decision for decision in workspace.decisions() if decision.hash == digest]
    if not decisions or decisions[-1].action == "promote":
        return ""
    last = decisions[-1]
    return f"it was {'rejected' if last.action == 'reject' else 'revoked'} by {last.who}: {last.why}"


def passed_candidate(workspace: Workspace, name: str) -> Tool:
    """The candidate with its imports, if no gate, reviewer or person turned these bytes down."""
    tool = freeze(workspace.candidate_folder(name))
    report = recalled(workspace, tool.hash)
    if report is None or report.failures or turned_down(workspace, tool.hash):
        raise UntrustedError(
            f"the candidate {name} is unchecked or was turned down: see `claimtie tool show {name}`"
        )
    return workspace.with_imports(tool)


def _same_verdict(one: ToolReview, other: ToolReview) -> bool:
    return (one.status, one.reviewer, one.findings) == (other.status, other.reviewer, other.findings)
