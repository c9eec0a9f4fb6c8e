"""The tool's own tests pass, all of them run, and a second run goes the same way."""

import ast
from collections.abc import Iterator

from claimtie.gates.admission.candidate import Candidate
from claimtie.gates.admission.examination import Examination
from claimtie.sandbox.guest.values import difference
from claimtie.schema.tool import TESTS, ToolFinding


def check_run(candidate: Candidate, run: Examination) -> Iterator[ToolFinding]:
    for name in run.missing:
        yield candidate.finding(
            "missing-import", "structure", f"{name} cannot be imported by this interpreter"
        )
    if run.error:
        yield candidate.finding("tests-fail", "tests", "the tests cannot run", file=TESTS, proof=run.error)
    for test in run.tests:
        if test.outcome != "passed":
            rule, verb = (
                ("tests-fail", "fails")
                if test.outcome == "failed"
                else ("vacuous-test", "is skipped or may fail")
            )
            yield candidate.finding(
                rule, "tests", f"{test.name} {verb}", test.line, file=TESTS, proof=test.message
            )
    if run.error or any(test.outcome != "passed" for test in run.tests):
        return
    if all(call.error for call in run.calls):
        yield candidate.finding("vacuous-test", "tests", "no test gets a result from the tool", file=TESTS)
    executed = {line for test in run.tests for line in test.test_lines}
    for function in (node for node in ast.walk(candidate.tests) if isinstance(node, ast.FunctionDef)):
        checks = [node for node in ast.walk(function) if isinstance(node, ast.Assert)]
        idle = [node for node in checks if not executed & {*range(node.lineno, (node.end_lineno or 0) + 1)}]
        # `assert False` marks a place that a passing test does not reach.
        if idle := [node for node in idle if not isinstance(node.test, ast.Constant)]:
            yield candidate.finding("vacuous-test", "tests", "this assertion never runs", idle[0], file=TESTS)


def check_second_run(candidate: Candidate, first: Examination, second: Examination) -> Iterator[ToolFinding]:
    """The second run has its tests in reverse order, in another process, with another hash seed."""
    if second.error or second.failed:
        proof = second.error or f"{second.failed[0].name}: {second.failed[0].message}"
        message = "the tests pass once, and fail when run again in another order"
        yield candidate.finding("flaky-test", "tests", message, file=TESTS, proof=proof)
        return
    for call in first.calls:
        twins = [other for other in second.calls if other.key == call.key]
        if not twins:
            message = "the tests use other inputs on each run: seed what they draw"
            yield candidate.finding("flaky-test", "tests", message, file=TESTS, proof=call.shown)
            return
        if (change := min(difference(call.result, twin.result, texts=True) for twin in twins)).size:
            message = "the same arguments give another result in another run"
            yield candidate.finding(
                "unrepeatable", "behaviour", message, proof=f"({call.shown}): {change.text}"
            )
            return
