"""Gives each contradicted number the stored value, where that value can be trusted."""

from collections import defaultdict

from claimtie.gates.edits.ambiguity import ambiguity
from claimtie.gates.edits.doubts import Doubts
from claimtie.gates.edits.draft import Draft, Proposal
from claimtie.gates.edits.printing import reprint
from claimtie.gates.provenance.binding import Binding
from claimtie.schema.heal import Edit
from claimtie.schema.manuscript import Span

TURNS_ROUND = "the stored results point the other way, so the words must change too"


def propose_corrections(
    draft: Draft, v1: Draft, doubts: Doubts
) -> tuple[list[Proposal], dict[Proposal, str]]:
    """Those to try, and those that must not be made, each with its cause."""
    proposals, refused = [], {}
    for place, claim in draft.claims.items():
        if claim.status == "MISMATCH" and claim.expected is not None:
            turned = _turns_round(claim)
            words_carry_sign = turned and claim.number.text[0] not in "+-−"
            proposal = _correction(
                draft, place, claim, abs(claim.expected) if words_carry_sign else claim.expected
            )
            cause = doubts.against(place, claim) or _why_kept(claim, v1.claims.get(place))
            cause = cause or ambiguity(claim, draft.claims.values())
            if cause or turned or not proposal.text:
                refused[proposal] = cause or (
                    TURNS_ROUND if turned else "it cannot be printed in the paper's format"
                )
            else:
                proposals.append(proposal)
    merged, clashing = _one_for_each_definition(draft, proposals)
    return merged, refused | clashing


def misread(after: Draft, proposal: Proposal) -> str | None:
    """Why a correction does not hold when the edited paper is read and traced again."""
    for place in proposal.positions:
        number, claim = after.numbers[place], after.claims.get(place)
        if proposal.value is None or abs(number.value - proposal.value) > number.step * 0.501:
            return "it does not read back as the stored value"
        if claim is None or claim.status != "MATCH" or claim.weak:
            return "the corrected number would not be traced to the stored value"
    return None


def _why_kept(claim: Binding, in_v1: Binding | None) -> str | None:
    if in_v1 and in_v1.status == "MATCH" and not in_v1.weak:
        return "it was traced until other numbers were corrected"
    return "it is already marked: remove the mark to have it corrected" if claim.number.marked else None


def _turns_round(claim: Binding) -> bool:
    """Whether a gain is in truth a loss, so that new digits alone would leave the sentence false."""
    if claim.fault == "direction" or (claim.computed and claim.computed.flips):
        return True
    if claim.computed or claim.reading.signed or claim.value is None:
        return False
    return claim.value.amount * claim.number.value < 0


def _correction(draft: Draft, place: int, claim: Binding, value: float) -> Proposal:
    """Its text is empty if the value cannot be printed as the number is."""
    number = claim.number
    printable = number.span or not draft.is_editable
    source = draft.source(number.span) if number.span else number.text
    text = reprint(source, number, value) if printable else None
    edit = Edit(
        kind="correction",
        place=claim.place,
        before=number.text,
        after=reprint(number.text, number, value) or f"{value:.4g}",
        reason=claim.reason,
        source=claim.value.source if claim.value else None,
    )
    return Proposal(edit, number.span, "" if text in (None, source) else text or "", [place], value)


def _one_for_each_definition(
    draft: Draft, proposals: list[Proposal]
) -> tuple[list[Proposal], dict[Proposal, str]]:
    """A macro is corrected once, where it is defined, and only if none of its uses wants another value."""
    by_span: dict[Span | int, list[Proposal]] = defaultdict(list)
    for proposal in proposals:
        by_span[proposal.span or proposal.positions[0]].append(proposal)
    true = {
        claim.number.span for claim in draft.claims.values() if claim.status == "MATCH" and not claim.weak
    }
    merged: list[Proposal] = []
    refused: dict[Proposal, str] = {}
    for span, uses in by_span.items():
        if span in true or len({use.text for use in uses}) > 1:
            refused |= dict.fromkeys(uses, "its macro also prints another result")
        else:
            merged.append(uses[0])
    return merged, refused
