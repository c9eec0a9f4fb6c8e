"""Takes the measured values from the ledger, so that no caller can type them in."""

import json
import math
from pathlib import Path
from typing import Any

from trusted.read_columns import read_columns

COLUMNS = ("source", "band", "quantity", "unit", "value", "error")
HALF_TURN = 180  # a polarisation angle repeats after it


def ixpe_compare(published: Path, ledger: Path, limit_sigma: float = 3.0) -> dict[str, Any]:
    """Compare published values with the latest measured ones in `ledger` (ledger.jsonl).

    `published` is a CSV file with the columns source, band, quantity, unit, value and error. A difference
    is over both errors in quadrature, and angles are compared modulo 180 degrees.
    """
    lines = ledger.read_text(encoding="utf-8").splitlines()
    outputs = [output for line in lines if isinstance(output := json.loads(line)["output"], dict)]
    if not outputs:
        raise ValueError(f"{ledger.name} holds no values")
    table = read_columns(published, COLUMNS[4:], COLUMNS[:4])
    if table["n_dropped"] or min(table["columns"]["error"]) <= 0:
        raise ValueError(f"each row of {published.name} needs all its cells, and a positive error")
    result: dict[str, Any] = {}
    warnings = []
    agreements = []
    for source, band, name, unit, value, error in zip(*map(table["columns"].get, COLUMNS), strict=True):
        key, error_key = f"{name} ({unit})", f"{name} error ({unit})"
        found = [output[source][band] for output in outputs if key in output.get(source, {}).get(band, {})]
        if not found:
            warnings.append(f"{name} of {source} at {band} was not measured, so it is not compared.")
            continue
        difference = found[-1][key] - value
        if unit == "deg":
            difference = math.remainder(difference, HALF_TURN)
        sigmas = difference / math.hypot(error, found[-1][error_key])
        agreements.append(abs(sigmas) <= limit_sigma)
        result.setdefault(source, {}).setdefault(band, {}).update(
            {f"published {key}": value, f"published {error_key}": error, f"{name} difference (sigma)": sigmas}
        )
        if not agreements[-1]:
            warnings.append(f"{name} of {source} at {band} disagrees with the published value.")
    return {**result, "compared": len(agreements), "agreeing": sum(agreements), "warnings": warnings}
