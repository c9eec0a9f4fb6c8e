"""Every attempt at a model call, in the layout that ARIS keeps."""

import json
from itertools import count
from pathlib import Path

from claimtie.schema.model import Attempt
from claimtie.schema.options import TraceMode
from claimtie.schema.report import Report
from claimtie.store.atomic import inside, write_atomic
from claimtie.store.secrets import mask

SKILL = "experiment-audit"


def write_traces(
    out: Path, root: Path, report: Report, attempts: list[Attempt], mode: TraceMode
) -> Path | None:
    """Returns the run's folder, or None where there is nothing to keep."""
    if mode == "off" or not attempts:
        return None
    runs = (inside(out, f".aris/traces/{SKILL}/{report.date}_run{number:02}") for number in count(1))
    folder = next(run for run in runs if not (run.exists() or run.is_symlink()))
    run = {"skill": SKILL, "run_id": folder.name, "started_at": attempts[0].timestamp}
    _write(folder / "run.meta.json", {**run, "executor": report.executor, "project_dir": str(root)})
    for number, attempt in enumerate(attempts, start=1):
        stem = f"{number:03}-{attempt.purpose}"
        meta = {"call_number": number, **attempt.model_dump(mode="json", exclude={"request", "response"})}
        _write(folder / f"{stem}.meta.json", meta)
        if mode == "full":
            _write(folder / f"{stem}.request.json", {**meta, "prompt": mask(attempt.request)})
            write_atomic(folder / f"{stem}.response.md", mask(attempt.response))
    return folder


def _write(path: Path, fields: dict[str, object]) -> None:
    write_atomic(path, json.dumps({"schema_version": 1, **fields}, indent=2, ensure_ascii=False) + "\n")
