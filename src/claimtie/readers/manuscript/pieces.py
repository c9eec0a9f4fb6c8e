"""Plain text that remembers where each of its characters came from."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from claimtie.readers.numbers import find_numbers
from claimtie.schema.manuscript import Kind, Number, Passage, Span

LINE_END = re.compile(r"\r\n?|\n")
_MARK = re.compile(r"\s?\[unverified\]|(?P<terminal>\x1b\[[0-9;?]*[A-Za-z])")
_BLANKS = re.compile(r"[ \t\r\n]{2,}")


class Source:
    """The text of one file."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text
        self.line_starts = [0, *(match.end() for match in LINE_END.finditer(text))]

    def line(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)


class Piece(NamedTuple):
    """Text from one line. If it is as long as its span, the two agree character by character."""

    text: str
    file: str
    line: int
    span: Span | None = None
    """Where it is written, which for a macro is the definition."""
    use: Span | None = None
    """Where the macro that holds it is used."""
    page: int | None = None
    refs: tuple[str, ...] = ()

    def saying(self, text: str) -> "Piece":
        return Piece(text, *self[1:])

    def part(self, start: int, end: int) -> "Piece":
        span = self.span
        if span and span.end - span.start == len(self.text):
            span = Span(span.file, span.start + start, span.start + min(end, len(self.text)))
        return Piece(self.text[start:end], self.file, self.line, span, *self[4:])


def plain(pieces: Iterable[Piece]) -> str:
    return " ".join("".join(piece.text for piece in pieces).split())


class Text:
    """Pieces joined, with each run of white space as one space."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces: list[Piece] = []
        for piece in pieces:
            start = 0
            for blanks in _BLANKS.finditer(piece.text):
                self._append(piece.part(start, blanks.start() + 1))
                start = blanks.end()
            self._append(piece.part(start, len(piece.text)) if start else piece)
        self._join()
        self.marks: list[int] = []
        if _MARK.search(self.text):
            self._drop_marks()

    def _join(self) -> None:
        self.text = re.sub(r"[\t\r\n]", " ", "".join(piece.text for piece in self.pieces)).rstrip()
        self.starts = [0, *accumulate(len(piece.text) for piece in self.pieces)]

    def _drop_marks(self) -> None:
        """A paper that heal has marked reads as it did before, or its claims would vanish from the audit."""
        kept: list[Piece] = []
        start = length = 0
        for mark in _MARK.finditer(self.text):
            kept += self._between(start, mark.start()) if start < mark.start() else []
            length += mark.start() - start
            self.marks += [] if mark["terminal"] else [length]
            start = mark.end()
        kept += self._between(start, len(self.text)) if start < len(self.text) else []
        self.pieces = kept
        self._join()

    def _append(self, piece: Piece) -> None:
        if piece.text[:1].isspace() and (not self.pieces or self.pieces[-1].text[-1].isspace()):
            piece = piece.part(1, len(piece.text))
        if piece.text:
            self.pieces.append(piece)

    def passage(self, start: int, end: int, kind: Kind) -> Passage:
        pieces = self._between(start, end)
        first, text = pieces[0], self.text[start:end]
        numbers = find_numbers(text)
        for number in numbers:
            self._place(number, start)
        ends = [start + number.end for number in numbers]
        for mark in self.marks[bisect_right(self.marks, start) : bisect_right(self.marks, end)]:
            if before := bisect_right(ends, mark):
                last = numbers[before - 1]
                last.marked = (last.spread_of or last.range_from or last).marked = True
        refs = tuple(dict.fromkeys(label for piece in pieces for label in piece.refs))
        span = _joined([piece.use or piece.span for piece in pieces])
        return Passage(text, first.file, first.line, first.page, numbers, span=span, refs=refs, kind=kind)

    def _between(self, start: int, end: int) -> list[Piece]:
        first, last = bisect_right(self.starts, start) - 1, bisect_right(self.starts, end - 1) - 1
        pieces = self.pieces[first : last + 1]
        pieces[-1] = pieces[-1].part(0, end - self.starts[last])
        pieces[0] = pieces[0].part(start - self.starts[first], len(pieces[0].text))
        return pieces

    def _place(self, number: Number, offset: int) -> None:
        pieces = self._between(offset + number.start, offset + number.end)
        digits = next((piece for piece in pieces if any(map(str.isdigit, piece.text))), pieces[0])
        number.file, number.line, number.page = digits.file, digits.line, digits.page
        number.use = digits.use
        # A sign or a power of ten beside a macro is not part of its definition.
        number.span = _joined([piece.span for piece in pieces if piece.use == digits.use])


def _joined(spans: list[Span | None]) -> Span | None:
    first, last = spans[0], spans[-1]
    if first and last and first.file == last.file and first.start < last.end:
        return Span(first.file, first.start, last.end)
    return None
