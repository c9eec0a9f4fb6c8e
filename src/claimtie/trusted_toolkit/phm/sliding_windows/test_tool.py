import numpy as np
import pytest
from tool import SlidingWindows

# Of the rows 1, 1, 1, -7, whose mean is -1, deviation sqrt(12) and root mean square sqrt(13).
KNOWN = {
    "mean": -1,
    "std": 12**0.5,
    "min": -7,
    "max": 1,
    "last": -7,
    "slope": -2.4,
    "rms": 13**0.5,
    "peak_to_peak": 8,
    "skewness": -2 / 3**0.5,
    "kurtosis": 7 / 3,
    "crest_factor": 7 / 13**0.5,
    "shape_factor": 13**0.5 / 2.5,
    "impulse_factor": 2.8,
}


def test_training_windows_are_whole_and_reach_the_last_row():
    assert SlidingWindows(3).ends(5).tolist() == [2, 3, 4]
    assert SlidingWindows(3, stride=2).ends(6).tolist() == [3, 5]
    assert SlidingWindows(3).ends(2).tolist() == []


def test_a_short_history_is_padded_from_its_own_unit():
    series = [np.array([[1.0], [2.0], [3.0]]), np.array([[7.0], [8.0]])]
    windows = SlidingWindows(3).cut(series, [np.array([2]), np.array([1])])
    assert windows.tolist() == [[[1], [2], [3]], [[7], [7], [8]]]


def test_features():
    series = np.array([[1.0, 0], [1, 0], [1, 0], [-7, 0]])
    windows = SlidingWindows(4, features=[*KNOWN, "spectrum"]).cut([series], [np.array([3])])
    assert windows == pytest.approx(np.array([[[value, 0] for value in [*KNOWN.values(), 4, 8, 8]]]))


@pytest.mark.parametrize("settings", [{"length": 0}, {"length": 2, "features": ["median"]}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError, match=r"at least 1|no feature median"):
        SlidingWindows(**settings)
