"""What goes into a sandbox, and what comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from claimtie.sandbox.interpreter import Interpreter
from claimtie.schema.errors import ClaimtieError

MIB = 2**20
Limit = Literal["time", "memory", "output", "disk", "processes"]


class SandboxUnavailableError(ClaimtieError):
    """This machine has no working sandbox. The message says how to get one."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 60
    memory_mib: int = 4096
    output_mib: int = 16
    """Of stdout and stderr together."""
    disk_mib: int = 1024
    """Of what is added to the writable binds, and again of /tmp."""
    processes: int = 256


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    stdout: str
    stderr: str
    seconds: float
    stopped: Limit | None = None
    """The limit that ended the run. One allocation past the memory limit is a MemoryError instead."""

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and self.stopped is None

    @property
    def cause(self) -> str:
        """Why a run failed, in one line."""
        if self.stopped:
            return f"it went past the sandbox's limit on {self.stopped}"
        return self.stderr.strip().rpartition("\n")[2] or f"it exited with code {self.exit_code}"


@dataclass(frozen=True)
class Bind:
    source: Path
    target: str
    writable: bool = False


@dataclass(frozen=True)
class Job:
    command: Sequence[str]
    interpreter: Interpreter
    binds: Sequence[Bind]
    cwd: str
    env: Mapping[str, str]
    limits: Limits
