"""What is wrong, and where."""

from collections.abc import Iterable
from typing import Literal, get_args

from pydantic import BaseModel

Check = Literal["A", "B", "C", "D", "E", "F", "G"]
Severity = Literal["note", "warn", "fail"]
Verdict = Literal["pass", "warn", "fail"]
NextStep = Literal["use", "correct", "ask", "rerun", "discard"]
EvalType = Literal["real_gt", "synthetic_proxy", "self_supervised_proxy", "simulation_only", "human_eval"]

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
NEXT_STEPS: tuple[NextStep, ...] = get_args(NextStep)
"""Both in rising order of gravity."""
PAPER_ROLE = "the paper says"


class Location(BaseModel, frozen=True):
    """One link of a finding's chain. `file` is relative to the project; lines count from 1."""

    file: str
    line: int | None = None
    page: int | None = None
    cell: int | None = None
    role: str = ""
    """What this place shows, such as "the paper says", "stored value" or "written here"."""
    quote: str = ""

    def __str__(self) -> str:
        part = f" page {self.page}" if self.page else f" cell {self.cell}" if self.cell else ""
        return f"{self.file}{f':{self.line}' if self.line else ''}{part}"


class Finding(BaseModel):
    """One cause, with every place in its chain (the primary one first) and the claims that it touches."""

    id: str = ""
    """Set by the verdict. It survives moved lines, and changes when the evidence does."""
    rule: str
    check: Check
    severity: Severity
    origin: Literal["gate", "reviewer", "run"] = "gate"
    message: str
    locations: list[Location] = []
    claims: list[str] = []
    remedy: str = ""
    next_step: NextStep = "ask"
    """What a `fail` calls for: a slip is `correct`, a broken method `rerun`, an invention `discard`."""
    taints: list[str] = []
    """Result files whose values this finding discredits, even where they match the paper."""
    verified: bool = True
    """False for a reviewer's finding whose quotes do not stand at their cited places."""
    reviewer: str | None = None
    waiver: str | None = None
    """The user's reason for accepting this finding. It stays in the report and leaves the verdict."""
    in_baseline: bool = False

    @property
    def counts(self) -> bool:
        """Whether it bears on the verdict."""
        return self.severity != "note" and self.waiver is None


def verdict_of(findings: Iterable[Finding]) -> Verdict:
    """The worst of those that count."""
    severities = {finding.severity for finding in findings if finding.counts}
    return "fail" if "fail" in severities else "warn" if severities else "pass"
