import json

import pytest

from claimtie.gates.self_score import check_self_scores, own_score
from claimtie.schema.errors import ClaimtieError

POINTS = {"evidence": 28, "method": 17, "claims": 14, "clarity": 9}
SHARES = {"evidence": "30/50", "method": "20/30", "clarity": "15/20"}
WEIGHTED = [
    {"name": "evidence", "score": 60, "weight": 0.75},
    {"name": "clarity", "score": 80, "weight": 0.25},
]
RATINGS = {"novelty": 8, "soundness": 7, "clarity": 8}


@pytest.fixture
def reviewed(read_project, honest_files):
    def read(review):
        content = review if isinstance(review, str | bytes) else json.dumps(review, indent=1)
        return read_project({**honest_files, "self_review.json": content})

    return read


@pytest.mark.parametrize(
    ("review", "outcome"),
    [
        ({"sub_scores": POINTS, "total": 91}, "add up to 68"),
        ({**POINTS, "Total Score": 91}, "add up to 68"),
        ({"sub_scores": POINTS, "overall_score": 91}, "add up to 68"),
        ({"review": {"scores": SHARES, "overall": "85/100"}}, "add up to 65"),
        ({"criteria": WEIGHTED, "final_score": 78}, "give 65 by their weights"),
        ({"scores": RATINGS, "total": 28}, "add up to 23"),
    ],
)
def test_a_total_that_its_parts_do_not_give_is_a_finding(reviewed, review, outcome):
    [finding] = check_self_scores(reviewed(review))
    assert outcome in finding.message
    assert (finding.severity, finding.locations[0].file) == ("warn", "self_review.json")


@pytest.mark.parametrize(
    "review",
    [
        {"sub_scores": POINTS, "total": 68},
        {"scores": SHARES, "overall": 65},
        {"criteria": WEIGHTED, "total": 65},
        {"scores": RATINGS, "weights": {"novelty": 2, "soundness": 1, "clarity": 1}, "total": 77.5},
        {"Soundness": 3, "Presentation": 3, "Contribution": 3, "Overall": 5, "Confidence": 4},
        {"scores": RATINGS, "overall_score": 3},
        {"scores": RATINGS, "overall_score": 95},
        {"scores": RATINGS, "total": 7.6},
        {"scores": RATINGS, "total": 77},
        {"scores": {"novelty": 70, "soundness": 85}, "overall": 90},
        {"Clarity": {"score": 8}, "Novelty": {"score": 7}, "Overall": {"score": 4}},
        {**RATINGS, "confidence": 4, "total": 23},
        {"sub_scores": POINTS, "penalty": 10, "total": 58},
        {"accepted": 3, "rejected": 4, "pending": 2, "reviewers": 3, "total": 9},
        {"sub_scores": {**POINTS, "novelty": None}, "total": 80},
        {**POINTS, "novelty": "n/a", "total": 80},
        [{"total": 3}],
        "The paper is fine. Total: 9",
        '{"total": NaN, "a": 1, "b": 2}',
        "[" * 5000,
    ],
)
def test_an_ordinary_review_is_not_accused(reviewed, review):
    assert check_self_scores(reviewed(review)) == []


@pytest.mark.parametrize(
    ("review", "given", "value"),
    [
        ({"sub_scores": POINTS, "total": 68}, None, 68),
        ({"Soundness": 3, "Overall": 5}, None, 50),
        ({"scores": RATINGS, "total": 23}, None, 76.7),
        (b'\xef\xbb\xbf{"score": "4/5"}\r\n', None, 80),
        ({"total": 68}, "7/10", 70),
        ({"total": 68}, "85", 85),
    ],
)
def test_the_own_score_is_put_on_a_scale_of_100(reviewed, review, given, value):
    assert own_score(reviewed(review), given)[0].value == value


def test_a_named_self_review_is_checked_too(reviewed, tmp_path):
    (file := tmp_path / "mine.json").write_text(json.dumps({"sub_scores": POINTS, "total": 91}))
    score, [finding] = own_score(reviewed("{}"), str(file))
    assert (score.value, finding.rule) == (91, "self-score-total")


@pytest.mark.parametrize(("given", "cause"), [("120", "not between 0 and 100"), ("great", "no file")])
def test_a_bad_score_is_refused(reviewed, given, cause):
    with pytest.raises(ClaimtieError, match=cause):
        own_score(reviewed("{}"), given)
