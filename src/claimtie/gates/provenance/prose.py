"""Ties the numbers of a sentence to the paper's tables and to stored values."""

import re
from collections import Counter
from dataclasses import replace

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agreeing, chance_in, nearby, odds
from claimtie.gates.provenance.index import ValueIndex, merit, ranked
from claimtie.gates.provenance.printed import Printed
from claimtie.gates.provenance.prose_sums import bind_computed
from claimtie.gates.provenance.rivals import Rivals
from claimtie.gates.provenance.values import Value
from claimtie.gates.provenance.wording import Wording

BESIDE, NEAR, CLAUSE, SENTENCE, BEFORE, HEADING = 1.2, 0.9, 0.7, 0.5, 0.3, 0.2
BESIDE_WORDS, NEAR_WORDS = 3, 7
LONGEST_SENTENCE = 400  # characters read either side of a number
WORDED = 0.5  # a fit below this is no word of the sentence at all
IN_A_TABLE = 1.0  # prose repeats the paper's tables far more often than it quotes the files
MOST_AGREEING, MOST_ALIKE = 16, 4
QUOTED = 0.25  # for each other sentence that prints a cell
LEAST_ODDS = 1.5  # against a number a few steps away, as a slip of the last digit would be
MOST_CHANCE = 0.08
_STANDING = {"MATCH": 1.6, "MISMATCH": 1.2, "UNTRACEABLE": 0.0}
_OWN_BREAK = re.compile(r"\d\.\d+|[,)] ")
_LEFT_BREAK = re.compile(r";|\b(?:while|whereas|but)\b")
_RIGHT_BREAK = re.compile(r"[;,] |\b(?:while|whereas|but|versus|vs|compared|and|than)\b")


class Prose:
    def __init__(self, index: ValueIndex, cells: list[Binding], sentences: list[list[Binding]]) -> None:
        self.index = index
        self.tables = Printed(cells, index.lexicon)
        self._quoted = Counter(
            _digits(binding) for sentence in sentences for binding in sentence if binding.firm
        )
        self.wordings: dict[Binding, Wording] = {}
        self._earlier: list[Binding] = []

    def bind(self, sentence: list[Binding], before: str) -> None:
        """`before` is the text that leads up to the sentence."""
        centres = [binding for binding in sentence if not binding.number.spread_of]
        for binding in centres:
            self.wordings[binding] = self._wording(binding, before)
            self._bind_directly(binding, self.wordings[binding])
        for binding in centres:
            bind_computed(binding, self.wordings[binding], centres, self._earlier, self.tables, self.index)
        for binding in centres:
            Rivals(binding, self.wordings[binding], centres, self.tables, self.index).weigh()
            if binding.outnamed and binding.status == "UNTRACEABLE":
                bind_computed(
                    binding, self.wordings[binding], centres, self._earlier, self.tables, self.index
                )
        self._earlier = [binding for binding in centres if binding.firm and binding.basis != "arithmetic"]

    def bind_repeats(self) -> None:
        """An abstract repeats a gain that only the results section works out."""
        computed: dict[tuple[float, float, str], Binding] = {}
        for binding in self.wordings:
            if (
                binding.basis in {"arithmetic", "table", "words"}
                and binding.reading.digits > 1
                and binding.firm
                and not binding.weak
            ):
                computed.setdefault(
                    (abs(binding.number.value), binding.number.step, binding.number.unit), binding
                )
        for binding in self.wordings:
            first = computed.get((abs(binding.number.value), binding.number.step, binding.number.unit))
            if (
                first
                and first.value
                and (binding.status == "UNTRACEABLE" or binding.weak)
                and not (binding.follows or binding.outnamed)
                and first is not binding
            ):
                wording = self.wordings[binding]
                if first.computed is None and (
                    wording.weight(wording.mask([first.value.measure])) < NEAR or not binding.firm
                ):
                    continue
                binding.reading, binding.computed = first.reading, first.computed
                reason = f"it repeats the {first.number.text} at line {first.number.line}"
                if first.status == "MATCH":
                    binding.match(first.value, first.basis, reason, first.scale)
                    binding.agreeing = first.agreeing
                else:
                    binding.contradict(
                        first.value,
                        first.basis,
                        f"{reason}, which is contradicted",
                        first.scale,
                        weak=first.weak,
                    )
                    binding.follows = first

    def _wording(self, binding: Binding, before: str) -> Wording:
        text, number = binding.passage.text, binding.number
        left = text[max(0, number.start - LONGEST_SENTENCE) : number.start]
        right = text[number.end : number.end + LONGEST_SENTENCE]
        clause = _LEFT_BREAK.split(left)[-1], _RIGHT_BREAK.split(right)[0]
        phrases = [
            (" ".join(_OWN_BREAK.split(clause[0])[-1].split()[-BESIDE_WORDS:]), BESIDE),
            (" ".join(_OWN_BREAK.split(clause[1])[0].split()[:BESIDE_WORDS]), BESIDE),
            (" ".join(clause[0].split()[-NEAR_WORDS:]), NEAR),
            (" ".join(clause[1].split()[:NEAR_WORDS]), NEAR),
            (clause[0], CLAUSE),
            (text if len(text) < LONGEST_SENTENCE * 2 else left + right, SENTENCE),
            (before[-LONGEST_SENTENCE:], BEFORE),
            (" ".join(binding.passage.section[-1:]), HEADING),
        ]
        return Wording(self.index.lexicon, phrases)

    def _cell_merit(self, value: Value, binding: Binding) -> float:
        """A cell that other sentences quote is a headline, and the likelier to be quoted again."""
        digits = _digits(self.tables.cells[value])
        elsewhere = self._quoted[digits] - (binding.firm and digits == _digits(binding))
        return (
            merit(value, self.wordings[binding]) + IN_A_TABLE + QUOTED * min(elsewhere, 3) * (len(digits) > 1)
        )

    def _repeated(self, binding: Binding) -> list[tuple[float, Value]]:
        """The cells that print as this number. Of two that are named alike, the one that holds is first."""
        cells = self.tables.cells
        values = [
            v for v in agreeing(binding.reading, self.tables.index) if not _other_unit(binding, cells[v])
        ]
        found = [(self._cell_merit(value, binding), value) for value in values]
        found.sort(key=lambda pair: -pair[0] - _STANDING[cells[pair[1]].status])
        if found and (top := cells[found[0][1]]).status == "MISMATCH":
            # What one cell prints wrongly, another of the same table may print rightly.
            return [
                p for p in found if cells[p[1]].status == "MATCH" and cells[p[1]].table is top.table
            ] or found
        return found

    def _bind_directly(self, binding: Binding, wording: Wording) -> None:
        reading = binding.reading
        stored, repeated = ranked(agreeing(reading, self.index), wording), self._repeated(binding)
        binding.agreeing = [value for _, value in stored[:MOST_AGREEING]]
        binding.alike = [self.tables.cells[value] for _, value in repeated[:MOST_ALIKE]]
        options = stored[:1]
        if repeated:
            best = max(score for score, _ in repeated)
            # Two digits are too few to tie a number to a faulty cell, if a stored value is named as well.
            doubtful = reading.digits < 3 and binding.alike[0].status != "MATCH"
            if not (doubtful and stored and stored[0][0] >= best - IN_A_TABLE):
                options = [(best, repeated[0][1]), *options]
        if not options:
            return
        score, value = max(options, key=lambda option: option[0])
        if not binding.firm and score < WORDED:
            return
        around = [(v.amount, self._cell_merit(v, binding)) for v in nearby(reading, self.tables.index)]
        around += [(v.amount, merit(v, wording)) for v in nearby(reading, self.index)]
        likelihood = odds(reading, around, score)
        cell = self.tables.cells.get(value)
        worded = wording.weight(wording.mask(value.address)) >= WORDED
        if not worded:
            binding.chance = chance_in(
                reading, self.tables.index if cell else self.index, lambda v: v.kind <= value.kind
            )
        if not _is_believable(binding, score, likelihood, worded, cell is not None):
            binding.leave("a stored value agrees, but no better than chance would have it")
        elif cell:
            _inherit(binding, cell, value)
        elif worded:
            binding.match(value, "words", "its sentence names the stored value")
        else:
            binding.match(value, "value", "a stored value agrees, though the sentence does not name it")


