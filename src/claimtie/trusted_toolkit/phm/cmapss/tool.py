from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

CHANNELS = ["cycle", "setting1", "setting2", "setting3", *(f"s{number}" for number in range(1, 22))]


class Cmapss:
    """NASA's C-MAPSS turbofans, from a subset's train_, test_ and RUL_ files, in that order.

    The split is NASA's. Each test engine is scored once, at its last cycle.
    """

    slot = "datasource"

    def load(self, files: list[Path]) -> dict[str, Any]:
        train_file, test_file, lives_file = files
        train, test = _engines(train_file), _engines(test_file)
        lives = _table(lives_file, columns=1).ravel()
        if len(lives) != len(test):
            raise ValueError(f"{lives_file.name} has {len(lives)} lives for {len(test)} test engines")
        return {
            "channels": CHANNELS,
            "classes": [],
            "train": [{"series": series, "truth": _cycles_to_end(series)} for series in train],
            "test": [
                {"series": series, "truth": _cycles_to_end(series) + life, "scored": [len(series) - 1]}
                for series, life in zip(test, lives, strict=True)
            ],
        }


def _table(file: Path, columns: int) -> NDArray[Any]:
    try:
        table = np.loadtxt(file, ndmin=2, encoding="utf-8-sig")
    except ValueError as error:
        raise ValueError(f"{file.name} is not a table of numbers: {error}") from error
    if not table.size or table.shape[1] != columns or not np.isfinite(table).all():
        raise ValueError(f"{file.name} should hold rows of {columns} finite numbers")
    return table


def _engines(file: Path) -> list[NDArray[Any]]:
    table = _table(file, columns=1 + len(CHANNELS))
    engines = [table[table[:, 0] == number, 1:] for number in np.unique(table[:, 0])]
    if any((np.diff(series[:, 0]) != 1).any() for series in engines):
        raise ValueError(f"in {file.name}, an engine's cycles do not rise by one")
    return engines


def _cycles_to_end(series: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(series[-1, 0] - series[:, 0])
