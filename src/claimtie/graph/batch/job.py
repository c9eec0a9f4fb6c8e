"""The audit of one project in a batch, as a worker runs it."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimtie.graph.preflight import preflight
from claimtie.graph.status import audit_status
from claimtie.reports.html.pages import ProjectPage, project_page
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.options import AuditOptions
from claimtie.store.atomic import write_atomic
from claimtie.store.folders import state_dir
from claimtie.store.hashes import short_hash
from claimtie.store.last_report import REPORT_NAME, report_file
from claimtie.store.versioned import load


class Finished(BaseModel):
    version: Literal[1] = 1
    page: ProjectPage


@dataclass(frozen=True)
class Job:
    name: str
    root: Path
    out: Path
    options: AuditOptions

    def failed(self, cause: str) -> ProjectPage:
        return ProjectPage(name=self.name, report=None, error=cause)

    def crashed(self, error: BaseException) -> ProjectPage:
        return self.failed(f"its worker crashed: {type(error).__name__}: {error}")


def audit_job(job: Job) -> ProjectPage:
    try:
        return _resumed(job) or _audited(job)
    except (ClaimtieError, OSError) as error:
        return job.failed(str(error))


def _record(job: Job) -> Path:
    """Named by the options as the user's config fills them, so that a newly set reviewer is asked."""
    options, accepted = preflight(job.root, job.options)
    asked = options.model_dump(mode="json", exclude={"fresh"})
    key = [version("claimtie"), str(job.root), str(job.out), asked, accepted.waivers]
    return state_dir() / "batch" / f"{short_hash(key, 24)}.json"


def _resumed(job: Job) -> ProjectPage | None:
    """What an earlier batch finished, if neither the project nor its report has changed since."""
    record = _record(job)
    if job.options.fresh or not record.exists() or report_file(job.root) != job.out / f"{REPORT_NAME}.json":
        return None
    return load(record, Finished).page if audit_status(job.root).status == "current" else None


def _audited(job: Job) -> ProjectPage:
    from claimtie.graph.audit import run_audit

    report = run_audit(job.root, job.options.model_copy(update={"out": job.out}))
    page = project_page(job.root, report, job.name)
    if not report.unfinished:
        write_atomic(_record(job), Finished(page=page).model_dump_json())
    return page
