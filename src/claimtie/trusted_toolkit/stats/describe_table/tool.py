import statistics
from collections import Counter
from pathlib import Path
from typing import Any

from trusted.read_columns import read_columns


def describe_table(path: Path) -> dict[str, Any]:
    """Summarise each named column of a CSV file. Call this first, to learn what a table holds.

    Missing cells are left out, and counted in `n_missing`. A column of numbers gives `n`, `mean`, `sd`
    (with n - 1; null for one value), `median`, `min` and `max`. Any other column gives `n`, `n_distinct` and
    `counts`, the number of rows for each of its 10 commonest values.

    Returns `rows`, and `columns` with those summaries by name.
    """
    table = read_columns(path)
    return {
        "rows": table["n"],
        "columns": {name: _summary(cells) for name, cells in table["columns"].items()},
    }


def _summary(cells: list[Any]) -> dict[str, Any]:
    values = [cell for cell in cells if cell is not None]
    sizes = {"n": len(values), "n_missing": len(cells) - len(values)}
    if not any(isinstance(value, float) for value in values):
        counts = Counter(values)
        return sizes | {"n_distinct": len(counts), "counts": dict(counts.most_common(10))}
    return sizes | {
        "mean": statistics.fmean(values),
        "sd": statistics.stdev(values) if len(values) > 1 else None,
        "median": statistics.median(values),
        "min": min(values),
        "max": max(values),
    }
