"""Picks a detector's calibration by the keywords in the files, whatever they are called."""

from pathlib import Path
from typing import Any

import numpy as np
from astropy.io import fits

CHANNEL_KEV = 0.04
KINDS = {"SPECRESP": "effective area", "MODFACT": "modulation factor"}


def ixpe_response(
    folder: Path, detector: str, date: str, low_kev: float, high_kev: float, weighted: bool
) -> dict[str, Any]:
    """The PI channels with low_kev < E <= high_kev, and one detector's area and modulation factor in each.

    Takes the newest open-filter files under `folder` that were valid on `date` (ISO) for `detector`
    (such as DU1), made for track-weighted events if `weighted`.
    """
    weighting = "WEIGHT(ALPHA075)" if weighted else "WEIGHT(NONE)"
    channels = np.arange(int(high_kev / CHANNEL_KEV) + 1)
    energy = np.round((channels + 0.5) * CHANNEL_KEV, 6)
    inside = (energy > low_kev) & (energy <= high_kev)
    if not inside.any():
        raise ValueError(f"no channel lies between {low_kev} and {high_kev} keV")
    headers = {path: _header(path) for path in sorted(folder.rglob("*")) if path.suffix in (".arf", ".fits")}
    result = {"channel": channels[inside].tolist(), "energy": energy[inside].tolist(), "files": []}
    for kind, name in KINDS.items():
        valid = [
            (header["CVSD0001"], header.get("VERSION", 0), path)
            for path, header in headers.items()
            if (header.get("CCNM0001"), header.get("DETNAM")) == (kind, detector)
            and {weighting} == {*header["CBD*"].values()} - {"FILTER(OPEN)"}
            and header["CVSD0001"] <= date
        ]
        if not valid:
            raise FileNotFoundError(f"missing response: {folder.name} has no {name} for {detector} on {date}")
        path = max(valid)[-1]
        result[name] = _interpolated(path, energy[inside])
        result["files"].append(path.name)
    return result


def _header(path: Path) -> fits.Header:
    try:
        return fits.getheader(path, 1)
    except (OSError, IndexError) as error:
        raise ValueError(f"the response {path.name} is truncated or is not FITS") from error


def _interpolated(path: Path, energy: np.ndarray) -> list[float]:
    try:
        table = fits.getdata(path, 1)
    except TypeError as error:
        raise ValueError(f"the response {path.name} is truncated") from error
    centres = (table["ENERG_LO"].astype(float) + table["ENERG_HI"]) / 2
    values = np.interp(energy, centres, table["SPECRESP"], left=np.nan, right=np.nan)
    if not (values > 0).all():
        raise ValueError(f"the response {path.name} does not cover the energy range")
    return list(values.tolist())
