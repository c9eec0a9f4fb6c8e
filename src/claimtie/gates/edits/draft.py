"""A manuscript with edits in memory. Nothing here writes to the project."""

import copy
import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from claimtie.gates.provenance import Provenance, trace
from claimtie.gates.provenance.binding import Binding
from claimtie.readers.folder import Folder, decode
from claimtie.readers.project import Project
from claimtie.schema.errors import UnreadableError
from claimtie.schema.heal import Edit, Refusal
from claimtie.schema.manuscript import Number, Passage, Span

# Python's "utf-16" would write this machine's byte order, whatever the file's is.
WITHOUT_MARK = {"utf-16": ("utf-16-le", "utf-16-be"), "utf-8-sig": ("utf-8",)}


@dataclass(eq=False)
class Proposal:
    """An edit, with the source text that replaces `span`. In PDF and docx there is no span."""

    edit: Edit
    span: Span | None
    text: str
    positions: list[int] = field(default_factory=list)
    """Of the numbers that it corrects or marks, in `Draft.numbers`."""
    value: float | None = None
    """What a corrected number must read as."""

    def refused(self, cause: str) -> Refusal:
        return Refusal(edit=self.edit, cause=cause)


class _EditedFolder(Folder):
    def __init__(self, original: Folder, texts: Mapping[str, str]) -> None:
        super().__init__(original.root)
        self.original, self.edited = original, texts
        self.unread = dict(original.unread)

    def text(self, file: str, keep: bool = True) -> str:
        return self.edited[file] if file in self.edited else self.original.text(file, keep)


class Draft:
    """`project` is the audited project as it would be with `texts` in place of those files."""

    def __init__(self, original: Project, texts: Mapping[str, str] | None = None) -> None:
        self.original, self.texts = original, dict(texts or {})
        self.project = original
        if self.texts:
            # The copy shares the results that were already read, and reads the manuscript again.
            self.project = copy.copy(original)
            self.project.folder = _EditedFolder(original.folder, self.texts)
            vars(self.project).pop("manuscript", None)

    @property
    def is_latex(self) -> bool:
        return self._suffix in {".tex", ".ltx"}

    @property
    def is_editable(self) -> bool:
        return self._suffix not in {".pdf", ".docx"}

    @property
    def _suffix(self) -> str:
        return Path(self.project.inventory.manuscript or "").suffix.lower()

    @cached_property
    def provenance(self) -> Provenance:
        return trace(self.project)

    @cached_property
    def passages(self) -> list[Passage]:
        """Sentences, then table cells."""
        if (manuscript := self.project.manuscript) is None:
            return []
        cells = (cell for table in manuscript.tables for row in table.rows for cell in row)
        return list(dict.fromkeys([*manuscript.sentences, *cells]))

    @cached_property
    def numbers(self) -> list[Number]:
        """Every printed number. Corrections and marks leave each at its position in this list."""
        return [number for passage in self.passages for number in passage.numbers]

    @cached_property
    def claims(self) -> dict[int, Binding]:
        """By the position of their numbers."""
        by_number = {binding.number: binding for binding in self.provenance.bindings.values()}
        return {place: by_number[number] for place, number in enumerate(self.numbers) if number in by_number}

    def text(self, file: str) -> str:
        return self.project.folder.text(file)

    def source(self, span: Span) -> str:
        return self.text(span.file)[span.start : span.end]

    def edited(self, proposals: Iterable[Proposal]) -> "Draft":
        texts = dict(self.texts)
        placed = [(proposal.span, proposal.text) for proposal in proposals if proposal.span]
        for span, new in sorted(placed, key=lambda pair: -pair[0].start):
            old = texts.get(span.file) or self.text(span.file)
            texts[span.file] = old[: span.start] + new + old[span.end :]
        return Draft(self.original, texts) if placed else self

    def contents(self) -> dict[str, bytes]:
        """Each edited file in its own encoding, with its byte order mark if it had one."""
        return {
            file: _encoded_like(self.original.folder.content(file), text) for file, text in self.texts.items()
        }

    def diff(self) -> str:
        return "".join(
            unified_diff(file, self.original.folder.text(file), text)
            for file, text in sorted(self.texts.items())
        )


def unified_diff(file: str, old: str, new: str) -> str:
    """As `git apply` and `patch -p1` read it, to which only a line feed ends a line."""
    sides = [re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new)]
    name = f"{file}\t" if " " in file else file
    lines = difflib.unified_diff(sides[0], sides[1], f"a/{name}", f"b/{name}", n=1)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _encoded_like(original: bytes, text: str) -> bytes:
    old, encoding = decode(original)
    for codec in WITHOUT_MARK.get(encoding.lower(), (encoding,)):
        if original.endswith(body := old.encode(codec, "replace")):
            try:
                return original[: len(original) - len(body)] + text.encode(codec)
            except UnicodeError as error:
                raise UnreadableError(f"the file's encoding, {encoding}, cannot hold the new text") from error
    raise UnreadableError(f"the file cannot be saved again as {encoding} without changing other bytes")
