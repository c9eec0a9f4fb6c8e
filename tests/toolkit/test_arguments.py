import pytest

from claimtie.readers.signature import read_signature
from claimtie.schema.errors import ClaimtieError
from claimtie.toolkit.arguments import parse_arguments
from claimtie.toolkit.freezing import from_files

SOURCE = b"""
def tally(source: str, more: list[Path], out_file: str, profile: str, cut: float | None = None) -> int:
    return len(open(source).read())
"""
SIGNATURE = read_signature(from_files("tally", {"tool.py": SOURCE}))


def test_files_are_told_from_values():
    assert [p.role for p in SIGNATURE.parameters] == ["input", "input", "output", "value", "value"]


def test_text_stays_text_and_the_rest_is_json():
    words = ["profile=2020", "source=a=b.csv", 'more=["x"]', "cut=null"]
    assert parse_arguments(SIGNATURE, words) == {
        "profile": "2020",
        "source": "a=b.csv",
        "more": ["x"],
        "cut": None,
    }


@pytest.mark.parametrize("words", [["cut"], ["cut=high"], ["cut=NaN"], ["cut=1", "cut=2"]])
def test_a_bad_word_is_named(words):
    with pytest.raises(ClaimtieError, match="cut"):
        parse_arguments(SIGNATURE, words)
