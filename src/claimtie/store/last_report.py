"""Remembers which reports claimtie wrote, since the audited folder could forge one."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.report import Report
from claimtie.store.atomic import write_atomic
from claimtie.store.folders import state_dir
from claimtie.store.hashes import hash_file, short_hash
from claimtie.store.versioned import load

REPORT_NAME = "EXPERIMENT_AUDIT"


class Pointer(BaseModel):
    version: Literal[1] = 1
    report: Path


def remember(root: Path, report_file: Path) -> None:
    write_atomic(_seal(report_file), "")
    write_atomic(_pointer(root), Pointer(report=report_file.resolve()).model_dump_json())


def report_file(root: Path) -> Path | None:
    """Where the project's last report lies: where it was last written, or else in the project."""
    written = [load(_pointer(root), Pointer).report] if _pointer(root).exists() else []
    return next((path for path in (*written, root / f"{REPORT_NAME}.json") if path.is_file()), None)


def is_authentic(report_file: Path) -> bool:
    return _seal(report_file).exists()


def last_report(root: Path) -> Report:
    path = report_file(root)
    if path is None:
        raise ClaimtieError(f"{root} has not been audited: run `claimtie audit` on it")
    if not is_authentic(path):
        raise ClaimtieError(f"{path} was edited, or written on another machine: audit again")
    return load(path, Report)


def _pointer(root: Path) -> Path:
    return state_dir() / "projects" / f"{short_hash(str(root.resolve()), 24)}.json"


def _seal(report_file: Path) -> Path:
    return state_dir() / "seals" / short_hash(hash_file(report_file), 32)
