"""Gains, ratios and complements in prose. Their operands stand in the sentence, or are named by it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.arithmetic import Operand, Sum, settle, sums
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import odds
from claimtie.gates.provenance.index import ValueIndex, ranked
from claimtie.gates.provenance.printed import Printed
from claimtie.gates.provenance.values import Kind
from claimtie.gates.provenance.wording import Wording

MOST_IN_SENTENCE = 6
MOST_CELLS = 12
MOST_STORED = 5
MOST_PARTNERS = 30
LEAST_WORDS = 0.5
LEAST_ODDS = 2.0


def bind_computed(binding: Binding, wording: Wording, sentence: list[Binding], tables: Printed, index: ValueIndex) -> None:
    if not (binding.firm or (binding.number.unit in {"%", "×", "pp", "points"} and binding.reading.digits > 1)):
        return
    operations = _operations(binding)
    scales = (1.0, 100.0) if 100.0 in binding.reading.scales or binding.number.unit == "points" else (1.0,)
    reading = replace(binding.reading, signed=False, scales=scales)
    settled = binding.status == "MATCH" and not binding.weak
    others = [other for other in sentence if other is not binding and other.basis != "arithmetic" and other.firm]
    others.sort(key=lambda other: abs(other.number.start - binding.number.start))
    operands = [Operand.of(other) for other in others[:MOST_IN_SENTENCE]]
    found = [
        each
        for first, second in combinations(operands, 2)
        if first.binding and second.binding and _alike(first.binding, second.binding)
        for each in sums(first, second, operations)
        if each.agrees(reading)
    ]
    if found and not (settled and (binding.basis == "table" or any(o.wrong for o in (found[0].first, found[0].second)) and binding.reading.digits > 2 and found[0].value() is None)):
        stored = binding.agreeing[:1] if settled else []
        settle(binding, found[0], reading)
        binding.agreeing = stored + binding.agreeing
    elif not settled and not binding.follows:
        if not _bind_complement(binding, operands) and operations:
            _bind_to_named(binding, wording, operations, reading, _pairs(wording, operands, tables, index))


def _alike(first: Binding, second: Binding) -> bool:
    """Two numbers can be compared only if they are printed alike."""
    units = {first.number.unit, second.number.unit} - {""}
    return len(units) < 2 and 0.01 <= first.number.step / second.number.step <= 100


def _bind_complement(binding: Binding, operands: list[Operand]) -> bool:
    for operand in operands if binding.number.unit == "%" else ():
        if operand.value and operand.binding and operand.binding.number.unit == "%" and not operand.wrong:
            if replace(binding.reading, scales=(1.0,)).scale_for(100 - operand.exact):
                derivation = f"100% less {operand.exact:.6g}%"
                value = replace(operand.value, amount=100 - operand.exact, derivation=derivation)
                binding.match(value, "arithmetic", "it is the complement of a traced percentage", 1.0)
                binding.agreeing = operand.binding.agreeing
                return True
    return False


def _pairs(wording: Wording, operands: list[Operand], tables: Printed, index: ValueIndex) -> Iterator[tuple[float, Operand, Operand]]:
    """Cells of one row or column, and one measure of two runs, each pair with the weight of its words."""
    printed = [cell for operand in operands if operand.binding and (cell := operand.binding.repeats)]
    named = [tables.cells[value] for _, value in ranked(tables.index.having_any(wording.words), wording)[:MOST_CELLS]]
    for cell in dict.fromkeys([*printed, *named]):
        beside = [other for other in tables.row(cell) if other.number.step == cell.number.step and _alike(cell, other)]
        for other in (*tables.column(cell)[:MOST_PARTNERS], *beside[:MOST_PARTNERS]):
            if other is not cell:
                mask = wording.mask((*tables.values[cell].address, *tables.values[other].address))
                across = other.column != cell.column and not set(other.column) & set(cell.column)
                bonus = 0.5 + (cell in printed) - 0.3 * across
                yield wording.weight(mask) + bonus, Operand.of(cell), Operand.of(other)
    stored = (value for value in index.having_any(wording.words) if value.kind <= Kind.SUMMARY)
    held = [operand.value for operand in operands if operand.value and not operand.wrong]
    for value in (*held[:2], *(value for _, value in ranked(stored, wording)[:MOST_STORED])):
        for _, sibling in index.siblings(value)[:MOST_PARTNERS]:
            score = wording.weight(wording.mask((*value.address, *sibling.address)))
            if score > wording.weight(wording.mask(value.address)) or sibling.address[-1] == value.address[-1]:
                yield score, Operand.stored(value), Operand.stored(sibling)


def _bind_to_named(
    binding: Binding, wording: Wording, operations: tuple[str, ...], reading: Reading, pairs: Iterator[tuple[float, Operand, Operand]]
) -> None:
    scored: list[tuple[float, Sum]] = [(score, each) for score, first, second in pairs for each in sums(first, second, operations)]
    score, found = max((pair for pair in scored if pair[1].agrees(reading)), key=lambda pair: pair[0], default=(0.0, None))
    if found is None or score < LEAST_WORDS:
        return
    likelihood = odds(reading, ((amount, merit) for merit, each in scored for amount in each.amounts()[:1]), score)
    if likelihood >= LEAST_ODDS:
        settle(binding, found, reading)
        if binding.status == "MISMATCH" and reading.digits < 3:
            binding.weak = True


def _operations(binding: Binding) -> tuple[str, ...]:
    text, number = binding.passage.text, binding.number
    after = text[number.end : number.end + 30]
    if number.unit == "×" or re.match(r"\W?fold", after):
        return ("ratio",)
    if number.unit in {"pp", "points"} or re.match(r"%? ?(?:percentage|absolute|(?:\S+ )?points?)\b", after):
        return ("difference",)
    around = text[max(0, number.start - 80) : number.end + 60]
    if number.unit != "%":
        return ("difference",) if cues.CHANGE.search(around) or number.text[0] in "+-−" else ()
    changes = ("difference", "relative change") if cues.CHANGE.search(around) or number.text[0] in "+-−" else ()
    return (*changes, "ratio") if re.match(r"%\)? (?:of|as)\b", after) or re.search(r"\d ?(?:/|of) ?\d", around) else changes
