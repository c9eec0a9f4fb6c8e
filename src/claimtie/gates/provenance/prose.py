"""Ties the numbers of a sentence to stored values, to the paper's tables, and to each other."""

import re
from dataclasses import replace
from itertools import combinations

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.arithmetic import Operand, Sum, settle, sums
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agreeing, agrees_with, chance_among, chance_in
from claimtie.gates.provenance.index import ValueIndex, merit, ranked
from claimtie.gates.provenance.values import Kind, Value
from claimtie.gates.provenance.wording import Wording
from claimtie.schema.evidence import Evidence

NEAR, SENTENCE, BEFORE, HEADING = 1.0, 0.6, 0.25, 0.2
NEAR_WORDS = 7
WORDED = 0.5  # a fit below this is no word of the sentence at all
TIE = 0.3
MOST_CHANCE = 0.15
MOST_CHANCE_UNWORDED = 0.05
MOST_OPERANDS = 12


class Prose:
    def __init__(self, index: ValueIndex, cells: list[Binding]) -> None:
        self.index = index
        self.cells = {_as_value(cell): cell for cell in cells}
        self.printed = ValueIndex(list(self.cells), index.lexicon)
        self.lines: dict[tuple[object, ...], list[Value]] = {}
        for value, cell in self.cells.items():
            for line in _lines(cell):
                self.lines.setdefault(line, []).append(value)
        self._previous: list[Binding] = []

    def bind(self, sentence: list[Binding], before: str) -> None:
        """`before` is the text that leads up to the sentence."""
        centres = [binding for binding in sentence if not binding.number.spread_of]
        wordings = {binding: self._wording(binding, before) for binding in centres}
        for binding in centres:
            self._bind_directly(binding, wordings[binding])
        for binding in centres:
            if binding.firm:
                self._bind_computed(binding, wordings[binding], centres)
        for binding in centres:
            if binding.firm and binding.basis != "arithmetic":
                self._weigh_rival(binding, wordings[binding], centres)
        self._previous = centres

    def _wording(self, binding: Binding, before: str) -> Wording:
        text, number = binding.passage.text, binding.number
        left, right = text[max(0, number.start - 400) : number.start], text[number.end : number.end + 400]
        near_left = re.split(r";|\b(?:while|whereas|but|versus|vs)\b", left)[-1].split()[-NEAR_WORDS:]
        near_right = re.split(r"[;,] |\b(?:while|whereas|but|versus|vs|compared|and|than)\b", right)[
            0
        ].split()
        near = " ".join([*near_left, *near_right[:NEAR_WORDS]])
        heading = " ".join(binding.passage.section[-1:])
        phrases = [(near, NEAR), (f"{left} {right}", SENTENCE), (before, BEFORE), (heading, HEADING)]
        return Wording(self.index.lexicon, phrases)

    def _bind_directly(self, binding: Binding, wording: Wording) -> None:
        reading = binding.reading
        if not binding.firm and reading.digits < 2:
            binding.leave("")
        stored = ranked(agreeing(reading, self.index), wording)
        repeated = ranked(agreeing(reading, self.printed), wording)
        binding.agreeing = [value for _, value in stored[:16]]
        if repeated and (not stored or repeated[0][0] >= stored[0][0] - TIE):
            score, value = repeated[0]
            chance = chance_in(reading, self.printed, lambda v: merit(v, wording) >= score - TIE)
            if self._accepts(binding, score + WORDED * (reading.digits > 2), chance):
                _inherit(binding, self.cells[value], value)
                binding.chance = chance
                return
        if stored:
            score, value = stored[0]
            binding.chance = chance_in(reading, self.index, lambda v: merit(v, wording) >= score - TIE)
            if not self._accepts(binding, score, binding.chance):
                binding.leave("a stored value agrees, but no better than chance would have it")
            elif wording.fit(value.address) >= WORDED:
                binding.match(value, "words", "its sentence names the stored value")
            else:
                binding.match(value, "value", "a stored value agrees, though the sentence does not name it")

    @staticmethod
    def _accepts(binding: Binding, score: float, chance: float) -> bool:
        if not binding.firm:
            return score >= (1.2 if binding.reading.digits < 3 else WORDED) and chance <= MOST_CHANCE
        return chance <= (MOST_CHANCE if score >= WORDED else MOST_CHANCE_UNWORDED)

    def _bind_computed(self, binding: Binding, wording: Wording, sentence: list[Binding]) -> None:
        operations = _operations(binding)
        reading = replace(binding.reading, signed=False, scales=_scales(binding))
        others = [
            Operand.of(other) for other in sentence if other is not binding and other.basis != "arithmetic"
        ]
        others.sort(
            key=lambda operand: (
                abs(operand.binding.number.start - binding.number.start) if operand.binding else 0
            )
        )
        pairs = combinations(others[:6], 2)
        found = [
            each
            for first, second in pairs
            for each in sums(first, second, operations)
            if each.agrees(reading)
        ]
        settled = binding.status == "MATCH" and not binding.weak
        if found and operations and not (settled and (found[0].value() is None or binding.basis == "table")):
            stored = binding.agreeing[:1] if settled else []
            settle(binding, found[0], reading)
            binding.agreeing = stored + binding.agreeing
        elif not settled and not binding.follows:
            self._bind_to_pairs(binding, wording, operations, reading)

    def _bind_to_pairs(
        self, binding: Binding, wording: Wording, operations: tuple[str, ...], reading: Reading
    ) -> None:
        """Operands that the sentence names but does not print: two cells in one row or column."""
        scored: list[tuple[float, Sum]] = []
        for _, value in ranked(self._named_cells(wording), wording)[:MOST_OPERANDS]:
            first = Operand.of(self.cells[value])
            for line in _lines(self.cells[value]):
                for other in self.lines[line][: MOST_OPERANDS * 3]:
                    if other is not value and (
                        line[1] == "column" or _alike(self.cells[value], self.cells[other])
                    ):
                        score = wording.weight(wording.mask((*value.address, *other.address)))
                        scored += [
                            (score, each) for each in sums(first, Operand.of(self.cells[other]), operations)
                        ]
        found = max(
            (pair for pair in scored if pair[1].agrees(reading)), key=lambda pair: pair[0], default=None
        )
        if found and found[0] >= WORDED:
            rivals = (each.amounts() for score, each in scored if score >= found[0] - TIE)
            chance = chance_among(reading, (amounts[0] for amounts in rivals if amounts))
            if chance <= MOST_CHANCE * 2:
                settle(binding, found[1], reading)
                binding.chance = chance
                return
        if binding.status != "MATCH" and binding.number.unit == "%":
            self._bind_complement(binding)

    def _named_cells(self, wording: Wording) -> list[Value]:
        return self.printed.having_any(wording.words)

    def _bind_complement(self, binding: Binding) -> None:
        pass

    def _weigh_rival(self, binding: Binding, wording: Wording, sentence: list[Binding]) -> None:
        pass


