"""Numbers as result files store them in text."""

import math
import re
from typing import NamedTuple

from claimtie.readers.numbers import UNITS, find_numbers

Path = tuple[str, ...]

_PLAIN = re.compile(r"[-+]?(?:\d+\.?(\d*)|\.(\d+))(?:[eE]([-+]?\d{1,3}))?", re.ASCII)
_START = re.compile(r"[-+−(~≈$€£]{0,2}\s?\.?\d")
_DECORATION = re.compile(r"(?:[\s±()*†~≈$€£^_]|\+/?-)*")
_UNIT_WORDS = re.compile("|".join(map(re.escape, sorted(UNITS, key=len, reverse=True))))
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
MAX_VALUE_CHARACTERS = 60


class Printed(NamedTuple):
    value: float
    step: float = 0.0
    unit: str = ""
    spread: "Printed | None" = None


def step_of(digits: str) -> float:
    """One unit in the last digit of a plain number. A whole number is exact."""
    match = _PLAIN.fullmatch(digits)
    if not match or not (match[1] or match[2]):
        return 0.0
    return float(f"1e{int(match[3] or 0) - len(match[1] or match[2])}")


def parse_value(text: str) -> Printed | None:
    """The value of a text that is one number, as in "0.85", "85.2%", "1,200 ms" or "0.85 ± 0.02"."""
    text = text.strip()
    if len(text) > MAX_VALUE_CHARACTERS or not _START.match(text):
        return None
    if _PLAIN.fullmatch(text):
        return Printed(float(text), step_of(text)) if math.isfinite(float(text)) else None
    numbers = find_numbers(text)
    if len(numbers) not in {1, 2} or numbers[-1].range_from:
        return None
    rest = text
    for number in reversed(numbers):
        rest = f"{rest[: number.start]} {rest[number.end :]}"
    if not _DECORATION.fullmatch(_UNIT_WORDS.sub("", rest)):
        return None
    if len(numbers) == 2 and not (numbers[1].spread_of or text.endswith(")")):
        return None
    first, *spread = (Printed(n.value, n.step if n.step != 1 else 0.0, n.unit) for n in numbers)
    return first._replace(spread=spread[0] if spread else None)


def as_number(value: object) -> float | None:
    """A finite number, or a truth value as 0 or 1."""
    if isinstance(value, int | float) and -1e300 < value < 1e300:
        return float(value)
    return None
