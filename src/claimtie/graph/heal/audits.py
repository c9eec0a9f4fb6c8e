"""The audits of V1 and V2, by the audit's own steps, on a draft in memory."""

import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from claimtie.gates.audit import run_gates
from claimtie.gates.edits.draft import Draft
from claimtie.gates.edits.scores import still_standing
from claimtie.graph import audit
from claimtie.sandbox.staging import write_files
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.finding import Finding
from claimtie.schema.model import ReplayError
from claimtie.schema.report import Report
from claimtie.schema.review import Review
from claimtie.store.hashes import hash_bytes


def audit_original(
    steps: audit.Steps, collected: audit.State, draft: Draft, further: list[Finding]
) -> Report:
    state = collected.copy()
    state["gates"] = run_gates(draft.project)
    state["gates"].findings += further
    state.update(steps.rerun(state))
    state.update(steps.review(state))
    return steps.verdict(state)["report"]


def audit_edited(steps: audit.Steps, before: Report, draft: Draft, further: list[Finding]) -> Report:
    """The code is as it was, so it is not run again."""
    inventory, gates = draft.project.inventory, run_gates(draft.project)
    hashes = before.input_hashes | {file: hash_bytes(content) for file, content in draft.contents().items()}
    state: audit.State = {"inventory": inventory, "hashes": hashes, "gates": gates, "review": Review()}
    if before.review.status == "AWAITING_REPLY":
        # V1's review may yet change the edits, so a request about these would be wasted.
        state["review"] = before.review
    elif before.review.requested:
        state.update(_review_of_copy(steps, state, draft))
    found = [*gates.findings, *further, *state.pop("review_findings", [])]
    gates.findings = still_standing(before, found, gates.claims, inventory)
    if before.run:
        state["run"] = before.run
    return steps.verdict(state)["report"]


def _review_of_copy(steps: audit.Steps, state: audit.State, draft: Draft) -> audit.State:
    """The reviewer sees V2 as a project of its own, and nothing of V1 or of the edits."""
    with TemporaryDirectory(prefix="claimtie-v2-") as scratch:
        copy = Path(scratch)
        try:
            for file in state["hashes"]:
                (copy / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(steps.root / file, copy / file)
            write_files(copy, draft.contents())
        except OSError as error:
            raise ClaimtieError(f"cannot copy the project for the review of V2: {error}") from error
        try:
            return replace(steps, root=copy).review(state)
        except ReplayError:
            return {
                "review": Review(requested=True, reason="the cassette holds no review of the edited paper")
            }
