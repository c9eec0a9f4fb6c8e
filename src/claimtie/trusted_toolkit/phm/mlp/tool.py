from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
MOMENTUM, ADAM_DECAY, RMSPROP_DECAY, EPSILON = 0.9, 0.999, 0.9, 1e-7


class Mlp:
    """A fully connected network on the flattened window, trained by gradient on shuffled batches.

    `hidden` lists the hidden layers' sizes. The loss is the mean squared error, or the cross-entropy of a
    softmax, plus l1 * sum(|W|) + l2 * sum(W**2) over each layer's weights, as in Keras. Weights start
    Glorot-uniform and biases at zero. The learning rate is constant, and training never stops early.
    """

    slot = "model"

    def __init__(
        self,
        hidden: list[int],
        activation: Literal["relu", "tanh"] = "relu",
        optimiser: Literal["adam", "rmsprop", "sgd"] = "adam",
        learning_rate: float = 0.001,
        epochs: int = 100,
        batch_size: int = 256,
        l1: float = 0.0,
        l2: float = 0.0,
    ) -> None:
        self.hidden, self.activation, self.optimiser = hidden, activation, optimiser
        self.learning_rate, self.epochs, self.batch_size = learning_rate, epochs, batch_size
        self.l1, self.l2 = l1, l2

    def start(self, windows: Array, classes: int, seed: int) -> None:
        self.classes, self.random, self.steps = classes, np.random.default_rng(seed), 0
        shapes = list(pairwise([windows[0].size, *self.hidden, classes or 1]))
        self.weights = [self.random.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape)) for shape in shapes]
        self.biases = [np.zeros(width) for _, width in shapes]
        self.means = [np.zeros_like(values) for values in self.weights + self.biases]
        self.squares = [np.zeros_like(values) for values in self.means]

    def step(self, windows: Array, targets: Array) -> dict[str, float]:
        of_weights, of_biases = self._gradients(windows, targets)
        self._update(of_weights + of_biases)
        return {f"layer {index}": float(np.linalg.norm(one)) for index, one in enumerate(of_weights, 1)}

    def fit(self, windows: Array, targets: Array, classes: int, seed: int) -> None:
        self.start(windows, classes, seed)
        for _ in range(self.epochs):
            order = self.random.permutation(len(windows))
            for batch in np.split(order, range(self.batch_size, len(order), self.batch_size)):
                of_weights, of_biases = self._gradients(windows[batch], targets[batch])
                for gradient, weights in zip(of_weights, self.weights, strict=True):
                    gradient += self.l1 * np.sign(weights) + 2 * self.l2 * weights
                self._update(of_weights + of_biases)

    def predict(self, windows: Array) -> Array:
        output = self._layers(windows)[-1]
        return output if self.classes else output.ravel()

    def _layers(self, windows: Array) -> list[Array]:
        layers = [windows.reshape(len(windows), -1)]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            total = layers[-1] @ weights + biases
            layers.append(np.maximum(total, 0) if self.activation == "relu" else np.tanh(total))
        output = layers[-1] @ self.weights[-1] + self.biases[-1]
        if self.classes:
            output = np.exp(output - np.logaddexp.reduce(output, axis=1, keepdims=True))
        return [*layers, output]

    def _gradients(self, windows: Array, targets: Array) -> tuple[list[Array], list[Array]]:
        *inputs, output = self._layers(windows)
        error = output - np.eye(self.classes)[targets] if self.classes else 2 * (output - targets[:, None])
        errors = [error / len(windows)]
        for weights, layer in zip(self.weights[:0:-1], inputs[:0:-1], strict=True):
            slope = layer > 0 if self.activation == "relu" else 1 - layer**2
            errors.insert(0, errors[0] @ weights.T * slope)
        of_weights = [layer.T @ error for layer, error in zip(inputs, errors, strict=True)]
        return of_weights, [error.sum(axis=0) for error in errors]

    def _update(self, gradients: list[Array]) -> None:
        self.steps += 1
        for values, gradient, mean, square in zip(
            self.weights + self.biases, gradients, self.means, self.squares, strict=True
        ):
            direction = gradient
            if self.optimiser == "rmsprop":
                square += (1 - RMSPROP_DECAY) * (gradient**2 - square)
                direction = gradient / (np.sqrt(square) + EPSILON)
            elif self.optimiser == "adam":
                mean += (1 - MOMENTUM) * (gradient - mean)
                square += (1 - ADAM_DECAY) * (gradient**2 - square)
                size = np.sqrt(square / (1 - ADAM_DECAY**self.steps))
                direction = mean / (1 - MOMENTUM**self.steps) / (size + EPSILON)
            values -= self.learning_rate * direction
