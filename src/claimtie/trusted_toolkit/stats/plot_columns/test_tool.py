import pytest
from matplotlib.figure import Figure
from tool import plot_columns


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.csv").write_text("dose,gain,site\n1,2,a\n2,5,b\n4,,a\n7,3,a\n")
    return tmp_path / "t.csv"


def test_scatter_holds_each_group_s_points(table, tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *args, **kwargs: drawn.extend(figure.axes))
    found = plot_columns(table, "dose", tmp_path / "p.png", "gain", "site")
    assert found == {"figure": str(tmp_path / "p.png"), "series": {"a": 2, "b": 1}, "n": 3, "n_dropped": 1}
    assert [points.get_offsets().tolist() for points in drawn[0].collections] == [[[1, 2], [7, 3]], [[2, 5]]]
    assert (drawn[0].get_xlabel(), drawn[0].get_ylabel()) == ("dose", "gain")


def test_histogram_is_written_as_png(table, tmp_path):
    assert plot_columns(table, "dose", tmp_path / "h.png")["series"] == {"all": 4}
    assert (tmp_path / "h.png").read_bytes().startswith(b"\x89PNG")


def test_refuses_another_format(table, tmp_path):
    with pytest.raises(ValueError):
        plot_columns(table, "dose", tmp_path / "h.txt")
