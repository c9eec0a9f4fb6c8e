import math

import numpy as np
import pytest
from tool import ixpe_polarisation


def save(path, low_q, high_q):
    sums = np.array([[50, 100, q, 0, 1, 4, 50] for q in (low_q, high_q)]).T[:, None]
    np.savez(path, sums=sums, energy=[2.02, 2.06], time_bin_s=10, source=path.stem)
    return path


def test_bands_and_the_whole_range(tmp_path):
    result = ixpe_polarisation([save(tmp_path / "a.npz", -20, 2)], [2, 2.04, 2.08])
    assert list(result) == ["a", "warnings"]
    degrees = {band: values["PD (%)"] for band, values in result["a"].items()}
    assert degrees == pytest.approx({"2-2.08 keV": 9, "2-2.04 keV": 20, "2.04-2.08 keV": 2})
    assert result["a"]["2.04-2.08 keV"] == pytest.approx(
        {
            "counts": 50,
            "PD (%)": 2,
            "PD error (%)": 2,
            "PA (deg)": 0,
            "PA error (deg)": math.degrees(0.5),
            "MDP99 (%)": 8.58,
            "chance probability": math.exp(-0.5),
            "detected": False,
        }
    )
    assert result["a"]["2-2.04 keV"]["PA (deg)"] == 90
    assert result["warnings"] == [
        "No detection in a at 2.04-2.08 keV: its PD is biased high, its PA unconstrained."
    ]


def test_several_observations_are_also_combined(tmp_path):
    result = ixpe_polarisation(
        [save(tmp_path / "a.npz", 10, 10), save(tmp_path / "b.npz", 30, 30)], [2, 2.08]
    )
    assert result.pop("warnings") == []
    degrees = {source: bands["2-2.08 keV"]["PD (%)"] for source, bands in result.items()}
    assert degrees == pytest.approx({"a": 10, "b": 30, "combined": 20})


def test_one_edge_is_no_band(tmp_path):
    with pytest.raises(ValueError, match="two energies"):
        ixpe_polarisation([save(tmp_path / "a.npz", 1, 1)], [2])
