"""What a sentence's words point to, whatever its number is: a true value may be credited wrongly."""

from dataclasses import dataclass

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.doubt import is_misplaced
from claimtie.gates.provenance.index import ValueIndex, ranked
from claimtie.gates.provenance.operations import operations_for
from claimtie.gates.provenance.printed import Printed
from claimtie.gates.provenance.values import LOG_COST, Kind, Value
from claimtie.gates.provenance.wording import Wording
from claimtie.gates.provenance.words import QUALIFIERS, spellings, tokens

MOST_RIVALS = 40
LEAST_FIT = 1.2  # two words of the sentence
CLEAR_LEAD = 0.25
SLIP_STEPS = 10
SLIP_SHARE = 0.15


@dataclass(frozen=True)
class _Rival:
    score: float
    value: Value
    cell: Binding | None

    @property
    def name(self) -> str:
        return self.cell.label if self.cell else "/".join(self.value.address[-3:])


class Rivals:
    """The well named cells and stored values that no other number of the sentence accounts for."""

    def __init__(
        self, binding: Binding, wording: Wording, sentence: list[Binding], tables: Printed, index: ValueIndex
    ) -> None:
        self.binding, self.wording, self.tables, self.index = binding, wording, tables, index
        self.others = [other for other in sentence if other is not binding]

    def weigh(self) -> None:
        binding = self.binding
        if not binding.firm or binding.basis == "arithmetic" or binding.follows:
            return
        in_range = binding.number.range_from or any(
            other.number.range_from is binding.number for other in self.others
        )
        level = not (in_range or operations_for(binding))
        if binding.value is None:
            stored = binding.reading.digits > 3 and any(
                value.kind <= Kind.SUMMARY for value in binding.agreeing
            )
            if level and not stored and (rivals := self._best_named()):
                self._contradict(rivals, near_only=True)
            return
        own = self.tables.values[binding.repeats] if binding.repeats else binding.value
        rivals = self._best_named()
        credited = [rival for rival in rivals[:1] if level and self._is_credited(rival, own)]
        if credited or is_misplaced(
            binding, own, self.wording, self.others, [rival.value for rival in rivals]
        ):
            name = _Rival(0, own, binding.repeats).name
            binding.leave(f"the value that agrees with it is that of {name}, which does not fit its sentence")
            binding.outnamed = True
            if credited:
                self._contradict(rivals, near_only=False)

    def _is_free(self, value: Value) -> bool:
        cell = self.tables.cells.get(value)
        behind = cell.value if cell and cell.value else value
        return not any(
            other.reading.digits > 1
            and (agrees_with(other.reading, value) or agrees_with(other.reading, behind))
            for other in self.others
        )

    def _is_count(self, value: Value) -> bool:
        """A stored whole number, such as a setting, is not what a decimal stands for."""
        return (
            self.binding.number.step < 1
            and value.amount % 1 == 0
            and value.amount != 0
            and (value.amount > 1 or not cues.METRIC.search(value.measure.replace("_", " ")))
        )

    def _best_named(self) -> list[_Rival]:
        unit = self.binding.number.unit
        for source in (self.tables.index, self.index):
            plain = (value for value in source.having_any(self.wording.words) if value.kind <= Kind.SUMMARY)
            named = (
                _Rival(score, value, self.tables.cells.get(value))
                for score, value in ranked(plain, self.wording)[:MOST_RIVALS]
            )
            found = [
                rival
                for rival in named
                if self._is_free(rival.value)
                and not (rival.cell is None and self._is_count(rival.value))
                and (
                    rival.cell is None or (rival.cell.firm and len({unit, rival.cell.number.unit} - {""}) < 2)
                )
            ]
            if (found and found[0].score >= LEAST_FIT) or self.binding.repeats:
                return found
        return []

    def _is_credited(self, rival: _Rival, own: Value) -> bool:
        """The words before the number name the rival in full, and nothing speaks for `own`."""
        text, wording = self.binding.passage.text, self.wording
        has, rival_has = wording.mask(own.address), wording.mask(rival.value.address)
        only_rival = rival_has & ~has
        if wording.weight(has & ~rival_has) > 0 or wording.weight(only_rival) < 0.7 or cues.OURS.search(text):
            return False
        before = text[: self.binding.number.start]
        siblings = len(own.address) == len(rival.value.address)
        return (
            siblings
            and not any(other.firm for other in self.others if other.number.start < self.binding.number.start)
            and not cues.AGAINST.search(before)
            and bool(wording.bits(before) & only_rival)
            and self._is_spelled_out(rival, least=1.0)
            and not agrees_with(self.binding.reading, rival.value, loose=True)
        )

    def _contradict(self, rivals: list[_Rival], *, near_only: bool) -> None:
        """Name the right value where the sentence singles one out, or all but prints it."""
        binding, number, reading = self.binding, self.binding.number, self.binding.reading
        slips = self._slips() if near_only and reading.digits > 3 else []
        rivals = slips or rivals
        leading = [rival for rival in rivals if rival.score > rivals[0].score - CLEAR_LEAD]
        amounts = {rival: rival.value.amount * reading.nearest_scale(rival.value.amount) for rival in leading}
        reach = min(max(SLIP_STEPS * number.step, SLIP_SHARE * abs(number.value)), abs(number.value) / 2)
        close = [
            rival
            for rival in leading
            if abs(amounts[rival] - number.value) <= (reach if near_only else abs(number.value))
        ]
        if len({f"{amounts[rival]:.3g}" for rival in close}) != 1 or (
            close[0].score < LEAST_FIT and not slips
        ):
            return
        best, cell = close[0], close[0].cell
        miss = abs(amounts[best] - number.value)
        if miss < number.step * 0.9999 or not (slips or self._is_spelled_out(best, least=0.5)):
            return
        reason = f"its sentence names {best.name}" + (
            f" in the table at line {cell.number.line}" if cell else ""
        )
        value = cell.value if cell else best.value
        held = (
            cell.status == "MATCH" and not cell.weak
            if cell
            else best.value.kind == Kind.STORED or best.value.seeds
        )
        slip = miss <= SLIP_STEPS * number.step and reading.digits > 2
        alone = len({f"{amount:.3g}" for amount in amounts.values()}) == 1 and not cues.ACROSS.search(
            binding.passage.text
        )
        hedged = cues.HEDGE.search(binding.passage.text[max(0, number.start - 25) : number.start])
        scale = reading.nearest_scale(best.value.amount) * (cell.scale if cell else 1)
        if (
            value
            and held
            and (alone or slip)
            and reading.digits > 1
            and not hedged
            and abs(value.amount * scale - number.value) >= number.step * 0.56
        ):
            binding.contradict(value, "words", reason, scale)
        else:
            binding.leave(f"{reason}, which is {amounts[best]:.6g}")

    def _slips(self) -> list[_Rival]:
        """Values of a named measure that the number all but prints. With many digits, that is no chance."""
        reading, wording = self.binding.reading, self.wording
        for source in (self.tables.index, self.index):
            near = [v for _, low, high in reading.ranges(SLIP_STEPS) for v in source.between(low, high)]
            found = []
            for score, value in ranked(near, wording):
                cell = self.tables.cells.get(value)
                labels = cell.column if cell else (value.measure,)
                if (
                    value.cost < LOG_COST
                    and self._is_free(value)
                    and max(map(self._share, labels), default=0) >= 0.5
                ):
                    found.append(_Rival(score, value, cell))
            if found:
                return found if len({f"{rival.value.amount:.6g}" for rival in found}) == 1 else []
        return []

    def _is_spelled_out(self, rival: _Rival, least: float) -> bool:
        """The sentence has the measure's name; for a cell also its run's, unless it says "we" of ours."""
        if rival.cell is None:
            return self._share(rival.value.measure) == 1
        if set(tokens(" ".join(rival.cell.row))) & set(tokens(" ".join(rival.cell.column))):
            least = 1.0
        row, column = (
            max(map(self._share, labels), default=0.0) for labels in (rival.cell.row, rival.cell.column)
        )
        ours = "ours" in rival.cell.label.lower() and bool(cues.OURS.search(self.binding.passage.text))
        return min(row, column) >= least or (max(row, column) >= least and ours)

    def _share(self, name: str) -> float:
        title = self.index.lexicon.title(name).partition(" (")[0]
        words = [ways for token, ways in spellings(title) if token not in QUALIFIERS]
        return sum(not ways.isdisjoint(self.wording.words) for ways in words) / max(1, len(words))
