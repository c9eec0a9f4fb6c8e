"""What one line of a log says.

Lines are parsed with every digit replaced by 0, so that one parse serves all lines of the same shape.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from claimtie.readers.evidence import names
from claimtie.readers.evidence.values import step_of
from claimtie.readers.numbers import UNITS

MAX_PARSED_CHARACTERS = 4000  # longer lines are dumps of text or tensors
MAX_LABEL_CHARACTERS = 80

_LEVEL = r"(?:INFO|DEBUG|WARNING|WARN|ERROR|CRITICAL)"
_STAMP = re.compile(
    rf"""(?:\[?(?:0000[-/]00[-/]00|00/00(?:/0+)?)?[T\ _]?00:00:00(?:[.,]0+)?(?:Z|[-+]00:?00)?\]?[\s|:-]*)?
    (?:(?:\[?[\w.]+\]?\s*[-|]\s*)?\[?{_LEVEL}\b\s*\]?(?::[\w.]+:|\s*-\s*(?:__main__|root)\s*-|[\s|:-]*))?""",
    re.VERBOSE,
)
_NUMBER = r"[-+−]?(?:0{1,3}(?:,000)+(?!0)(?:\.0+)?|0+(?:\.0+)?|\.0+)(?:[eE][-+]?0{1,3})?"
_UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_TOKEN = re.compile(
    rf"""
      0+%\|[^|]*\|[^\[]*\[[^,\]]*(?:,\s*[0.?]+\s?(?:it/s|s/it))?  # a progress bar
    | https?://\S+ | 0+(?:[:.-]0+){{2,}} | 0+:00\b
    | (?P<text_key>[A-Za-z_]\w*)['"]?(?:=['"]?|['"]:\s['"])(?P<text>[A-Za-z][\w./+-]*)(?![\w(])['"]?
    | /?[A-Za-z_](?:[A-Za-z0_]|[-@/](?=[A-Za-z0_])|(?<=0)\.(?=0))*
    | (?P<number>{_NUMBER})(?P<of>\s?/\s?0+(?![.0]))?(?:\s?(?P<unit>{_UNIT})(?![A-Za-z]))?
      (?:\s?\(?(?:±|\+/-|\+-)\s?(?P<spread>{_NUMBER})
      (?:\s?(?P<spread_unit>{_UNIT})(?![A-Za-z]))?\)?)?(?![A-Za-z0_]|\.0)
    | 0\w*
    """,
    re.VERBOSE,
)
_WRAPPER = r"(?:np\.\w+|tensor|array)\("
_LABEL = re.compile(rf"(?s)(.*?)[\s'\"]*(?P<sign>[:=：]|\bis|\bof|\bwas)?(?:[\s'\"\[(~$]|{_WRAPPER})*")
_SEPARATOR = re.compile(r"[,;|{\t，]|:\s|\s-+>?\s|\]|→|\s{2,}|\((?![^()]*\))")
_EDGE = " \t-–=*#>:,;|.'\"{}[]/"
_NEXT_WORDS = re.compile(r" [A-Za-z]+(?: [a-z]+)?(?![\w=:]| ?[-+]?0)")
_ROLE = r"(?:model|method|dataset|task|config|variant|condition|experiment|seed|fold|run|trial)"
_ROLE_HEADING = re.compile(rf"(?i)[\W_]*(?:\w+ing (?:\w+ )?)?({_ROLE})(?:\s*[:=]\s*\S|\s0)")
_HEADING = re.compile(
    r"(?i)\s*(?:[-=*#]{2,}.*\w|\[[^\]]+\]\s*$|.*\w.*:\s*$"
    r"|(?:start\w*|train\w*|evaluat\w+|running|testing|results)\s)"
)


@dataclass(slots=True)
class Field:
    label: tuple[slice, ...]
    digits: slice
    unit: str = ""
    suffix: tuple[str, ...] = ()
    step: float | None = None
    """None where it depends on the digits of an exponent."""


@dataclass(slots=True)
class Shape:
    """Places in the line. `start` is where it begins after its time and level."""

    start: int = 0
    naming: list[slice] = field(default_factory=list)
    """Words and settings that tell whose values these are."""
    fields: list[Field] = field(default_factory=list)
    counter: slice | None = None
    heading: str | None = None
    """For a line that opens a part of the log, its role (model, seed, ...), or "" for any other."""
    tabular: bool = False
    key: str = ""
    words: list[slice] = field(default_factory=list)
    """The labels and names that hold digits. With `key`, they tell one series from all others."""


def _trim(line: str, start: int, end: int) -> slice:
    text = line[start:end]
    start += len(text) - len(text.lstrip(_EDGE + ")"))
    end = max(start, end - len(text) + len(text.rstrip(_EDGE + "(")))
    return slice(max(start, end - MAX_LABEL_CHARACTERS), end)


def _is_tabular(text: str) -> bool:
    if text.count("|") + text.count("│") >= 2 and not re.search(r"[:=]\s*[-+]?0|0%\||[a-z] 0+\.0", text):
        return True
    cells = text.split()
    values = sum(bool(re.fullmatch(rf"\(?{_NUMBER}[%sx]?\)?|±|NaN|nan|-", cell)) for cell in cells)
    spaced = re.search(rf"(?:\s\s|\t){_NUMBER}%?\s*$", text) or values == len(cells)
    return (
        "0" in text
        and values > 0
        and not re.search(r"[:=]\s*[-+]?0", text)
        and bool(spaced or values > 2 > len(cells) - values - 1)
    )


@lru_cache(maxsize=20_000)
def shape_of(line: str) -> Shape:
    stamp = _STAMP.match(line)
    shape = Shape(stamp.end() if stamp else 0)
    text = line[shape.start :]
    if _is_tabular(text):
        shape.tabular = True
        return shape
    settings: list[slice] = []
    position = shape.start
    for token in _TOKEN.finditer(line, shape.start):
        if token["text"]:
            shape.naming += [_trim(line, position, token.start()), slice(token.start(), token.end("text"))]
        elif token["number"]:
            _add_number(shape, line, position, token, settings)
        elif "%|" not in token[0]:
            continue
        position = token.end()
    if shape.counter is None and len(shape.fields) > len(settings):
        shape.naming += settings
    shape.naming = [part for part in shape.naming if re.search(r"[^\W_]", line[part])]
    shape.key = line
    parts = [*shape.naming, *(part for value in shape.fields for part in value.label)]
    shape.words = [part for part in parts if "0" in line[part]]
    for value in shape.fields:
        value.step = None if "e" in line[value.digits].lower() else step_of(line[value.digits])
    measured = any("." in line[field.digits] for field in shape.fields[len(settings) :])
    if not measured and shape.counter is None and len(text) <= 2 * MAX_LABEL_CHARACTERS:
        role = _ROLE_HEADING.match(text)
        shape.heading = role[1].lower() if role else "" if _HEADING.match(text) else None
    return shape


def _add_number(shape: Shape, line: str, position: int, token: re.Match[str], settings: list[slice]) -> None:
    position = max(position, token.start() - 4 * MAX_LABEL_CHARACTERS)
    lead = _LABEL.fullmatch(line, position, token.start())
    end, signed = (lead.end(1), lead["sign"]) if lead else (position, None)
    cuts = [separator.end() for separator in _SEPARATOR.finditer(line, position, end)]
    label = _trim(line, cuts[-1] if cuts else position, end)
    before = _trim(line, position, label.start)
    digits, word = slice(*token.span("number")), line[label]
    whole = "." not in token["number"]
    last_word = word.rpartition(" ")[2]
    shape.naming.append(before)
    counts = whole or (signed and word.lower() == "epoch")
    if counts and names.COUNTER.fullmatch(last_word) and not re.search(r"(?i)best|per[ _]", word):
        shape.counter = shape.counter or digits
        shape.naming.append(_trim(line, label.start, label.stop - len(last_word)))
        shape.fields.append(Field((slice(label.stop - len(last_word), label.stop),), digits))
        return
    if whole and names.SEED.fullmatch(last_word):
        shape.naming.append(slice(label.start, digits.stop))
        return
    parts: tuple[slice, ...] = (label,)
    if not signed and whole and (after := _NEXT_WORDS.match(line, token.end())):
        parts = (label, slice(after.start() + 1, after.end()))
    elif not word and shape.fields:  # the next of a list, or a share in brackets
        parts = shape.fields[-1].label
    elif not word:
        return
    if signed and len(shape.fields) == len(settings) and names.SETTING.fullmatch(last_word):
        settings.append(slice(label.start, digits.stop))
    unit = UNITS.get(token["unit"] or token["spread_unit"], "")
    shape.fields.append(Field(parts, digits, unit, (unit,) if unit and not word else ()))
    if token["spread"]:
        shape.fields.append(Field(parts, slice(*token.span("spread")), unit, ("std",)))
    if token["of"]:
        total = token.end("of") - len(token["of"].lstrip(" /"))
        shape.fields.append(Field(parts, slice(total, token.end("of")), "", ("total",)))
