import math
import statistics
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import Any, Literal

from scipy.special import betainc
from trusted.read_columns import read_columns


def correlate(
    path: Path, x: str, y: str, method: Literal["pearson", "spearman"] = "pearson"
) -> dict[str, Any]:
    """Correlate two numeric columns of a CSV file. Spearman's method gives tied values their mean rank.

    Rows with a missing cell are dropped and counted in `n_dropped`.

    Returns `r`, `n`, and the two-sided `p_value` from Student's t with n - 2 degrees of freedom, which for
    Spearman's method is an approximation that wants ten rows or more.
    """
    if method not in ("pearson", "spearman"):
        raise ValueError("method must be pearson or spearman")
    table = read_columns(path, [x, y])
    if table["n"] < 3:
        raise ValueError("a correlation needs three complete rows or more")
    xs, ys = table["columns"][x], table["columns"][y]
    if method == "spearman":
        xs, ys = _ranks(xs), _ranks(ys)
    r = statistics.correlation(xs, ys)
    unexplained = math.fabs(1 - r * r)
    p_value = float(betainc((table["n"] - 2) / 2, 0.5, unexplained))
    return {"r": r, "p_value": p_value, "n": table["n"], "n_dropped": table["n_dropped"]}


def _ranks(values: list[float]) -> list[float]:
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value) + 1) / 2 for value in values]
