"""Calls the shipped tools as an analyst does: in the sandbox, with a ledger."""

from pathlib import Path
from typing import Any

from claimtie.schema.errors import ClaimtieError
from claimtie.toolkit.calls import call
from claimtie.toolkit.workspace import Workspace

CYG_X1 = {"ra_deg": 299.5903, "dec_deg": 35.2016}
EDGES = [2, 3, 4, 6, 8]


def use(root: Path, tool: str, **arguments: Any) -> Any:
    """A `Path` argument is an input from outside `root`."""
    readable = [value for value in arguments.values() if isinstance(value, Path)]
    given = {name: str(value) if isinstance(value, Path) else value for name, value in arguments.items()}
    entry = call(Workspace(root), tool, given, root=root, readable=readable)
    if entry.error:
        raise ClaimtieError(f"{tool}: {entry.error}")
    return entry.output
