from pathlib import Path
from typing import Any

import h5py
import numpy as np


class Ncmapss:
    """NASA's N-CMAPSS turbofans, from one HDF5 file: flight conditions (W) and measured sensors (X_s).

    The file's dev units train and its test units test. Of the file's rows, one in `every` is kept and the
    rest are dropped. Each test flight is scored once, at its last kept row.
    """

    slot = "datasource"

    def __init__(self, every: int = 100) -> None:
        self.every = every

    def load(self, files: list[Path]) -> dict[str, Any]:
        [file] = files
        with h5py.File(file) as store:
            return {
                "channels": _names(store, "W") + _names(store, "X_s"),
                "classes": [],
                "train": self._units(store, "dev"),
                "test": self._units(store, "test"),
            }

    def _units(self, store: Any, split: str) -> list[dict[str, Any]]:
        kept = {name: store[f"{name}_{split}"][:: self.every] for name in ("W", "X_s", "Y", "A")}
        series = np.hstack([kept["W"], kept["X_s"]])
        about = dict(zip(_names(store, "A"), kept["A"].T, strict=True))
        units = []
        for number in np.unique(about["unit"]):
            rows = about["unit"] == number
            last_of_flight = np.flatnonzero(np.diff(about["cycle"][rows], append=np.inf))
            units.append({"series": series[rows], "truth": kept["Y"][rows].ravel(), "scored": last_of_flight})
        return units


def _names(store: Any, group: str) -> list[str]:
    return [name.decode() for name in store[f"{group}_var"][:].ravel()]
