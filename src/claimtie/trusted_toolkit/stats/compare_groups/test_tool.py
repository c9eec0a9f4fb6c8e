import pytest
from scipy import stats
from tool import compare_groups

TREATED, CONTROL = [5.0, 7.0, 12.0], [1.0, 2.0, 4.0, 5.0, 8.0]


@pytest.fixture
def table(tmp_path):
    rows = [f"treated,{v}" for v in TREATED] + [f"control,{v}" for v in CONTROL]
    (tmp_path / "t.csv").write_text("\n".join(["arm,score", *rows, "control,", "lone,3"]))
    return tmp_path / "t.csv"


@pytest.mark.parametrize("confidence", [0.95, 0.8])
def test_agrees_with_scipy(table, confidence):
    found = compare_groups(table, "score", "arm", "treated", "control", confidence)
    known = stats.ttest_ind(TREATED, CONTROL, equal_var=False)
    assert [found["t"], found["df"], found["p_value"]] == pytest.approx(
        [known.statistic, known.df, known.pvalue]
    )
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(tuple(known.confidence_interval(confidence)))


def test_effect_size_and_summaries(table):
    found = compare_groups(table, "score", "arm", "control", "treated")
    assert found["first"] == pytest.approx({"n": 5, "mean": 4, "sd": 7.5**0.5})
    assert found["second"] == pytest.approx({"n": 3, "mean": 8, "sd": 13**0.5})
    assert (found["difference"], found["cohens_d"]) == pytest.approx((-4, -4 / (56 / 6) ** 0.5))
    assert found["p_value"] == pytest.approx(stats.ttest_ind(CONTROL, TREATED, equal_var=False).pvalue)
    assert found["n_dropped"] == 1


@pytest.mark.parametrize("second", ["lone", "absent", "treated"])
def test_refuses_groups_that_cannot_be_compared(table, second):
    with pytest.raises(ValueError):
        compare_groups(table, "score", "arm", "treated", second)
