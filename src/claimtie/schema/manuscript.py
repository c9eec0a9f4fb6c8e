"""A manuscript as read: sentences and tables, with every printed number in place."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["prose", "caption", "equation", "cell"]


@dataclass(frozen=True, slots=True)
class Span:
    """Character offsets into the decoded text of a source file."""

    file: str
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Number:
    """A printed number. `start` and `end` index the plain text of its sentence or cell."""

    text: str
    """With its sign, power of ten or multiplier (k, M), and without its unit."""
    value: float
    step: float
    """The value of one unit in the last printed digit: 0.01 for 3.14, 100 for 3.2k."""
    unit: str
    start: int
    end: int
    file: str = ""
    line: int = 0
    page: int | None = None
    span: Span | None = None
    """Where an edit would change it: a macro's definition, if it has one. None in PDF and docx."""
    use: Span | None = None
    """Where the macro that holds it is used, if one does."""
    marked: bool = False
    """Whether heal's [unverified] follows it. The mark itself is not in the text."""
    spread_of: "Number | None" = None
    """For the 0.2 in "3.1 ± 0.2", the 3.1."""
    range_from: "Number | None" = None
    """For the 20 in "10–20%", the 10. Both carry the unit."""


@dataclass(slots=True, eq=False)
class Passage:
    """A sentence, caption or table cell in plain text. Citations read [cite], and references [ref]."""

    text: str
    file: str
    line: int
    page: int | None = None
    numbers: list[Number] = field(default_factory=list)
    section: tuple[str, ...] = ()
    """The enclosing headings, outermost first. The abstract is ("Abstract",)."""
    paragraph: int = 0
    span: Span | None = None
    refs: tuple[str, ...] = ()
    """Labels of the tables and figures that it refers to."""
    kind: Kind = "prose"


@dataclass(slots=True, eq=False)
class Table:
    """A rectangular grid. A merged cell is the same Passage at every position that it covers."""

    rows: list[list[Passage]]
    header_rows: int
    file: str
    line: int
    caption: str = ""
    label: str = ""
    section: tuple[str, ...] = ()


@dataclass(slots=True)
class Manuscript:
    path: str
    files: list[str] = field(default_factory=list)
    sentences: list[Passage] = field(default_factory=list)
    """Prose and captions in reading order, without the bibliography, comments and code listings."""
    tables: list[Table] = field(default_factory=list)

    def passages(self) -> list[Passage]:
        """Every sentence, and every cell once."""
        cells = dict.fromkeys(cell for table in self.tables for row in table.rows for cell in row)
        return [*self.sentences, *cells]
