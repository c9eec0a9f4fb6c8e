"""Checks a refiner's sentence against the one that it replaces."""

import re
from collections import Counter

from claimtie.gates.edits.draft import Draft, Proposal
from claimtie.gates.edits.flagged import Flagged
from claimtie.gates.edits.latex import structure
from claimtie.gates.edits.marks import LATEX_MARK, MATHS_MARK
from claimtie.readers.numbers import find_numbers
from claimtie.schema.heal import MARK, Edit
from claimtie.store.secrets import mask

MOST_GROWTH = 120  # characters: room for one label, and none for a pile of caveats
WITHDRAWN = "not measured"
_UNITS = "two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
NUMBER_WORDS: dict[str, float] = {
    **{word: value for value, word in enumerate(_UNITS.split(), 2)},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **dict.fromkeys(["twice", "double", "doubles"], 2),
    **dict.fromkeys(["triple", "triples"], 3),
    **dict.fromkeys(["half", "halves"], 0.5),
    "dozen": 12,
    "thousand": 1000,
}
# "One" is a count only before the things that a scope finding counts.
_ONE = re.compile(r"(?i)\b(?:one|single)\b(?= (?:\w+ )?(?:seed|run|trial|data ?set|benchmark|fold|scene))")
_MARKUP = {
    "latex": re.compile(
        r"\\[A-Za-z@]*(?:cite|ref|label)[a-z]*\*?(?:\[[^]]*\])*\{[^{}]*\}|\\[A-Za-z@]+|\^\^|(?<!\\)%"
    ),
    "plain": re.compile(r"[<|`#]|\]\([^)]*\)|\[[@^][^]]*\]|\w+://\S+|\{\{|\\[A-Za-z]+"),
}
_FREE_COMMANDS = {r"\pm", r"\times"}
_NO_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\n\s*\n")


def propose_rewrite(draft: Draft, flagged: Flagged, text: str, reason: str) -> Proposal:
    line_end = re.search(r"\r\n?|\n", draft.text(flagged.passage.file)) if draft.is_editable else None
    text = re.sub(r"\r\n?|\n", line_end[0] if line_end else " ", text.strip())
    edit = Edit(kind="rewrite", place=flagged.place, before=flagged.source, after=text, reason=mask(reason))
    return Proposal(edit, flagged.passage.span, text)


def objection(flagged: Flagged, new: str, *, latex: bool) -> str | None:
    old = flagged.source
    if not re.search(r"\w", new):
        return "it deletes the sentence"
    if len(new) > len(old) + MOST_GROWTH:
        return f"it is more than {MOST_GROWTH} characters longer: say it once, and briefly"
    return _about_markup(old, new, latex) or _about_numbers(flagged, new)


def withdrawn(edit: Edit) -> int:
    """How many results a rewrite took out. Whole numbers are counts, which are no claims."""
    before, after = (sum(not one.isdigit() for one in _numbers(text)) for text in (edit.before, edit.after))
    return max(0, before - after)


def settles(rewrite: Edit, correction: Edit) -> bool:
    """Whether the rewrite did away with a number that could not be corrected."""
    lines = range(rewrite.place.line or 0, (rewrite.place.line or 0) + rewrite.before.count("\n") + 1)
    there = correction.place.file == rewrite.place.file and correction.place.line in lines
    return there and correction.before in rewrite.before and correction.before not in rewrite.after


def _about_markup(old: str, new: str, latex: bool) -> str | None:
    if _NO_TEXT.search(new):
        return "it holds a blank line or a control character"
    if new.count(MARK) > old.count(MARK):
        return "it adds a mark"
    pattern = _MARKUP["latex" if latex else "plain"]
    before, after = (Counter(pattern.findall(_unmarked(text))) for text in (old, new))
    if changed := ((before - after) + (after - before)).keys() - _FREE_COMMANDS:
        return f"it adds or drops the markup {min(changed)}"
    if structure(old) != structure(new) if latex else any((old + new).count(sign) % 2 for sign in "$*"):
        return "it leaves braces, formulas or other markup unlike those of the original"
    return None


def _about_numbers(flagged: Flagged, new: str) -> str | None:
    before, after = _numbers(flagged.source), _numbers(new)
    for place, number in enumerate(before):
        printed = number.split()[0]
        if (turned := number.replace(printed, flagged.turned.get(printed, printed))) in after:
            before[place] = turned
    counted = {number for message in flagged.counts for number in _numbers(message) if number.isdigit()}
    for number in Counter(after) - Counter(before):
        if number.split()[0] not in flagged.true_numbers and number not in counted:
            return f"it adds the number {number}, which has no source"
    removable = Counter(flagged.removable if WITHDRAWN in new else list(flagged.turned))
    staying = list(before)
    for number in (Counter(before) - Counter(after)).elements():
        printed = number.split()[0]
        removable[printed] -= 1
        if removable[printed] < 0 and not (flagged.counts and number.isdigit()):
            return f"it drops or changes the number {number}"
        staying = [other for other in staying if other != number]
    remaining = iter(after)
    if not all(number in remaining for number in staying):
        return "it puts the numbers in another order, which may swap their meanings"
    return None


def _numbers(source: str) -> list[str]:
    """In order, each with its unit. Number words count as their digits."""
    text = _unmarked(source).replace(r"\%", "%")
    found = [(number.start, f"{number.text} {number.unit}".strip()) for number in find_numbers(text)]
    for word in re.finditer(r"[a-z]+", text.lower()):
        if word[0] in NUMBER_WORDS:
            found.append((word.start(), f"{NUMBER_WORDS[word[0]]:g}"))
    found += [(word.start(), "1") for word in _ONE.finditer(text)]
    return [number for _, number in sorted(found)]


def _unmarked(source: str) -> str:
    return source.replace(LATEX_MARK, "").replace(MATHS_MARK, "").replace(f" {MARK}", "")
