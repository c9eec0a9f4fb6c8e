import io
import json
import os
import pickle
import sqlite3
import struct
import sys
from collections import defaultdict
from contextlib import closing

import numpy as np
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tensorboardX import SummaryWriter

from claimtie.readers.evidence import read_evidence
from claimtie.readers.folder import Folder
from claimtie.schema.errors import UnreadableError
from claimtie.store.decoding import decode

CLEAN = "model,acc,loss\nbért,0.85,1.5\ngpt,0.9,2.25\n"
CLEAN_VALUES = {"model=bért.acc": 0.85, "model=bért.loss": 1.5, "model=gpt.acc": 0.9, "model=gpt.loss": 2.25}


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufeff")))
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode())[0] == text


def test_json_values_have_names_and_lines(stored):
    runs = [{"model": "a", "seed": seed, "f1": seed / 4, "loss": [3, 2]} for seed in (1, 2)]
    found = stored("r.json", json.dumps({"runs": runs, "nan": float("nan"), "acc": "81.0 ± 0.2%"}, indent=1))
    assert {key: (value.value, value.line) for key, value in found.items()} == {
        "runs.model=a.seed=1.f1": (0.25, 6),
        "runs.model=a.seed=1.loss": (2, 7),
        "runs.model=a.seed=2.f1": (0.5, 15),
        "runs.model=a.seed=2.loss": (2, 16),
        "acc": (81, 23),
        "acc.std": (0.2, 23),
    }
    assert found["runs.model=a.seed=1.loss"].series == (3, 2)


def test_progress_becomes_a_series_and_a_cut_last_line_is_passed_over(stored):
    found = stored("r.jsonl", '{"epoch": 1, "acc": 0.5}\n\n{"epoch": 2, "acc": 0.7}\n{"epoch": 3, "a')
    assert (found["acc"].series, found["acc"].lines) == ((0.5, 0.7), (1, 3))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", ").replace("\n", "\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("gpt", "\x1b[1mgpt\x1b[0m"),
        CLEAN.encode("cp1252"),
        "Results of run 3,,\n\n" + CLEAN.replace("\ng", "\n,,\n\ng"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        'model,acc,loss\nbért,"0,85","1,5"\ngpt,"0,9","2,25"',
        ",model,acc,loss\n0,bért,0.85,1.5\n1,gpt,0.9,2.25\n",
    ],
)
def test_a_table_as_people_save_it(values, content):
    assert values("r.csv", content) == CLEAN_VALUES


def test_percent_signs_and_two_header_rows(stored):
    found = stored("r.csv", ",acc,acc\n,mean,std\nmodel,,\nours,85.20%,0.3%\n")
    assert [(v.locator, v.value, v.step, v.unit) for v in found.values()] == [
        ("model=ours.acc.mean", 85.2, 0.01, "%"),
        ("model=ours.acc.std", 0.3, 0.1, "%"),
    ]


def test_samples_are_condensed_by_group(values):
    rows = "".join(f"{n},{'ab'[n % 2]},{n % 4 == 0},{n}\n" for n in range(120_000))
    found = values("r.csv", "id,model,correct,ms\n" + rows)
    assert (found["model=a.correct.mean"], found["correct.mean"], found["count"]) == (0.5, 0.25, 120_000)
    assert (found["model=b.ms.max"], found["ms.mean"]) == (119_999, 59_999.5)
    assert found["ms.std"] == pytest.approx(np.arange(120_000).std(ddof=1))
    assert len(found) < 50


def test_log_values_carry_their_heading_and_run(stored):
    found = stored(
        "train.log",
        """2025-05-11 18:47:12,487 - main - INFO - === Model: ResNet-50 ===
Epoch 1/2 | loss 0.9
\x1b[32mEpoch 2/2 | loss 0.5\x1b[0m
Epoch 1/2 | loss 0.8
Top-1: 76.1% ± 0.2, Top-5: 92.3
=== Model: ResNet-18 ===
seed 3: Top-1: 69.8
""",
    )
    assert found["Model: ResNet-50.loss"].series == (0.9, 0.5)
    assert found["Model: ResNet-50.[1].loss"].line == 4
    assert (found["Model: ResNet-50.Top-1"].unit, found["Model: ResNet-50.Top-1.std"].value) == ("%", 0.2)
    assert found["Model: ResNet-50.Top-5"].value == 92.3
    assert found["Model: ResNet-18.seed=3.Top-1"].value == 69.8


@pytest.mark.parametrize(
    "table",
    [
        "| model | acc | loss |\n|---|---|---|\n| bért | 0.85 | 1.5 |\n| gpt | 0.9 | 2.25 |\n",
        "model   acc   loss\n------------\nbért    0.85  1.5\ngpt     0.9   2.25\n",
    ],
)
def test_text_tables(values, table):
    assert values("out.txt", f"done\n{table}done\n") == CLEAN_VALUES


def test_a_long_log_keeps_its_last_and_best(values):
    found = values("t.log", "".join(f"step {n} acc={1 - abs(n - 4000) / 10000:.4f}\n" for n in range(6001)))
    assert (found["acc"], found["acc.max"], found["acc.count"]) == (0.8, 1, 6001)


@pytest.mark.parametrize(
    ("name", "content"), [("r.yaml", "a: x\nrun:\n  lr: 1e-4\n"), ("r.toml", 'a = "x"\n[run]\nlr = 1e-4\n')]
)
def test_settings(stored, name, content):
    assert [(v.locator, v.value, v.line) for v in stored(name, content).values()] == [("run.lr", 1e-4, 3)]


def test_notebook_outputs(stored):
    outputs = [{"text": ["start\n", "acc: 0.91\n"]}, {"data": {"text/plain": ["np.float64(0.5)"]}}]
    text = json.dumps({"cells": [{"source": ["x = 7"]}, {"source": ["f1"], "outputs": outputs}]}, indent=1)
    found = stored("n.ipynb", text)
    assert {key: (v.value, v.cell) for key, v in found.items()} == {"[2].acc": (0.91, 2), "[2].f1": (0.5, 2)}
    assert "0.91" in text.splitlines()[found["[2].acc"].line - 1]


def test_generated_latex(values):
    assert values("m.tex", r"\newcommand{\Acc}{85.2\%}\newcommand{\Name}{x}") == {"Acc": 85.2}
    assert values("t.tex", r"model & acc \\ \midrule a & \textbf{0.9} \\") == {"model=a.acc": 0.9}


def test_only_the_output_of_a_successful_tool_call_is_evidence(values):
    entry = {"format": "claimtie-ledger", "version": 1, "id": "L1", "tool": "fit", "output": {"p": 0.3}}
    entry["arguments"] = {"source": "crab", "guess": 9.9}
    lines = [json.dumps(entry), json.dumps(entry | {"id": "L2", "error": "failed"})]
    assert values("ledger.jsonl", "\n".join(lines)) == {"L1.fit.source=crab.p": 0.3}
    with pytest.raises(UnreadableError, match="upgrade"):
        values("ledger.jsonl", json.dumps(entry | {"version": 2}))


def saved(write, *arguments, **options):
    write(stream := io.BytesIO(), *arguments, **options)
    return stream.getvalue()


RESULTS = defaultdict(list, {"acc": np.float32(0.5), ("a", 1): np.array([1.0, 2.0]), "n": [np.int64(3)]})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("r.pkl", pickle.dumps(RESULTS, protocol)) for protocol in range(6)),
        ("r.npy", saved(np.save, RESULTS)),
    ],
    ids=range(7),
)
def test_pickled_results(values, name, content):
    assert values(name, content) == {"acc": 0.5, "a 1": 2, "n": 3}


