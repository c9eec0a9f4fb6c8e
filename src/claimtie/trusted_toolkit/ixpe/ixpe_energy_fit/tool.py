"""Fits in the Stokes plane, where errors are Gaussian and PD has no positive bias."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import chdtrc
from trusted.ixpe_stokes import ixpe_stokes

METHOD = "The fits against energy use binned Stokes parameters, with no folding through the energy response."


def ixpe_energy_fit(selections: list[Path], edges_kev: list[float], pivot_kev: float = 1.0) -> dict[str, Any]:
    """Fit a constant PD and PA to the bands between `edges_kev`, and a line at that PA.

    The line is PD = intercept + slope * (E - pivot_kev). Several selections are combined.
    """
    if len(edges_kev) < 4:
        raise ValueError("a line needs at least three bands")
    bands = [ixpe_stokes(selections, low, high) for low, high in pairwise(edges_kev)]
    energy, q, u, error = (
        np.array([band["bins"][0][key] for band in bands])
        for key in ("mean energy (keV)", "q (%)", "u (%)", "PD error (%)")
    )
    points = q + 1j * u
    mean, mean_error = np.average(points, weights=error**-2), np.sum(error**-2) ** -0.5
    turned = points * abs(mean) / mean
    line, covariance = np.polyfit(energy - pivot_kev, turned.real, 1, w=1 / error, cov="unscaled")
    slope_error, intercept_error = np.sqrt(np.diag(covariance))
    fit = {
        "constant PD (%)": abs(mean),
        "constant PD error (%)": mean_error,
        "constant PA (deg)": np.angle(mean, deg=True) / 2,
        "constant PA error (deg)": np.degrees(mean_error / (2 * abs(mean))),
        "PD intercept (%)": line[1],
        "PD intercept error (%)": intercept_error,
        "PD slope (%/keV)": line[0],
        "PD slope error (%/keV)": slope_error,
    }
    models = {"constant": (abs(mean), 2), "linear": (np.polyval(line, energy - pivot_kev), 3)}
    for name, (model, parameters) in models.items():
        chi2, freedom = np.sum(abs((turned - model) / error) ** 2), 2 * len(bands) - parameters
        fit |= {f"{name} chi2": chi2, f"{name} dof": freedom, f"{name} p-value": chdtrc(freedom, chi2)}
    band = f"{edges_kev[0]:g}-{edges_kev[-1]:g} keV"
    return {
        bands[0]["source"]: {band: {key: float(value) for key, value in fit.items()}},
        "warnings": [METHOD],
    }
