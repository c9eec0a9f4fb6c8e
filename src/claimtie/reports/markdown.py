"""EXPERIMENT_AUDIT.md: the first screen, then the sections that ARIS reads."""

from collections.abc import Iterable, Iterator

from claimtie.reports import first_screen
from claimtie.reports.text import markdown_text as text
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, Location
from claimtie.schema.report import CHECKS, CheckResult, Report


def render(report: Report) -> str:
    parts = (_first_screen, _checks, _actions, _claims, _unread)
    return "\n\n".join(block for part in parts for block in part(report)) + "\n"


def summary(report: Report) -> str:
    return "\n\n".join(_first_screen(report)) + "\n"


def _first_screen(report: Report) -> Iterator[str]:
    yield "# Experiment Audit"
    yield f"## Overall Verdict: {report.overall_verdict.upper()}"
    yield f"**Next step: {report.next_step}.** {text(report.reason)}"
    if worst := first_screen.worst_findings(report):
        yield "### Worst findings"
        yield "\n".join(_finding(finding, first_screen.chain(finding)) for finding in worst)
    if claims := first_screen.headline_claims(report):
        yield f"### Headline claims: {first_screen.impact_tally(claims)}"
        yield _claim_table(claims[: first_screen.HEADLINE_CLAIMS])
    yield "### Coverage"
    lines = [*first_screen.coverage_lines(report), ("Auditor", f"{report.auditor}, {report.date}")]
    yield "\n".join(f"- **{label}:** {text(sentence)}" for label, sentence in lines)
    yield f"## Integrity Status: {report.integrity_status}"


def _checks(report: Report) -> Iterator[str]:
    yield "## Checks"
    for check in sorted([*CHECKS, "F"]):
        findings = [finding for finding in report.findings if finding.check == check]
        if check == "F":
            yield f"### F. Evaluation type: {report.checks.eval_type}"
        else:
            name, title = CHECKS[check]
            result: CheckResult = getattr(report.checks, name)
            yield f"### {check}. {title}: {result.status.upper()}"
            if not any(finding.counts for finding in findings):
                yield text(result.details)
        if findings:
            yield "\n".join(_finding(finding, finding.locations) for finding in findings)


def _finding(finding: Finding, places: list[Location]) -> str:
    tags = text(", ".join([*first_screen.tags(finding), f"id {finding.id}"]))
    lines = [f"- **{finding.severity}: {text(finding.rule)}** ({tags}). {text(finding.message)}"]
    for place in places:
        role = f" ({text(place.role)})" if place.role else ""
        lines.append(f"  - {text(str(place))}{role}{f': {text(place.quote)}' if place.quote else ''}")
    return "\n".join(lines)


def _actions(report: Report) -> Iterator[str]:
    yield "## Action Items"
    items = [
        f"{number}. {text(finding.remedy or finding.message)}"
        + (f" ({text(str(finding.locations[0]))})" if finding.locations else "")
        for number, finding in enumerate((found for found in report.findings if found.counts), start=1)
    ]
    yield "\n".join(items) or "None."


def _claims(report: Report) -> Iterator[str]:
    yield "## Claim Impact"
    yield _claim_table(report.claims) if report.claims else "No result numbers."


def _claim_table(claims: Iterable[Claim]) -> str:
    rows = ["| Claim | Number | Place | Words | Status | Impact | Source |", "|---|---|---|---|---|---|---|"]
    for claim in claims:
        source = "".join(f"{best.file} {best.locator} = {best.value:.6g}" for best in claim.sources[:1])
        status = f"{claim.status} (weak)" if claim.weak else claim.status
        cells = (claim.id, claim.text, str(claim.location), claim.context, status, claim.impact, source)
        rows.append(f"| {' | '.join(map(text, cells))} |")
    return "\n".join(rows)


def _unread(report: Report) -> Iterator[str]:
    if report.coverage.unread:
        yield "## Unread Files"
        yield "\n".join(f"- {text(unread.file)}: {text(unread.reason)}" for unread in report.coverage.unread)
