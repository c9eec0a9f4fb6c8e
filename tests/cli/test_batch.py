import csv
import json
import multiprocessing
import threading
import time

import pytest

from claimtie.graph.batch.job import Job, audit_job
from claimtie.schema.options import AuditOptions


@pytest.fixture
def projects(write_project, honest_files, slipped_files):
    return [
        write_project(honest_files, "=honest"),
        write_project({}, "empty"),
        write_project(slipped_files, "slip"),
    ]


def ranking(out):
    return [(row["project"], row["verdict"]) for row in json.loads(out)["projects"]]


RANKED = [("slip", "fail"), ("empty", "error"), ("=honest", "warn")]


def test_a_batch_ranks_survives_a_killed_worker_and_resumes(claimtie, projects, tmp_path, slipped_files):
    def kill_first_worker():
        while not (workers := multiprocessing.active_children()):
            time.sleep(0.02)
        workers[0].kill()

    out = tmp_path / "out"
    call = ("batch", *projects, "--out", out, "--jobs", 1, "--json", "--fail-on", "fail")
    threading.Thread(target=kill_first_worker, daemon=True).start()
    code, table, progress = claimtie(*call)
    assert (code, ranking(table), "[3/3]" in progress) == (1, RANKED, True)
    rows = list(csv.DictReader((out / "batch.csv").read_text().splitlines()))
    assert rows[2]["project"] == "'=honest"
    assert "0.936" in (out / "dashboard.html").read_text()

    finished = out / "projects/slip/EXPERIMENT_AUDIT.json"
    written = finished.stat().st_mtime_ns
    (projects[0] / "paper.md").write_text(slipped_files["paper.md"])
    assert ("=honest", "fail") in ranking(claimtie(*call)[1])
    assert finished.stat().st_mtime_ns == written


def test_a_reviewer_set_after_a_batch_is_asked(projects, tmp_path, monkeypatch):
    job = Job("honest", projects[0], tmp_path / "out", AuditOptions())
    assert not audit_job(job).report.review.requested
    monkeypatch.setenv("CLAIMTIE_REVIEWER", "manual")
    assert audit_job(job).report.review.status == "AWAITING_REPLY"


def test_a_batch_runs_on_a_scheduler_with_two_workers(claimtie, projects, tmp_path):
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "dask")}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **settings) as cluster:
        flags = ("--out", tmp_path / "out", "--json", "--scheduler", cluster.scheduler_address)
        assert ranking(claimtie("batch", *projects, *flags)[1]) == RANKED
