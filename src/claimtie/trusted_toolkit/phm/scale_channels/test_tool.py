import numpy as np
import pytest
from tool import ScaleChannels

TRAIN = [np.array([[2.0, 0.1, 9.0]]), np.array([[10.0, 0.1, 9.0]])]
NAMES = ["a", "constant", "unwanted"]


@pytest.mark.parametrize(
    ("scaling", "expected"),
    [("none", [3.1, 18]), ("standard", [3, 3]), ("minmax", [3, 2]), ("symmetric", [3, 3])],
)
def test_new_rows_get_the_training_scale(scaling, expected):
    transform = ScaleChannels(["constant", "a"], scaling)
    transform.fit(TRAIN, NAMES, np.array([1.0, 2.0]))
    assert transform.apply([np.array([[18, 3.1, 0]])])[0] == pytest.approx(np.array([expected]))


def test_targets_there_and_back():
    transform = ScaleChannels(target_scaling="standard")
    transform.fit(TRAIN, NAMES, np.array([1.0, 1.0, 1.0, 1.0, 11.0]))
    assert transform.encode(np.array([15.0])) == pytest.approx([3])
    assert transform.decode(np.array([3.0])) == pytest.approx([15])
    assert transform.apply(TRAIN)[0].tolist() == [[2, 0.1, 9]]


def test_an_unknown_channel_is_named():
    with pytest.raises(ValueError, match="no channel b"):
        ScaleChannels(["b"]).fit(TRAIN, NAMES, np.array([1.0]))
