"""Puts a frozen tool through the gates, with what the workspace knows about it."""

from pathlib import Path

from claimtie.gates.admission import run_gates
from claimtie.readers.signature import read_signature
from claimtie.schema.tool import Tool, ToolFinding, ToolReport
from claimtie.toolkit import shipped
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
