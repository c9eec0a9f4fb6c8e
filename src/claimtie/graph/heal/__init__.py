"""audit -> correct -> mark -> flag -> (refine -> check the edits)* -> audit again -> report"""

from collections.abc import Callable
from pathlib import Path

from langgraph.graph import START, StateGraph
from langsmith import tracing_context

from claimtie import providers
from claimtie.agents.refiner import ROLE, require_other_family
from claimtie.agents.reviewer.questions import ROLE as REVIEWER
from claimtie.graph import audit
from claimtie.graph.heal.steps import State, Steps
from claimtie.graph.preflight import preflight
from claimtie.providers.cassette import Cassette
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.heal import Healing, HealOptions
from claimtie.schema.options import AuditOptions
from claimtie.store.config import load_config


def run_heal(
    root: Path, options: HealOptions, progress: Callable[[str], None] = lambda step: None
) -> Healing:
    """Keeps no checkpoint: the paper is written last, and a model's replies are journalled."""
    audit_options, accepted = preflight(root, _audit_options(options))
    options = options.model_copy(
        update={
            "refiner": _refiner(options, audit_options),
            "out": audit_options.out,
            "manual_dir": audit_options.manual_dir,
        }
    )
    steps = Steps(audit.Steps(root.resolve(), audit_options, accepted, progress), options)
    builder = StateGraph(State)
    builder.add_sequence([steps.audit, steps.correct, steps.mark, steps.flag])
    builder.add_sequence([steps.refine, steps.check])
    builder.add_sequence([steps.audit_again, steps.report])
    builder.add_edge(START, "audit")
    for node in ("flag", "check"):
        builder.add_conditional_edges(node, steps.next_round)
    with tracing_context(enabled=False):
        healing: Healing = builder.compile().invoke({})["healing"]
    return healing


def _audit_options(options: HealOptions) -> AuditOptions:
    """One cassette serves both roles, and may hold only the refiner."""
    if options.record and options.replay:
        raise ClaimtieError("give --record or --replay, not both")
    given = {name: getattr(options, name) for name in AuditOptions.model_fields}
    reviewers = set(options.reviewers or load_config().reviewer) - {"none"}
    if options.replay and not options.reviewers and REVIEWER not in Cassette.load(options.replay).roles:
        given |= {"replay": None, "reviewers": ["none"]}
    if options.record and not reviewers and options.refiner not in (None, "none"):
        given["record"] = None
    return AuditOptions(**given)


def _refiner(options: HealOptions, audit_options: AuditOptions) -> str | None:
    spec = options.refiner
    if spec is None and options.replay:
        spec = next(iter(Cassette.load(options.replay).roles.get(ROLE, [])), None)
    if spec is None or spec == "none":
        return None
    providers.check_spec(spec)
    require_other_family(spec, audit_options.reviewers, answered=False)
    return spec
