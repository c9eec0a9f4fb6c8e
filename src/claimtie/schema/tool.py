"""A tool, what the gates and the reviewer made of it, and the record of who trusts it."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import BaseModel

from claimtie.schema.finding import Location, Severity

SOURCE, TESTS, PINS = "tool.py", "test_tool.py", "pins.json"
Status = Literal["shipped", "trusted", "candidate", "untrusted", "revoked", "rejected"]
Layer = Literal["structure", "source", "tests", "behaviour", "mutation", "regression", "review"]
LAYERS: tuple[Layer, ...] = get_args(Layer)


@dataclass(frozen=True)
class Tool:
    """A frozen copy of a tool's folder. Only these bytes are checked, promoted and run."""

    name: str
    files: dict[str, bytes]
    hash: str
    status: Status = "candidate"
    imports: tuple["Tool", ...] = ()
    """The trusted tools that it imports, directly or not, each at its pinned hash."""


class Parameter(BaseModel):
    name: str
    annotation: str
    default: str | None = None
    """As written in the source. None if the argument is required."""
    role: Literal["value", "input", "output"] = "value"
    """Whether it names files that the tool reads, or a file that it writes."""


class Signature(BaseModel):
    name: str
    kind: Literal["tool", "component"]
    doc: str
    parameters: list[Parameter]
    """A component's are those of its constructor."""
    stub: str
    """The definition with its docstrings, and without its body."""
    slot: str | None = None

    @property
    def summary(self) -> str:
        return " ".join(self.doc.split("\n\n")[0].split())


class Listing(BaseModel):
    name: str
    status: Status
    hash: str = ""
    summary: str = ""
    signature: Signature | None = None


class ToolList(BaseModel):
    schema_version: Literal[1] = 1
    tools: list[Listing]


class Pins(BaseModel, extra="forbid"):
    """Hashes by tool name: of what a tool imports, or of the tools that ship in one group."""

    version: Literal[1] = 1
    tools: dict[str, str] = {}


class ToolFinding(BaseModel):
    """A `fail` stops the tool. Anything less goes to the person who promotes it."""

    rule: str
    layer: Layer
    severity: Severity = "fail"
    message: str
    locations: list[Location] = []
    proof: str = ""

    def __str__(self) -> str:
        places = "".join(f" {place}" for place in self.locations[:1])
        return f"{self.rule}{places}: {self.message}\n{self.proof}".strip()


class Mutant(BaseModel):
    line: int
    before: str
    after: str
    outcome: Literal["killed", "missed", "unreached", "harmless"]
    """A survivor is `missed` if it changes a result on or near the tests' inputs, and else `harmless`."""
    effect: str = ""


class ToolReview(BaseModel):
    status: Literal["APPROVED", "REJECTED", "INCOMPLETE", "AWAITING_REPLY", "REVIEW_UNAVAILABLE"]
    reason: str = ""
    reviewer: str | None = None
    source: str | None = None
    provisional: bool = False
    independent: bool = False
    """Its family is known to differ from the coder's."""
    known_answers: int = 0
    known_answers_passed: int = 0
    findings: list[ToolFinding] = []


class ToolReport(BaseModel):
    schema_version: Literal[1] = 1
    name: str
    hash: str
    against: str | None = None
    """The hash of the version that it was compared with."""
    gates_passed: bool
    findings: list[ToolFinding]
    layers_run: list[Layer] = []
    tests: int = 0
    mutants: list[Mutant] = []
    review: ToolReview = ToolReview(status="REVIEW_UNAVAILABLE", reason="no reviewer named")
    earlier_reviews: list[ToolReview] = []
    """The other verdicts on these same bytes, oldest first."""

    @property
    def summary(self) -> str:
        killed = sum(mutant.outcome == "killed" for mutant in self.mutants)
        mutants = f"{killed} of {len(self.mutants)} mutants killed"
        gates = "passed" if self.gates_passed else "failed"
        review = f"{self.review.status} by {self.review.reviewer}" if self.review.reviewer else "none"
        earlier = "".join(f"; earlier {each.status} by {each.reviewer}" for each in self.earlier_reviews)
        return f"gates {gates}; {self.tests} tests; {mutants}; review {review}{earlier}"

    @property
    def failures(self) -> list[ToolFinding]:
        return [finding for finding in (*self.findings, *self.review.findings) if finding.severity == "fail"]


class Admission(BaseModel):
    """How far a candidate has come."""

    schema_version: Literal[1] = 1
    status: Literal["AWAITING_PROMOTION", "AWAITING_REPLY", "STOPPED", "PROMOTED"]
    name: str
    reason: str = ""
    attempts: int = 0
    report: ToolReport | None = None


class Decision(BaseModel, extra="forbid"):
    """One line of a workspace's log. `previous` is the hash of the line before it."""

    version: Literal[1] = 1
    action: Literal["promote", "reject", "revoke"]
    tool: str
    hash: str
    who: str
    when: str
    why: str
    evidence: str = ""
    """What the gates and the review had found, in a line."""
    previous: str = ""
    signature: str = ""
