"""Puts one visible mark after each number that nothing supports."""

import re
from collections.abc import Collection

from claimtie.gates.edits.doubts import Doubts
from claimtie.gates.edits.draft import Draft, Proposal
from claimtie.gates.provenance.binding import Binding
from claimtie.readers.numbers import UNITS
from claimtie.schema.heal import MARK, Edit
from claimtie.schema.manuscript import Number, Passage, Span

LATEX_MARK = rf"\mbox{{ {MARK}}}"  # the same in text, maths and table cells, with no package
MATHS_MARK = rf"\text{{ {MARK}}}"
REACH = 2000  # characters around a number in which its formula or command begins and ends

_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_UNIT_NAMES = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_UNIT = re.compile(
    rf"(?:[ ~$}}*]|\\[,; !]){{0,4}}"
    rf"(?:\\%|％|(?:\\times|{_UNIT_NAMES})(?![A-Za-z])|\\(?:text|mathrm)\{{[^{{}}]*\}})"
)
_COMPOUND = re.compile(r"-[a-z]+")
_IN_QUANTITY = re.compile(
    r"\\(?:num|SI|qty|ang|numprint|tablenum)(?:range)?(?:\[[^]]*\])?(?:\{[^{}]*\})?\{[^{}]*$"
)
_QUANTITY_END = re.compile(rf"[^{{}}]*\}}(?:{_GROUP})*")
_ARGUMENTS = re.compile(rf"(?:{_GROUP})*")
_MARKDOWN_MATHS = re.compile(r"\$\$.+?\$\$|\$(?=\S)[^$\n]*?(?<=\S)\$(?!\d)|\\\(.+?\\\)", re.DOTALL)


def companions(number: Number, passage: Passage) -> list[Number]:
    """A value with its spread, or both ends of a range: they share one mark."""

    def head(one: Number) -> Number:
        return one.spread_of or one.range_from or one

    return [other for other in passage.numbers if head(other) is head(number)]


def propose_marks(
    draft: Draft, doubts: Doubts, contradicted: Collection[int], listed: Collection[int]
) -> list[Proposal]:
    """By position, `contradicted` numbers got no correction, and `listed` ones only a PDF's listed one."""
    position = {number: place for place, number in enumerate(draft.numbers)}
    proposals: dict[Span | Number, Proposal] = {}
    for place, claim in draft.claims.items():
        reason = _why_unsupported(claim, doubts.condemned.get(place), place in contradicted)
        if reason is None or claim.number.marked or place in listed:
            continue
        group = companions(claim.number, claim.passage)
        last = group[-1]
        span, text = _insertion(draft, last)
        printed = claim.passage.text[group[0].start : last.end]
        edit = Edit(kind="mark", place=claim.place, before=printed, after=f"{printed} {MARK}", reason=reason)
        if span or not draft.is_editable:
            proposals.setdefault(span or last, Proposal(edit, span, text, [position[last]]))
    return list(proposals.values())


def misplaced(after: Draft, proposal: Proposal) -> str | None:
    marked = all(after.numbers[place].marked for place in proposal.positions)
    return None if marked else "the mark would not show beside its number"


def _why_unsupported(claim: Binding, rule: str | None, contradicted: bool) -> str | None:
    if rule:
        return f"it rests on a discredited result ({rule})"
    # Once its cell is corrected, a number that repeated it may agree with some other run's stored value.
    if claim.status == "MISMATCH" or (contradicted and not claim.repeats and not claim.table):
        return "the stored results do not agree with it, and give no value that is safe to write"
    return claim.reason if claim.status == "UNTRACEABLE" else None


def _insertion(draft: Draft, number: Number) -> tuple[Span | None, str]:
    span = number.use or number.span
    if span is None:
        return None, ""
    text, end = draft.text(span.file), span.end
    if number.use:
        end = _past(_ARGUMENTS, text, end)
    elif _IN_QUANTITY.search(text, max(0, span.start - 80), span.start):
        end = _past(_QUANTITY_END, text, end)
    if number.unit:
        end = _past(_UNIT, text, end)
    if draft.is_latex and text[end - 1] == "%" and text[end - 2] != "\\":
        # The author forgot to escape it, and a mark after it would vanish in a comment.
        return Span(span.file, end - 1, end), rf"\%{LATEX_MARK}"
    end = _past(_COMPOUND, text, end)
    return Span(span.file, end, end), LATEX_MARK if draft.is_latex else _markdown_mark(text, end)


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position, position + REACH)
    return match.end() if match else position


def _markdown_mark(text: str, position: int) -> str:
    start = max(text.rfind(gap, 0, position) for gap in ("\n\n", "\n\r\n"))
    formulas = _MARKDOWN_MATHS.finditer(text, max(0, start, position - REACH), position + REACH)
    if any(formula.start() < position < formula.end() for formula in formulas):
        return MATHS_MARK
    would_be_a_link = text.startswith(("(", "["), position)
    return f" {MARK} " if would_be_a_link else f" {MARK}"