def test_arrays(values):
    found = values("r.npz", saved(np.savez_compressed, acc=np.array(0.9), errors=np.arange(50_001)))
    assert (found["acc"], found["errors.mean"], found["errors.count"]) == (0.9, 25_000, 50_001)


def test_a_pickle_is_never_executed(values, tmp_path):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    assert values("r.pkl", pickle.dumps({"call": Call(), "acc": 0.5})) == {"acc": 0.5}
    assert not (tmp_path / "ran").exists()


def test_workbook_and_parquet(values):
    book = openpyxl.Workbook()
    for row in [["Results"], [], ["model", "acc", "loss"], ["bért", 0.85, 1.5], ["gpt", 0.9, 2.25]]:
        book.active.append(row)
    assert values("r.xlsx", saved(book.save)) == CLEAN_VALUES
    table = pyarrow.table({"model": ["bért", "gpt"], "acc": [0.85, 0.9], "loss": [1.5, 2.25]})
    assert (
        values("r.parquet", saved(lambda stream: pyarrow.parquet.write_table(table, stream))) == CLEAN_VALUES
    )


def test_a_missing_extra_is_named_with_its_command(values, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(UnreadableError, match=r'pip install "\.\[xlsx\]"'):
        values("r.xlsx", b"")


def test_tensorboard(tmp_path):
    with SummaryWriter(str(tmp_path)) as writer:
        for step, value in enumerate([0.5, 0.75]):
            writer.add_scalar("val/acc", value, step)
    [found] = read_evidence(Folder(tmp_path), next(tmp_path.glob("events*")).name)
    assert (found.path, found.series) == (("val/acc",), (0.5, 0.75))


def test_wandb(values):
    record = b"\x12\x0d\x0a\x0b\x0a\x03acc\x82\x01\x030.9"
    assert values("run.wandb", b":W&B\xe1\xbe\x00" + struct.pack("<IHB", 0, len(record), 1) + record) == {
        "acc": 0.9
    }


def test_mlflow(stored, tmp_path):
    assert stored("mlruns/0/ab/metrics/val/acc", "17 0.5 0\n18 0.7 1\n")["val/acc"].series == (0.5, 0.7)
    with closing(sqlite3.connect(tmp_path / "m.db")) as database:
        database.executescript("""
            CREATE TABLE runs (run_uuid, name, lifecycle_stage);
            CREATE TABLE metrics (run_uuid, key, value, step, timestamp, is_nan);
            CREATE TABLE params (run_uuid, key, value);
            INSERT INTO runs VALUES ('a', 'ours', 'active'), ('b', 'old', 'deleted');
            INSERT INTO metrics VALUES ('a', 'acc', 0.7, 1, 0, 0), ('a', 'acc', 0.5, 0, 0, 0);
            INSERT INTO metrics VALUES ('b', 'acc', 1, 0, 0, 0);
        """)
    assert [(v.path, v.series) for v in read_evidence(Folder(tmp_path), "m.db")] == [
        (("ours", "[0]", "acc"), (0.5, 0.7))
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.json", '{"a": 1,'),
        ("r.json", "[" * 100_000),
        ("r.jsonl", '{"a": 1}\n{\n{"a": 2}'),
        ("r.toml", "a = "),
        ("r.yaml", "a: &a [*a]"),
        ("r.pkl", b"\x96" + (2**60).to_bytes(8, "little")),
        ("r.pkl", b"})" + b"\x85" * 100_000 + b"K\x01s."),
        ("r.npy", b"\x93NUMPY"),
        ("r.xlsx", "junk"),
        ("r.parquet", "junk"),
        ("r.db", "junk" * 100),
    ],
    ids=range(11),
)
def test_a_broken_file_is_unreadable(values, name, content):
    with pytest.raises(UnreadableError):
        values(name, content)


