"""PDF manuscripts. A place is a page, and a line of text counted on that page."""

import re
from collections import Counter
from contextlib import closing

import pypdfium2

from claimtie.readers.folder import Folder
from claimtie.readers.manuscript.builder import BIBLIOGRAPHY, CAPTION, Builder, Cell
from claimtie.readers.manuscript.pdf_lines import Line, Run, read_lines
from claimtie.readers.manuscript.pieces import Piece
from claimtie.schema.errors import UnreadableError
from claimtie.schema.manuscript import Manuscript

MAX_PAGES = 1000
MAX_CHARACTERS = 5_000_000
_NUMBERED = re.compile(r"((?:\d{1,2}|[A-H]|[IVX]{1,4})(?:\.\d{1,2})*)\.?\s+([A-Z][^.=,]{2,80})")
_NAMED = re.compile(
    r"(?i)abstract|摘\s*要|acknowledge?ments?|appendix.{0,60}|supplementary materials?"
    r"|introduction|methods|results|discussion|conclusions?"
)
_VALUE = re.compile(r"[-−+(\[<~]?\s?\.?\d\S*(?:\s?±\s?\S+|\s\(\S+\)|\s\S{1,3})?")
_CITATION = re.compile(
    r"(?<![\w\]])\[[1-9]\d{0,2}(?:\s?[,–-]\s?\d{1,3})*\]"
    r"|(?:^|(?<=[a-z.], )|(?<=[a-z.] \())(?:19|20)\d\d[a-z]?(?=[);])"
)
_WORDS = re.compile(r"[^\W\d]{2}\W+[^\W\d]{2,40}\W+[^\W\d]{2}|[\u4e00-\u9fff]{4}")


def read(folder: Folder, path: str) -> Manuscript:
    lines: list[Line] = []
    characters = 0
    with closing(pypdfium2.PdfDocument(folder.content(path))) as document:
        if len(document) > MAX_PAGES:
            raise UnreadableError(f"it is past the limit of {MAX_PAGES:,} pages")
        for number, page in enumerate(document, 1):
            text_page = page.get_textpage()
            characters += text_page.count_chars()
            if characters > MAX_CHARACTERS:
                raise UnreadableError(f"it is past the limit of {MAX_CHARACTERS:,} characters")
            lines += read_lines(text_page, number)
            page.close()
    if not lines:
        raise UnreadableError("it has no text layer: run OCR on it, or name its source with --paper")
    builder = Builder(path)
    _Layout(builder, _without_running_heads(lines)).read()
    return builder.manuscript


def _without_running_heads(lines: list[Line]) -> list[Line]:
    repeats = Counter((line.text, round(line.base)) for line in lines if len(line.runs) < 3)
    return [line for line in lines if repeats[line.text, round(line.base)] < 3]


def _is_row(line: Line) -> bool:
    """The "(4)" beside an equation is no value."""
    return any(_VALUE.fullmatch(run.text) and not re.fullmatch(r"\(\d+\)", run.text) for run in line.runs[1:])


