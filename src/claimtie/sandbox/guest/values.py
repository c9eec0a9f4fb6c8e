"""Compares and alters what a tool returns."""

import dataclasses
import math
from collections.abc import Callable, Collection, Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

NOISE = 1e-9  # below this, two floats differ only by the order of their operations
WHOLE = "the result"


class Difference(NamedTuple):
    size: float
    """Relative to the larger value: 0 for none, and 1 for a change of shape or of a truth value."""
    text: str


SAME = Difference(0.0, "")


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def plain(value: Any) -> Any:
    """A copy made of JSON's types. An object with no such form is known by its class alone."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, PurePath):
        return str(value)
    return value if isinstance(value, str | int | float | None) else f"<{type(value).__name__}>"


def leaves(value: Any, names: Collection[str], field: str = WHOLE) -> Iterator[tuple[str, Any]]:
    """Each leaf with its field: the nearest key among `names`, since other keys come from the data."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, names, key if key in names else field)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item, names, field)
    else:
        yield field, value


def altered(
    value: Any, change: Callable[[str, Any], Any], names: Collection[str] = (), field: str = WHOLE
) -> Any:
    """`value` with `change(field, number)` in place of each number."""
    if isinstance(value, dict):
        return {
            key: altered(item, change, names, key if key in names else field) for key, item in value.items()
        }
    if type(value) in (list, tuple):
        return type(value)(altered(item, change, names, field) for item in value)
    return change(field, value) if is_number(value) else value


def difference(before: Any, after: Any, *, texts: bool = False, field: str = WHOLE) -> Difference:
    """The largest change between two plain values, over the keys of `before`. Text counts if `texts`."""
    if isinstance(before, dict) and isinstance(after, dict):
        if lost := [key for key in before if key not in after]:
            return Difference(1.0, f"{field} loses its key {lost[0]!r}")
        changes = (difference(item, after[key], texts=texts, field=key) for key, item in before.items())
        return max(changes, default=SAME)
    if isinstance(before, list) and isinstance(after, list):
        if len(before) != len(after):
            return Difference(1.0, f"{field} goes from {len(before)} items to {len(after)}")
        changes = (difference(a, b, texts=texts, field=field) for a, b in zip(before, after, strict=True))
        return max(changes, default=SAME)
    if before == after or repr(before) == repr(after):
        return SAME
    if is_number(before) and is_number(after) and math.isfinite(before - after):
        size = abs(before - after) / max(abs(before), abs(after))
        if size < NOISE or abs(before - after) < NOISE:
            return SAME
        return Difference(size, f"{field} goes from {before:.6g} to {after:.6g}")
    if isinstance(before, str) and isinstance(after, str) and not texts:
        return SAME
    return Difference(1.0, f"{field} goes from {brief(before)} to {brief(after)}")


def without_new_keys(value: Any, old: Any) -> Any:
    if isinstance(value, dict) and isinstance(old, dict):
        return {key: without_new_keys(item, old[key]) for key, item in value.items() if key in old}
    if isinstance(value, list) and isinstance(old, list) and len(value) == len(old):
        return [without_new_keys(item, model) for item, model in zip(value, old, strict=True)]
    return value


def brief(value: object, limit: int = 160) -> str:
    text = repr(value)
    return text if len(text) <= limit else f"{text[: limit - 3]}..."
