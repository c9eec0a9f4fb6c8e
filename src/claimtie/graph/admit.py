"""write -> gates -> review -> rework (bounded) -> pause for a person -> trusted."""

import dataclasses
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt
from pydantic import BaseModel

from claimtie.agents.coder import write_tool
from claimtie.agents.tool_reviewer import review_tool
from claimtie.graph.checkpoints import Run, checkpointed
from claimtie.providers.families import UNKNOWN, family_of
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import AwaitingReply, Model, ModelError
from claimtie.schema.tool import Admission, Tool, ToolReport, ToolReview
from claimtie.toolkit import checking, drafts, promotion
from claimtie.toolkit.freezing import freeze
from claimtie.toolkit.promotion import Person
from claimtie.toolkit.workspace import Workspace

MAX_ATTEMPTS = 3


class State(BaseModel):
    settings: list[str | int | None]
    """What the run was started with. A call with other settings starts afresh."""
    attempt: int = 0
    author: str | None = None
    gave_up: str = ""
    report: ToolReport | None = None
    answer: dict[str, Any] | None = None


@dataclass(frozen=True)
class Admitter:
    """Takes one candidate as far as it can go without a person. Every step survives a restart."""

    workspace: Workspace
    name: str
    description: str = ""
    coder: Model | None = None
    reviewer: Model | None = None
    python: str | Path | None = None
    author: str | None = None
    """The model that wrote the tool, where `coder` did not."""
    folder: Path | None = None
    """By default toolkit/NAME."""
    against: Path | None = None
    """By default the trusted version, if there is one."""
    max_attempts: int = MAX_ATTEMPTS
    progress: Callable[[str], None] = lambda step: None

    def advance(self) -> Admission:
        """Call it again to go on after a kill or a manual reply. A finished check is made afresh."""
        if (
            self.coder
            and self.reviewer
            and UNKNOWN != family_of(self.coder.spec) == family_of(self.reviewer.spec)
        ):
            raise ClaimtieError("the reviewer is of the coder's own family: name one of another")
        if self.coder and drafts.is_promoted(self.workspace, self.name, self.description):
            return Admission(status="PROMOTED", name=self.name, reason="it is already trusted")
        with self._run() as run:
            if not self.coder and run.snapshot.next == ("pause",):
                run.discard()
            try:
                run.advance(self._start(), self._still_valid)
            except AwaitingReply as pause:
                return self._admission(run, str(pause))
            return self._admission(run, "")

    def pending(self) -> ToolReport | None:
        """The report of a run that waits for a person, if it is about the tool as it is now."""
        with self._run() as run:
            snapshot = run.snapshot
            report: ToolReport | None = snapshot.values.get("report")
        return report if snapshot.next == ("pause",) and self._is_current(report) else None

    def decide(self, digest: str, person: Person) -> None:
        """Answer the pause with a promotion. `digest` is the hash that the person was shown."""
        with self._run() as run:
            snapshot = run.snapshot
            if snapshot.next != ("pause",) or snapshot.values["report"].hash != digest:
                raise ClaimtieError(
                    f"{self.name} was changed or decided on meanwhile: see `claimtie tool show`"
                )
            run.answer(dataclasses.asdict(person))

    def _run(self) -> AbstractContextManager[Run]:
        graph = StateGraph(State)
        for node in (self._write, self._gates, self._review, self._pause, self._record):
            graph.add_node(node.__name__.lstrip("_"), node)
        graph.add_conditional_edges(START, lambda state: "write" if self.coder else "gates")
        graph.add_conditional_edges("write", lambda state: END if state.gave_up else "gates")
        graph.add_edge("gates", "review")
        graph.add_conditional_edges("review", self._after_review)
        graph.add_edge("pause", "record")
        return checkpointed(
            graph, "admit", [str(self.workspace.root.resolve()), str(self._folder().resolve())]
        )

    def _write(self, state: State) -> dict[str, Any]:
        assert self.coder
        self.progress(f"writing {self.name}, attempt {state.attempt + 1}")
        drafts.refuse_to_overwrite(self.workspace, self.name)
        written = write_tool(
            self.coder,
            self.workspace,
            self.name,
            self.description,
            last=self._tool() if state.report else self._old(),
            failures=state.report.failures if state.report else [],
            attempt=state.attempt + 1,
        )
        draft = written.answer
        if written.problems or not draft.tool_py.strip():
            return {"gave_up": draft.cannot.strip() or "it wrote no tool"}
        drafts.save(self.workspace, self.name, self.description, draft.tool_py, draft.test_tool_py)
        return {"attempt": state.attempt + 1, "author": written.last.model, "report": None}

    def _gates(self, state: State) -> dict[str, Any]:
        self.progress(f"running the gates on {self.name}")
        return {"report": checking.check(self.workspace, self._tool(), old=self._old(), python=self.python)}

    def _review(self, state: State) -> dict[str, Any]:
        assert state.report
        report = state.report.model_copy()
        if self.reviewer and report.gates_passed:
            self.progress(f"reviewing {self.name}")
            try:
                report.review = review_tool(
                    self.reviewer,
                    self.workspace.with_imports(self._tool(report.hash)),
                    description=self.description,
                    old=self._old(),
                    coder=state.author,
                    python=self.python,
                )
            except ModelError as error:
                report.review = ToolReview(status="INCOMPLETE", reason=str(error))
        elif self.reviewer:
            report.review = ToolReview(status="REVIEW_UNAVAILABLE", reason="the gates stopped the tool first")
        return {"report": checking.remember(self.workspace, report)}

    def _after_review(self, state: State) -> str:
        assert state.report
        if state.report.failures and self.coder and state.attempt < self.max_attempts:
            return "write"
        return "pause" if state.report.gates_passed else END

    def _pause(self, state: State) -> dict[str, Any]:
        return {"answer": interrupt(f"promote {self.name}")}

    def _record(self, state: State) -> dict[str, Any]:
        assert state.report and state.answer
        promotion.promote(self.workspace, self._tool(state.report.hash), state.report, Person(**state.answer))
        return {}

    def _admission(self, run: Run, awaited: str) -> Admission:
        state = State(**run.snapshot.values)
        admission = Admission(status="STOPPED", name=self.name, report=state.report, attempts=state.attempt)
        refusal = checking.turned_down(self.workspace, state.report.hash) if state.report else ""
        if refusal:
            admission.reason = refusal
        elif awaited:
            admission.status, admission.reason = "AWAITING_REPLY", awaited
            if admission.report and run.snapshot.next == ("review",):
                admission.report.review = ToolReview(status="AWAITING_REPLY", reason=awaited)
        elif state.gave_up:
            admission.reason = f"the coder gave up: {state.gave_up}"
        elif state.report and state.report.failures:
            admission.reason = state.report.failures[0].message
        else:
            admission.status = "AWAITING_PROMOTION"
            admission.reason = f"a person may now run `claimtie tool promote {self.name}`"
        return admission

    def _start(self) -> State:
        specs = [model.spec if model else None for model in (self.coder, self.reviewer)]
        settings: list[str | int | None] = [
            self.description,
            *specs,
            str(self.python),
            self.author,
            self.max_attempts,
        ]
        return State(settings=settings, author=self.author)

    def _still_valid(self, values: dict[str, Any]) -> bool:
        """A decision is never replayed, and a review that broke off is asked for again."""
        state = State(**values) if values else None
        if state is None or state.settings != self._start().settings or state.answer:
            return False
        return state.report is None or (
            self._is_current(state.report) and state.report.review.status != "INCOMPLETE"
        )

    def _is_current(self, report: ToolReport | None) -> bool:
        old = self._old()
        return bool(
            report
            and self._folder().is_dir()
            and (report.hash, report.against) == (self._tool().hash, old and old.hash)
        )

    def _folder(self) -> Path:
        return self.folder or self.workspace.candidate_folder(self.name)

    def _tool(self, digest: str | None = None) -> Tool:
        tool = dataclasses.replace(freeze(self._folder()), name=self.name)
        if digest not in (None, tool.hash):
            raise ClaimtieError(f"{self._folder()} changed after the gates ran: check it again")
        return tool

    def _old(self) -> Tool | None:
        return checking.earlier_version(self.workspace, self.name, self.against)


def admit(
    workspace: Workspace,
    name: str,
    *,
    description: str = "",
    coder: Model | None = None,
    reviewer: Model | None = None,
    python: str | Path | None = None,
) -> Admission:
    """Have `coder` write toolkit/NAME, or take what is there, up to the pause. Call it again to go on."""
    return Admitter(workspace, name, description, coder, reviewer, python).advance()
