import numpy as np
import pytest
from astropy.io import fits
from tool import ixpe_select_events

# TIME, PI, X, Y, Q, U, W_MOM. A pixel is 1 arcsec, and (100, 100) is RA 30, Dec 60.
EVENTS = [
    (1000, 50, 100, 100, 2.0, 1.0, 0.5),
    (1600, 51, 100, 109, -1.0, 2.0, 0.25),
    (1000, 49, 100, 100, 2.0, 2.0, 1.0),
    (1000, 52, 100, 100, 2.0, 2.0, 1.0),
    (1000, 50, 115, 100, 2.0, 2.0, 1.0),
    (1000, 50, 75, 100, 1.0, -2.0, 1.0),
    (1000, 50, 100 - 1800, 100 + 3600, 1.5, 0.5, 1.0),
]


def write_events(path, events=EVENTS, **keywords):
    names = ("TIME", "PI", "X", "Y", "Q", "U", "W_MOM")
    sky = {"X": (30.0, -1 / 3600), "Y": (60.0, 1 / 3600)}
    hdu = fits.BinTableHDU(np.rec.fromrecords(events, names=names), name="EVENTS")
    for name, (value, step) in sky.items():
        column = hdu.columns[name]
        column.coord_ref_point, column.coord_ref_value, column.coord_inc = 100.0, value, step
    header = {"DETNAM": "DU1", "DATE-OBS": "2022-05-15", "TSTART": 1000, "TSTOP": 1700} | keywords
    fits.HDUList([fits.PrimaryHDU(header=fits.Header(header)), hdu]).writeto(path, overwrite=True)


def write_response(folder, detector, weight, area, mu):
    for kind, value in (("SPECRESP", area), ("MODFACT", mu)):
        table = np.rec.fromrecords([(0, 1, value), (11, 12, value)], names="ENERG_LO,ENERG_HI,SPECRESP")
        keys = {"CCNM0001": kind, "DETNAM": detector, "CVSD0001": "2017", "CBD10001": f"WEIGHT({weight})"}
        fits.BinTableHDU(table, fits.Header(keys)).writeto(folder / f"{detector}{kind}{weight}.fits")


@pytest.fixture
def select(tmp_path):
    for folder in ("obs", "irf"):
        (tmp_path / folder).mkdir()
    write_events(tmp_path / "obs" / "1.fits")
    write_response(tmp_path / "irf", "DU1", "NONE", 2.0, 0.5)

    def run(events="obs", responses="irf", **changes):
        given = {"ra_deg": 30, "dec_deg": 60, "radius_arcsec": 10, "high_kev": 2.08, "detectors": ["DU1"]}
        result = ixpe_select_events(
            tmp_path / events, tmp_path / responses, tmp_path / "s.npz", **given | changes
        )
        with np.load(tmp_path / "s.npz") as saved:
            return result, dict(saved)

    return run


def test_sums_by_time_and_channel(select):
    result, saved = select()
    files = ["DU1SPECRESPNONE.fits", "DU1MODFACTNONE.fits"]
    totals = {"counts": 2, "net intensity": 1}
    assert result == {"obs": {"2-2.08 keV": totals}, "responses": files, "warnings": []}
    expected = np.zeros((7, 2, 2))
    expected[:, 0, 0] = [1, 0.5, 2, 1, 0.25, 2, 0.25]
    expected[:, 1, 1] = [1, 0.5, -1, 2, 0.25, 2, 0.25]
    assert saved.pop("sums") == pytest.approx(expected)
    assert {name: each.tolist() for name, each in saved.items()} == {
        "energy": [2.02, 2.06],
        "time_bin_s": 500,
        "source": "obs",
    }


def test_background_is_scaled_by_area_and_adds_variance(select):
    _, saved = select(background_arcsec=[20, 30], acceptance_corrected=False, time_bin_s=800)
    assert saved["sums"][:, 0, 0] == pytest.approx([1, 0.8, 3.6, 2.8, 1.04, 8.32, 0.4])


def test_track_weights(select, tmp_path):
    write_response(tmp_path / "irf", "DU1", "ALPHA075", 1.0, 0.25)
    _, saved = select(weighted=True, low_kev=2.04)
    assert saved["sums"][:, 1, 0] == pytest.approx([1, 0.25, -1, 2, 0.0625, 2, 0.0625])


def test_a_source_far_from_the_pointing(select):
    """The position is astropy.wcs's for the last event."""
    result, saved = select(ra_deg=31.031061, dec_deg=60.995964, radius_arcsec=0.5)
    assert result["obs"]["2-2.08 keV"] == {"counts": 1, "net intensity": 0.5}
    assert saved["sums"][2, 0, 0] == pytest.approx(1.5)


def test_the_circle_moves_with_the_declination(select):
    result, _ = select(dec_deg=60 + 12 / 3600)
    assert result["obs"]["2-2.08 keV"]["counts"] == 1


def test_other_events_and_responses_give_other_sums(select, tmp_path):
    for folder in ("one", "wide"):
        (tmp_path / folder).mkdir()
    write_events(tmp_path / "one" / "1.fits", EVENTS[:1])
    write_response(tmp_path / "wide", "DU1", "NONE", 8.0, 0.5)
    result, _ = select("one", "wide")
    assert result["one"]["2-2.08 keV"] == {"counts": 1, "net intensity": 0.125}


def test_each_detector_has_its_own_response_and_times(select, tmp_path):
    write_events(tmp_path / "obs" / "2.fits.gz", DETNAM="DU2", TSTART=400, TSTOP=2000, SIMULATD=True)
    write_response(tmp_path / "irf", "DU2", "NONE", 4.0, 0.5)
    result, saved = select(detectors=["DU1", "DU2"])
    assert saved["sums"][1].tolist() == [[0, 0], [0.75, 0], [0, 0.75], [0, 0]]
    assert result["warnings"] == ["The events of obs are simulated."]
    assert len(result["responses"]) == 4


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"dec_deg": 50}, "empty region"),
        ({"ra_deg": 210, "dec_deg": -60}, "other half"),
        ({"radius_arcsec": 0}, "positive"),
        ({"time_bin_s": 0}, "positive"),
        ({"time_bin_s": 0.001}, "too many bins"),
        ({"background_arcsec": [5, 30]}, "outside the source"),
        ({"background_arcsec": [30, 30]}, "outside the source"),
        ({"detectors": None}, "0 event files of DU2"),
    ],
)
def test_bad_settings_are_named(select, changes, cause):
    with pytest.raises(ValueError, match=cause):
        select(**changes)


@pytest.mark.parametrize("size", [100, 5800, -100])
def test_a_truncated_file_is_named(select, tmp_path, size):
    path = tmp_path / "obs" / "1.fits"
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(ValueError, match=r"1\.fits is truncated"):
        select()


def test_a_compressed_file_that_lacks_its_checksum_is_named(select, tmp_path):
    path = tmp_path / "obs" / "2.fits.gz"
    write_events(path, DETNAM="DU2")
    write_response(tmp_path / "irf", "DU2", "NONE", 4.0, 0.5)
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(ValueError, match="truncated"):
        select(detectors=["DU2"])


def test_encrypted_and_undefined_events_are_refused(select, tmp_path):
    write_events(tmp_path / "obs" / "1.fits", [(1000, 50, 100, 100, np.nan, 1.0, 1.0)])
    with pytest.raises(ValueError, match="not a number"):
        select()
    (tmp_path / "obs" / "event_l2").mkdir()
    (tmp_path / "obs" / "event_l2" / "1.fits.gpg").touch()
    with pytest.raises(ValueError, match="proprietary"):
        select()
