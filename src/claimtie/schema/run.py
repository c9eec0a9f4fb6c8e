"""What came of running the experiment again."""

from typing import Literal

from pydantic import BaseModel


class Rerun(BaseModel):
    status: Literal["REPRODUCED", "DIFFERS", "BLOCKED", "TIMEOUT"]
    reason: str
    command: list[str] = []
