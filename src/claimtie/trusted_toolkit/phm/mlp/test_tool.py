from itertools import product

import numpy as np
import pytest
from tool import Mlp

WINDOWS = np.array([[[1.0, -2.0]], [[0.5, 3.0]], [[-1.5, 0.7]]])
LIVES, CLASSES = np.array([3.0, -1.0, 2.0]), np.array([0, 2, 1])


def values(model):
    return np.concatenate([one.ravel() for one in model.weights + model.biases])


def loss(model, targets):
    """Written out anew, so that its numerical gradient checks the network's own."""
    layer = WINDOWS[:, 0]
    for weights, biases in zip(model.weights, model.biases, strict=True):
        total = layer @ weights + biases
        layer = np.tanh(total) if model.activation == "tanh" else total.clip(0)
    penalty = sum(model.l1 * abs(one).sum() + model.l2 * (one**2).sum() for one in model.weights)
    if not model.classes:
        return np.mean((total[:, 0] - targets) ** 2) + penalty, total[:, 0]
    chances = np.exp(total) / np.exp(total).sum(axis=1, keepdims=True)
    return -np.log(chances[range(3), targets]).mean() + penalty, chances


def gradient(model, targets):
    slopes = []
    for array in model.weights + model.biases:
        for index in product(*map(range, array.shape)):
            before = loss(model, targets)[0]
            array[index] += 1e-7
            slopes.append((loss(model, targets)[0] - before) / 1e-7)
            array[index] -= 1e-7
    return np.array(slopes)


@pytest.mark.parametrize(("activation", "classes"), [("relu", 0), ("tanh", 3)])
def test_an_epoch_descends_the_penalised_loss(activation, classes):
    targets = CLASSES if classes else LIVES
    model = Mlp([3, 2] if classes else [3], activation, "sgd", 0.1, epochs=1, l1=0.3, l2=0.2)
    model.start(WINDOWS, classes, seed=1)
    expected = values(model) - 0.1 * gradient(model, targets)
    model.fit(WINDOWS, targets, classes, seed=1)
    assert values(model) == pytest.approx(expected, abs=1e-5)
    assert model.predict(WINDOWS) == pytest.approx(loss(model, targets)[1])


@pytest.mark.parametrize("optimiser", ["adam", "rmsprop"])
def test_two_steps_follow_the_published_rule(optimiser):
    model = Mlp([], optimiser=optimiser, learning_rate=0.5)
    model.start(WINDOWS, 0, seed=0)
    one = gradient(model, LIVES)
    assert model.step(WINDOWS, LIVES) == {"layer 1": pytest.approx(np.hypot(*one[:2]))}
    two, before = gradient(model, LIVES), values(model)
    model.step(WINDOWS, LIVES)
    adam = (0.9 * one + two) / 1.9 / np.sqrt((0.999 * one**2 + two**2) / 1.999)
    move = adam if optimiser == "adam" else two / np.sqrt(0.09 * one**2 + 0.1 * two**2)
    assert values(model) == pytest.approx(before - 0.5 * move, abs=1e-4)


def test_first_weights_are_glorot_uniform():
    model = Mlp([94])
    model.start(WINDOWS, 0, seed=0)
    assert (model.weights[0].min(), model.weights[0].max()) == pytest.approx((-0.25, 0.25), abs=0.005)
    assert not model.biases[0].any()


def test_each_batch_is_a_step():
    model = Mlp([], epochs=3, batch_size=2)
    model.fit(WINDOWS, LIVES, 0, seed=0)
    assert model.steps == 6
