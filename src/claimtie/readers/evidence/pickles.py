"""Reads a pickle's data without importing or calling anything that it names."""

import io
import pickle
from collections.abc import Callable
from typing import Any, ClassVar

from claimtie.schema.errors import UnreadableError


class Record:
    """Stands for whatever the pickle would have built, and keeps what it was given."""

    origin = ""
    arguments: tuple[Any, ...]
    state: Any = None
    entries: dict[Any, Any]
    items: list[Any]

    def __new__(cls, *arguments: Any, **_: Any) -> "Record":
        record = super().__new__(cls)
        record.arguments, record.entries, record.items = arguments, {}, []
        return record

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        self.entries[key] = value

    def append(self, item: Any) -> None:
        self.items.append(item)


class _Tuple(tuple[Any, ...]):
    """Hashed by identity: hashing a deep or much-shared tuple by value crashes or hangs Python."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


def _marking_tuples(load: Callable[[Any], None]) -> Callable[[Any], None]:
    def marked(unpickler: Any) -> None:
        load(unpickler)
        unpickler.stack[-1] = _Tuple(unpickler.stack[-1])

    return marked


def _load_bytearray(unpickler: Any) -> None:
    unpickler.append(unpickler.read(int.from_bytes(unpickler.read(8), "little")))


# The unpickler written in Python, since the one in C allocates whatever size a file declares.
class _InertUnpickler(pickle._Unpickler):
    dispatch: ClassVar[dict[int, Callable[[Any], None]]] = {
        **pickle._Unpickler.dispatch,
        **{
            code: _marking_tuples(pickle._Unpickler.dispatch[code])
            for code in pickle.TUPLE + pickle.TUPLE1 + pickle.TUPLE2 + pickle.TUPLE3
        },
        pickle.BYTEARRAY8[0]: _load_bytearray,
    }

    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] == "pandas":
            raise UnreadableError("it is a pickled pandas table: save it as CSV or Parquet")
        return type("Record", (Record,), {"origin": f"{module}.{name}"})


def load(content: bytes) -> Any:
    return _InertUnpickler(io.BytesIO(content), encoding="latin1").load()
