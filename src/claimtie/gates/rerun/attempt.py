"""One run of the experiment, on a copy, in the sandbox."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from claimtie import sandbox
from claimtie.gates.rerun.entry_point import EntryPoint
from claimtie.readers.evidence import read_evidence
from claimtie.readers.folder import Folder
from claimtie.schema.run import RerunOptions

MOUNT = PurePosixPath("/project")
COPY_TIME = 10**9  # the copies' time of change: any other tells that the run wrote the file
KEY_FILES = re.compile(
    r"(?i)^\.|^id_(rsa|ed25519|ecdsa)|^(secrets?|credentials?|api_?keys?)\b|\.(pem|key|env)$"
)


@dataclass(frozen=True)
class Attempt:
    outcome: sandbox.Outcome
    values: dict[str, dict[str, float]]
    """For each shipped file that was made again, its fresh values by locator."""


def attempt(root: Path, shipped: list[str], entry: EntryPoint, options: RerunOptions) -> Attempt:
    with tempfile.TemporaryDirectory(prefix="claimtie-run-") as scratch:
        copy = Path(scratch)
        _copy_project(root, copy)
        for file in entry.outputs:
            (copy / file).unlink(missing_ok=True)
        outcome = sandbox.run(
            entry.command,
            python=options.python,
            writable={str(MOUNT): copy},
            cwd=str(MOUNT / entry.folder),
            limits=sandbox.Limits(seconds=options.seconds, memory_mib=options.memory_mib),
        )
        folder = Folder(copy)
        values = {}
        for file, fresh in _made_again(copy, shipped):
            with folder.reading(fresh):
                values[file] = {value.locator: value.value for value in read_evidence(folder, fresh)}
        return Attempt(outcome, values)


def _copy_project(source: Path, target: Path) -> None:
    """Regular files only, without environments, hidden files and keys."""
    for path in source.iterdir():
        if path.is_symlink() or KEY_FILES.search(path.name) or not os.access(path, os.R_OK):
            continue
        if path.is_file():
            shutil.copyfile(path, target / path.name)
            (target / path.name).chmod(path.stat().st_mode & 0o777 | 0o600)
            os.utime(target / path.name, (COPY_TIME, COPY_TIME))
        elif path.is_dir() and not ((path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()):
            (target / path.name).mkdir()
            _copy_project(path, target / path.name)


def _made_again(copy: Path, shipped: list[str]) -> Iterator[tuple[str, str]]:
    """Each shipped file with its fresh twin: the same path, or its one namesake in a folder of the day."""
    written = {
        path.relative_to(copy).as_posix()
        for folder, _, names in os.walk(copy)
        for path in (Path(folder, name) for name in names)
        if path.lstat().st_mtime != COPY_TIME
    }
    known = set(shipped)
    for file in shipped:
        if file in written:
            yield file, file
    for fresh in sorted(written - known):
        namesakes = [file for file in known - written if _undated(file) == _undated(fresh)]
        if len(namesakes) == 1:
            yield namesakes[0], fresh


def _undated(file: str) -> str:
    return re.sub(r"\d[\d_T:-]{7,}", "", file)
