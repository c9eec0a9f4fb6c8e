import numpy as np
import pytest
from tool import FaultClass


def test_classes_are_kept():
    assert FaultClass().targets(np.array([2, 0, 1], dtype=np.int8)).tolist() == [2, 0, 1]


def test_remaining_lives_are_refused():
    with pytest.raises(ValueError, match="classes"):
        FaultClass().targets(np.array([12.0, 11.0]))
