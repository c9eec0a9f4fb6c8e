"""The chance that a number agrees with a value by coincidence."""

from collections.abc import Callable, Iterable

from claimtie.gates.provenance.agreement import TWICE_ROUNDED, Reading
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.values import Value

NEAREST_STEPS = 12  # the window holds every slip of the last digit
WINDOW_SHARE = 0.05  # and, for a number with many digits, enough room to see how crowded its range is


def agreeing(reading: Reading, index: ValueIndex, *, loose: bool = False) -> list[Value]:
    near = (
        value
        for _, low, high in reading.ranges(1.0 if loose else TWICE_ROUNDED + 0.05)
        for value in index.between(low, high)
    )
    return [value for value in dict.fromkeys(near) if agrees_with(reading, value, loose=loose)]


def agrees_with(reading: Reading, value: Value, *, loose: bool = False) -> bool:
    step = 0.0 if value.members else value.evidence.step
    return reading.scale_for(value.amount, step, loose=loose) is not None


def _window(reading: Reading) -> float:
    return max(NEAREST_STEPS, WINDOW_SHARE * abs(reading.value) / reading.step)


def chance_among(reading: Reading, amounts: Iterable[float], thinning: float = 1.0) -> float:
    """The share of the numbers around this one that some amount would have matched as well."""
    reach, own = _window(reading), round(abs(reading.value) / reading.step)
    hit = {
        round(min(abs(amount) * scale / reading.step, 1e18)) for amount in amounts for scale in reading.scales
    }
    others = sum(0 < abs(place - own) <= reach for place in hit)
    return min(1.0, (others * thinning + 0.5) / (reach + min(reach, own) + 1))


def chance_in(reading: Reading, index: ValueIndex, eligible: Callable[[Value], bool]) -> float:
    """`eligible` picks the values that would have been accepted: those at least as well named."""
    ranges = reading.ranges(_window(reading))
    near = [value for _, low, high in ranges for value in index.between(low, high)]
    thinning = sum(index.count(low, high) for _, low, high in ranges) / max(1, len(near))
    return chance_among(reading, (value.amount for value in near if eligible(value)), thinning)
