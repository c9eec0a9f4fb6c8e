"""Runs a batch on local processes. Each has a pool of its own, so one death costs one project."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from claimtie.graph.batch.job import Job, audit_job
from claimtie.reports.html.pages import ProjectPage

TRIES = 2  # a worker may be killed from outside once; twice, the project is the likely cause


def run_locally(jobs: list[Job], workers: int) -> Iterator[ProjectPage]:
    waiting = [(job, 1) for job in reversed(jobs)]
    idle = [_worker() for _ in range(min(workers, len(jobs)))]
    running: dict[Future[ProjectPage], tuple[ProcessPoolExecutor, Job, int]] = {}
    try:
        while waiting or running:
            while waiting and idle:
                pool, (job, turn) = idle.pop(), waiting.pop()
                running[_submit(pool, job)] = pool, job, turn
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                pool, job, turn = running.pop(future)
                error = future.exception()
                idle.append(_worker() if isinstance(error, BrokenProcessPool) else pool)
                if isinstance(error, BrokenProcessPool) and turn < TRIES:
                    waiting.append((job, turn + 1))
                else:
                    yield job.crashed(error) if error else future.result()
    finally:
        # Every step of an audit is safe to kill, and a worker may be minutes into a model call.
        for child in multiprocessing.active_children():
            child.kill()


def _submit(pool: ProcessPoolExecutor, job: Job) -> Future[ProjectPage]:
    try:
        return pool.submit(audit_job, job)
    except BrokenProcessPool as error:
        future: Future[ProjectPage] = Future()
        future.set_exception(error)
        return future


def _worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_follow_parent)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
