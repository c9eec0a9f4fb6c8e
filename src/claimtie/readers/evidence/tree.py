"""Nested mappings and lists, from any format, to named values."""

import math
import reprlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from claimtie.readers.evidence.rows import MAX_NAME_CHARACTERS, Row, printed_evidence, read_rows
from claimtie.readers.evidence.summaries import Series, Tally, count_evidence
from claimtie.readers.evidence.values import Path, as_number, parse_value
from claimtie.schema.errors import UnreadableError
from claimtie.schema.evidence import Evidence

MAX_NESTING = 100
MAX_NODES = 5_000_000  # YAML aliases and pickles can hold one part many times over
MAX_KEYED_RECORDS = 300  # a mapping with more entries of one kind is keyed by sample, not by run
MAX_MATRIX_ROWS = 100
MAX_COLUMNS = 2000
HEADER_RECORDS = 2000
_SCALARS = (str, int, float, type(None))


class Mapping(dict[Any, Any]):
    """A mapping that knows the line of each key."""

    __slots__ = ("lines",)
    lines: dict[Any, int]


class _Cells(list[object]):
    __slots__ = ("lines",)
    lines: dict[int, int | None]


def _name(key: object) -> str:
    return key if isinstance(key, str) else reprlib.repr(key)


def _line_of(mapping: object, key: object, default: int | None) -> int | None:
    return mapping.lines.get(key, default) if isinstance(mapping, Mapping) else default


class Tree:
    def __init__(self, file: str) -> None:
        self.file = file
        self.nodes = 0

    def _visit(self, path: Path, count: int = 1) -> None:
        self.nodes += count
        if len(path) > MAX_NESTING:
            raise UnreadableError(f"it is nested past the limit of {MAX_NESTING} levels")
        if self.nodes > MAX_NODES:
            raise UnreadableError(f"it expands past the limit of {MAX_NODES:,} parts")

    def walk(self, node: object, path: Path = (), line: int | None = None) -> Iterator[Evidence]:
        self._visit(path)
        if isinstance(node, dict):
            if len(node) > MAX_KEYED_RECORDS and len({type(value) for value in node.values()}) == 1:
                records = [value for value in node.values() if isinstance(value, dict)]
                if records and len({tuple(record) for record in records[:50]}) == 1:
                    yield from self.records(
                        (({"id": key} | record, line) for key, record in zip(node, records, strict=True)),
                        path,
                    )
                    return
            for key, value in node.items():
                yield from self.walk(value, (*path, _name(key)), _line_of(node, key, line))
        elif isinstance(node, list | tuple):
            yield from self._list(node, path, line)
        elif isinstance(node, Tally):
            yield from node.evidence(self.file, path, line)
            yield count_evidence(self.file, path, node.count, line)
        elif isinstance(node, str):
            if printed := parse_value(node):
                yield from printed_evidence(self.file, path, printed, line)
        elif not isinstance(node, bool) and (number := as_number(node)) is not None:
            yield Evidence(self.file, path, number, line)

    def _list(self, items: list[Any] | tuple[Any, ...], path: Path, line: int | None) -> Iterator[Evidence]:
        self._visit(path, len(items) // 50)
        kinds = set(map(type, items))
        if kinds <= {int, float, bool, type(None)}:
            series = Series()
            series.values = _finite(items)
            series.lines = [line] if line else []
            yield from series.evidence(self.file, path)
        elif kinds <= {dict, Mapping}:
            yield from self.records(((item, line) for item in items), path)
        elif kinds <= {list, tuple} and _is_table(items):
            header: list[Path] = [(f"[{column}]",) for column in range(len(items[0]))]
            yield from read_rows(self.file, path, header, ((line, item) for item in items))
        elif kinds <= {list, tuple} and len(items) > MAX_MATRIX_ROWS:
            self._visit(path, sum(map(len, items)) // 50)
            yield from self._list(list(chain.from_iterable(items)), (*path, "[all]"), line)
        elif kinds != {str} or len(items) <= MAX_MATRIX_ROWS:
            for index, item in enumerate(items):
                yield from self.walk(item, (*path, f"[{index}]"), line)

    def records(self, records: Iterable[tuple[dict[Any, Any], int | None]], path: Path) -> Iterator[Evidence]:
        """Scalars, however deep, are a record's columns. Its lists are read under its name."""
        records = iter(records)
        head = list(islice(records, HEADER_RECORDS))
        flat = [list(self._leaves(record, (), line)) for record, line in head]
        scalars = (key for leaves in flat for key, value, _ in leaves if isinstance(value, _SCALARS))
        columns = {key: index for index, key in enumerate(dict.fromkeys(scalars))}
        if len(columns) > MAX_COLUMNS:
            for index, (record, line) in enumerate(chain(head, records)):
                yield from self.walk(record, (*path, f"[{index}]"), line)
            return
        lists: dict[int, list[tuple[Path, object, int | None]]] = {}

        late: dict[Path, Series] = defaultdict(Series)  # keys first met after the head, such as a final score

        def rows() -> Iterator[Row]:
            rest = (self._leaves(record, (), line) for record, line in records)
            for index, leaves in enumerate(chain(flat, rest)):
                cells, first = _Cells([None] * len(columns)), None
                cells.lines = {}
                for key, value, line in leaves:
                    first = first or line
                    if not isinstance(value, _SCALARS):
                        if len(head) <= MAX_KEYED_RECORDS:
                            lists.setdefault(index, []).append((key, value, line))
                    elif key in columns:
                        cells[columns[key]] = (
                            value[: MAX_NAME_CHARACTERS + 1] if isinstance(value, str) else value
                        )
                        cells.lines[columns[key]] = line
                    elif (number := as_number(value)) is not None:
                        if len(late) > MAX_COLUMNS:
                            raise UnreadableError(f"its records are past the limit of {MAX_COLUMNS:,} keys")
                        late[key].append(number, line)
                yield first, cells

        row_names: list[Path] = []
        yield from read_rows(self.file, path, list(columns), rows(), row_names)
        for key, series in late.items():
            yield from series.evidence(self.file, (*path, *key))
        for index, leaves in lists.items():
            name = row_names[index] if row_names else (f"[{index}]",)
            for key, value, line in leaves:
                yield from self.walk(value, (*path, *name, *key), line)

    def _leaves(
        self, record: dict[Any, Any], path: Path, line: int | None
    ) -> Iterator[tuple[Path, object, int | None]]:
        self._visit(path, len(record) if path else 0)
        for key, value in record.items():
            if isinstance(value, dict):
                yield from self._leaves(value, (*path, _name(key)), _line_of(record, key, line))
            else:
                yield (*path, _name(key)), value, _line_of(record, key, line)


def _finite(items: Iterable[Any]) -> list[float]:
    try:
        values = list(map(float, items))
        if math.isfinite(sum(values)):
            return values
    except (TypeError, OverflowError):
        pass
    return [number for number in map(as_number, items) if number is not None]


def _is_table(rows: list[Any] | tuple[Any, ...]) -> bool:
    """Short rows of scalars, either named by a text or too many to be runs."""
    width = len(rows[0])
    if not 0 < width <= 20 or any(len(row) != width for row in rows):
        return False
    scalar = all(isinstance(cell, _SCALARS) for row in rows for cell in row)
    return scalar and (len(rows) > MAX_MATRIX_ROWS or isinstance(rows[0][0], str))
