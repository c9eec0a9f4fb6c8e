"""Judges the tests by what they let through, and tells a weak test from a harmless survivor."""

import ast
from collections.abc import Iterator

from claimtie.gates.admission.candidate import Candidate
from claimtie.gates.admission.examination import Examination, Fate
from claimtie.gates.admission.mutants import Change, statement_lines
from claimtie.schema.tool import TESTS, Mutant, ToolFinding

SHIFT = 0.06  # just past 5%, the widest tolerance in common use for a known answer
RANDOM_SHIFT = 0.3  # a random method's answer is known only roughly
MATERIAL = 0.05  # a smaller change in a result may lie within a fair tolerance
MOST_INPUTS = 0.5  # a mutant that alters fewer of the nearby inputs differs only at an edge
# Sound tests leave a few gaps. Tests that leave more than both of these do not pin the method.
MISSED_LINES, MISSED_SHARE = 2, 0.1
UNREACHED_SHARE = 0.25


def shift_for(candidate: Candidate) -> float:
    return RANDOM_SHIFT if candidate.is_random else SHIFT


def classify(candidate: Candidate, changes: list[Change], run: Examination) -> list[Mutant]:
    mutants = []
    for change, fate in zip(changes, run.fates, strict=False):
        before, after = (ast.unparse(node)[:100] for node in (change.node, change.replacement))
        mutant = Mutant(line=change.node.lineno, before=before, after=after, outcome="harmless")
        in_function = any(isinstance(each, ast.FunctionDef) for each in candidate.ancestors(change.node))
        if fate.killed:
            mutant.outcome = "killed"
        elif in_function and not statement_lines(candidate, change.node) & run.reached:
            mutant.outcome = "unreached"
        elif effect := _material_effect(fate, RANDOM_SHIFT if candidate.is_random else MATERIAL):
            mutant.outcome, mutant.effect = "missed", effect
        mutants.append(mutant)
    return mutants


def check_mutation(
    candidate: Candidate, mutants: list[Mutant], run: Examination, new_lines: set[int]
) -> Iterator[ToolFinding]:
    for field, loose in run.loose.items():
        whole = isinstance(loose.example, int)
        by = f"{1 if loose.shift > 0 else -1:+d}" if whole else f"{loose.shift:+.0%}"
        message = f"no test pins {field}: with it off by {by}, they all pass. Compare it with a known answer"
        yield candidate.finding(
            "unpinned-output", "mutation", message, file=TESTS, severity="warn" if whole else "fail"
        )
    missed = [mutant for mutant in mutants if mutant.outcome == "missed"]
    unreached = [mutant for mutant in mutants if mutant.outcome == "unreached"]
    telling = [mutant for mutant in mutants if mutant.outcome != "harmless"]
    if missed:
        weak = len({m.line for m in missed}) >= MISSED_LINES and len(missed) > MISSED_SHARE * len(telling)
        message = f"the tests pass on {len(missed)} of {len(telling)} mutants that change a result"
        yield _naming(candidate, "weak-tests", message, missed, weak)
    if unreached:
        weak = len(unreached) > UNREACHED_SHARE * len(telling) or any(m.line in new_lines for m in unreached)
        lines = ", ".join(map(str, sorted({mutant.line for mutant in unreached})))
        yield _naming(
            candidate, "untested-code", f"no test runs the computation on line {lines}", unreached, weak
        )


def _material_effect(fate: Fate, material: float) -> str:
    if fate.seen[0] > material:
        return f"a test accepts {fate.seen[1]}"
    if fate.near[0] > material and fate.near_share >= MOST_INPUTS:
        return f"the tests' inputs are too special to show it: {fate.near[1]}"
    return ""


def _naming(
    candidate: Candidate, rule: str, message: str, survivors: list[Mutant], stops: bool
) -> ToolFinding:
    survivors = sorted(survivors, key=lambda mutant: mutant.line)
    proof = "\n".join(
        f"line {m.line}: `{m.before}` to `{m.after}`{m.effect and f'; {m.effect}'}" for m in survivors
    )
    severity = "fail" if stops else "warn"
    return candidate.finding(rule, "mutation", message, survivors[0].line, severity=severity, proof=proof)  # type: ignore[arg-type]
