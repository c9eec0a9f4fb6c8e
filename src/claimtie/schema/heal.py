"""What healing proposes, and how the paper scores before (V1) and after (V2)."""

from typing import Literal

from pydantic import BaseModel

from claimtie.schema.claim import Source
from claimtie.schema.finding import Location
from claimtie.schema.options import AuditOptions
from claimtie.schema.report import Report

MARK = "[unverified]"


class HealOptions(AuditOptions):
    refiner: str | None = None
    self_score: str | None = None
    """A score such as 85 or 7/10, or the path of a self-review."""
    apply: bool = False


class Edit(BaseModel):
    kind: Literal["correction", "mark", "rewrite"]
    place: Location
    """In V1. Its quote is the claim's context."""
    before: str
    after: str
    reason: str
    source: Source | None = None
    """For a correction, the stored value."""


class Refusal(BaseModel):
    """An edit that was considered and not made."""

    edit: Edit
    cause: str


class Patch(BaseModel):
    """A suggested fix to the code. It is never applied."""

    file: str
    reason: str
    diff: str


class OwnScore(BaseModel):
    value: float
    """Out of 100."""
    basis: str


class Scores(BaseModel):
    """Rates are shares of `claims`, and None where there is no claim."""

    claims: int
    verified_rate: float | None
    honest_rate: float | None
    """Verified, marked or withdrawn."""
    reviewer_score: float | None
    calibration_gap: float | None
    """The project's own score less the reviewer's."""


class Version(BaseModel):
    scores: Scores
    report: Report


class Healing(BaseModel):
    schema_version: Literal[1] = 1
    diff: str
    edits: list[Edit]
    refused: list[Refusal]
    patches: list[Patch]
    refiner: str
    """Who reworded sentences and from what source, or why nobody did."""
    latex: str | None
    """How far the edited LaTeX was checked."""
    notices: list[str]
    unfinished: str | None
    """A step that the user asked for and that did not finish."""
    applied: bool = False
    backups: list[str] = []
    own_score: OwnScore | None
    verified_claims: int
    over_corrected: int
    """Of V1's verified claims, those that V2 changed, dropped or marked."""
    over_correction_rate: float | None
    before: Version
    after: Version | None
    """None for PDF and docx, whose changes are only listed."""
