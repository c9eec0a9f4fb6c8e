"""Whether a printed number is a stored one: the one number matcher."""

import re
from dataclasses import dataclass

from claimtie.schema.manuscript import Number

TWICE_ROUNDED = 0.55 + 1e-6  # 0.8449 is often first written 0.845, and then 0.85
_KIB = 1024.0
_UNIT_SCALES: list[tuple[re.Pattern[str], tuple[float, ...]]] = [
    (re.compile(pattern), scales)
    for pattern, scales in {
        r"\b(?:ms|msec|milliseconds?)\b": (1e3, 1e-3, 1e-6),
        r"\b(?:[µμu]s|microseconds?)\b": (1e6, 1e3, 1e-3),
        r"(?:^|[(\[] ?)s\b|\b(?:secs?|seconds?)\b": (1e-3, 60),
        r"\b(?:[Mm]ins?|[Mm]inutes?)\b": (1 / 60,),
        r"\b(?:h|hrs?|[Hh]ours?)\b": (1 / 3600, 1 / 60),
        r"\b[Kk]i?B\b": (1e-3, 1 / _KIB),
        r"\bMi?B\b": (1e-6, _KIB**-2, 1e-3, 1 / _KIB),
        r"\bGi?B\b": (1e-9, _KIB**-3, 1e-3, 1 / _KIB),
        r"\b(?:km|kg|kW|kWh|kJ|keV)\b|\([Kk]\)": (1e-3,),
        r"\b(?:mm|mg|mW|mJ|mV)\b": (1e3,),
        r"\(M\)|\b[Mm]illions?\b": (1e-6,),
        r"\([BG]\)|\bGFLOPs?\b": (1e-9,),
    }.items()
]
_POWER = re.compile(r"(?:[×x(] ?10\^?\{?|\b1e)[-−]?(\d{1,2})\b")
_SUFFIXES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}


@dataclass(frozen=True, slots=True)
class Reading:
    """A printed number, and the factors by which a stored value may have been scaled to print it."""

    value: float
    step: float
    scales: tuple[float, ...] = (1.0,)
    signed: bool = True
    """False where the words carry the sign, as in "a drop of 3.2"."""

    @classmethod
    def of(
        cls, number: Number, units: str = "", *, signed: bool = True, round_figure: bool = False
    ) -> "Reading":
        """`units` is text that may name the unit, such as the column's heading."""
        step = number.step
        while (
            round_figure and step >= 1 and abs(number.value) >= step * 100 and number.value % (step * 10) == 0
        ):
            step *= 10
        return cls(number.value, step, _scales(number, units), signed)

    @property
    def digits(self) -> int:
        """How many significant digits are printed."""
        return len(str(round(min(abs(self.value) / self.step, 1e15))).lstrip("0")) if self.step else 15

    def scale_for(self, amount: float, stored_step: float = 0.0, *, loose: bool = False) -> float | None:
        """The scale at which `amount` prints as this number. `loose` also allows cutting digits off."""
        if self.signed and amount * self.value < 0:
            return None
        for scale in self.scales:
            excess = abs(amount) * scale - abs(self.value)
            # A file that holds fewer digits than the paper prints does not back the further ones.
            slack = stored_step * scale / 2 if stored_step * scale < self.step * 0.99 else 0.0
            if abs(excess) <= self.step * TWICE_ROUNDED + slack or (
                loose and 0 < excess < self.step * 0.9999
            ):
                return scale
        return None

    def nearest_scale(self, amount: float) -> float:
        """The scale that brings a disagreeing amount closest to this number."""
        size = abs(self.value) or self.step
        return min(self.scales, key=lambda s: max(abs(amount) * s / size, size / (abs(amount) * s or size)))

    def ranges(self, steps: float) -> list[tuple[float, float, float]]:
        """For each scale, the stored sizes within so many steps."""
        size, reach = abs(self.value), self.step * steps
        return [(scale, max(0.0, size - reach) / scale, (size + reach) / scale) for scale in self.scales]


def agrees(number: Number, amount: float) -> bool:
    """Whether `amount`, rounded or cut, and as a percentage or in the printed unit, is this number."""
    return Reading.of(number).scale_for(amount, loose=True) is not None


def _scales(number: Number, units: str) -> tuple[float, ...]:
    scales = [1.0]
    named = [
        scale
        for pattern, found in _UNIT_SCALES
        if pattern.search(number.unit) or pattern.search(units)
        for scale in found
    ]
    if power := _POWER.search(units):
        named += [10.0 ** int(power[1]), 10.0 ** -int(power[1])]
    if factor := _SUFFIXES.get(number.text[-1]):
        named.append(factor)
    percent = number.unit in {"%", "pp"} or bool(
        re.search(r"%|\bpp\b|point|percent", f"{number.unit} {units}")
    )
    size = abs((number.spread_of or number).value)
    if percent or (not named and not number.unit and (1 < size <= 100 or number.text[0] in "+-−")):
        scales.append(100.0)
    elif not named and not number.unit and size <= 1 and number.step <= 0.01:
        scales.append(0.01)
    return tuple(dict.fromkeys(scales + named))
