import json

import pytest
from tool import ixpe_compare

MEASURED = {"PD (%)": 5.0, "PD error (%)": 0.75, "PA (deg)": -89, "PA error (deg)": 3}


@pytest.fixture
def compare(tmp_path):
    def run(
        *rows,
        outputs=({"a": {"2-8 keV": MEASURED | {"PD (%)": 9}}}, None, {"a": {"2-8 keV": MEASURED}}),
        **limit,
    ):
        (tmp_path / "p.csv").write_text("\n".join(["source,band,quantity,unit,value,error", *rows]))
        (tmp_path / "l.jsonl").write_text("\n".join(json.dumps({"output": output}) for output in outputs))
        return ixpe_compare(tmp_path / "p.csv", tmp_path / "l.jsonl", **limit)

    return run


def test_the_latest_value_counts_and_angles_wrap(compare):
    expected = {
        "published PD (%)": 1.25,
        "published PD error (%)": 1,
        "PD difference (sigma)": 3,
        "published PA (deg)": 86,
        "published PA error (deg)": 4,
        "PA difference (sigma)": 1,
    }
    result = compare("a, 2-8 keV, PD, %, 1.25, 1", "a,2-8 keV,PA,deg,86,4")
    assert result == {"a": {"2-8 keV": expected}, "compared": 2, "agreeing": 2, "warnings": []}


def test_disagreement_and_absence_are_named(compare):
    result = compare("a,2-8 keV,PD,%,7.5,1", "a,2-3 keV,PD,%,4,1", limit_sigma=1.5)
    assert (result["compared"], result["agreeing"]) == (1, 0)
    assert result["warnings"] == [
        "PD of a at 2-8 keV disagrees with the published value.",
        "PD of a at 2-3 keV was not measured, so it is not compared.",
    ]


@pytest.mark.parametrize("ending", ["nan,1", "4,0", "4,"])
def test_a_published_value_needs_an_error(compare, ending):
    with pytest.raises(ValueError, match="positive error"):
        compare(f"a,2-8 keV,PD,%,{ending}")


def test_empty_files_are_named(compare):
    with pytest.raises(ValueError, match="header"):
        compare()
    with pytest.raises(ValueError, match=r"l\.jsonl holds no"):
        compare("a,2-8 keV,PD,%,4,1", outputs=[])
