import errno
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import claimtie as library
from claimtie.store.folders import state_dir

KILL_AT_EACH_NODE = """
import os, signal, sys
from claimtie.cli.app import run
from claimtie.graph.audit import Steps

for node in ("collect", "gates", "rerun", "review", "verdict", "report"):
    if os.fork() == 0:
        def die(self, state):
            os.kill(os.getpid(), signal.SIGKILL)
        die.__name__ = node
        setattr(Steps, node, die)
        run(["audit", sys.argv[1]])
        os._exit(0)
    print(node, os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def interrupt_at(word):
    def progress(step):
        if step.startswith(word):
            raise KeyboardInterrupt

    return progress


def test_a_run_killed_at_every_node_goes_on(write_project, slipped_files):
    root = write_project(slipped_files)
    killed = subprocess.run([sys.executable, "-c", KILL_AT_EACH_NODE, root], capture_output=True, text=True)
    assert killed.stdout.split()[1::2] == ["-9"] * 6
    assert not list(root.glob("*AUDIT*"))
    steps = []
    assert library.audit(root, out=root, progress=steps.append) == library.audit(root)
    assert not any(step.startswith("Tracing") for step in steps)
    assert not list(state_dir().rglob("*.sqlite"))


def test_a_checkpoint_is_dropped_when_an_input_changed(write_project, honest_files, slipped_files):
    root = write_project(honest_files)
    with pytest.raises(KeyboardInterrupt):
        library.audit(root, out=root, progress=interrupt_at("Writing"))
    write_project(slipped_files)
    assert library.audit(root, out=root).overall_verdict == "fail"


def test_ctrl_c_exits_130(claimtie, write_project, honest_files, monkeypatch):
    root = write_project(honest_files)
    monkeypatch.setattr(os, "fsync", lambda descriptor: interrupt_at("")(""))
    assert claimtie("audit", root)[0] == 130
    assert sorted(path.name for path in root.iterdir()) == ["paper.md", "results"]


def test_a_full_disk_keeps_the_old_report(claimtie, write_project, honest_files, slipped_files, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    root = write_project(slipped_files)
    claimtie("audit", root)
    before = {path: path.read_bytes() for path in root.glob("*AUDIT*")}
    write_project(honest_files)
    monkeypatch.setattr(os, "fsync", full)
    code, _, error = claimtie("audit", root)
    assert (code, "No space left" in error) == (2, True)
    assert {path: path.read_bytes() for path in root.glob("*AUDIT*")} == before


@pytest.mark.needs("bwrap")
def test_a_read_only_project_needs_out(write_project, honest_files, tmp_path):
    root = write_project(honest_files)
    script = "import sys; from claimtie.cli.app import run; a = ['audit', sys.argv[1]]"
    script += "; print(run(a), run([*a, '--out', sys.argv[2]]), file=sys.stderr)"
    mount = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", root, root]
    done = subprocess.run([*mount, sys.executable, "-c", script, root, tmp_path / "out"], capture_output=True)
    assert b"--out" in done.stderr
    assert done.stderr.endswith(b"2 0\n")


def test_two_audits_at_once_agree(write_project, slipped_files):
    root = write_project(slipped_files)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: library.audit(root, out=root), range(2))
    assert first == second == library.Report.model_validate_json((root / "EXPERIMENT_AUDIT.json").read_text())


def test_a_tracing_variable_uploads_nothing(write_project, honest_files, monkeypatch, own_endpoint):
    from langsmith.utils import get_env_var, tracing_is_enabled

    monkeypatch.setenv("LANGCHAIN_TRACING_V2", "true")
    get_env_var.cache_clear()
    seen = []
    library.audit(write_project(honest_files), progress=lambda step: seen.append(tracing_is_enabled()))
    get_env_var.cache_clear()
    assert seen == [False, False]


@pytest.fixture
def own_endpoint(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", f"http://127.0.0.1:{server.getsockname()[1]}")
        yield
