from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from trusted.read_columns import read_columns


def plot_columns(
    path: Path, x: str, out_file: Path, y: str | None = None, group: str | None = None
) -> dict[str, Any]:
    """Draw column `y` of a CSV file against `x`, or without `y` a histogram of `x`, in a PNG file.

    With `group`, each value of that column gets its own colour. Rows with a missing cell are dropped and
    counted in `n_dropped`.

    Returns `figure` (the file), `n`, and `series` (the number of points of each colour).
    """
    if Path(out_file).suffix != ".png":
        raise ValueError("out_file must end in .png")
    table = read_columns(path, [x, y] if y else [x], [group] if group else [])
    if not table["n"]:
        raise ValueError("no row is complete")
    columns = table["columns"]
    labels = columns[group] if group else ["all"] * table["n"]
    series = {
        name: [row for row, label in enumerate(labels) if label == name] for name in sorted(set(labels))
    }
    figure = Figure(figsize=(6, 4))
    axes = figure.subplots()
    for name, rows in series.items():
        xs = [columns[x][row] for row in rows]
        if y:
            axes.scatter(xs, [columns[y][row] for row in rows], s=16, alpha=0.7, label=_literal(name))
        else:
            axes.hist(xs, bins=20, range=(min(columns[x]), max(columns[x])), alpha=0.6, label=_literal(name))
    axes.set(xlabel=_literal(x), ylabel=_literal(y or "rows"))
    if group:
        axes.legend(title=_literal(group))
    figure.savefig(out_file, dpi=120)
    sizes = {name: len(rows) for name, rows in series.items()}
    return {"figure": str(out_file), "series": sizes, "n": table["n"], "n_dropped": table["n_dropped"]}


def _literal(text: str) -> str:
    """Matplotlib reads what stands between dollar signs as a formula."""
    return text.replace("$", r"\$")
