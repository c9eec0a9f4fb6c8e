"""The audit's result. Every output format is drawn from it."""

from typing import Literal

from pydantic import BaseModel

from claimtie.schema.claim import Claim
from claimtie.schema.finding import Check, Finding, Location, NextStep, Verdict
from claimtie.schema.inventory import Unread
from claimtie.schema.review import Review
from claimtie.schema.run import Rerun

CHECKS: dict[Check, tuple[str, str]] = {
    "A": ("gt_provenance", "Ground truth"),
    "B": ("score_normalization", "Normalisation"),
    "C": ("result_existence", "Results"),
    "D": ("dead_code", "Dead code"),
    "E": ("scope", "Scope"),
    "G": ("method", "Method"),
}
"""The field of `Checks` and the title of each check that has a status. F is a type instead."""


class CheckResult(BaseModel):
    status: Verdict
    details: str


class Checks(BaseModel):
    """Checks A to G, under the names that ARIS reads."""

    gt_provenance: CheckResult
    score_normalization: CheckResult
    result_existence: CheckResult
    dead_code: CheckResult
    scope: CheckResult
    eval_type: str
    method: CheckResult


class Coverage(BaseModel):
    traced: int
    weak: int
    """Of the traced numbers, those that match by value alone."""
    contradicted: int
    untraceable: int
    files: int
    unread: list[Unread]
    skipped: list[str] = []
    """Folders of environments and vendored code."""


class Baseline(BaseModel):
    file: str
    hash: str
    provisional: bool
    """True unless the hash is pinned in the user's own config."""


class Report(BaseModel):
    schema_version: Literal[1] = 1
    date: str
    auditor: str
    overall_verdict: Verdict
    integrity_status: Verdict
    next_step: NextStep
    reason: str
    manuscript: str | None
    manuscript_reason: str
    executor: str | None = None
    checks: Checks
    coverage: Coverage
    review: Review
    run: Rerun | None = None
    baseline: Baseline | None = None
    own_score: float | None = None
    """Out of 100, from the project's review of itself."""
    claims: list[Claim]
    findings: list[Finding]
    """The worst first."""
    writers: dict[str, list[Location]] = {}
    """For each result file, where the code writes it."""
    input_hashes: dict[str, str]

    @property
    def unfinished(self) -> str | None:
        return what_is_unfinished(self.review, self.run)

    def exit_code(self, fail_on: Literal["warn", "fail"] | None) -> int:
        """1 for a new finding at or above `fail_on`, else 3 if a requested step did not finish, else 0."""
        if fail_on is None:
            return 0
        new = {finding.severity for finding in self.findings if finding.counts and not finding.in_baseline}
        return 1 if new & {fail_on, "fail"} else 3 if self.unfinished else 0


def what_is_unfinished(review: Review, run: Rerun | None) -> str | None:
    """A step that the user asked for and that did not finish."""
    if review.requested and review.status != "COMPLETE":
        return f"the review did not finish ({review.reason})"
    if run and run.status in {"BLOCKED", "TIMEOUT"}:
        return f"the rerun did not finish ({run.reason})"
    return None
