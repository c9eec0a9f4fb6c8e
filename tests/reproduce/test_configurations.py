"""Configurations that a person wrote, which run with no model."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest

from benchmarks.phm.faults import FAULTS, SOUND, is_caught, run_with
from claimtie.toolkit.ledger import read_ledger

EXAMPLES = Path(__file__).parents[2] / "examples" / "reproduce"


@pytest.fixture
def configured(tmp_path):
    def write(**changes):
        path = tmp_path / "mine.json"
        path.write_text(json.dumps(SOUND.model_dump() | changes))
        return path

    return write


def failures(report):
    return [check for check in report["entries"][0]["checks"] if not check["passed"]]


def test_the_example_runs_and_reaches_the_leaderboard(reproduce, tmp_path):
    code, report, _ = reproduce(EXAMPLES / "ridge.toml", "--skip-alternatives")
    [entry] = report["entries"]
    assert (code, entry["status"], report["reproducer"]) == (0, "ran", None)
    assert entry["slots"] == dict.fromkeys(["task", "transform", "sequencer", "model"], "configured") | {
        "datasource": "reused",
        "evaluator": "reused",
    }
    records = {record["setting"]: record for record in entry["configuration"]["assumptions"]}
    assert records["stride"]["justification"] == "The component's default."
    [ledger] = (tmp_path / "out").glob("*/ledger.jsonl")
    assert read_ledger(ledger)[-1].output == entry["result"]["means"]
    board = (tmp_path / "out" / "LEADERBOARD.md").read_text()
    assert "(not the reference copy)" in board
    assert "| 1 | Ridge on 30 cycles |" in board
    assert "Run rate: 1 of 1" in board


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_in_its_slot(fault, engines, tmp_path):
    entry = run_with(fault, engines, tmp_path)
    assert is_caught(fault, entry), entry.checks
    assert entry.status == "failed"


def test_n_cmapss_runs_from_its_hdf5_layout(reproduce, configured, tmp_path):
    with h5py.File(tmp_path / "data" / "N-CMAPSS_DS02-006.h5", "w") as store:
        for group, names in {"W": ["alt"], "X_s": ["T24"], "A": ["unit", "cycle", "Fc", "hs"]}.items():
            store[f"{group}_var"] = np.array(names, dtype="S20")
        for split, units in (("dev", [2, 5, 10]), ("test", [11])):
            unit, cycle = np.repeat(units, 3000), np.tile(np.repeat(range(1, 11), 300), len(units))
            store[f"A_{split}"] = np.column_stack([unit, cycle, unit * 0, unit * 0]).astype(float)
            store[f"W_{split}"] = np.random.default_rng(len(units)).normal(size=(len(unit), 1))
            store[f"X_s_{split}"], store[f"Y_{split}"] = cycle[:, None] * 2.0, 10 - cycle[:, None]
    model = {"component": "mlp", "settings": {"hidden": [8], "learning_rate": 0.05, "epochs": 300}}
    code, report, _ = reproduce(configured(benchmark="ncmapss-ds02", model=model))
    [entry] = report["entries"]
    assert (code, entry["data"]["train_units"], entry["data"]["scored_rows"]) == (0, 3, 10)
    assert entry["result"]["means"]["rmse"] < 1


@pytest.mark.parametrize("subset", ["FD002", "FD003", "FD004"])
def test_each_other_c_mapss_subset_runs_from_its_own_files(subset, reproduce, configured, engines):
    for path in list(engines.rglob("*_FD001.txt")):
        path.rename(path.with_name(path.name.replace("FD001", subset)))
    code, report, _ = reproduce(configured(benchmark=f"cmapss-{subset.lower()}"))
    [entry] = report["entries"]
    assert (code, entry["data"]["train_units"], entry["data"]["scored_rows"]) == (0, 8, 4)


def test_missing_data_is_not_replaced_by_what_is_there(reproduce, configured):
    code, report, _ = reproduce(configured(benchmark="cmapss-fd002"))
    [failure] = failures(report)
    assert (code, failure["slots"]) == (1, ["datasource"])
    assert "train_FD002.txt" in failure["detail"]
    assert report["entries"][0]["slots"]["datasource"] == "missing"


def test_differing_copies_of_the_data_are_not_chosen_between(reproduce, configured, engines):
    (engines / "RUL_FD001.txt").write_text("1\n")
    assert "differing copies" in failures(reproduce(configured())[1])[0]["detail"]


def test_damaged_data_fails_in_the_datasource(reproduce, configured, engines):
    (engines / "CMAPSSData" / "RUL_FD001.txt").write_text("<html>")
    [failure] = failures(reproduce(configured())[1])
    assert failure["slots"] == ["datasource"]
    assert "RUL_FD001.txt" in failure["detail"]


@pytest.mark.parametrize(
    ("binding", "words"),
    [
        ({"component": "sliding_windows", "settings": {"length": "30"}}, "length must be int"),
        ({"component": "sliding_windows", "settings": {"size": 30}}, "no setting size"),
        ({"component": "sliding_windows", "settings": {"length": 0}}, "at least 1"),
        ({"component": "mlp"}, "not a trusted sequencer"),
        ({}, "no component"),
    ],
)
def test_a_bad_binding_fails_in_its_slot(reproduce, configured, binding, words):
    code, report, _ = reproduce(configured(sequencer=binding))
    [failure] = failures(report)
    assert (code, failure["slots"]) == (1, ["sequencer"])
    assert words in failure["detail"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"evaluator": {"component": "class_metrics"}}, "the benchmark fixes the evaluator"),
        ({"version": 2}, "newer claimtie"),
        ({"benchmark": "imagenet"}, "no benchmark imagenet"),
        ({"reported": {"metric": "bleu", "value": 1}}, "reported.metric"),
    ],
)
def test_a_bad_configuration_is_a_bad_call(reproduce, configured, changes, words):
    code, _, err = reproduce(configured(**changes))
    assert code == 2
    assert words in err
