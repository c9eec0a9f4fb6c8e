import numpy as np
import pytest
from astropy.io import fits
from tool import ixpe_response

AREA = {"CCNM0001": "SPECRESP", "DETNAM": "DU1", "CVSD0001": "2022-01-01", "CBD10001": "WEIGHT(NONE)"}


def write(path, values, **keywords):
    table = np.rec.fromarrays([[1.0, 3.0], [3.0, 5.0], values], names="ENERG_LO,ENERG_HI,SPECRESP")
    fits.BinTableHDU(table, fits.Header(AREA | keywords)).writeto(path, overwrite=True)


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "a.arf", [10.0, 30.0], CBD20001="FILTER(OPEN)")
    write(tmp_path / "m.fits", [0.2, 0.4], CCNM0001="MODFACT")
    return tmp_path


def test_interpolates_at_channel_centres_above_low_and_up_to_high(folder):
    assert ixpe_response(folder, "DU1", "2022-01-01", 2.02, 2.1, False) == {
        "channel": [51, 52],
        "energy": [2.06, 2.1],
        "effective area": pytest.approx([10.6, 11.0]),
        "modulation factor": pytest.approx([0.206, 0.21]),
        "files": ["a.arf", "m.fits"],
    }


def test_takes_the_newest_valid_open_file(folder):
    write(folder / "0.arf", [1.0, 1.0], VERSION=1)
    write(folder / "gray.arf", [1.0, 1.0], VERSION=2, CBD20001="FILTER(GRAY)")
    write(folder / "later.arf", [1.0, 1.0], CVSD0001="2023-01-01")
    assert ixpe_response(folder, "DU1", "2022-12-31", 2, 3, False)["files"] == ["0.arf", "m.fits"]
    assert ixpe_response(folder, "DU1", "2023-01-02", 2, 3, False)["files"] == ["later.arf", "m.fits"]


def test_weighted_events_have_their_own_files(folder):
    write(folder / "w.arf", [1.0, 1.0], CBD10001="WEIGHT(ALPHA075)")
    write(folder / "w.fits", [0.5, 0.5], CBD10001="WEIGHT(ALPHA075)", CCNM0001="MODFACT")
    assert ixpe_response(folder, "DU1", "2022-05-15", 2, 3, True)["files"] == ["w.arf", "w.fits"]


@pytest.mark.parametrize(
    ("detector", "low", "high", "cause"),
    [
        ("DU2", 2, 3, "missing response"),
        ("DU1", 3, 2, "no channel"),
        ("DU1", 1, 3, "cover"),
        ("DU1", 3, 5, "cover"),
    ],
)
def test_refuses_what_is_not_calibrated(folder, detector, low, high, cause):
    with pytest.raises((ValueError, FileNotFoundError), match=cause):
        ixpe_response(folder, detector, "2022-05-15", low, high, False)


def test_refuses_an_area_of_zero(folder):
    write(folder / "a.arf", [0.0, 0.0])
    with pytest.raises(ValueError, match="cover"):
        ixpe_response(folder, "DU1", "2022-05-15", 2, 3, False)


@pytest.mark.parametrize("size", [100, 5770])
def test_refuses_a_truncated_file(folder, size):
    (folder / "a.arf").write_bytes((folder / "a.arf").read_bytes()[:size])
    with pytest.raises(ValueError, match="truncated"):
        ixpe_response(folder, "DU1", "2022-05-15", 2, 3, False)