def _as_value(cell: Binding) -> Value:
    """A cell as something that prose can repeat, with its labels and the words of the value behind it."""
    caption = cell.table.caption[:100] if cell.table else ""
    behind = cell.value.address[-4:] if cell.value else ()
    place = Evidence(
        cell.number.file, (*cell.row, *cell.column), cell.number.value, cell.number.line, cell.number.step
    )
    return Value(cell.number.value, (*cell.row, *cell.column, *behind), id(cell), place, Kind.STORED)


def _lines(cell: Binding) -> list[tuple[object, ...]]:
    return [(cell.table, "row", cell.row), (cell.table, "column", cell.column)]


def _alike(first: Binding, second: Binding) -> bool:
    """Two cells of a row can be compared only if they are printed alike."""
    return (first.number.step, first.number.unit) == (second.number.step, second.number.unit)


def _inherit(binding: Binding, cell: Binding, printed: Value) -> None:
    scale = (binding.reading.scale_for(printed.amount, printed.evidence.step) or 1.0) * cell.scale
    where = f"the table's {cell.number.text} at line {cell.number.line}"
    if cell.value is None:
        binding.leave(f"it repeats {where}, which could not be traced")
        binding.follows = cell
    elif cell.status == "MATCH" or replace(binding.reading, scales=(scale,)).scale_for(cell.value.amount):
        binding.match(cell.value, "table", f"it repeats {where}", scale)
        binding.weak, binding.agreeing = (
            cell.weak,
            [*cell.agreeing[:4], *binding.agreeing] if cell.status == "MATCH" else [],
        )
    else:
        binding.contradict(
            cell.value, "table", f"it repeats {where}, which is contradicted", scale, weak=cell.weak
        )
        binding.follows = cell


def _operations(binding: Binding) -> tuple[str, ...]:
    text, number = binding.passage.text, binding.number
    after = text[number.end : number.end + 30]
    if number.unit in {"×", "x"} or re.match(r"\W?(?:times|fold|×|x\b)", after):
        return ("ratio",)
    if number.unit == "pp" or re.match(r"%? ?(?:pp|percentage|absolute|(?:\w+ )?points?)\b", after):
        return ("difference",)
    if not (cues.CHANGE.search(text[max(0, number.start - 80) : number.end + 60]) or number.text[0] in "+-−"):
        return ("ratio",) if number.unit == "%" else ()
    return (
        ("difference", "relative change", "ratio")
        if 100.0 in binding.reading.scales and number.unit
        else ("difference",)
    )


def _scales(binding: Binding) -> tuple[float, ...]:
    return (1.0, 100.0) if 100.0 in binding.reading.scales else (1.0,)
