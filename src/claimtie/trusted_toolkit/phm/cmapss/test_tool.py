import pytest
from tool import Cmapss


def rows(*engine_cycles):
    return "".join(
        f"{engine} {cycle} {' '.join(map(str, range(24)))}  \r\n" for engine, cycle in engine_cycles
    )


def load(folder, train=((1, 1), (1, 2), (1, 3), (2, 1)), lives="7 \n9 \n\n"):
    texts = {"train": "\ufeff" + rows(*train), "test": rows((1, 1), (1, 2), (2, 1)), "RUL": lives}
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())
    return Cmapss().load([folder / name for name in texts])


def test_engines_and_their_lives(tmp_path):
    data = load(tmp_path)
    assert data["channels"] == ["cycle", "setting1", "setting2", "setting3"] + [
        f"s{n + 1}" for n in range(21)
    ]
    assert data["classes"] == []
    assert [unit["truth"].tolist() for unit in data["train"]] == [[2, 1, 0], [0]]
    assert [unit["truth"].tolist() for unit in data["test"]] == [[8, 7], [9]]
    assert [unit["scored"] for unit in data["test"]] == [[1], [0]]
    for split, cycles in (("train", [[1, 2, 3], [1]]), ("test", [[1, 2], [1]])):
        expected = [[[cycle, *range(24)] for cycle in engine] for engine in cycles]
        assert [unit["series"].tolist() for unit in data[split]] == expected


@pytest.mark.parametrize("lives", ["7\n", "7\nnan\n", "7\nx\n", "7 1\n9 1\n"])
def test_a_bad_file_is_named(tmp_path, lives):
    with pytest.raises(ValueError, match="RUL"):
        load(tmp_path, lives=lives)


def test_a_lost_cycle_is_refused(tmp_path):
    with pytest.raises(ValueError, match="rise by one"):
        load(tmp_path, train=[(1, 1), (1, 3)])
