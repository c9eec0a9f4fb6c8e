import h5py
import numpy as np
from tool import Ncmapss


def write(path):
    """Two units of two flights of two rows in each split, laid out as NASA's files are."""
    with h5py.File(path, "w") as store:
        for group, names in {"W": ["alt"], "X_s": ["T24", "Wf"], "A": ["unit", "cycle", "Fc", "hs"]}.items():
            store[f"{group}_var"] = np.array(names, dtype="S20")
        for split, first in (("dev", 2), ("test", 11)):
            store[f"A_{split}"] = [[first + row // 4, 1 + row // 2 % 2, 3, 1] for row in range(8)]
            store[f"W_{split}"] = [[first + row] for row in range(8)]
            store[f"X_s_{split}"] = [[0.5, row] for row in range(8)]
            store[f"Y_{split}"] = [[first - row // 2 % 2] for row in range(8)]
    return [path]


def test_units_and_flights(tmp_path):
    data = Ncmapss(every=1).load(write(tmp_path / "a.h5"))
    assert (data["channels"], data["classes"]) == (["alt", "T24", "Wf"], [])
    for split, first in (("train", 2), ("test", 11)):
        expected = [[[first + row, 0.5, row] for row in rows] for rows in (range(4), range(4, 8))]
        assert [unit["series"].tolist() for unit in data[split]] == expected
        assert [unit["truth"].tolist() for unit in data[split]] == [[first, first, first - 1, first - 1]] * 2
        assert [unit["scored"].tolist() for unit in data[split]] == [[1, 3]] * 2


def test_thinning(tmp_path):
    unit = Ncmapss(every=2).load(write(tmp_path / "a.h5"))["test"][1]
    assert unit["series"].tolist() == [[15, 0.5, 4], [17, 0.5, 6]]
    assert unit["scored"].tolist() == [0, 1]
