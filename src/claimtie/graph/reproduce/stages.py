"""The nodes. Those after `map` each take one step on the first entry that is still pending."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict

from claimtie import prompts, providers
from claimtie.agents import tool_reviewer
from claimtie.agents.loop import Outcome
from claimtie.agents.reproducer import Reproducer
from claimtie.agents.reproducer.answers import quotes_in
from claimtie.agents.reproducer.resolving import changes, rebound, resolve
from claimtie.agents.reproducer.spans import ingest
from claimtie.gates.reproduce.probes import attributed
from claimtie.gates.reproduce.quotes import Paper
from claimtie.graph.admit import admit
from claimtie.graph.reproduce import running
from claimtie.reports.reproduction import write_reproduction, write_spans
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import Model
from claimtie.schema.reproduce import (
    FREE_SLOTS,
    Binding,
    Check,
    Configuration,
    Entry,
    PaperSpan,
    Repair,
    ReproduceOptions,
    Reproduction,
    Slot,
)
from claimtie.toolkit.bench import Bench

MAX_REPAIRS = 2
Step = Literal["implement", "wait", "verify", "repair", "measure", "report"]


class AwaitingPerson(ClaimtieError):
    """A new component waits for a promotion or a reply."""


class State(TypedDict):
    report: Reproduction
    spans: list[PaperSpan]


@dataclass
class Stages:
    source: Path
    question: object
    options: ReproduceOptions
    bench: Bench
    session: providers.Session
    model: Model | None
    progress: Callable[[str], None]
    paused: bool = False

    def ingest(self, state: State) -> None:
        state["spans"] = ingest(self.source)
        write_spans(self.bench.out, state["spans"])

    def analyze(self, state: State) -> None:
        reproducer = self._reproducer(state)
        outcome = _noted(reproducer.analyze(self.options.methods), state)
        for quote in quotes_in(outcome.answer):
            found = reproducer.paper.located(quote)
            quote.span, quote.place = found.span, found.place
        state["report"].methods = outcome.answer.methods
        if 0 < len(outcome.answer.methods) < len(self.options.methods):
            state["report"].notices.append("not every --method was found in the paper")

    def map(self, state: State) -> None:
        report, reproducer = state["report"], self._reproducer(state)
        if not report.methods:
            nothing = Binding(reason="the paper describes no such method")
            name = ", ".join(self.options.methods) or self.source.name
            report.entries = [Entry(configuration=Configuration(name=name, model=nothing))]
            return
        offered = self.bench.domain.benchmarks.items()
        benchmarks = {name: one for name, one in offered if self.options.benchmark in (None, name)}
        outcome = _noted(reproducer.map(report.methods, benchmarks), state)
        report.entries = [
            Entry(configuration=resolve(plan, reproducer.paper, benchmarks, self.bench.domain_name))
            for plan in outcome.answer.entries
        ]

    def implement(self, entry: Entry, state: State) -> None:
        entry.checks = running.check_bindings(entry, self.bench)
        if not entry.failures:
            known = self.bench.components()
            for slot, binding in entry.configuration.bindings.items():
                if binding.create and binding.component not in known:
                    self._create(slot, binding, entry, state["report"])
                    if self.paused or entry.failures:
                        break
        running.complete(entry, self.bench)

    def wait(self, state: State) -> None:
        """Stops the process that reached it. The next one passes through, and tries the admission again."""
        if self.paused:
            raise AwaitingPerson(state["report"].awaiting)
        state["report"].awaiting = None

    def verify(self, entry: Entry, state: State) -> None:
        running.verify(entry, self.bench)

    def repair(self, entry: Entry, state: State) -> None:
        reproducer, slots = self._reproducer(state), _involved(entry)
        outcome = _noted(reproducer.repair(entry, slots), state)
        allowed = [plan for plan in outcome.answer.slots if plan.slot in slots]
        mended = rebound(entry.configuration, allowed, reproducer.paper)
        entry.repairs.append(Repair(failed=entry.failures, changes=changes(entry.configuration, mended)))
        if entry.repairs[-1].changes:
            entry.configuration, entry.checks = mended, []

    def measure(self, entry: Entry, state: State) -> None:
        running.measure(entry, self.bench, self.options)

    def report(self, state: State) -> None:
        report = state["report"]
        if self.model is None and any(quotes_in(report.entries)):
            report.notices.append("the quotes come from the configuration, and were not checked again")
        write_reproduction(self.bench.out, report)

    def next_step(self, state: State) -> Step:
        entry = _pending(state)
        if self.paused:
            return "wait"
        if entry is None:
            return "report"
        if entry.failures:
            return "repair"
        stages = {check.stage for check in entry.checks}
        return "measure" if "sanity" in stages else "verify" if stages else "implement"

    def same_paper(self, state: dict[str, Any]) -> bool:
        """The main file is in the checkpoint's key, but those that it includes are not."""
        return not state["spans"] or bool(state["spans"] == ingest(self.source))

    def timed(self, stage: Callable[[State], None]) -> Any:
        """A node that works on a copy, so that a pause leaves the checkpoint as it was."""

        def node(state: State) -> State:
            self.progress(stage.__name__)
            state, started = {**state, "report": state["report"].model_copy(deep=True)}, time.monotonic()
            asked = len(self.session.attempts)
            stage(state)
            report = state["report"]
            report.usage = sum((attempt.usage for attempt in self.session.attempts[asked:]), report.usage)
            report.seconds += time.monotonic() - started
            report.notices = list(dict.fromkeys(report.notices + self.session.notices))
            return state

        return node

    def on_entry(self, step: Callable[[Entry, State], None]) -> Any:
        def working(state: State) -> None:
            entry, started = _pending(state), time.monotonic()
            assert entry is not None
            self.progress(f"{entry.configuration.name}: {step.__name__}, {len(entry.trials)} runs done")
            step(entry, state)
            entry.seconds += time.monotonic() - started
            entry.checks = attributed(entry.checks, entry.configuration)
            if entry.failures and not self._repairable(entry):
                entry.status = "failed"

        return self.timed(working)

    def _repairable(self, entry: Entry) -> bool:
        """Never once the test split has been scored, and never by finding other data."""
        stuck = len(entry.repairs) >= MAX_REPAIRS or not all(repair.changes for repair in entry.repairs)
        final = any(c.stage == "binding" or c.slots[0] not in FREE_SLOTS for c in entry.failures)
        return not (self.model is None or stuck or final or any(trial.metrics for trial in entry.trials))

    def _reproducer(self, state: State) -> Reproducer:
        assert self.model is not None
        return Reproducer(self.model, Paper(state["spans"]), self.bench, self.question)

    def _create(self, slot: Slot, binding: Binding, entry: Entry, report: Reproduction) -> None:
        """Without a model, the candidate is whatever a person put in the workspace's toolkit."""
        spec, reviewer_spec = self.model.spec if self.model else None, self.options.reviewer
        coder = providers.open_model(spec, self.session, "coder") if spec else None
        reviewer = (
            providers.open_model(reviewer_spec, self.session, tool_reviewer.ROLE, [spec])
            if reviewer_spec
            else None
        )
        admission = admit(
            self.bench.workspace,
            str(binding.component),
            description=prompts.render("reproducer_component", slot=slot, binding=binding),
            coder=coder,
            reviewer=reviewer,
            python=self.options.python,
        )
        if admission.status == "STOPPED":
            detail = f"the new component {admission.name} was not admitted: {admission.reason}"
            entry.checks = [
                Check(stage="binding", name=f"{slot} is missing", passed=False, detail=detail, slots=[slot])
            ]
        elif admission.status != "PROMOTED":
            self.paused, report.awaiting = True, f"the new {slot} component: {admission.reason}"


def _pending(state: State) -> Entry | None:
    return next((entry for entry in state["report"].entries if entry.status == "pending"), None)


def _involved(entry: Entry) -> list[Slot]:
    return [slot for slot in FREE_SLOTS if any(slot in check.slots for check in entry.failures)]


def _noted(outcome: Outcome[Any], state: State) -> Outcome[Any]:
    report = state["report"]
    report.reproducer = f"{outcome.last.model} ({outcome.last.source})"
    report.notices += outcome.problems
    return outcome
