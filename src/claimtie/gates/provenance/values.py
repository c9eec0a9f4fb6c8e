"""Stored values, and the few kinds that may be derived from them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from claimtie.gates.provenance.words import pieces, stem, word_set
from claimtie.schema.claim import Source
from claimtie.schema.evidence import Evidence

LONGEST_LISTED = 120  # of a longer series or list of records, a paper quotes the ends and the mean
LONGEST_LABEL = 12  # words; a longer one is a sentence that an agent wrote, and backs no number
_PROSE_WORDS = word_set("achieved reached was were is are we our compared which that")
MOST_POINTS = 300  # more values under a name like x are the points of a data set
_STEPS = word_set("mean std min max sum total median")
_COST = (0.0, 0.1, 0.5, 0.5)  # by Kind: there are far more elements and pooled means than papers print
LOG_COST = 0.35  # a log repeats the result file, with fewer digits and looser labels
ONE_SEED_COST = 0.45  # where there are several seeds, a paper prints their mean
_LOGS = (".log", ".txt", ".out")
MOST_SEEDS = 30  # a longer list is a curve or a sample, not a seed group
_SEED = re.compile(r"(?i)(?<![a-z])(?:random_)?(?:seed|fold|trial|rep|repeat|replicate)(?:_?id)?[ _=-]?\d+")
_INTERVAL = re.compile(r"(?i)(?<![a-z])(?:ci|interval|range|bounds?)(?![a-z])")
_COUNTER = re.compile(r"(?:^|(?<=[_=-])|(?<=_s))\d+$|^\[\d+\]$")


class Kind(IntEnum):
    """In falling order of how readily a paper prints one."""

    STORED = 0
    SUMMARY = 1
    ELEMENT = 2
    POOLED = 3


@dataclass(slots=True, eq=False)
class Value:
    """`address` is the file's folders and stem, then the path within it.

    `key` adds up the address's words. So where three corners of a rectangle in a table are known,
    the key of the fourth is that of its two neighbours less that of the opposite corner.
    """

    amount: float
    address: tuple[str, ...]
    key: int
    evidence: Evidence
    kind: Kind = Kind.STORED
    derivation: str = ""
    members: Sequence[float] = ()
    """For a mean, what it is the mean of."""
    seeds: bool = False
    """Whether the members are repeats of one run."""
    locator: str = ""
    line: int | None = None
    cost: float = 0.0
    """How much less readily a paper prints it than a plain stored value, in words of a name."""

    @property
    def measure(self) -> str:
        """Its own name, without the step that derived it."""
        address = self.address
        return next(
            (name for name in reversed(address) if name not in _STEPS and name[:1] != "["), address[-1]
        )

    parts: Sequence["Value"] = ()
    """For a mean across records or files, those."""

    @property
    def is_logged(self) -> bool:
        return self.evidence.file.endswith(_LOGS)

    @property
    def record(self) -> tuple[str, ...]:
        """The run that it is a measure of."""
        measure = self.measure
        return tuple(name for name in self.address if name != measure)

    @property
    def identity(self) -> tuple[str, float]:
        """The same for the copies of a value, and for the last of a series that is also its best."""
        return self.measure, self.amount

    @property
    def source(self) -> Source:
        stored = self.evidence
        return Source(
            file=stored.file,
            locator=self.locator or stored.locator,
            value=self.amount,
            line=self.line or stored.line,
            derivation=self.derivation,
        )


@lru_cache(maxsize=2**17)
def key_of(name: str) -> int:
    """Blind to the order of words, but a number counts with the word before it."""
    parts = [stem(part) for part in pieces(name)]
    return sum(
        hash((before, part) if part[0].isdigit() else part)
        for before, part in zip(["[" if name[:1] == "[" else "", *parts], parts, strict=False)
    )


def mean(amounts: Sequence[float]) -> float:
    return sum(amounts) / len(amounts)


def deviations(amounts: Sequence[float]) -> tuple[float, float]:
    """The sample's and the population's."""
    centre = mean(amounts)
    squares = sum((amount - centre) * (amount - centre) for amount in amounts)
    return math.sqrt(squares / max(1, len(amounts) - 1)), math.sqrt(squares / len(amounts))


def all_values(evidence: list[Evidence]) -> list[Value]:
    points = Counter((item.file, item.path[-1]) for item in evidence if item.path and len(item.path[-1]) == 1)
    plain: list[Value] = []
    ends: list[Value] = []
    others: list[Value] = []
    for item in evidence:
        if item.path and (_is_sentence(item.path[-1]) or points[item.file, item.path[-1]] > MOST_POINTS):
            continue
        value = _whole(item)
        if item.summary:
            value.derivation = f"{item.summary} of its rows"
            value.kind = Kind.SUMMARY if item.summary in {"mean", "count"} else Kind.POOLED
            (ends if item.summary == "mean" else others).append(value)
        elif len(item.series) > 1:
            for each in _series_summary(value):
                (plain if each.kind == Kind.STORED else ends if each.kind == Kind.SUMMARY else others).append(
                    each
                )
            others += elements(item)
        elif math.isfinite(item.value):
            plain.append(value)
    over_seeds = list(_seed_summaries(plain + ends))
    means = [value for value in (*ends, *over_seeds) if value.seeds]
    everything = (*plain, *ends, *over_seeds, *others, *_pooled(plain + means))
    for value in everything:
        value.cost += _COST[value.kind] + LOG_COST * value.is_logged
    return [value for value in everything if math.isfinite(value.amount)]


@lru_cache(maxsize=2**16)
def _is_sentence(label: str) -> bool:
    words = pieces(label)
    return len(words) > LONGEST_LABEL or (
        " " in label and not _PROSE_WORDS.isdisjoint(words) and len(words) > 3
    )


def _key(address: tuple[str, ...]) -> int:
    key = sum(map(key_of, address))
    positions = [name for name in address if name[:1] == "["]
    # Without this, [0][1] and [1][0] of a matrix would be one place.
    return key + key_of(positions[0]) * 7 if len(positions) > 1 else key


@lru_cache(maxsize=2**12)
def _file_address(file: str) -> tuple[str, ...]:
    *folders, name = file.split("/")
    return (*folders, name.rpartition(".")[0] or name)


def _derived(base: Value, amount: float, name: str, kind: Kind, derivation: str) -> Value:
    address, key = (*base.address, name), base.key + key_of(name)
    return Value(amount, address, key, base.evidence, kind, derivation, locator=base.locator)


def _series_summary(base: Value) -> Iterator[Value]:
    series = [amount for amount in base.evidence.series if math.isfinite(amount)]
    if not series:
        return
    size = len(series)
    if size == 2 and _INTERVAL.search(" ".join(base.address[-2:])):
        return
    yield Value(series[-1], base.address, base.key, base.evidence, Kind.STORED, f"last of {size}")
    yield _derived(base, max(series), "max", Kind.SUMMARY, f"highest of {size}")
    yield _derived(base, min(series), "min", Kind.SUMMARY, f"lowest of {size}")
    yield from _moments(base, series, Kind.SUMMARY, f"{size} values", seeds=size <= MOST_SEEDS)


def elements(stored: Evidence) -> list[Value]:
    """The values of a series, each in its place; of a long one, only the first."""
    base, listed = _whole(stored), []
    for place, amount in enumerate(
        stored.series if len(stored.series) <= LONGEST_LISTED else stored.series[:1]
    ):
        element = _derived(base, amount, f"[{place}]", Kind.ELEMENT, "")
        element.locator = f"{stored.locator}[{place}]"
        element.line = stored.lines[place] if stored.lines else None
        listed.append(element)
    return listed


def _whole(stored: Evidence) -> Value:
    address = (*_file_address(stored.file), *stored.path)
    return Value(stored.value, address, _key(address), stored)


def _moments(base: Value, amounts: Sequence[float], kind: Kind, of: str, *, seeds: bool) -> Iterator[Value]:
    centre = _derived(base, mean(amounts), "mean", kind, f"mean of {of}")
    centre.members, centre.seeds = amounts, seeds
    yield centre
    if seeds:
        for deviation in deviations(amounts):
            yield _derived(base, deviation, "std", Kind.POOLED, f"standard deviation of {of}")


@lru_cache(maxsize=2**16)
def seedless(name: str) -> str:
    return _SEED.sub("", name)


def _seed_summaries(values: list[Value]) -> Iterator[Value]:
    groups: dict[tuple[str, ...], list[Value]] = defaultdict(list)
    for value in values:
        address = tuple(map(seedless, value.address))
        if address != value.address:
            groups[tuple(name for name in address if name)].append(value)
    for address, group in groups.items():
        if len(group) > 1:
            amounts = [value.amount for value in group]
            for value in group:
                value.cost += ONE_SEED_COST
            for moment in _moments(
                _common(group, address), amounts, Kind.SUMMARY, f"{len(group)} seeds", seeds=True
            ):
                moment.parts = group
                yield moment


def _common(group: list[Value], address: tuple[str, ...]) -> Value:
    """Stands for the whole group, with * where its members differ."""
    first, last = group[0].evidence, group[-1].evidence
    path = [name if name == other else "*" for name, other in zip(first.path, last.path, strict=False)]
    return Value(0.0, address, _key(address), first, locator=".".join(path))


@lru_cache(maxsize=2**16)
def _axis(name: str) -> str:
    """What siblings along one axis share: the field of `dataset=iris`, the stem of `info_iris_2`."""
    if "=" in name:
        return name.partition("=")[0] + "="
    return _COUNTER.sub("", name) + "#" if _COUNTER.search(name) else ""


def _pooled(values: list[Value]) -> Iterator[Value]:
    """Means along one axis, such as the datasets, and over all records that share one or two fields."""
    records: dict[tuple[str, ...], dict[tuple[str, ...], Value]] = defaultdict(dict)
    for value in values:
        split = len(value.address) - (2 if value.members else 1)
        records[value.address[:split]][value.address[split:]] = value
    groups: dict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
    for record in records:
        for place in range(max(0, len(record) - 4), len(record)):
            groups[(*record[:place], "*" + _axis(record[place]), *record[place + 1 :])].append(record)
        fields = tuple(place for place, name in enumerate(record) if "=" in name or name[:1] == "[")
        for dropped in _field_subsets(fields):
            groups[tuple("*" if place in dropped else name for place, name in enumerate(record))].append(
                record
            )
    distinct = {tuple(group): pattern for pattern, group in reversed(groups.items()) if len(group) > 1}
    for group, pattern in distinct.items():
        metrics: dict[tuple[str, ...], list[Value]] = defaultdict(list)
        for record in group:
            for metric, value in records[record].items():
                metrics[metric].append(value)
        shared = [name for name in group[0] if all(name in record for record in group)]
        shared += [name[1:-1] for name in pattern if name[:1] == "*" and name[-1] == "#" and "=" not in name]
        repeats = any(name[:1] == "*" and name[-1] == "#" for name in pattern)
        for metric, parts in metrics.items():
            if len(parts) > 1:
                yield from _pool((*filter(None, shared), *metric), parts, repeats)


@lru_cache(maxsize=256)
def _field_subsets(fields: tuple[int, ...]) -> list[frozenset[int]]:
    if not 1 < len(fields) < 7:
        return []
    kept = [(), *((first, second) for first in fields for second in fields if first <= second)]
    return [dropped for keep in kept if len(dropped := frozenset(fields) - set(keep)) > 1]


def _pool(address: tuple[str, ...], parts: list[Value], repeats: bool) -> Iterator[Value]:
    amounts = [value.amount for value in parts]
    if min(amounts) == max(amounts) != 1:
        return
    base = _common(parts, address)
    centre = _derived(base, mean(amounts), "mean", Kind.POOLED, f"mean of {len(parts)} values")
    centre.members, centre.parts, centre.seeds = amounts, parts, repeats and len(parts) <= MOST_SEEDS
    yield centre
    if all(amount % 1 == 0 for amount in amounts):
        yield _derived(base, sum(amounts), "total", Kind.POOLED, f"sum of {len(parts)} values")
