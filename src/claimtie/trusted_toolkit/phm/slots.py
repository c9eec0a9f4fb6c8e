"""The six slots of a machine-health pipeline. A component is a class with one slot's methods.

A series is one unit's readings, of shape (rows, channels), oldest first. Whatever is computed for a row
may use that row, the earlier rows of its unit, and what was fitted on the training split: nothing else.
"""

from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

Array = NDArray[Any]


class Task(Protocol):
    def targets(self, truth: Array) -> Array:
        """One training unit's targets, from its truth: a remaining life or a class index for each row."""


class Datasource(Protocol):
    def load(self, files: list[Path]) -> dict[str, Any]:
        """`channels` and `classes` are lists of names, the second empty for remaining life.

        `train` and `test` are lists of units: dicts with `series` and `truth`. A test unit adds `scored`,
        the indices of the rows at which it is scored.
        """


class Transform(Protocol):
    def fit(self, series: list[Array], channels: list[str], targets: Array) -> None:
        """Learn from the training units. `targets` holds all of theirs, joined."""

    def apply(self, series: list[Array]) -> list[Array]:
        """Each series with the same rows as before, and any number of channels."""

    def encode(self, targets: Array) -> Array:
        """Remaining lives on the scale that the model learns. Class indices never come here."""

    def decode(self, values: Array) -> Array:
        """The inverse of `encode`."""


class Sequencer(Protocol):
    def ends(self, rows: int) -> Array:
        """The indices of the rows at which the training windows of a unit with so many rows end."""

    def cut(self, series: list[Array], ends: list[Array]) -> Array:
        """For each unit in turn, a window for each of its `ends`: shape (windows, steps, features).

        An end may be any row, the first one too, so a short history is padded.
        """


class Model(Protocol):
    """A gradient-trained model has two more methods, which the sanity checks use:

    `start(windows, classes, seed)` draws the first weights, after which `predict` works.
    `step(windows, targets)` makes one update on that batch with penalties and dropout off, and returns
    the norm of the gradient of each weight array, as a dict by name.
    """

    def fit(self, windows: Array, targets: Array, classes: int, seed: int) -> None:
        """Train afresh. `classes` is their number, or 0 for remaining life."""

    def predict(self, windows: Array) -> Array:
        """A value for each window, or probabilities of shape (windows, classes)."""


class Evaluator(Protocol):
    def score(self, truth: Array, predicted: Array) -> dict[str, float]:
        """The metrics, by name."""
