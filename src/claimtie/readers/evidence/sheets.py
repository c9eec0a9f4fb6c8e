"""Workbooks and Parquet tables."""

from collections.abc import Iterator

from claimtie.readers.evidence.extras import require
from claimtie.readers.evidence.grid import read_grid
from claimtie.readers.evidence.tree import Tree
from claimtie.readers.folder import MAX_STREAMED_BYTES, MAX_WHOLE_BYTES, Folder
from claimtie.schema.errors import UnreadableError
from claimtie.schema.evidence import Evidence

MAX_PARQUET_CELLS = 200_000_000  # Parquet can pack any number of equal cells into a few bytes


def read_workbook(folder: Folder, file: str) -> Iterator[Evidence]:
    """A value's line is its row in the sheet."""
    calamine = require("python_calamine", "xlsx")
    path = folder.locate(file) if file.lower().endswith(".xls") else folder.archive(file, 2 * MAX_WHOLE_BYTES)
    workbook = calamine.CalamineWorkbook.from_path(path)
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name)
        rows = enumerate(sheet.to_python(), 1 + (sheet.start or (0, 0))[0])
        yield from read_grid(file, (name,) if len(workbook.sheet_names) > 1 else (), rows)


def read_parquet(folder: Folder, file: str) -> Iterator[Evidence]:
    table = require("pyarrow.parquet", "parquet").ParquetFile(folder.locate(file, MAX_STREAMED_BYTES))
    if table.metadata.num_rows * table.metadata.num_columns > MAX_PARQUET_CELLS:
        raise UnreadableError(f"it is past the limit of {MAX_PARQUET_CELLS:,} cells")
    records = ((record, None) for batch in table.iter_batches(4096) for record in batch.to_pylist())
    return Tree(file).records(records, ())
