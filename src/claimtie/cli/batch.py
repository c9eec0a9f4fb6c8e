"""claimtie batch"""

import os
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from claimtie.cli.console import show, show_json, tell
from claimtie.graph.batch import run_batch
from claimtie.graph.preflight import preflight
from claimtie.reports.batch_table import for_terminal
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.options import AuditOptions


def batch(
    *paths: Path,
    out: Path = Path("claimtie-batch"),
    reviewer: list[str] | None = None,
    executor: str | None = None,
    max_cost: Annotated[float | None, Parameter(validator=validators.Number(gte=0))] = None,
    jobs: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    scheduler: str | None = None,
    fresh: bool = False,
    fail_on: Literal["warn", "fail"] | None = None,
    json: bool = False,
) -> int:
    """Audit many projects and rank them. Run it again to go on after an interruption.

    Parameters
    ----------
    paths
        The projects' folders. Nothing is written in them.
    out
        The folder for the table, the dashboard and each project's reports.
    reviewer
        As for audit.
    executor
        As for audit.
    max_cost
        The most to spend on each project, in US dollars.
    jobs
        Local processes. By default one for each core, up to 8.
    scheduler
        The address of a Dask scheduler whose workers see the same folders.
    fresh
        Audit again what an earlier batch finished.
    fail_on
        Exit 1 on a finding this grave, and 3 if a project or step did not finish.
    json
        Print only the table, as JSON.
    """
    if not any(path.is_dir() for path in paths):
        raise ClaimtieError("name at least one project folder that exists")
    options = AuditOptions(reviewers=reviewer or [], executor=executor, max_cost=max_cost, fresh=fresh)
    preflight(out, options)
    workers = jobs or min(os.cpu_count() or 1, 8)
    table, reports = run_batch(list(paths), out, options, workers=workers, scheduler=scheduler, progress=tell)
    if json:
        show_json(table)
    else:
        show(for_terminal(table))
        show(f"Table: {out / 'batch.csv'}\nDashboard: {out / 'dashboard.html'}")
    codes = {report.exit_code(fail_on) for report in reports}
    if fail_on and len(reports) < len(table.projects):
        codes.add(3)
    return min(codes - {0}, default=0)
