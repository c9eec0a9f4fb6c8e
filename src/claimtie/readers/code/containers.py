"""Reading from and writing to lists, dicts, data frames and text."""

import dataclasses
import re
from collections.abc import Iterable
from itertools import islice, product

from claimtie.readers.code.machine import Machine, things
from claimtie.readers.code.values import (
    DRAWN,
    HOLE,
    MAX_CONSTANTS,
    NONE,
    NOTHING,
    PLAIN,
    UNKNOWN,
    Box,
    Kind,
    Origin,
    Value,
    bounded,
    combine,
    computed,
    flat,
    join,
    measured,
    reference,
    steer,
    without,
)
from claimtie.readers.code.vocabulary import OUTPUTS, TESTING, TRAINING, VALIDATION, words

MAX_TEXT = 6000  # enough for a typed table or log
LABEL_CHARACTERS = 60
ROW = "row"
COLUMN = "\1"
"""Parts the name of an unlabelled value from its position in a comma-separated line."""
PERCENT = r"%[-+ #\d.]*[sdfgeri]"
BRACES = r"\{[^{}]*\}"
ANY_TEXT = Value(made=NONE, constants=(HOLE,))
PARTS = ((Kind.VALIDATION, VALIDATION), (Kind.TEST, TESTING), (Kind.TRAIN, TRAINING))


def split_named(text: str) -> Kind | None:
    """The part of a dataset that a file name, a key or an argument asks for."""
    named = [kind for kind, names in PARTS if words(text) & names]
    return named[0] if len(named) == 1 else None


def part(value: Value, key: object) -> Value:
    """A column of something measured or, for the key None, a row. The same key gives the same value."""
    if value.columns and key in value.columns:
        return value.columns[str(key)]
    if value.real is None:
        return value.traced(None, value.made) if value.made is not None and not value.refs else NOTHING
    if value is UNKNOWN:
        return value
    if value.parts is None:
        value.parts = {}
    if key not in value.parts:
        # The entries of an archive or a tuple need not share their rows, as a table's columns do.
        separate = key is not None and (isinstance(key, int) or things(value)) and len(value.rows) == 1
        origins, rows = set(value.real), ((value.rows, key),) if separate else value.rows
        if isinstance(key, str) and (kind := split_named(key)) and not value.has(Kind.MODEL, Kind.SCORE):
            origins |= {Origin(kind, read.file, read.line, key) for read in value.origins(Kind.DATA)}
            rows = ((rows, kind),)
        if key == "labels_":
            origins = {
                ref.fitted_at._replace(kind=Kind.MODEL) for ref in things(value) if ref.fitted_at
            } or origins
        if isinstance(key, str) and words(key) & OUTPUTS:
            origins = as_output(origins)
        found = value.parts[key] = measured(origins, rows)
        found.made = None if value.boxes else value.made
        if isinstance(key, int):
            found.columns, found.statistic = value.columns, value.statistic
        if key is None:
            found.lineage, found.rows, found.columns = value.lineage, (*rows, ROW), value.columns
    return value.parts[key]


def as_output(origins: Iterable[Origin]) -> set[Origin]:
    """A column or an array of stored predictions is model output, though no code here made it."""
    return {origin._replace(kind=Kind.MODEL) if origin.kind is Kind.DATA else origin for origin in origins}


def element(value: Value) -> Value:
    """Any item that a loop over the value yields."""
    items = [] if value.boxes and value.real is None else [part(value, None)]
    for box in value.boxes:
        if box.shape in {"dict", "frame"}:
            items += keys(box)
        else:
            items += [UNKNOWN] if box.shape == "object" else box.values()
    result = join(items)
    return UNKNOWN if result is NOTHING else result


def keys(box: Box) -> list[Value]:
    named = [Value(None, NONE, (key,), HOLE not in str(key)) for key in box.fields]
    return named if box.rest is NOTHING else [*named, ANY_TEXT]


def listed(value: Value) -> list[Value] | None:
    """The items one by one, where they are all known."""
    if len(value.refs) != 1 or value.real is not None or not value.boxes:
        return None
    box = value.boxes[0]
    if box.shape == "dict" and box.fields:
        return keys(box)
    return list(box.fields.values()) if box.shape == "list" and box.rest is NOTHING else None


def collection(item: Value, extent: Value = PLAIN, *, by_name: bool = False) -> Value:
    return reference(Box("list", rest=item, extent=extent, by_name=by_name))


