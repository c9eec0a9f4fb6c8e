"""The reviewer's part of a report."""

from typing import Literal

from pydantic import BaseModel

from claimtie.schema.finding import EvalType


class Review(BaseModel):
    status: Literal["COMPLETE", "INCOMPLETE", "AWAITING_REPLY", "REVIEW_UNAVAILABLE"] = "REVIEW_UNAVAILABLE"
    reason: str = "no reviewer named"
    requested: bool = False
    independent: bool = False
    """The review finished, and its families differ from the executor's, so that it can acquit."""
    provisional: bool = False
    eval_type: EvalType | None = None
