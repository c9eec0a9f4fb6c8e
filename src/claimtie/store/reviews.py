"""The verdicts that each set of inputs has had, so that asking again until one passes shows."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimtie.schema.review import EarlierVerdict
from claimtie.store import versioned
from claimtie.store.atomic import write_atomic
from claimtie.store.folders import state_dir
from claimtie.store.hashes import short_hash
from claimtie.store.locks import locked


class Entry(BaseModel):
    spec: str
    generation: int
    replies: str
    """A hash of the replies, by which a stored review is told from a new one."""
    verdict: EarlierVerdict


class History(BaseModel):
    version: Literal[1] = 1
    entries: list[Entry] = []

    def generation(self, spec: str, fresh: bool) -> int:
        """That of the last finished review, whose calls the journal holds; with `fresh`, the next."""
        last = max((entry.generation for entry in self.entries if entry.spec == spec), default=None)
        return 0 if last is None else last + fresh


def history(inputs: str) -> History:
    path = _path(inputs)
    return versioned.load(path, History) if path.exists() else History()


def remember(inputs: str, entry: Entry) -> None:
    with locked(_path(inputs)):
        known = history(inputs)
        if all(other.replies != entry.replies for other in known.entries):
            known.entries.append(entry)
            write_atomic(_path(inputs), known.model_dump_json(indent=1))


def _path(inputs: str) -> Path:
    return state_dir() / "reviews" / f"{short_hash(inputs, 32)}.json"
