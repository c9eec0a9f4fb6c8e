"""Routing and faults, with scripted analysts. tests/cli/test_research.py replays a real one."""

import json

import pytest

from claimtie.providers.scripted import ScriptedModel, call
from claimtie.schema.model import ModelError
from claimtie.toolkit.ledger import read_ledger
from claimtie.toolkit.workspace import Workspace
from tests import tools
from tests.archives.loopback import serving

pytestmark = pytest.mark.needs("bwrap")

DESCRIBE = [call("describe_table", path="trial.csv")]
DONE = {"notes": "done"}
REQUEST = """question = "What do the plants weigh?"
quantities = ["mean mass", "height"]
[inputs]
"trial.csv" = "trial.csv"
"""


def draft(mean="5.25", text="The plants were weighed.", quantity="mean mass"):
    answers = [{"quantity": quantity, "value": mean}, {"quantity": "height", "reason": "no such column"}]
    return {"title": "Plants", "answers": answers, "sections": [{"heading": "Results", "paragraphs": [text]}]}


@pytest.fixture
def research(claimtie, write_project, monkeypatch):
    root = write_project(
        {"trial.csv": "mass\n3\n4\n5\n9\n", "plants.toml": REQUEST, "masses.txt": "3\n4\n5\n9\n"}
    )
    monkeypatch.chdir(root)

    def run(model, *flags, request="plants.toml"):
        code, out, err = claimtie(
            "research", request, "--analyst", model.spec, "--out", "out", "--json", *flags
        )
        return code, json.loads(out) if out else err

    run.out = root / "out"
    return run


def test_an_invention_goes_back_and_the_mended_report_passes_the_audit(research, claimtie):
    model = ScriptedModel(
        [DESCRIBE, DONE, draft(text="The median mass is 4.75."), draft(text="The median mass is 4.5.")]
    )
    code, result = research(model)
    assert (code, result["status"], result["drafts"]) == (0, "COMPLETE", 2)
    assert "4.75: no tool returned it" in model.requests[-1].messages[0].text
    assert str(research.out.parent) not in "".join(
        m.text for request in model.requests for m in request.messages
    )
    report = (research.out / "report.md").read_text()
    assert "| mean mass | 5.25 |\n| height | not measured: no such column |" in report
    code, out, _ = claimtie("audit", research.out, "--json", "--fail-on", "warn")
    assert (code, {claim["status"] for claim in json.loads(out)["claims"]}) == (0, {"MATCH"})


def test_an_invention_that_stays_blocks_completion_and_is_never_printed(research):
    code, result = research(
        ScriptedModel([DESCRIBE, DONE, draft("7.77"), draft("7.77")]), "--max-drafts", "2"
    )
    assert (code, result["status"]) == (1, "BLOCKED")
    assert sorted(path.name for path in research.out.iterdir()) == ["incomplete.md", "ledger.jsonl"]
    text = (research.out / "incomplete.md").read_text()
    assert "| mean mass | not measured: the validator refused" in text
    assert "7.77" not in text


def test_a_worse_second_draft_does_not_cost_a_sound_first_one(research):
    model = ScriptedModel([DESCRIBE, DONE, draft(quantity="average mass"), draft("7.77")])
    code, result = research(model, "--max-drafts", "2")
    assert (code, [answer["value"] for answer in result["answers"]]) == (0, ["", "", "5.25"])


def test_a_model_that_only_babbles_leaves_everything_not_measured(research):
    code, result = research(ScriptedModel(["The mean is 7.77."] * 4))
    assert (code, [answer["value"] for answer in result["answers"]]) == (1, ["", ""])
    assert "7.77" not in (research.out / "incomplete.md").read_text()


def test_a_run_goes_on_after_an_outage_without_repeating_a_call(research):
    model = ScriptedModel([DESCRIBE, ModelError("the service is down"), DONE, draft()])
    assert research(model) == (2, "claimtie: the service is down\n")
    assert research(model)[0] == 0
    assert len(read_ledger(research.out / "ledger.jsonl")) == 1
    (research.out.parent / "trial.csv").write_text("mass\n1\n2\n")
    code, error = research(model)
    assert (code, "changed after a tool read it" in error) == (2, True)


def test_the_analyst_is_held_to_its_inputs_and_its_budget(research, tmp_path):
    (tmp_path / "private.csv").write_text("a\n1\n")
    outside = [
        call("describe_table", path=path) for path in (str(tmp_path / "private.csv"), "../../private.csv")
    ]
    model = ScriptedModel([[*outside, *DESCRIBE, call("read_columns", path="trial.csv")], DONE, draft()])
    assert research(model, "--max-calls", "1")[1]["tool_calls"] == 1
    results = [message.text for message in model.requests[1].messages if message.role == "tool"]
    assert [result.startswith("Error") for result in results] == [True, True, False, True]
    assert "budget" in results[-1]


