"""What a sentence's words point to, whatever its number is: a true value may be credited wrongly."""

from dataclasses import dataclass

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.index import ValueIndex, merit, ranked
from claimtie.gates.provenance.printed import Printed
from claimtie.gates.provenance.prose_sums import operations_for
from claimtie.gates.provenance.values import Kind, Value
from claimtie.gates.provenance.wording import Wording
from claimtie.gates.provenance.words import QUALIFIERS, spellings

MOST_RIVALS = 40
LEAST_FIT = 1.2  # two words of the sentence
CLEAR_LEAD = 0.25
OUTNAMED = 0.9  # the rival has a word beside the number that the agreeing value lacks
SLIP_STEPS = 10
SLIP_SHARE = 0.15


@dataclass(frozen=True)
class _Rival:
    score: float
    value: Value
    cell: Binding | None
    scale: float


def weigh_rivals(binding: Binding, wording: Wording, sentence: list[Binding], tables: Printed, index: ValueIndex) -> None:
    if not binding.firm or binding.basis == "arithmetic" or binding.follows:
        return
    change = bool(operations_for(binding))
    if change and binding.status != "MATCH":
        return
    others = [other for other in sentence if other is not binding]
    rivals = _rivals(binding, wording, others, tables, index)
    if not rivals or rivals[0].score < LEAST_FIT:
        return
    best = rivals[0]
    own = tables.values[binding.repeats] if binding.repeats else binding.value
    if own is not None:
        if not _is_outnamed(own, best, wording) or (change and binding.basis == "words"):
            return
        binding.leave(f"the value that agrees with it is of {_name(own, binding.repeats)}, which its sentence does not name")
        binding.outnamed = True
    in_range = binding.number.range_from or any(other.number.range_from is binding.number for other in others)
    if not (change or in_range):
        _contradict(binding, wording, rivals, index)


def _rivals(binding: Binding, wording: Wording, others: list[Binding], tables: Printed, index: ValueIndex) -> list[_Rival]:
    """The best named cells, or else stored values, that no other number of the sentence accounts for."""
    reading = binding.reading
    for source in (tables.index, index):
        found = []
        for score, value in ranked(source.having_any(wording.words), wording)[:MOST_RIVALS]:
            scale, cell = reading.nearest_scale(value.amount), tables.cells.get(value)
            taken = any(other.reading.digits > 1 and agrees_with(other.reading, value) for other in others)
            units = {binding.number.unit, cell.number.unit if cell else ""} - {""}
            if not taken and len(units) < 2 and value.kind <= Kind.SUMMARY and (cell is None or cell.firm):
                found.append(_Rival(score, value, cell, scale))
        if found and found[0].score >= LEAST_FIT:
            return found
    return []


def _is_outnamed(own: Value, rival: _Rival, wording: Wording) -> bool:
    has, rival_has = wording.mask(own.address), wording.mask(rival.value.address)
    return wording.weight(rival_has & ~has) - 1.5 * wording.weight(has & ~rival_has) >= OUTNAMED and rival.score > merit(own, wording) + OUTNAMED


def _name(value: Value, cell: Binding | None) -> str:
    return cell.label if cell else "/".join(value.address[-3:])


def _contradict(binding: Binding, wording: Wording, rivals: list[_Rival], index: ValueIndex) -> None:
    """Name the right value where the sentence singles one out, or all but prints it."""
    number = binding.number
    reach = min(max(SLIP_STEPS * number.step, SLIP_SHARE * abs(number.value)), abs(number.value) / 2)
    leading = [rival for rival in rivals if rival.score > rivals[0].score - CLEAR_LEAD]
    close = [rival for rival in leading if abs(rival.value.amount * rival.scale - number.value) <= reach]
    if not close or len({f"{rival.value.amount * rival.scale:.3g}" for rival in close}) > 1:
        return
    best = close[0]
    if agrees_with(binding.reading, best.value, loose=True) or not _is_spelled_out(binding, best, wording, index):
        return
    value, scale = (best.cell.value, best.scale * best.cell.scale) if best.cell else (best.value, best.scale)
    if value is None:
        binding.leave(f"the table gives {best.value.amount:g} for {_name(best.value, best.cell)}, and neither could be traced")
        return
    if abs(value.amount * scale - number.value) < number.step:
        return
    alone = len({f"{rival.value.amount:.3g}" for rival in leading}) == 1
    slip = abs(value.amount * scale - number.value) <= SLIP_STEPS * number.step and binding.reading.digits > 2
    held = best.cell.status == "MATCH" and not best.cell.weak if best.cell else value.kind == Kind.STORED or value.seeds
    hedged = cues.HEDGE.search(binding.passage.text[max(0, number.start - 25) : number.start])
    pooled = cues.ACROSS.search(binding.passage.text) and not slip
    sure = held and (alone or slip) and binding.reading.digits > 1 and not (hedged or pooled)
    where = f"the table at line {best.cell.number.line}" if best.cell else "the stored results"
    reason = f"its sentence names {_name(best.value, best.cell)} in {where}"
    if sure:
        binding.contradict(value, "words", reason, scale)
    else:
        binding.leave(f"{reason}, which is {value.amount * scale:.6g}")


def _is_spelled_out(binding: Binding, rival: _Rival, wording: Wording, index: ValueIndex) -> bool:
    """The sentence has the measure's name; and for a cell, that of its other side, unless it says "we"."""
    def share(name: str) -> float:
        words = [ways for token, ways in spellings(index.lexicon.title(name).partition(" (")[0]) if token not in QUALIFIERS]
        return sum(not ways.isdisjoint(wording.words) for ways in words) / len(words) if words else 0.0

    if rival.cell is None:
        return max(map(share, rival.value.address[-2:] if rival.value.members else rival.value.address[-1:])) == 1
    row, column = (max(map(share, labels), default=0.0) for labels in (rival.cell.row, rival.cell.column))
    return min(row, column) >= 0.5 or (max(row, column) >= 0.5 and "ours" in rival.cell.label.lower() and bool(cues.OURS.search(binding.passage.text)))
