"""Runs a coding agent's command line once: the prompt on stdin, and JSON events on stdout."""

import atexit
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from claimtie.providers.wire import MAX_CAUSE_CHARS, Endpoint
from claimtie.schema.model import ModelError, Request

MAX_OUTPUT_BYTES = 64 * 2**20  # events repeat every file that was read; a review stays far below this
POLL_SECONDS = 0.2
NESTING_MARKS = {"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT"}  # with these, claude takes itself for its caller


@dataclass(frozen=True)
class Finished:
    program: str
    code: int
    events: list[dict[str, Any]]
    last_words: str

    def of_type(self, kind: str) -> list[dict[str, Any]]:
        return [event for event in self.events if event.get("type") == kind]

    def failure(self, cause: str | None, login: str) -> ModelError:
        said = " ".join((cause or self.last_words or "it printed nothing").split())[-MAX_CAUSE_CHARS:]
        hint = f" (run `{login}`)" if re.search(r"401|\blog(ged)? ?(in|out)", said, re.IGNORECASE) else ""
        return ModelError(f"`{self.program}` gave no answer (exit code {self.code}): {said}{hint}")


def locate(program: str) -> str | None:
    """Never a program in the working folder, which may be the audited one."""
    found = shutil.which(program)
    return found if found and Path(found).is_absolute() else None


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="claimtie-client-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def run(endpoint: Endpoint, request: Request, arguments: list[str]) -> Finished:
    """In the request's staged folder, or else in an empty one."""
    program = endpoint.spec.partition("/")[0]
    path = locate(program)
    if path is None:
        raise ModelError(f"`{program}` is not on PATH: install it, or name another model")
    environment = {name: value for name, value in os.environ.items() if name not in NESTING_MARKS}
    try:
        with scratch() as streams, scratch() as empty:
            prompt, out, err = (streams / name for name in ("prompt", "out", "err"))
            prompt.write_text(request.transcript, encoding="utf-8")
            with prompt.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
                process = subprocess.Popen(
                    [path, *arguments],
                    cwd=request.folder or empty,
                    env=environment,
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
            # Ctrl-C reaches neither the child's session nor a thread that waits for it.
            end = atexit.register(lambda: _end(process))
            try:
                code = _wait(process, program, endpoint.timeout, [out, err])
            finally:
                end()
                atexit.unregister(end)
            printed, complaints = (file.read_text(encoding="utf-8", errors="replace") for file in (out, err))
    except OSError as error:
        raise ModelError(f"cannot run {path}: {error.strerror}") from error
    return Finished(program, code, list(_events(printed)), complaints.strip() or printed.strip())


def _wait(process: subprocess.Popen[bytes], program: str, timeout: float, outputs: list[Path]) -> int:
    deadline = time.monotonic() + timeout
    while sum(file.stat().st_size for file in outputs) <= MAX_OUTPUT_BYTES:
        if process.returncode is not None:
            return process.returncode
        if time.monotonic() > deadline:
            raise ModelError(
                f"`{program}` timed out after {timeout:g} s: raise models.timeout if it was busy"
            )
        with suppress(subprocess.TimeoutExpired):
            process.wait(POLL_SECONDS)
    raise ModelError(f"`{program}` printed more than {MAX_OUTPUT_BYTES // 2**20} MiB, and was stopped")


def _end(process: subprocess.Popen[bytes]) -> None:
    """Both programs start children of their own."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _events(printed: str) -> Iterator[dict[str, Any]]:
    for line in printed.split("\n"):
        if line.startswith("{"):
            with suppress(ValueError, RecursionError):
                yield json.loads(line)
