import pytest

RUNS = {
    f"run_{run}/final.json": {
        "iris": {"loss": iris, "time": 30.117 + 7 * run},
        "wine": {"loss": wine, "time": 52.731 + 9 * run},
    }
    for run, (iris, wine) in enumerate([(0.41237, 0.65719), (0.38542, 0.61283), (0.35118, 0.58846)])
}
BY_RUN = (
    "| Model | Data | Loss | Time (s) |\n|---|---|---|---|\n"
    "| Plain | Iris | 0.412 | 30.1 |\n| | Wine | 0.657 | 52.7 |\n"
    "| Gated | Iris | 0.385 | 37.1 |\n| | Wine | 0.613 | 61.7 |\n"
)


def test_an_honest_table_traces_cell_by_cell(traced, table, scores):
    result = traced(table, scores)
    assert (len(result.claims), result.flagged, result.findings) == (9, {}, [])
    assert (result["83.1"].sources[0].locator, result["83.1"].headline) == ("boosting.f1", True)


@pytest.mark.parametrize("wrong", ["83.7", "79.0", "84.7"])
def test_a_wrong_cell_gets_its_right_value_even_where_it_occurs_elsewhere(traced, table, scores, wrong):
    result = traced(table.replace("83.1", wrong), scores)
    [claim] = [claim for claim in result.claims if claim.status != "MATCH"]
    assert (claim.status, claim.expected, claim.weak) == ("MISMATCH", pytest.approx(83.109), False)
    assert result.rules == [("number-mismatch", "fail", "correct")]
    assert [place.file for place in result.findings[0].locations] == ["paper.md", "results/scores.json"]


def test_a_transposed_table(traced, scores):
    paper = (
        "| | Forest | Boosting |\n|---|---|---|\n"
        "| Acc. | .813 | .847 |\n| F1 | .790 | .838 |\n| Recall | .766 | .802 |"
    )
    assert traced(paper, scores).flagged == {".838": "MISMATCH"}


def test_agreeing_cells_tell_which_unnamed_run_is_which_row(traced):
    assert traced(BY_RUN, RUNS).flagged == {}
    result = traced(BY_RUN.replace("0.613", "0.618"), RUNS)
    assert result.flagged == {"0.618": "MISMATCH"}
    assert result["0.618"].sources[0].file == "run_1/final.json"


def test_the_projects_own_name_for_a_run_outranks_agreeing_values(traced):
    labels = 'labels = {"run_0": "Plain", "run_1": "%s", "run_2": "%s"}\n'
    assert traced(BY_RUN, {**RUNS, "plot.py": labels % ("Gated", "Wide")}).findings == []
    result = traced(BY_RUN, {**RUNS, "plot.py": labels % ("Wide", "Gated")})
    assert result.rules == [("wrong-run", "fail", "correct")]
    assert result["0.385"].expected == pytest.approx(0.35118)
    assert "plot.py" in [place.file for place in result.findings[0].locations]


def test_two_rows_that_changed_places(traced, table, scores):
    swapped = table.replace("Forest", "@").replace("Linear", "Forest").replace("@", "Linear")
    assert list(traced(swapped, scores).flagged.values()) == ["MISMATCH"] * 6


def test_a_wholly_contradicted_table_is_not_a_typo(traced, scores):
    paper = "| Method | Accuracy | F1 |\n|---|---|---|\n| Forest | 88.2 | 86.4 |\n| Boosting | 91.5 | 90.7 |"
    assert traced(paper, scores).rules == [("table-contradicted", "fail", "rerun")]


LONG = [
    ("Method", "Seed", "Accuracy", "F1"),
    *(
        ("forest", seed, acc, f1)
        for seed, acc, f1 in [(0, 80.12, 78.31), (1, 81.47, 79.02), (2, 82.95, 80.66)]
    ),
    *(
        ("linear", seed, acc, f1)
        for seed, acc, f1 in [(0, 73.05, 70.48), (1, 74.61, 72.13), (2, 75.32, 72.97)]
    ),
]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in LONG)
MEANS = (
    "Table 1: Mean and deviation over 3 seeds.\n\n| Method | Accuracy | F1 |\n|---|---|---|\n"
    "| Forest | 81.5 ± 1.4 | 79.3 ± 1.2 |\n| Linear | 74.3 ± 1.2 | 71.9 ± 1.3 |\n"
)
SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "a byte order mark": "\ufeff" + CLEAN,
    "a title row": "Final results,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\r\n,,,\r\n"),
    "upper case": CLEAN.upper(),
    "percent signs": "Method,Seed,Accuracy,F1\n" + "".join(f"{m},{s},{a}%,{f}%\n" for m, s, a, f in LONG[1:]),
}


def test_means_and_spreads_are_derived_from_seeds(traced):
    result = traced(MEANS, {"results.csv": CLEAN})
    assert result.flagged == {}
    assert "mean" in result["81.5"].sources[0].derivation
    assert "standard deviation" in result["1.4"].sources[0].derivation
    assert traced(MEANS.replace("1.4", "0.4"), {"results.csv": CLEAN}).flagged == {"0.4": "MISMATCH"}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_same_statuses(traced, way):
    result = traced(MEANS.replace("71.9", "71.2"), {"results.csv": SAVED[way]})
    assert (len(result.claims), result.flagged) == (8, {"71.2": "MISMATCH"})


