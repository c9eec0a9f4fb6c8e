"""Finds a label such as "2-8 keV", "01002901" or "control_group" in text, and others of its shape."""

import re
from functools import lru_cache

from claimtie.gates.provenance.words import pieces

AMOUNT = r"\d+(?:\.\d+)?"
RANGE = re.compile(rf"({AMOUNT})-({AMOUNT})\s*(\S*)")
PART = re.compile(rf"{AMOUNT}|[^\W\d_]+")
BRACKETED_UNIT = re.compile(r"(?<=\w) ?[(\[][^\d()\[\]]{1,6}[)\]]$")
DASH = r"(?:\s?[-–—−]{1,2}\s?|\sto\s)"
START, END = r"(?<![^\W_])(?<!\d[.,])", r"(?![^\W_]|[.,]\d)"
IDENTIFIER_DIGITS = 5  # a shorter run of digits is more likely an amount than a name


@lru_cache(maxsize=4096)
def pattern_of(label: str) -> re.Pattern[str]:
    if span := RANGE.fullmatch(label):
        low, high = (re.escape(end) + ("0*" if "." in end else r"(?:\.0+)?") for end in (span[1], span[2]))
        other_unit = "" if span[3] == "%" else r"(?!\s?[%°])"
        return re.compile(f"{START}{low}{DASH}{high}(?![.,]?\\d){other_unit}")
    parts = [re.escape(part) for part in PART.findall(BRACKETED_UNIT.sub("", label))]
    # The group "A" is not the article.
    return re.compile(START + r"[\W_]{0,3}".join(parts) + END, re.IGNORECASE if len(label) > 1 else 0)


@lru_cache(maxsize=4096)
def shape_of(label: str) -> re.Pattern[str] | None:
    """Matches the label with any other numbers in it, whether or not that one was measured."""
    if span := RANGE.fullmatch(label):
        return re.compile(rf"{START}{AMOUNT}{DASH}{AMOUNT}(?:\s?{re.escape(span[3] or '|')}|\s\|)")
    if label.isdigit():
        return re.compile(rf"{START}\d{{{len(label)}}}{END}") if is_name(label) else None
    parts = PART.findall(label)
    if not is_name(label) or not any(part[0].isdigit() for part in parts):
        return None
    loose = [AMOUNT if part[0].isdigit() else re.escape(part) for part in parts]
    return re.compile(START + r"[\W_]{0,3}".join(loose) + END, re.IGNORECASE)


def is_name(label: str) -> bool:
    """Whether its digits, where it stands in a text, cannot be taken for a result."""
    if label.isdigit():
        return len(label) >= IDENTIFIER_DIGITS
    return bool(RANGE.fullmatch(label)) or any(piece[0].isalpha() for piece in pieces(label))
