"""Code decides the verdict: the worst finding of each check, then the worst check."""

from collections import Counter
from datetime import UTC, datetime
from importlib.metadata import version

from pydantic import BaseModel

from claimtie.gates.audit import GateResult
from claimtie.gates.verdict.advice import advise
from claimtie.gates.verdict.findings import settle, with_impact
from claimtie.schema.finding import Check, Finding, verdict_of
from claimtie.schema.inventory import Inventory
from claimtie.schema.report import CHECKS, Baseline, CheckResult, Checks, Coverage, Report, what_is_unfinished
from claimtie.schema.review import Review
from claimtie.schema.run import Rerun


class Accepted(BaseModel):
    """What the user has already accepted: waivers' reasons by finding id, and the ids in a baseline."""

    waivers: dict[str, str] = {}
    baseline: Baseline | None = None
    baseline_ids: list[str] = []


def decide(
    *,
    inventory: Inventory,
    hashes: dict[str, str],
    gates: GateResult,
    review: Review,
    run: Rerun | None,
    further_findings: list[Finding],
    executor: str | None,
    accepted: Accepted,
) -> Report:
    findings = settle(
        [*gates.findings, *further_findings], gates.claims, accepted.waivers, accepted.baseline_ids
    )
    coverage = _coverage(inventory, gates)
    verdict = verdict_of(findings)
    complete = review.independent and not coverage.unread and not what_is_unfinished(review, run)
    if verdict == "pass" and not complete:
        verdict = "warn"
    next_step, reason = advise(findings, inventory, coverage, review, run)
    checks = {name: _check_result(check, findings, review) for check, (name, _) in CHECKS.items()}
    return Report(
        date=datetime.now(UTC).date().isoformat(),
        auditor=f"claimtie {version('claimtie')}",
        overall_verdict=verdict,
        integrity_status=verdict,
        next_step=next_step,
        reason=reason,
        manuscript=inventory.manuscript,
        manuscript_reason=inventory.manuscript_reason,
        executor=executor,
        checks=Checks(eval_type=gates.eval_type or review.eval_type or "unknown", **checks),
        coverage=coverage,
        review=review,
        run=run,
        baseline=accepted.baseline,
        own_score=gates.own_score,
        claims=with_impact(gates.claims, findings),
        findings=findings,
        writers=gates.writers,
        input_hashes=hashes,
    )


def _check_result(check: Check, findings: list[Finding], review: Review) -> CheckResult:
    own = [finding for finding in findings if finding.check == check and finding.counts]
    if own:
        more = f" ({len(own) - 1} more)" if own[1:] else ""
        return CheckResult(status=verdict_of(own), details=f"{own[0].message}{more}")
    if review.independent:
        return CheckResult(status="pass", details="No finding.")
    if check == "G":
        return CheckResult(status="warn", details="Not judged: only an independent reviewer checks this.")
    return CheckResult(status="pass", details="No finding; not independently reviewed.")


def _coverage(inventory: Inventory, gates: GateResult) -> Coverage:
    statuses = Counter(claim.status for claim in gates.claims)
    return Coverage(
        traced=statuses["MATCH"],
        weak=sum(claim.status == "MATCH" and claim.weak for claim in gates.claims),
        contradicted=statuses["MISMATCH"],
        untraceable=statuses["UNTRACEABLE"],
        files=len(inventory.readable()),
        unread=sorted(set(gates.unread), key=lambda unread: unread.file),
        skipped=inventory.skipped,
    )
