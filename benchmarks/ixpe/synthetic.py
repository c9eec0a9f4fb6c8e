"""Small IXPE-like observations and responses that come out the same on every machine.

They stand in for real data in the tests and the recorded run: `python -m benchmarks.ixpe.synthetic FOLDER`.
"""

import sys
from pathlib import Path

import numpy as np
from astropy.io import fits

RA, DEC = 299.5903, 35.2016
PIXEL_ARCSEC, CENTRE = 2.6, 300.5
START, SECONDS = 1.69e8, 20_000.0
DETECTORS = (1, 2, 3)
# Events in each detector, PD at 1 keV, its slope and PA. So few events need ten times Cyg X-1's PD.
OBSERVATIONS = {"01002901": (40_000, 0.25, 0.05, -20.7), "01250101": (15_000, 0.38, 0.0, -25.7)}


def modulation(energy: np.ndarray, detector: int) -> np.ndarray:
    return (0.6 - 0.01 * detector) * (1 - np.exp(-0.3 * (energy - 0.9)))


def write_responses(folder: Path) -> None:
    folder.mkdir(parents=True)
    low = 1 + 0.04 * np.arange(275)
    for detector in DETECTORS:
        curves = {
            "SPECRESP": ("01.arf", 60 / (low + 0.02)),
            "MODFACT": ("mfact_01.fits", modulation(low + 0.02, detector)),
        }
        for kind, (ending, curve) in curves.items():
            hdu = fits.BinTableHDU(
                np.rec.fromarrays([low, low + 0.04, curve], names="ENERG_LO,ENERG_HI,SPECRESP")
            )
            hdu.header.update(
                CCNM0001=kind, DETNAM=f"DU{detector}", CVSD0001="2017-01-01", CBD10001="WEIGHT(NONE)"
            )
            hdu.writeto(folder / f"ixpe_d{detector}_20170101_{ending}")


def write_observation(folder: Path, count: int, pd_at_1kev: float, slope: float, pa_deg: float) -> None:
    """A point source, under an unpolarised background of a tenth as many events."""
    folder.mkdir(parents=True)
    for detector in DETECTORS:
        # Unlike its successor, RandomState promises the same numbers in every version of numpy.
        random = np.random.RandomState(int(folder.name) + detector)
        source = np.arange(count) >= count // 10
        channel = np.minimum(50 + random.exponential(40, count), 374).astype(np.int32)
        energy = 0.04 * (channel + 0.5)
        amplitude = source * (pd_at_1kev + slope * (energy - 1)) * modulation(energy, detector)
        # Mirroring with this probability gives the density 1 + amplitude * cos(phase).
        phase = random.uniform(0, 2 * np.pi, count)
        phase += np.pi * (random.uniform(size=count) < -amplitude * np.cos(phase)) + np.radians(2 * pa_deg)
        x, y = np.where(source, random.normal(0, 15, (2, count)), random.uniform(-350, 350, (2, count)))
        sky = {"coord_ref_point": CENTRE, "format": "D"}
        step = PIXEL_ARCSEC / 3600
        columns = [
            fits.Column("TIME", "D", array=START + random.uniform(0, SECONDS, count)),
            fits.Column("PI", "J", array=channel),
            fits.Column("X", array=CENTRE + x / PIXEL_ARCSEC, coord_ref_value=RA, coord_inc=-step, **sky),
            fits.Column("Y", array=CENTRE + y / PIXEL_ARCSEC, coord_ref_value=DEC, coord_inc=step, **sky),
            fits.Column("Q", "D", array=2 * np.cos(phase)),
            fits.Column("U", "D", array=2 * np.sin(phase)),
            fits.Column("W_MOM", "E", array=np.ones(count)),
        ]
        keywords = {"DETNAM": f"DU{detector}", "TSTART": START, "TSTOP": START + SECONDS, "SIMULATD": True}
        primary = fits.PrimaryHDU(header=fits.Header({**keywords, "DATE-OBS": "2022-05-15T00:00:00"}))
        hdus = fits.HDUList([primary, fits.BinTableHDU.from_columns(columns, name="EVENTS")])
        hdus.writeto(folder / f"ixpe{folder.name}_det{detector}_evt2_v01.fits")


def write_all(folder: Path) -> list[Path]:
    write_responses(folder / "responses")
    for obsid, source in OBSERVATIONS.items():
        write_observation(folder / obsid, *source)
    return [folder / name for name in (*OBSERVATIONS, "responses")]


if __name__ == "__main__":
    write_all(Path(sys.argv[1]))
