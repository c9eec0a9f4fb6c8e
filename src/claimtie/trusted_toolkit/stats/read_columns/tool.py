import csv
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_MISSING = ("", "na", "n/a", "nan", "null")


def read_columns(path: Path, numeric: Sequence[str] = (), text: Sequence[str] = ()) -> dict[str, Any]:
    """Read named columns of a UTF-8 CSV file with a header, separated by commas, tabs or semicolons.

    A row is dropped if a named column is missing there (blank, NA, N/A, NaN or null), as are blank lines.
    Any other cell of a `numeric` column must be a finite number; with semicolons it may have a decimal comma.

    Returns `header` (every column's name), `columns` (the values by name), `n` and `n_dropped` (rows).
    """
    lines = Path(path).read_text(encoding="utf-8-sig").splitlines(keepends=True)
    first = next((line for line in lines if line.strip()), "")
    delimiter = max(",\t;", key=lambda each: len(next(csv.reader([first], delimiter=each))))
    rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter, strict=True)]
    rows = [row for row in rows if "".join(row)]
    if len(rows) < 2:
        raise ValueError("the table needs a header and at least one row")
    header, *body = rows
    names = [*numeric, *text]
    for name in names:
        if header.count(name) != 1 or names.count(name) != 1:
            raise ValueError(f"{name!r} must be named once and head one column; the columns are {header}")
    if any(len(row) != len(header) for row in body):
        raise ValueError(f"every row must have the header's {len(header)} cells")
    records = [dict(zip(header, row, strict=False)) for row in body]
    kept = [record for record in records if all(record[name].lower() not in _MISSING for name in names)]
    columns: dict[str, list[Any]] = {name: [record[name] for record in kept] for name in names}
    for name in numeric:
        columns[name] = [
            _number(cell.replace(",", ".") if delimiter == ";" else cell, name) for cell in columns[name]
        ]
    return {"header": header, "columns": columns, "n": len(kept), "n_dropped": len(body) - len(kept)}


def _number(cell: str, column: str) -> float:
    try:
        value = float(cell)
    except ValueError:
        raise ValueError(f"column {column!r} holds {cell!r}, which is not a number") from None
    if not math.isfinite(value):
        raise ValueError(f"column {column!r} holds {cell!r}, which is not finite")
    return value
