import numpy as np
import pytest
from tool import TorchRecurrent

# The two windows differ in their second step only.
WINDOWS = np.array([[[0.0], [1.0], [0.0]], [[0.0], [-1.0], [0.0]]])


def test_an_lstm_remembers_a_value():
    model = TorchRecurrent("lstm", hidden=4, learning_rate=0.05, epochs=120)
    model.fit(WINDOWS, np.array([1.0, -0.5]), 0, seed=0)
    assert model.predict(WINDOWS) == pytest.approx([1, -0.5], abs=0.01)
    assert model.network["body"].mode == "LSTM"


def test_a_gru_reads_a_class_from_the_last_step():
    late = np.roll(WINDOWS, 1, axis=1)
    model = TorchRecurrent("gru", hidden=4, learning_rate=0.1, epochs=30, batch_size=1)
    model.fit(late, np.array([2, 0]), 3, seed=0)
    assert model.predict(late) == pytest.approx(np.eye(3)[[2, 0]], abs=0.01)


def test_the_last_bias_has_twice_the_mean_error_as_its_gradient():
    model = TorchRecurrent(hidden=2)
    model.start(WINDOWS, 0, seed=0)
    error = model.predict(WINDOWS).mean() - 3
    assert model.step(WINDOWS, np.array([3.0, 3.0]))["head.bias"] == pytest.approx(2 * abs(error), rel=1e-4)
