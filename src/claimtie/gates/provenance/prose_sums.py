"""Gains, ratios and complements in prose. Their operands stand in the sentence, or are named by it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.arithmetic import Operand, Sum, settle, sums
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import odds
from claimtie.gates.provenance.index import ValueIndex, ranked
from claimtie.gates.provenance.operations import is_comparison, is_span, operations_for
from claimtie.gates.provenance.printed import Printed
from claimtie.gates.provenance.values import Kind
from claimtie.gates.provenance.wording import Wording

MOST_IN_SENTENCE = 6
MOST_CELLS = 12
MOST_STORED = 5
MOST_PARTNERS = 30
_REFERENCE = cues.cue(r"base|vanilla|standard|default|\bno\b|full")
_PROPOSED = cues.cue(r"\bours\b|proposed")
LEAST_WORDS = 0.5
LEAST_ODDS = 2.0


def bind_computed(
    binding: Binding,
    wording: Wording,
    sentence: list[Binding],
    earlier: list[Binding],
    tables: Printed,
    index: ValueIndex,
) -> None:
    if not (
        binding.firm or (binding.number.unit in {"%", "×", "pp", "points"} and binding.reading.digits > 1)
    ):
        return
    operations = operations_for(binding)
    scales = (1.0, 100.0) if 100.0 in binding.reading.scales or binding.number.unit == "points" else (1.0,)
    reading = replace(binding.reading, signed=False, scales=scales)
    settled = binding.status == "MATCH" and not binding.weak
    if operations and binding.basis == "words" and binding.value and binding.value.kind > Kind.SUMMARY:
        settled = False
    others = [other for other in sentence if other is not binding and other.basis != "arithmetic"]
    others.sort(key=lambda other: (not other.firm, abs(other.number.start - binding.number.start)))
    near = others[:MOST_IN_SENTENCE]
    operands = [Operand.of(other) for other in near if other.firm]
    found = next((each for each in _sums_among(near, operations) if each.agrees(reading)), None)
    if found is None and not settled and reading.digits > 2:
        found = next(
            (
                each
                for each in _sums_among([*near, *earlier][:MOST_IN_SENTENCE], operations)
                if each.agrees(reading)
            ),
            None,
        )
    if found and not (settled and found.value() is None):
        copies = [binding.value, *binding.agreeing] if settled and binding.value else []
        settle(binding, found, reading)
        binding.agreeing = copies[:2] + binding.agreeing
        if binding.follows and not binding.follows.firm:
            binding.firm = False
    elif not settled and not binding.follows and not _bind_complement(binding, operands) and operations:
        _bind_to_named(
            binding, wording, operations, reading, _pairs(wording, operands, earlier, tables, index)
        )
        if binding.status == "UNTRACEABLE" and not binding.follows:
            _contradict(binding, operations, reading, operands)


def _sums_among(bindings: list[Binding], operations: tuple[str, ...]) -> Iterator[Sum]:
    for first, second in combinations(bindings, 2):
        if _alike(first, second) and first.firm == second.firm:
            yield from sums(Operand.of(first), Operand.of(second), operations)


def _contradict(
    binding: Binding, operations: tuple[str, ...], reading: Reading, operands: list[Operand]
) -> None:
    """A sentence with one "from A to B" says itself what its change must be."""
    traced = sorted(
        (operand.binding for operand in operands if operand.binding and not operand.wrong),
        key=lambda other: other.number.start,
    )
    pairs = [pair for pair in pairwise(traced) if is_span(*pair)]
    spanned = len(pairs) == 1 and len(operands) == 2
    pairs += [(old, new) for new, old in pairwise(traced) if is_comparison(new, old)]
    if not spanned and (len(pairs) != 1 or reading.digits < 3):
        return
    old, new = map(Operand.of, pairs[0])
    options = [
        (abs(abs(value.amount) * scale - abs(reading.value)), scale, each, value)
        for each in (Sum(operation, new, old) for operation in operations)
        if (value := each.value())
        for scale in (
            (100.0,)
            if each.operation == "relative change"
            or (binding.number.unit in {"%", "pp"} and abs(old.printed) <= 1)
            else (1.0,)
        )
    ]
    if options:
        miss, scale, found, value = min(options, key=lambda option: option[0])
        # A looser comparison may be of other things, unless the number all but prints its result.
        if not (spanned or 2 * reading.step < miss <= 10 * reading.step):
            return
        binding.reading, binding.computed = reading, found
        sure = (
            miss > 1.5 * reading.step
            and (len(options) == 1 or miss <= 10 * reading.step)
            and miss < abs(reading.value)
            and not _is_average_apart(binding, pairs[0][0])
        )
        binding.contradict(
            value,
            "arithmetic",
            f"it is not the {found.operation} of the numbers beside it",
            scale,
            weak=not sure,
        )


def _is_average_apart(binding: Binding, operand: Binding) -> bool:
    """An average in one clause need not be the change of the one case that another clause gives."""
    text = binding.passage.text
    own, other = (text.count(";", 0, each.number.start) for each in (binding, operand))
    return own != other and bool(cues.AVERAGED.search(text.split(";")[own]))


def _alike(first: Binding, second: Binding) -> bool:
    """Two numbers can be compared only if they are printed alike."""
    units = {first.number.unit, second.number.unit} - {""}
    return len(units) < 2 and 0.01 <= first.number.step / second.number.step <= 100


def _bind_complement(binding: Binding, operands: list[Operand]) -> bool:
    reading = replace(binding.reading, scales=(1.0,))
    for operand in operands:
        other, rest = operand.binding, 100 - operand.exact
        percentages = other and other.status == "MATCH" and other.number.unit == binding.number.unit == "%"
        if other and operand.value and percentages and reading.scale_for(rest):
            value = replace(operand.value, amount=rest, derivation=f"100% less {operand.exact:.6g}%")
            binding.match(value, "arithmetic", "it is the complement of a traced percentage", 1.0)
            binding.agreeing = other.agreeing
            return True
    return False


def _pairs(
    wording: Wording, operands: list[Operand], earlier: list[Binding], tables: Printed, index: ValueIndex
) -> Iterator[tuple[float, Operand, Operand]]:
    """Cells of one row or column, and one measure of two runs, each pair with the weight of its words."""
    printed = [cell for operand in operands if operand.binding and (cell := operand.binding.repeats)]
    named = [
        tables.cells[value]
        for _, value in ranked(tables.index.having_any(wording.words), wording)[:MOST_CELLS]
    ]
    compared = {cell.row for binding in earlier if (cell := binding.repeats)}
    for cell in dict.fromkeys([*printed, *named]):
        beside = [
            other
            for other in tables.row(cell)
            if other.number.step == cell.number.step and _alike(cell, other)
        ]
        for other in (*tables.column(cell)[:MOST_PARTNERS], *beside[:MOST_PARTNERS]):
            if other is not cell:
                mask = wording.mask((*tables.values[cell].address, *tables.values[other].address))
                across = other.column != cell.column and not set(other.column) & set(cell.column)
                usual = sum(
                    bool(side.search(f"{cell.label} {other.label}")) for side in (_REFERENCE, _PROPOSED)
                )
                bonus = (
                    0.5
                    + (cell in printed)
                    + (cell.row != other.row and {cell.row, other.row} <= compared)
                    + 0.4 * usual
                    - 0.5 * across
                )
                yield wording.weight(mask) + bonus, Operand.of(cell), Operand.of(other)
    stored = (value for value in index.having_any(wording.words) if value.kind <= Kind.SUMMARY)
    held = [operand.value for operand in operands if operand.value and not operand.wrong]
    for value in (*held[:2], *(value for _, value in ranked(stored, wording)[:MOST_STORED])):
        for _, sibling in index.siblings(value)[:MOST_PARTNERS]:
            score = wording.weight(wording.mask((*value.address, *sibling.address)))
            if (
                score > wording.weight(wording.mask(value.address))
                or sibling.address[-1] == value.address[-1]
            ):
                yield score, Operand.stored(value), Operand.stored(sibling)


def _bind_to_named(
    binding: Binding,
    wording: Wording,
    operations: tuple[str, ...],
    reading: Reading,
    pairs: Iterator[tuple[float, Operand, Operand]],
) -> None:
    scored: list[tuple[float, Sum]] = [
        (score, each) for score, first, second in pairs for each in sums(first, second, operations)
    ]
    score, found = max(
        (pair for pair in scored if pair[1].agrees(reading)), key=lambda pair: pair[0], default=(0.0, None)
    )
    if found is None or score < LEAST_WORDS:
        return
    likelihood = odds(
        reading, ((amount, merit) for merit, each in scored for amount in each.amounts()[:1]), score
    )
    if likelihood >= LEAST_ODDS and (reading.digits > 2 or not (found.first.wrong or found.second.wrong)):
        settle(binding, found, reading)
