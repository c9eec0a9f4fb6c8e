import pytest
from tool import describe_table


def test_summarises_numbers_and_text(tmp_path):
    (tmp_path / "t.csv").write_text("site,mass,once,pair\na,2,7,1\nb,9,,3\na,NA,,\na,4,,\n")
    found = describe_table(tmp_path / "t.csv")
    assert found["rows"] == 4
    assert found["columns"]["site"] == {"n": 4, "n_missing": 0, "n_distinct": 2, "counts": {"a": 3, "b": 1}}
    assert found["columns"]["mass"] == pytest.approx(
        {"n": 3, "n_missing": 1, "mean": 5, "sd": 13**0.5, "median": 4, "min": 2, "max": 9}
    )
    assert found["columns"]["once"]["sd"] is None
    assert found["columns"]["pair"]["sd"] == pytest.approx(2**0.5)


def test_lists_only_the_commonest_values(tmp_path):
    (tmp_path / "t.csv").write_text("\n".join(["name", *"abcdefghijkll"]))
    summary = describe_table(tmp_path / "t.csv")["columns"]["name"]
    assert (summary["n_distinct"], len(summary["counts"]), summary["counts"]["l"]) == (12, 10, 2)
