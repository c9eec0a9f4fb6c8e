import pytest

from claimtie.schema.ledger import LedgerEntry


def ledger(*statuses):
    entries = (
        LedgerEntry(
            id=f"L{place}",
            time="2026-01-01T00:00:00+00:00",
            tool="fit_line",
            tool_hash="sha256:0",
            tool_status=status,
            arguments={"offset_mm": 35.2016, "slope": 7.319},
            inputs={"/data/plants.csv": "sha256:1"},
            output={"slope": 0.41576, "intercept": 2.38114},
        )
        for place, status in enumerate(statuses, 1)
    )
    return {"ledger.jsonl": "".join(entry.model_dump_json() + "\n" for entry in entries)}


@pytest.mark.parametrize(
    ("statuses", "rules"),
    [(["candidate"], [("candidate-tool", "warn", "ask")]), (["trusted"], []), (["candidate", "trusted"], [])],
)
def test_a_candidates_result_is_provisional_until_a_trusted_call_gives_it(traced, statuses, rules):
    result = traced("The slope is 0.416.", ledger(*statuses))
    assert (result["0.416"].status, result.rules) == ("MATCH", rules)


def test_a_named_argument_and_an_input_are_known(traced):
    result = traced("On plants.csv, with offset 35.2016, the slope is 0.416.", ledger("trusted"))
    assert ([claim.text for claim in result.claims], result.rules) == (["0.416"], [])


def test_an_argument_backs_no_result(traced):
    assert traced("The error is 35.2016.", ledger("trusted")).flagged == {"35.2016": "UNTRACEABLE"}
    assert traced("The slope is 7.319.", ledger("trusted"))["7.319"].status != "MATCH"