def _is_believable(binding: Binding, score: float, likelihood: float, worded: bool, in_table: bool) -> bool:
    digits = binding.reading.digits
    if not binding.firm:
        return worded and score >= (1.5 if digits < 3 else WORDED) and likelihood >= LEAST_ODDS * 2
    if not worded:
        return (
            (binding.chance or 0) <= MOST_CHANCE * (2 if in_table else 1)
            and digits > 1
            and likelihood >= LEAST_ODDS
        )
    return likelihood >= LEAST_ODDS or (
        digits > 2 and in_table and likelihood >= LEAST_ODDS / (10 if digits > 3 else 2)
    )


def _inherit(binding: Binding, cell: Binding, printed: Value) -> None:
    scale = (binding.reading.scale_for(printed.amount, printed.evidence.step) or 1.0) * cell.scale
    where = f"the table's {cell.number.text} at line {cell.number.line}"
    binding.repeats = cell
    if cell.value is None:
        binding.leave(f"it repeats {where}, which could not be traced")
        binding.follows = cell
    elif cell.status == "MATCH":
        binding.match(cell.value, "table", f"it repeats {where}", scale)
        binding.weak, binding.chance = cell.weak, cell.chance
        binding.agreeing = [*cell.agreeing[:4], *binding.agreeing]
    elif replace(binding.reading, scales=(scale,)).scale_for(cell.value.amount):
        binding.match(cell.value, "table", f"it rounds the value behind {where}", scale)
    elif binding.reading.digits < min(3, cell.reading.digits):
        binding.leave(f"it may round {where}, which is contradicted")
    else:
        binding.contradict(
            cell.value, "table", f"it repeats {where}, which is contradicted", scale, weak=cell.weak
        )
        binding.follows = cell


def _digits(binding: Binding) -> str:
    """The same for 0.8550 and 85.5%."""
    return "".join(filter(str.isdigit, binding.number.text)).strip("0")


def _other_unit(binding: Binding, cell: Binding) -> bool:
    """A percentage is no cell in seconds or megabytes."""
    return binding.number.unit == "%" and abs(cell.number.value) > 1 and 100.0 not in cell.reading.scales
