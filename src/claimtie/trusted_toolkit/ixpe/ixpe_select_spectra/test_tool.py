import numpy as np
import pytest
from astropy.io import fits
from tool import ixpe_select_spectra


def write_spectrum(path, rate, **keywords):
    rows = np.rec.fromrecords([(50, rate, 0.3), (51, 2 * rate, 0.4)], names="CHANNEL,RATE,STAT_ERR")
    header = fits.Header(
        {"DETNAM": "DU1", "DATE-OBS": "2022-09-19", "EXPOSURE": 10, "BACKSCAL": 2} | keywords
    )
    fits.BinTableHDU(rows, header, name="SPECTRUM").writeto(path, overwrite=True)


def write_inputs(source, irf, brightness=1.0, area=2.0):
    source.mkdir()
    irf.mkdir()
    for kind, value in {"SPECRESP": area, "MODFACT": 0.25}.items():
        curve = np.rec.fromarrays([[1, 9], [2, 10], [value, value]], names="ENERG_LO,ENERG_HI,SPECRESP")
        about = {"CBD10001": "WEIGHT(NONE)", "CCNM0001": kind, "CVSD0001": "2022", "DETNAM": "DU1"}
        fits.BinTableHDU(curve, fits.Header(about)).writeto(irf / f"{kind}.fits")
    write_spectrum(source / "back.pha", 0.5, EXPOSURE=20, BACKSCAL=10)
    for stokes, rate in enumerate([brightness, 0.4, -0.2]):
        path = source / f"{9 - stokes}.fits"
        write_spectrum(path, rate, XFLT0001=f"Stokes:{stokes}", BACKFILE="/old/back.pha")
    return source, irf


@pytest.fixture
def select(tmp_path):
    inputs = write_inputs(tmp_path / "obs", tmp_path / "irf")

    def run(**changes):
        result = ixpe_select_spectra(*inputs, tmp_path / "s.npz", **{"high_kev": 2.08} | changes)
        with np.load(tmp_path / "s.npz") as saved:
            return result, {name: saved[name].tolist() for name in saved}

    return run


def test_a_brighter_source_on_a_larger_area(tmp_path):
    inputs = write_inputs(tmp_path / "bright", tmp_path / "irf", brightness=4.1, area=5.0)
    result = ixpe_select_spectra(*inputs, tmp_path / "s.npz", high_kev=2.04)
    assert result["bright"] == {"2-2.04 keV": {"counts": 41, "net intensity": pytest.approx(8)}}


def test_background_is_scaled_by_area_and_exposure(select):
    result, saved = select()
    assert result == {
        "obs": {"2-2.08 keV": {"counts": 30, "net intensity": 13.5}},
        "responses": ["SPECRESP.fits", "MODFACT.fits"],
    }
    first_channel = [times[0][0] for times in saved.pop("sums")]
    assert first_channel == pytest.approx([10, 4.5, 6, -6, 2.34, 74.88, 1.125])
    assert saved == {"energy": [2.02, 2.06], "time_bin_s": np.inf, "source": "obs"}


def test_without_background_or_area(select):
    _, saved = select(low_kev=2.04, subtract_background=False, acceptance_corrected=False)
    assert np.ravel(saved["sums"]) == pytest.approx([20, 20, 32, -16, 16, 512, 5])


def test_a_missing_channel_is_refused(select):
    with pytest.raises(ValueError, match="lacks channels"):
        select(high_kev=3)


@pytest.mark.parametrize(
    ("pattern", "cause"), [("8.*", "each of I, Q and U"), ("b*", "background"), ("*", "no Stokes")]
)
def test_a_missing_file_is_named(select, tmp_path, pattern, cause):
    for path in (tmp_path / "obs").glob(pattern):
        path.unlink()
    with pytest.raises((ValueError, FileNotFoundError), match=cause):
        select()


def test_a_weighted_undefined_or_truncated_spectrum_is_refused(select, tmp_path):
    path = tmp_path / "obs" / "back.pha"
    write_spectrum(path, 1.0, ANCRFILE="ixpe_d1_alpha075.arf")
    with pytest.raises(ValueError, match="weighted"):
        select()
    write_spectrum(path, np.nan)
    with pytest.raises(ValueError, match="lacks channels"):
        select()
    path.write_bytes(path.read_bytes()[:5770])
    with pytest.raises(ValueError, match="truncated"):
        select()
