import numpy as np
import pytest
from matplotlib.figure import Figure
from tool import ixpe_plot


@pytest.fixture
def selection(tmp_path):
    sums = np.array([[[9, 100, 0, u, 1, 4, 30] for u in times] for times in ((10, 30), (40, 60))]).T
    np.savez(tmp_path / "a.npz", sums=sums, energy=[2.02, 7.98], time_bin_s=10, source="a")
    return tmp_path / "a.npz"


@pytest.fixture
def drawn(monkeypatch):
    """The figures, which are looked at instead of being rendered."""
    figures = []
    monkeypatch.setattr(
        Figure, "savefig", lambda figure, path, **_: (figures.append(figure), path.write_text("png"))
    )
    return figures


def test_against_energy(selection, drawn, tmp_path):
    assert ixpe_plot([selection], [2, 4, 8], tmp_path / "f.png") == {
        "shows": "PD and PA against energy",
        "curves": ["a"],
    }
    top, bottom = drawn[0].axes
    assert top.lines[0].get_xydata() == pytest.approx(np.array([[2.02, 20], [7.98, 50]]))
    assert top.collections[0].get_segments()[0][:, 1] == pytest.approx([20 - 2**0.5, 20 + 2**0.5])
    assert list(bottom.lines[0].get_ydata()) == [45, 45]
    assert (top.get_ylabel(), bottom.get_ylabel(), bottom.get_xlabel()) == (
        "PD (%)",
        "PA (deg)",
        "mean energy (keV)",
    )
    assert [text.get_text() for text in top.get_legend().texts] == ["a"]
    assert top.get_shared_x_axes().joined(top, bottom)
    assert (tmp_path / "f.png").exists()


def test_against_time(selection, drawn, tmp_path):
    result = ixpe_plot([selection], [4, 8], tmp_path / "f.png", bin_s=10)
    assert result == {"shows": "PD and PA against time", "curves": ["a, 4-8 keV"]}
    assert drawn[0].axes[0].lines[0].get_xydata().tolist() == [[0, 40], [10, 60]]


@pytest.mark.parametrize(("count", "edges"), [(0, [2, 8]), (1, [2])])
def test_nothing_to_draw(selection, tmp_path, count, edges):
    with pytest.raises(ValueError, match="needs a selection"):
        ixpe_plot([selection] * count, edges, tmp_path / "f.png")


def test_each_observation_has_a_curve(selection, drawn, tmp_path):
    with np.load(selection) as first:
        np.savez(tmp_path / "b.npz", **dict(first) | {"source": "b"})
    assert ixpe_plot([selection, tmp_path / "b.npz"], [2, 8], tmp_path / "f.png")["curves"] == ["a", "b"]
    assert len(drawn[0].axes[0].lines) == 2
