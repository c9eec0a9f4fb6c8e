"""Whether a tool's output holds a number for the quantity that the text names.

The audit binds generously, since it must not accuse. Here a refusal only costs a rewording, so the
text must name the quantity, and name each of its labels nearer than any other that could be meant.
"""

import re

from claimtie.gates.draft.labels import pattern_of, shape_of
from claimtie.gates.draft.places import CLAUSE, NOWHERE, STATEMENT, Place, words_in
from claimtie.gates.draft.recorded import Recorded, Value, name_words
from claimtie.gates.provenance.agreement import Reading

SPREADS = name_words("error std stderr uncertainty")
ENDS = name_words("low lower high upper")
PERCENT = re.compile(r"%|\bper ?cent")


def agrees(place: Place, amount: float, unit: str) -> bool:
    """At the printed precision, with its sign, and in its unit. A fraction may be printed as a percentage."""
    number = place.number
    if not fits_unit(number.unit, unit):
        return False
    scales: tuple[float, ...] = (1.0,)
    if not unit and number.unit == "%":
        scales = (100.0,)
    elif not unit and not number.unit and PERCENT.search(place.statement.beside or ""):
        scales = (1.0, 100.0)
    return Reading(number.value, number.step, scales).scale_for(amount) is not None


def fits_unit(printed: str, stored: str) -> bool:
    return not printed or not stored or printed == stored.partition("/")[0]


def bind(place: Place, recorded: Recorded, has_spread: bool) -> tuple[list[Value], str]:
    """The values that the number stands on; or else none, and why."""
    equal = [value for value in recorded.results if agrees(place, value.amount, value.unit)]
    faults = {v: _misnamed(place, v, recorded, has_spread) or _mislabelled(place, v, recorded) for v in equal}
    if standing := [value for value, fault in faults.items() if not fault]:
        return standing, ""
    if not equal:
        return [], "no tool returned it"
    nearest = min(equal, key=lambda value: place.distance(value.words))
    return [], f"a tool returned it for [{nearest}], but {faults[nearest]}"


def bind_spread(place: Place, anchors: list[Value], recorded: Recorded) -> list[Value]:
    """What follows ± must be the spread of the very value before it."""
    return [
        value
        for value in recorded.results
        for anchor in anchors
        if value.entry is anchor.entry
        and value.labels == anchor.labels
        and value.words & SPREADS
        and value.words - SPREADS - {"standard"} in (anchor.words, frozenset())
        and agrees(place, value.amount, value.unit)
    ]


def answers(value: Value, quantity: str, recorded: Recorded) -> bool:
    """Whether the wording of a wanted quantity, without the analyst's gloss, can mean this value."""
    asked = words_in(quantity)
    if value.words & asked:
        return True
    if any(words <= asked for words, _ in recorded.names if words):
        return False
    labels = [label for _, label in value.labels if not any(map(str.isdigit, label))]
    return bool(asked & name_words(" ".join([value.entry.tool, *labels])))


def _misnamed(place: Place, value: Value, recorded: Recorded, has_spread: bool) -> str:
    words = value.words - ENDS or value.words
    reach = place.distance(words)
    if reach > STATEMENT:
        return "the sentence, or the row and column, do not give that name"
    for rival, unit in sorted(recorded.names, key=lambda name: sorted(name[0])):
        theirs, ours = rival - words - (value.words & ENDS), words - rival
        if not theirs or not fits_unit(place.number.unit, unit) or (has_spread and theirs & SPREADS):
            continue
        if not rival & words and _is_aside(place, value, words, rival, unit):
            continue
        limit = _nearest(place, ours) if ours else max(reach, CLAUSE)
        if place.distance(rival) <= STATEMENT and _nearest(place, theirs) <= limit:
            return f"the words beside it also name another quantity ({' '.join(sorted(rival))})"
    return ""


def _is_aside(place: Place, value: Value, words: frozenset[str], rival: frozenset[str], unit: str) -> bool:
    """Whether an unrelated name is the value's label, a bare count beside a measure, or a modifier."""
    labels = name_words(" ".join(label for _, label in value.labels))
    return (
        rival <= labels
        or bool(value.unit and not unit)
        or (place.is_about(words) and not place.is_about(rival))
    )


def _nearest(place: Place, words: frozenset[str]) -> int:
    return min(place.distance(frozenset([word])) for word in words)


def _mislabelled(place: Place, value: Value, recorded: Recorded) -> str:
    own = {label for _, label in value.labels}
    for slot, label in value.labels:
        choices = recorded.choices[value.entry.tool, value.words, slot]
        alike = own | {other for other, amount in choices if amount == value.amount}
        distance = place.distance_to(pattern_of(label))
        if distance == NOWHERE and any(other not in alike for other, _ in choices):
            return f"the text does not name {label}"
        reach = min(distance, NOWHERE - 1)
        for rival in sorted(recorded.rivals[label] - alike):
            # Of two columns that a value rests on, naming either one keeps a third at bay.
            nearest = min(
                place.distance_to(pattern_of(each)) for each in own if rival in recorded.rivals[each]
            )
            if place.distance_to(pattern_of(rival), _unless_within(label, rival)) <= min(nearest, reach):
                return f"the text names {rival} at least as near as {label}: name only one in a clause"
        ours = re.compile("|".join(pattern_of(each).pattern for each in sorted(alike)), re.IGNORECASE)
        if (shape := shape_of(label)) and place.distance_to(shape, ours) <= reach:
            return f"the text names something else in the place of {label}"
    siblings = own.union(*(recorded.rivals[label] for label in own))
    for narrower in sorted(recorded.measured_for[value.words] - siblings):
        if place.distance_to(pattern_of(narrower)) <= STATEMENT:
            return f"the text says it of {narrower}"
    return ""


def _unless_within(label: str, rival: str) -> re.Pattern[str] | None:
    """In "low dose", the label "dose" is not named."""
    return pattern_of(label) if pattern_of(rival).search(label) else None
