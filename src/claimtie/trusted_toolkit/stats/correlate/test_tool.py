import pytest
from scipy import stats
from tool import correlate

XS, YS = [3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0], [2.0, 7.0, 1.0, 8.0, 2.0, 0.5, 8.5]


def table(folder, rows):
    (folder / "t.csv").write_text("\n".join(["x,y", *(f"{x},{y}" for x, y in rows)]))
    return folder / "t.csv"


@pytest.mark.parametrize(("method", "oracle"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)])
def test_agrees_with_scipy(tmp_path, method, oracle):
    found = correlate(table(tmp_path, [*zip(XS, YS, strict=True), (6, "")]), "x", "y", method)
    r, p_value = oracle(XS, YS)
    assert found == pytest.approx({"r": r, "p_value": p_value, "n": 7, "n_dropped": 1})


@pytest.mark.parametrize("rows", [[(1, 2), (2, 3)], [(1, 2), (2, 2), (3, 2)]])
def test_refuses_too_few_rows_and_a_constant_column(tmp_path, rows):
    with pytest.raises(ValueError):
        correlate(table(tmp_path, rows), "x", "y")
