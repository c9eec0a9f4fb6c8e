"""Draws from a selection, so that a figure can show nothing but the data."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from trusted.ixpe_stokes import ixpe_stokes


def ixpe_plot(
    selections: list[Path], edges_kev: list[float], out: Path, bin_s: float | None = None
) -> dict[str, Any]:
    """Plot PD and PA into `out` (.png or .pdf): against energy, or with `bin_s` each band against time."""
    if not selections or len(edges_kev) < 2:
        raise ValueError("a plot needs a selection and at least two energies")
    across = "mean energy (keV)" if bin_s is None else "start (s)"
    curves: dict[str, list[dict[str, float]]] = {}
    for selection in selections:
        for low, high in pairwise(edges_kev):
            stokes = ixpe_stokes([selection], low, high, bin_s)
            label = stokes["source"] if bin_s is None else f"{stokes['source']}, {stokes['band']}"
            curves.setdefault(label, []).extend(stokes["bins"])
    figure = Figure()
    top, bottom = figure.subplots(2, sharex=True)
    for axes, name, unit in ((top, "PD", "(%)"), (bottom, "PA", "(deg)")):
        axes.set_ylabel(f"{name} {unit}")
        for label, bins in curves.items():
            x, y, error = (
                [each[key] for each in bins] for key in (across, f"{name} {unit}", f"{name} error {unit}")
            )
            axes.errorbar(x, y, error, fmt="o", label=label)
    bottom.set_xlabel(across)
    top.legend()
    # Without a date, the same data give the same bytes.
    figure.savefig(out, metadata={"CreationDate": None})
    return {"shows": f"PD and PA against {'energy' if bin_s is None else 'time'}", "curves": list(curves)}
