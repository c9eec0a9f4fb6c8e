import pytest

from claimtie.agents.tool_reviewer import review_tool
from claimtie.providers.scripted import ScriptedModel
from claimtie.toolkit.freezing import from_files
from tests.tools import TESTS, edited

pytestmark = pytest.mark.needs("bwrap")
FAILING = TESTS.replace("== 15", "== 16")
QUOTE = "mean = sum(values)  /  len(values)"


def defect(**fields):
    return {"defects": [{"kind": "wrong-method", "quote": QUOTE, "explanation": "wrong"} | fields]}


@pytest.mark.parametrize(
    ("known_answers", "opinion", "status"),
    [
        (FAILING, {"defects": [], "upheld_tests": ["test_scale"]}, "REJECTED"),
        (FAILING, {"defects": []}, "APPROVED"),
        (TESTS, {"defects": [], "upheld_tests": ["test_scale"], "notes": ["a worry"]}, "APPROVED"),
        (TESTS, defect(), "REJECTED"),
        (TESTS, defect(quote="mean = max(values)"), "APPROVED"),
        (TESTS, defect(test=TESTS), "APPROVED"),
        (TESTS, defect(quote="", test=FAILING), "REJECTED"),
        ("def test_mean():\n    assert 1 == 2\n", {"defects": []}, "INCOMPLETE"),
        ("def broken(", {"defects": []}, "INCOMPLETE"),
    ],
)
def test_a_rejection_needs_proof(known_answers, opinion, status):
    model = ScriptedModel([{"test_py": known_answers}, opinion])
    review = review_tool(model, from_files("mean", edited()), description="A mean.", coder="claude-opus-5")
    assert (review.status, review.independent) == (status, True)
    blind, reading = (request.messages[0].text for request in model.requests)
    assert ("sum(values)" in blind, "sum(values)" in reading) == (False, True)


def test_a_fault_that_the_trusted_version_shares_warns_and_does_not_reject():
    model = ScriptedModel([{"test_py": TESTS}, defect(test=FAILING)])
    tool = from_files("mean", edited())
    review = review_tool(model, tool, old=tool, description="A mean.")
    assert (review.status, [finding.severity for finding in review.findings]) == ("APPROVED", ["warn"])
