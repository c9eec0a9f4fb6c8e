"""A batch's ranked table, for a spreadsheet and for a terminal."""

import csv
import io

from rich import box
from rich.table import Table
from rich.text import Text

from claimtie.reports.terminal import COLOURS
from claimtie.reports.text import csv_text, one_line
from claimtie.schema.batch import Batch, Row


def as_csv(batch: Batch) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(Row.model_fields)
    for row in batch.projects:
        writer.writerow(csv_text(cell) if isinstance(cell, str) else cell for _, cell in row)
    return sheet.getvalue()


def for_terminal(batch: Batch) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Project", overflow="fold")
    for heading in ("Verdict", "Next step", "Traced", "Worst finding"):
        table.add_column(heading)
    for row in batch.projects:
        table.add_row(
            Text(one_line(row.project)),
            Text(row.verdict, COLOURS.get(row.verdict, "magenta")),
            row.next_step or "",
            f"{row.traced}/{row.traced + row.contradicted + row.untraceable}",
            Text(one_line(row.worst, 100)),
        )
    return table