def test_a_missing_tool_is_written_and_the_run_resumes_after_promotion(research, claimtie):
    wish = {"missing_tools": [{"name": "mean_of", "description": "The mean of a file of numbers."}]}
    work = [[call("mean_of", path="masses.txt")], DONE, draft()]
    model = ScriptedModel([wish, *work])
    coder = ScriptedModel([{"tool_py": tools.SOURCE, "test_tool_py": tools.TESTS}])
    flags = ("--coder", coder.spec, "--data", "masses.txt", "--tools", "correlate")
    for _ in range(2):
        code, result = research(model, *flags)
        assert (code, result["status"], len(model.requests)) == (3, "AWAITING_PROMOTION", 1)
    assert "claimtie tool promote mean_of" in result["reason"]
    early = ScriptedModel([wish, *work])
    code, result = research(early, *flags, "--candidates")
    assert (code, result["drafts"], result["problems"]) == (0, 1, [])
    report = (research.out / "report.md").read_text()
    assert "| mean mass | 5.25 (provisional) |" in report
    assert "Results of mean_of are provisional" in report
    tools.promoted(Workspace(research.out.parent), "mean_of", tools.edited())
    assert research(model, *flags)[0] == 0
    assert "| mean mass | 5.25 |" in (research.out / "report.md").read_text()
    assert claimtie("audit", research.out, "--fail-on", "warn")[0] == 0


def test_a_rejected_tool_leaves_its_quantity_not_measured(research, claimtie):
    wish = {"missing_tools": [{"name": "mean_of", "description": "The mean of a file of numbers."}]}
    model = ScriptedModel([wish, draft(mean="")])
    coder = ScriptedModel([{"tool_py": tools.SOURCE, "test_tool_py": tools.TESTS}])
    assert research(model, "--coder", coder.spec)[1]["status"] == "AWAITING_PROMOTION"
    assert claimtie("tool", "reject", "mean_of", "--who", "ada", "--why", "it drops 2 rows")[0] == 0
    assert research(model, "--coder", coder.spec)[0] == 0
    report = (research.out / "report.md").read_text()
    assert "| mean mass | not measured: see the failed steps |" in report
    assert "there is no tool mean_of: it was rejected by ada: it drops 2 rows" in report


def test_without_a_coder_a_missing_tool_is_a_named_cause(research):
    wish = {"missing_tools": [{"name": "weigh", "description": "Weighs."}]}
    code, result = research(ScriptedModel([wish, draft(mean="")]))
    assert (code, result["answers"][0]["reason"]) == (0, "see the failed steps")
    assert "there is no tool weigh" in (research.out / "report.md").read_text()


def test_an_archive_time_out_is_not_measured_and_asks_no_model(research, monkeypatch):
    (research.out.parent / "sky.toml").write_text(
        'question = "PD?"\nquantities = ["PD"]\nretrieve = ["ixpe:01002901"]'
    )
    model = ScriptedModel([])
    with serving(monkeypatch) as archive:
        monkeypatch.setenv("CLAIMTIE_ARCHIVE_TIMEOUT", "0.1")
        archive.awake.clear()
        code, result = research(model, request="sky.toml")
    assert (code, result["answers"][0]["value"], model.requests) == (1, "", [])
    assert (
        "01002901 could not be retrieved: the archive timed out"
        in (research.out / "incomplete.md").read_text()
    )


@pytest.mark.parametrize(
    ("request_", "flags", "cause"),
    [
        ("plants.tml", [], "is not a file, a question or a ready request"),
        ("What is the mean?", [], "names no data"),
        ("plants.toml", ["--data", "none.csv"], "does not exist"),
        ("plants.toml", ["--tools", "nothing*"], "no trusted tool matches"),
        ("plants.toml", ["--max-drafts", "0"], "max_drafts"),
        ("plants.toml", ["--coder", "gpt-5.5"], "names no model"),
    ],
)
def test_a_bad_call_is_refused_before_any_model_is_asked(research, request_, flags, cause):
    code, error = research(ScriptedModel([]), *flags, request=request_)
    assert (code, cause in error) == (2, True)


@pytest.mark.parametrize("beside", ["notes.txt", "ledger.jsonl"])
def test_a_folder_with_other_files_is_left_alone(research, beside):
    research.out.mkdir()
    (research.out / beside).touch()
    (research.out / "report.md").write_text("mine")
    code, error = research(ScriptedModel([]))
    assert (code, "holds other files" in error, (research.out / "report.md").read_text()) == (2, True, "mine")
