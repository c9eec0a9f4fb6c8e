"""Which command runs a project's experiment."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.finding import Location
from claimtie.schema.inventory import Inventory

ENTRY_NAMES = (
    re.compile(r"(run_?all\w*|reproduce)\.(sh|py)"),
    re.compile(r"(run|main|(run_)?experiments?)\.(sh|py)"),
)
SHELL_SYNTAX = re.compile(r"[|&;<>*$\n]|^\w+=")


@dataclass(frozen=True)
class EntryPoint:
    command: list[str]
    folder: str
    outputs: list[str]
    """Shipped files that the command's own scripts write. They are removed first, so none passes as fresh."""


def entry_point(
    named: str | None, inventory: Inventory, writers: Mapping[str, list[Location]]
) -> EntryPoint | None:
    """None if the user named no command and none is evident."""

    def outputs(scripts: set[str]) -> list[str]:
        return [file for file, places in writers.items() if any(place.file in scripts for place in places)]

    if named is not None:
        words = split_command(named)
        command = ["bash", "-c", named] if SHELL_SYNTAX.search(named) else words
        return EntryPoint(command, ".", outputs({PurePosixPath(word).as_posix() for word in words}))
    script = _evident_script(inventory, writers)
    if script is None:
        return None
    written = outputs({script.as_posix()})
    beside = written and all(PurePosixPath(file).is_relative_to(script.parent) for file in written)
    folder = script.parent if beside else PurePosixPath()
    program = "python" if script.suffix == ".py" else "bash"
    return EntryPoint([program, f"./{script.relative_to(folder)}"], str(folder), written)


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise ClaimtieError(f"cannot read --command: {error}") from error
    if not words:
        raise ClaimtieError("--command is empty")
    return words


def _evident_script(inventory: Inventory, writers: Mapping[str, list[Location]]) -> PurePosixPath | None:
    files = (*inventory.code, *inventory.other_code)
    scripts = [PurePosixPath(file) for file in files if file.endswith((".py", ".sh"))]
    writing = {place.file for places in writers.values() for place in places}
    groups = [[script for script in scripts if name.fullmatch(script.name)] for name in ENTRY_NAMES]
    for group in (*groups, [script for script in scripts if str(script) in writing], scripts):
        top = min((len(script.parts) for script in group), default=0)
        shallowest = [script for script in group if len(script.parts) == top]
        if len(shallowest) == 1:
            return shallowest[0]
    return None
