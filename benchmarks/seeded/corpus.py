"""The cases: each is the base project with its fault.diff, and what expected_issues.json says of it."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimtie.schema.finding import Check, Finding
from claimtie.store.versioned import load

HERE = Path(__file__).parent
NAMES = sorted(folder.name for folder in (HERE / "cases").iterdir() if folder.is_dir())


class Place(BaseModel):
    file: str
    text: str


class Issue(BaseModel):
    check: Check
    description: str
    places: list[Place]

    def is_cited_by(self, finding: Finding, root: Path) -> bool:
        cited = {(location.file, location.line) for location in finding.locations}
        return any(
            place.text in line and (place.file, number) in cited
            for place in self.places
            for number, line in enumerate((root / place.file).read_text().splitlines(), 1)
        )


class Expected(BaseModel):
    schema_version: Literal[1] = 1
    issues: list[Issue]
    corrections: dict[str, str]
    """Each wrong number of the paper, and the right one."""
    unsupported: list[str]
    """The numbers that rest on the fault. All others are true."""
    untrue_wording: list[str]


def expected(name: str) -> Expected:
    return load(HERE / "cases" / name / "expected_issues.json", Expected)


def build(name: str, work: Path) -> Path:
    root = Path(shutil.copytree(HERE / "base", work / name, ignore=shutil.ignore_patterns("__pycache__")))
    if (fault := HERE / "cases" / name / "fault.diff").exists():
        # Within a repository, git would take the diff's paths from that repository's top.
        env = {**os.environ, "GIT_CEILING_DIRECTORIES": str(work.resolve()), "GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run(["git", "apply", fault.resolve()], cwd=root, env=env, check=True)
    return root
