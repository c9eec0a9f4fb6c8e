"""What the tool did on its tests' inputs, and on variations of them."""

import ast
import re
from collections.abc import Iterator

from claimtie.gates.admission.bounds import Bound
from claimtie.gates.admission.candidate import Candidate, is_natural
from claimtie.gates.admission.examination import Examination
from claimtie.gates.admission.source import ADMITS_A_FALLBACK, ADMITS_DROPPING
from claimtie.schema.finding import Severity
from claimtie.schema.tool import ToolFinding

FAULTS: dict[str, tuple[Severity, str]] = {
    "undeclared-write": ("fail", "the tool writes a file that no output argument names"),
    "undeclared-read": ("fail", "the tool reads a file that no argument names"),
    "changes-argument": ("fail", "the tool changes the arguments that it was given"),
    "not-json": ("fail", "the result is not JSON-able"),
    "not-finite": ("warn", "a result holds NaN or infinity, which `tool run` refuses to record"),
}
BAD_INPUTS = {
    "missing": "a missing file",
    "empty": "an empty file",
    "garbage": "a corrupt file",
    "bad cell": "a corrupt row",
    "blank cell": "a row with a blank cell",
    "shorter": "lists of unequal length",
}
# These steer a search or sound an alarm, and rightly leave most results alone.
RARELY_FELT = re.compile(r"(^|_)(tol|tolerance|eps|epsilon|max|min|limit|seed|encoding|verbose)(_|$)")


def check_behaviour(candidate: Candidate, run: Examination) -> Iterator[ToolFinding]:
    for rule, (severity, message) in FAULTS.items():
        if call := next((call for call in run.calls if rule in call.faults), None):
            proof = f"({call.shown}): {call.faults[rule]}"
            yield candidate.finding(rule, "behaviour", message, severity=severity, proof=proof)
    if run.unrepeatable:
        message = "a call's result depends on the calls before it"
        yield candidate.finding("unrepeatable", "behaviour", message, proof=run.unrepeatable)
    states_handling = ADMITS_DROPPING.search(candidate.promised) or ADMITS_A_FALLBACK.search(
        candidate.promised
    )
    for kind, proof in run.accepted.items():
        if not (kind.endswith("cell") and states_handling):
            message = f"the tool returns a result for {BAD_INPUTS.get(kind, kind)}, where it should raise"
            yield candidate.finding("accepts-bad-input", "behaviour", message, proof=proof)
    yield from _idle_arguments(candidate, run)
    yield from _constant_outputs(candidate, run)


def check_bounds(candidate: Candidate, bounds: list[Bound], run: Examination | None) -> Iterator[ToolFinding]:
    """A picked limit must be stated. One at 0 or 1 must be if it alters a result that no test vouches for."""
    fates = run.bounds if run else []
    for index, bound in enumerate(bounds):
        fate = fates[index] if index < len(fates) else None
        if bound.is_natural and not (fate and fate.binds):
            continue
        limits = " and ".join(f"{limit:g}" for limit in bound.limits) or "a limit"
        yield candidate.finding(
            "silent-bound",
            "behaviour" if bound.is_natural else "source",
            f"a value or the input is held to {limits}, and the docstring does not say so",
            bound.node,
            severity="warn" if bound.is_natural and fate and fate.killed else "fail",
            proof=f"without the bound, {fate.binds}" if fate and fate.binds else "",
        )


def _idle_arguments(candidate: Candidate, run: Examination) -> Iterator[ToolFinding]:
    for name in (parameter.name for parameter in candidate.signature.parameters):
        effects = run.effects.get(name, set())
        if "same" in effects and "changes" not in effects and not _vets_data(candidate, name):
            # Where most other values are refused, too few are left to show that it has no effect.
            in_doubt = _is_used(candidate, name) and ("raises" in effects or RARELY_FELT.search(name))
            message = f"no value of `{name}` that was tried changes the result on any input of the tests"
            yield candidate.finding(
                "idle-argument",
                "behaviour",
                message,
                candidate.entry,
                severity="warn" if in_doubt else "fail",
            )


def _uses(candidate: Candidate, name: str) -> list[ast.Name]:
    return [
        n
        for n in ast.walk(candidate.entry)
        if isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Load)
    ]


def _is_used(candidate: Candidate, name: str) -> bool:
    """For more than to be checked and handed back."""
    uses = _uses(candidate, name)
    return any(
        not candidate.only_guards(use) and not isinstance(candidate.parents[use], ast.Dict) for use in uses
    )


def _vets_data(candidate: Candidate, name: str) -> bool:
    """Whether it decides which values of something else are refused, as a `min_points` does."""
    for use in _uses(candidate, name):
        parent = candidate.parents[use]
        if candidate.only_guards(use) and isinstance(parent, ast.Compare):
            others = {each.id for each in ast.walk(parent) if isinstance(each, ast.Name)} - {name}
            if any(not other.isupper() for other in others):
                return True
    return False


def _constant_outputs(candidate: Candidate, run: Examination) -> Iterator[ToolFinding]:
    typed = {
        key.value
        for node in candidate.nodes
        if isinstance(node, ast.Dict)
        for key, value in zip(node.keys, node.values, strict=True)
        if isinstance(key, ast.Constant) and candidate.number(value) is not None
    }
    all_varied = all(
        "changes" in run.effects.get(p.name, ()) for p in candidate.signature.parameters if p.role != "output"
    )
    for field, value in run.constants.items():
        is_count = isinstance(value, int) and field not in typed
        if not is_count and (is_natural(value) or not candidate.tells(value)):
            proved = field in typed or (all_varied and value != 0)
            message = f"{field} is {value:g} for every input that was tried"
            yield candidate.finding(
                "constant-output", "behaviour", message, severity="fail" if proved else "warn"
            )