class _Layout:
    def __init__(self, builder: Builder, lines: list[Line]) -> None:
        self.builder, self.lines, self.file = builder, lines, builder.manuscript.path
        self.paragraph: list[Line] = []

    def read(self) -> None:
        tables, index = self._find_tables(), 0
        while index < len(self.lines):
            line = self.lines[index]
            if index in tables:
                self._flush()
                self._table(self.lines[index : tables[index]])
                index = tables[index]
                continue
            if heading := self._heading(index):
                self._flush()
                self.builder.heading(*heading)
            else:
                if self.paragraph and self._breaks(self.paragraph[-1], line):
                    self._flush()
                self.paragraph.append(line)
            index += 1
        self._flush()

    def _heading(self, index: int) -> tuple[int, str] | None:
        line, above = self.lines[index], self.lines[index - 1]
        text = line.text
        if index and 0 <= above.base - line.base < 1.4 * line.height and not above.text.endswith("."):
            return None
        if BIBLIOGRAPHY.fullmatch(text) or (_NAMED.fullmatch(text) and not text[0].islower()):
            return 1, text
        numbered = _NUMBERED.fullmatch(text)
        if numbered and len(line.runs) <= 2 and (len(line.runs) == 2 or len(text.split()) < 9):
            return 1 + numbered[1].count("."), numbered[2]
        return None

    def _breaks(self, above: Line, line: Line) -> bool:
        drop, ended = above.base - line.base, above.text.endswith((".", ":", "。"))
        if CAPTION.match(line.text) and (ended or not 0 < drop < 1.4 * line.height):
            return True
        if drop < 0 or above.page != line.page:
            return ended or not line.text[0].islower()
        return drop > 1.5 * line.height or (
            ended and above.runs[-1].right < line.runs[-1].right - 3 * line.height
        )

    def _piece(self, text: str, line: Line) -> Piece:
        return Piece(text, self.file, line.number, page=line.page)

    def _flush(self) -> None:
        pieces = []
        for line in self.paragraph:
            text = _CITATION.sub("[cite]", line.text)
            joined = text.endswith(("\u00ad", "-", "–"))
            pieces.append(self._piece(text.replace("\u00ad", "") + " " * (not joined), line))
        # Text with hardly a word in it is the ticks and legend of a figure.
        if _WORDS.search(" ".join(piece.text for piece in pieces)):
            self.builder.paragraph(pieces)
        self.paragraph = []

    def _find_tables(self) -> dict[int, int]:
        """From the first line of each table to the line after its last."""
        tables, start = {}, 0
        while start < len(self.lines):
            end = start + 1
            if len(self.lines[start].runs) > 1:
                while step := self._next_row(end):
                    end += step
                rows = sum(map(_is_row, self.lines[start:end]))
                worded = any(
                    not _VALUE.fullmatch(run.text) for line in self.lines[start:end] for run in line.runs
                )
                if worded and end - start > 1 and (rows > 1 or (rows and len(self.lines[end - 1].runs) > 2)):
                    tables[start] = end
            start = end
        return tables

    def _next_row(self, index: int) -> int:
        """How many lines on the table goes, over at most two short ones such as the name of a group."""
        for step, line in enumerate(self.lines[index : index + 3], 1):
            above = self.lines[index + step - 2]
            if (
                line.page != above.page
                or abs(above.base - line.base) > 4 * line.height
                or CAPTION.match(line.text)
            ):
                break
            if len(line.runs) > 1:
                return (
                    0
                    if _NUMBERED.fullmatch(line.text) and not _is_row(line) and len(line.runs) == 2
                    else step
                )
            if len(line.text) > 45:
                break
        return 0

    def _table(self, lines: list[Line]) -> None:
        columns = _columns(lines)
        first_values = next(index for index, line in enumerate(lines) if _is_row(line))
        rows = [self._row(line, columns, index < first_values) for index, line in enumerate(lines)]
        self.builder.table(
            rows,
            self._piece("", lines[0]),
            first_values if 1 < first_values <= 3 and len(lines[first_values - 1].runs) > 1 else None,
        )

    def _row(self, line: Line, columns: list[Run], is_header: bool) -> list[Cell]:
        cells = [Cell() for _ in columns]
        for run in line.runs:
            own = min(range(len(columns)), key=lambda at: _distance(run, columns[at]))
            text = run.text if run.text.startswith("[") else _CITATION.sub("[cite]", run.text)
            cells[own].pieces.append(self._piece(f"{text} ", line))
        filled = [index for index, cell in enumerate(cells) if cell.pieces and index]
        if (
            is_header and 1 < len(filled) <= (len(columns) - 1) / 2
        ):  # each heading stands over several columns
            runs = line.runs[-len(filled) :]
            owners = [
                min(range(len(runs)), key=lambda at: abs(runs[at].middle - column.middle))
                for column in columns[1:]
            ]
            widths = Counter(owners)
            return [cells[0], *(Cell(cells[filled[at]].pieces, widths[at]) for at in widths)]
        return cells


def _distance(run: Run, column: Run) -> float:
    """Negative where they overlap."""
    return max(run.left, column.left) - min(run.right, column.right)


def _columns(lines: list[Line]) -> list[Run]:
    """The horizontal extents that the cells of the fullest rows share."""
    rows = [line for line in lines if _is_row(line)]
    fullest = max(len(line.runs) for line in rows)
    stacks = zip(*(line.runs for line in rows if len(line.runs) == fullest), strict=True)
    columns = [Run("", min(run.left for run in stack), max(run.right for run in stack)) for stack in stacks]
    for line in lines:
        if len(line.runs) >= fullest:
            columns += [
                run for run in line.runs if all(_distance(run, column) > line.height for column in columns)
            ]
    return sorted(columns, key=lambda column: column.left)
