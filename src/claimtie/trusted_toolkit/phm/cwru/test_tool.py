import numpy as np
import pytest
from scipy.io import savemat
from tool import Cwru

NAMES = [
    f"{place}{size}{at}"
    for place, at in (("B", ""), ("IR", ""), ("OR", "@6"))
    for size in ("007", "014", "021")
]
NUMBERS = [118, 185, 222, 105, 169, 209, 130, 197, 234]


def expect(units, firsts, labels):
    """Each record counts up from its own number."""
    assert [unit["series"].tolist() for unit in units] == [[[n + i] for i in range(4)] for n in firsts]
    assert [unit["truth"].tolist() for unit in units] == [[label] * 4 for label in labels]
    assert [unit["scored"].tolist() for unit in units] == [[1, 3]] * len(units)


def test_an_unseen_load_from_mat_files(tmp_path):
    records = {f"X{n + load}_DE_time": n + load + np.arange(5) for n in NUMBERS for load in range(4)}
    savemat(
        tmp_path / "a.mat", records | {"X097_DE_time": np.arange(16), "X097_FE_time": [0]}, oned_as="column"
    )
    data = Cwru("load", samples=4, segment=2).load([tmp_path / "a.mat"])
    assert (data["channels"], data["classes"]) == (["drive_end"], ["Normal", *NAMES])
    expect(
        data["train"], [0, 4, 8] + [n + load for n in NUMBERS for load in range(3)], np.repeat(range(10), 3)
    )
    expect(data["test"], [12] + [n + 3 for n in NUMBERS], range(10))


def test_an_unseen_size_from_an_archive(tmp_path):
    records = {
        f"{name}_{load}": n + np.arange(4)
        for name, n in zip(NAMES, NUMBERS, strict=True)
        for load in range(4)
    }
    np.savez(tmp_path / "a.npz", Normal_0=np.arange(16), **records)
    data = Cwru("size", samples=4, segment=2).load([tmp_path / "a.npz"])
    assert data["classes"] == ["Normal", "B", "IR", "OR"]
    expect(
        data["train"],
        [0, 4, 8, *np.repeat([118, 222, 105, 209, 130, 234], 4)],
        [0] * 3 + [1] * 8 + [2] * 8 + [3] * 8,
    )
    expect(data["test"], [12, *np.repeat([185, 169, 197], 4)], [0, *np.repeat([1, 2, 3], 4)])


def test_a_missing_record_is_named(tmp_path):
    np.savez(tmp_path / "a.npz", Normal_0=np.arange(16))
    with pytest.raises(ValueError, match="B007_0"):
        Cwru("load", samples=4, segment=2).load([tmp_path / "a.npz"])


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "105.mat").write_text("")
    with pytest.raises(ValueError, match=r"105\.mat is damaged"):
        Cwru("load", samples=4, segment=2).load([tmp_path / "105.mat"])
