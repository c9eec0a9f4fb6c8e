"""The first screen, for a terminal."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from claimtie.reports import first_screen
from claimtie.reports.text import counted, one_line
from claimtie.schema.finding import Finding
from claimtie.schema.report import Report

COLOURS = {
    **dict.fromkeys(("fail", "unsupported"), "red"),
    **dict.fromkeys(("warn", "needs_qualifier"), "yellow"),
    **dict.fromkeys(("pass", "supported"), "green"),
    "note": "blue",
}
QUOTE_WIDTH = 160
UNREAD_SHOWN = 3


def render(report: Report) -> RenderableType:
    verdict = Text.assemble(
        (f" {report.overall_verdict.upper()} ", f"bold reverse {COLOURS[report.overall_verdict]}"),
        "  Next step: ",
        (report.next_step, "bold"),
        f". {report.reason}",
    )
    return Group(verdict, *_findings(report), *_headlines(report), *_coverage(report))


def finding_block(finding: Finding) -> RenderableType:
    title = Text.assemble(
        (finding.severity, f"bold {COLOURS[finding.severity]}"),
        (f" {finding.rule}", "bold"),
        (f"  {one_line(' · '.join(first_screen.tags(finding)))}", "dim"),
    )
    places = _grid()
    shown = first_screen.chain(finding)
    for place in shown:
        line = Text.assemble((one_line(str(place)), "cyan"), "  ", one_line(place.quote, QUOTE_WIDTH))
        places.add_row(Text(one_line(place.role), "dim"), line)
    if hidden := len(finding.locations) - len(shown):
        places.add_row("", Text(f"and {counted(hidden, 'more place')}", "dim"))
    return Group(title, _indented(Group(Text(one_line(finding.message, 600)), places)))


def _findings(report: Report) -> list[RenderableType]:
    worst = first_screen.worst_findings(report)
    if not worst:
        return []
    total = sum(finding.counts for finding in report.findings)
    heading = _heading("Findings", f"the worst {len(worst)} of {total}" if total > len(worst) else "")
    return [heading, *(_indented(finding_block(finding)) for finding in worst)]


def _headlines(report: Report) -> list[RenderableType]:
    claims = first_screen.headline_claims(report)
    if not claims:
        return []
    rows = _grid()
    for claim in claims[: first_screen.HEADLINE_CLAIMS]:
        rows.add_row(
            Text(first_screen.IMPACT_WORDS[claim.impact], COLOURS[claim.impact]),
            Text.assemble(
                (one_line(claim.text), "bold"),
                (f"  {claim.id} {one_line(str(claim.location))}  ", "cyan"),
                first_screen.words_around(claim, 54),
            ),
        )
    return [_heading("Headline claims", first_screen.impact_tally(claims)), _indented(rows)]


def _coverage(report: Report) -> list[RenderableType]:
    lines = first_screen.coverage_lines(report)
    lines += [
        ("Unread", f"{unread.file}: {unread.reason}") for unread in report.coverage.unread[:UNREAD_SHOWN]
    ]
    rows = _grid()
    for label, sentence in lines:
        rows.add_row(Text(label, "dim"), Text(one_line(sentence)))
    return [_heading("Coverage", ""), _indented(rows)]


def _heading(title: str, aside: str) -> Text:
    return Text.assemble((f"\n{title}", "bold"), (f" ({aside})" if aside else "", "dim"))


def _grid() -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(max_width=26, overflow="fold")
    grid.add_column(overflow="fold")
    return grid


def _indented(content: RenderableType) -> Padding:
    return Padding(content, (0, 0, 0, 2), expand=False)
