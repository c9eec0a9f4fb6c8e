"""Finds the header in a sheet as people save it: below a title, between empty rows, or on two levels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from claimtie.readers.evidence.rows import Row, read_rows
from claimtie.readers.evidence.values import Path, parse_value
from claimtie.schema.evidence import Evidence

HEAD_ROWS = 50
MAX_HEADER_ROWS = 3


def _filled(cells: Sequence[object]) -> int:
    return sum(bool(_text(cell)) for cell in cells)


def _text(cell: object) -> str:
    return "" if cell is None else f"{cell:.12g}" if isinstance(cell, float) else str(cell).strip()


def _values(cells: Sequence[object]) -> list[bool]:
    return [parse_value(_text(cell)) is not None for cell in cells]


def read_grid(file: str, path: Path, rows: Iterable[Row]) -> Iterator[Evidence]:
    rows = (row for row in rows if any(row[1]) or 0 in row[1])
    head = [row for row in islice(rows, HEAD_ROWS) if _filled(row[1])]
    if not head:
        return
    usual = Counter(_filled(cells) for _, cells in head if any(_values(cells))).most_common(1)
    while len(head) > 1 and usual and _is_title(head[0][1], head[1][1], usual[0][0]):
        del head[0]
    width = max(len(cells) for _, cells in head)
    head = [(line, [*cells, *[""] * (width - len(cells))]) for line, cells in head]
    count = _count_header_rows([cells for _, cells in head])
    header = _header([cells for _, cells in head[:count]], width)
    repeated = head[0][1] if count else None
    body = (
        (line, cells if len(cells) == width else [*cells, *[""] * width][:width])
        for line, cells in chain(head[count:], rows)
        if cells != repeated
    )
    yield from read_rows(file, path, header, body)


def _is_title(cells: Sequence[object], below: Sequence[object], usual: int) -> bool:
    if _text(cells[0]).startswith("#") and not any(_values(below)):
        return True
    if _filled(cells) == 1 and _text(cells[0]):
        return not _values(cells)[0] and (usual > 1 or not any(_values(below)))
    return bool(_text(cells[0])) and 2 * _filled(cells) < usual and not any(_values(below))


def _count_header_rows(rows: list[Sequence[object]]) -> int:
    first = _values(rows[0])
    if any(first):
        below = _values(rows[1]) if len(rows) > 1 else first
        words_above_values = any(
            value and not above and _text(cell)
            for cell, above, value in zip(rows[0], first, below, strict=True)
        )
        whole = all("." not in _text(cell) for cell in rows[0]) and any(
            "." in _text(cell) for cell in rows[-1]
        )
        return int(
            len(rows) > 1 and (words_above_values or not _text(rows[0][0]) or (whole and len(first) > 2))
        )
    count = 1
    while count < min(MAX_HEADER_ROWS, len(rows) - 1) and not any(_values(rows[count])):
        top = [_text(cell) for cell in rows[0]]
        if len(set(top)) == len(top) and all(top):
            break
        count += 1
    return count


def _header(rows: list[Sequence[object]], width: int) -> list[Path]:
    if not rows:
        return [(f"[{column}]",) if width > 2 else () for column in range(width)]
    levels = [[re.sub(r"^(?:#\s*|Unnamed: \d+.*)", "", _text(cell)) for cell in cells] for cells in rows]
    for level in levels[:-1]:
        if any(level[1:]):
            for column in range(2, width):  # a merged cell is saved in its first column only
                level[column] = level[column] or level[column - 1]
    header = [tuple(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]
    counts = Counter(header)
    return [
        (*name, f"[{column}]") if name and counts[name] > 1 else name for column, name in enumerate(header)
    ]
