"""Numbers as people print them."""

import math
import re

from claimtie.schema.manuscript import Number

# One character for one, so that offsets hold.
_PLAIN = str.maketrans("０１２３４５６７８９．％＋－−‐‑﹣（）～", "0123456789.%+-----()~")
_SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺–", "0123456789-+-")
_LETTER = r"A-Za-zÀ-ÖØ-öø-ɏͰ-Ͽ"
_THIN = "\u2009\u202f\u00a0"
MULTIPLIERS = {
    **dict.fromkeys(["k", "K", "thousand", "千"], 3),
    **dict.fromkeys(["M", "million", "百万"], 6),
    **dict.fromkeys(["B", "bn", "billion"], 9),
    "trillion": 12,
    "万": 4,
    "千万": 7,
    "亿": 8,
}
UNIT_NAMES = {
    "%": "percent|per cent|pct",
    "pp": "percentage points|percentage point|percentage-point|% points|p.p.|个百分点|百分点",
    "×": "x|X|times|倍",
    "s": "sec|secs|second|seconds|秒",
    "ms": "millisecond|milliseconds|msec|毫秒",
    "µs": "μs|microseconds",
    "min": "mins|minute|minutes|分钟",
    "h": "hr|hrs|hour|hours|小时",
    "points": "point|pts",
    "°": "deg|degree|degrees",
}
_OTHER_UNITS = (
    "ns ‰ σ KB kB MB GB TB KiB MiB GiB TiB dB Hz kHz MHz GHz fps FPS nm μm µm mm cm m km mg kg "
    "eV keV MeV GeV W kW mW kWh J mJ px mGal"
)
UNITS = {name: unit for unit, names in UNIT_NAMES.items() for name in [unit, *names.split("|")]}
UNITS |= {unit: unit for unit in _OTHER_UNITS.split()}

_POWER = r"10(?:\^[({]?[-+–]?\d{1,3}(?![\d.]\d)(?:(?<=[({].)[)}]|(?<=[({]..)[)}])?|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})"
_TIMES_POWER = rf"\s?[×x*·⋅]\s?(?P<power>{_POWER})"
_TOKEN = re.compile(
    rf"""
      (?<![\w./-])[A-Za-z0-9_./-]{{1,200}}\.(?:jsonl?|csv|tsv|log|txt|py|ya?ml|np[yz]|pkl|png|pdf|md)\b
    | (?i:arxiv|doi|abs)[:/]\s?\d[\w./-]*
    | (?:[{_LETTER}]|_(?=[{_LETTER}]))(?:[{_LETTER}\d]|[-_@](?=[{_LETTER}\d])|(?<=\d)\.(?=\d))*
    | \d{{4}}-\d\d-\d\d(?!\d) | \d\d?:\d\d:\d\d | \d+(?:\.\d+){{2,}}
    | (?P<bare_power>{_POWER})
    | (?P<digits>
          [1-9]\d{{0,2}}(?:(?:,\d{{3}})+|(?:[{_THIN}]\d{{3}})+)(?!\d)(?:\.\d+)?
        | (?P<comma>(?<![\d,(\[{{])0,\d\d+(?![.,]?\d)|(?<![\d,])\d+,\d\d?(?=\s?[%±]))
        | \d+(?:\.\d+)? | (?<![\w.)\]%])\.\d+
      )
      (?:\((?P<error>\d{{1,2}})\)(?<=\d\)))?
      (?:[eE](?P<exponent>[-+]?\d{{1,3}})(?!\d)|{_TIMES_POWER})?
    """,
    re.VERBOSE,
)
_MULTIPLIER = re.compile(
    rf"(?:(k|K|M|B|bn)|\s?(thousand|[mb]illion|trillion|百万|千万|[千万亿](?![克米瓦])))(?![{_LETTER}])"
)
_UNIT = re.compile(rf"\s?({'|'.join(map(re.escape, sorted(UNITS, key=len, reverse=True)))})(?![{_LETTER}])")
_ATTACHED = re.compile(rf"[{_LETTER}]+")
_SPACED_GROUPS = re.compile(r"(?<![\w.,-])[1-9]\d{0,2}(?: \d{3})+(?![\d-]|[.,]\d|\s?%)")
_NAMING_WORD = re.compile(r"(?i)\b(?:table|figure|fig\.|section|run|seed|epoch|step|top|layer|stage) $")
_PLUS_MINUS = re.compile(r"[\s_^(]*(?:±|\+/-|\+-)\s*")
_RANGE = re.compile(r"\s?[–—~∼至到]\s?|-|--| - | to ")
_SHARED_SCALE = re.compile(rf"\)(?:{_TIMES_POWER})?")


