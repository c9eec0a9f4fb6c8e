import json
import sys
from pathlib import Path

import pytest

from claimtie.providers.scripted import ScriptedModel
from claimtie.sandbox.staging import write_files
from tests.tools import SOURCE, TESTS, edited

pytestmark = pytest.mark.needs("bwrap")
GOOD = {"tool_py": SOURCE, "test_tool_py": TESTS}
UNTYPED = GOOD | {"tool_py": SOURCE.replace("path: Path", "path")}
NEW = ("tool", "new", "The mean of a file of numbers", "--name", "mean")


@pytest.fixture(autouse=True)
def in_a_workspace(write_project, monkeypatch):
    monkeypatch.chdir(write_project({"numbers.txt": "1\n2\n6\n"}))


@pytest.fixture
def at_a_terminal(claimtie, monkeypatch):
    def promote(typed, *options):
        with monkeypatch.context() as patch:
            patch.setattr(sys.stdin, "isatty", lambda: True)
            patch.setattr(sys.stdout, "isatty", lambda: True)
            patch.setattr("builtins.input", lambda question: typed() if callable(typed) else typed)
            return claimtie("tool", "promote", "mean", "--why", "checked", *options)

    return promote


def test_from_a_description_to_a_recorded_call(claimtie, at_a_terminal):
    coder = ScriptedModel([UNTYPED, GOOD], "claude-scripted")
    reviewer = ScriptedModel([{"test_py": TESTS}, {"defects": [], "notes": ["mind the [red]units"]}])
    code, out, _ = claimtie(*NEW, "--coder", coder.spec, "--reviewer", reviewer.spec, "--json")
    assert (code, json.loads(out)["status"], json.loads(out)["attempts"]) == (0, "AWAITING_PROMOTION", 2)
    assert "has no type for path" in coder.requests[1].messages[0].text
    shown = claimtie("tool", "show", "mean")[1]
    assert all(part in shown for part in ("sum(values)", "mutation ok", "APPROVED", "mind the [red]units"))

    run = ("tool", "run", "mean", "path=numbers.txt", "scale=2")
    assert claimtie(*run)[0] == 2
    assert "terminal" in claimtie("tool", "promote", "mean", "--why", "trust me")[2]
    assert at_a_terminal("yes")[0] == 1
    assert at_a_terminal("mean")[0] == 0
    assert json.loads(claimtie(*run)[1])["mean"] == 6
    assert claimtie("tool", "verify", "--ledger", "ledger.jsonl")[0] == 0

    assert claimtie("tool", "revoke", "mean", "--why", "superseded")[0] == 0
    assert "superseded" in claimtie(*run)[2]
    assert claimtie("tool", "verify", "--ledger", "ledger.jsonl")[0] == 1
    assert json.loads(claimtie("tool", "list", "--json")[1])["tools"][0]["status"] == "revoked"


@pytest.mark.parametrize(
    ("lines", "reason"), [([UNTYPED] * 2, "no type"), ([{"cannot": "no such data"}], "no such data")]
)
def test_new_ends_in_an_honest_failure(claimtie, lines, reason):
    coder = ScriptedModel(lines)
    code, _, err = claimtie(*NEW, "--coder", coder.spec, "--attempts", "2")
    assert (code, reason in err, len(coder.requests)) == (1, True, len(lines))


def test_new_refuses_a_reviewer_of_the_coder_s_family(claimtie):
    coder, reviewer = ScriptedModel([]), ScriptedModel([])
    assert "own family" in claimtie(*NEW, "--coder", coder.spec, "--reviewer", reviewer.spec)[2]


def test_new_keeps_a_person_s_work(claimtie):
    write_files(Path("toolkit/mean"), edited())
    coder = ScriptedModel([GOOD])
    assert "would be lost" in claimtie(*NEW, "--coder", coder.spec)[2]


def test_a_rejection_by_review_stands_until_a_person_overrules_it(claimtie, at_a_terminal):
    write_files(Path("toolkit/mean"), edited())
    defect = {"kind": "wrong-method", "quote": "sum(values) / len(values)", "explanation": "unweighted"}
    reviewer = ScriptedModel([{"test_py": TESTS}, {"defects": [defect]}])
    code, out, _ = claimtie("tool", "check", "mean", "--reviewer", reviewer.spec, "--json")
    assert (code, json.loads(out)["gates_passed"]) == (1, True)
    assert claimtie("tool", "check", "toolkit/mean")[0] == 1
    assert at_a_terminal("mean")[0] == 1
    assert at_a_terminal("mean", "--overrule-review")[0] == 0
    assert "REJECTED" in Path("trusted_toolkit/log.jsonl").read_text()


def test_crashed_known_answers_approve_nothing_and_no_verdict_hides_another(claimtie):
    write_files(Path("toolkit/mean"), edited())

    def check(tests, *defects):
        reviewer = ScriptedModel([{"test_py": tests}, {"defects": list(defects)}])
        return claimtie("tool", "check", "mean", "--reviewer", reviewer.spec)[:2]

    code, out = check("def test_mean():\n    assert average([1, 3]) == 2\n")
    assert (code, out.split()[0], "APPROVED" in out) == (3, "INCOMPLETE", False)
    assert "test_mean crashed" in out
    defect = {"kind": "wrong-method", "quote": "sum(values) / len(values)", "explanation": "unweighted"}
    assert check(TESTS, defect)[0] == 1
    for code, screen in (check(TESTS), claimtie("tool", "show", "mean")[:2]):
        assert code == 0
        assert all(part in screen for part in ("APPROVED by", "REJECTED by", "unweighted"))


def test_the_recorded_coder_s_tool_passes_the_gates(claimtie):
    description = (
        "Cohen's kappa between two raters, from two named columns of a CSV file, "
        "with the observed and chance agreement"
    )
    cassette = Path(__file__).parents[2] / "cassettes" / "tools" / "new.json"
    # The recorded review is of a draft that pinned another version of read_columns.
    flags = ("--name", "cohen_kappa", "--reviewer", "none", "--replay", cassette, "--json")
    code, out, _ = claimtie("tool", "new", description, *flags)
    admission = json.loads(out)
    assert (code, admission["status"], admission["attempts"]) == (0, "AWAITING_PROMOTION", 1)


def test_an_edit_during_the_confirmation_is_not_promoted(claimtie, at_a_terminal):
    write_files(Path("toolkit/mean"), edited())

    def edit_and_confirm():
        write_files(Path("toolkit/mean"), edited(("sum(values)", "max(values)")))
        return "mean"

    assert at_a_terminal(edit_and_confirm)[0] == 2
    assert not Path("trusted_toolkit/log.jsonl").exists()
    assert claimtie("tool", "reject", "mean", "--why", "wrong")[0] == 0
    assert "rejected" in claimtie("tool", "list")[1]
