"""claimtie heal"""

from pathlib import Path

from claimtie.cli.console import complain, progress, show, show_json
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.heal import Healing, HealOptions
from claimtie.store.versioned import validating


def heal(
    path: Path,
    /,
    *,
    out: Path | None = None,
    apply: bool = False,
    refiner: str | None = None,
    json: bool = False,
    paper: Path | None = None,
    reviewer: list[str] | None = None,
    executor: str | None = None,
    self_score: str | None = None,
    record: Path | None = None,
    replay: Path | None = None,
    max_cost: float | None = None,
) -> int:
    """Correct a paper from its stored results.

    Parameters
    ----------
    path
        The project's folder.
    out
        A folder for the diff, the reports and the backups. By default the diff is only printed.
    apply
        Write the edits into the paper, and keep a backup.
    refiner
        The model that rewords sentences: none, auto, manual, codex, claude or PROVIDER/MODEL.
    json
        Print only the report, as JSON.
    paper
        The manuscript. By default the likeliest one.
    reviewer
        The model that scores the paper before and after. Repeat it for a panel.
    executor
        The model that did the work, or human.
    self_score
        The project's own score: 85, 7/10 or a self-review's JSON file.
    record
        Record the models' replies in this cassette.
    replay
        Replay them from this cassette, with no key or network.
    max_cost
        The most to spend on each review and each round of the refiner, in US dollars.
    """
    from claimtie.graph.heal import run_heal

    with validating():
        options = HealOptions(
            out=out,
            apply=apply,
            refiner=refiner,
            paper=paper,
            reviewers=reviewer or [],
            executor=executor,
            self_score=self_score,
            record=record,
            replay=replay,
            max_cost=max_cost,
        )
    with progress() as step:
        healing = run_heal(path, options, step)
    if json:
        show_json(healing)
    else:
        _show(healing, out)
    if apply and healing.edits and not healing.applied:
        raise ClaimtieError(f"nothing was applied: {healing.unfinished or 'PDF and docx are not edited'}")
    if healing.unfinished:
        complain(healing.unfinished)
    return 0


def _show(healing: Healing, out: Path | None) -> None:
    from rich.console import Console

    from claimtie.reports.heal import terminal

    unwrapped = Console(soft_wrap=True, highlight=False)
    if healing.diff:
        unwrapped.print(terminal.diff_lines(healing.diff))
    show(terminal.render(healing))
    for patch in healing.patches:
        show(f"\nSuggested for {patch.file}, not applied or run: {patch.reason}")
        unwrapped.print(terminal.diff_lines(patch.diff), end="")
    if out:
        show(f"\nFull report: {out / 'HEAL.md'} and {out / 'HEAL.html'}")
