"""Lays frozen tools out for a sandbox, and runs a guest program on them."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from claimtie.sandbox.job import MIB, Limits, Outcome
from claimtie.sandbox.runner import run
from claimtie.schema.tool import SOURCE, Tool

MAX_ANSWER_BYTES = 64 * MIB
# Sums over threads differ in their last digits from run to run, and forking a threaded process can hang.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@contextmanager
def staged(tools: Iterable[Tool]) -> Iterator[Path]:
    """A folder to bind read-only and put on PYTHONPATH, after which `from trusted.NAME import ...` works."""
    with tempfile.TemporaryDirectory(prefix="claimtie-") as folder:
        write_files(Path(folder), {"trusted/__init__.py": b""})
        for tool in (each for named in tools for each in (named, *named.imports)):
            files = {"__init__.py" if name == SOURCE else name: data for name, data in tool.files.items()}
            write_files(Path(folder, "trusted", tool.name), files)
        yield Path(folder)


def run_guest(
    program: str,
    request: Mapping[str, object],
    tools: Iterable[Tool],
    *,
    read_only: Mapping[str, Path],
    writable: Mapping[str, Path] | None = None,
    python: str | Path | None = None,
    limits: Limits | None = None,
    hash_seed: int = 0,
) -> tuple[Any, Outcome]:
    """The JSON answer of guest/`program`.py to `request`, or None if it gave none."""
    with staged(tools) as library, tempfile.TemporaryDirectory(prefix="claimtie-") as exchange:
        Path(exchange, "request.json").write_text(json.dumps(request), encoding="utf-8")
        ours = {"/claimtie/tools": library, "/claimtie/code/guest": Path(__file__).with_name("guest")}
        outcome = run(
            ["python", "-m", f"guest.{program}", "/claimtie/exchange"],
            python=python,
            read_only={**read_only, **ours},
            writable={**(writable or {}), "/claimtie/exchange": Path(exchange)},
            env={
                "PYTHONPATH": "/claimtie/code:/claimtie/tools",
                "PYTHONSAFEPATH": "1",
                "PYTHONHASHSEED": str(hash_seed),
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                **ONE_THREAD,
            },
            limits=limits,
        )
        answer = Path(exchange, "answer.json")
        if answer.is_symlink() or not answer.is_file() or answer.stat().st_size > MAX_ANSWER_BYTES:
            return None, outcome
        try:
            return json.loads(answer.read_bytes()), outcome
        except (ValueError, RecursionError):
            return None, outcome
