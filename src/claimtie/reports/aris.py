"""PAPER_CLAIM_AUDIT.json, the file by which ARIS gates a submission."""

import json
import posixpath
from datetime import UTC, datetime
from typing import Any

from claimtie.reports.first_screen import number_tally
from claimtie.schema.report import Report
from claimtie.store.hashes import short_hash

ARIS_FAMILIES = {
    "anthropic",
    "openai",
    "google",
    "deepseek",
    "minimax",
    "moonshot",
    "qwen",
    "xai",
    "meta",
    "mistral",
}


def paper_claim_audit(report: Report, trace_path: str) -> str:
    """`trace_path` and the hashes' keys resolve from the manuscript's folder."""
    verdict, reason_code = _verdict(report)
    paper_folder = posixpath.dirname(report.manuscript or "") or "."
    audit = {
        "schema_version": 1,
        "audit_skill": "paper-claim-audit",
        "verdict": verdict,
        "reason_code": reason_code,
        "summary": f"Numbers: {number_tally(report.coverage)}. {report.reason}",
        "audited_input_hashes": {
            posixpath.relpath(file, paper_folder): digest for file, digest in report.input_hashes.items()
        },
        "trace_path": trace_path,
        "thread_id": short_hash(report.input_hashes),
        "reviewer_reasoning": report.review.effort or "none",
        "generated_at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        **_reviewer(report),
        "details": {
            "total_claims": len(report.claims),
            "flagged": [
                claim.model_dump(mode="json") for claim in report.claims if claim.impact != "supported"
            ],
        },
    }
    return json.dumps(audit, indent=2, ensure_ascii=False) + "\n"


def _verdict(report: Report) -> tuple[str, str]:
    coverage = report.coverage
    if any(unread.file == report.manuscript for unread in coverage.unread):
        return "BLOCKED", "manuscript_unread"
    if not report.claims:
        return "NOT_APPLICABLE", "no_numeric_claims"
    if any(finding.counts and finding.severity == "fail" and finding.claims for finding in report.findings):
        return "FAIL", "claim_mismatch"
    if coverage.untraceable == len(report.claims):
        return "BLOCKED", "no_raw_evidence"
    if report.review.requested and report.review.status != "COMPLETE":
        return "ERROR", "reviewer_error"
    if any(claim.impact != "supported" for claim in report.claims):
        return "WARN", "unverified_claims"
    if report.overall_verdict == "fail":
        return "WARN", "experiment_audit_failed"
    if coverage.unread:
        return "WARN", "unread_files"
    return ("PASS", "all_numbers_match") if report.review.independent else ("WARN", "no_independent_review")


def _reviewer(report: Report) -> dict[str, Any]:
    """Its model, with all five independence fields or none: ARIS takes a file without them as provisional."""
    finished = [opinion for opinion in report.review.opinions if opinion.status == "COMPLETE"]
    if not finished:
        return {"reviewer_model": "deterministic:claimtie"}
    from claimtie.providers.families import family_of

    ours = family_of(report.executor)
    reviewer = min(finished, key=lambda opinion: opinion.family == ours)
    crossed = ours != reviewer.family
    if not {ours, reviewer.family} <= ARIS_FAMILIES or (crossed and report.review.provisional):
        return {"reviewer_model": reviewer.model}
    return {
        "reviewer_model": reviewer.model,
        "executor_model": report.executor,
        "executor_family": ours,
        "reviewer_family": reviewer.family,
        "review_independence": "cross-family" if crossed else "same-family",
        "acceptance_status": "accepted" if crossed else "provisional",
    }
