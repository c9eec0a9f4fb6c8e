"""Relates polarisation to spectral hardness."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from trusted.ixpe_stokes import ixpe_stokes

UNCORRECTED = (
    "Hardness ratios are not corrected for absorption: a change in absorption looks like one in hardness."
)


def ixpe_hardness(
    selection: Path, edges_kev: list[float], bin_s: float, transmission: list[float] | None = None
) -> dict[str, Any]:
    """The hard-to-soft intensity ratio, and its correlation with PD over time bins of `bin_s`.

    `edges_kev` is [low, split, high]. `transmission` is the fraction of the [soft, hard] band that
    absorption lets through; without it the ratio is uncorrected.
    """
    low, split, high = edges_kev
    soft_part, hard_part = transmission or (1.0, 1.0)
    if not (0 < soft_part <= 1 and 0 < hard_part <= 1):
        raise ValueError("a transmission is a fraction above 0, up to 1")
    correction = soft_part / hard_part
    stokes = ixpe_stokes([selection], low, high, bin_s)
    soft, hard = (
        {each["start (s)"]: each["intensity"] for each in ixpe_stokes([selection], *band, bin_s)["bins"]}
        for band in ((low, split), (split, high))
    )
    bins = [each for each in stokes["bins"] if each["start (s)"] in soft.keys() & hard.keys()]
    if len(bins) < 3:
        raise ValueError("fewer than three time bins hold events in both bands: lower bin_s")
    ratios = np.array([hard[each["start (s)"]] / soft[each["start (s)"]] for each in bins])
    points = np.array([complex(each["q (%)"], each["u (%)"]) for each in bins])
    weights = np.array([each["PD error (%)"] for each in bins]) ** -2
    mean = np.average(points, weights=weights)
    # Along the mean angle, PD is free of the bias that would tie it to each bin's brightness.
    degrees = (points * abs(mean) / mean).real
    (ratio_variance, shared), (_, degree_variance) = np.cov(ratios, degrees, aweights=weights, bias=True)
    sigmas = shared * math.sqrt(weights.sum() / ratio_variance)
    totals = [ixpe_stokes([selection], *band)["bins"][0] for band in ((low, split), (split, high))]
    ratio = correction * totals[1]["intensity"] / totals[0]["intensity"]
    result = {
        "hardness ratio": ratio,
        "hardness ratio error": ratio * math.hypot(*(t["intensity error"] / t["intensity"] for t in totals)),
        "hardness PD correlation": float(shared / math.sqrt(ratio_variance * degree_variance)),
        "hardness PD p-value": math.erfc(abs(sigmas) / math.sqrt(2)),
        "hardness bins": len(bins),
        "empty hardness bins": stokes["empty bins"] + len(stokes["bins"]) - len(bins),
    }
    return {stokes["source"]: {stokes["band"]: result}, "warnings": [] if transmission else [UNCORRECTED]}
