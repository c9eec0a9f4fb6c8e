"""Running the experiment again."""

from typing import Literal

from pydantic import BaseModel, PositiveFloat, PositiveInt


class RerunOptions(BaseModel, frozen=True):
    command: str | None = None
    python: str | None = None
    seconds: PositiveFloat = 600
    memory_mib: PositiveInt = 8192


class Rerun(BaseModel):
    status: Literal["REPRODUCED", "DIFFERS", "BLOCKED", "TIMEOUT"]
    reason: str
    command: list[str] = []
    runs: int = 0
    files: list[str] = []
    """The shipped files that the run made again. Nothing is known about the others."""
    compared: int = 0
    differing: int = 0
