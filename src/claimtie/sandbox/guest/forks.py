"""Runs work in forked copies of this process, which start in a millisecond and may die alone."""

import os
import pickle
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")
MAX_WORKERS = 4
OWN_FAULT = 70  # an exit code of its own, so that a fault of ours never counts as a killed mutant


def in_forks(jobs: Sequence[Callable[[], Result]], cpu_seconds: float) -> list[Result | None]:
    """Each job's result, or None if it died or overran. CPU time is the same on a busy machine."""
    workers = min(MAX_WORKERS, len(os.sched_getaffinity(0)))
    results: list[Result | None] = [None] * len(jobs)
    running: dict[int, tuple[int, tempfile.TemporaryDirectory[str]]] = {}

    def collect_one() -> None:
        pid, status = os.wait()
        if pid in running:
            index, folder = running.pop(pid)
            with folder:
                if os.waitstatus_to_exitcode(status) == OWN_FAULT:
                    raise RuntimeError(Path(folder.name, "fault").read_text())
                if status == 0:
                    results[index] = pickle.loads(Path(folder.name, "result").read_bytes())

    for index, job in enumerate(jobs):
        while len(running) >= workers:
            collect_one()
        folder = tempfile.TemporaryDirectory(prefix="fork-", ignore_cleanup_errors=True)
        if (pid := os.fork()) == 0:
            _work(job, Path(folder.name), cpu_seconds)
        running[pid] = index, folder
    while running:
        collect_one()
    return results


def _work(job: Callable[[], object], folder: Path, cpu_seconds: float) -> None:
    status = 1
    try:
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        os.environ["PYTEST_DEBUG_TEMPROOT"] = tempfile.tempdir = str(folder)
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115 - the fork ends with this job
        (folder / "result").write_bytes(pickle.dumps(job()))
        status = 0
    except MemoryError:
        pass
    except BaseException:  # noqa: BLE001 - nothing may unwind into the parent's code
        (folder / "fault").write_text(traceback.format_exc())
        status = OWN_FAULT
    finally:
        os._exit(status)
