"""From a paper's text. The scripted replies test routing; the replayed ones are a model's own."""

import copy
from pathlib import Path

import numpy as np
import pytest

from claimtie.providers.scripted import ScriptedModel
from claimtie.schema.model import ModelError
from claimtie.toolkit import checking, promotion
from claimtie.toolkit.freezing import freeze
from claimtie.toolkit.workspace import Workspace

ROOT = Path(__file__).parents[2]
PAPER = """# Engines

We train a network with 8 hidden units on FD001. Windows hold 4 cycles.

| Window | RMSE |
|---|---|
| 6 | 9.25 |
"""
FACT = {"about": "", "evidence": []}
LISTS = {name: [] for name in ("settings", "results", "contradictions", "left_open")}
ANALYSIS = {"methods": [{"name": "net", "task": FACT, "data": FACT, "model": FACT, **LISTS}]}


def quotes(*texts):
    return [{"text": text} for text in texts]


def choice(setting, value, basis="absent", *evidence, alternatives=()):
    fields = {"basis": basis, "evidence": quotes(*evidence), "alternatives": list(alternatives)}
    return {"setting": setting, "value": value, "justification": "Because.", **fields}


def slot(name, component, *choices, evidence=(), **more):
    fields = {"reason": "It fits.", "evidence": quotes(*evidence), "choices": list(choices)}
    return {"slot": name, "component": component, **fields, **more}


def network(rate):
    settings = [choice("hidden", [8], "stated", "8 hidden units"), choice("epochs", 200)]
    return slot("model", "mlp", *settings, choice("learning_rate", rate), evidence=["a network"])


def plan(*replaced):
    slots = [
        slot("task", "remaining_life"),
        slot("datasource", "cmapss-fd001", evidence=["on FD001"]),
        slot("transform", "scale_channels", choice("scaling", "standard"), choice("channels", ["s2", "s3"])),
        slot(
            "sequencer", "sliding_windows", choice("length", 4, "contradiction", "hold 4 cycles", "6 | 9.25")
        ),
        network(0.05),
        slot("evaluator", "rmse"),
    ]
    reported = {"value": 9.25, "evidence": quotes("6 | 9.25")}
    chosen = list({one["slot"]: one for one in (*slots, *replaced)}.values())
    return {"entries": [{"name": "net", "slots": copy.deepcopy(chosen), "reported": reported}]}


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "paper.md").write_text(PAPER)
    return tmp_path / "paper.md"


def records(entry):
    return {f"{one['slot']}.{one['setting']}": one for one in entry["configuration"]["assumptions"]}


def test_a_recorded_run_replays(reproduce, tmp_path):
    """The records are made up: each fault hums at a pitch and a loudness of its own."""
    random, time = np.random.default_rng(0), np.arange(24576)
    names = [f"{place}{size}" for place in ("B", "IR", "OR") for size in ("007", "014", "021")]
    signals = {
        f"{name}{'@6' * name.startswith('OR')}_{load}": random.normal(np.sin(time / number) * number)
        for number, name in enumerate(names, 1)
        for load in range(4)
    }
    np.savez(tmp_path / "data" / "cwru.npz", Normal_0=random.normal(size=4 * len(time)), **signals)
    note, cassette = (
        ROOT / "examples/reproduce/bearing-note.md",
        ROOT / "cassettes/reproduce/bearing-note.json",
    )
    code, report, _ = reproduce(note, "--replay", cassette, "--skip-alternatives")
    [entry] = report["entries"]
    assert (code, entry["status"]) == (0, "ran")
    assert report["reproducer"].endswith("(replay)")
    assert "missing" not in entry["slots"].values()
    assert entry["result"]["means"]["accuracy"] > 0.9
    length = records(entry)["sequencer.length"]
    assert (length["basis"], {length["value"], *length["alternatives"]}) == ("contradiction", {1024, 2048})
    assert all(quote["place"].startswith("bearing-note.md:") for quote in length["evidence"])


def test_a_recorded_paper_with_private_data_and_no_method_fails_in_both_slots(reproduce):
    cassette = ROOT / "cassettes/reproduce/private-data-note.json"
    code, report, _ = reproduce(ROOT / "examples/reproduce/private-data-note.md", "--replay", cassette)
    [entry] = report["entries"]
    assert (code, entry["trials"]) == (1, [])
    assert entry["slots"]["datasource"] == entry["slots"]["model"] == "missing"


def test_a_gap_is_traced_and_never_tuned_away(reproduce, paper):
    task = slot("task", "remaining_life", choice("cap", None, alternatives=[100, 12, "high"]))
    model = ScriptedModel([ANALYSIS, plan(task)])
    code, report, _ = reproduce(paper, "--reproducer", model.spec)
    [entry] = report["entries"]
    assert (code, entry["result"]["agreement"], len(model.requests)) == (0, "better", 2)
    ranking = [(effect["value"], effect["closes_gap"]) for effect in entry["result"]["ranking"]]
    assert ranking == [(12, True), (100, False)]
    assert "must be float" in entry["trials"][-1]["error"]
    assert entry["configuration"]["task"]["settings"] == {"cap": None}


