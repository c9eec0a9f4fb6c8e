"""A healing, for a terminal."""

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from claimtie.reports.heal import summary
from claimtie.reports.terminal import finding_block
from claimtie.reports.text import one_line, printable
from claimtie.schema.heal import Edit, Healing
from claimtie.store.secrets import mask

MARKS_SHOWN = 10  # the diff shows every one, and their reasons are much alike
FINDINGS_SHOWN = 3
DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def diff_lines(diff: str) -> Text:
    lines = printable(mask(diff)).splitlines(keepends=True)
    return Text.assemble(*((line, DIFF_STYLES.get(line[0], "")) for line in lines))


def render(healing: Healing) -> RenderableType:
    """Everything but the diffs, which must not be wrapped."""
    return Group(Text(summary.headline(healing), "bold"), *_sections(healing))


def _sections(healing: Healing) -> Iterator[RenderableType]:
    marks = [edit for edit in healing.edits if edit.kind == "mark"]
    hidden = marks[MARKS_SHOWN:] if healing.diff else []
    shown = [edit for edit in healing.edits if edit.kind != "mark"] + marks[: len(marks) - len(hidden)]
    rows = [(str(edit.place), _change(edit, summary.why(edit))) for edit in shown]
    yield from _section(
        "Edits", rows + ([("", Text(f"and {len(hidden)} more marks", "dim"))] if hidden else [])
    )
    yield from _section(
        "Not made", [(str(one.edit.place), _change(one.edit, one.cause)) for one in healing.refused]
    )
    if remaining := summary.remaining(healing):
        yield Text(f"\nFindings that remain ({len(remaining)})", "bold")
        yield from (
            Padding(finding_block(finding), (0, 0, 0, 2), expand=False)
            for finding in remaining[:FINDINGS_SHOWN]
        )
    scores = [
        (row.label, Text(f"{summary.printed(row.before, row.unit)} → {summary.printed(row.after, row.unit)}"))
        for row in summary.measures(healing)
    ]
    yield from _section(
        "V1 → V2", scores + [(label, Text(one_line(fact))) for label, fact in summary.facts(healing)]
    )


def _change(edit: Edit, reason: str) -> Text:
    joint = "\n→ " if edit.kind == "rewrite" else " → "
    return Text.assemble(
        (one_line(edit.before), "red"),
        joint,
        (one_line(edit.after), "green"),
        (f"\n{one_line(reason, 400)}", "dim"),
    )


def _section(title: str, rows: Iterable[tuple[str, Text]]) -> list[RenderableType]:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(max_width=36, overflow="fold", style="cyan")
    grid.add_column(overflow="fold")
    for label, content in rows:
        grid.add_row(Text(one_line(label)), content)
    return [Text(f"\n{title}", "bold"), Padding(grid, (0, 0, 0, 2), expand=False)] if grid.row_count else []
