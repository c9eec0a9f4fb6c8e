"""request -> retrieve -> analyse (admit a missing tool) -> draft -> validate -> report"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt

from claimtie import archives, providers
from claimtie.agents import analyst, tool_reviewer
from claimtie.agents.analyst.bench import Bench
from claimtie.gates.draft import validate
from claimtie.graph.admit import admit
from claimtie.graph.checkpoints import checkpointed
from claimtie.graph.research import outputs
from claimtie.graph.research.state import State
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import AwaitingReply, BadReplyError, Model, ReplayError
from claimtie.schema.research import ResearchOptions, ResearchRequest, ResearchResult
from claimtie.store.locks import locked
from claimtie.toolkit.workspace import Workspace

MAX_NEW_TOOLS = 3


def run_research(
    request: ResearchRequest,
    options: ResearchOptions,
    session: providers.Session,
    progress: Callable[[str], None] = lambda step: None,
) -> ResearchResult:
    """Answer `request` in the folder `options.out`. After a pause or a kill, the same call goes on."""
    model = providers.open_model(options.analyst, session, analyst.ROLE)
    steps = _Steps(options, session, model, progress)
    builder = StateGraph(State)
    for step in (
        steps.request,
        steps.retrieve,
        steps.analyse,
        steps.admit,
        steps.draft,
        steps.validate,
        steps.report,
    ):
        builder.add_node(step)
    builder.add_edge(START, "request").add_edge("request", "retrieve").add_edge("report", END)
    key = [request.model_dump(), str(options.out), str(options.workspace), model.spec, options.format]
    start = State(
        asked=request, tools={tool.name: tool.hash for tool in Workspace(options.workspace).tools()}
    )
    with locked(options.out), checkpointed(builder, "research", key) as run:
        outputs.claim_folder(options.out)
        try:
            state = run.advance(start, lambda paused: paused.get("tools", {}).items() <= start.tools.items())
        except AwaitingReply as pause:
            return ResearchResult(status="AWAITING_REPLY", reason=str(pause))
        if paused := state.get("__interrupt__"):
            return ResearchResult(status="AWAITING_PROMOTION", reason=paused[0].value)
    result: ResearchResult = state["result"]
    return result


@dataclass(frozen=True)
class _Steps:
    options: ResearchOptions
    session: providers.Session
    model: Model
    progress: Callable[[str], None]

    def request(self, state: State) -> dict[str, Any]:
        """Refuse what cannot work before anything is downloaded or paid for."""
        bench = Bench(state.asked, self.options)
        if not (state.asked.inputs or state.asked.retrieve):
            raise ClaimtieError("the request names no data: add --data PATH")
        bench.check()
        for spec in filter(None, (self.options.coder, self.options.reviewer)):
            providers.check_spec(spec)
        return {}

    def retrieve(self, state: State) -> Command[Literal["analyse", "report"]]:
        inputs, failures = dict(state.asked.inputs), []
        for named in state.asked.retrieve:
            item = named.partition(":")[2]
            found = {} if item in inputs else archives.retrieve(named, self.progress)
            inputs |= {name: str(path.resolve()) for name, path in found.items() if not isinstance(path, str)}
            failures += [
                f"{name} could not be retrieved: {why}" for name, why in found.items() if isinstance(why, str)
            ]
        update = {"asked": state.asked.model_copy(update={"inputs": inputs}), "failures": failures}
        return Command(update=update, goto="analyse" if inputs else "report")

    def analyse(self, state: State) -> Command[Literal["admit", "draft"]]:
        self.progress("analysing")
        try:
            outcome = analyst.analyse(self.model, self._bench(state), state.failures, len(state.wished))
        except BadReplyError as error:
            return Command(update=self._stopped(state, "the analysis", error), goto="draft")
        wishes = [wish for wish in outcome.answer.missing_tools if wish.name not in state.wished]
        wishes = wishes[: MAX_NEW_TOOLS - len(state.wished)]
        return Command(
            update={"notes": outcome.answer.notes, "wishes": wishes}, goto="admit" if wishes else "draft"
        )

    def admit(self, state: State) -> Command[Literal["admit", "analyse", "draft"]]:
        wish, *later = state.wishes
        failure = self._obtain(wish.name, wish.description)
        added = state.added if failure else [*state.added, wish.name]
        update = {
            "wishes": later,
            "wished": [*state.wished, wish.name],
            "added": added,
            "failures": [*state.failures, *([f"there is no tool {wish.name}: {failure}"] if failure else [])],
        }
        return Command(update=update, goto="admit" if later else "analyse" if added else "draft")

    def draft(self, state: State) -> Command[Literal["validate", "report"]]:
        self.progress("drafting")
        try:
            outcome = analyst.write_draft(
                self.model,
                self._bench(state),
                state.notes,
                state.failures,
                state.written,
                state.validation.problems,
                state.drafts,
            )
        except BadReplyError as error:
            return Command(update=self._stopped(state, "drafting", error), goto="report")
        except ReplayError:
            if state.passed is None:
                raise
            return Command(goto="report")
        author = {"analyst": outcome.last.model, "source": outcome.last.source}
        return Command(
            update={"written": outcome.answer, "drafts": state.drafts + 1, **author}, goto="validate"
        )

    def validate(self, state: State) -> Command[Literal["draft", "report"]]:
        self.progress("validating")
        assert state.written is not None
        entries = self._bench(state).with_defaults()
        validation = validate(state.written, state.asked, entries, self.options.out)
        if not validation.blocked:
            checked = state.model_copy(update={"validation": validation})
            validation.problems += outputs.audit_problems(checked, entries, self.options)
        again = validation.problems and state.drafts < self.options.max_drafts
        passed = state.passed if validation.blocked else (state.written, validation)
        return Command(
            update={"validation": validation, "passed": passed}, goto="draft" if again else "report"
        )

    def report(self, state: State) -> dict[str, Any]:
        if state.passed:
            state.written, state.validation = state.passed
        return {"result": outputs.publish(state, self._bench(state).entries(), self.options)}

    def _stopped(self, state: State, step: str, error: BadReplyError) -> dict[str, list[str]]:
        """The error may quote the reply, numbers and all, so it stays out of the report."""
        self.session.notice(str(error))
        return {"failures": [*state.failures, f"{step} stopped: the analyst's reply was unusable"]}

    def _bench(self, state: State) -> Bench:
        bench = Bench(state.asked, self.options, state.added, self.progress)
        if changed := bench.changed_inputs():
            raise ClaimtieError(f"{changed[0]} changed after a tool read it: choose a new folder with --out")
        return bench

    def _obtain(self, name: str, description: str) -> str:
        """Why the tool cannot be had, if so. Pauses the run while a person has yet to decide."""
        workspace = Workspace(self.options.workspace)
        if name in (tool.name for tool in workspace.tools()):
            return ""
        if self.options.coder is None:
            return "name a model with --coder to have it written"
        self.progress(f"writing the tool {name}")
        coder = providers.open_model(self.options.coder, self.session, "coder")
        spec = self.options.reviewer
        reviewer = (
            providers.open_model(spec, self.session, tool_reviewer.ROLE, avoid=[coder.spec]) if spec else None
        )
        admission = admit(workspace, name, description=description, coder=coder, reviewer=reviewer)
        if admission.status == "STOPPED":
            return admission.reason
        if admission.status == "AWAITING_REPLY":
            interrupt(admission.reason)
        if admission.status == "AWAITING_PROMOTION" and not self.options.candidates:
            interrupt(f"{name} awaits a person: run `claimtie tool promote {name}`, then this command again")
        return ""