def find_numbers(text: str) -> list[Number]:
    """Every number in plain text, in order. Digits in names, paths, versions and dates are not numbers."""
    plain = _SPACED_GROUPS.sub(_join_groups, text.translate(_PLAIN))
    numbers: list[Number] = []
    position = after_last = 0
    while match := _TOKEN.search(plain, position):
        position = match.end()
        if not (match["digits"] or match["bare_power"]):
            continue
        last = numbers[-1] if numbers else None
        read = _read(plain, match, after_last if last else None)
        if read is None:
            continue
        number, position = read
        gap = plain[after_last : number.start]
        if _is_script(plain, number) and not (last and gap in "^_" and "." in last.text + number.text):
            continue
        if last:
            _relate(last, number, gap)
        if number.spread_of and (shared := _SHARED_SCALE.match(plain, position)):
            position = _share_scale(plain, shared, number, number.spread_of)
        numbers.append(number)
        if match["error"] and "." in match["digits"]:
            number.end = match.end("digits")
            error = int(match["error"]) * number.step
            numbers.append(
                Number("", error, number.step, number.unit, *match.span("error"), spread_of=number)
            )
        after_last = position
    for number in numbers:
        number.text = text[number.start : number.end]
    return numbers


def _join_groups(match: re.Match[str]) -> str:
    """ "12 345" is one number, unless its first part belongs to the word before, as in "Table 1 100 runs"."""
    before = match.string[max(0, match.start() - 10) : match.start()]
    return match[0] if _NAMING_WORD.search(before) else match[0].replace(" ", "\u202f")


def _exponent(power: str) -> int:
    return int(power[2:].translate(_SUPERSCRIPT).strip("^(){}"))


def _read(plain: str, match: re.Match[str], after_last: int | None) -> tuple[Number, int] | None:
    """The number, and where it ends with its unit."""
    start, end = match.span()
    digits = match["digits"] or "1"
    digits = digits.replace(",", ".") if match["comma"] else re.sub(rf"[,{_THIN}]", "", digits)
    power = match["power"] or match["bare_power"]
    exponent = _exponent(power) if power else int(match["exponent"] or 0)
    if match["error"] and "." not in digits:
        end = match.end("digits")
    elif multiplier := _MULTIPLIER.match(plain, end):
        exponent += MULTIPLIERS[multiplier[1] or multiplier[2]]
        end = multiplier.end()
    unit, after = "", end
    if named := _UNIT.match(plain, end):
        unit, after = UNITS[named[1]], named.end()
    elif attached := _ATTACHED.match(plain, end):
        if "." not in digits:
            return None
        unit, after = attached[0], attached.end()
    elif plain.endswith("百分之", 0, start):
        unit = "%"
    value = float(f"{digits}e{exponent}")
    step = float(f"1e{exponent - len(digits.partition('.')[2])}")
    if not (math.isfinite(value) and 0 < step < math.inf):
        return None
    if _is_signed(plain, start, after_last):
        start -= 1
        value = value if plain[start] == "+" else -value
    return Number(plain[start:end], value, step, unit, start, end), after


def _is_signed(plain: str, start: int, after_last: int | None) -> bool:
    if start == 0 or plain[start - 1] not in "+-–":
        return False
    before = plain[start - 2] if start > 1 else " "
    if after_last == start - 1 or plain.endswith(("+/", "+", "-"), 0, start - 1):
        return False
    if plain[start - 1] == "–" and after_last == start - 2 and before == " ":
        return False
    return not (before in ")]}%" or before.isdigit() or _ATTACHED.match(before))


def _is_script(plain: str, number: Number) -> bool:
    return number.start > 0 and plain[number.start - 1] in "^_@"


def _relate(last: Number, number: Number, gap: str) -> None:
    if gap in {"^", "_"} or _PLUS_MINUS.fullmatch(gap):
        number.spread_of = partner = last.spread_of or last
    elif _RANGE.fullmatch(gap):
        number.range_from = partner = last
        multiplier = number.text[-1]
        if multiplier in MULTIPLIERS and last.text[-1].isdigit():
            scale = 10 ** MULTIPLIERS[multiplier]
            if last.value * scale < number.value:
                last.value, last.step = last.value * scale, last.step * scale
    else:
        return
    partner.unit, number.unit = partner.unit or number.unit, number.unit or partner.unit


def _share_scale(plain: str, shared: re.Match[str], *numbers: Number) -> int:
    """In "(1.2 ± 0.3) × 10^-3 s", what follows the bracket holds for both."""
    if not plain.endswith("(", 0, numbers[-1].start):
        return shared.start()
    scale = 10.0 ** max(-200, min(200, _exponent(shared["power"]))) if shared["power"] else 1
    named = _UNIT.match(plain, shared.end())
    for number in numbers:
        number.value, number.step = number.value * scale, number.step * scale
        number.unit = number.unit or (UNITS[named[1]] if named else "")
    return shared.end()
