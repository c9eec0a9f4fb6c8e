"""Audits many projects and ranks them by what needs a person."""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from claimtie.graph.batch.cluster import run_on_cluster
from claimtie.graph.batch.job import Job
from claimtie.graph.batch.local import run_locally
from claimtie.reports import batch_table, html
from claimtie.reports.html.pages import Dashboard, ProjectPage
from claimtie.schema.batch import Batch, Row
from claimtie.schema.options import AuditOptions
from claimtie.schema.report import Report
from claimtie.store.atomic import inside, write_atomic
from claimtie.store.hashes import short_hash


def run_batch(
    paths: list[Path],
    out: Path,
    options: AuditOptions,
    *,
    workers: int,
    scheduler: str | None,
    progress: Callable[[str], None],
) -> tuple[Batch, list[Report]]:
    """Writes each project's reports, then the table and the dashboard, under `out`."""
    out = out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    roots = [root for root in dict.fromkeys(path.resolve() for path in paths) if root != out]
    jobs = {name: Job(name, root, _folder(out, name), options) for name, root in _named(roots).items()}
    queue = list(jobs.values())
    done: list[tuple[Row, ProjectPage]] = []
    for page in run_on_cluster(queue, scheduler) if scheduler else run_locally(queue, workers):
        path = str(jobs[page.name].root)
        failure = Row(project=page.name, path=path, verdict="error", worst=page.error)
        row = Row.of(page.name, path, page.report) if page.report else failure
        done.append((row, page))
        progress(f"[{len(done)}/{len(jobs)}] {row.project}: {row.verdict}")
    done.sort(key=lambda pair: pair[0].project)
    done.sort(key=lambda pair: pair[0].urgency, reverse=True)
    batch = Batch(projects=[row for row, _ in done])
    pages = [page for _, page in done]
    write_atomic(out / "batch.json", batch.model_dump_json(indent=2))
    write_atomic(out / "batch.csv", batch_table.as_csv(batch))
    write_atomic(out / "dashboard.html", html.render(Dashboard(title="Batch audit", projects=pages)))
    return batch, [page.report for page in pages if page.report]


def _named(roots: list[Path]) -> dict[str, Path]:
    """A folder's own name, or as much of its path as tells it from its namesakes."""
    uses = Counter(root.name for root in roots)
    shared = [root.parent for root in roots if uses[root.name] > 1]
    common = Path(os.path.commonpath(shared)) if shared else Path()
    return {
        root.name if uses[root.name] == 1 else root.relative_to(common).as_posix(): root for root in roots
    }


def _folder(out: Path, name: str) -> Path:
    flat = f"{name.replace('/', '-')}-{short_hash(name, 6)}" if "/" in name else name
    return inside(out, f"projects/{flat}")
