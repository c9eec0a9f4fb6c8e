import math

import numpy as np
import pytest
from tool import ixpe_stability


@pytest.fixture
def selection(tmp_path):
    """Below 5 keV, (q, u) goes from (1, 2) +- 1 over a gap to (4, 6) +- 2. Above, it stays at (1, 2)."""
    first, last = [9, 100, 1, 2, 1, 1, 30], [9, 100, 4, 6, 1, 4, 30]
    sums = np.array([[first, [0] * 7, last], [first] * 3]).T
    np.savez(tmp_path / "a.npz", sums=sums, energy=[2.02, 7.98], time_bin_s=10, source="a")
    return tmp_path / "a.npz"


def test_a_change_over_a_gap(selection):
    expected = {
        "stability chi2": 5,
        "stability dof": 2,
        "stability p-value": math.exp(-2.5),
        "time bins": 2,
        "empty time bins": 1,
    }
    assert ixpe_stability(selection, 10, high_kev=5) == {"a": {"2-5 keV": pytest.approx(expected)}}


def test_a_steady_band(selection):
    result = ixpe_stability(selection, 10, low_kev=5)["a"]["5-8 keV"]
    assert list(result.values()) == pytest.approx([0, 4, 1, 3, 0])


def test_one_bin_is_too_few(selection):
    with pytest.raises(ValueError, match="fewer than two"):
        ixpe_stability(selection, 30)


def test_a_swing_of_the_angle_at_constant_pd(tmp_path):
    sums = np.array([[[9, 100, q, 0, 1, 1, 30] for q in (3, -3)]] * 2).T
    np.savez(tmp_path / "b.npz", sums=sums, energy=[2.02, 7.98], time_bin_s=10, source="b")
    assert ixpe_stability(tmp_path / "b.npz", 10)["b"]["2-8 keV"]["stability chi2"] == pytest.approx(36)
