"""The lines of a PDF page, rebuilt from the boxes of its characters."""

import ctypes
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

CELL_GAP = 0.75  # of a line's height: justified text stretches a space to about 0.6
_BROKEN_WORD = "\x02\ufffe"  # how PDFium marks a hyphen at the end of a line


@dataclass(slots=True)
class Run:
    """Words that stand together: a line of prose, or a cell."""

    text: str
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


@dataclass(slots=True)
class Line:
    runs: list[Run]
    base: float
    height: float
    page: int
    number: int = 0

    @property
    def text(self) -> str:
        return " ".join(run.text for run in self.runs)


def _characters(text_page: Any) -> Iterator[tuple[str, float, float, float, float]]:
    """Each with its left and right edge, its baseline and its height."""
    box, x, y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    raw = text_page.raw
    for index in range(text_page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(raw, index)
        character = chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "?"
        if character.isspace():
            yield " ", 0, 0, 0, 0
        else:
            pdfium.FPDFText_GetLooseCharBox(raw, index, box)
            pdfium.FPDFText_GetCharOrigin(raw, index, x, y)
            if "ﬀ" <= character <= "ﬆ":
                character = unicodedata.normalize("NFKC", character)
            yield (
                "\u00ad" if character in _BROKEN_WORD else character,
                box.left,
                box.right,
                y.value,
                box.top - box.bottom,
            )


def read_lines(text_page: Any, page: int) -> list[Line]:
    """In the order of drawing, which is the order of reading also where there are two columns."""
    lines: list[Line] = []
    space = raised = False
    for character, left, right, base, height in _characters(text_page):
        if character == " ":
            space = True
            continue
        line = lines[-1] if lines else None
        if (
            line is None
            or abs(base - line.base) > 0.6 * max(line.height, height)
            or left < line.runs[-1].left - height
        ):
            lines.append(Line([Run(character, left, right)], base, height, page))
            space = raised = False
            continue
        run = line.runs[-1]
        was_raised, raised = raised, base - line.base > 0.2 * line.height and height < line.height
        if left - run.right > CELL_GAP * line.height:
            line.runs.append(Run(character, left, right))
        elif raised and not was_raised:
            run.text, run.right = f"{run.text}^{character}", right
        else:
            run.text, run.right = run.text + " " * (space or (was_raised and not raised)) + character, right
        if character.isalnum() and height > 1.2 * line.height and len(line.text) < 5:
            line.base, line.height, raised = base, height, False  # the line began with a footnote mark
        space = False
    return _without_margins(lines)


def _without_margins(lines: list[Line]) -> list[Line]:
    """Drops the page's number, and the line numbers that a submission carries in its margin."""
    worded = [run for line in lines for run in line.runs if not run.text.isdigit()]
    edges = Counter(round(run.left) for run in worded if len(run.text) > 40)
    margin = min(edges, default=0)
    lowest = min((line.base for line in lines), default=0)
    for line in lines:
        alone = len(line.runs) == 1 and (line.base <= lowest or len(line.text) == 3)
        line.runs = [run for run in line.runs if not (run.text.isdigit() and (alone or run.right < margin))]
    kept = [line for line in lines if line.runs]
    for number, line in enumerate(kept, 1):
        line.number = number
    return kept
