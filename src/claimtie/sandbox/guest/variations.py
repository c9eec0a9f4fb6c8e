"""Inputs made from those of the tests: near them, far from them, and broken."""

import random
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .calls import Arguments, content_hash, describe, each_path, paths_in
from .subject import Subject
from .values import altered, is_number, leaves, plain

Kind = Literal["near", "far", "missing", "empty", "garbage", "bad cell", "blank cell", "shorter"]
LONG = 3000  # items; past the round numbers at which a tool might stop reading
MAX_COLUMNS = 6
MAX_TEXT_BYTES = 2**20
NUMBER = re.compile(r"(?<![\w.:-])-?\d+(\.\d*)?([eE][-+]?\d+)?(?![\w.:-])")
GARBAGE = b"\x00\xff\xfe\x93 not the format that was asked for \x00\x81\n" * 3


@dataclass(frozen=True)
class Variation:
    kind: Kind
    parameter: str
    """Empty where several arguments change together."""
    label: str
    arguments: Arguments


def variations(subject: Subject, arguments: Arguments, options: dict[str, list[Any]]) -> Iterator[Variation]:
    """`options` holds further values to try for each parameter."""
    for name, value in arguments.items():
        if name in subject.outputs:
            continue
        changes = _of_files(value) if name in subject.inputs else _of_value(value)
        others = [
            ("far", f"set as in another test ({describe({name: other})})", other)
            for other in options.get(name, [])
        ]
        for kind, label, changed in (*changes, *others):
            if _essence(subject, name, changed) != _essence(subject, name, value):
                yield Variation(kind, name, f"`{name}` {label}", arguments | {name: changed})  # type: ignore[arg-type]
    series = {
        name: value for name, value in arguments.items() if name not in subject.inputs and _is_series(value)
    }
    if series:
        times = LONG // max(map(len, series.values())) + 1
        longer = {name: value * times + _jittered(value)[:1] for name, value in series.items()}
        yield Variation("far", "", f"every list repeated {times} times", arguments | longer)
        for count in (1, 2, 3):
            cut = {name: value[:count] for name, value in series.items()}
            yield Variation("far", "", f"every list cut to {count}", arguments | cut)
    if len(series) > 1 and len(set(map(len, series.values()))) == 1:
        for name, value in series.items():
            yield Variation("shorter", name, f"`{name}` one item short", arguments | {name: value[:-1]})


def _essence(subject: Subject, name: str, value: Any) -> object:
    """What makes a value another: a copy of a file, or of an object, is no variation."""
    return [*map(content_hash, paths_in(value))] if name in subject.inputs else plain(value)


def _is_series(value: Any) -> bool:
    return type(value) is list and len(value) > 2


def _of_value(value: Any) -> Iterator[tuple[Kind, str, Any]]:
    if isinstance(value, bool):
        yield "far", f"set to {not value}", not value
    elif is_number(value):
        near = [value + 1, value - 1] if isinstance(value, int) else [value * 0.87 or 0.13]
        far = [
            value * 2,
            value // 2 if isinstance(value, int) else value / 1000,
            value * 100,
            value + 10**4,
            -value,
            0,
        ]
        yield from (("near", f"set to {other:g}", other) for other in near)
        yield from (("far", f"set to {other:g}", other) for other in far)
    elif isinstance(value, str):
        yield "far", "set to other text", f"{value}?"
    elif type(value) in (list, tuple, dict) and value:
        yield "near", "with its numbers moved a little", _jittered(value)
        for label, change in _far_changes():
            yield "far", label, altered(value, lambda _, number, change=change: change(number))  # type: ignore[misc]
        if not isinstance(value, dict):
            yield "far", "reversed", value[::-1]
            yield "far", "with a zero first", altered(value[:1], lambda _, number: number * 0) + value[1:]
            yield "far", "rotated", value[1:] + value[:1]
            yield "far", "with its first item repeated at the end", value[:-1] + value[:1]
            yield (
                "far",
                "with an outlier",
                value[:-1] + altered(value[-1:], lambda _, number: number * 1000 + 1000),
            )
        if not isinstance(value, tuple):
            yield "far", "emptied", type(value)()


