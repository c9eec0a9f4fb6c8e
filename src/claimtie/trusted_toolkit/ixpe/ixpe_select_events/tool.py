"""Sums level-2 events into Stokes parameters by time and channel (Kislat et al. 2015)."""

import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from astropy.io import fits
from trusted.ixpe_response import ixpe_response

MAX_CELLS = 1_000_000  # time bins by channels; more would take over 1 GB with the events
COLUMNS = ("TIME", "PI", "X", "Y", "Q", "U", "W_MOM")


def ixpe_select_events(
    observation: Path,
    responses: Path,
    out: Path,
    ra_deg: float,
    dec_deg: float,
    radius_arcsec: float,
    background_arcsec: list[float] | None = None,
    low_kev: float = 2.0,
    high_kev: float = 8.0,
    time_bin_s: float = 500.0,
    detectors: list[str] | None = None,
    weighted: bool = False,
    acceptance_corrected: bool = True,
) -> dict[str, Any]:
    """Select one observation's events in a circle and an energy range, into `out` (.npz) for the other tools.

    `observation` and `responses` are folders. `background_arcsec` is [inner, outer] of an annulus to
    subtract. `detectors` defaults to DU1, DU2 and DU3. `weighted` uses the track weights W_MOM, and
    `acceptance_corrected` divides by the effective area.
    """
    if min(radius_arcsec, time_bin_s) <= 0:
        raise ValueError("the radius and the time bin must be positive")
    regions = [(-np.inf, radius_arcsec, 1.0)]
    if background_arcsec is not None:
        inner, outer = background_arcsec
        if not radius_arcsec <= inner < outer:
            raise ValueError("the background annulus must lie outside the source circle")
        regions.append((inner, outer, -(radius_arcsec**2) / (outer**2 - inner**2)))
    files = _event_files(observation, detectors or ["DU1", "DU2", "DU3"])
    start = min(header["TSTART"] for header in files.values())
    bins = int((max(header["TSTOP"] for header in files.values()) - start) // time_bin_s) + 1
    sums: Any = 0.0
    used = []
    for path, header in files.items():
        response = ixpe_response(responses, header["DETNAM"], header["DATE-OBS"], low_kev, high_kev, weighted)
        used += response["files"]
        channels = response["channel"]
        shape = (bins, len(channels))
        if np.prod(shape) > MAX_CELLS:
            raise ValueError(f"time_bin_s of {time_bin_s} makes too many bins: raise it")
        area = np.array(response["effective area"]) if acceptance_corrected else 1.0
        mu = np.array(response["modulation factor"])
        events, distance = _read(path, ra_deg, dec_deg)
        in_band = (events["PI"] >= channels[0]) & (events["PI"] <= channels[-1])
        for inner, outer, scale in regions:
            rows = np.flatnonzero(in_band & (distance > inner) & (distance <= outer))
            if not len(rows):
                raise ValueError(
                    f"empty region: {path.name} has no event within {outer} arcsec in that range"
                )
            times = ((events["TIME"][rows] - start) // time_bin_s).astype(int)
            cells = np.ravel_multi_index((times, events["PI"][rows].astype(int) - channels[0]), shape)
            weight = events["W_MOM"][rows].astype(float) if weighted else np.ones(len(rows))
            i, q, u, squares = (
                np.bincount(cells, weight * factor, np.prod(shape)).reshape(shape) * scale / area
                for factor in (1.0, events["Q"][rows], events["U"][rows], weight)
            )
            squares *= scale / area
            counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape) * (scale > 0)
            sums += np.array([counts, i, q / mu, u / mu, squares, 2 * squares / mu**2, i * mu])
        del events, distance
    if not np.isfinite(sums).all():
        raise ValueError(f"{observation.name} has events whose Q, U or weight is not a number")
    with out.open("wb") as file:
        np.savez(file, sums=sums, energy=response["energy"], time_bin_s=time_bin_s, source=observation.name)
    simulated = any("xpobssim" in h.get("CREATOR", "") or h.get("SIMULATD") for h in files.values())
    totals = {"counts": int(sums[0].sum()), "net intensity": float(sums[1].sum())}
    return {
        observation.name: {f"{low_kev:g}-{high_kev:g} keV": totals},
        "responses": used,
        "warnings": [f"The events of {observation.name} are simulated."] if simulated else [],
    }


def _event_files(observation: Path, detectors: list[str]) -> dict[Path, fits.Header]:
    folder = observation / "event_l2" if (observation / "event_l2").is_dir() else observation
    if any(folder.glob("*.gpg")):
        raise ValueError(f"{observation.name} is proprietary: its events are encrypted")
    headers = {}
    for path in sorted([*folder.glob("*.fits"), *folder.glob("*.fits.gz")]):
        try:
            headers[path] = fits.getheader(path)
        except (OSError, EOFError) as error:
            raise ValueError(f"{path.name} is truncated or is not FITS") from error
    for detector in detectors:
        found = [header.get("DETNAM") for header in headers.values()].count(detector)
        if found != 1:
            raise ValueError(f"{observation.name} has {found} event files of {detector}, and needs one")
    return {path: header for path, header in headers.items() if header.get("DETNAM") in detectors}


def _read(path: Path, ra_deg: float, dec_deg: float) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The columns, and each event's distance from the source in arcsec."""
    try:
        with warnings.catch_warnings():
            # astropy only warns of a short file, and gzip checks its sum only when it is read to the end.
            warnings.filterwarnings("error", "File may have been truncated|Error validating header")
            with fits.open(path, lazy_load_hdus=False, decompress_in_memory=True) as hdus:
                table = hdus["EVENTS"].data
                x, y = table.columns["X"], table.columns["Y"]
                events = {name: table[name] for name in COLUMNS}
    except (OSError, EOFError, KeyError, Warning, zlib.error) as error:
        raise ValueError(f"{path.name} is truncated, damaged or not level-2 events: {error}") from error
    ra, dec, centre = np.radians([ra_deg - x.coord_ref_value, dec_deg, y.coord_ref_value])
    # The gnomonic projection, written out because importing astropy.wcs takes longer than the selection.
    depth = np.sin(centre) * np.sin(dec) + np.cos(centre) * np.cos(dec) * np.cos(ra)
    if depth <= 0:
        raise ValueError(f"empty region: {path.name} looks at the other half of the sky")
    east = np.cos(dec) * np.sin(ra) / depth
    north = (np.cos(centre) * np.sin(dec) - np.sin(centre) * np.cos(dec) * np.cos(ra)) / depth
    offsets = (
        (events[axis.name].astype(float) - axis.coord_ref_point) * axis.coord_inc - np.degrees(source)
        for axis, source in ((x, east), (y, north))
    )
    return events, np.hypot(*offsets) * 3600
