import csv
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_MISSING = ("", "na", "n/a", "nan", "null")


def read_columns(path: Path, numeric: Sequence[str] = (), text: Sequence[str] = ()) -> dict[str, Any]:
    """Read named columns of a UTF-8 CSV file with a header, separated by commas, tabs or semicolons.

    Titles above the header and blank lines are skipped. A row is dropped if a named column is missing there
    (blank, NA, N/A, NaN or null). Any other cell of a `numeric` column must be a finite number; with
    semicolons it may have a decimal comma. With no names, every column is read, as numbers where all its
    cells are, and a missing cell is null. A last row called Total is refused.

    Returns `columns` (the values by name), `n` and `n_dropped` (rows).
    """
    header, body, delimiter = _table(path)
    names = [*numeric, *text]
    places = {name: _place(header, name) for name in names or filter(None, header)}
    if len(places) < len(names):
        raise ValueError("name each column only once")
    kept = [row for row in body if all(row[places[name]].lower() not in _MISSING for name in names)]
    columns: dict[str, list[Any]] = {}
    for name, place in places.items():
        cells = [None if row[place].lower() in _MISSING else row[place] for row in kept]
        numbers = [_number(cell, delimiter) for cell in cells]
        words = [cell for cell, number in zip(cells, numbers, strict=True) if cell and number is None]
        if words and name in numeric:
            raise ValueError(f"column {name!r} holds {words[0]!r}, which is not a plain finite number")
        columns[name] = cells if words or name in text else numbers
    return {"columns": columns, "n": len(kept), "n_dropped": len(body) - len(kept)}


def _table(path: Path) -> tuple[list[str], list[list[str]], str]:
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            lines = list(file)
    except UnicodeDecodeError:
        raise ValueError("the file is not UTF-8 text: save it as CSV UTF-8") from None
    # Commas come last, since a file with semicolons or tabs may have decimal commas too.
    delimiter = max(";\t,", key=lambda each: sum(each in line for line in lines))
    rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter)]
    rows = [row for row in rows if any(row)]
    start = next((index for index, row in enumerate(rows) if any(row[1:])), 0)
    header, *body = rows[start:] or [[]]
    if not body:
        raise ValueError("the table needs a header and at least one row")
    if ragged := [row for row in body if len(row) != len(header)]:
        raise ValueError(f"the row {ragged[0]} does not have the header's {len(header)} cells")
    if body[-1][0].lower() == "total":
        raise ValueError("the last row is a total, which would count as data: remove it")
    return header, body, delimiter


def _place(header: list[str], name: str) -> int:
    exact = [place for place, heading in enumerate(header) if heading == name]
    places = exact or [place for place, heading in enumerate(header) if heading.lower() == name.lower()]
    if len(places) != 1:
        raise ValueError(f"{name!r} must head exactly one column; the columns are {header}")
    return places[0]


def _number(cell: str | None, delimiter: str) -> float | None:
    plain = (cell or "").replace("−", "-")
    try:
        value = float(plain.replace(",", ".") if delimiter == ";" else plain)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
