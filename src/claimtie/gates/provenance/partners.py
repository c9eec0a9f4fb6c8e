"""The one untraced number of a sentence, where it all but prints the counterpart of a traced one."""

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.index import ValueIndex, merit, ranked
from claimtie.gates.provenance.operations import operations_for
from claimtie.gates.provenance.rivals import LEAST_FIT, SLIP_STEPS
from claimtie.gates.provenance.values import LOG_COST, Kind, Value
from claimtie.gates.provenance.wording import Wording

CLEAR_STEPS = 40  # where values crowd closer, one is near a number of three digits by chance
LEAST_STEPS = 1.5  # nearer than this, it may only be rounded otherwise


def may_be_slip(binding: Binding) -> bool:
    """A rough figure or an end of a range need not be any one stored value."""
    text, number = binding.passage.text, binding.number
    before = text[max(0, number.start - 25) : number.start]
    in_range = before.endswith("–") or text[number.end :].lstrip("%").startswith("–")
    return number.step < 1 and binding.reading.digits > 1 and not (in_range or cues.HEDGE.search(before))


def bind_by_partner(sentence: list[Binding], wordings: dict[Binding, Wording], index: ValueIndex) -> None:
    firm = [binding for binding in sentence if binding.firm and binding in wordings]
    loose = [binding for binding in firm if binding.status != "MATCH"]
    if len(loose) != 1 or (binding := loose[0]).status != "UNTRACEABLE" or binding.follows:
        return
    if binding.reading.digits < 3 or operations_for(binding) or not may_be_slip(binding):
        return
    scales = _counterparts(binding, [other for other in firm if other is not binding], index)
    if not (named := ranked(scales, wordings[binding])):
        return
    wording, number = wordings[binding], binding.number
    leading = [value for score, value in named if score > named[0][0] - LEAST_FIT / 2]
    misses = {value: abs(value.amount * scales[value] - number.value) / number.step for value in leading}
    close = [value for value in leading if misses[value] <= SLIP_STEPS]
    if len({f"{value.amount:.6g}" for value in close}) != 1 or misses[best := close[0]] <= LEAST_STEPS:
        return
    # Whatever agrees and is named nearly as well may be what is meant.
    if any(merit(value, wording) > merit(best, wording) - LEAST_FIT / 2 for value in binding.agreeing):
        return
    unlikely = binding.reading.digits > 3 or not any(
        SLIP_STEPS < miss <= CLEAR_STEPS for miss in misses.values()
    )
    plain = best.kind < Kind.POOLED or best.seeds
    if unlikely and plain and wording.weight(wording.mask(best.address)) >= LEAST_FIT:
        reason = f"its sentence names {'/'.join(best.address[-3:])}, beside a value that it is compared with"
        binding.contradict(best, "words", reason, scales[best])


def _counterparts(binding: Binding, others: list[Binding], index: ValueIndex) -> dict[Value, float]:
    """The siblings of the sentence's traced values that it does not print, each with its scale."""
    return {
        sibling: other.scale
        for other in others
        if other.value and not (other.weak or other.computed) and other.number.unit == binding.number.unit
        for _, sibling in index.siblings(other.value)
        if sibling.cost < other.value.cost + LOG_COST
        and not any(agrees_with(each.reading, sibling) for each in others)
    }
