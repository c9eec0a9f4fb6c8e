"""A project as the gates see it. Each part is read on first use."""

from functools import cached_property
from pathlib import Path

from claimtie.readers.evidence import read_evidence
from claimtie.readers.folder import Folder
from claimtie.readers.manuscript import read_manuscript
from claimtie.schema.evidence import Evidence
from claimtie.schema.inventory import Inventory, Unread
from claimtie.schema.manuscript import Manuscript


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
        for file in files:
            with self.folder.reading(file):
                values += read_evidence(self.folder, file)
        return values
