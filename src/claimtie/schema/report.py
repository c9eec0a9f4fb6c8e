"""The audit's result. Every output format is drawn from it."""

from typing import Literal

from pydantic import BaseModel

from claimtie.schema.claim import Claim
from claimtie.schema.finding import Check, Finding, NextStep
from claimtie.schema.inventory import Unread
from claimtie.schema.review import Review
from claimtie.schema.run import Rerun

Verdict = Literal["pass", "warn", "fail"]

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
    claims: list[Claim]
    findings: list[Finding]
    """The worst first."""
    input_hashes: dict[str, str]
