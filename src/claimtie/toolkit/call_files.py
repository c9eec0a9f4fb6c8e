"""The files that one call may read and write, and where the tool finds them."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from claimtie.schema.errors import ClaimtieError
from claimtie.store.atomic import inside, write_atomic
from claimtie.store.hashes import hash_file

CWD = "/sandbox"


@dataclass
class CallFiles:
    """Paths under `root` keep their relative names inside, so that a result which repeats one stays true."""

    root: Path
    readable: Sequence[Path]
    scratch: Path
    binds: dict[str, Path] = field(default_factory=dict)
    inputs: dict[str, Path] = field(default_factory=dict)
    outputs: list[Path] = field(default_factory=list)

    def add_input(self, named: str) -> str:
        path = (self.root / named).resolve()
        if not any(path.is_relative_to(place.resolve()) for place in (self.root, *self.readable)):
            raise ClaimtieError(f"{named} lies outside {self.root}, so the tool may not read it")
        if not (path.is_file() or path.is_dir()):
            raise ClaimtieError(f"{named} is not a file in {self.root}")
        if path.is_relative_to(self.root):
            named = seen = path.relative_to(self.root).as_posix()
        else:
            seen = f"/inputs/{len(self.binds)}/{path.name}"
        self.binds[os.path.normpath(Path(CWD, seen))] = path
        for file in _files_in(path) if path.is_dir() else [path]:
            self.inputs[Path(named, file.relative_to(path)).as_posix()] = file
        return seen

    def add_output(self, named: str) -> str:
        path = inside(self.root, named)
        relative = (path.parent.resolve() / path.name).relative_to(self.root)
        if path.name == ".." or any(
            part.startswith(".") or part == "trusted_toolkit" for part in relative.parts
        ):
            raise ClaimtieError(f"a tool may not write {named}: choose a plain file name")
        (self.scratch / relative).parent.mkdir(parents=True, exist_ok=True)
        self.outputs.append(relative)
        return relative.as_posix()

    def input_hashes(self) -> dict[str, str]:
        try:
            return {name: hash_file(path) for name, path in self.inputs.items()}
        except OSError as error:
            raise ClaimtieError(f"cannot read {error.filename}: {error.strerror}") from error

    def written(self) -> list[Path]:
        """What the tool left behind, without the empty files that its inputs were mounted on."""
        found = [file.relative_to(self.scratch) for file in _files_in(self.scratch)]
        return [file for file in found if f"{CWD}/{file.as_posix()}" not in self.binds]

    def undeclared(self) -> list[Path]:
        return [file for file in self.written() if not any(map(file.is_relative_to, self.outputs))]

    def deliver(self) -> dict[str, str]:
        for file in self.written():
            write_atomic(inside(self.root, str(file)), (self.scratch / file).read_bytes())
        return {file.as_posix(): hash_file(self.scratch / file) for file in self.written()}


def each_path(value: JsonValue, place: Callable[[str], str]) -> JsonValue:
    if isinstance(value, list):
        return [each_path(item, place) for item in value]
    if isinstance(value, dict):
        return {key: each_path(item, place) for key, item in value.items()}
    if isinstance(value, str) and "\0" in value:
        raise ClaimtieError(f"{value!r} is not a usable path")
    return place(value) if isinstance(value, str) else value


def _files_in(folder: Path) -> list[Path]:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if not path.is_symlink() and path.is_file())
