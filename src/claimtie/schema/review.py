"""The reviewer's part of a report."""

from typing import Literal

from pydantic import BaseModel, Field

from claimtie.schema.finding import Check, EvalType, Verdict
from claimtie.schema.inventory import Unread
from claimtie.schema.model import Attempt, Effort, ModelOptions, Source, Usage

ReviewStatus = Literal["COMPLETE", "INCOMPLETE", "AWAITING_REPLY", "REVIEW_UNAVAILABLE"]

RUBRIC_WEIGHTS = {"evidence": 35, "method": 20, "claims": 20, "reproducibility": 15, "clarity": 10}
"""In per cent. Each part is scored from 0 to 100."""


class ReviewOptions(ModelOptions):
    reviewers: list[str] = Field(default=[])
    """Specs. None at all means no review, or in a replay those that the cassette holds."""
    executor: str | None = None
    fresh: bool = False


class Rubric(BaseModel):
    scores: dict[str, int]
    total: float
    """Added up by claimtie, with RUBRIC_WEIGHTS."""


class EarlierVerdict(BaseModel):
    """An earlier review of the very same inputs."""

    date: str
    model: str
    verdict: Verdict
    source: Source


class Opinion(BaseModel):
    """One reviewer's part. Its statuses come from its findings, after their quotes were verified."""

    spec: str
    status: ReviewStatus
    reason: str = ""
    model: str | None = None
    """The model that answered."""
    family: str = "unknown"
    source: Source | None = None
    source_hash: str | None = None
    """Of the cassette or the reply file: the hash to pin."""
    provisional: bool = False
    stored: bool = False
    """Every reply came from an earlier run, so this one paid nothing."""
    verdict: Verdict | None = None
    checks: dict[Check, Verdict] = {}
    """Only the checks that it judged."""
    summary: str = ""
    eval_type: EvalType | None = None
    rubric: Rubric | None = None
    quotes: int = 0
    quotes_verified: int = 0
    usage: Usage = Usage()
    unread: list[Unread] = []
    """Files that it saw in part or not at all."""
    request_path: str | None = None
    reply_path: str | None = None


class Disagreement(BaseModel):
    check: Check
    statuses: dict[str, Verdict]
    """By the reviewers' specs."""


class Review(BaseModel):
    status: ReviewStatus = "REVIEW_UNAVAILABLE"
    reason: str = "no reviewer named"
    """One sentence for the first screen: who reviewed and from what source, or what went wrong."""
    requested: bool = False
    independent: bool = False
    """The review finished, and its families differ from the executor's, so that it can acquit."""
    provisional: bool = False
    """It rests on a cassette or reply file whose hash the user's config does not pin."""
    eval_type: EvalType | None = None
    source: Source | None = None
    """Of a panel with several sources, the first that is not live."""
    effort: Effort | None = None
    opinions: list[Opinion] = []
    disagreements: list[Disagreement] = []
    earlier: list[EarlierVerdict] = []
    rubric: Rubric | None = None
    """The mean over the reviewers that gave one."""
    usage: Usage = Usage()
    unread: list[Unread] = []
    """Files that no reviewer saw whole."""
    request_path: str | None = None
    reply_path: str | None = None
    """With AWAITING_REPLY, the files of the first reviewer that waits."""
    notices: list[str] = []
    attempts: list[Attempt] = Field(default=[], repr=False)
    """For the traces. They hold whole prompts: empty this list before the Review goes into a report."""
