"""The chance that a number agrees with a value by coincidence."""

import math
from collections.abc import Callable, Iterable

from claimtie.gates.provenance.agreement import TWICE_ROUNDED, Reading
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.values import Value

NEAREST_STEPS = 12  # the window holds every slip of the last digit
SHARPNESS = 2.0  # each word that names a value makes it some seven times likelier to be meant
WINDOW_SHARE = 0.05  # and, for a number with many digits, enough room to see how crowded its range is


def agreeing(reading: Reading, index: ValueIndex, *, loose: bool = False) -> list[Value]:
    near = (
        value
        for _, low, high in reading.ranges(1.0 if loose else TWICE_ROUNDED + 0.05)
        for value in index.between(low, high)
    )
    return [value for value in dict.fromkeys(near) if agrees_with(reading, value, loose=loose)]


def agrees_with(reading: Reading, value: Value, *, loose: bool = False) -> bool:
    if reading.value == 0 and reading.step >= 1 and len(reading.scales) == 1:
        return value.amount == 0
    step = 0.0 if value.members else value.evidence.step
    scale = reading.scale_for(value.amount, step, loose=loose)
    # Neither a count nor a fraction is a stored percentage.
    return scale is not None and not (
        scale == 0.01 and (abs(value.amount) <= 1 or (value.amount % 1 == 0 and value.amount != 100))
    )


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


def odds(reading: Reading, scored: Iterable[tuple[float, float]], own: float) -> float:
    """How much likelier this number is than one a few steps away, as a slip of the last digit would be.

    `scored` holds amounts with their merit, and `own` is the merit of the value that agrees. Each number
    nearby is as likely as the best named value that prints as it.
    """
    here = round(abs(reading.value) / reading.step)
    best: dict[int, float] = {}
    for amount, merit in scored:
        for scale in reading.scales:
            place = round(min(abs(amount) * scale / reading.step, 1e18))
            if 1 < abs(place - here) <= NEAREST_STEPS and merit > best.get(place, -math.inf):
                best[place] = merit
    nearby = sum(math.exp(min(30.0, SHARPNESS * (merit - own))) for merit in best.values())
    return (NEAREST_STEPS + min(NEAREST_STEPS, here)) / (nearby + 0.5)


def nearby(reading: Reading, index: ValueIndex) -> list[Value]:
    return [value for _, low, high in reading.ranges(NEAREST_STEPS) for value in index.between(low, high)]
