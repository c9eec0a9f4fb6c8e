"""npy, npz and pickles."""

import io
import math
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from claimtie.readers.evidence import pickles
from claimtie.readers.evidence.summaries import Tally
from claimtie.readers.evidence.tree import MAX_NODES, Tree
from claimtie.readers.folder import MAX_STREAMED_BYTES, MAX_WHOLE_BYTES, Folder
from claimtie.schema.errors import UnreadableError
from claimtie.schema.evidence import Evidence

MAX_LISTED = 20_000  # elements: a larger array is data or predictions, and is condensed
CHUNK_BYTES = 2**23


def read_pickle(folder: Folder, file: str) -> Iterator[Evidence]:
    return Tree(file).walk(_Resolver().plain(pickles.load(folder.content(file))))


def read_npy(folder: Folder, file: str) -> Iterator[Evidence]:
    with folder.locate(file, MAX_STREAMED_BYTES).open("rb") as stream:
        return Tree(file).walk(_npy(stream))


def read_npz(folder: Folder, file: str) -> Iterator[Evidence]:
    tree = Tree(file)
    with zipfile.ZipFile(folder.archive(file)) as archive:
        for name in archive.namelist():
            with archive.open(name) as stream:
                yield from tree.walk(_npy(stream), (name.removesuffix(".npy"),))


def _npy(stream: IO[bytes]) -> object:
    old = np.lib.format.read_magic(stream) == (1, 0)
    header = np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
    shape, fortran, dtype = header(stream)
    if not dtype.hasobject:
        return _array(stream, dtype, shape, fortran)
    content = stream.read(MAX_WHOLE_BYTES + 1)
    if len(content) > MAX_WHOLE_BYTES:
        raise UnreadableError(f"its pickle is past the size limit of {MAX_WHOLE_BYTES // 2**20} MiB")
    return _Resolver().plain(pickles.load(content))


def _array(stream: IO[bytes], dtype: np.dtype[Any], shape: tuple[int, ...], fortran: bool) -> object:
    size = math.prod(shape)
    if size <= 0 or not (dtype.names or dtype.kind in "biufU"):
        return None
    if size <= MAX_LISTED or dtype.names:
        if size * dtype.itemsize > MAX_WHOLE_BYTES or size > MAX_NODES:
            raise UnreadableError(f"an array of records is past the limit of {MAX_WHOLE_BYTES // 2**20} MiB")
        array = np.frombuffer(stream.read(size * dtype.itemsize), dtype).reshape(
            shape, order="F" if fortran else "C"
        )
        if dtype.names:
            return [dict(zip(dtype.names, row, strict=True)) for row in array.ravel().tolist()]
        return array.tolist()
    if dtype.kind == "U":
        return None
    tally = Tally()
    while chunk := stream.read(CHUNK_BYTES):
        with np.errstate(all="ignore"):
            values = np.frombuffer(chunk, dtype).astype(float)
            values = values[np.isfinite(values)]
            if values.size:
                figures = values.sum(), np.square(values).sum(), values.min(), values.max(), values[-1]
                tally.merge(Tally(values.size, *map(float, figures)))
    return tally


class _Resolver:
    """Turns the records of a pickle into plain data. What the pickle shares is resolved once."""

    def __init__(self) -> None:
        self.seen: dict[int, object] = {}

    def plain(self, node: Any) -> Any:
        if not isinstance(node, dict | list | tuple | pickles.Record):
            return node
        if id(node) not in self.seen:
            self.seen[id(node)] = None  # what a part that holds itself finds
            self.seen[id(node)] = self._resolve(node)
        return self.seen[id(node)]

    def _resolve(self, node: Any) -> object:
        if isinstance(node, dict):
            return {self._key(key): self.plain(value) for key, value in node.items()}
        if isinstance(node, list | tuple):
            return [self.plain(item) for item in node]
        module, _, name = node.origin.rpartition(".")
        if node.origin == "_codecs.encode":
            return node.arguments[0].encode("latin1")
        if module.startswith("numpy"):
            return self._numpy(name, node)
        if node.entries or node.items:
            return self.plain(node.entries or node.items)
        return self.plain(node.state) if isinstance(node.state, dict) else None

    def _key(self, key: Any) -> object:
        parts = self.plain(key)
        parts = parts if isinstance(parts, list) else [parts]
        return " ".join(str(part) for part in parts[:10] if isinstance(part, str | int | float))

    def _numpy(self, name: str, node: pickles.Record) -> object:
        shape: tuple[Any, ...]
        if name == "scalar":
            (kind, data), shape, fortran = node.arguments, (), False
        elif name == "_reconstruct":
            _, shape, kind, fortran, data = node.state
        elif name == "_frombuffer":
            data, kind, shape, order = node.arguments[:4]
            fortran = order == "F"
        else:
            return None
        data = self.plain(data)
        if isinstance(data, list):
            return data[0] if len(shape) == 0 else data
        code, order = kind.arguments[0], kind.state[1]
        if not (
            isinstance(code, str) and isinstance(order, str) and all(type(side) is int for side in shape)
        ):
            raise UnreadableError("it holds a damaged array")
        content = data.encode("latin1") if isinstance(data, str) else data
        return _array(io.BytesIO(content), np.dtype(order + code), tuple(shape), fortran is True)
