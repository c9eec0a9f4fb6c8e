"""The rules over code, logs, phrases and scope. Each is a query over one flow analysis."""

from importlib import import_module
from pathlib import Path

from claimtie.gates.code.case import Case
from claimtie.gates.code.chain import MAX_SHOWN
from claimtie.gates.code.evaluation import type_of
from claimtie.readers.code import analyse_returns, read_flow
from claimtie.readers.code.source import parse_source
from claimtie.readers.project import Project
from claimtie.schema.claim import Claim
from claimtie.schema.finding import EvalType, Finding, Location
from claimtie.schema.inventory import Inventory

INVENTION_RULES = (
    "code.simulated_result",
    "code.typed_result",
    "code.fallback_result",
    "code.padded_score",
    "phrases.fabrication_phrase",
    "phrases.reviewer_instruction",
)
"""Those that also apply to a tool, whose results are what it returns."""
RULES = (
    "code.fake_ground_truth",
    "code.stand_in_data",
    "code.leakage",
    "code.self_normalisation",
    *INVENTION_RULES,
    "code.formula_result",
    "code.invented_figure",
    "code.fake_predictions",
    "code.aliased_baseline",
    "code.borrowed_baseline",
    "code.absent_baseline",
    "code.typed_log",
    "code.typed_file",
    "code.identical_results",
    "code.failed_run",
    "code.dead_metric",
    "code.other_language",
    "scope.seed_count",
    "scope.dataset_count",
    "scope.scope_words",
)
"""Modules under `claimtie.gates`, each with a `RULE` and a `check`."""


def _apply(rules: tuple[str, ...], case: Case) -> list[Finding]:
    return [finding for rule in rules for finding in import_module(f"claimtie.gates.{rule}").check(case)]


def check_code(project: Project, claims: list[Claim]) -> list[Finding]:
    return _apply(RULES, Case(project, read_flow(project), claims))


def evaluation_type(project: Project) -> EvalType | None:
    return type_of(Case(project, read_flow(project), []))


def writers(project: Project) -> dict[str, list[Location]]:
    """For each shipped result or log, the statements that can have written it."""
    case = Case(project, read_flow(project), [])
    found: dict[str, dict[Location, None]] = {}
    for write in case.flow.writes:
        if any(leaf.labels or not leaf.value.strings for leaf in write.leaves):
            for file in case.files(write):
                found.setdefault(file, {})[case.locate(write.at, "written here")] = None
    return {file: list(places)[:MAX_SHOWN] for file, places in found.items()}


def check_tool_source(file: str, text: str) -> list[Finding]:
    """The invention and phrase rules on one module. Raises UnreadableError if it does not parse."""
    flow = analyse_returns(parse_source(file, text))
    return _apply(INVENTION_RULES, Case(Project(Path(), Inventory()), flow, []))
