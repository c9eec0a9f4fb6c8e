"""Condenses more values than a paper could quote to the statistics that it could."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from claimtie.readers.evidence.values import Path
from claimtie.schema.evidence import Evidence

MAX_SERIES = 5000  # longer than any run's list of epochs or evaluations


@dataclass(slots=True)
class Tally:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0
    low: float = math.inf
    high: float = -math.inf
    last: float = 0.0
    median: float | None = None
    """Known only while all values came in one batch."""

    def add(self, values: Sequence[float]) -> None:
        if not values:
            return
        self.median = None
        if not self.count:
            ordered = sorted(values)
            self.median = (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
        norm = math.hypot(*values)
        self._grow(Tally(len(values), sum(values), norm * norm, min(values), max(values), values[-1]))

    def merge(self, other: "Tally") -> None:
        if other.count:
            self.median = None if self.count else other.median
            self._grow(other)

    def _grow(self, other: "Tally") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares
        self.low, self.high, self.last = min(self.low, other.low), max(self.high, other.high), other.last

    def evidence(self, file: str, path: Path, line: int | None, unit: str = "") -> Iterator[Evidence]:
        if not self.count:
            return
        mean = self.total / self.count
        figures = {"mean": mean}
        if self.low < self.high:
            figures["std"] = math.sqrt(max(0.0, self.squares - self.total * mean) / (self.count - 1))
            figures["sum"] = self.total
            if not (
                self.low == 0 and self.high == 1 and math.isclose(self.total, self.squares)
            ):  # not only 0 and 1
                figures |= {"min": self.low, "max": self.high}
                figures |= {} if self.median is None else {"median": self.median}
        for name, value in figures.items():
            if math.isfinite(value):
                yield Evidence(file, (*path, name), value, line, unit=unit, summary=name)


def count_evidence(file: str, path: Path, count: int, line: int | None) -> Evidence:
    return Evidence(file, (*path, "count"), float(count), line, summary="count")


class Series:
    """The values of one label, in order. Past MAX_SERIES only their tally and the last are kept."""

    __slots__ = ("lines", "step", "tally", "unit", "values")

    def __init__(self, step: float = 0.0, unit: str = "") -> None:
        self.values: list[float] = []
        self.lines: list[int] = []
        self.tally = Tally()
        self.step, self.unit = step, unit

    def append(self, value: float, line: int | None) -> None:
        self.values.append(value)
        self.lines += [line] if line else []
        if len(self.values) > MAX_SERIES:
            self.condense()

    def condense(self) -> None:
        self.tally.add(self.values)
        self.values.clear()
        del self.lines[:-1]

    def evidence(self, file: str, path: Path) -> Iterator[Evidence]:
        line = self.lines[-1] if self.lines else None
        if self.tally.count or len(self.values) > MAX_SERIES:
            self.condense()
            if math.isfinite(self.tally.last):
                yield Evidence(file, path, self.tally.last, line, self.step, self.unit)
            yield from self.tally.evidence(file, path, line, self.unit)
            yield count_evidence(file, path, self.tally.count, line)
        elif self.values:
            series = tuple(self.values) if len(self.values) > 1 else ()
            lines = tuple(self.lines) if len(self.lines) == len(series) else ()
            yield Evidence(file, path, self.values[-1], line, self.step, self.unit, series, lines)


def condensed(values: list[Evidence]) -> Iterator[Evidence]:
    """What is kept of a large file once a project holds too much: summaries, and each series' extremes."""
    for value in values:
        if value.series:
            tally = Tally()
            tally.add(value.series)
            yield from tally.evidence(value.file, value.path, value.line, value.unit)
            yield replace(value, series=(), lines=())
        elif value.summary:
            yield value
