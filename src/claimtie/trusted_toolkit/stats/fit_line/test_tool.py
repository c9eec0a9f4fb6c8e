import pytest
from scipy import stats
from tool import fit_line

XS, YS = [1.0, 2.0, 4.0, 5.0, 8.0, 9.0], [7.5, 4.0, 6.0, 1.0, 2.5, -3.0]


def table(folder, rows):
    (folder / "t.csv").write_text("\n".join(["x,y", *(f"{x},{y}" for x, y in rows)]))
    return folder / "t.csv"


@pytest.mark.parametrize("confidence", [0.95, 0.5])
def test_agrees_with_scipy(tmp_path, confidence):
    found = fit_line(table(tmp_path, [*zip(XS, YS, strict=True), ("NA", 1)]), "x", "y", confidence)
    known = stats.linregress(XS, YS)
    low, high = stats.t.interval(confidence, 4, known.slope, known.stderr)
    assert found == pytest.approx(
        {
            "slope": known.slope,
            "slope_error": known.stderr,
            "intercept": known.intercept,
            "intercept_error": known.intercept_stderr,
            "ci_low": low,
            "ci_high": high,
            "p_value": known.pvalue,
            "r_squared": known.rvalue**2,
            "residual_sd": known.stderr * (305 / 6) ** 0.5,
            "n": 6,
            "n_dropped": 1,
        }
    )


@pytest.mark.parametrize("rows", [[(1, 2), (2, 3)], [(1, 2), (1, 3), (1, 4)], [(1, 2), (2, 2), (3, 2)]])
def test_refuses_what_cannot_be_fitted(tmp_path, rows):
    with pytest.raises(ValueError):
        fit_line(table(tmp_path, rows), "x", "y")
