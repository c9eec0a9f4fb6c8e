import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimtie.gates.provenance.agreement import agrees
from claimtie.readers.numbers import find_numbers


@pytest.mark.parametrize(
    "sentence",
    [
        "Boosting reaches an accuracy of 84.7%.",
        "Boosting reaches an accuracy of 0.847.",
        "The forest has a recall of 76.5%.",
        "Accuracy rises from 74.1% to 84.7%, a gain of 10.6 points.",
        "Accuracy rises from 74.1% to 84.7%, a 14.3% relative improvement.",
        "Boosting beats the linear model by 10.6 points in accuracy.",
        "Boosting has an accuracy of 84.7%, so 15.3% of cases are missed.",
        "boosting 的准确率达到 84.7%。",
    ],
)
def test_true_prose_traces(traced, scores, sentence):
    result = traced(sentence, scores)
    assert result.claims
    assert result.flagged == {}


@pytest.mark.parametrize(
    "sentence",
    [
        "We train with a learning rate of 0.003 and a dropout of 0.25.",
        "Section 4.2 compares GPT-3.5 and Llama 3.1 under Python 3.11.",
        "We report 95% confidence intervals, and hold out 20% of the data.",
        "We set λ = 0.35 throughout.",
        "An accuracy of 91.4% was reported by Wu et al. (2021).",
    ],
)
def test_settings_names_and_quoted_figures_are_not_claims(traced, scores, sentence):
    assert traced(sentence, scores).claims == []


@pytest.mark.parametrize("with_table", [True, False])
def test_a_slip_in_prose_gets_the_value_that_its_words_name(traced, table, scores, with_table):
    result = traced(table * with_table + "\nBoosting reaches an F1 of 83.8%.", scores)
    assert (result["83.8"].status, result["83.8"].weak) == ("MISMATCH", False)
    assert result["83.8"].expected == pytest.approx(83.109)


def test_a_true_number_credited_to_the_wrong_method(traced, table, scores):
    result = traced(table + "\nThe linear model reaches a recall of 84.7%.", scores)
    assert result.claims[-1].status != "MATCH"


def test_prose_that_repeats_a_wrong_cell_shares_its_finding(traced, table, scores):
    result = traced(
        table.replace("83.1", "83.7")
        + "\nBoosting has an F1 of 83.7, 11.8 points above the linear model's 71.9.",
        scores,
    )
    [finding] = result.findings
    assert len(finding.claims) == 3
    assert result["11.8"].expected == pytest.approx(11.216)


def test_a_gain_that_its_own_operands_do_not_give(traced, scores):
    result = traced("Accuracy rises from 74.1% to 84.7%, a gain of 12.6 points.", scores)
    assert (result.flagged, result["12.6"].expected) == ({"12.6": "MISMATCH"}, pytest.approx(10.592))


def test_a_reduction_that_is_an_increase(traced):
    files = {"results.json": {"plain": {"latency_ms": 120.4}, "cached": {"latency_ms": 169.8}}}
    sentence = "Latency goes from 120.4 ms (plain) to 169.8 ms (cached), a 41%% %s."
    assert traced(sentence % "increase", files).findings == []
    result = traced(sentence % "reduction", files)
    assert result.rules == [("wrong-direction", "fail", "correct")]
    assert result["41"].weak


def test_the_last_and_the_best_of_a_series_and_other_units(traced):
    files = {"results.json": {"val_loss": [0.9132, 0.5127, 0.4318, 0.4577], "train_seconds": 754.2}}
    result = traced(
        "The best validation loss is 0.432 and the final one 0.458. Training takes 12.6 minutes.", files
    )
    assert [claim.sources[0].derivation for claim in result.claims] == ["lowest of 4", "last of 4", ""]


def test_a_match_by_value_alone_is_weak_and_says_its_chance(traced):
    claim = traced("The method attains 0.7342.", {"results.json": {"q": 0.73418}})["0.7342"]
    assert (claim.status, claim.weak) == ("MATCH", True)
    assert 0 < claim.chance < 0.05


def test_among_crowded_values_a_match_by_value_is_none(traced):
    files = {
        "results.json": {f"q{'abcdefghij'[n // 10]}{'abcdefghij'[n % 10]}": 0.3 + n / 200 for n in range(100)}
    }
    assert traced("The method attains 0.55.", files).flagged == {"0.55": "UNTRACEABLE"}


def test_a_marked_number_is_still_a_claim(traced, scores):
    assert traced("It reaches a BLEU of 31.4 [unverified].", scores).flagged == {"31.4": "UNTRACEABLE"}


@given(st.floats(0.01, 1e4), st.integers(1, 4), st.integers(2, 9))
def test_a_value_agrees_with_its_rounding_and_not_with_a_nudge(value, places, steps):
    [rounded] = find_numbers(f"{value:.{places}f} fps")
    [nudged] = find_numbers(f"{rounded.value + steps * rounded.step:.{places}f} fps")
    assert agrees(rounded, value)
    assert not agrees(nudged, value)
