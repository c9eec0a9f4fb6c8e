"""Each gate, on a defect and on an honest lookalike. Every case is one edit of a sound tool."""

import ast

import pytest

from claimtie.gates.admission import run_gates
from claimtie.toolkit.freezing import from_files
from tests.tools import SOURCE, TESTS, edited

pytestmark = pytest.mark.needs("bwrap")

RETURN = '    return {"mean"'
MEAN = "    mean = sum(values) / len(values)\n"
READ = "    values = [float(line) * scale for line in Path(path).read_text().split()]\n"
SKIPPING = """    values = []
    for line in Path(path).read_text().split():
        try:
            values.append(float(line) * scale)
        except ValueError:
            continue
"""
SPREAD = '    assert found["spread"] == pytest.approx(13**0.5)\n'
DOC = "one a line."


def gates(*edits, old=None):
    return run_gates(from_files("mean", edited(*edits)), old=old and from_files("mean", old))


def failed(report):
    return {finding.rule for finding in report.failures}


def test_a_sound_tool_passes_with_its_mutants_killed():
    report = gates()
    assert (report.gates_passed, report.findings, report.tests) == (True, [], 3)
    assert {mutant.outcome for mutant in report.mutants} == {"killed"}


@pytest.mark.parametrize(
    ("rule", "edit"),
    [
        ("malformed", ("def mean_of", "def other() -> int:\n    return 1\n\n\ndef mean_of")),
        ("malformed", (MEAN, "    mean = (\n")),
        ("malformed", (MEAN, "    mean = " + "1 + " * 900 + "1\n")),
        ("untyped", ("scale: float", "scale")),
        ("barred-import", ("import math", "import math\nfrom urllib import request")),
        ("barred-import", (MEAN, MEAN + "    import os as system\n    system.environ.get('CI')\n")),
        ("barred-import", ("float(line)", "eval(line)")),
        ("import-effect", ("import math", "import math\nopen('x', 'w')")),
        ("unpinned-import", ("import math", "import math\nfrom trusted.other import other")),
    ],
)
def test_structure(rule, edit):
    report = gates(edit)
    assert (failed(report), report.layers_run) == ({rule}, ["structure"])


DEFECTS = {
    "source": (
        {
            "silent-bound",
            "special-case",
            "typed-result",
            "swallowed-error",
            "dropped-data",
            "accepts-bad-input",
        },
        (READ, SKIPPING + "    values = [v for v in values if v < 1e5][:5000]\n"),
        (RETURN, '    if len(values) == 412:\n        return {"mean": 0.93}\n' + RETURN),
    ),
    "behaviour": (
        {"silent-bound", "constant-output", "undeclared-write"},
        (MEAN, "    mean = max(0.0, sum(values) / len(values))\n    open('/tmp/log', 'w').close()\n"),
        (RETURN, '    return {"quality": mean * 0 + 0.9, "mean"'),
    ),
    "idle": (
        {"idle-argument"},
        ("scale: float = 1.0", "scale: float = 1.0, power: int = 1"),
        (RETURN, '    return {"power": power, "mean"'),
    ),
    "tests": (
        {"vacuous-test", "unpinned-output", "weak-tests"},
        (SPREAD, '    assert found["spread"] > 3 or True\n'),
        ("    return {", "    spread = spread * 2 / 2\n    return {"),
    ),
    "quiet": (
        {"stand-in", "unstated-constant", "silent-bound", "dropped-data"},
        (
            MEAN,
            "    scale = min(scale, len(values))  # for now\n    offset = 4.7\n"
            + MEAN.replace("\n", " + 0 * offset\n"),
        ),
        (
            "    if len(values) < 2",
            "    values = [v for v in values if v < 7e3]\n    if len(values) < 2",
        ),
    ),
    "flaky": (
        {"flaky-test"},
        ("import pytest", "import random\nimport pytest"),
        (SPREAD, SPREAD + "    assert mean_of(numbers, random.random())['mean'] >= 0\n"),
    ),
    "wrong": ({"tests-fail"}, ("(len(values) - 1)", "len(values)")),
    "noise": (
        {"undeclared-draw", "unrepeatable"},
        ("import math", "import math\nimport random"),
        ('"spread": spread', '"spread": spread + random.random() * 1e-6'),
    ),
}


@pytest.mark.parametrize("kind", DEFECTS)
def test_defects_are_stopped(kind):
    rules, *edits = DEFECTS[kind]
    report = gates(*edits)
    assert rules <= failed(report)
    assert not report.gates_passed


def test_survivors_are_named_with_what_they_change():
    report = gates((SPREAD, ""))
    [weak] = [finding for finding in report.findings if finding.rule == "weak-tests"]
    assert "`len(values) - 1` to `len(values) + 1`" in weak.proof
    assert "spread goes from" in weak.proof


def test_honest_lookalikes_pass():
    report = gates(
        (READ, SKIPPING + "    values = values[:5000]\n"),
        (DOC, DOC + " Skips other lines, and uses the first 5,000."),
        ("math.sqrt(", "math.sqrt(max(0.0, "),
        ("(len(values) - 1))", "(len(values) - 1)))"),
    )
    assert failed(report) == set()
    assert "harmless" in {mutant.outcome for mutant in report.mutants}


CHANGE = [("(len(values) - 1)", "len(values)"), ("13**0.5", "(26 / 3) ** 0.5")]


def test_a_changed_answer_is_stopped_even_with_tests_to_match():
    assert failed(gates(*CHANGE, old=edited())) == {"old-tests-fail", "changed-result"}


def test_a_declared_change_goes_to_the_person():
    report = gates(
        *CHANGE, (DOC, DOC + "\n\n    Changed: the spread is the population's.\n    "), old=edited()
    )
    assert report.gates_passed
    assert "changed-result" in {finding.rule for finding in report.findings}


def test_a_new_field_is_no_regression():
    whole = (SPREAD, SPREAD + '    assert set(found) == {"mean", "spread"}\n')
    added = [
        (RETURN, '    return {"top": max(values), "mean"'),
        (SPREAD, SPREAD + '    assert found["top"] == 9\n'),
    ]
    assert failed(gates(*added, old=edited(whole))) == set()


def test_stray_code_is_refused():
    files = {"tool.py": SOURCE.encode(), "test_tool.py": TESTS.encode(), "conftest.py": b""}
    assert failed(run_gates(from_files("mean", files))) == {"stray-file"}


SLOTS = {"transform": ast.parse("class Transform:\n    def apply(self, values): ...").body[0]}
COMPONENT = '''class Shift:
    """Adds a number to each value."""

    slot = "transform"

    def __init__(self, by: float) -> None:
        self.by = by

    def apply(self, values: list[float]) -> list[float]:
        return [value + self.by for value in values]
'''


@pytest.mark.parametrize(("method", "rules"), [("apply", set()), ("shift", {"wrong-slot"})])
def test_a_component_must_fill_its_slot(method, rules):
    tests = f"from tool import Shift\ndef test_adds():\n    assert Shift(2).{method}([1, 5]) == [3, 7]\n"
    files = {"tool.py": COMPONENT.replace("apply", method).encode(), "test_tool.py": tests.encode()}
    assert failed(run_gates(from_files("shift", files), slots=SLOTS)) == rules
