"""Polarisation by observation and energy band."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from trusted.ixpe_stokes import ixpe_stokes

REPORTED = (
    "counts",
    "PD (%)",
    "PD error (%)",
    "PA (deg)",
    "PA error (deg)",
    "MDP99 (%)",
    "chance probability",
    "detected",
)


def ixpe_polarisation(selections: list[Path], edges_kev: list[float]) -> dict[str, Any]:
    """PD, PA, their errors and MDP99 in each band between `edges_kev` and over the whole range.

    Given for each selection, and for several also `combined`, by adding their Stokes parameters.
    """
    if len(edges_kev) < 2:
        raise ValueError("edges_kev needs at least two energies")
    bands = dict.fromkeys([(edges_kev[0], edges_kev[-1]), *pairwise(edges_kev)])
    result: dict[str, Any] = {}
    warnings = []
    for group in dict.fromkeys([*((selection,) for selection in selections), tuple(selections)]):
        for low, high in bands:
            stokes = ixpe_stokes(list(group), low, high)
            source, band, (measured,) = stokes["source"], stokes["band"], stokes["bins"]
            result.setdefault(source, {})[band] = {key: measured[key] for key in REPORTED}
            if not measured["detected"]:
                warnings.append(
                    f"No detection in {source} at {band}: its PD is biased high, its PA unconstrained."
                )
    return {**result, "warnings": warnings}
