import pytest


def test_a_cited_file_must_exist(traced, table, scores):
    assert traced(table + "\nSee `results/scores.json`.", scores).findings == []
    assert traced(table + "\nSee `results/curves.csv`.", scores).rules == [("missing-file", "warn", "ask")]
    resting = traced(table + "\nAt night the BLEU is 0.583 (`results/night.json`).", scores)
    assert resting.rules == [("missing-file", "fail", "ask")]


def test_a_cited_key_must_exist(traced, scores):
    assert traced("See `results/scores.json`, key `forest.f1`.", scores).findings == []
    assert traced("See `results/scores.json`, key `forest.auc`.", scores).rules == [
        ("missing-key", "warn", "ask")
    ]


@pytest.mark.parametrize(
    ("status", "rules"),
    [
        ("DONE", []),
        ("RUNNING", [("unfinished-run", "warn", "ask")]),
        ("FAILED", [("unfinished-run", "fail", "rerun")]),
    ],
)
def test_the_tracker_row_must_be_done(traced, table, scores, status, rules):
    tracker = (
        f"| Run ID | System | Status |\n|---|---|---|\n| R1 | boosting | {status} |\n| R2 | kernel | TODO |\n"
    )
    assert traced(table, {**scores, "EXPERIMENT_TRACKER.md": tracker}).rules == rules


def test_a_failed_run_that_was_done_again(traced, table, scores):
    tracker = "run_id,method,status\nR1,boosting,failed\nR2,boosting,done\n"
    assert traced(table, {**scores, "experiment_tracker.csv": tracker}).findings == []


@pytest.mark.parametrize(
    "files",
    [
        {"config.yaml": "train:\n  epochs: 20\n"},
        {"train.py": "NUM_EPOCHS = 20\n"},
        {"train.py": "parser.add_argument('--epochs', type=int, default=20)\n"},
    ],
)
def test_a_stated_setting_against_configs_and_code(traced, files):
    assert traced("We train for 20 epochs.", files).findings == []
    result = traced("We train for 100 epochs.", files)
    assert result.rules == [("setting-mismatch", "warn", "ask")]
    assert [place.file for place in result.findings[0].locations] == ["paper.md", *files]
    assert (
        traced("We train for 100 epochs.", {**files, "run.sh": "python train.py --epochs 100\n"}).findings
        == []
    )
