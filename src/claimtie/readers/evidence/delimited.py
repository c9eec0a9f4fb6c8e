"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from claimtie.readers.evidence.grid import HEAD_ROWS, read_grid
from claimtie.readers.evidence.rows import MAX_NAME_CHARACTERS, Row
from claimtie.readers.evidence.values import TERMINAL_CODES
from claimtie.readers.folder import MAX_LINE_CHARACTERS, Folder
from claimtie.schema.evidence import Evidence

WORDY_LINE = 300  # characters on average
_COMMA_NUMBER = re.compile(r"(?<![\w.,])\d+(?:[. \u00a0\u202f]\d{3})*,\d+(?![.,]?\d)")
_COMMA_OR_GROUPED_NUMBER = re.compile(rf"{_COMMA_NUMBER.pattern}|(?<![\w.,])[1-9]\d?\d?(?:\.\d{{3}})+$")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_POINT_NUMBER = re.compile(r"\s*[-+]?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,}))\s*%?")
_TO_POINT = str.maketrans({",": ".", ".": None, " ": None, "\u00a0": None, "\u202f": None})


def _sample(text: str, delimiter: str) -> list[list[str]]:
    return list(islice(filter(any, csv.reader(io.StringIO(text), delimiter=delimiter)), HEAD_ROWS))


def _delimiter(text: str) -> str:
    """The one that splits most rows alike. The comma comes last, since it also stands within numbers."""

    def agreement(delimiter: str) -> int:
        widths = Counter(len(row) for row in _sample(text, delimiter) if len(row) > 1)
        return max(widths.values(), default=0)

    return max("\t;|,", key=agreement) if re.search("[\t;|,]", text) else ","


def _has_decimal_commas(sample: list[list[str]], delimiter: str) -> bool:
    """ "1,234" alone is a decimal among semicolons, and a thousand elsewhere."""
    cells = [cell for row in sample for cell in row]
    numbers = [match[0] for cell in cells if (match := _COMMA_NUMBER.match(cell.strip(" +-−")))]
    if any(not _THOUSANDS.fullmatch(number) for number in numbers):
        return True
    return delimiter == ";" and not any(map(_POINT_NUMBER.fullmatch, cells))


def _with_points(rows: Iterator[Row], numbers: re.Pattern[str]) -> Iterator[Row]:
    def point(match: re.Match[str]) -> str:
        return match[0].translate(_TO_POINT)

    for line, cells in rows:
        yield line, [numbers.sub(point, str(cell)) for cell in cells]


def read_delimited(folder: Folder, file: str) -> Iterator[Evidence]:
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    blocks = (TERMINAL_CODES.sub("", block) for block in folder.blocks(file))
    first = next(blocks, "")
    delimiter = _delimiter(first)
    reader = csv.reader(
        chain.from_iterable(map(io.StringIO, chain([first], blocks))),
        delimiter=delimiter,
        skipinitialspace=True,
    )
    rows: Iterator[Row] = ((reader.line_num, cells) for cells in reader)
    if len(first) > WORDY_LINE * first.count("\n") or '"' in first:  # texts are not held in memory
        rows = ((line, [str(cell)[: MAX_NAME_CHARACTERS + 1] for cell in cells]) for line, cells in rows)
    sample = _sample(first, delimiter)
    if _has_decimal_commas(sample, delimiter):
        cells = [cell for row in sample for cell in row]
        grouped = any(map(_COMMA_NUMBER.search, cells)) and not any(map(_POINT_NUMBER.fullmatch, cells))
        rows = _with_points(rows, _COMMA_OR_GROUPED_NUMBER if grouped else _COMMA_NUMBER)
    return read_grid(file, (), rows)
