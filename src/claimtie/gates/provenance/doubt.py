"""Whether a number that agrees with a value fits the sentence that it stands in."""

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.values import Value
from claimtie.gates.provenance.wording import Wording
from claimtie.gates.provenance.words import tokens

WEIGHTS = {
    "a rival is better named": 0.6,
    "no rival is better named": -0.6,
    "only a rival is named beside it": 0.4,
    "another measure is named beside it": 1.0,
    "its row is named": -1.0,
    "its column is named": -0.6,
    "both are named": -1.1,
    "it is 0 or 1": 0.8,
    "the sentence prints it twice": 2.4,
    "it is a stranger among the other numbers": 1.7,
    "it is at home among the other numbers": -0.4,
    "another number is computed from it": -1.2,
}
"""Log odds that the number is from elsewhere: a logistic fit to public papers with swapped numbers."""
MOST_DOUBT = -0.2  # catches three in four swapped numbers of the prose, and doubts one in twelve true ones


def is_misplaced(
    binding: Binding, own: Value, wording: Wording, others: list[Binding], rivals: list[Value]
) -> bool:
    """`own` is the value or cell that agrees; `rivals` are the best named that the sentence leaves free."""
    if any(_span_one_measure(binding, other) for other in others):
        return False
    signs = _signs_of_words(binding, own, wording, rivals) | _signs_of_company(binding, others)
    return sum(WEIGHTS[sign] * strength for sign, strength in signs.items()) > MOST_DOUBT


def _span_one_measure(binding: Binding, other: Binding) -> bool:
    """The ends of a range name no run, so it is enough that they are two values of one measure."""
    low, high = (binding, other) if other.number.range_from is binding.number else (other, binding)
    if high.number.range_from is not low.number or low.number.value >= high.number.value:
        return False
    if "–" not in low.passage.text[low.number.end : high.number.start]:
        return False
    return any(
        one.table is two.table and one.column[-1:] == two.column[-1:]
        for one in low.alike
        for two in high.alike
    )


def _signs_of_words(binding: Binding, own: Value, wording: Wording, rivals: list[Value]) -> dict[str, float]:
    has, beside = wording.mask(own.address), wording.heaviest
    masks = [wording.mask(rival.address) for rival in rivals if not agrees_with(binding.reading, rival)]
    lead = max(map(wording.weight, masks), default=0.0) - wording.weight(has)
    measure = wording.mask([binding.value.measure]) if binding.value else 0
    others = [
        wording.mask([rival.measure, *rival.evidence.path[-1:]])
        for rival in rivals
        if not agrees_with(binding.reading, rival)
    ]
    measure |= (
        wording.mask(label for cell in binding.alike[:1] for label in cell.column) if binding.repeats else 0
    )
    row, column = 0.5, min(1.0, wording.weight(measure))
    if binding.repeats:
        row, column = max(
            ((_said(cell.row, wording), _said(cell.column, wording)) for cell in binding.alike), key=sum
        )
    return {
        "a rival is better named": max(-1.0, min(3.0, lead)),
        "no rival is better named": lead <= 0,
        "only a rival is named beside it": not beside & has and any(beside & mask for mask in masks[:8]),
        "another measure is named beside it": any(
            (beside & other).bit_count() > (beside & measure).bit_count() for other in others
        ),
        "its row is named": row,
        "its column is named": column,
        "both are named": min(row, column),
        "it is 0 or 1": binding.number.value in {0, 1} and binding.number.step < 1,
    }


def _signs_of_company(binding: Binding, others: list[Binding]) -> dict[str, float]:
    company = [other for other in others if other.firm and other.value and other.basis != "arithmetic"]
    twins = [
        other
        for other in company
        if other.value is binding.value and other.number.value == binding.number.value
    ]
    if cues.EQUAL.search(binding.passage.text):
        company, twins = [other for other in company if other not in twins], []
    related = any(other not in twins and _related(binding, other) for other in company)
    sums = [other.computed for other in others if other.computed]
    return {
        "the sentence prints it twice": bool(twins),
        "it is a stranger among the other numbers": bool(company) and not related,
        "it is at home among the other numbers": related,
        "another number is computed from it": any(
            binding in (each.first.binding, each.second.binding) for each in sums
        ),
    }


def _said(labels: tuple[str, ...], wording: Wording) -> float:
    """How much of the best named label stands near the number, from 0 to 1."""
    shares = (wording.weight(wording.mask([label])) / max(1, len(tokens(label))) for label in labels)
    return min(1.0, max(shares, default=0.0))


def _related(first: Binding, second: Binding) -> bool:
    """A sentence compares one measure of several runs, or several measures of one."""
    pairs = ((one, other) for one in first.alike for other in second.alike)
    if any(
        one.column == other.column or (one.table is other.table and one.row == other.row)
        for one, other in pairs
    ):
        return True
    if first.value is None or second.value is None:
        return False
    here, there = (set(tokens(value.measure)) for value in (first.value, second.value))
    return (
        len(here & there) * 2 > max(len(here), len(there))
        or first.value.address[:-1] == second.value.address[:-1]
    )
