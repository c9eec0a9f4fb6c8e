"""One table over many audited projects."""

from typing import Literal

from pydantic import BaseModel

from claimtie.schema.finding import NEXT_STEPS, NextStep, Verdict
from claimtie.schema.report import Report


class Row(BaseModel):
    project: str
    path: str
    verdict: Verdict | Literal["error"]
    next_step: NextStep | None = None
    fails: int = 0
    warnings: int = 0
    traced: int = 0
    contradicted: int = 0
    untraceable: int = 0
    unread: int = 0
    review: str = ""
    worst: str = ""
    """The worst finding, or why there is no report."""

    @classmethod
    def of(cls, project: str, path: str, report: Report) -> "Row":
        counted = [finding for finding in report.findings if finding.counts]
        fails = sum(finding.severity == "fail" for finding in counted)
        return cls(
            project=project,
            path=path,
            verdict=report.overall_verdict,
            next_step=report.next_step,
            fails=fails,
            warnings=len(counted) - fails,
            traced=report.coverage.traced,
            contradicted=report.coverage.contradicted,
            untraceable=report.coverage.untraceable,
            unread=len(report.coverage.unread),
            review=report.review.status,
            worst=counted[0].message if counted else "",
        )

    @property
    def urgency(self) -> tuple[int, ...]:
        """How much it needs a person: proved faults, then what could not be audited, then doubts."""
        verdict = ("pass", "warn", "error", "fail").index(self.verdict)
        step = NEXT_STEPS.index(self.next_step or "use")
        return verdict, step, self.fails, self.contradicted, self.warnings


class Batch(BaseModel):
    schema_version: Literal[1] = 1
    projects: list[Row]
    """The most urgent first."""
