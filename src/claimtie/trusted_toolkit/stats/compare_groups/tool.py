import math
import statistics
from pathlib import Path
from typing import Any

from scipy.special import stdtr, stdtrit
from trusted.read_columns import read_columns


def compare_groups(
    path: Path, value: str, group: str, first: str, second: str, confidence: float = 0.95
) -> dict[str, Any]:
    """Compare the mean of column `value` between two independent groups of a CSV file, by Welch's t test.

    The groups are the rows whose column `group` reads `first` or `second`. Rows with a missing cell are
    dropped and counted in `n_dropped`.

    Returns `n`, `mean` and `sd` for `first` and `second`; `difference` (first minus second) with `ci_low` and
    `ci_high` at `confidence`; `t`, `df`, the two-sided `p_value`, and `cohens_d` over the pooled deviation.
    """
    if not 0 < confidence < 1 or first == second:
        raise ValueError("confidence must lie between 0 and 1, and the two groups must differ")
    table = read_columns(path, [value], [group])
    a, b = (_summary(table["columns"][value], table["columns"][group], name) for name in (first, second))
    share_a, share_b = a["sd"] ** 2 / a["n"], b["sd"] ** 2 / b["n"]
    if share_a + share_b == 0:
        raise ValueError("neither group varies, so there is nothing to test")
    difference, error = a["mean"] - b["mean"], math.sqrt(share_a + share_b)
    df = error**4 / (share_a**2 / (a["n"] - 1) + share_b**2 / (b["n"] - 1))
    margin = float(stdtrit(df, (1 + confidence) / 2)) * error
    pooled = ((a["n"] - 1) * a["sd"] ** 2 + (b["n"] - 1) * b["sd"] ** 2) / (a["n"] + b["n"] - 2)
    return {
        "first": a,
        "second": b,
        "difference": difference,
        "ci_low": difference - margin,
        "ci_high": difference + margin,
        "t": difference / error,
        "df": df,
        "p_value": 2 * float(stdtr(df, -abs(difference / error))),
        "cohens_d": difference / math.sqrt(pooled),
        "n_dropped": table["n_dropped"],
    }


def _summary(values: list[float], labels: list[str], name: str) -> dict[str, float]:
    members = [value for value, label in zip(values, labels, strict=True) if label == name]
    if len(members) < 2:
        raise ValueError(f"group {name!r} needs two rows or more; the groups are {sorted(set(labels))[:20]}")
    return {"n": len(members), "mean": statistics.fmean(members), "sd": statistics.stdev(members)}