def lookup(machine: Machine, value: Value, key: Value) -> Value:
    found = [_from_box(box, key) for box in value.boxes]
    machine.spend(len(found))
    names = flat(key)
    if value.real is not None:
        if key.known or (names.strings and names.real is None):
            found.append(part(value, key.constants[0] if key.known else names.constants))
        else:
            found.append(subset(value, key))
    elif value.strings and key.strings and not value.refs:
        # Text has no columns, so this is something that was not followed, such as a group of a frame.
        found.append(UNKNOWN)
    elif value.made is not None and not value.refs:
        by_data = names.real is not None or (names.has(*DRAWN) and value.has(*DRAWN))
        found.append(computed([value, key]) if by_data else Value(made=value.made, lineage=value.lineage))
    result = join(found)
    if value.boxes and not key.known and not key.refs:
        result = steer(result, key)
    return result


def subset(value: Value, index: Value, token: object = None) -> Value:
    """Some rows of a measured array. The index says which, and adds nothing to their content."""
    chooser = flat(index)
    if chooser.has(Kind.CLASS):
        return measured(without(chooser.real, Kind.CLASS))
    sides = chooser.origins(Kind.TRAIN, Kind.VALIDATION, Kind.TEST)
    marks = (
        chooser.origins(Kind.CHOSEN, Kind.LEAKED)
        + [o for o in chooser.origins(Kind.FITTED) if o.detail == "ranking"]
        + (
            []
            if len({side.kind for side in sides}) > 1 and value.has(Kind.TRAIN, Kind.VALIDATION, Kind.TEST)
            else sides
        )
    )
    marks += [mark for column in (value.columns or {}).values() for mark in column.origins(Kind.FITTED)]
    if value.has(Kind.TRAIN) and not value.has(Kind.MODEL):
        marks.append(Origin(Kind.SUBSET))
    result = measured([*without(value.real, Kind.SEEN), *marks], (*value.rows, token or index))
    result.lineage, result.made = value.lineage, None if value.refs or chooser.real else value.made
    result.columns = {
        name: subset(flat(column), index, token) if flat(column).real else column
        for name, column in (value.columns or {}).items()
    }
    return result


def covering(value: Value, rows: tuple[object, ...], depth: int = 2) -> Value:
    """A record of a list of data, as one of these rows."""
    if not value.boxes:
        return dataclasses.replace(value, rows=rows, parts=None) if value.real is not None else value
    if not depth or len(value.refs) > 1:
        return value
    box = value.boxes[0]
    fields = {key: covering(item, rows, depth - 1) for key, item in box.fields.items()}
    return reference(dataclasses.replace(box, fields=fields, rest=covering(box.rest, rows, depth - 1)))


def picked(item: Value, marks: Iterable[Origin]) -> Value:
    """An item, or a row with all of its fields, as chosen by a score."""
    chooser = Value(real=frozenset(marks))
    if not chooser.real:
        return item
    copies = tuple(
        dataclasses.replace(box, fields={k: steer(v, chooser) for k, v in box.fields.items()})
        for box in item.boxes
    )
    return Value(item.real, item.made, refs=copies) if copies else steer(item, chooser)


def _from_box(box: Box, key: Value) -> Value:
    if box.shape == "frame" and not (key.strings and key.exact):
        return picked(reference(box), box.ranking if key.known else flat(key).origins(Kind.CHOSEN))
    if box.ranking and key.known and box.shape == "list":
        return picked(join(box.values()), box.ranking)
    if box.shape == "text":
        return ANY_TEXT
    if box.shape == "object":
        return UNKNOWN
    if not key.exact:
        patterns = [text for text in key.strings if text.strip(HOLE)]
        fitting = [
            item for name, item in box.fields.items() if any(fits(text, str(name)) for text in patterns)
        ]
        return join(fitting or box.values())
    found = [box.fields[name] for name in key.constants if name in box.fields]
    if len(found) == len(key.constants):
        return join(found)
    if box.shape == "list":
        return join(box.values())
    loose = [item for name, item in box.fields.items() if any(fits(str(name), str(k)) for k in key.constants)]
    return join([*found, *loose, box.rest])


def fits(pattern: str, text: str) -> bool:
    """Whether a string with holes can be this text."""
    if HOLE not in pattern:
        return pattern == text
    first, *middle, last = pattern.split(HOLE)
    position = len(first)
    for piece in middle:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.startswith(first) and text.endswith(last) and position <= len(text) - len(last)


