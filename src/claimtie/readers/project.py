"""A project as the gates see it. Each part is read on first use."""

from functools import cached_property
from pathlib import Path

from claimtie.readers.evidence import read_evidence
from claimtie.readers.evidence.summaries import condensed
from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import read_manuscript
from claimtie.schema.errors import UnreadableError
from claimtie.schema.evidence import Evidence
from claimtie.schema.inventory import Inventory, Unread
from claimtie.schema.manuscript import Manuscript

MAX_HELD_VALUES = 2_000_000  # in a whole project, where a named value counts as five of a series
MAX_SMALL_FILE_VALUES = 500  # a file of final results is kept whole however much else there is


def _room(values: list[Evidence]) -> int:
    return sum(5 + len(value.series) for value in values)


class Project:
    def __init__(self, root: Path, inventory: Inventory) -> None:
        self.folder = Folder(root)
        self.inventory = inventory

    @cached_property
    def manuscript(self) -> Manuscript | None:
        if path := self.inventory.manuscript:
            with self.folder.reading(path):
                return read_manuscript(self.folder, path)
        return None

    @cached_property
    def evidence(self) -> list[Evidence]:
        """The values in results, logs and notebook outputs."""
        notebooks = [file for file in self.inventory.code if file.lower().endswith(".ipynb")]
        return self._values([*self.inventory.results, *self.inventory.logs, *notebooks])

    @cached_property
    def settings(self) -> list[Evidence]:
        """The values in configs."""
        return self._values(self.inventory.configs)

    @property
    def unread(self) -> list[Unread]:
        return [*self.inventory.unread, *self.folder.unread.values()]

    def _values(self, files: list[str]) -> list[Evidence]:
        values: list[Evidence] = []
        held = 0
        for file in files:
            with self.folder.reading(file):
                found = read_evidence(self.folder, file)
                crowded = held > MAX_HELD_VALUES and _room(found) > 5 * MAX_SMALL_FILE_VALUES
                kept = list(condensed(found)) if crowded else found
                if held > 2 * MAX_HELD_VALUES:
                    kept = []
                values += kept
                held += _room(kept)
                if kept is not found:
                    part = "only its summaries were" if kept else "none of it was"
                    raise UnreadableError(
                        f"{part} kept: the project is past the limit of {MAX_HELD_VALUES:,} values"
                    )
        return values
