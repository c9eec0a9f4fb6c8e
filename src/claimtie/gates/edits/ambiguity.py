"""Whether a contradicted number might stand for something else. Writing a value takes more than a flag."""

import re
from collections.abc import Collection

from claimtie.gates.provenance.agreement import agrees
from claimtie.gates.provenance.binding import Binding

SLIP_STEPS = 10  # a number that is off in its last digit only
AVERAGE_OF = re.compile(r"(?i)\b(?:(?:average|mean) of|averag(?:es|ed|ing)) $")
RANGES = re.compile(r"(?i)\b(?:rang|span|var[yi]e)")


def ambiguity(claim: Binding, claims: Collection[Binding]) -> str | None:
    # A change whose sign flips is weak for that alone; its operands tell how sure its size is.
    if claim.weak and not (claim.computed and claim.computed.flips):
        return "the match is weak"
    operands = [claim.computed.first.binding, claim.computed.second.binding] if claim.computed else []
    for origin in filter(None, [claim.follows, *operands]):
        if ambiguity(origin, claims) if origin.status == "MISMATCH" else origin.weak:
            return f"it follows from the {origin.number.text} at {origin.place}, whose right value is unsure"
    if claim.computed or claim.number.spread_of:
        return None
    if claim.repeats and _ends_a_range(claim):
        return "it is one end of a range, which another cell may now set"
    if not claim.table and claim.value and not claim.value.derivation and _is_called_a_mean(claim):
        return "its sentence speaks of an average, and the stored value may be only one of its terms"
    rival = next((other for other in claims if other is not claim and _is_rival(claim, other)), None)
    return f"it may instead stand for the {rival.number.text} at {rival.place}" if rival else None


def _is_rival(claim: Binding, other: Binding) -> bool:
    number = claim.number
    right = other.number.value if other.expected is None else other.expected
    if claim.repeats:
        return other.table is not None and other.status != "UNTRACEABLE" and agrees(number, right)
    if claim.basis != "words" or claim.expected is None:
        return False
    if claim.table:
        return other.table is claim.table and other.status == "MATCH" and other.value is claim.value
    reach = SLIP_STEPS * number.step
    nearer = any(0 < round(abs(right * scale - number.value), 12) <= reach for scale in claim.reading.scales)
    return nearer and abs(claim.expected - number.value) > reach


def _is_called_a_mean(claim: Binding) -> bool:
    return bool(AVERAGE_OF.search(claim.passage.text[: claim.number.start]))


def _ends_a_range(claim: Binding) -> bool:
    """A change "from 3.1 to 2.8" is no range, though its numbers are read as one."""
    passage = claim.passage
    for end in passage.numbers:
        if end.range_from and claim.number in (end, end.range_from):
            return "to" not in passage.text[end.range_from.end : end.start] or bool(
                RANGES.search(passage.text)
            )
    return False
