"""A research request, the analyst's draft, and what became of both."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_:-]*$")]
CITATION = re.compile(r"\[@([^\s,\]]+)(?:,\s*([^\]]*))?\]")
"""[@key, place]"""


class Paper(BaseModel, extra="forbid"):
    """A paper that the report may cite. With `file`, what is quoted from it is checked."""

    citation: str
    file: str | None = None


class ResearchRequest(BaseModel, extra="forbid"):
    """Paths in a request file are relative to that file."""

    version: int = 1
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]
    quantities: list[str] = []
    """Each is answered in the report, or listed there as not measured."""
    inputs: dict[str, str] = {}
    """Files and folders, by the names under which the analyst knows them."""
    retrieve: list[str] = []
    """Further inputs, as ARCHIVE:ITEM."""
    tools: list[str] = ["*"]
    """Patterns for the names of the trusted tools to offer."""
    papers: dict[Name, Paper] = {}

    @property
    def wording(self) -> list[str]:
        return [self.question, *self.quantities]


class ToolWish(BaseModel):
    name: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,60}$")]
    description: str


class Analysis(BaseModel):
    notes: str = ""
    missing_tools: list[ToolWish] = []


class Answer(BaseModel):
    quantity: str
    value: str = ""
    result: str = ""
    """The tool output's own labels and name, where the quantity's wording lacks them."""
    reason: str = ""
    """Why there is no value."""


class DraftTable(BaseModel):
    caption: str
    header: Annotated[list[str], Field(min_length=1)]
    rows: list[list[str]]


class Figure(BaseModel):
    file: str
    caption: str


class Section(BaseModel):
    heading: str
    paragraphs: list[str] = []
    tables: list[DraftTable] = []
    figures: list[Figure] = []


class Draft(BaseModel):
    """Plain text in a fixed shape, so that nothing is printed which the validator has not read."""

    title: str
    answers: list[Answer]
    sections: list[Section]


class Problem(BaseModel, frozen=True):
    rule: Literal["number", "citation", "figure", "shape", "unanswered", "audit"]
    text: str
    """The draft's words."""
    message: str
    blocking: bool = True
    answer: int | None = None
    """The index of the answer that it voids."""

    def __str__(self) -> str:
        return f'"{self.text}": {self.message}'


class Validation(BaseModel):
    problems: list[Problem] = []
    numbers: int = 0
    """How many stand."""
    provisional: set[str] = set()
    """Texts with a number or figure from a tool that nobody has promoted."""

    @property
    def blocked(self) -> bool:
        return any(problem.blocking for problem in self.problems)


class ResearchOptions(BaseModel):
    out: Path
    workspace: Path
    analyst: str | None = None
    coder: str | None = None
    reviewer: str | None = None
    format: Literal["md", "tex"] = "md"
    candidates: bool = False
    """Go on with a new tool that passed the gates, before anyone has promoted it."""
    max_calls: int = Field(default=60, ge=1)
    max_drafts: int = Field(default=3, ge=1)


class ResearchResult(BaseModel):
    schema_version: Literal[1] = 1
    status: Literal["COMPLETE", "BLOCKED", "AWAITING_REPLY", "AWAITING_PROMOTION"]
    reason: str = ""
    report: str | None = None
    answers: list[Answer] = []
    """Only those that stand, and those that were not measured."""
    draft: Draft | None = None
    """The report's content, once it has passed."""
    problems: list[Problem] = []
    warnings: list[str] = []
    failures: list[str] = []
    numbers_checked: int = 0
    drafts: int = 0
    tool_calls: int = 0
    analyst: str | None = None
    source: str | None = None
