"""What a ledger of tool calls says beyond its values: the settings, the inputs, and each tool's standing."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath

from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.values import Value
from claimtie.gates.provenance.words import tokens
from claimtie.readers.evidence.json_files import ledger_lines
from claimtie.readers.folder import parsing
from claimtie.readers.project import Project
from claimtie.schema.finding import Location
from claimtie.schema.ledger import LedgerEntry

_ENTRY_ID = re.compile(r"L\d+")
NAMING_WORDS = 3  # before a number


@dataclass
class Ledger:
    arguments: list[tuple[str, float]] = field(default_factory=list)
    inputs: set[str] = field(default_factory=set)
    """The names of the files that the calls read, which may lie outside the project."""
    candidates: dict[tuple[str, str], Location] = field(default_factory=dict)
    """The calls of tools that nobody has promoted, by file and entry id."""

    @classmethod
    def read(cls, project: Project) -> "Ledger":
        ledger = cls()
        heads = {(value.file, value.path[0]) for value in project.evidence if value.path}
        files = {file for file, head in heads if _ENTRY_ID.fullmatch(head) and file.endswith(".jsonl")}
        for file in sorted(files):
            with project.folder.reading(file), parsing("a ledger"):
                for record, line in ledger_lines(project.folder, file):
                    ledger._add(LedgerEntry.model_validate(record), file, line)
        # What a tool also returns is a result, whatever was passed in under its name.
        returned = {value.path[-1] for value in project.evidence if value.file in files}
        ledger.arguments = [pair for pair in ledger.arguments if pair[0] not in returned]
        return ledger

    def _add(self, entry: LedgerEntry, file: str, line: int) -> None:
        self.arguments += [
            (name, given) for name, given in entry.arguments.items() if isinstance(given, int | float)
        ]
        self.inputs |= {PurePath(path).name.lower() for path in entry.inputs}
        if entry.tool_status == "candidate":
            place = Location(file=file, line=line, role="a candidate's call", quote=entry.tool)
            self.candidates[file, entry.id] = place

    def is_argument(self, claim: Binding) -> bool:
        """An untraced number that equals an argument, after a word of its name, is a setting."""
        if claim.status != "UNTRACEABLE" or not self.arguments:
            return False
        before = claim.passage.text[: claim.number.start].split()[-NAMING_WORDS:]
        words, reading = set(tokens(" ".join([*before, claim.label]))), Reading.of(claim.number)
        return any(
            not words.isdisjoint(tokens(name)[:1]) and reading.scale_for(amount)
            for name, amount in self.arguments
        )

    def candidate_call(self, value: Value) -> Location | None:
        return self.candidates.get((value.evidence.file, "".join(value.evidence.path[:1])))
