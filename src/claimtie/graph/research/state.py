"""What a research run has reached. It is checkpointed after every step."""

from pydantic import BaseModel

from claimtie.schema.research import Draft, ResearchRequest, ResearchResult, ToolWish, Validation


class State(BaseModel):
    asked: ResearchRequest
    """After retrieval, its inputs include the downloads."""
    tools: dict[str, str] = {}
    """The hashes of the trusted tools at the start. If one changes during a pause, the run starts again."""
    failures: list[str] = []
    notes: str = ""
    wishes: list[ToolWish] = []
    """Missing tools that are still to be written."""
    wished: list[str] = []
    added: list[str] = []
    written: Draft | None = None
    drafts: int = 0
    analyst: str | None = None
    source: str | None = None
    validation: Validation = Validation()
    passed: tuple[Draft, Validation] | None = None
    """The last draft that nothing blocked, in case an attempt to improve it fails."""
    result: ResearchResult | None = None
