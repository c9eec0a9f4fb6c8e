"""claimtie audit"""

from pathlib import Path
from typing import Literal

import claimtie
from claimtie.cli.console import complain, progress, show, show_json
from claimtie.schema.model import Effort
from claimtie.schema.options import TraceMode
from claimtie.schema.report import Report
from claimtie.store.atomic import write_atomic
from claimtie.store.last_report import REPORT_NAME


def audit(
    path: Path,
    /,
    *,
    paper: Path | None = None,
    reviewer: list[str] | None = None,
    executor: str | None = None,
    out: Path | None = None,
    json: bool = False,
    html: Path | None = None,
    sarif: Path | None = None,
    fail_on: Literal["warn", "fail"] | None = None,
    baseline: Path | None = None,
    waivers: Path | None = None,
    fresh: bool = False,
    record: Path | None = None,
    replay: Path | None = None,
    max_cost: float | None = None,
    effort: Effort | None = None,
    trace: TraceMode | None = None,
    run: bool = False,
    command: str | None = None,
    python: str | None = None,
    timeout: float | None = None,
    memory: int | None = None,
) -> int:
    """Audit a project's numbers and code.

    Parameters
    ----------
    path
        The project's folder.
    paper
        The manuscript. By default the likeliest one.
    reviewer
        none, auto, manual, codex, claude or PROVIDER/MODEL. Repeat it for a panel.
    executor
        The model that did the work, or human.
    out
        The folder for the reports. By default the project's.
    json
        Print only the report, as JSON.
    html
        Also write the dashboard to this file.
    sarif
        Also write SARIF to this file.
    fail_on
        Exit 1 on a finding this grave, and 3 if a requested step did not finish.
    baseline
        An earlier EXPERIMENT_AUDIT.json, whose findings --fail-on lets by.
    waivers
        A TOML file of accepted findings, outside the project.
    fresh
        Ask the reviewer again, although nothing changed.
    record
        Record the review in this cassette.
    replay
        Replay the review from this cassette, with no key or network.
    max_cost
        The most to spend on the review, in US dollars.
    effort
        The reviewer's reasoning effort. By default high.
    trace
        How much of each model call to keep under .aris/traces. By default full.
    run
        Run the experiment again, on a copy, in the sandbox.
    command
        What --run runs. By default the evident entry point.
    python
        The interpreter or venv for --run. By default claimtie's own.
    timeout
        Seconds for each run. By default 600.
    memory
        MiB for each run. By default 8192.
    """
    with progress() as step:
        report = claimtie.audit(
            path,
            paper=paper,
            reviewer=reviewer or (),
            executor=executor,
            out=out or path,
            fresh=fresh,
            record=record,
            replay=replay,
            max_cost=max_cost,
            effort=effort,
            trace=trace,
            waivers=waivers,
            baseline=baseline,
            run=run,
            command=command,
            python=python,
            timeout=timeout,
            memory=memory,
            progress=step,
        )
    if html:
        _write_dashboard(html, path, report)
    if sarif:
        _write_sarif(sarif, path, report)
    if json:
        show_json(report)
        if report.unfinished:
            complain(report.unfinished)
    else:
        from claimtie.reports import terminal

        show(terminal.render(report))
        show(f"\nFull report: {(out or path) / REPORT_NAME}.md")
    return report.exit_code(fail_on)


def _write_dashboard(file: Path, root: Path, report: Report) -> None:
    from claimtie.reports import html
    from claimtie.reports.html.pages import Dashboard, project_page

    page = project_page(root, report)
    write_atomic(file, html.render(Dashboard(title=f"Audit of {page.name}", projects=[page])))


def _write_sarif(file: Path, root: Path, report: Report) -> None:
    """Paths lead from the current folder, which in CI is the repository's root."""
    from claimtie.reports import sarif

    project, here = root.resolve(), Path.cwd().resolve()
    prefix = project.relative_to(here).as_posix() if project.is_relative_to(here) else ""
    write_atomic(file, sarif.render(report, prefix))
