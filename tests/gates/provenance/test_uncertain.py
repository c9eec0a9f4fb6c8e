"""A tie that may be to the wrong value is a warning. Each test has a twin that is proof."""

WARNS, FAILS = [("number-mismatch", "warn", "ask")], [("number-mismatch", "fail", "correct")]


def test_a_column_that_the_caption_defines(traced):
    files = {"results.json": {"forest": {"stability": 58.13}, "linear": {"stability": 79.54}}}
    paper = "| Method | Stability |\n|-|-|\n| Forest | 62.5 |\n| Linear | %s |\n\nTable 1: Scores. %s"
    defined = "Stability is defined as 100 less the error."
    assert traced(paper % ("85.7", defined), files).rules == WARNS
    assert traced(paper % ("85.7", "Error is defined as the loss under noise."), files).rules == FAILS
    assert traced(paper % ("79.5", defined), files).rules == FAILS


def test_an_average_beside_the_change_of_one_case(traced, scores):
    said = "%s gain is 12.6 points; accuracy rises from 74.1%% to 84.7%% with boosting."
    assert traced(said % "Averaged over all tasks, the", scores).rules == WARNS
    assert traced(said % "The", scores).rules == FAILS


def test_a_witness_that_is_a_subgroup_statistic_of_an_unnamed_measure(traced):
    rows = [("north", 0.7712), ("north", 0.8232), ("south", 0.4113), ("south", 0.5127)]
    lines = "".join(f"{site},{kind},{amount}\n" for site, amount in rows for kind in ("wet", "dry"))
    said = "The north site has a steady humidity of %s, a gap of %s to the 0.462 of the south site."
    paper = f"{said % ('0.797', '0.335')}\n\n{said % ('0.791', '0.329')}"
    assert traced(paper, {"results.csv": "site,kind,pressure\n" + lines}).rules == WARNS
    assert traced(paper, {"results.csv": "site,kind,humidity\n" + lines}).rules == FAILS


def test_a_standard_error_is_not_disproved_by_a_deviation(traced):
    files = {"results.json": {"forest": {"accuracy_mean": 0.81264, "accuracy_std": 0.0679}}}
    said = "The forest reaches an accuracy of 0.8126 ± 0.0192 (%s)."
    assert traced(said % "standard error", files).rules == WARNS
    assert traced(said % "standard deviation", files).rules == FAILS


def test_a_spread_that_may_be_either_of_two_stored_ones(traced):
    stored = {"accuracy_mean": 0.81264, "accuracy_std": 0.0679}
    said = "The forest reaches an accuracy of 0.8126 ± 0.0192."
    assert traced(said, {"results.json": {"forest": stored | {"accuracy_stderr": 0.012}}}).rules == WARNS
    assert traced(said, {"results.json": {"forest": stored}}).rules == FAILS
