"""Gives each contradicted number the stored value, where that value can be trusted."""

from collections import defaultdict

from claimtie.gates.edits.doubts import Doubts
from claimtie.gates.edits.draft import Draft, Proposal
from claimtie.gates.edits.printing import reprint
from claimtie.gates.provenance.binding import Binding
from claimtie.schema.heal import Edit, Refusal
from claimtie.schema.manuscript import Span

RECURRING_DIGITS = 3  # shorter numbers are often alike by chance
TURNS_ROUND = "the stored results point the other way, so the words must change too"


def propose_corrections(draft: Draft, doubts: Doubts) -> tuple[list[Proposal], list[Refusal]]:
    proposals, refused = [], []
    for place, claim in draft.claims.items():
        if claim.status == "MISMATCH" and claim.expected is not None:
            value = _right_value(claim, claim.expected)
            proposal = _correction(draft, place, claim, claim.expected if value is None else value)
            cause = doubts.against(place, claim) or ("the match is weak" if claim.weak else None)
            if cause or value is None or not proposal.text:
                cause = cause or (
                    TURNS_ROUND if value is None else "it cannot be printed in the paper's format"
                )
                refused.append(Refusal(edit=proposal.edit, cause=cause))
            else:
                proposals.append(proposal)
    if draft.is_editable:
        proposals += _recurrences(draft, doubts, proposals)
    merged, clashing = _one_for_each_definition(draft, proposals)
    return merged, refused + clashing


def misread(after: Draft, proposal: Proposal) -> str | None:
    """Why a correction does not hold when the edited paper is read and traced again."""
    for place in proposal.positions:
        number, claim = after.numbers[place], after.claims.get(place)
        if proposal.value is None or abs(number.value - proposal.value) > number.step * 0.501:
            return "it does not read back as the stored value"
        if claim is None or claim.status != "MATCH" or claim.weak:
            return "the corrected number would not be traced to the stored value"
    return None


def _right_value(claim: Binding, expected: float) -> float | None:
    """None where the sentence's words carry a sign that the stored results reverse."""
    if claim.computed:
        neutral = 1 if claim.computed.operation == "ratio" else 0
        amounts = claim.computed.amounts()
        if (amounts[0] - neutral) * (amounts[-1] - neutral) >= 0:
            return expected
        return -expected if claim.number.text[0] in "+-−" and not neutral else None
    if claim.follows and claim.follows.expected is not None:
        same = _right_value(claim.follows, claim.follows.expected) == claim.follows.expected
        return expected if same else None
    return None if claim.value and claim.value.amount * expected < 0 else expected


def _correction(draft: Draft, place: int, bound: Binding, value: float) -> Proposal:
    """The number at `place` takes the value that contradicts `bound`. Its text is empty if it cannot."""
    claim = draft.claims[place]
    number = claim.number
    printable = number.span or not draft.is_editable
    source = draft.source(number.span) if number.span else number.text
    text = reprint(source, number, value) if printable else None
    edit = Edit(
        kind="correction",
        place=claim.place,
        before=number.text,
        after=reprint(number.text, number, value) or f"{value:.4g}",
        reason=bound.reason
        if bound is claim
        else f"it repeats the contradicted {number.text} of {bound.place}",
        source=bound.value and bound.value.source,
    )
    return Proposal(edit, number.span, "" if text in (None, source) else text or "", [place], value)


def _recurrences(draft: Draft, doubts: Doubts, proposals: list[Proposal]) -> list[Proposal]:
    """A sentence that repeats a wrong number without being tied to it. `misread` then decides."""
    by_text = defaultdict(list)
    for proposal in proposals:
        by_text[proposal.edit.before].append(proposal)
    found = []
    for place, claim in draft.claims.items():
        twins = by_text[claim.number.text]
        loose = claim.status == "UNTRACEABLE" and not claim.table and place not in doubts.doubted
        if (
            loose
            and claim.reading.digits >= RECURRING_DIGITS
            and len({twin.edit.after for twin in twins}) == 1
        ):
            found.append(_correction(draft, place, draft.claims[twins[0].positions[0]], twins[0].value or 0))
    return [proposal for proposal in found if proposal.text]


def _one_for_each_definition(draft: Draft, proposals: list[Proposal]) -> tuple[list[Proposal], list[Refusal]]:
    """A macro is corrected once, where it is defined, and only if none of its uses wants another value."""
    by_span: dict[Span | int, list[Proposal]] = defaultdict(list)
    for proposal in proposals:
        by_span[proposal.span or proposal.positions[0]].append(proposal)
    true = {
        claim.number.span for claim in draft.claims.values() if claim.status == "MATCH" and not claim.weak
    }
    merged, refused = [], []
    for span, uses in by_span.items():
        if span in true or len({use.text for use in uses}) > 1:
            refused += [Refusal(edit=use.edit, cause="its macro also prints another result") for use in uses]
        else:
            merged.append(uses[0])
    return merged, refused
