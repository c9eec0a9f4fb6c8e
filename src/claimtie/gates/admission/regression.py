"""A new version keeps the old one's answers and the strength of its tests, unless it says what changed."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path

from claimtie.gates.admission.candidate import Candidate
from claimtie.gates.admission.examination import Examination, examine
from claimtie.gates.admission.mutants import Change
from claimtie.gates.admission.mutation import shift_for
from claimtie.schema.finding import Severity
from claimtie.schema.tool import PINS, SOURCE, TESTS, Mutant, ToolFinding

DECLARATION = re.compile(r"(?m)^\s*Changed:.*")
ADVICE = 'If that is meant, say why in a docstring line that starts with "Changed:"'


def new_lines(candidate: Candidate, old: Candidate) -> set[int]:
    before, after = ([line.strip() for line in each.text().split("\n")] for each in (old, candidate))
    edits = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return {line + 1 for kind, _, _, start, end in edits if kind != "equal" for line in range(start, end)}


def check_regression(
    candidate: Candidate,
    old: Candidate,
    run: Examination,
    survivors: list[tuple[Change, Mutant]],
    python: str | Path | None,
) -> Iterator[ToolFinding]:
    declared = set(DECLARATION.findall(candidate.told)) - set(DECLARATION.findall(old.told))
    severity: Severity = "warn" if declared else "fail"
    old_tests = {name: content for name, content in old.tool.files.items() if name not in (SOURCE, PINS)}
    mutants = [change.request(candidate) for change, _ in survivors]
    rerun = examine(
        candidate,
        python,
        instead=old_tests,
        old=old,
        old_tests=True,
        mutants=mutants,
        bounds=[],
        shift=shift_for(candidate),
    )
    if rerun.error or rerun.failed:
        proof = rerun.error or "\n".join(f"{test.name}: {test.message}" for test in rerun.failed)
        message = f"tests of the old version fail. {ADVICE}"
        yield candidate.finding("old-tests-fail", "regression", message, severity=severity, proof=proof)
    elif lost := [mutant for (_, mutant), fate in zip(survivors, rerun.fates, strict=False) if fate.by]:
        proof = "\n".join(f"line {mutant.line}: `{mutant.before}` to `{mutant.after}`" for mutant in lost)
        message = "the old tests caught mutants that the new ones let through"
        yield candidate.finding("weakened-tests", "regression", message, file=TESTS, proof=proof)
    # The new tests may bring, on purpose, a form of input that the old version refused.
    departures = {kind: text for kind, text in run.departures.items() if kind != "laxer"} | rerun.departures
    redocumented = candidate.told != old.told
    for kind, proof in departures.items():
        at_an_edge = kind != "near" and (redocumented or kind == "stricter")
        message = {
            "stricter": "the new version refuses input that the old one took",
            "laxer": f"the new version takes input that the old one refused. {ADVICE}",
        }.get(kind, f"the new version gives another result for the same input. {ADVICE}")
        yield candidate.finding(
            "changed-result", "regression", message, severity="warn" if at_an_edge else severity, proof=proof
        )