def test_only_the_slot_at_fault_is_repaired(reproduce, paper):
    mending = {"slots": [network(0.05), slot("sequencer", "sliding_windows", choice("length", 9))]}
    model = ScriptedModel([ANALYSIS, plan(network(0.0)), mending, mending])
    code, report, _ = reproduce(paper, "--reproducer", model.spec)
    [entry] = report["entries"]
    [repair] = entry["repairs"]
    assert (code, repair["changes"]) == (0, ["model.learning_rate: 0.0 -> 0.05"])
    assert [check["name"] for check in repair["failed"]] == ["memorises a tiny batch"]
    assert {name.partition(".")[0] for name in repair["failed"][0]["records"]} == {"model"}
    assert entry["configuration"]["sequencer"]["settings"] == {"length": 4}


def test_a_repair_that_changes_nothing_ends_in_a_failure_report(reproduce, paper, tmp_path):
    model = ScriptedModel([ANALYSIS, plan(network(0.0)), {"slots": []}])
    assert reproduce(paper, "--reproducer", model.spec)[0] == 1
    [page] = (tmp_path / "out").glob("*/REPRODUCTION.md")
    assert "Failed in model (sanity, memorises a tiny batch)" in page.read_text()


@pytest.mark.parametrize(
    "swapped",
    [
        slot("datasource", "cwru-load", evidence=["on FD001"]),
        slot("datasource", "cmapss-fd001", evidence=["we use C-MAPSS"]),
        slot("model", "mlp", choice("hidden", [8]), evidence=["a perceptron"]),
    ],
)
def test_what_the_paper_does_not_name_stays_missing(reproduce, paper, swapped):
    model = ScriptedModel([ANALYSIS, plan(swapped), plan(swapped)])
    code, report, _ = reproduce(paper, "--reproducer", model.spec)
    [failure] = [check for check in report["entries"][0]["checks"] if not check["passed"]]
    assert (code, failure["name"]) == (1, f"{swapped['slot']} is missing")


def test_an_outage_loses_no_finished_stage(reproduce, paper):
    model = ScriptedModel([ANALYSIS, ModelError("down"), plan(slot("model", None))])
    assert reproduce(paper, "--reproducer", model.spec)[0] == 2
    code, report, _ = reproduce(paper, "--reproducer", model.spec)
    assert (code, len(model.requests), len(report["methods"])) == (1, 3, 1)


def test_manual_waits_for_a_reply(reproduce, paper, tmp_path):
    code, report, _ = reproduce(paper, "--reproducer", "manual")
    [request] = (tmp_path / "out").glob("*.request.md")
    assert code == 3
    assert request.name in report["awaiting"]
    assert "S5 6 | 9.25" in request.read_text()


def wanting_a_new_component():
    shipped = ROOT / "src/claimtie/trusted_toolkit/phm/remaining_life"
    draft = {f"{name}_py": (shipped / f"{name}.py").read_text() for name in ("tool", "test_tool")}
    task = slot("task", "capped_life", choice("cap", 30), create="Clips the remaining life at `cap`.")
    return ScriptedModel([ANALYSIS, plan(task), draft | {"cannot": ""}])


def test_a_rejected_component_fails_its_entry_with_the_reason(reproduce, paper, claimtie, tmp_path):
    model = wanting_a_new_component()
    assert reproduce(paper, "--reproducer", model.spec)[0] == 3
    claimtie("tool", "reject", "capped_life", "--why", "wrong cap", "--workspace", tmp_path / "workspace")
    code, report, _ = reproduce(paper, "--reproducer", model.spec)
    [entry] = report["entries"]
    assert (code, report["awaiting"], entry["status"], entry["trials"]) == (1, None, "failed", [])
    assert "wrong cap" in entry["checks"][0]["detail"]


def test_a_new_component_runs_only_once_it_is_promoted(reproduce, paper, tmp_path):
    model = wanting_a_new_component()
    for _ in range(2):
        code, report, _ = reproduce(paper, "--reproducer", model.spec)
        assert (code, report["entries"][0]["trials"]) == (3, [])
        assert "claimtie tool promote capped_life" in report["awaiting"]

    workspace = Workspace(tmp_path / "workspace")
    tool = freeze(workspace.candidate_folder("capped_life"))
    promotion.promote(workspace, tool, checking.check(workspace, tool), promotion.Person("tester", "read it"))
    code, report, _ = reproduce(paper, "--reproducer", model.spec)
    assert (code, report["entries"][0]["slots"]["task"], report["awaiting"]) == (0, "created", None)
    assert len(model.requests) == 3


@pytest.mark.parametrize(
    ("text", "flags", "words"), [(PAPER, [], "--reproducer"), ("", ["--reproducer", "manual"], "no text")]
)
def test_bad_calls(reproduce, paper, text, flags, words):
    paper.write_text(text)
    code, _, err = reproduce(paper, *flags)
    assert code == 2
    assert words in err
