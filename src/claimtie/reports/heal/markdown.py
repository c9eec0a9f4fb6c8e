"""HEAL.md"""

from collections.abc import Iterator, Sequence

from claimtie.reports.heal import summary
from claimtie.reports.text import markdown_table
from claimtie.reports.text import markdown_text as text
from claimtie.schema.heal import Healing


def render(healing: Healing) -> str:
    return "\n\n".join(_blocks(healing)) + "\n"


def _blocks(healing: Healing) -> Iterator[str]:
    yield f"# Healing of {text(healing.before.report.manuscript or '')}"
    yield text(summary.headline(healing))
    yield "\n".join(f"- **{label}:** {text(fact)}" for label, fact in summary.facts(healing))
    scores = [
        [row.label, summary.printed(row.before, row.unit), summary.printed(row.after, row.unit)]
        for row in summary.measures(healing)
    ]
    yield from _table("Scores", ["Measure", "V1", "V2"], scores)
    edits = [[str(e.place), e.place.quote, e.before, e.after, summary.why(e)] for e in healing.edits]
    yield from _table("Edits", ["Place", "Context", "V1", "V2", "Why"], edits)
    refused = [[str(one.edit.place), one.edit.before, one.edit.after, one.cause] for one in healing.refused]
    yield from _table("Not made", ["Place", "V1", "Considered", "Why not"], refused)
    findings = [[f.severity, f.rule, f.message, f.remedy] for f in summary.remaining(healing)]
    yield from _table("Findings that remain", ["Severity", "Rule", "Finding", "Remedy"], findings)
    fixes = [[patch.file, patch.reason] for patch in healing.patches]
    yield from _table("Suggested in HEAL.code.patch, not applied or run", ["File", "Why"], fixes)


def _table(title: str, headings: list[str], rows: Sequence[list[str]]) -> Iterator[str]:
    if rows:
        yield f"## {title}"
        yield markdown_table(headings, rows)
