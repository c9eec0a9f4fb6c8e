"""Whether a project's last audit still describes it."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimtie.agents.executor import collect
from claimtie.readers.fingerprint import input_hashes
from claimtie.schema.claim import Impact
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.finding import NextStep, Verdict
from claimtie.schema.report import Report
from claimtie.store.last_report import is_authentic, report_file
from claimtie.store.versioned import load

TAGS = {"supported": "", "needs_qualifier": "[INTEGRITY: WARN]", "unsupported": "[INTEGRITY CONCERN]"}


class TaggedClaim(BaseModel):
    id: str
    file: str
    line: int
    text: str
    impact: Impact
    tag: str


class Status(BaseModel):
    schema_version: Literal[1] = 1
    status: Literal["current", "stale", "absent"]
    reason: str
    changed: list[str] = []
    date: str | None = None
    overall_verdict: Verdict | None = None
    next_step: NextStep | None = None
    claims: list[TaggedClaim] = []


def audit_status(root: Path) -> Status:
    if not root.is_dir():
        raise ClaimtieError(f"{root} is not a folder")
    path = report_file(root)
    if path is None:
        return Status(status="absent", reason="No audit has been run.")
    if not is_authentic(path):
        return Status(status="stale", reason=f"{path.name} was edited, or written on another machine.")
    report = load(path, Report)
    changed = _changed_files(root, report)
    return Status(
        status="stale" if changed else "current",
        reason="Files changed since the audit." if changed else "No input has changed since the audit.",
        changed=changed,
        date=report.date,
        overall_verdict=report.overall_verdict,
        next_step=report.next_step,
        claims=[TaggedClaim(**claim.model_dump(), tag=TAGS[claim.impact]) for claim in report.claims],
    )


def _changed_files(root: Path, report: Report) -> list[str]:
    paper = report.manuscript if report.manuscript and (root / report.manuscript).is_file() else None
    try:
        now = input_hashes(root, collect(root, paper))
    except ClaimtieError:
        now = {}
    return sorted({file for file, _ in now.items() ^ report.input_hashes.items()})