def test_links_out_and_named_pipes_are_not_opened(write_project, tmp_path):
    root = write_project({})
    (tmp_path / "secret.csv").write_text(CLEAN)
    (root / "link.csv").symlink_to(tmp_path / "secret.csv")
    os.mkfifo(root / "pipe.log")
    for name, reason in [("link.csv", "out of the project"), ("pipe.log", "not a regular file")]:
        with pytest.raises(UnreadableError, match=reason):
            read_evidence(Folder(root), name)


@pytest.mark.parametrize("name", ["r.csv", "r.log"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from([*',;|\t\n\n":=%± -', "  ", "1", "0.5", "1e999", "epoch", "seed", "acc"]), max_size=60
    )
)
def test_any_text_is_read_to_finite_values(values, name, parts):
    assert np.isfinite(list(values(name, "".join(parts)).values())).all()


def test_a_final_score_after_many_steps_is_kept(values):
    steps = "".join(json.dumps({"step": n, "loss": 1 / (n + 1)}) + "\n" for n in range(2500))
    assert values("r.jsonl", steps + '{"test_acc": 0.9}')["test_acc"] == 0.9


def test_a_crowded_project_keeps_summaries_and_says_so(read_project, monkeypatch):
    monkeypatch.setattr("claimtie.readers.project.MAX_HELD_VALUES", 2000)
    run = json.dumps({"loss": list(range(3000))})
    project = read_project({"results/a.json": run, "results/b.json": run, "results/c.json": '{"acc": 0.9}'})
    kept = {(value.file[-6:], value.locator): value.value for value in project.evidence}
    assert (kept["b.json", "loss.max"], kept["c.json", "acc"]) == (2999, 0.9)
    assert [(unread.file, "summaries" in unread.reason) for unread in project.unread] == [
        ("results/b.json", True)
    ]


@pytest.mark.parametrize("padding", ["x" * 2**20, "x" + "é" * 2**19], ids=["ascii", "cut in a character"])
def test_the_start_of_a_long_file_does_not_garble_its_end(values, padding):
    assert values("t.log", padding + "\nR²: 0.5 ± 0.1\n") == {"R²": 0.5, "R².std": 0.1}


def test_points_group_thousands_where_commas_are_decimal(values):
    assert values("r.csv", "m;acc;cases\na;0,85;1.200\n") == {"m=a.acc": 0.85, "m=a.cases": 1200}
