"""A stored value and its words."""

from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Evidence:
    """`path` leads from the file to the value: keys, row labels, the column or a log's label.

    A record in a list or a row of a table is named by its text fields and its seed, as in
    ("results", "model=bert", "seed=1", "f1"), or by its position, as in "[3]", where it has none.
    """

    file: str
    path: tuple[str, ...]
    value: float
    line: int | None = None
    step: float = 0.0
    """One unit in the last stored digit, where the file holds the value as rounded text."""
    unit: str = ""
    series: tuple[float, ...] = ()
    """For a list of numbers or a label that recurs in a log, all of them. `value` is then the last."""
    lines: tuple[int, ...] = ()
    """The line of each value of `series`, where they stand on lines of their own."""
    summary: str = ""
    """Set where the value condenses many: mean, median, std, min, max, sum, count, last.

    It is also the last part of `path`.
    """
    cell: int | None = None
    """In a notebook, the cell that printed it, counted from 1."""

    @property
    def locator(self) -> str:
        return ".".join(self.path)
