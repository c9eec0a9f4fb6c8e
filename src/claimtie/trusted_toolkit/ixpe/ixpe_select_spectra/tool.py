"""Turns OGIP Stokes spectra into the same sums as a selection of events."""

from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from astropy.io import fits
from trusted.ixpe_response import ixpe_response

STOKES = ("Stokes:0", "Stokes:1", "Stokes:2")


def ixpe_select_spectra(
    observation: Path,
    responses: Path,
    out: Path,
    low_kev: float = 2.0,
    high_kev: float = 8.0,
    subtract_background: bool = True,
    acceptance_corrected: bool = True,
) -> dict[str, Any]:
    """Select an energy range of unweighted I, Q and U spectra, into `out` (.npz) for the other tools.

    `observation` is a folder with each detector's spectra and the backgrounds that their BACKFILE names.
    `acceptance_corrected` divides by the effective area, from the folder `responses`.
    """
    spectra = {
        path.name: _read(path) for path in sorted(observation.iterdir()) if path.suffix in (".fits", ".pha")
    }
    backgrounds = {
        name: PurePosixPath(header.get("BACKFILE", "")).name for name, (header, _) in spectra.items()
    }
    sources = {name: header for name, (header, _) in spectra.items() if name not in backgrounds.values()}
    if not sources:
        raise FileNotFoundError(f"{observation.name} holds no Stokes spectra")
    sums: Any = 0.0
    used = []
    for detector in sorted({header["DETNAM"] for header in sources.values()}):
        found = sorted(
            (h.get("XFLT0001", ""), name) for name, h in sources.items() if h["DETNAM"] == detector
        )
        if tuple(kind for kind, _ in found) != STOKES:
            raise ValueError(
                f"{observation.name} needs one source spectrum each of I, Q and U for {detector}"
            )
        names = [name for _, name in found]
        response = ixpe_response(responses, detector, sources[names[0]]["DATE-OBS"], low_kev, high_kev, False)
        used += response["files"]
        # By Stokes parameter, then value or variance, then channel.
        net = np.array([_counts(*spectra[name], response["channel"]) for name in names])
        counts = net[0, 0].copy()
        for row, name in zip(net, names if subtract_background else [], strict=False):
            if backgrounds[name] not in spectra:
                raise FileNotFoundError(f"the background that {name} names is not in {observation.name}")
            header, table = spectra[backgrounds[name]]
            scale = np.prod([sources[name][key] / header[key] for key in ("BACKSCAL", "EXPOSURE")])
            row += _counts(header, table, response["channel"]) * [[-scale], [scale**2]]
        (i, i_variance), (q, _), (u, _) = net
        w = 1 / np.array(response["effective area"]) if acceptance_corrected else 1.0
        mu = np.array(response["modulation factor"])
        squares = w**2 * i_variance
        sums += np.array([counts, w * i, w * q / mu, w * u / mu, squares, 2 * squares / mu**2, w * i * mu])
    with out.open("wb") as file:
        np.savez(
            file, sums=sums[:, None], energy=response["energy"], time_bin_s=np.inf, source=observation.name
        )
    totals = {"counts": round(sums[0].sum()), "net intensity": float(sums[1].sum())}
    return {observation.name: {f"{low_kev:g}-{high_kev:g} keV": totals}, "responses": used}


def _read(path: Path) -> tuple[fits.Header, fits.FITS_rec]:
    try:
        table, header = fits.getdata(path, "SPECTRUM", header=True)
    except (OSError, TypeError, KeyError) as error:
        raise ValueError(f"{path.name} is truncated or is not a spectrum") from error
    if "alpha075" in header.get("ANCRFILE", ""):
        raise ValueError(f"{path.name} is a weighted spectrum: select its events instead")
    return header, table


def _counts(header: fits.Header, table: fits.FITS_rec, channels: list[int]) -> np.ndarray:
    """Counts and their variance in `channels`."""
    rows = table[np.isin(table["CHANNEL"], channels)]
    counts = np.array([rows["RATE"], rows["STAT_ERR"]], dtype=float) * header["EXPOSURE"]
    if len(rows) != len(channels) or not np.isfinite(counts).all():
        raise ValueError(f"a spectrum of {header['DETNAM']} lacks channels in the energy range")
    return np.array([counts[0], counts[1] ** 2])
