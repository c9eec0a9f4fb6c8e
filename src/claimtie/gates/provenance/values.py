"""Stored values, and the few kinds that may be derived from them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from claimtie.gates.provenance.words import pieces, stem
from claimtie.schema.claim import Source
from claimtie.schema.evidence import Evidence

LONGEST_LISTED = 120  # of a longer series or list of records, a paper quotes the ends and the mean
MOST_SEEDS = 30  # a longer list is a curve or a sample, not a seed group
_SEED = re.compile(
    r"(?i)(?<![a-z])(?:random_)?(?:seed|fold|trial|rep|repeat|replicate)(?:_?id)?[ _=-]?\d+|(?<=_)s\d+\b"
)
_COUNTER = re.compile(r"(?:^|(?<=[_=-]))\d+$|^\[\d+\]$")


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

    @property
    def source(self) -> Source:
        stored = self.evidence
        return Source(
            file=stored.file,
            locator=self.locator or stored.locator,
            value=self.amount,
            line=stored.line,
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


def all_values(evidence: Iterable[Evidence]) -> list[Value]:
    stored, within = [], []
    for item in evidence:
        address = (*_file_address(item.file), *item.path)
        value = Value(item.value, address, _key(address), item)
        if len(item.series) > 1:
            stored += _series_summary(value)
            within += _elements(value)
        elif math.isfinite(item.value):
            stored.append(value)
    over_seeds = list(_seed_summaries(stored))
    means = [value for value in over_seeds if value.members]
    pooled = _pooled([value for value in stored if value.kind == Kind.STORED or value.members] + means)
    return [value for value in (*stored, *over_seeds, *within, *pooled) if math.isfinite(value.amount)]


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
    yield Value(series[-1], base.address, base.key, base.evidence, Kind.STORED, f"last of {size}")
    yield _derived(base, max(series), "best max", Kind.SUMMARY, f"highest of {size}")
    yield _derived(base, min(series), "best min", Kind.SUMMARY, f"lowest of {size}")
    yield from _moments(base, series, Kind.SUMMARY, f"{size} values", seeds=size <= MOST_SEEDS)


def _elements(base: Value) -> Iterator[Value]:
    series = base.evidence.series
    for place, amount in enumerate(series if len(series) <= LONGEST_LISTED else series[:1]):
        element = _derived(base, amount, f"[{place}]", Kind.ELEMENT, "")
        element.locator = f"{base.evidence.locator}[{place}]"
        yield element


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
            groups[address].append(value)
    for address, group in groups.items():
        if len(group) > 1:
            base = _common(group, tuple(filter(None, address)))
            yield from _moments(
                base, [v.amount for v in group], Kind.SUMMARY, f"{len(group)} seeds", seeds=True
            )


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
    groups: dict[tuple[str, ...], list[Value]] = defaultdict(list)
    for value in values:
        address = value.address
        metric = len(address) - (2 if value.members else 1)
        fields = [place for place, name in enumerate(address[:metric]) if "=" in name or name[:1] == "["]
        for place in range(max(0, metric - 4), metric):
            groups[(*address[:place], "*" + _axis(address[place]), *address[place + 1 :])].append(value)
        for dropped in _field_subsets(tuple(fields)):
            groups[tuple("*" if place in dropped else name for place, name in enumerate(address))].append(
                value
            )
    seen: set[tuple[int, ...]] = set()
    for pattern, group in groups.items():
        if (
            len(group) > 1
            and (identity := (len(group), id(group[0]), id(group[1]), id(group[-1]))) not in seen
        ):
            seen.add(identity)
            yield from _pool(pattern, group)


@lru_cache(maxsize=256)
def _field_subsets(fields: tuple[int, ...]) -> list[frozenset[int]]:
    if not 1 < len(fields) < 7:
        return []
    kept = [(), *((first, second) for first in fields for second in fields if first <= second)]
    return [dropped for keep in kept if len(dropped := frozenset(fields) - set(keep)) > 1]


def _pool(pattern: tuple[str, ...], group: list[Value]) -> Iterator[Value]:
    counted = any(name[:1] == "*" and name[-1] == "#" for name in pattern)
    names = [name[1:-1] if name[:1] == "*" and name[-1] == "#" else name for name in pattern]
    shared = [a for a, b in zip(group[0].address, group[-1].address, strict=True) if a == b and "=" in a]
    shared = [name for name in shared if name not in names and all(name in v.address for v in group)]
    base = _common(group, (*shared, *(name for name in names if name and name[0] != "*")))
    amounts = [value.amount for value in group]
    centre = _derived(base, mean(amounts), "mean", Kind.POOLED, f"mean of {len(group)} values")
    centre.members, centre.seeds = amounts, counted and len(group) <= MOST_SEEDS
    yield centre
    if all(float(amount).is_integer() for amount in amounts):
        yield _derived(base, sum(amounts), "total", Kind.POOLED, f"sum of {len(group)} values")
