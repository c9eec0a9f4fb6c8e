"""The number after ±: a stored deviation, or one computed from the seeds behind its mean."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agreeing, agrees_with, chance_in
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.values import Kind, Value, deviations, key_of, mean
from claimtie.gates.provenance.words import tokens, word_set

SPREAD_WORDS = word_set("std stderr ci ci95 sigma error var spread uncertainty margin")
_SPREAD_NAMES = ("std", "stderr", "std dev", "std err", "ci", "ci 95", "error", "sigma", "half width")
_STUDENT_95 = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)
MOST_CHANCE = 0.1


def _computed(centre: Value) -> Iterator[Value]:
    if len(centre.members) > 1:
        yield from _spreads(centre, centre.members, centre.derivation.removeprefix("mean of "))
    # A mean over seeds and datasets has the spread of its means by seed.
    for place in range(min((len(part.address) for part in centre.parts), default=0)):
        groups: dict[str, list[float]] = defaultdict(list)
        for part in centre.parts:
            groups[part.address[place]].append(part.amount)
        if 1 < len(groups) < len(centre.parts):
            yield from _spreads(
                centre, [mean(group) for group in groups.values()], f"{len(groups)} group means"
            )


def _spreads(centre: Value, amounts: Sequence[float], of: str) -> Iterator[Value]:
    size = len(amounts)
    student = _STUDENT_95[size - 2] if size - 2 < len(_STUDENT_95) else 1.96 + 2.7 / size
    factors = {"standard deviation": 1.0, "standard error": 1 / math.sqrt(size)}
    factors |= {"95% interval": 1.96 / math.sqrt(size), "95% t interval": student / math.sqrt(size)}
    by_kind = dict(zip(("sample", "population"), deviations(amounts), strict=True))
    for name, factor in factors.items():
        for kind, deviation in by_kind.items():
            yield replace(
                centre, amount=deviation * factor, derivation=f"{kind} {name} of {of}", kind=Kind.POOLED
            )


def _stored(centre: Value, index: ValueIndex) -> Iterator[Value]:
    """Those whose address is the centre's, with a word for spread added or in place of each "mean"."""
    means = sum(tokens(name).count("mean") for name in centre.address)
    for name in _SPREAD_NAMES:
        for key in (
            centre.key + key_of(name),
            *(centre.key + (n + 1) * (key_of(name) - key_of("mean")) for n in range(means)),
        ):
            yield from (
                value
                for value in index.at(key)
                if (value.kind == Kind.STORED or value.evidence.summary) and key != centre.key
            )


def bind_spreads(pairs: list[tuple[Binding, Binding]], index: ValueIndex) -> None:
    """Each pair is a spread and its centre. A table's spreads are all of one kind."""
    for spread, centre in pairs:
        if centre.value:
            spread.reading = replace(spread.reading, scales=(centre.scale,), signed=False)
    options = {spread: _options(centre, index) for spread, centre in pairs}
    kinds = []
    for spread, _ in pairs:
        if found := next((v for v in options[spread] if agrees_with(spread.reading, v, loose=True)), None):
            spread.match(found, "structure", "it is the spread of the value before it")
            kinds.append(_kind(found))
    usual = max(kinds, key=kinds.count) if len(kinds) * 3 >= len(pairs) * 2 > 2 else None
    matched = (spread.value for spread, _ in pairs if spread.status == "MATCH")
    shown = {_statistic(value) for value in matched if value and value.amount}  # a zero is of every kind
    for spread, centre in pairs:
        if spread.status != "MATCH":
            _judge(spread, centre, options[spread], usual, index)
            spread.weak |= _may_be_other_statistic(spread, centre, shown, index)


def _statistic(value: Value) -> frozenset[str]:
    """The words of its address that say what kind of spread it is."""
    return SPREAD_WORDS.intersection(tokens(" ".join(value.address)))


def _may_be_other_statistic(
    spread: Binding, centre: Binding, shown: set[frozenset[str]], index: ValueIndex
) -> bool:
    """Whether the paper may mean another kind of spread. `shown` are the kinds of those that match."""
    if spread.status != "MISMATCH" or spread.value is None or centre.value is None:
        return False
    statistic = _statistic(spread.value)
    if spread.value.derivation or statistic in shown:
        return False
    said = " ".join([spread.passage.text, spread.label, spread.table.caption if spread.table else ""])
    if cues.STANDARD_ERROR.search(said):
        return statistic.isdisjoint({"stderr", "error"})
    return any(
        _statistic(value) != statistic and value.amount != spread.value.amount
        for value in _stored(centre.value, index)
    )


def _kind(value: Value) -> str:
    return value.derivation.partition(" of ")[0]


def _options(centre: Binding, index: ValueIndex) -> list[Value]:
    if centre.value is None:
        return []
    copies = centre.agreeing[:6] if centre.status == "MATCH" else []
    return [s for value in (centre.value, *copies) for s in (*_stored(value, index), *_computed(value))]


def _judge(
    spread: Binding, centre: Binding, options: list[Value], usual: str | None, index: ValueIndex
) -> None:
    if centre.value is None:
        spread.leave("the value before it could not be traced")
        spread.follows = centre
        return
    home = centre.value
    near = [
        value
        for value in agreeing(spread.reading, index)
        if value.evidence.file == home.evidence.file
        and value.kind == Kind.STORED
        and not SPREAD_WORDS.isdisjoint(tokens(" ".join(value.address[-2:])))
    ]
    own = [*_stored(home, index), *(_computed(home) if home.seeds else ())]
    sure = [value for value in own if _kind(value) == usual or (value.kind == home.kind == Kind.STORED)]
    if spread.number.value == 0 and centre.status == "MATCH" and not any(value.amount for value in own):
        spread.match(
            replace(home, amount=0.0, derivation="spread of one value"),
            "structure",
            "the stored value does not vary",
        )
    elif sure and not centre.weak and not (centre.status == "MISMATCH" and near):
        spread.contradict(sure[0], "structure", "the spread of the value before it differs", centre.scale)
        # One computed from rounded seeds may be off by one in its last digit.
        spread.weak = (
            bool(sure[0].derivation)
            and abs(sure[0].amount * centre.scale - spread.number.value) < 1.5 * spread.number.step
        )
        spread.follows = centre if centre.status == "MISMATCH" else None
    elif own and home.seeds and not near:
        spread.leave("it is no deviation, error or interval of the values behind the mean before it")
    elif near:
        best = max(near, key=lambda value: len(set(value.address) & set(home.address)))
        spread.chance = chance_in(spread.reading, index, lambda value: value.address[-1] == best.address[-1])
        beside = best.address[:-1] == home.address[:-1]
        if beside or spread.chance <= MOST_CHANCE:
            spread.match(
                best, "words" if beside else "value", "a spread stored with the value before it agrees"
            )
    else:
        spread.leave("the value before it is stored without a spread or further seeds")
        if not options and home.kind == Kind.STORED and not centre.weak and centre.status == "MATCH":
            spread.fault = "single-run"
