"""The stores of TensorBoard, Weights & Biases and MLflow."""

import json
import sqlite3
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO

from claimtie.readers.evidence.extras import require
from claimtie.readers.evidence.rows import read_rows
from claimtie.readers.evidence.summaries import Series
from claimtie.readers.evidence.tree import Tree
from claimtie.readers.evidence.values import Path, as_number, parse_value
from claimtie.readers.folder import MAX_STREAMED_BYTES, MAX_WHOLE_BYTES, Folder
from claimtie.schema.errors import UnreadableError
from claimtie.schema.evidence import Evidence

MAX_SQL_STEPS = 2000  # millions of SQLite's instructions
_Point = tuple[Path, object, int | None]

_WANDB_BLOCK = 32_768
_WANDB_HEADER = 7
_WANDB_HISTORY, _WANDB_SUMMARY = 2, 3
_ITEM_KEY, _ITEM_NESTED_KEY, _ITEM_JSON = 1, 2, 16


def _series(file: str, points: Iterable[_Point]) -> Iterator[Evidence]:
    series: dict[Path, Series] = defaultdict(Series)
    for path, value, line in points:
        if (number := as_number(value)) is not None:
            series[path].append(number, line)
    for path, one in series.items():
        yield from one.evidence(file, path)


def read_tensorboard(folder: Folder, file: str) -> Iterator[Evidence]:
    with folder.locate(file, MAX_STREAMED_BYTES).open("rb") as stream:
        yield from _series(file, _scalars(stream))


def _scalars(stream: IO[bytes]) -> Iterator[_Point]:
    """Each event follows its length and a checksum, and another checksum follows it."""
    events = require("tensorboardX.proto.event_pb2", "tensorboard")
    while len(head := stream.read(12)) == 12:
        size = int.from_bytes(head[:8], "little")
        if size > MAX_WHOLE_BYTES:
            raise UnreadableError("it is not a TensorBoard event file, or it is damaged")
        record = stream.read(size + 4)
        if len(record) < size + 4:  # the run was killed while it wrote
            return
        for value in events.Event.FromString(record[:size]).summary.value:
            tensor = value.tensor
            numbers = (
                [value.simple_value]
                if value.HasField("simple_value")
                else [*tensor.float_val, *tensor.double_val]
            )
            if tensor.dtype == 1 and len(tensor.tensor_content) == 4:  # one 32-bit float
                numbers = list(struct.unpack("<f", tensor.tensor_content))
            if len(numbers) == 1:
                yield (value.tag,), numbers[0], None


def read_wandb(folder: Folder, file: str) -> Iterator[Evidence]:
    with folder.locate(file, MAX_STREAMED_BYTES).open("rb") as stream:
        for value in _series(file, _wandb_points(stream)):
            yield replace(value, series=()) if value.path[0] == "summary" else value  # an update replaces it


def _wandb_records(stream: IO[bytes]) -> Iterator[bytes]:
    """LevelDB's log format: blocks of fragments, each after a checksum, a length and its kind."""
    block, at, parts = stream.read(_WANDB_BLOCK), _WANDB_HEADER, []
    if not block.startswith(b":W&B"):
        raise UnreadableError("it is not a W&B run file")
    while block:
        while at + _WANDB_HEADER <= len(block):
            _, size, kind = struct.unpack_from("<IHB", block, at)
            at += _WANDB_HEADER + size
            parts.append(block[at - size : at])
            if kind in {1, 4} and at <= len(block):  # a whole record, or its last fragment
                yield b"".join(parts)
                parts = []
        block, at = stream.read(_WANDB_BLOCK), 0


def _varint(message: bytes, at: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(message[at : at + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, at + index + 1
    raise UnreadableError("it holds a damaged record")


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """The strings and messages within a protobuf message. W&B's own classes need its whole client."""
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        if tag & 7 in {1, 5}:
            at += 8 if tag & 7 == 1 else 4
            continue
        size, at = _varint(message, at)
        if tag & 7 == 2:
            yield tag >> 3, message[at : at + size]
            at += size


def _wandb_points(stream: IO[bytes]) -> Iterator[_Point]:
    for record in _wandb_records(stream):
        for kind, body in _fields(record):
            if kind not in {_WANDB_HISTORY, _WANDB_SUMMARY}:
                continue
            for item in (list(_fields(item)) for number, item in _fields(body) if number == 1):
                path = tuple(
                    text.decode() for number, text in item if number in {_ITEM_KEY, _ITEM_NESTED_KEY}
                )
                if path and not path[0].startswith("_"):
                    value = json.loads(dict(item).get(_ITEM_JSON, b"null"))
                    yield ("summary", *path) if kind == _WANDB_SUMMARY else path, value, None


def read_mlflow_file(folder: Folder, file: str) -> Iterator[Evidence]:
    """A metric's file has a time, a value and a step on each line. A parameter's holds only its value."""
    parts = PurePosixPath(file).parts
    kind = next(at for at in range(parts.index("mlruns"), len(parts)) if parts[at] in {"metrics", "params"})
    tag = "/".join([*parts[:kind], "tags", "mlflow.runName"])
    path = (*([folder.text(tag).strip()] if folder.has(tag) else []), "/".join(parts[kind + 1 :]))
    if parts[kind] == "params":
        return Tree(file).walk(folder.text(file, keep=False), path, 1)
    lines = (line.split() for block in folder.blocks(file) for line in block.splitlines())
    return _series(file, ((path, float(cells[1]), at) for at, cells in enumerate(lines, 1) if len(cells) > 1))


def read_database(folder: Folder, file: str) -> Iterator[Evidence]:
    """MLflow's metrics and parameters, or else every table. Views are not run, and nothing is written."""
    path = folder.locate(file, MAX_STREAMED_BYTES)
    if folder.has(f"{file}-wal") and folder.locate(f"{file}-wal", MAX_STREAMED_BYTES).stat().st_size:
        raise UnreadableError("its newest rows are still in its -wal file: close the program that writes it")
    steps = iter(range(MAX_SQL_STEPS, 0, -1))
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as database:
        database.set_progress_handler(lambda: not next(steps, 0), 1_000_000)
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_WHOLE_BYTES)
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
        tables = [name for (name,) in database.execute(query) if not name.startswith("sqlite_")]
        if {"runs", "metrics", "params"} <= set(tables):
            yield from _series(file, _mlflow_points(database))
            return
        for table in tables:
            quoted = table.replace('"', '""')
            rows = database.execute(f'SELECT * FROM "{quoted}"')
            header: list[Path] = [(column[0],) for column in rows.description]
            yield from read_rows(file, (table,), header, ((None, row) for row in rows))


def _mlflow_points(database: sqlite3.Connection) -> Iterator[_Point]:
    runs = database.execute("SELECT run_uuid, name FROM runs WHERE lifecycle_stage = 'active'").fetchall()
    names = {run: (str(name), f"[{index}]") for index, (run, name) in enumerate(runs)}
    metrics = "SELECT run_uuid, key, value FROM metrics WHERE NOT is_nan ORDER BY step, timestamp"
    for run, key, value in database.execute(metrics):
        if run in names:
            yield (*names[run], str(key)), value, None
    for run, key, text in database.execute("SELECT run_uuid, key, value FROM params"):
        if run in names and (printed := parse_value(str(text))):
            yield (*names[run], "params", str(key)), printed.value, None
