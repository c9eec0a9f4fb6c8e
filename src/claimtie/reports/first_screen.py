"""What stands at the top of every report, as plain text for each format to dress."""

from collections import Counter

from claimtie.reports.text import counted, one_line
from claimtie.schema.claim import Claim
from claimtie.schema.finding import PAPER_ROLE, Finding, Location
from claimtie.schema.report import Coverage, Report
from claimtie.schema.review import Review

WORST_FINDINGS = 3
HEADLINE_CLAIMS = 6  # with three findings, what a 50-line terminal holds
CHAIN_LINKS = 4
IMPACT_WORDS = {
    "unsupported": "unsupported",
    "needs_qualifier": "needs a qualifier",
    "supported": "supported",
}


def worst_findings(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.counts][:WORST_FINDINGS]


def chain(finding: Finding) -> list[Location]:
    """A few places that tell the story: the first ones of each role, from the paper back to the code."""
    by_role: dict[str, list[Location]] = {}
    for place in finding.locations:
        by_role.setdefault(place.role, []).append(place)
    each = max(1, CHAIN_LINKS // max(1, len(by_role)))
    groups = list(by_role.values())
    if groups and groups[-1][0].role == PAPER_ROLE:
        groups.reverse()
    return [place for places in groups for place in places[:each]]


def words_around(claim: Claim, width: int) -> str:
    """The stretch of a claim's context that holds its number."""
    start = min(claim.context.find(claim.text) - width // 2, len(claim.context) - width)
    return one_line(f"…{claim.context[start + 1 :]}" if start > 0 else claim.context, width)


def tags(finding: Finding) -> list[str]:
    marks = {
        f"by {finding.reviewer or 'the reviewer'}": finding.origin == "reviewer",
        "unverified": not finding.verified,
        "in the baseline": finding.in_baseline,
        f"waived: {finding.waiver}": finding.waiver is not None,
    }
    touched = [counted(len(finding.claims), "claim")] if finding.claims else []
    return [f"check {finding.check}", *touched, *(mark for mark, holds in marks.items() if holds)]


def headline_claims(report: Report) -> list[Claim]:
    """The least supported first. A paper with no abstract or main table is all headline."""
    claims = [claim for claim in report.claims if claim.headline] or report.claims
    return sorted(claims, key=lambda claim: list(IMPACT_WORDS).index(claim.impact))


def impact_tally(claims: list[Claim]) -> str:
    impacts: Counter[str] = Counter(claim.impact for claim in claims)
    phrases = {**IMPACT_WORDS, "needs_qualifier": "in need of a qualifier"}
    return ", ".join(f"{impacts[impact]} {phrase}" for impact, phrase in phrases.items() if impacts[impact])


def number_tally(coverage: Coverage) -> str:
    traced = f"{coverage.traced} traced" + (f" ({coverage.weak} by value alone)" if coverage.weak else "")
    return f"{traced}, {coverage.contradicted} contradicted, {coverage.untraceable} untraceable"


def coverage_lines(report: Report) -> list[tuple[str, str]]:
    """Pairs of a label and a sentence."""
    coverage = report.coverage
    manuscript = report.manuscript_reason
    lines = [("Manuscript", f"{report.manuscript} ({manuscript})" if report.manuscript else manuscript)]
    if report.manuscript:
        lines.append(("Numbers", number_tally(coverage)))
    skipped = f"; skipped {', '.join(coverage.skipped)}" if coverage.skipped else ""
    lines.append(("Files", f"{coverage.files} collected, {len(coverage.unread)} unread{skipped}"))
    lines += review_lines(report.review)
    if report.run:
        lines.append(("Rerun", f"{report.run.status}: {report.run.reason}"))
    if report.baseline:
        known = counted(sum(finding.in_baseline for finding in report.findings), "finding")
        provisional = "; provisional, as its hash is not pinned" if report.baseline.provisional else ""
        lines.append(("Baseline", f"{report.baseline.file} holds {known}{provisional}"))
    lines += [
        ("Waived", f"{finding.rule} ({finding.severity}): {finding.waiver}")
        for finding in report.findings
        if finding.waiver is not None
    ]
    return lines


def review_lines(review: Review) -> list[tuple[str, str]]:
    state = review.status if review.requested else "none"
    provisional = " (provisional)" if review.provisional else ""
    lines = [("Review", f"{state}{provisional}: {review.reason}")]
    if review.usage.input_tokens:
        lines.append(("Cost", _cost(review)))
    if review.unread:
        names = ", ".join(unread.file for unread in review.unread[:3])
        lines.append(("Not reviewed", f"{counted(len(review.unread), 'file')}, wholly or in part: {names}"))
    lines += [("To pin", f"{one.source_hash} ({one.spec})") for one in review.opinions if one.provisional]
    for split in review.disagreements:
        sides = ", ".join(f"{spec} says {status}" for spec, status in split.statuses.items())
        lines.append(("Disagreement", f"on check {split.check}, {sides}"))
    lines += [("Earlier", f"{past.verdict} by {past.model} on {past.date}") for past in review.earlier]
    return lines + [("Notice", notice) for notice in review.notices]


def _cost(review: Review) -> str:
    usage = review.usage
    about = "about " if usage.estimated else ""
    price = "no price known" if usage.cost is None else f"${usage.cost:.2f}"
    paid = (
        "; nothing paid this time"
        if all(one.stored or one.source == "replay" for one in review.opinions)
        else ""
    )
    return f"{about}{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out, {price}{paid}"
