import numpy as np
import pytest
from tool import LifeMetrics


def test_one_early_and_one_late_prediction():
    assert LifeMetrics().score(np.array([135.0, 10.0]), np.array([109.0, 40.0])) == pytest.approx(
        {"rmse": 788**0.5, "mae": 28, "nasa_score": np.e**2 + np.e**3 - 2, "rmse_capped": 578**0.5}
    )


def test_a_column_is_not_broadcast():
    with pytest.raises(ValueError, match="one prediction"):
        LifeMetrics().score(np.zeros(2), np.zeros((2, 1)))
