"""What the dashboard shows."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimtie.reports import first_screen
from claimtie.reports.html.paper import Block, paper_blocks
from claimtie.schema.finding import Location
from claimtie.schema.report import Report


class Measure(BaseModel):
    """One bar pair of V1 against V2. `most` is the end of its scale, and None means not measured."""

    label: str
    before: float | None
    after: float | None
    most: float = 100
    unit: str = ""


class Change(BaseModel):
    place: str
    before: str
    after: str
    reason: str


class FindingView(BaseModel):
    tags: list[str]
    chain: list[Location]


class ProjectPage(BaseModel):
    name: str
    report: Report | None
    error: str = ""
    """Why there is no report."""
    findings: list[FindingView] = []
    """In the order of the report's findings."""
    headlines: list[str] = []
    headline_tally: str = ""
    coverage: list[tuple[str, str]] = []
    paper: list[Block] = []
    own_score: float | None = None
    reviewer_score: float | None = None
    """Both out of 100."""
    measures: list[Measure] = []
    changes: list[Change] = []


class Case(BaseModel):
    """One row of a benchmark's case explorer. `project` names a page of the same dashboard."""

    project: str
    outcome: Literal["TP", "FP", "TN", "FN"]
    expected: str
    found: str
    stage: str = ""


class Dashboard(BaseModel):
    schema_version: Literal[1] = 1
    title: str = "claimtie"
    projects: list[ProjectPage]
    cases: list[Case] = []


def project_page(root: Path, report: Report, name: str | None = None) -> ProjectPage:
    headlines = first_screen.headline_claims(report)
    return ProjectPage(
        name=name or root.resolve().name,
        report=report,
        findings=[
            FindingView(tags=first_screen.tags(finding), chain=first_screen.chain(finding))
            for finding in report.findings
        ],
        headlines=[claim.id for claim in headlines[: first_screen.HEADLINE_CLAIMS]],
        headline_tally=first_screen.impact_tally(headlines),
        coverage=first_screen.coverage_lines(report),
        paper=paper_blocks(root, report),
        own_score=report.own_score,
        reviewer_score=report.review.rubric.total if report.review.rubric else None,
    )
