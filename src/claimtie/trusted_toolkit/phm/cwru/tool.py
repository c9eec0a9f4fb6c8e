from pathlib import Path
from typing import Any, Literal
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

# The Bearing Data Center's number for each fault's record at load 0. Loads 1 to 3 follow it.
FAULTS = {
    "B007": 118, "B014": 185, "B021": 222,
    "IR007": 105, "IR014": 169, "IR021": 209,
    "OR007@6": 130, "OR014@6": 197, "OR021@6": 234,
}  # fmt: skip
LOADS = range(4)
VARIABLES = {"X097_DE_time": "Normal_0"} | {
    f"X{first + load}_DE_time": f"{fault}_{load}" for fault, first in FAULTS.items() for load in LOADS
}


class Cwru:
    """CWRU drive-end vibration, from the Bearing Data Center's .mat files or an .npz of records like B007_0.

    A unit is a record's first `samples` samples; the rest is dropped. The healthy record is cut in time into
    four units, which stand in for the four loads, and the last of them tests. Holding out "load" tests
    load 3, on ten classes. Holding out "size" tests the 0.014 inch faults, on four classes. A test unit is
    scored at the end of each `segment`.
    """

    slot = "datasource"

    def __init__(self, held_out: Literal["load", "size"], samples: int, segment: int) -> None:
        self.held_out, self.samples, self.segment = held_out, samples, segment

    def load(self, files: list[Path]) -> dict[str, Any]:
        records = {name: signal for file in files for name, signal in _records(file).items()}
        by_load = self.held_out == "load"
        classes = ["Normal", *(FAULTS if by_load else ["B", "IR", "OR"])]
        data: dict[str, Any] = {"channels": ["drive_end"], "classes": classes, "train": [], "test": []}
        for state in ["Normal", *FAULTS]:
            label = next(index for index, name in enumerate(classes) if state.startswith(name))
            for load in LOADS:
                unit = {
                    "series": self._series(records, state, load),
                    "truth": np.full(self.samples, label),
                    "scored": np.arange(self.segment - 1, self.samples, self.segment),
                }
                tested = load == LOADS[-1] if by_load or state == "Normal" else "014" in state
                data["test" if tested else "train"].append(unit)
        return data

    def _series(self, records: dict[str, NDArray[Any]], state: str, load: int) -> NDArray[Any]:
        name, start = ("Normal_0", load * self.samples) if state == "Normal" else (f"{state}_{load}", 0)
        if name not in records or records[name].size < start + self.samples:
            raise ValueError(f"the record {name} is missing or too short")
        return records[name].ravel()[start : start + self.samples, np.newaxis].astype(float)


def _records(file: Path) -> dict[str, NDArray[Any]]:
    try:
        if file.suffix.lower() == ".npz":
            with np.load(file) as archive:
                return dict(archive)
        return {VARIABLES[name]: signal for name, signal in loadmat(file).items() if name in VARIABLES}
    except (ValueError, OSError, EOFError, BadZipFile, MatReadError) as error:
        raise ValueError(f"{file.name} is damaged, or is another kind of file: {error}") from error
