import numpy as np
import pytest
from tool import ClassMetrics


def test_two_mistakes_in_five():
    second = np.array([0.1, 0.2, 0.7, 0.9, 0.4])
    scores = ClassMetrics().score(np.array([0, 0, 0, 1, 1]), np.column_stack([1 - second, second]))
    assert scores == pytest.approx({"accuracy": 0.6, "f1": (2 / 3 + 1 / 2) / 2, "auroc": 5 / 6})
