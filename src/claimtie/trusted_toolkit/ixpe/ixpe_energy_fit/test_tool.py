import math

import numpy as np
import pytest
from tool import METHOD, ixpe_energy_fit

EDGES = [2, 2.5, 3.5, 4]


@pytest.fixture
def selection(tmp_path):
    """At PA 45 degrees PD is 4, 6 and 8% at 2, 3 and 4 keV, each +- 2; q scatters by 1, -2 and 1%."""
    sums = np.array([[9, 100, q, u, 1, 4, 30] for q, u in ((1, 4), (-2, 6), (1, 8))]).T[:, None]
    np.savez(tmp_path / "a.npz", sums=sums, energy=[2 + 1e-9, 3, 4], time_bin_s=10, source="a")
    return tmp_path / "a.npz"


def test_recovers_a_line(selection):
    expected = {
        "constant PD (%)": 6,
        "constant PD error (%)": 2 / math.sqrt(3),
        "constant PA (deg)": 45,
        "constant PA error (deg)": math.degrees(1 / math.sqrt(3) / 6),
        "PD intercept (%)": 2,
        "PD intercept error (%)": math.sqrt(4 / 3 + 8),
        "PD slope (%/keV)": 2,
        "PD slope error (%/keV)": math.sqrt(2),
        "constant chi2": 3.5,
        "constant dof": 4,
        "constant p-value": math.exp(-1.75) * 2.75,
        "linear chi2": 1.5,
        "linear dof": 3,
        "linear p-value": 0.6822703,
    }
    assert ixpe_energy_fit([selection], EDGES) == {
        "a": {"2-4 keV": pytest.approx(expected)},
        "warnings": [METHOD],
    }


def test_the_intercept_is_at_the_pivot(selection):
    assert ixpe_energy_fit([selection], EDGES, pivot_kev=4)["a"]["2-4 keV"][
        "PD intercept (%)"
    ] == pytest.approx(8)


def test_two_bands_are_too_few(selection):
    with pytest.raises(ValueError, match="three bands"):
        ixpe_energy_fit([selection], [2, 3, 4])


def test_a_flat_source_at_another_angle(tmp_path):
    sums = np.array([[9, 100, 0, -5, 1, 1, 30]] * 3).T[:, None]
    np.savez(tmp_path / "b.npz", sums=sums, energy=[2.02, 3, 4], time_bin_s=10, source="b")
    fit = ixpe_energy_fit([tmp_path / "b.npz"], EDGES)["b"]["2-4 keV"]
    names = ("constant PD (%)", "constant PA (deg)", "PD slope (%/keV)", "constant p-value")
    assert [fit[name] for name in names] == pytest.approx([5, -45, 0, 1])
