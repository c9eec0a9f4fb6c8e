"""Which arithmetic the words around a number announce."""

import re

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.binding import Binding

_LEVEL = cues.cue(r"(?:\bfrom|(?<!up )(?<!% )\bto|→|\bvs\.?|\bversus) ?(?:about |approximately |~)?$")
_VERSUS = cues.cue(r"\b(?:compared (?:to|with)|versus|vs)\b")
_NAMED_CHANGE = cues.cue(r"% (?:overhead|improvement|reduction|increase|decrease|gain|drop|faster|slower)")
_CHANGE_BEFORE = cues.cue(
    rf"\bby (?:\w+ ){{0,3}}[~≈]?(?:[\d.]+%? ?(?:[–-]|to|and|,) ?)*$|"
    rf"(?:{cues.CHANGE.pattern})\w*(?<!ratio)(?<!more)(?<!less)(?<!than)(?<!within)"
    rf"(?: \w+){{0,4}}(?: of| is| was|:| ?=| \(|) ?(?:\w+ ){{0,2}}[~≈]?$"
)
_CHANGE_AFTER = cues.cue(rf"(?:[–-][\d.]+)?%? ?(?:[\w@-]+ ){{0,2}}(?:{cues.CHANGE.pattern})")


def operations_for(binding: Binding) -> tuple[str, ...]:
    text, number = binding.passage.text, binding.number
    after = text[number.end : number.end + 30]
    if number.unit == "×" or re.match(r"\W?fold", after):
        return ("ratio",)
    if number.unit in {"pp", "points"} or re.match(r"%? ?(?:percentage|absolute|(?:\S+ )?points?)\b", after):
        return ("difference",)
    before = text[max(0, number.start - 80) : number.start]
    if (_LEVEL.search(before) and not _NAMED_CHANGE.match(after)) or re.match(r"\S* ±", after):
        return ()
    changed = number.text[0] in "+-−" or bool(_CHANGE_BEFORE.search(before) or _CHANGE_AFTER.match(after))
    if number.unit != "%":
        return ("difference",) if changed else ()
    listed = bool(cues.CHANGE.search(before + after)) and bool(re.search(r"(?:\(|and |, |[–-])$", before))
    changes = ("difference", "relative change") if changed or listed else ()
    share = (
        re.match(r"%\)? (?:of|as)\b", after)
        or re.search(r"\d ?(?:/|of) ?\d", before + after)
        or re.match(r"% \w+ rate", after)
    )
    return (*changes, "ratio") if share else changes


def is_span(old: Binding, new: Binding) -> bool:
    """Whether the two read "from A to B"."""
    text, start, end = old.passage.text, old.number, new.number
    between = text[start.end : end.start]
    if (
        old.passage is not new.passage
        or not 0 < len(between) < 60
        or not re.search(r"\bto\b|→|到|至", between)
    ):
        return False
    return "→" in between or bool(
        re.search(r"(?i)\bfrom \D{0,25}$|从 ?$", text[max(0, start.start - 30) : start.start])
    )


def is_comparison(new: Binding, old: Binding) -> bool:
    """Whether the two read "A, compared to B" or "A vs. B"."""
    between = new.passage.text[new.number.end : old.number.start]
    return new.passage is old.passage and len(between) < 60 and bool(_VERSUS.search(between))
