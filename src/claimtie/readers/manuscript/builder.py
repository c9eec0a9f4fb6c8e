"""Turns the headings, paragraphs and cells that any reader finds into a Manuscript."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from claimtie.readers.manuscript.pieces import Piece, Text
from claimtie.schema.errors import UnreadableError
from claimtie.schema.manuscript import Kind, Manuscript, Passage, Table

MAX_TABLE_CELLS = 200_000  # a table that fills a hundred pages has some 50,000
MAX_MERGE = 100
ABSTRACT = "Abstract"

_SENTENCE_END = re.compile(r"""[.!?]["”’')]*\s+(?![a-z]|\[(?:cite|ref)\][.,])|[。！？；]\s*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?i:e\.g|i\.e|al|vs|cf|figs?|tabs?|eqs?|eqn|secs?|app|alg|approx|resp|refs?|std|avg|acc|dev|w\.r\.t)"
    r"|\b(?:No|Dr|Prof)|^(?:Table|Figure) \d+)$"
)
_HEADING_NUMBER = re.compile(r"^(?:\d+(?:\.\d+)*\.?|[A-Z](?:\.\d+)+\.?|[IVX]+\.|[A-Z]\.)\s+")
BIBLIOGRAPHY = re.compile(r"(?i)(?:references?|bibliography|works cited|literature cited|参考文献)\s*[:：]?")
_ABSTRACT_LEAD = re.compile(r"(?i)(?:abstract|摘\s*要)\s*(?:[:：.—–]\s*|$)")
CAPTION = re.compile(
    r"(?i)(table|tab\.|figure|fig\.|表|图)\s*([A-Z]?\.?\d+(?:\.\d+)?|[IVX]+\b)"
    r"\s*(?:[:：.|—–-]|$|(?<=\d) (?-i:(?![a-z])))"
)
_MENTION = re.compile(
    r"(?i)(?:\b(table|tab\.|figure|fig\.)|([表图]))\s*([A-Z]?\.?\d+(?:\.\d+)?|(?-i:[IVX]+)\b)"
)


@dataclass(slots=True)
class Cell:
    pieces: list[Piece] = field(default_factory=list)
    columns: int = 1
    rows: int = 1
    """Negative for a cell that reaches upward."""


def float_label(word: str, number: str) -> str:
    """The label of a table or figure that is known by its printed number only."""
    return f"{'Table' if word.lower().startswith(('tab', '表')) else 'Figure'} {number}"


class Builder:
    def __init__(self, path: str) -> None:
        self.manuscript = Manuscript(path, [path])
        self._headings: list[tuple[int, str]] = []
        self._paragraphs = 0
        self._caption_above = ""
        self._table_above: Table | None = None

    @property
    def section(self) -> tuple[str, ...]:
        titles = tuple(title for _, title in self._headings)
        return (ABSTRACT,) if ABSTRACT in titles else titles

    @property
    def in_bibliography(self) -> bool:
        return any(BIBLIOGRAPHY.fullmatch(title) for title in self.section)

    def heading(self, level: int, title: str) -> None:
        """Open a section. An empty title only closes those at its level and below."""
        if caption := CAPTION.match(title):
            self._caption_above = title if float_label(*caption.groups()).startswith("Table") else ""
            return
        title = _HEADING_NUMBER.sub("", title)
        self._headings = [(rank, name) for rank, name in self._headings if rank < level and name != ABSTRACT]
        if title:
            self._headings.append((level, ABSTRACT if _ABSTRACT_LEAD.fullmatch(title) else title))
        self._caption_above, self._table_above = "", None

    def paragraph(self, pieces: list[Piece], kind: Kind = "prose") -> None:
        text = Text(pieces)
        if not text.text or self.in_bibliography:
            return
        section = self.section
        if _ABSTRACT_LEAD.match(text.text) and len(section) < 2:
            section = (ABSTRACT,)
        if kind != "equation":
            kind = "caption" if self._attach_caption(text.text) else kind
        self._paragraphs += 1
        for start, end in _sentences(text.text):
            sentence = text.passage(start, end, kind)
            sentence.section, sentence.paragraph = section, self._paragraphs
            mentions = _MENTION.findall(sentence.text)
            sentence.refs += tuple(float_label(word or sign, number) for word, sign, number in mentions)
            self.manuscript.sentences.append(sentence)

    def _attach_caption(self, text: str) -> bool:
        """A paragraph such as "Table 2: ..." belongs to a bare table just above it, or else to the next."""
        caption, above = CAPTION.match(text), self._table_above
        self._table_above = None
        if caption and (label := float_label(*caption.groups())).startswith("Table"):
            if above and not above.caption:
                above.caption, above.label = text, label
            else:
                self._caption_above = text
        return bool(caption)

    def table(self, cells: list[list[Cell]], place: Piece, header_rows: int | None = None) -> Table | None:
        """Without `header_rows`, the header is taken to end at the first row of numbers."""
        rows = _grid(cells, place)
        if not rows:
            return None
        self._paragraphs += 1
        section = self.section
        for row in rows:
            for cell in row:
                cell.section, cell.paragraph = section, self._paragraphs
        if header_rows is None:
            header_rows = _count_header_rows(rows)
        table = Table(rows, min(header_rows, len(rows)), place.file, place.line, section=section)
        if caption := CAPTION.match(self._caption_above):
            table.caption, table.label = self._caption_above, float_label(*caption.groups())
        self._caption_above, self._table_above = "", table
        self.manuscript.tables.append(table)
        return table


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in _SENTENCE_END.finditer(text):
        if not _ABBREVIATION.search(text[max(start, end.start() - 12) : end.start()]):
            yield start, end.start() + len(end[0].rstrip())
            start = end.end()
    if start < len(text):
        yield start, len(text)


