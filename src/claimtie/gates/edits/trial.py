"""Tries edits on a draft, and keeps those that do what they say and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass, field

from claimtie.gates.edits.corrections import misread
from claimtie.gates.edits.draft import Draft, Proposal
from claimtie.gates.edits.latex import Compiler
from claimtie.gates.edits.marks import misplaced
from claimtie.schema.errors import UnreadableError

MOST_TRIALS = 24  # each traces and compiles the paper; enough to single out two bad edits among 64
OWN_CHECKS: dict[str, Callable[[Draft, Proposal], str | None]] = {"correction": misread, "mark": misplaced}


@dataclass
class Trial:
    draft: Draft
    accepted: list[Proposal] = field(default_factory=list)
    refused: dict[Proposal, str] = field(default_factory=dict)
    """With the cause of each."""

    def refuse(self, proposals: list[Proposal], cause: str) -> None:
        self.refused |= dict.fromkeys(proposals, cause)


def try_edits(before: Draft, proposals: list[Proposal], compiler: Compiler) -> Trial:
    """`proposals` are of one kind. A batch that does harm is halved until the edit to blame is found."""
    if not before.is_editable:
        return Trial(before, proposals)
    trial = Trial(before)
    pending = [_apart(proposals, trial)]
    for _ in range(MOST_TRIALS):
        if not (pending := [batch for batch in pending if batch]):
            break
        batch = pending.pop()
        kind = batch[0].edit.kind
        after = before.edited([*trial.accepted, *batch])
        harm = _damage(before, after, kind)
        faults = {} if harm else _own_faults(after, batch)
        if faults:
            trial.refused |= faults
            pending.append([proposal for proposal in batch if proposal not in faults])
        elif not (harm := harm or _new_bare_number(before, after, kind) or compiler.objection(after)):
            trial.draft, trial.accepted = after, [*trial.accepted, *batch]
        elif len(batch) == 1:
            trial.refuse(batch, harm)
        else:
            pending += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
    trial.refuse(
        [proposal for batch in pending for proposal in batch], "too many other edits failed their checks"
    )
    return trial


def _apart(proposals: list[Proposal], trial: Trial) -> list[Proposal]:
    """Without those that overlap an earlier one, as a footnote does its sentence."""
    kept = []
    ends: dict[str, int] = {}
    for proposal in sorted(proposals, key=lambda proposal: proposal.span.start if proposal.span else 0):
        if proposal.span and proposal.span.start >= ends.get(proposal.span.file, 0):
            ends[proposal.span.file] = proposal.span.end
            kept.append(proposal)
        else:
            trial.refuse([proposal], "it overlaps another edit")
    return kept


def _own_faults(after: Draft, batch: list[Proposal]) -> dict[Proposal, str]:
    check = OWN_CHECKS.get(batch[0].edit.kind)
    return {proposal: fault for proposal in batch if check and (fault := check(after, proposal))}


def _damage(before: Draft, after: Draft, kind: str) -> str | None:
    try:
        after.contents()
    except UnreadableError as error:
        return str(error)
    if after.project.manuscript is None:
        return "the paper could no longer be read"
    if kind != "rewrite" and len(after.numbers) != len(before.numbers):
        return "it would split or join numbers"
    if kind == "mark" and [n.text for n in after.numbers] != [n.text for n in before.numbers]:
        return "the mark would change how a number reads"
    return None


def _new_bare_number(before: Draft, after: Draft, kind: str) -> str | None:
    if kind == "rewrite" and _bare(after) > _bare(before):
        return "it leaves a number with neither a source nor a mark"
    return None


def _bare(draft: Draft) -> int:
    return sum(claim.status != "MATCH" and not claim.number.marked for claim in draft.claims.values())
