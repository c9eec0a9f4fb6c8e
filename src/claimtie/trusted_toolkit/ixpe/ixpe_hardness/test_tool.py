import math

import numpy as np
import pytest
from tool import UNCORRECTED, ixpe_hardness


@pytest.fixture
def selection(tmp_path):
    """Ratios of 1, 2 and 3 go with a PD of 2, 6 and 4%, each +- 2. Two bins without a ratio follow."""
    soft = [[9, i, 0.6 * pd, 0.8 * pd, 4, 9, 5] for i, pd in ((150, 6), (100, 18), (75, 12), (175, 1))]
    hard = [[9, i, 1e-9, 0, 3, 27, 5] for i in (150, 200, 225)]
    sums = np.array([[*soft, [0] * 7], [*hard, [0] * 7, [0] * 7]]).T
    np.savez(tmp_path / "a.npz", sums=sums, energy=[2.02, 7.98], time_bin_s=10, source="a")
    return tmp_path / "a.npz"


def test_known_answer_with_a_warning(selection):
    expected = {
        "hardness ratio": 1.15,
        "hardness ratio error": 1.15 * math.hypot(4 / 500, 3 / 575),
        "hardness PD correlation": 0.5,
        "hardness PD p-value": math.erfc(0.5),
        "hardness bins": 3,
        "empty hardness bins": 2,
    }
    result = ixpe_hardness(selection, [2, 4, 8], 10)
    assert result == {"a": {"2-8 keV": pytest.approx(expected)}, "warnings": [UNCORRECTED]}


def test_absorption_is_corrected(selection):
    result = ixpe_hardness(selection, [2, 4, 8], 10, transmission=[0.4, 0.8])
    assert (result["a"]["2-8 keV"]["hardness ratio"], result["warnings"]) == (pytest.approx(0.575), [])


@pytest.mark.parametrize("transmission", [[0, 1], [1, 0], [1.5, 1], [1, 1.5]])
def test_a_transmission_is_a_fraction(selection, transmission):
    with pytest.raises(ValueError, match="fraction"):
        ixpe_hardness(selection, [2, 4, 8], 10, transmission)


def test_two_bins_are_too_few(selection):
    with pytest.raises(ValueError, match="fewer than three"):
        ixpe_hardness(selection, [2, 4, 8], 20)


def test_pd_that_falls_with_hardness(tmp_path):
    soft = [[9, 200 - hard, 0, pd, 1, 1, 5] for hard, pd in ((100, 9), (150, 7), (160, 6))]
    sums = np.array([soft, [[9, hard, 1e-9, 0, 1, 1, 5] for hard in (100, 150, 160)]]).T
    np.savez(tmp_path / "b.npz", sums=sums, energy=[2.02, 7.98], time_bin_s=10, source="b")
    result = ixpe_hardness(tmp_path / "b.npz", [2, 4, 8], 10)["b"]["2-8 keV"]
    assert result["hardness PD correlation"] == pytest.approx(-1)
