"""The audit's result. Every output format is drawn from it."""

from typing import Literal

from pydantic import BaseModel

from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, NextStep
from claimtie.schema.inventory import Unread
from claimtie.schema.review import Review
from claimtie.schema.run import Rerun

Verdict = Literal["pass", "warn", "fail"]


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
    claims: list[Claim]
    findings: list[Finding]
    """The worst first."""
    input_hashes: dict[str, str]
