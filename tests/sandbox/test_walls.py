import socket
import sys
import venv

import pytest

from claimtie import sandbox
from claimtie.sandbox import Limits
from claimtie.schema.errors import ClaimtieError

pytestmark = pytest.mark.needs("bwrap")


def python(code, **options):
    return sandbox.run(["python", "-c", code], **options)


def test_sees_its_binds_and_no_other_file(write_project, tmp_path):
    data, out = write_project({"in.txt": "seen"}, "data"), write_project({}, "out")
    (tmp_path / "private.txt").write_text("hidden")
    binds = {"read_only": {"/sandbox/data": data}, "writable": {"/sandbox": out}}
    assert python("open('copy.txt', 'w').write(open('data/in.txt').read())", **binds).ok
    assert (out / "copy.txt").read_text() == "seen"
    assert "Read-only" in python("open('data/in.txt', 'w')", **binds).cause
    assert "FileNotFoundError" in python(f"open({str(tmp_path / 'private.txt')!r})", **binds).cause


def test_cannot_reach_a_server_on_the_loopback():
    with socket.create_server(("127.0.0.1", 0)) as server:
        socket.create_connection(server.getsockname()).close()
        outcome = python(f"import socket; socket.create_connection({server.getsockname()}, 2)")
    assert "ConnectionRefusedError" in outcome.cause


def test_gets_none_of_our_variables(monkeypatch):
    monkeypatch.setenv("LAB_PASSWORD", "made-up-for-this-test")
    outcome = python("import os; print(os.environ)", env={"SEED": "7"})
    assert "'SEED': '7'" in outcome.stdout
    assert "made-up-for-this-test" not in outcome.stdout


@pytest.mark.parametrize(
    ("code", "limits", "stopped"),
    [
        ("import time; time.sleep(60)", Limits(seconds=0.3), "time"),
        ("import time; print('x' * 2**21); time.sleep(60)", Limits(output_mib=1), "output"),
        ("for n in 'abc': open(n, 'w').write('x' * 2**19)", Limits(disk_mib=1), "disk"),
        ("import os, time; [os.fork() for _ in range(3)]; time.sleep(60)", Limits(processes=5), "processes"),
        ("import os, time; os.fork(); held = b'x' * 2**26; time.sleep(60)", Limits(memory_mib=100), "memory"),
    ],
)
def test_limits(code, limits, stopped, tmp_path):
    outcome = python(code, limits=limits, writable={"/sandbox": tmp_path})
    assert (outcome.stopped, outcome.ok) == (stopped, False)
    assert len(outcome.stdout) <= limits.output_mib * 2**20


def test_one_large_allocation_fails():
    assert python("bytearray(2**28)", limits=Limits(memory_mib=100)).cause == "MemoryError"


def test_runs_a_named_venv_without_starting_it_outside(tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    [packages] = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "only_here.py").write_text("ANSWER = 42")
    (packages / "start.pth").write_text(
        f"import os; os.makedirs({str(tmp_path / 'started')!r}, exist_ok=True)"
    )
    assert python("import only_here; print(only_here.ANSWER)", python=tmp_path / "env").stdout == "42\n"
    assert not (tmp_path / "started").exists()
    assert python("import only_here", python=sys.executable).cause.startswith("ModuleNotFoundError")


def test_names_a_missing_interpreter():
    with pytest.raises(ClaimtieError, match="cannot find the interpreter no-such-python"):
        python("", python="no-such-python")