def _far_changes() -> list[tuple[str, Callable[[Any], Any]]]:
    return [
        ("times 1000", lambda number: number * 1000),
        ("over 1000", lambda number: number / 1000),
        ("times 3", lambda number: number * 3),
        ("negated", lambda number: -number),
    ]


def _jittered(value: Any) -> Any:
    """Integers may be labels or counts, so they stay integers, and zeros and ones stay as they are."""
    chance = random.Random(0)
    if all(leaf in (0, 1) for _, leaf in leaves(plain(value), ())):
        return value

    def move(_: str, number: Any) -> Any:
        return number + chance.randrange(3) if isinstance(number, int) else number * chance.uniform(0.8, 1.0)

    return altered(value, move)


def _of_files(value: Any) -> Iterator[tuple[Kind, str, Any]]:
    first = next(iter(paths_in(value)), None)
    if first is None or not first.exists():
        return

    def holding(content: bytes | None) -> Any:
        path = Path(tempfile.mkdtemp(), first.name)
        if content is not None:
            path.write_bytes(content)
        return each_path(value, lambda each: path if each == first else each)

    yield "missing", "naming no file", holding(None)
    if first.is_file():
        yield "empty", "naming an empty file", holding(b"")
        yield "garbage", "naming a file of garbage", holding(GARBAGE)
        if first.stat().st_size < MAX_TEXT_BYTES and b"\0" not in (content := first.read_bytes()):
            for kind, label, lines in _of_lines(content.decode("latin-1").splitlines()):
                yield kind, label, holding("\n".join([*lines, ""]).encode("latin-1"))


def _of_lines(lines: list[str]) -> Iterator[tuple[Kind, str, list[str]]]:
    rows = [index for index, line in enumerate(lines) if NUMBER.search(line) and not line.startswith("#")]
    if not rows:
        return
    chance, last = random.Random(0), rows[-1]
    is_table = rows[0] > 0 and lines[0].count(",") == lines[last].count(",") > 0

    def rewritten(change: Callable[[Any], Any], column: int | None, where: list[int]) -> list[str]:
        chosen = set(where)
        return [
            _line_with(line, change, column) if index in chosen else line for index, line in enumerate(lines)
        ]

    def move(number: Any) -> Any:
        return number + chance.randrange(3) if isinstance(number, int) else number * chance.uniform(0.8, 1.0)

    for column in range(min(MAX_COLUMNS, len(NUMBER.findall(lines[last])))):
        where = f"in numeric column {column + 1}"
        yield "near", f"with the numbers {where} moved a little", rewritten(move, column, rows)
        yield (
            "far",
            f"with an outlier {where}",
            rewritten(lambda number: number * 1000 + 1000, column, [last]),
        )
        if is_table:
            yield "blank cell", f"with a blank {where}", rewritten(lambda _: "", column, [last])
        for label, change in _far_changes():
            yield "far", f"with the numbers {where} {label}", rewritten(change, column, rows)
    yield "far", "without its last row", lines[:last] + lines[last + 1 :]
    more = [lines[row] for row in rows[1:]] * (LONG // len(rows))
    yield "far", "with its rows repeated", lines[:last] + more + lines[last:]
    middle = rows[len(rows) // 2]
    yield (
        "bad cell",
        f"with text for the numbers of line {middle + 1}",
        rewritten(lambda _: "x?y", None, [middle]),
    )


def _line_with(line: str, change: Callable[[Any], Any], column: int | None) -> str:
    position = -1

    def replace(match: re.Match[str]) -> str:
        nonlocal position
        position += 1
        number = float(match[0]) if match[1] or match[2] else int(match[0])
        return str(change(number)) if column in (None, position) else match[0]

    return NUMBER.sub(replace, line)
