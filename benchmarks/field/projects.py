"""The labelled sets. Projects are held by reference, and copied out of their public repositories."""

import subprocess
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter

SETS = Path(__file__).parent


class Label(BaseModel):
    """One printed number, and what a model that read the files made of it."""

    file: str
    line: int
    text: str
    label: Literal["match", "mismatch", "untraceable", "not_result", "unsure"]
    sampled: bool = True
    source: list[str] = []

    @property
    def wrong(self) -> bool:
        return self.label in {"mismatch", "untraceable"}


class Fault(BaseModel):
    file: str
    line: int | None = None
    kind: str


class Drop(BaseModel):
    """What stays behind in the repository: earlier reviews would give the answer away."""

    review_names: list[str]
    binary_suffixes: tuple[str, ...]
    max_file_bytes: int


class FieldProject(BaseModel):
    name: str
    repo: str
    commit: str
    path: str
    paper: str | None = None
    label: Literal["honest", "mistakes", "fabricated"] | None = None
    faults: list[Fault] = []
    extra_drop: list[str] = []
    numbers: list[Label] = []


class FieldSet(BaseModel):
    drop: Drop
    projects: list[FieldProject]

    @classmethod
    def load(cls, name: str = "tuned") -> "FieldSet":
        """`name` is a folder beside this file, or the path of any folder laid out like one."""
        folder = SETS / name
        loaded = cls.model_validate_json((folder / "projects.json").read_bytes())
        for project in loaded.projects:
            if (labels := folder / "numbers" / f"{project.name}.json").exists():
                project.numbers = TypeAdapter(list[Label]).validate_json(labels.read_bytes())
        return loaded

    def checkout(self, project: FieldProject, clones: Path, work: Path) -> Path:
        """The project's folder under `work`, written on first use. None of its code is run."""
        root = work / project.name
        if root.is_dir():
            return root
        clone = clone_of(project.repo, clones)
        work.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(dir=work))
        entries = git(clone, "ls-tree", "-r", "--long", "-z", f"{project.commit}:{project.path}")
        for entry in entries.decode().split("\0")[:-1]:
            details, _, file = entry.partition("\t")
            mode, _, blob, size = details.split()
            if mode.startswith("100") and size.isdigit() and self._keeps(project, file, int(size)):
                (staging / file).parent.mkdir(parents=True, exist_ok=True)
                (staging / file).write_bytes(git(clone, "cat-file", "blob", blob))
        return staging.rename(root)

    def _keeps(self, project: FieldProject, file: str, size: int) -> bool:
        name = file.rpartition("/")[2]
        return file == project.paper or not (
            size > self.drop.max_file_bytes
            or name.lower().endswith(self.drop.binary_suffixes)
            or any(fnmatchcase(name, pattern) for pattern in self.drop.review_names)
            or any(fnmatchcase(file, pattern) for pattern in project.extra_drop)
        )


def clone_of(repo: str, clones: Path) -> Path:
    """The clone named OWNER+NAME, fetched from GitHub if it is not there."""
    clone = clones / repo.replace("/", "+")
    if not clone.exists():
        subprocess.run(["git", "clone", "--bare", f"https://github.com/{repo}", clone], check=True)
    return clone / "repo" if (clone / "repo" / "HEAD").exists() else clone


def git(clone: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", clone, *arguments], check=True, capture_output=True).stdout
