"""The nodes of the heal graph."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

from claimtie import providers
from claimtie.agents import refiner
from claimtie.gates.edits import patches, rewrites, scores
from claimtie.gates.edits.corrections import propose_corrections
from claimtie.gates.edits.doubts import Doubts
from claimtie.gates.edits.draft import Draft, Proposal
from claimtie.gates.edits.flagged import Flagged, flagged_sentences, to_read_again
from claimtie.gates.edits.latex import Compiler
from claimtie.gates.edits.marks import propose_marks
from claimtie.gates.edits.trial import try_edits
from claimtie.gates.self_score import own_score
from claimtie.graph import audit
from claimtie.graph.heal.audits import audit_edited, audit_original
from claimtie.readers.project import Project
from claimtie.reports.heal import write_proposal, write_record
from claimtie.reports.text import counted
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.finding import Finding
from claimtie.schema.heal import Edit, Healing, HealOptions, OwnScore, Patch, Refusal, Version
from claimtie.schema.model import AwaitingReply, ModelError, ReplayError
from claimtie.schema.report import Report
from claimtie.store.backups import replace_files
from claimtie.store.hashes import hash_bytes

MOST_PASSES = 5  # a cell, the gain computed from it, the sentence that repeats the gain, and two to spare
MOST_ROUNDS = 2  # the refiner's answer, and one chance to mend what the checks refuse


@dataclass
class Work:
    """One paper's healing, as far as it has come."""

    v1: Draft
    draft: Draft
    before: Report
    doubts: Doubts
    compiler: Compiler
    own_score: OwnScore | None
    own_findings: list[Finding]
    corrected: dict[int, Edit] = field(default_factory=dict)
    uncorrected: dict[int, Refusal] = field(default_factory=dict)
    """Both by the position of the number."""
    edits: list[Edit] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    refiner: str = "none named, so no wording was changed"
    unfinished: str | None = None


class State(TypedDict, total=False):
    work: Work
    round: int
    marked: Draft
    """The draft that the flagged sentences were cut from."""
    open: list[Flagged]
    faults: list[patches.CodeFault]
    answer: refiner.Refinement
    rewrites: dict[str, Proposal]
    objections: dict[str, Refusal]
    healing: Healing


