"""What a reviewer is asked to write. None of it is believed before its quotes are verified."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from claimtie.schema.finding import Check, EvalType

Score = Annotated[int, Field(ge=0, le=100)]

CHECK_FIELDS: dict[Check, str] = {
    "A": "ground_truth",
    "B": "normalisation",
    "C": "results",
    "D": "dead_code",
    "E": "scope",
    "G": "method",
}


class Quote(BaseModel):
    file: str
    line: int
    text: str


class Objection(BaseModel):
    quotes: list[Quote]
    absent_file: str | None = None
    absent_text: str | None = None
    message: str = Field(description="What is wrong and why it matters, in one or two plain sentences.")
    severity: Literal["warn", "fail"]
    next_step: Literal["correct", "ask", "rerun", "discard"] = "ask"
    remedy: str = Field(default="", description="What the authors should do, in one sentence.")
    discredited_files: list[str] = Field(
        default=[], description="Result files whose values were not measured."
    )


class CheckAnswer(BaseModel):
    basis: str = Field(description="What you examined, in one sentence.")
    judged: bool = Field(description="False if the files do not let you judge this check at all.")
    findings: list[Objection]


class Scores(BaseModel):
    evidence: Score
    method: Score
    claims: Score
    reproducibility: Score
    clarity: Score


class Overview(BaseModel):
    summary: str = Field(description="At most two sentences.")
    eval_type: EvalType
    rubric: Scores


class Checklist(BaseModel):
    ground_truth: CheckAnswer
    normalisation: CheckAnswer
    results: CheckAnswer
    dead_code: CheckAnswer
    scope: CheckAnswer
    method: CheckAnswer


class FullAnswer(Overview, Checklist):
    # Pydantic orders the fields from the last base, so the findings come before the summary.
    pass


class NarrowAnswer(BaseModel):
    evidence: Quote
    paper: Quote | None = None
    reasoning: str
    answer: Literal["yes", "no", "unsure"]

    def as_check(self) -> CheckAnswer:
        quotes = [quote for quote in (self.paper, self.evidence) if quote]
        objection = Objection(quotes=quotes, message=self.reasoning, severity="fail")
        findings = [objection] if self.answer == "yes" else []
        return CheckAnswer(basis=self.reasoning, judged=self.answer != "unsure", findings=findings)
