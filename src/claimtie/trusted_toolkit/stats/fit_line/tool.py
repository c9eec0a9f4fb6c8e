import math
import statistics
from pathlib import Path
from typing import Any

from scipy.special import betainc, stdtrit
from trusted.read_columns import read_columns


def fit_line(path: Path, x: str, y: str, confidence: float = 0.95) -> dict[str, Any]:
    """Fit y = intercept + slope * x to two numeric columns of a CSV file, by ordinary least squares.

    Rows with a missing cell are dropped and counted in `n_dropped`.

    Returns `slope` and `intercept` with standard errors `slope_error` and `intercept_error`; the slope's
    `ci_low` and `ci_high` at `confidence` and its two-sided `p_value`; `r_squared`, `residual_sd` and `n`.
    """
    if not 0 < confidence < 1:
        raise ValueError("confidence must lie between 0 and 1")
    table = read_columns(path, [x, y])
    xs, ys, n = table["columns"][x], table["columns"][y], table["n"]
    if n < 3 or len(set(xs)) < 2 or len(set(ys)) < 2:
        raise ValueError("a fit needs three complete rows or more, and both columns must vary")
    slope, intercept = statistics.linear_regression(xs, ys)
    residual = math.fsum((b - intercept - slope * a) ** 2 for a, b in zip(xs, ys, strict=True))
    explained = slope**2 * n * statistics.pvariance(xs)
    residual_sd = math.sqrt(residual / (n - 2))
    slope_error = residual_sd / math.sqrt(n * statistics.pvariance(xs))
    margin = float(stdtrit(n - 2, (1 + confidence) / 2)) * slope_error
    return {
        "slope": slope,
        "slope_error": slope_error,
        "intercept": intercept,
        "intercept_error": slope_error * math.sqrt(statistics.fmean(a * a for a in xs)),
        "ci_low": slope - margin,
        "ci_high": slope + margin,
        "p_value": float(betainc((n - 2) / 2, 0.5, residual / (explained + residual))),
        "r_squared": explained / (explained + residual),
        "residual_sd": residual_sd,
        "n": n,
        "n_dropped": table["n_dropped"],
    }