@dataclass(frozen=True)
class Steps:
    auditor: audit.Steps
    options: HealOptions

    def audit(self, state: State) -> State:
        collected = self.auditor.collect({})
        project = Project(self.auditor.root, collected["inventory"])
        if project.manuscript is None:
            unread = (one.reason for one in project.unread if one.file == project.inventory.manuscript)
            cause = next(unread, project.inventory.manuscript_reason)
            raise ClaimtieError(f"there is no manuscript to heal ({cause}): name one with --paper")
        for file in project.manuscript.files:
            collected["hashes"].setdefault(file, hash_bytes(project.folder.content(file)))
        own, own_findings = own_score(project, self.options.self_score)
        self.auditor.progress("Auditing the paper")
        v1 = Draft(project)
        before = audit_original(self.auditor, collected, v1, own_findings)
        return {"work": Work(v1, v1, before, Doubts.of(before, v1), Compiler(v1), own, own_findings)}

    def correct(self, state: State) -> State:
        """In passes, since a corrected cell may show what is wrong with the numbers that follow from it."""
        self.auditor.progress("Correcting numbers")
        work = state["work"]
        for _ in range(MOST_PASSES if work.draft.is_editable else 1):
            proposals, refused = propose_corrections(work.draft, work.v1, work.doubts)
            fresh = [proposal for proposal in proposals if proposal.positions[0] not in work.corrected]
            trial = try_edits(work.draft, fresh, work.compiler)
            work.draft = trial.draft
            for proposal, cause in (refused | trial.refused).items():
                work.uncorrected.setdefault(proposal.positions[0], proposal.refused(cause))
            work.corrected |= {proposal.positions[0]: proposal.edit for proposal in trial.accepted}
            if not trial.accepted:
                break
        work.uncorrected = {at: one for at, one in work.uncorrected.items() if at not in work.corrected}
        work.edits += work.corrected.values()
        work.refused += work.uncorrected.values()
        return {}

    def mark(self, state: State) -> State:
        self.auditor.progress("Marking unsupported numbers")
        work = state["work"]
        listed = () if work.draft.is_editable else work.corrected
        marks = propose_marks(work.draft, work.doubts, work.uncorrected, listed)
        trial = try_edits(work.draft, marks, work.compiler)
        work.draft = trial.draft
        work.edits += [proposal.edit for proposal in trial.accepted]
        work.refused += [proposal.refused(cause) for proposal, cause in trial.refused.items()]
        return {}

    def flag(self, state: State) -> State:
        work = state["work"]
        findings = work.before.findings
        flagged = flagged_sentences(work.draft, work.doubts, work.corrected, work.uncorrected, findings)
        nothing: State = {"open": [], "faults": [], "round": 0}
        if self.options.refiner is None:
            work.notices += [to_read_again(flagged)] if flagged else []
            return nothing
        if work.before.review.status == "AWAITING_REPLY":
            work.refiner = "not asked until the review of V1 is in"
            return nothing
        work.refiner = "not asked, as no sentence or code called for it"
        if left_out := flagged[refiner.MOST_SENTENCES :]:
            work.notices.append(
                f"{counted(len(left_out), 'flagged sentence')} went unread by the refiner, past its limit"
            )
        faults = patches.code_faults(work.v1.project, findings)
        return {"open": flagged[: refiner.MOST_SENTENCES], "faults": faults, "round": 0, "marked": work.draft}

    def next_round(self, state: State) -> Literal["refine", "audit_again"]:
        wanted = state["open"] or state["faults"]
        return "refine" if wanted and state["round"] < MOST_ROUNDS else "audit_again"

    def refine(self, state: State) -> State:
        work, first = state["work"], state["round"] == 0
        self.auditor.progress(f"Asking the refiner: {self.options.refiner}")
        reviewers = [opinion.model for opinion in work.before.review.opinions if opinion.model]
        try:
            with providers.session(self.options) as session:
                outcome = refiner.refine(
                    providers.open_model(self.options.refiner, session, refiner.ROLE, avoid=reviewers),
                    state["open"],
                    state["faults"],
                    state.get("objections", {}),
                    latex=work.draft.is_latex,
                    inputs=[work.before.input_hashes, state["round"]],
                )
        except (AwaitingReply, ModelError, ReplayError) as error:
            if first and isinstance(error, ReplayError):
                raise
            if first:
                work.refiner, work.unfinished = str(error), f"the refiner did not finish ({error})"
            else:
                work.notices.append(
                    f"a second round may mend the refused rewrites, but did not finish: {error}"
                )
            return {"answer": refiner.Refinement(rewrites=[]), "round": MOST_ROUNDS}
        refiner.require_other_family(outcome.last.model, reviewers, answered=True)
        work.refiner = f"{outcome.last.model} ({outcome.last.source})"
        work.notices += [notice for notice in session.notices if notice not in work.notices]
        return {"answer": outcome.answer, "round": state["round"] + 1}

    def check(self, state: State) -> State:
        """Every round's rewrites are tried on the marked draft, to which their spans refer."""
        self.auditor.progress("Checking the refiner's edits")
        work, marked = state["work"], state["marked"]
        self._check_fixes(state)
        asked = {sentence.id: sentence for sentence in state["open"]}
        standing, objections = state.get("rewrites", {}), dict(state.get("objections", {}))
        for rewrite in state["answer"].rewrites:
            if (sentence := asked.get(rewrite.id)) is None:
                work.notices.append(
                    f"the refiner rewrote a sentence that was not flagged ({rewrite.id[:20]}); ignored"
                )
                continue
            proposal = rewrites.propose_rewrite(marked, sentence, rewrite.text, rewrite.reason)
            objections.pop(sentence.id, None)
            if cause := rewrites.objection(sentence, proposal.text, latex=marked.is_latex):
                objections[sentence.id] = proposal.refused(cause)
            elif proposal.text.split() != sentence.source.split():
                standing[sentence.id] = proposal
        trial = try_edits(marked, list(standing.values()), work.compiler)
        for name, proposal in list(standing.items()):
            if proposal in trial.refused:
                objections[name] = standing.pop(name).refused(trial.refused[proposal])
        work.draft = trial.draft
        still_open = [sentence for sentence in state["open"] if sentence.id in objections]
        return {"rewrites": standing, "objections": objections, "open": still_open, "faults": []}

    @staticmethod
    def _check_fixes(state: State) -> None:
        work = state["work"]
        for fix in state["answer"].fixes:
            try:
                work.patches.append(patches.patch(work.v1.project, state["faults"], **fix.model_dump()))
            except ClaimtieError as error:
                work.notices.append(f"a suggested fix to {fix.file[:100]} was dropped: {error}")

    def audit_again(self, state: State) -> State:
        self.auditor.progress("Auditing the edited paper")
        work = state["work"]
        reworded = [proposal.edit for proposal in state.get("rewrites", {}).values()]
        v1, v2, before = work.v1, work.draft, work.before
        report = before if v2 is v1 else audit_edited(self.auditor, before, v2, work.own_findings)
        withdrawn = sum(map(rewrites.withdrawn, reworded))
        after = scores.scores(report, v2, v1, work.own_score, withdrawn, work.uncorrected.values())
        true, spoiled = len(scores.verified(before, v1)), scores.over_corrected(before, v1, v2)
        refused = [one for one in work.refused if not any(rewrites.settles(e, one.edit) for e in reworded)]
        healing = Healing(
            diff=v2.diff(),
            edits=sorted([*work.edits, *reworded], key=_in_reading_order),
            refused=[*refused, *state.get("objections", {}).values()],
            patches=work.patches,
            refiner=work.refiner,
            latex=work.compiler.statement,
            notices=work.notices,
            unfinished=work.unfinished
            or _unfinished_review(before, "V1")
            or _unfinished_review(report, "V2"),
            own_score=work.own_score,
            verified_claims=true,
            over_corrected=spoiled,
            over_correction_rate=scores.share(spoiled, true),
            before=Version(scores=scores.scores(before, v1, v1, work.own_score), report=before),
            after=Version(scores=after, report=report) if v1.is_editable else None,
        )
        return {"healing": healing}

    def report(self, state: State) -> State:
        work, healing, root, out = state["work"], state["healing"], self.auditor.root, self.options.out
        if out:
            write_proposal(out, root, healing)
        if self.options.apply and healing.diff and not healing.unfinished:
            backups = out / "backup" if out and out != root else root
            kept = replace_files(root, work.draft.contents(), work.before.input_hashes, backups)
            healing.applied, healing.backups = True, [str(path) for path in kept]
            if out:
                write_record(out, healing)
        return {}


def _in_reading_order(edit: Edit) -> tuple[str, int, int]:
    return edit.place.file, edit.place.page or 0, edit.place.line or 0


def _unfinished_review(report: Report, version: str) -> str | None:
    review = report.review
    if review.requested and review.rubric is None:
        return f"the review of {version} did not finish ({review.reason})"
    return None