def store(machine: Machine, target: Value, key: Value, value: Value, *, replace: bool) -> None:
    value = machine.guarded(value)
    names = [name for name in key.constants if key.exact or str(name).strip(HOLE)]
    for box in target.boxes:
        note_growth(machine, box)
        if not names or (box.shape == "list" and not key.known):
            box.add(value)
            continue
        machine.spend(len(names))
        for name in names:
            box.put(name, value, replace=replace and key.known and len(target.refs) == 1)


def note_growth(machine: Machine, box: Box) -> None:
    """Record the loops and conditions that fill a container."""
    filling = [loop.item for loop in machine.loops if loop.began >= box.born]
    box.by_name |= any(_is_name(item) for item in filling)
    box.swept |= any(_is_setting(flat(item)) for item in filling)
    if box.extent is PLAIN and any(flat(item).real is not None for item in filling):
        box.extent = Value(real=NONE)
    if machine.condition is not PLAIN:
        box.extent = combine([box.extent, machine.condition])


def _is_setting(item: Value) -> bool:
    """Anything but a row of the data or the path of a file in it."""
    if item.real is None:
        return HOLE not in "".join(item.strings)
    return all(
        str(read.detail).endswith((".json", ".yaml", ".yml", ".toml")) for read in item.origins(Kind.DATA)
    ) and not item.has(Kind.TEST, Kind.MODEL, Kind.UNKNOWN)


def _is_name(item: Value) -> bool:
    first = item.boxes[0].fields.get(0, item) if item.boxes else item
    return first.real is None and any(HOLE not in name for name in first.strings)


def text(pieces: list[tuple[Value, str]]) -> Value:
    """Strings and values put together. Each comes with the name that it has in the code."""
    box, options, before, column = Box("text"), [], "", 0
    for piece, name in pieces:
        spelled = [str(item) for item in piece.constants if item is not None]
        if piece.strings and not piece.has(Kind.TYPED):
            for key, item in [field for inner in piece.boxes for field in inner.fields.items()][
                :MAX_CONSTANTS
            ]:
                box.put(key, item)
            column = (0 if "\n" in piece.strings[0] else column) + piece.strings[0].rpartition("\n")[
                2
            ].replace("\t", ",").count(",")
            before = (
                before + (piece.strings[0] if len(piece.strings) == 1 or HOLE in piece.strings[0] else HOLE)
            )[-LABEL_CHARACTERS:]
        else:
            label = re.split(r"[\n,;|]", before.replace(HOLE, " "))[-1].strip(" \t:=(")
            box.put(label if words(label) else f"{name}{COLUMN}{column}", piece)
            spelled, before = spelled if piece.exact and not piece.has(Kind.TYPED) else [], ""
        options.append(spelled or [HOLE])
    spellings = ["".join(choice)[:MAX_TEXT] for choice in islice(product(*options), MAX_CONSTANTS + 1)]
    if len(spellings) > MAX_CONSTANTS:
        spellings = ["".join(option[0] if len(option) == 1 else HOLE for option in options)[:MAX_TEXT]]
    exact = all(piece.exact for piece, _ in pieces) and not any(HOLE in one for one in spellings)
    content = combine(piece for piece, _ in pieces if not piece.refs)
    quoted = frozenset(origin for piece, _ in pieces for origin in piece.origins(Kind.QUOTED))
    made = bounded(quoted) if content.real is None or quoted else None
    return Value(content.real, made, tuple(spellings), exact, (box,) if box.fields else ())


def formatted(template: Value, values: list[Value], placeholder: str) -> Value:
    pieces: list[tuple[Value, str]] = []
    for index, piece in enumerate(re.split(placeholder, template.strings[0])):
        if index:
            pieces.append((values[index - 1] if index <= len(values) else PLAIN, ""))
        pieces.append((Value(None, template.made, (piece,), template.known), ""))
    return text(pieces)


def frame(data: Value, columns: Value) -> Value:
    """A data frame of rows or of columns, as one box with a field for each column."""
    box = Box("frame")
    names = [name.constants[0] for name in listed(columns) or [] if name.known]
    for source in data.boxes:
        rows = [row for item in source.values() for row in item.boxes if row.shape == "dict" or names]
        if source.shape != "list":
            box.fields |= source.fields
        for row in rows:
            for key, item in row.fields.items():
                column = (
                    item.marked(Origin(Kind.SWEPT))
                    if source.swept and not source.by_name and item.real
                    else item
                )
                box.put(names[key] if isinstance(key, int) and key < len(names) else key, column)
    return Value(data.real, refs=(box,)) if box.fields else data