def _cell_passage(cell: Cell, place: Piece) -> Passage:
    text = Text(cell.pieces)
    if text.text:
        return text.passage(0, len(text.text), "cell")
    return Passage("", place.file, place.line, place.page, kind="cell")


def _grid(cells: list[list[Cell]], place: Piece) -> list[list[Passage]]:
    """Every reader leaves an empty cell at each place that a cell of another row reaches."""
    width = max((sum(min(max(cell.columns, 1), MAX_MERGE) for cell in row) for row in cells), default=0)
    if width * len(cells) > MAX_TABLE_CELLS:
        raise UnreadableError(f"a table is past the limit of {MAX_TABLE_CELLS:,} cells")
    rows: list[list[Passage]] = []
    tall: list[tuple[int, int, int]] = []
    for index, row in enumerate(cells):
        place = next((cell.pieces[-1] for cell in row if cell.pieces), place)
        passages: list[Passage] = []
        for cell in row:
            passage = _cell_passage(cell, place)
            for _ in range(min(max(cell.columns, 1), MAX_MERGE)):
                if abs(cell.rows) > 1:
                    tall.append((index, len(passages), max(-MAX_MERGE, min(cell.rows, MAX_MERGE))))
                passages.append(passage)
        rows.append(passages + [_cell_passage(Cell(), place) for _ in range(width - len(passages))])
    for index, column, height in tall:
        direction = 1 if height > 0 else -1
        for other in range(index + direction, index + height, direction):
            if not 0 <= other < len(rows) or rows[other][column].text:
                break
            rows[other][column] = rows[index][column]
    return rows if width else []


def is_numeric(cell: Passage) -> bool:
    """Whether it holds a value, and not a heading with a number in it."""
    return bool(cell.numbers) and sum(map(str.isalpha, cell.text)) <= 2 + len(cell.numbers[0].unit)


def _count_header_rows(rows: list[list[Passage]]) -> int:
    if len(rows) > 1 and any(is_numeric(cell) and "." in cell.text for cell in rows[0]):
        words_above_values = any(not is_numeric(a) and is_numeric(b) for a, b in zip(*rows[:2], strict=True))
        if len(rows[0]) == 2 and not words_above_values:
            return 0
    count = 1
    while count < min(len(rows) - 1, 4):
        above, row = rows[count - 1], rows[count]
        merged_above = len({id(cell) for cell in above}) < len(above)
        continues = not row[0].text or row[0] is above[0] or not above[0].text
        if row[0] is row[-1] or not (merged_above or continues):
            break
        if any(map(is_numeric, row)) and not (merged_above and continues):
            break
        count += 1
    return count
