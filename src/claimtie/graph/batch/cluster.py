"""Runs a batch on a Dask cluster whose workers see the same folders."""

from collections.abc import Iterator

from claimtie.graph.batch.job import Job, audit_job
from claimtie.reports.html.pages import ProjectPage
from claimtie.schema.errors import ClaimtieError

CONNECT_SECONDS = 10
WORKER_SECONDS = 120  # a cluster that scales on demand needs a while to start its first worker


def run_on_cluster(jobs: list[Job], scheduler: str) -> Iterator[ProjectPage]:
    try:
        from distributed import Client, as_completed
    except ImportError as error:
        raise ClaimtieError('--scheduler needs Dask: run `pip install ".[dask]"` in a clone') from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClaimtieError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise ClaimtieError(f"the Dask scheduler at {scheduler} has no worker: start one") from error
        futures = {client.submit(audit_job, job, pure=False): job for job in jobs}
        for future in as_completed(futures, loop=client.loop):
            job = futures.pop(future)
            if future.cancelled():
                yield job.failed("the scheduler went away")
            else:
                crash = future.exception()
                yield job.crashed(crash) if crash else future.result()
