"""The gates that a tool must pass. Its code runs only in the sandbox, and only from the frozen copy."""

import ast
import copy
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from claimtie.gates.admission import behaviour, mutants, mutation, regression, runs
from claimtie.gates.admission.assertions import check_assertions
from claimtie.gates.admission.bounds import unstated_bounds
from claimtie.gates.admission.candidate import Candidate
from claimtie.gates.admission.examination import examine
from claimtie.gates.admission.source import check_source
from claimtie.gates.admission.structure import check_structure
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import LAYERS, Tool, ToolFinding, ToolReport

MAX_SOURCE_BYTES = 200_000  # nobody reviews more than this before a promotion


def run_gates(
    tool: Tool,
    *,
    old: Tool | None = None,
    slots: Mapping[str, ast.ClassDef] | None = None,
    python: str | Path | None = None,
) -> ToolReport:
    """A layer runs only if what it builds on is sound: `layers_run` names those that did."""
    candidate = Candidate(tool)
    report = ToolReport(
        name=tool.name, hash=tool.hash, against=old.hash if old else None, gates_passed=False, findings=[]
    )
    report.layers_run = ["structure"]
    try:
        if any(
            len(content) > MAX_SOURCE_BYTES for name, content in tool.files.items() if name.endswith(".py")
        ):
            raise ClaimtieError(
                f"a Python file is past the limit of {MAX_SOURCE_BYTES:,} bytes: split the tool"
            )
        # Mutants are deep copies, so a tool that is nested too deeply to copy is refused here.
        copy.deepcopy(candidate.module)
        report.findings += check_structure(candidate, slots or {})
    except (ClaimtieError, RecursionError) as error:
        report.findings.append(ToolFinding(rule="malformed", layer="structure", message=str(error)))
    if not report.failures:
        _run_layers(candidate, Candidate(old) if old else None, python, report)
    distinct = {(f.rule, f.message, *f.locations): f for f in report.findings}.values()
    report.findings = sorted(distinct, key=lambda f: (f.severity != "fail", LAYERS.index(f.layer)))
    report.gates_passed = not report.failures
    return report


def _run_layers(
    candidate: Candidate, old: Candidate | None, python: str | Path | None, report: ToolReport
) -> None:
    new_lines = regression.new_lines(candidate, old) if old else set()
    changes, bounds = mutants.changes(candidate, new_lines), unstated_bounds(candidate)
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(examine, candidate, python, reverse=True, hash_seed=1)
        run = examine(
            candidate,
            python,
            old=old,
            mutants=[change.request(candidate) for change in changes],
            bounds=[mutants.Change(bound.node, bound.without).request(candidate) for bound in bounds],
            shift=mutation.shift_for(candidate),
        )
    report.layers_run += ["source", "tests"]
    report.tests = len(run.tests)
    report.findings += [*check_source(candidate), *behaviour.check_bounds(candidate, bounds, run)]
    report.findings += [*check_assertions(candidate), *runs.check_run(candidate, run)]
    if run.error or run.failed:
        return
    report.layers_run += ["behaviour", "mutation"]
    report.mutants = mutation.classify(candidate, changes, run)
    report.findings += runs.check_second_run(candidate, run, second.result())
    report.findings += behaviour.check_behaviour(candidate, run)
    report.findings += mutation.check_mutation(candidate, report.mutants, run, new_lines)
    if old:
        report.layers_run.append("regression")
        survivors = [
            pair for pair in zip(changes, report.mutants, strict=False) if pair[1].outcome != "killed"
        ]
        report.findings += regression.check_regression(candidate, old, run, survivors, python)
