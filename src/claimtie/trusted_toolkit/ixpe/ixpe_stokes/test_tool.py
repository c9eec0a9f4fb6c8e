import math

import numpy as np
import pytest
from tool import ixpe_stokes

CELL = np.array([100, 50, -6, 8, 0.25, 4, 10.0])


def save(path, times=(1,), cell=CELL):
    """Two channels, the second three times as bright, and a factor for each time bin of 10 s."""
    sums = np.einsum("s,t,c->stc", cell, times, [1, 3])
    np.savez(path, sums=sums, energy=[2.02, 2.06], time_bin_s=10, source=path.stem)
    return path


def test_known_answer(tmp_path):
    expected = {
        "start (s)": 0,
        "counts": 400,
        "intensity": 200,
        "intensity error": 1,
        "mean energy (keV)": 2.05,
        "q (%)": -12,
        "u (%)": 16,
        "PD (%)": 20,
        "PD error (%)": 2,
        "PA (deg)": 63.434949,
        "PA error (deg)": 2.864789,
        "MDP99 (%)": 10.725,
        "chance probability": math.exp(-50),
        "detected": True,
    }
    result = ixpe_stokes([save(tmp_path / "a.npz")], 2, 2.08)
    assert result == {
        "source": "a",
        "band": "2-2.08 keV",
        "bins": [pytest.approx(expected, abs=0, rel=1e-6)],
        "empty bins": 0,
    }


def test_a_band_holds_its_upper_edge_only(tmp_path):
    assert ixpe_stokes([save(tmp_path / "a.npz")], 2.02, 2.06)["bins"][0]["counts"] == 300
    assert ixpe_stokes([tmp_path / "a.npz"], 2, 2.02)["bins"][0]["counts"] == 100


def test_observations_add_as_stokes_parameters(tmp_path):
    other = save(tmp_path / "b.npz", cell=CELL * [1, 1, -1, 1, 1, 1, 1])
    result = ixpe_stokes([save(tmp_path / "a.npz"), other], 2, 2.08)
    assert (result["source"], result["bins"][0]["PD (%)"], result["bins"][0]["PA (deg)"]) == (
        "combined",
        16,
        45,
    )


@pytest.mark.parametrize(
    ("squares", "variance", "detected"), [(1, 4, False), (0.25, 30, False), (0.25, 28, True)]
)
def test_a_detection_needs_both_mdp99_and_a_small_chance(tmp_path, squares, variance, detected):
    path = save(tmp_path / "a.npz", cell=[100, 50, -6, 8, squares, variance, 10])
    assert ixpe_stokes([path], 2, 2.08)["bins"][0]["detected"] is detected


def test_time_bins_leave_gaps_out(tmp_path):
    path = save(tmp_path / "a.npz", times=[1, 2, 0, 0, 0.0025])
    result = ixpe_stokes([path], 2, 2.08, 20)
    assert [(each["start (s)"], each["counts"]) for each in result["bins"]] == [(0, 1200), (40, 1)]
    assert result["empty bins"] == 1
    assert ixpe_stokes([path], 2, 2.08, 10)["empty bins"] == 2


@pytest.mark.parametrize(
    ("names", "low", "high", "bin_s", "cause"),
    [
        ("", 2, 2.08, None, "at least one"),
        ("aa", 2, 2.08, None, "one selection for each"),
        ("ab", 2, 2.08, 10, "time bins"),
        ("a", 2, 2.08, 15, "multiple"),
        ("a", 2, 2.08, 0, "multiple"),
        ("a", 1.96, 2.08, None, "not a band"),
        ("a", 2, 2.12, None, "not a band"),
        ("a", 2.04, 2.04, None, "not a band"),
        ("a", 2.03, 2.04, None, "empty region"),
    ],
)
def test_bad_input_is_named(tmp_path, names, low, high, bin_s, cause):
    with pytest.raises(ValueError, match=cause):
        ixpe_stokes([save(tmp_path / f"{name}.npz") for name in names], low, high, bin_s)


def test_the_angle_keeps_its_quadrant(tmp_path):
    (measured,) = ixpe_stokes([save(tmp_path / "a.npz", cell=[100, 50, -5, -5, 1, 4, 10])], 2, 2.08)["bins"]
    assert (measured["u (%)"], measured["PA (deg)"]) == (-10, -67.5)


def test_a_weak_signal_could_be_chance(tmp_path):
    (measured,) = ixpe_stokes([save(tmp_path / "a.npz", cell=[100, 50, 3, 4, 9, 100, 10])], 2, 2.08)["bins"]
    assert (measured["intensity error"], measured["chance probability"]) == pytest.approx((6, math.exp(-0.5)))
