"""The files of a healing: its diff, its record, and V1 against V2 on the dashboard."""

from pathlib import Path

from claimtie.reports import html
from claimtie.reports.heal import markdown, summary
from claimtie.reports.html.pages import Change, Dashboard, ProjectPage, project_page
from claimtie.schema.heal import Healing
from claimtie.store.atomic import write_atomic


def write_proposal(out: Path, root: Path, healing: Healing) -> None:
    """The dashboard reads the paper, so this comes before the edits are applied."""
    page = healing_page(root, healing)
    write_atomic(out / "HEAL.html", html.render(Dashboard(title=f"Healing of {page.name}", projects=[page])))
    write_atomic(out / "HEAL.diff", healing.diff)
    if healing.patches:
        write_atomic(out / "HEAL.code.patch", "".join(patch.diff for patch in healing.patches))
    else:
        (out / "HEAL.code.patch").unlink(missing_ok=True)
    write_record(out, healing)


def write_record(out: Path, healing: Healing) -> None:
    write_atomic(out / "HEAL.md", markdown.render(healing))
    write_atomic(out / "HEAL.json", healing.model_dump_json(indent=2) + "\n")


def healing_page(root: Path, healing: Healing, name: str | None = None) -> ProjectPage:
    """V1's audit, with the edits and both versions' scores."""
    page = project_page(root, healing.before.report, name)
    page.own_score = healing.own_score.value if healing.own_score else None
    page.measures = summary.measures(healing)
    page.changes = [
        Change(place=str(edit.place), before=edit.before, after=edit.after, reason=summary.why(edit))
        for edit in healing.edits
    ]
    return page
