import pytest

FILES = {
    "paper.md": "# Study\n\n## Results\n\nThe forest has an F1 of 79.6%.\n\nIts accuracy is 81.3%.\n",
    "results.json": '{"forest": {\n"f1": 0.79031,\n"accuracy": 0.81264}}',
}


@pytest.mark.parametrize("name", ["C1", "c1", "paper.md:5"])
def test_it_shows_the_source_the_rounding_and_the_finding(claimtie, write_project, name):
    code, out, _ = claimtie("explain", write_project(FILES), name)
    assert code == 0
    for part in ("MISMATCH", "results.json:2 forest.f1 = 0.79031", "79.55 to 79.65", "number-mismatch"):
        assert part in out
    assert "81.3" not in out


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("C9", "C1 to C2"),
        ("paper.md:8", "nearest is C2"),
        ("other.md:1", "claims are in paper.md"),
        ("a:b", "FILE:LINE"),
    ],
)
def test_an_unknown_claim_says_what_there_is(claimtie, write_project, name, cause):
    code, _, err = claimtie("explain", write_project(FILES), name)
    assert (code, cause in err) == (2, True)
