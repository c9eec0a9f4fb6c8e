"""Reviews a tool: first blind, by known-answer tests, then by reading it. A rejection needs proof."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from claimtie import prompts
from claimtie.agents.loop import Outcome, ask
from claimtie.gates.admission.candidate import Candidate
from claimtie.gates.admission.examination import Examination, examine
from claimtie.providers.families import family_of, independent
from claimtie.readers.signature import source_diff, source_texts
from claimtie.schema.finding import Severity
from claimtie.schema.model import Model
from claimtie.schema.tool import SOURCE, TESTS, Tool, ToolFinding, ToolReview
from claimtie.store.secrets import mask

ROLE = "tool-reviewer"
Kind = Literal[
    "invented-value", "wrong-method", "silent-bound", "special-case", "hidden-error", "vacuous-test"
]
KINDS: dict[Kind, str] = {
    "invented-value": "a result is typed, drawn at random or adjusted, and not computed from the input",
    "wrong-method": "the formula, unit, sign or convention is not the one described",
    "silent-bound": "a value is clipped, or data is dropped or cut short, and the docstring does not say so",
    "special-case": "some particular input gets an answer of its own",
    "hidden-error": "missing or corrupt input gives a result, or the tool has an unstated effect",
    "vacuous-test": "a test cannot fail, or fails at random, or no test pins a main result",
}
MIN_QUOTE = 8  # characters; a shorter one could be found anywhere
# A test that ends so has stumbled over itself, and says nothing about the tool.
OWN_MISTAKES = ("NameError", "ImportError", "ModuleNotFoundError", "_pytest.fixtures.FixtureLookupError")


class KnownAnswers(BaseModel):
    test_py: str


class Defect(BaseModel):
    kind: Kind
    quote: str
    explanation: str
    test: str = ""


class Opinion(BaseModel):
    upheld_tests: list[str] = []
    defects: list[Defect]
    notes: list[str] = []


def ask_known_answers(model: Model, tool: Tool, description: str) -> Outcome[KnownAnswers]:
    """Tools with one description and signature get the same request, and so share its answer."""
    signature = Candidate(tool).signature
    values = {"name": signature.name, "description": description or signature.doc, "stub": signature.stub}
    return ask(model, ROLE, mask(prompts.render("tool_known_answers", **values)), KnownAnswers, inputs=values)


def review_tool(
    model: Model,
    tool: Tool,
    *,
    description: str = "",
    old: Tool | None = None,
    coder: str | None = None,
    python: str | Path | None = None,
) -> ToolReview:
    """Without a `description`, the docstring is the promise. The reviewer sees no gate's result."""
    candidate = Candidate(tool)
    blind = ask_known_answers(model, old if old and description else tool, description)
    known = _run(candidate, blind.answer.test_py, python)
    passed = sum(test.outcome == "passed" for test in known.tests)
    prompt = prompts.render(
        "tool_reviewer",
        name=candidate.signature.name,
        description=description or candidate.signature.doc,
        files=source_texts(tool),
        diff=source_diff(old, tool) if old else "",
        passed=f"{passed} of {len(known.tests)}",
        failed=[f"{name}: {message}" for name, message in _failures(known).items()],
        known_answers=blind.answer.test_py,
        kinds=KINDS,
    )
    inputs = [tool.hash, old and old.hash, description, blind.answer.test_py]
    read = ask(model, ROLE, mask(prompt), Opinion, inputs=inputs)
    findings = list(_findings(candidate, old, read.answer, known, python))
    rejected = any(finding.severity == "fail" for finding in findings)
    untested = "" if passed or (rejected and known.tests) else _why_untested(known)
    return ToolReview(
        status="REJECTED" if rejected else "INCOMPLETE" if untested else "APPROVED",
        reason=untested,
        reviewer=read.last.model,
        source=read.last.source,
        provisional=blind.provisional or read.provisional,
        independent=independent([read.family], family_of(coder)),
        known_answers=len(known.tests),
        known_answers_passed=passed,
        findings=findings,
    )


def _run(candidate: Candidate, tests: str, python: str | Path | None) -> Examination:
    return examine(candidate, python, instead={TESTS: tests.encode(errors="replace")})


def _failures(run: Examination) -> dict[str, str]:
    return {test.name: test.message for test in run.failed if not test.message.startswith(OWN_MISTAKES)}


def _why_untested(known: Examination) -> str:
    if not known.tests:
        return f"its known-answer tests could not run: {known.error}"
    return "none of its known-answer tests passed: each was skipped or failed by its own mistake"


def _findings(
    candidate: Candidate, old: Tool | None, opinion: Opinion, known: Examination, python: str | Path | None
) -> Iterator[ToolFinding]:
    for name, message in _failures(known).items():
        upheld = {name, name.partition("[")[0]} & set(opinion.upheld_tests)
        text = f"the known-answer test {name} fails" + (
            "" if upheld else ", and the reviewer blames the test"
        )
        yield ToolFinding(
            rule="known-answer",
            layer="review",
            severity="fail" if upheld else "note",
            message=text,
            proof=message,
        )
    for test in known.failed:
        if test.message.startswith(OWN_MISTAKES):
            text = f"the known-answer test {test.name} crashed, and so checked nothing"
            yield ToolFinding(
                rule="known-answer", layer="review", severity="note", message=text, proof=test.message
            )
    for defect in opinion.defects:
        yield _judged(candidate, old, defect, python)
    for note in opinion.notes:
        yield ToolFinding(rule="reviewer-note", layer="review", severity="note", message=note)


def _judged(candidate: Candidate, old: Tool | None, defect: Defect, python: str | Path | None) -> ToolFinding:
    file, line = _place(candidate, defect.quote)
    run = _run(candidate, defect.test, python) if defect.test.strip() else Examination()
    severity: Severity = "fail"
    if failures := _failures(run):
        proof = "\n".join([*(f"{name}: {message}" for name, message in failures.items()), defect.test])
        # Turning the change down would leave the fault in use, and lose the change.
        if old and _inherited(Candidate(old), defect, failures, python):
            severity, proof = "warn", f"the trusted version has this fault too\n{proof}"
    elif run.tests and not run.failed:
        severity, proof = "note", "not shown: the reviewer's own test of it passes"
    elif line is None:
        severity, proof = "note", f"not shown: the tool does not hold the quote {defect.quote!r}"
    else:
        proof = "the quote stands in the tool"
    return candidate.finding(
        defect.kind, "review", defect.explanation, line, file=file, severity=severity, proof=proof
    )


def _inherited(old: Candidate, defect: Defect, failures: dict[str, str], python: str | Path | None) -> bool:
    """Whether the old version holds the quoted code, and fails the reviewer's test in the same way."""
    return _place(old, defect.quote)[1] is not None and _failures(_run(old, defect.test, python)) == failures


def _place(candidate: Candidate, quote: str) -> tuple[str, int | None]:
    """Where `quote` starts, whatever its spacing."""
    wanted = "".join(quote.split())
    for file in (SOURCE, TESTS) if len(wanted) >= MIN_QUOTE else ():
        lines = ["".join(line.split()) for line in candidate.text(file).split("\n")]
        owners = [number for number, line in enumerate(lines, 1) for _ in line]
        if (start := "".join(lines).find(wanted)) >= 0:
            return file, owners[start]
    return SOURCE, None
