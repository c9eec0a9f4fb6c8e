"""Rows of any table or list of records to named values, however many rows there are."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from claimtie.readers.evidence import names
from claimtie.readers.evidence.summaries import Series, Tally, count_evidence
from claimtie.readers.evidence.values import Path, Printed, as_number, parse_value
from claimtie.schema.evidence import Evidence

MAX_KEPT_VALUES = 20_000  # a grid of 20 methods, 20 datasets, 5 seeds and 10 metrics is still kept row by row
MAX_KEPT_SAMPLES = 100  # rows with an id each: past this they are a test set, not a list of runs
MIN_SUMMARISED_ROWS = 8  # fewer are methods or seeds, whose mean the tracing derives where it makes sense
MAX_CATEGORIES = 50
MAX_GROUPS = 1000
MAX_NAME_CHARACTERS = 80
BATCH_VALUES = 400_000
_TRUTH = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_MISSING = frozenset(
    ["", "-", "--", "–", "—", "na", "n/a", "nan", "none", "null", "inf", "-inf", "#n/a", "oom"]
)

Row = tuple[int | None, Sequence[object]]
"""A line, and one cell for each column."""


class Columns(NamedTuple):
    names: list[Path]
    labels: list[int]
    """Those that name a row: text, and seeds."""
    numeric: list[int]
    counter: int | None

    def name(self, column: int, cell: object) -> str:
        text = str(cell).strip()
        text = text.removesuffix(".0") if text[:-2].isdigit() else text
        return "=".join(filter(None, [".".join(self.names[column]), text]))


def read_rows(
    file: str, path: Path, header: list[Path], rows: Iterable[Row], row_names: list[Path] | None = None
) -> Iterator[Evidence]:
    """`row_names` receives the name of each row, if they are few enough to be kept one by one."""
    rows = iter(rows)
    size = max(BATCH_VALUES // max(len(header), 1), 10)
    first = list(islice(rows, size))
    if not first:
        return
    columns = _classify(header, first[:: len(first) // 500 + 1])
    complete = len(first) < size
    small = complete and len(first) * len(columns.numeric) <= MAX_KEPT_VALUES
    if small and (runs := _runs(columns, first)):
        yield from _series(file, path, columns, runs)
        return
    per_sample = any(names.SAMPLE_ID.fullmatch(name[-1]) for name in header if name)
    if small and not (per_sample and len(first) > MAX_KEPT_SAMPLES):
        named = _name_rows(columns, first)
        if row_names is not None:
            row_names += named
        yield from _each_row(file, path, columns, first, named)
    if len(first) >= MIN_SUMMARISED_ROWS or (len(first) > 2 and any(map(_is_truth, first[0][1]))):
        groups = _Groups(columns, first)
        line, batch = first[0][0], first
        while batch:
            groups.add(batch)
            # Small batches stay in the processor's cache, and die before the collector walks them.
            batch = list(islice(rows, min(size, 500 + 20 * len(groups.counts))))
        yield from groups.evidence(file, path, line)


def _is_truth(cell: object) -> bool:
    return isinstance(cell, bool) or (isinstance(cell, str) and cell.strip().lower() in _TRUTH)


def _is_missing(cell: object) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and cell.strip().lower() in _MISSING)


def _printed(cell: object) -> Printed | None:
    if isinstance(cell, str):
        return parse_value(cell)
    number = None if isinstance(cell, bool) else as_number(cell)
    return None if number is None else Printed(number)


def _classify(header: list[Path], sample: list[Row]) -> Columns:
    labels, numeric, counter = [], [], None
    for column, name in enumerate(header):
        cells = [row[column] for _, row in sample if not _is_missing(row[column])]
        numbers = sum(_is_truth(cell) or _printed(cell) is not None for cell in cells)
        word = name[-1] if name else ""
        if not cells:
            continue
        if names.SEED.fullmatch(word) and not any("." in str(cell).removesuffix(".0") for cell in cells):
            labels.append(column)
        elif 2 * numbers >= len(cells):
            if (
                counter is None
                and names.COUNTER.fullmatch(word)
                and not word.lower().startswith(("best", "max"))
            ):
                counter = column
            if word or column or len(header) == 1 or "." in str(cells[-1]):  # else a data frame's index
                numeric.append(column)
        elif all(len(str(cell)) <= MAX_NAME_CHARACTERS for cell in cells):
            labels.append(column)
    return Columns(header, labels, numeric, counter)


def _row_name(columns: Columns, keys: list[int], cells: Sequence[object]) -> Path:
    return tuple(columns.name(key, cells[key]) for key in keys if cells[key] not in (None, ""))


def _settings(columns: Columns, rows: list[Row]) -> list[int]:
    return [
        column
        for column in columns.numeric
        if columns.names[column]
        and names.SETTING.fullmatch(columns.names[column][-1])
        and len({str(cells[column]) for _, cells in rows}) > 1
    ]


def _runs(columns: Columns, rows: list[Row]) -> dict[Path, list[Row]]:
    """The rows of each run, if the table records progress: its counter rises within each run."""
    if columns.counter is None:
        return {}
    keys = [key for key in columns.labels if len({str(cells[key]) for _, cells in rows}) < len(rows)]
    for naming in (keys, keys + _settings(columns, rows)):
        runs: dict[Path, list[Row]] = defaultdict(list)
        for row in rows:
            runs[_row_name(columns, naming, row[1])].append(row)
        counts = ([_printed(cells[columns.counter]) for _, cells in run] for run in runs.values())
        known = [[count.value for count in run if count] for run in counts]
        if 2 * len(runs) <= len(rows) and all(
            run == sorted(run) and len(set(run)) > 1 for run in known if run[1:]
        ):
            return runs
    return {}


def _series(file: str, path: Path, columns: Columns, runs: dict[Path, list[Row]]) -> Iterator[Evidence]:
    for name, rows in runs.items():
        for column in columns.numeric:
            series = Series()
            for line, cells in rows:
                if printed := _printed(cells[column]):
                    series.append(printed.value, line)
                    series.step, series.unit = printed.step, printed.unit
            yield from series.evidence(file, (*path, *name, *columns.names[column]))


def _name_rows(columns: Columns, rows: list[Row]) -> list[Path]:
    """Numeric settings, and then positions, join the name only where the labels do not tell rows apart."""
    keys = list(columns.labels)
    row_names = [_row_name(columns, keys, cells) for _, cells in rows]
    for setting in _settings(columns, rows):
        if len(set(row_names)) < len(rows):
            keys.append(setting)
            row_names = [_row_name(columns, sorted(keys), cells) for _, cells in rows]
    if len(set(row_names)) == len(rows):
        return row_names
    return [(*name, f"[{index}]") for index, name in enumerate(row_names)]


def _each_row(
    file: str, path: Path, columns: Columns, rows: list[Row], named: list[Path]
) -> Iterator[Evidence]:
    for (line, cells), name in zip(rows, named, strict=True):
        for column in columns.numeric:
            if printed := _printed(cells[column]):
                own_line = getattr(cells, "lines", {}).get(column, line)
                yield from printed_evidence(file, (*path, *name, *columns.names[column]), printed, own_line)


def printed_evidence(file: str, path: Path, printed: Printed, line: int | None) -> Iterator[Evidence]:
    yield Evidence(file, path, printed.value, line, printed.step, printed.unit)
    if spread := printed.spread:
        yield Evidence(file, (*path, "std"), spread.value, line, spread.step, spread.unit)


def _floats(cells: Sequence[object]) -> list[float]:
    try:
        values = list(map(float, cells))  # type: ignore[arg-type]
        if math.isfinite(sum(values)):
            return values
    except (TypeError, ValueError, OverflowError):
        pass
    known = {cell: _float(cell) for cell in set(cells)}
    return [value for value in map(known.__getitem__, cells) if value is not None]


def _float(cell: object) -> float | None:
    if not isinstance(cell, str):
        return as_number(cell)
    printed = parse_value(cell)
    return printed.value if printed else _TRUTH.get(cell.strip().lower())


class _Groups:
    """Tallies of each numeric column, for each combination of the columns that sort rows into few classes."""

    def __init__(self, columns: Columns, rows: list[Row]) -> None:
        self.columns = columns
        sample = rows[:: len(rows) // 5000 + 1]
        self.keys: list[int] = []
        for key in columns.labels + _settings(columns, sample):
            classes = len({cells[key] for _, cells in sample})
            combined = {tuple(cells[at] for at in [*self.keys, key]) for _, cells in sample}
            if classes <= min(MAX_CATEGORIES, len(rows) // 2) and len(combined) <= MAX_GROUPS:
                self.keys.append(key)
        self.measures = [
            column
            for column in columns.numeric
            if column not in self.keys and not names.SAMPLE_ID.fullmatch("_".join(columns.names[column][-1:]))
        ]
        self.counts: dict[tuple[object, ...], int] = defaultdict(int)
        self.tallies: dict[tuple[object, ...], list[Tally]] = defaultdict(self._new_tallies)
        self.whole = self._new_tallies()
        self.unit = {at: p.unit for at in self.measures if (p := _printed(rows[0][1][at]))}

    def _new_tallies(self) -> list[Tally]:
        return [Tally() for _ in self.measures]

    def add(self, rows: list[Row]) -> None:
        members: dict[tuple[object, ...], list[Sequence[object]]] = defaultdict(list)
        table = [cells for _, cells in rows]
        if self.keys:
            for group, cells in zip(
                zip(*([row[key] for row in table] for key in self.keys), strict=True), table, strict=True
            ):
                members[group].append(cells)
        else:
            members[()] = table
        first = not self.counts
        everything: list[list[float]] = [[] for _ in self.measures]
        for group, part in members.items():
            if group not in self.counts and len(self.counts) >= 10 * MAX_GROUPS:
                group = ()
            self.counts[group] += len(part)
            for tally, pool, column in zip(self.tallies[group], everything, self.measures, strict=True):
                values = _floats([cells[column] for cells in part])
                tally.add(values)
                pool += values if first else []
        for tally, pool in zip(self.whole, everything, strict=True):
            tally.median = None
            tally.add(pool)

    def _views(self) -> list[tuple[int, ...]]:
        """No key, each key, all but the seeds, and all. Once groups overflow, only the whole is exact."""
        if self.keys and () in self.counts:
            return [()]
        every = tuple(range(len(self.keys)))
        unseeded = tuple(
            at for at in every if not names.SEED.fullmatch("".join(self.columns.names[self.keys[at]][-1:]))
        )
        return list(dict.fromkeys([(), *((at,) for at in every), unseeded, every]))

    def evidence(self, file: str, path: Path, line: int | None) -> Iterator[Evidence]:
        seen: set[frozenset[tuple[object, ...]]] = set()
        for view in reversed(self._views()):
            parts: dict[Path, list[tuple[object, ...]]] = defaultdict(list)
            for group in self.counts:
                parts[tuple(self.columns.name(self.keys[at], group[at]) for at in view)].append(group)
            for name, groups in parts.items():
                count = sum(self.counts[group] for group in groups)
                if count < 2 or frozenset(groups) in seen:
                    continue
                seen.add(frozenset(groups))
                yield count_evidence(file, (*path, *name), count, line)
                for index, column in enumerate(self.measures):
                    tally = Tally()
                    for group in groups:
                        tally.merge(self.tallies[group][index])
                    if len(groups) == len(self.counts):
                        tally.median = self.whole[index].median
                    place = (*path, *name, *self.columns.names[column])
                    unit = self.unit.get(column, "")
                    if self.columns.counter is not None and len(groups) == 1 and tally.count:
                        yield Evidence(file, (*place, "last"), tally.last, line, unit=unit, summary="last")
                    yield from tally.evidence(file, place, line, unit)
