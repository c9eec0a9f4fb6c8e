import math

import numpy as np
import pytest
from tool import ixpe_qu_lag

WAVE = np.sin(np.arange(40.0) ** 2)


def save(folder, q, u, variance=4, gaps=()):
    """The series lie below 5 keV. Above, q and u trade places."""
    channels = [np.broadcast_arrays(9, 100.0, a, b, 1, variance, 30) for a, b in ((q, u), (u, q))]
    sums = np.stack(channels, axis=-1)
    sums[:, list(gaps)] = 0
    np.savez(folder / "a.npz", sums=sums, energy=[2.02, 7.98], time_bin_s=10, source="a")
    return folder / "a.npz"


def test_u_follows_q_across_a_gap(tmp_path):
    selection = save(tmp_path, 5 + WAVE[2:], 3 - WAVE[:-2], gaps=[10])
    chance = 1 - math.erf(math.sqrt(33 / 2)) ** 5
    expected = {"lag (s)": 20, "lag correlation": -1, "lag p-value": chance}
    assert ixpe_qu_lag(selection, 10, 25, high_kev=5) == {
        "a": {"2-5 keV": pytest.approx(expected)},
        "warnings": [],
    }
    assert ixpe_qu_lag(selection, 10, 20, low_kev=5)["a"]["5-8 keV"]["lag (s)"] == -20


def test_a_noisy_bin_counts_for_little_and_a_short_series_is_not_significant(tmp_path):
    q, u, variance = WAVE[1:10].copy(), WAVE[1:10].copy(), np.ones(9)
    q[4], u[4], variance[4] = 50, -50, 1e16
    result = ixpe_qu_lag(save(tmp_path, 5 + q, 3 + u, variance), 10, 10, high_kev=5)
    expected = {"lag (s)": 0, "lag correlation": 1, "lag p-value": 1 - math.erf(2) ** 3}
    assert result == {
        "a": {"2-5 keV": pytest.approx(expected)},
        "warnings": ["The q-u lag of a is not significant."],
    }


@pytest.mark.parametrize(("bin_s", "max_lag_s", "cause"), [(20, 10, "at least"), (10, 20, "too few pairs")])
def test_lags_out_of_reach(tmp_path, bin_s, max_lag_s, cause):
    with pytest.raises(ValueError, match=cause):
        ixpe_qu_lag(save(tmp_path, 5 + WAVE[:9], WAVE[9:18]), bin_s, max_lag_s)
