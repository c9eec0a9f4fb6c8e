"""Prints a value the way that the paper prints the number which it replaces."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal

from claimtie.schema.manuscript import Number

_SEPARATOR = r"[.．,\u2009\u202f\u00a0 ]|\{,\}|\\,"
_MANTISSA = re.compile(rf"[.．]?\d(?:\d|(?:{_SEPARATOR})(?=\d))*")
_EXPONENT = re.compile(r"[-+−–]?\d+(?=[})$]*$)|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+$")
_DIGITS, _WIDE, _RAISED = "0123456789", "０１２３４５６７８９", "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MINUS = "-−–－‐‑"
MOST_DIGITS = 17  # a float holds no more


def reprint(source: str, number: Number, value: float) -> str | None:
    """`source` spells `number`, markup and all. None if `value` cannot be spelled likewise."""
    mantissa = _MANTISSA.search(source)
    if mantissa is None or not abs(value / number.step) < 10**MOST_DIGITS:
        return None
    lead, digits, tail = source[: mantissa.start()], mantissa[0], source[mantissa.end() :]
    if int(re.sub(r"\D", "", digits)) != round(abs(number.value) / number.step):
        return None
    units = abs(value) / number.step
    if value and _EXPONENT.search(tail) and re.match(r"[1-9](?!\d)", digits):
        shift = math.floor(math.log10(units / 10 ** len(_split(digits)[2])))
        shift += _rounded(units / 10**shift) >= 10 ** (len(_split(digits)[2]) + 1)
        units, tail = units / 10**shift, _shifted(tail, shift)
    count = _rounded(units)
    signed = _signed(lead, number, negative=value < 0 and count > 0)
    return None if signed is None else signed + _spelled(count, digits) + tail


def _rounded(units: float) -> int:
    """Half up, as a reader does who sees 0.8125 in the file."""
    return int(Decimal(f"{units:.7f}").quantize(Decimal(1), ROUND_HALF_UP))


def _split(digits: str) -> tuple[str, str, str]:
    """The whole part, the decimal sign and the decimals."""
    match = re.fullmatch(r"(.*)([.．])(.*)", digits) or re.fullmatch(
        r"(0(?=\D)|\d+(?!\D+\d{3}$))(,|\{,\})(\d+)", digits
    )
    return (match[1], match[2], match[3]) if match else (digits, "", "")


def _spelled(count: int, like: str) -> str:
    whole, point, decimals = _split(like)
    quotient, rest = divmod(count, 10 ** len(decimals))
    grouping = re.search(_SEPARATOR, whole)
    text = f"{quotient:,}".replace(",", grouping[0] if grouping else "") if whole or quotient else ""
    text += f"{point}{rest:0{len(decimals)}}" if point else ""
    return text.translate(str.maketrans(_DIGITS, _WIDE)) if like[-1] in _WIDE else text


def _shifted(tail: str, shift: int) -> str:
    def moved(old: re.Match[str]) -> str:
        plain = old[0].translate(str.maketrans(f"{_RAISED}⁻⁺−–", f"{_DIGITS}-+--"))
        exponent = int(plain) + shift
        text = f"{exponent:{'+' if plain[0] in '+-' else ''}0{len(plain)}}"
        text = text if plain[0] == "+" else text.removeprefix("+")
        if old[0][-1] in _RAISED:
            return text.translate(str.maketrans(f"{_DIGITS}-+", f"{_RAISED}⁻⁺"))
        return text.replace("-", old[0][0]) if old[0][0] in _MINUS else text

    return _EXPONENT.sub(moved, tail) if shift else tail


def _signed(lead: str, number: Number, *, negative: bool) -> str | None:
    """`lead` is what stands before the digits, such as "-" or, in `$-$0.5`, "-$"."""
    was_negative = number.text[0] in _MINUS
    if negative == was_negative:
        return lead
    if not lead:
        has_sign_elsewhere = was_negative or number.text[0] == "+"
        return None if has_sign_elsewhere else "-"
    rest = lead.lstrip(f"{_MINUS}+")
    return f"-{rest}" if negative else f"+{rest}" if rest else ""
