"""Sends a tool into the sandbox with its tests, and types what comes back."""

import ast
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from claimtie.gates.admission.candidate import Candidate
from claimtie.readers.signature import imported_names
from claimtie.sandbox import Limits
from claimtie.sandbox.staging import run_guest, write_files

LIMITS = Limits(seconds=900)


class TestRun(BaseModel):
    name: str
    line: int
    outcome: str
    message: str
    source_lines: set[int]
    test_lines: set[int]


class Call(BaseModel):
    key: str
    shown: str
    result: Any
    error: str
    faults: dict[str, str]


class Fate(BaseModel):
    """What became of a mutant. Each change is a relative size and its description."""

    killed: bool
    by: str = ""
    seen: tuple[float, str] = (0, "")
    """The largest change in a result that the tests asked for."""
    near: tuple[float, str] = (0, "")
    near_share: float = 0
    """The same on inputs near those of the tests, and the share of them on which anything changed."""
    binds: str = ""


class Looseness(BaseModel):
    example: int | float
    shift: float


class Examination(BaseModel):
    error: str = ""
    missing: list[str] = []
    tests: list[TestRun] = []
    calls: list[Call] = []
    effects: dict[str, set[str]] = {}
    accepted: dict[str, str] = {}
    constants: dict[str, int | float] = {}
    unrepeatable: str = ""
    departures: dict[str, str] = {}
    fates: list[Fate] = []
    bounds: list[Fate] = []
    loose: dict[str, Looseness] = {}

    @property
    def failed(self) -> list[TestRun]:
        return [test for test in self.tests if test.outcome == "failed"]

    @property
    def reached(self) -> set[int]:
        return {line for test in self.tests for line in test.source_lines}


def examine(
    candidate: Candidate,
    python: str | Path | None,
    *,
    instead: Mapping[str, bytes] | None = None,
    old: Candidate | None = None,
    hash_seed: int = 0,
    **experiments: object,
) -> Examination:
    """Run the tests, with `instead` laid over the tool's files. guest/examine.py has the experiments."""
    signature = candidate.signature
    request = {
        "entry": signature.name,
        "inputs": [parameter.name for parameter in signature.parameters if parameter.role == "input"],
        "outputs": [parameter.name for parameter in signature.parameters if parameter.role == "output"],
        "fields": sorted(_field_names(candidate)),
        "imports": [name for name, _ in imported_names(candidate.module)],
        **({"old_entry": old.signature.name} if old else {}),
        **experiments,
    }
    with tempfile.TemporaryDirectory(prefix="claimtie-") as folder:
        binds = {"/claimtie/tool": Path(folder, "new")} | (
            {"/claimtie/old": Path(folder, "old")} if old else {}
        )
        write_files(Path(folder, "new"), {**candidate.tool.files, **(instead or {})})
        write_files(Path(folder, "old"), old.tool.files if old else {})
        imports = [*(old.tool.imports if old else ()), *candidate.tool.imports]
        answer, outcome = run_guest(
            "examine", request, imports, read_only=binds, python=python, limits=LIMITS, hash_seed=hash_seed
        )
    try:
        return Examination.model_validate(answer)
    except ValidationError:
        return Examination(error=outcome.cause)


def _field_names(candidate: Candidate) -> set[str]:
    texts = {node.value for node in candidate.nodes if isinstance(node, ast.Constant)}
    keywords = {node.arg for node in candidate.nodes if isinstance(node, ast.keyword)}
    return {name for name in texts | keywords if isinstance(name, str) and len(name) < 60}
