SAID = "In short, the filter costs only {}% of benign requests, against 9.6% before."
COSTS = {"results.json": {"filter": {"benign": 0.04412}, "before": {"benign": 0.09633}}}


def test_a_slip_is_named_by_the_sentence_that_it_repeats(traced):
    result = traced(f"{SAID.format('4.4')}\n\n{SAID.format('4.9')}", COSTS)
    assert result.flagged == {"4.9": "MISMATCH"}
    assert round(result["4.9"].expected, 1) == 4.4


def test_a_like_sentence_about_another_run_is_no_witness(traced):
    other = "In short, the sieve costs only 4.9% of benign requests, against 9.1% before."
    result = traced(f"{SAID.format('4.4')}\n\n{other}", COSTS)
    assert result["4.9"].status == "UNTRACEABLE" or result["4.9"].weak


def test_a_slip_is_named_by_the_value_that_it_is_compared_with(traced):
    files = {"results.json": {"graph": {"avg_dyn_ms": 286.31, "avg_static_ms": 408.52}}}
    result = traced("On the graph, average latency is 287.0 ms while the static one takes 408.5 ms.", files)
    assert (result["287.0"].status, round(result["287.0"].expected, 1)) == ("MISMATCH", 286.3)


def test_a_change_that_all_but_follows_from_a_comparison(traced):
    files = {"results.json": {"ours": {"steps": 1923.33}, "baseline": {"steps": 4200.0}}}
    said = "Ours takes 1923.3 steps, compared to 4200.0 steps for the baseline, a {}% reduction."
    assert round(traced(said.format("54.7"), files)["54.7"].expected, 1) == 54.2
    assert traced(said.format("31.7"), files).flagged == {"31.7": "UNTRACEABLE"}


def test_a_column_of_bins_labels_its_rows(traced):
    table = "| Site | Band | Flux |\n|-|-|-|\n| north | 2-4 keV | 3.51 |\n| north | 4-8 keV | 4.72 |"
    result = traced(
        table, {"results.json": {"north": {"2-4 keV": {"flux": 3.512}, "4-8 keV": {"flux": 4.718}}}}
    )
    assert ([claim.text for claim in result.claims], result.rules) == (["3.51", "4.72"], [])


def test_a_cell_that_restates_its_label_is_only_a_warning(traced):
    rows = {"r=2": (71.34, 2), "r=4": (74.82, 8), "r=6": (77.19, 6), "r=9": (78.46, 9)}
    table = "| Variant | Accuracy | Merged |\n|-|-|-|\n" + "".join(
        f"| Merge {name} | {accuracy} | {name[2]}.0 |\n" for name, (accuracy, _) in rows.items()
    )
    stored = {f"merge_r{name[2]}": {"accuracy": a, "merged": m} for name, (a, m) in rows.items()}
    assert traced(table, {"results.json": stored}).rules == [("number-mismatch", "warn", "ask")]
