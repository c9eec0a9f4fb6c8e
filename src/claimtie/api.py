"""The Python interface."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

from claimtie.graph.audit import run_audit
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import Effort
from claimtie.schema.options import AuditOptions, TraceMode
from claimtie.schema.report import Report
from claimtie.store.versioned import validating

AnyPath = str | PathLike[str]


def audit(
    path: AnyPath,
    *,
    paper: AnyPath | None = None,
    reviewer: str | Sequence[str] = (),
    executor: str | None = None,
    out: AnyPath | None = None,
    fresh: bool = False,
    record: AnyPath | None = None,
    replay: AnyPath | None = None,
    max_cost: float | None = None,
    effort: Effort | None = None,
    trace: TraceMode | None = None,
    waivers: AnyPath | None = None,
    baseline: AnyPath | None = None,
    run: bool = False,
    command: str | None = None,
    python: AnyPath | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    progress: Callable[[str], None] = lambda step: None,
) -> Report:
    """Audit the project at `path`. The arguments are the flags of `claimtie audit`.

    Reports are written only if `out` names a folder. A bad call or input raises ClaimtieError.
    """
    given = {"command": command, "python": python and str(python), "seconds": timeout, "memory_mib": memory}
    rerun = {name: value for name, value in given.items() if value is not None}
    if rerun and not run:
        raise ClaimtieError("--command, --python, --timeout and --memory need --run")
    with validating():
        options = AuditOptions.model_validate(
            {
                "paper": paper,
                "reviewers": [reviewer] if isinstance(reviewer, str) else reviewer,
                "executor": executor,
                "out": out,
                "fresh": fresh,
                "record": record,
                "replay": replay,
                "max_cost": max_cost,
                "effort": effort,
                "trace": trace,
                "waivers": waivers,
                "baseline": baseline,
                "run": rerun if run else None,
            }
        )
    return run_audit(Path(path), options, progress)
