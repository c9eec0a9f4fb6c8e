"""Starts a job, watches its limits and collects its output."""

import os
import secrets
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Literal

import psutil

from claimtie.sandbox import bubblewrap, docker
from claimtie.sandbox.interpreter import find_interpreter
from claimtie.sandbox.job import MIB, Bind, Job, Limit, Limits, Outcome, SandboxUnavailableError
from claimtie.schema.errors import ClaimtieError

POLL_SECONDS = 0.25
BASE_ENV = {
    "HOME": "/tmp",
    "USER": "sandbox",
    "LANG": "C.UTF-8",
    "MPLBACKEND": "Agg",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUNBUFFERED": "1",
}
HOW_TO_GET_ONE = (
    "On Linux, install bubblewrap (`apt install bubblewrap` or `dnf install bubblewrap`); "
    "elsewhere, install Docker."
)


def backend() -> Literal["bubblewrap", "docker"]:
    """Which sandbox `run` would use. Raises SandboxUnavailableError if there is none."""
    if program := shutil.which("bwrap"):
        _is_hardened(program)
        return "bubblewrap"
    if shutil.which("docker"):
        return "docker"
    raise SandboxUnavailableError(
        f"untrusted code runs only in a sandbox, and none is here. {HOW_TO_GET_ONE}"
    )


def run(
    command: Sequence[str],
    *,
    python: str | Path | None = None,
    read_only: Mapping[str, Path] | None = None,
    writable: Mapping[str, Path] | None = None,
    cwd: str = "/sandbox",
    env: Mapping[str, str] | None = None,
    limits: Limits | None = None,
) -> Outcome:
    """Run `command`, in which a leading "python" is the interpreter `python` (by default our own).

    `python` may be a name on PATH, a program, or the folder of a venv or conda environment.
    `read_only` and `writable` map absolute paths inside the sandbox to files or folders outside; one bind
    may lie within another. Whatever comes back in a writable bind is untrusted, and may be a link.
    A failing command is an Outcome. Only a missing sandbox, interpreter or bind raises.
    """
    binds = [Bind(source.resolve(), target) for target, source in (read_only or {}).items()]
    binds += [Bind(source.resolve(), target, True) for target, source in (writable or {}).items()]
    if missing := [bind.source for bind in binds if not bind.source.exists()]:
        raise ClaimtieError(f"{missing[0]} does not exist")
    job = Job(command, find_interpreter(python), binds, cwd, {**BASE_ENV, **(env or {})}, limits or Limits())
    return _under_bubblewrap(job) if backend() == "bubblewrap" else _under_docker(job)


def _under_bubblewrap(job: Job) -> Outcome:
    program = shutil.which("bwrap") or "bwrap"
    line = bubblewrap.command_line(job, _is_hardened(program))
    # bubblewrap is process 1 inside, where its own environment could be read.
    return _watch([program, *line[1:]], job, env={})


def _under_docker(job: Job) -> Outcome:
    name = f"claimtie-{secrets.token_hex(8)}"
    try:
        outcome = _watch(docker.command_line(job, name), job, env=None)
    finally:
        subprocess.run(["docker", "rm", "--force", name], capture_output=True, check=False)
    if outcome.exit_code == docker.OWN_FAILURE:
        raise SandboxUnavailableError(
            f"Docker could not start a container: {outcome.stderr.strip()[:300]} Start Docker and run "
            f"`docker pull {docker.image()}`, or name another image in CLAIMTIE_DOCKER_IMAGE."
        )
    return outcome


@cache
def _is_hardened(program: str) -> bool:
    """Whether this bubblewrap has the options of version 0.8. Raises if it does not work at all."""
    hardened = b"--disable-userns" in subprocess.run([program, "--help"], capture_output=True).stdout
    line = [program, *bubblewrap.WALLS, *bubblewrap.system_view(), "--", "prlimit", "--version"]
    trial = subprocess.run(line, capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"})
    if trial.returncode:
        raise SandboxUnavailableError(
            f"bubblewrap is installed but cannot start: {trial.stderr.strip()}. It needs util-linux and "
            "unprivileged user namespaces; on Ubuntu 24.04, an AppArmor profile for bwrap allows them."
        )
    return hardened


def _watch(line: list[str], job: Job, env: dict[str, str] | None) -> Outcome:
    began, disk_before = time.monotonic(), _disk_use(job)
    stopped: Limit | None = None
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(line, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=env)
        try:
            while stopped is None and process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(POLL_SECONDS)
                if _size(stdout) + _size(stderr) > job.limits.output_mib * MIB:
                    stopped = "output"
                elif _disk_use(job) - disk_before >= job.limits.disk_mib * MIB:
                    stopped = "disk"
                elif process.returncode is None:
                    late = time.monotonic() - began > job.limits.seconds
                    stopped = "time" if late else _overuse(process.pid, job.limits)
        finally:
            process.kill()
            process.wait()
        texts = [_tail(stream, job.limits.output_mib * MIB) for stream in (stdout, stderr)]
    return Outcome(process.returncode, texts[0], texts[1], time.monotonic() - began, stopped)


def _overuse(pid: int, limits: Limits) -> Limit | None:
    """The kernel's limits hold for one process, and not for root: these hold for the whole tree."""
    with suppress(psutil.Error):
        children = psutil.Process(pid).children(recursive=True)
        if len(children) > limits.processes:
            return "processes"
        # Resident sizes count shared pages once a process. The exact figure is slow, so it only confirms.
        if all(_memory(children, exact) > limits.memory_mib * MIB for exact in (False, True)):
            return "memory"
    return None


def _memory(processes: list[psutil.Process], exact: bool) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            try:
                info = process.memory_full_info() if exact else process.memory_info()
            except psutil.AccessDenied:
                info = process.memory_info()
            total += getattr(info, "pss", info.rss)
    return total


def _disk_use(job: Job) -> int:
    total = 0
    for source in (bind.source for bind in job.binds if bind.writable):
        for folder, _, names in os.walk(source):
            for name in names:
                with suppress(OSError):
                    total += Path(folder, name).lstat().st_size
    return total


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _tail(stream: IO[bytes], size: int) -> str:
    stream.seek(max(0, _size(stream) - size))
    return stream.read(size).decode(errors="replace")
