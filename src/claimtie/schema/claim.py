"""A result number of the paper, and what backs it."""

from typing import Literal

from pydantic import BaseModel

from claimtie.schema.finding import PAPER_ROLE, Location

Status = Literal["MATCH", "MISMATCH", "UNTRACEABLE"]
Impact = Literal["supported", "needs_qualifier", "unsupported"]


class Source(BaseModel):
    """A stored or derived value that a claim was compared with."""

    file: str
    locator: str
    value: float
    line: int | None = None
    derivation: str = ""
    """How the value was computed, such as "mean of 3 seeds". Empty for a value stored as it is."""


class Claim(BaseModel):
    """`text` is the number as printed, and `context` the words that say what it measures."""

    id: str
    file: str
    line: int
    page: int | None = None
    text: str
    context: str = ""
    status: Status
    impact: Impact = "supported"
    headline: bool = False
    """Stands in the abstract or the main table."""
    sources: list[Source] = []
    expected: float | None = None
    """For a MISMATCH, the right value in the paper's own unit and scale."""
    weak: bool = False
    """Matched by value alone; `chance` is the probability of a coincidence."""
    chance: float | None = None
    reason: str = ""

    @property
    def location(self) -> Location:
        return Location(file=self.file, line=self.line, page=self.page, role=PAPER_ROLE, quote=self.context)
