"""The polarisation estimator that the other tools share.

A selection holds seven sums for each time bin and channel. With w an event's weight and mu its modulation
factor, they are: counts in the source region, then w, wQ/mu, wU/mu, w^2, 2w^2/mu^2 and w mu,
net of background.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np

CHANNEL_KEV = 0.04
MDP99_FACTOR = 4.29
DETECTION_LEVEL = 0.001  # a study looks at tens of bands, so one in a hundred would be met by chance


def ixpe_stokes(
    selections: list[Path], low_kev: float, high_kev: float, bin_s: float | None = None
) -> dict[str, Any]:
    """Stokes q and u, PD, PA and MDP99 of the summed selections in low_kev < E <= high_kev.

    `bins` has one entry, or with `bin_s` one for each time bin of a single selection that has net counts;
    the others are left out, and counted in `empty bins`. A detection needs PD above MDP99, and a
    probability below 0.001 that an unpolarised source gives as much.
    """
    loaded = [_load(path, low_kev, high_kev) for path in selections]
    sources = [source for source, _, _ in loaded]
    if not sources or len(set(sources)) < len(sources):
        raise ValueError("give one selection for each observation, and at least one")
    if bin_s is None:
        rows = {0.0: np.concatenate([sums for _, _, sums in loaded]).sum(axis=0)}
    else:
        _, step, sums = loaded[0]
        width = round(bin_s / step)
        if len(loaded) > 1 or width < 1 or not math.isclose(width * step, bin_s):
            raise ValueError(f"time bins need one selection of events, and a multiple of its {step:g} s")
        rows = {start * step: sums[start : start + width].sum(axis=0) for start in range(0, len(sums), width)}
    bins = [{"start (s)": start, **_estimate(*row.tolist())} for start, row in rows.items() if row[1] > 0]
    band = f"{low_kev:g}-{high_kev:g} keV"
    if not bins:
        raise ValueError(f"empty region: {' and '.join(sources)} has no net counts in {band}")
    source = sources[0] if len(sources) == 1 else "combined"
    return {"source": source, "band": band, "bins": bins, "empty bins": len(rows) - len(bins)}


def _load(path: Path, low_kev: float, high_kev: float) -> tuple[str, float, np.ndarray]:
    """The source, the time bin, and for each time the band's seven sums and that of wE."""
    with np.load(path) as selection:
        energy, sums = selection["energy"], selection["sums"]
        if not energy[0] - CHANNEL_KEV <= low_kev < high_kev <= energy[-1] + CHANNEL_KEV:
            raise ValueError(f"{low_kev:g}-{high_kev:g} keV is not a band within the range of {path.name}")
        inside = (energy > low_kev) & (energy <= high_kev)
        totals = np.column_stack([*(sums @ inside), sums[1] @ (energy * inside)])
        return str(selection["source"]), float(selection["time_bin_s"]), totals


def _estimate(
    counts: float, i: float, q: float, u: float, squares: float, variance: float, i_mu: float, i_energy: float
) -> dict[str, Any]:
    degree, error = math.hypot(q, u) / i, math.sqrt(variance) / i
    mdp = MDP99_FACTOR * math.sqrt(squares) / i_mu
    chance = math.exp(-((degree / error) ** 2) / 2)
    return {
        "counts": round(counts),
        "intensity": i,
        "intensity error": math.sqrt(squares),
        "mean energy (keV)": i_energy / i,
        "q (%)": 100 * q / i,
        "u (%)": 100 * u / i,
        "PD (%)": 100 * degree,
        "PD error (%)": 100 * error,
        "PA (deg)": math.degrees(math.atan2(u, q)) / 2,
        "PA error (deg)": math.degrees(error / (2 * degree)),
        "MDP99 (%)": 100 * mdp,
        "chance probability": chance,
        "detected": degree > mdp and chance < DETECTION_LEVEL,
    }
