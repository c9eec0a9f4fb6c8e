"""Tests polarisation for change in time."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import chdtrc
from trusted.ixpe_stokes import ixpe_stokes


def ixpe_stability(
    selection: Path, bin_s: float, low_kev: float = 2.0, high_kev: float = 8.0
) -> dict[str, Any]:
    """Chi-square test of constant q and u over time bins of `bin_s`. A small p-value means that they vary."""
    stokes = ixpe_stokes([selection], low_kev, high_kev, bin_s)
    bins = stokes["bins"]
    if len(bins) < 2:
        raise ValueError("fewer than two time bins hold events: lower bin_s")
    points = np.array([complex(each["q (%)"], each["u (%)"]) for each in bins])
    weights = np.array([each["PD error (%)"] for each in bins]) ** -2
    chi2 = float(weights @ abs(points - np.average(points, weights=weights)) ** 2)
    freedom = 2 * (len(bins) - 1)
    test = {
        "stability chi2": chi2,
        "stability dof": freedom,
        "stability p-value": float(chdtrc(freedom, chi2)),
        "time bins": len(bins),
        "empty time bins": stokes["empty bins"],
    }
    return {stokes["source"]: {stokes["band"]: test}}
