"""Cross-correlates the Stokes parameters, leaving gaps in the observation as gaps."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from trusted.ixpe_stokes import ixpe_stokes

MIN_PAIRS = 8  # with fewer, the normal approximation behind the p-value fails
SIGNIFICANCE = 0.001  # as for a detection of polarisation


def ixpe_qu_lag(
    selection: Path, bin_s: float, max_lag_s: float, low_kev: float = 2.0, high_kev: float = 8.0
) -> dict[str, Any]:
    """The lag within `max_lag_s` at which q and u correlate most significantly. If positive, u follows q.

    The p-value allows for the number of lags tried, and takes time bins as independent.
    """
    if max_lag_s < bin_s:
        raise ValueError("max_lag_s must be at least bin_s")
    stokes = ixpe_stokes([selection], low_kev, high_kev, bin_s)
    places = np.array([round(each["start (s)"] / bin_s) for each in stokes["bins"]])
    q, u, error = (
        np.array([each[key] for each in stokes["bins"]]) for key in ("q (%)", "u (%)", "PD error (%)")
    )
    q, u = ((series - np.average(series, weights=error**-2)) / error for series in (q, u))
    reach = int(max_lag_s // bin_s)
    trials = []
    for shift in range(-reach, reach + 1):
        _, early, late = np.intersect1d(places + shift, places, return_indices=True)
        if len(early) < MIN_PAIRS:
            raise ValueError(f"too few pairs of time bins at a lag of {shift * bin_s:g} s: lower max_lag_s")
        correlation = float(np.corrcoef(q[early], u[late])[0, 1])
        trials.append((abs(correlation) * math.sqrt(len(early) - 1), shift, correlation))
    sigmas, shift, correlation = max(trials)
    chance = 1 - math.erf(sigmas / math.sqrt(2)) ** len(trials)
    result = {"lag (s)": shift * bin_s, "lag correlation": correlation, "lag p-value": chance}
    warnings = [] if chance < SIGNIFICANCE else [f"The q-u lag of {stokes['source']} is not significant."]
    return {stokes["source"]: {stokes["band"]: result}, "warnings": warnings}