def test_the_best_seed_is_not_the_mean(traced):
    result = traced(MEANS.replace("81.5", "83.0"), {"results.csv": CLEAN})
    assert result.rules == [("best-seed-as-mean", "fail", "correct")]
    assert result["83.0"].expected == pytest.approx(81.513, abs=1e-3)


def test_a_whole_table_of_best_seeds(traced):
    rows = (
        "\n\n| Method | Accuracy | F1 |\n|---|---|---|\n"
        "| Forest | 82.95 | 80.66 |\n| Linear | 75.32 | 72.97 |"
    )
    assert traced("Table 1: Mean over 3 seeds." + rows, {"results.csv": CLEAN}).rules[0][:2] == (
        "best-seed-as-mean",
        "fail",
    )
    assert traced("Table 1: Best seed of 3 seeds." + rows, {"results.csv": CLEAN}).findings == []


def test_error_bars_on_a_single_run(traced, table, scores):
    result = traced(table.replace("84.7", "84.7 ± 0.3"), scores)
    assert (result.flagged, result.rules) == ({"0.3": "UNTRACEABLE"}, [("single-run-spread", "warn", "ask")])


def test_rows_assembled_from_different_runs(traced):
    paper = "| Variant | Loss | Time |\n|---|---|---|\n| No gate | 0.4124 | %s |\n| No skip | 0.6128 | %s |"
    assert traced(paper % ("30.12", "61.73"), RUNS).findings == []
    assert traced(paper % ("70.73", "44.12"), RUNS).rules == [("spliced-row", "fail", "rerun")]


def test_a_column_of_gains(traced, scores):
    paper = (
        "| Method | Accuracy | Gain |\n|---|---|---|\n"
        "| Linear | 74.1 | 0.0 |\n| Forest | 81.3 | +7.1 |\n| Boosting | 84.7 | %s |"
    )
    assert traced(paper % "+10.6", scores).flagged == {}
    assert list(traced(paper % "+12.6", scores).flagged) == ["+12.6"]


def test_gains_against_a_baseline_that_the_table_leaves_out(traced, scores):
    paper = "| Method | Δ Accuracy |\n|---|---|\n| Forest | +7.14 |\n| Boosting | +10.59 |"
    assert "difference" in traced(paper, scores)["+7.14"].sources[0].derivation


def test_totals_against_their_parts(traced):
    files = {"results.json": {"errors": {"syntax": 283, "logic": 412, "timeout": 105}}}
    paper = (
        "| Kind | Errors | Share |\n|---|---|---|\n"
        "| Syntax | 283 | 35.4%% |\n| Logic | 412 | 51.5%% |\n| Timeout | 105 | 13.1%% |\n| Total | %s | |"
    )
    assert traced(paper % 800, files).flagged == {}
    result = traced(paper % 830, files)
    assert (result.rules, result["830"].expected) == ([("wrong-total", "fail", "correct")], 800)


def test_settings_and_quoted_rows_are_not_claims(traced, table, scores):
    settings = "| Hyperparameter | Value |\n|---|---|\n| Dropout | 0.15 |\n| Momentum | 0.95 |\n\n"
    quoted = "| Kernel (reported by Wu et al.) | 66.2 | 64.8 | 61.5 |\n"
    assert len(traced(settings + table + quoted, scores).claims) == 9


UNBACKED = (
    "\nTable 2: Transfer.\n\n"
    "| Target | BLEU | ROUGE |\n|---|---|---|\n| News | 31.42 | 44.17 |\n| Law | 27.85 | 40.66 |\n"
)


def test_a_table_with_nothing_behind_it_fails_only_where_all_else_is_there(traced, table, scores):
    assert traced(table + UNBACKED, scores).rules == [("unbacked-table", "fail", "ask")]
    unread = traced(table + UNBACKED, {**scores, "results/transfer.h5": b"\x89HDF\x00"})
    assert unread.rules == [("unbacked-table", "warn", "ask")]
    assert "results/transfer.h5" in unread.findings[0].message


def test_without_results_nothing_can_be_verified_and_notes_back_nothing(traced, table):
    result = traced(table + UNBACKED, {"notes.md": table, "train.py": "print(1)\n"})
    assert result.rules == [("no-results", "warn", "ask")]
    assert set(result.flagged.values()) == {"UNTRACEABLE"}
    assert len(result.findings[0].claims) == 13


def test_a_table_whose_file_was_not_shipped_is_not_accused(traced, table, scores):
    result = traced(table + UNBACKED, {**scores, "evaluate.py": 'frame.to_csv("out/bleu_rouge.csv")\n'})
    assert result.rules == [("unbacked-table", "warn", "ask")]
    assert "bleu_rouge.csv" in result.findings[0].message


def test_a_count_of_runs_does_not_contradict_a_score(traced):
    files = {"results.json": {name: {"loss_n": 3, "error_n": 3} for name in ("forest", "linear")}}
    paper = "Table 1: With n = 3.\n\n| Method | Loss | Error |\n|---|---|---|\n"
    result = traced(paper + "| Forest | 0.2322 | 0.0322 |\n| Linear | 0.5391 | 0.0106 |", files)
    assert set(result.flagged.values()) == {"UNTRACEABLE"}
