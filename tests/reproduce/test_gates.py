import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimtie.gates.reproduce.probes import check_probe
from claimtie.gates.reproduce.quotes import Paper, holds_number
from claimtie.schema.reproduce import Assumption, PaperSpan, Quote

TEXTS = [
    "Windows hold 30 cycles.",
    "The “rate” is 1e-3, in [-1, 1].",
    "FD001 | 24 | 96.5%",
    "Windows hold 30 cycles.",
]
PAPER = Paper(
    [PaperSpan(id=f"S{n}", text=text, file="a.tex", line=n * 10) for n, text in enumerate(TEXTS, 1)]
)


@pytest.mark.parametrize(
    ("span", "text", "place"),
    [
        ("S4", "hold 30 cycles", "a.tex:40"),
        ("S99", "hold 30 cycles", "a.tex:10"),
        ("S3", 'the "rate"  is', "a.tex:20"),
        ("S1", "hold 3", None),
        ("S2", "in [1, 1]", None),
        ("S3", "24 | 96", None),
        ("S1", "...", None),
    ],
)
def test_a_quote_is_placed_only_where_it_stands(span, text, place):
    assert PAPER.located(Quote(span=span, text=text, place="forged")).place == place


@given(st.lists(st.sampled_from(["a", "an", "rate", "3", "30", "0.3", "-3"]), min_size=1), st.data())
def test_any_stretch_of_words_is_found_and_no_other(words, data):
    paper = Paper([PaperSpan(id="S1", text=" ".join(words), file="a.md", line=1)])
    stretch = words[data.draw(st.integers(0, len(words) - 1)) :]
    assert paper.located(Quote(text="\n".join(stretch).upper())).place
    assert not paper.located(Quote(text=" ".join([*stretch, "invented"]))).place


@pytest.mark.parametrize(
    ("claimed", "value", "texts", "basis"),
    [
        ("stated", 30, ["hold 30 cycles"], "stated"),
        ("stated", 0.001, ["is 1e-3"], "stated"),
        ("stated", 31, ["hold 30 cycles"], "inferred"),
        ("stated", 31, ["hold 31 cycles"], "unverified"),
        ("stated", 30, [], "unverified"),
        ("contradiction", 30, ["hold 30 cycles", "FD001 | 24"], "contradiction"),
        ("contradiction", 30, ["hold 30 cycles", "hold 30 cycles"], "unverified"),
    ],
)
def test_a_basis_is_only_as_strong_as_its_quotes(claimed, value, texts, basis):
    evidence = [Quote(text=text) for text in texts]
    record = Assumption(
        slot="model", setting="x", value=value, basis=claimed, evidence=evidence, justification=""
    )
    assert PAPER.verified(record).basis == basis


def test_a_reported_number_must_be_in_its_quote():
    evidence = PAPER.all_located([Quote(text="24 | 96.5%")])
    assert holds_number(evidence, 0.965)
    assert not holds_number(evidence, 0.96)


@pytest.mark.parametrize(
    ("sanity", "largest", "failed"),
    [
        ({"first_loss": 2, "expected_loss": 1, "dead": [], "memorised": True}, 3, []),
        (
            {"first_loss": 90, "expected_loss": 1, "dead": [], "memorised": True},
            9e3,
            [("first loss", "transform")],
        ),
        ({"validation_error": 0.1, "shuffled_error": 1.1}, 3, []),
        ({"validation_error": 0.1, "shuffled_error": 0.1}, 3, [("fails on shuffled labels", "model")]),
    ],
)
def test_sanity(sanity, largest, failed):
    checks = check_probe(
        {"windows": {"count": 9, "shape": [2], "largest": largest}, "leaks": [], "sanity": sanity}
    )
    assert [(check.name, check.slots[0]) for check in checks if not check.passed] == failed
