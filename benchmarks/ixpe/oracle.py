"""Compares the tools with ixpeobssim's answers, and with the values expected of real magnetar spectra."""

import json
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.ixpe.calling import CYG_X1, EDGES, use
from claimtie.gates.provenance.agreement import Reading
from claimtie.readers.numbers import find_numbers

PD_TOLERANCE = 1e-6
RADII = {"circle_60arcsec": 60, "full_field": 3600}
UNPOLARISED, MAGNETAR = "99000201", "real_01003199"
# Area-weighted or not, band, quantity, and the value as it was printed.
MAGNETAR_EXPECTED = [
    (True, "2-8 keV", "PD (%)", "34.2"),
    (True, "2-8 keV", "PD error (%)", "1.5"),
    (True, "2-8 keV", "PA (deg)", "-62.5"),
    (True, "2-8 keV", "PA error (deg)", "1.2"),
    (True, "2-3 keV", "PD (%)", "21.7"),
    (True, "4-6 keV", "PD (%)", "59"),
    (False, "2-8 keV", "PD (%)", "28.0"),
]


def against_oracle(data: Path, root: Path, misses: list[str]) -> dict[str, Any]:
    rows = json.loads((data / "sim" / "oracle.json").read_bytes())
    pairs = []
    for (obsid, region, corrected, units), group in groupby(
        rows, lambda row: (row["obsid"], row["region"], row["acceptcorr"], row["dus"])
    ):
        use(
            root,
            "ixpe_select_events",
            observation=data / "sim" / obsid,
            responses=data / "irf",
            out="events.npz",
            radius_arcsec=RADII[region],
            detectors=[f"DU{unit}" for unit in units],
            acceptance_corrected=corrected,
            **CYG_X1,
        )
        bands = use(root, "ixpe_polarisation", selections=["events.npz"], edges_kev=EDGES)[obsid]
        pairs += [(row, bands[f"{row['ENERG_LO']:g}-{row['ENERG_HI']:g} keV"]) for row in group]
    gaps = [abs(ours["PD (%)"] / 100 - row["PD"]) for row, ours in pairs]
    wrong = [
        f"oracle row {row} against {ours}"
        for (row, ours), gap in zip(pairs, gaps, strict=True)
        if gap > PD_TOLERANCE or ours["counts"] != row["COUNTS"]
    ]
    null = [(row, ours) for row, ours in pairs if row["obsid"] == UNPOLARISED]
    detections = [f"a detection in unpolarised {row}" for row, ours in null if ours["detected"]]
    misses += wrong + detections + ([] if null else ["the oracle has no unpolarised rows"])
    return {
        "rows": len(rows),
        "rows matched": len(rows) - len(wrong),
        "largest PD difference": max(gaps, default=0),
        "largest PA difference in degrees": max((abs(o["PA (deg)"] - r["PA"]) for r, o in pairs), default=0),
        "unpolarised rows": len(null),
        "unpolarised detections": len(detections),
        "unpolarised rows with a chance below 1%": sum(ours["chance probability"] < 0.01 for _, ours in null),
        "unpolarised rows above MDP99 in ixpeobssim": sum(row["PD"] > row["MDP_99"] for row, _ in null),
    }


def on_magnetar(data: Path, root: Path, misses: list[str]) -> dict[str, Any]:
    bands = {}
    for corrected in (True, False):
        inputs = {"observation": data / MAGNETAR, "responses": data / "irf"}
        use(root, "ixpe_select_spectra", out="spectra.npz", acceptance_corrected=corrected, **inputs)
        bands[corrected] = use(root, "ixpe_polarisation", selections=["spectra.npz"], edges_kev=EDGES)[
            MAGNETAR
        ]
    measured = {}
    for corrected, band, quantity, expected in MAGNETAR_EXPECTED:
        name = f"{quantity} {band}{'' if corrected else ' without area weights'}"
        measured[name] = bands[corrected][band][quantity]
        if Reading.of(find_numbers(expected)[0]).scale_for(measured[name]) != 1:
            misses.append(f"magnetar {name} is {measured[name]}, not {expected}")
    return measured
