"""collect -> gates -> rerun -> review -> verdict -> report"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph

from claimtie.agents.executor import collect
from claimtie.gates.audit import GateResult, run_gates
from claimtie.gates.verdict import Accepted, decide
from claimtie.graph.checkpoints import checkpointed
from claimtie.graph.preflight import preflight
from claimtie.readers.fingerprint import input_hashes
from claimtie.readers.project import Project
from claimtie.reports.files import write_reports
from claimtie.schema.finding import Finding
from claimtie.schema.inventory import Inventory
from claimtie.schema.options import AuditOptions
from claimtie.schema.report import Report
from claimtie.schema.review import Review
from claimtie.schema.run import Rerun

Progress = Callable[[str], None]


class State(TypedDict, total=False):
    inventory: Inventory
    hashes: dict[str, str]
    gates: GateResult
    run: Rerun
    run_findings: list[Finding]
    review: Review
    review_findings: list[Finding]
    report: Report


@dataclass(frozen=True)
class Steps:
    """The nodes. The rerun and the review import their machinery only when they are asked for."""

    root: Path
    options: AuditOptions
    accepted: Accepted
    progress: Progress

    def collect(self, state: State) -> State:
        self.progress("Collecting files")
        inventory = collect(self.root, self.options.paper)
        return {"inventory": inventory, "hashes": input_hashes(self.root, inventory)}

    def gates(self, state: State) -> State:
        self.progress("Tracing numbers and following the code")
        return {"gates": run_gates(Project(self.root, state["inventory"]))}

    def rerun(self, state: State) -> State:
        if self.options.run is None:
            return {}
        from claimtie.gates.rerun import rerun

        project, gates = Project(self.root, state["inventory"]), state["gates"]
        run, findings = rerun(project, gates.claims, gates.writers, self.options.run, self.progress)
        return {"run": run, "run_findings": findings}

    def review(self, state: State) -> State:
        if not (self.options.reviewers or self.options.replay):
            return {"review": Review()}
        from claimtie.graph.review import review_project

        self.progress(f"Asking for a review: {', '.join(self.options.reviewers) or 'replay'}")
        review, findings = review_project(self.root, state["inventory"], self.options)
        return {"review": review, "review_findings": findings}

    def verdict(self, state: State) -> State:
        report = decide(
            inventory=state["inventory"],
            hashes=state["hashes"],
            gates=state["gates"],
            review=state["review"].model_copy(update={"attempts": []}),
            run=state.get("run"),
            further_findings=[*state.get("run_findings", []), *state.get("review_findings", [])],
            executor=self.options.executor,
            accepted=self.accepted,
        )
        return {"report": report}

    def report(self, state: State) -> State:
        if out := self.options.out:
            self.progress("Writing the reports")
            write_reports(
                self.root, out, state["report"], state["review"].attempts, self.options.trace or "full"
            )
        return {}

    def can_resume(self, state: dict[str, Any]) -> bool:
        """A checkpoint holds while no input has changed, unless it kept a review that had not finished."""
        review = state.get("review")
        if review and review.requested and review.status != "COMPLETE":
            return False
        return all(state.get(key) == value for key, value in self.collect({}).items())


def run_audit(root: Path, options: AuditOptions, progress: Progress = lambda step: None) -> Report:
    options, accepted = preflight(root, options)
    steps = Steps(root.resolve(), options, accepted, progress)
    builder = StateGraph(State)
    builder.add_sequence([steps.collect, steps.gates, steps.rerun, steps.review, steps.verdict, steps.report])
    builder.add_edge(START, "collect")
    key = [
        version("claimtie"),
        str(steps.root),
        options.model_dump(mode="json"),
        accepted.model_dump(mode="json"),
    ]
    with checkpointed(builder, "audit", key) as run:
        report: Report = run.advance({}, steps.can_resume)["report"]
    return report
