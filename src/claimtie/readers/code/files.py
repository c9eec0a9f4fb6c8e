"""What code writes and reads, and the link from a read back to the write."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from claimtie.readers.code.containers import (
    COLUMN,
    PERCENT,
    as_output,
    collection,
    fits,
    formatted,
    listed,
    split_named,
    text,
)
from claimtie.readers.code.machine import Call, Leaf, Machine, Thing, Write, things
from claimtie.readers.code.values import (
    HOLE,
    NONE,
    NOTHING,
    PLAIN,
    Box,
    Kind,
    Origin,
    Value,
    constant,
    flat,
    join,
    mapping,
    measured,
    reference,
)
from claimtie.readers.code.vocabulary import OUTPUTS, terms, words

MAX_LEAVES = 300
MAX_DEPTH = 6
BY_LINE = {"open", "reader", "DictReader", "readlines"}
HEADER = re.compile(r"[A-Za-z][\w @%-]*(?:[,\t][A-Za-z][\w @%-]*)+")
LABELS = terms("label labels true truth gt gold target targets y obs observed")
SHORTEST_STEM = 3  # "*.json" or "*_0.csv" could be any file


def base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def shared_folders(first: str, second: str) -> int:
    return sum(a == b for a, b in zip(first.split("/"), second.split("/"), strict=False))


def is_specific(path: str) -> bool:
    stem = base_name(path).rsplit(".", 1)[0]
    return HOLE not in stem or sum(character.isalpha() for character in stem) >= SHORTEST_STEM


def same_file(first: str, second: str) -> bool:
    """Whether two paths with holes can name one file, by their last two components."""
    ends = zip(*(reversed(path.replace("\\", "/").split("/")[-2:]) for path in (first, second)), strict=False)
    return all(fits(a, b) or fits(b, a) or {a, b} & {".", ".."} for a, b in ends)


def paths_of(value: Value) -> tuple[str, ...]:
    return tuple(path for thing in things(value) for path in thing.paths) or tuple(value.strings) or (HOLE,)


def open_file(call: Call) -> Value:
    paths = paths_of(call.argument(0, "file"))
    writing = any(set(mode) & set("wax") for mode in call.argument(1, "mode").strings)
    handle = reference(Thing("file", paths))
    if writing:
        return handle
    content = read(call)
    return Value(
        content.real,
        content.made,
        refs=(*handle.refs, *content.refs),
        lineage=content.lineage,
        rows=content.rows,
    )


def csv_writer(call: Call) -> Value:
    return reference(Thing("file", paths_of(call.argument(0))))


def read(call: Call) -> Value:
    if call.argument(0).has(Kind.QUOTED) and "\n" in "".join(call.argument(0).strings):
        return call.argument(0)
    paths = paths_of(call.argument(0, "path", "file", "root", "filepath_or_buffer"))
    configs = [
        content
        for file, (_, content) in call.machine.flow.settings.items()
        if any(HOLE not in base_name(path) and same_file(path, file) for path in paths)
    ]
    if len(configs) == 1 and call.name != "open":
        return _copied(configs[0], [], MAX_DEPTH, [MAX_LEAVES])
    origins = _origins_read(call, paths)
    writes = [
        write
        for path in paths
        if is_specific(path)
        for write in call.machine.stored.get(base_name(path)) or _loosely_stored(call.machine, path)
        if any(same_file(path, written) for written in write.paths)
    ][-MAX_DEPTH:]
    call.machine.spend(len(writes))
    if writes and not any(things(write.content) or _is_object(write.content) for write in writes):
        hops = [origins[0]._replace(kind=Kind.STORED), *(write.at for write in writes)]
        hops += [origin for origin in origins if origin.kind in {Kind.TRAIN, Kind.VALIDATION, Kind.TEST}]
        structured = call.name not in BY_LINE | {"read_csv", "loadtxt", "read", "read_text"}
        content = join(_loaded(write, hops, structured=structured) for write in writes)
        return collection(content, Value(real=NONE)) if call.name in BY_LINE and content.boxes else content
    predictions = all(
        path.endswith((".npy", ".nc", ".tif")) and words("/".join(path.split("/")[-2:])) & OUTPUTS
        for path in paths
    )
    labels = any(words(base_name(path)) & LABELS for path in paths)
    result = measured(as_output(origins) if predictions and not labels else origins)
    result.refs = (Thing(f"{call.module}.{call.name}"),) if call.name == "load" else ()
    return result


def _is_object(value: Value) -> bool:
    return any(box.shape == "object" for box in value.boxes)


def _loosely_stored(machine: Machine, path: str) -> list[Write]:
    name = base_name(path)
    machine.spend(len(machine.stored) // 10)
    return [w for key, writes in machine.stored.items() if fits(key, name) or fits(name, key) for w in writes]


def _loaded(write: Write, hops: list[Origin], *, structured: bool) -> Value:
    if not write.content.boxes or (structured and not write.content.strings):
        return _copied(write.content, hops, MAX_DEPTH, [MAX_LEAVES])
    columns = Box("frame")
    for leaf in write.leaves:
        columns.put(leaf.labels[-1] if leaf.labels else None, _copied(leaf.value, hops, 0, [1]))
    return reference(columns) if any(columns.fields) else join(columns.values())


def _copied(value: Value, hops: list[Origin], depth: int, allowance: list[int]) -> Value:
    allowance[0] -= 1
    if not value.boxes or value.strings or depth == 0 or allowance[0] < 0:
        return flat(value).marked(*hops) if value is not NOTHING else value
    copies = [
        Box(
            box.shape,
            {key: _copied(item, hops, depth - 1, allowance) for key, item in box.fields.items()},
            _copied(box.rest, hops, depth - 1, allowance),
            by_name=box.by_name,
        )
        for box in value.boxes
    ]
    return Value(value.real, refs=tuple(copies))


def _origins_read(call: Call, paths: tuple[str, ...]) -> list[Origin]:
    origins = [call.origin(Kind.DATA, path) for path in paths[:MAX_DEPTH]]
    call.machine.flow.reads += origins
    asked = [*(base_name(path) for path in paths), *call.keywords.get("split", NOTHING).strings]
    if call.keywords.get("train", NOTHING).known:
        asked.append("train" if call.keywords["train"].constants[0] else "test")
    # A hub's only split is often called "train", and is then split by hand.
    asked = asked[:-1] if call.name == "load_dataset" and "train" in asked[-1] else asked
    folders = [path.rpartition("/")[0].rpartition("/")[2] for path in paths]
    named = {kind: name for name in (*folders, *asked) if (kind := split_named(name))}
    return [*origins, *(call.origin(kind, name) for kind, name in named.items())]


def record(call: Call, paths: tuple[str, ...], content: Value, label: str = "") -> Value:
    machine = call.machine
    found = list(islice(leaves(content, (label,) if label else (), (), ()), MAX_LEAVES))
    machine.spend(len(found))
    for first_line in (one.partition("\n")[0] for one in content.strings):
        if HEADER.fullmatch(first_line):
            machine.headers.setdefault(paths, re.split("[,\t]", first_line))
    found = [_as_chosen(machine, _under_header(leaf, machine.headers.get(paths, []))) for leaf in found]
    at = call.origin(Kind.STORED)
    write = Write(at, paths, found, content, machine.script, tuple(machine.callers), machine.fallback)
    machine.flow.writes.append(write)
    for path in paths:
        if is_specific(path):
            machine.stored.setdefault(base_name(path), []).append(write)
    return PLAIN


def _as_chosen(machine: Machine, leaf: Leaf) -> Leaf:
    """A score on a test set that has already picked the weights or the settings."""
    marks = [
        machine.checkpoints[rows] for rows in leaf.value.origins(Kind.TEST) if rows in machine.checkpoints
    ]
    return (
        Leaf(leaf.labels, leaf.value.marked(*marks), leaf.beside)
        if marks and leaf.value.has(Kind.MODEL)
        else leaf
    )


def _under_header(leaf: Leaf, header: list[str]) -> Leaf:
    """An unlabelled value in a line of text takes its column's title, or else its name in the code."""
    labels = tuple(label for label in leaf.labels if COLUMN not in label)
    name, positional, column = "".join(leaf.labels[-1:]).rpartition(COLUMN)
    if positional and column.isdecimal() and int(column) < len(header):
        labels = (*labels, header[int(column)])
    elif positional and not labels:
        labels = (name,)
    return Leaf(labels, leaf.value, leaf.beside)


def leaves(
    value: Value, labels: tuple[str, ...], beside: tuple[str, ...], above: tuple[Box, ...]
) -> Iterator[Leaf]:
    if value.strings and value.boxes:
        yield Leaf(labels, Value(None, value.made or NONE, value.constants), beside)
    elif value.real is not None or value.made is not None or not value.boxes:
        yield Leaf(labels, value, beside)
    for name, column in value.columns.items() if value.columns and len(labels) < MAX_DEPTH else ():
        yield from leaves(column, (*labels, name), beside, above)
    for box in value.boxes:
        if box in above or len(above) >= MAX_DEPTH:
            continue
        names = [item.strings[0] for item in box.fields.values() if item.known and item.strings]
        row = (*beside, *names[:MAX_DEPTH], *value.strings[:1])
        for key, item in box.fields.items():
            yield from leaves(item, (*labels, key) if isinstance(key, str) else labels, row, (*above, box))
        if box.rest is not NOTHING:
            yield from leaves(box.rest, labels, row, (*above, box))


def name_of(node: ast.AST) -> str:
    """What the code calls a value, for one that is written with no label."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(slice=ast.Constant(value=str(key))):
            return key
        case ast.Call(args=[inner, *_]) | ast.Subscript(value=inner) | ast.BinOp(left=inner):
            return name_of(inner)
        case ast.Call(func=ast.Attribute(value=inner)):
            return name_of(inner)
    return ""


def _written_nodes(call: Call) -> list[ast.expr]:
    return call.node.args if isinstance(call.node, ast.Call) else []


def dump(call: Call) -> Value:
    """json.dump(content, file), and df.to_csv(file), whose object comes first too."""
    target = call.argument(1, "fp", "f", "file", "stream", "path_or_buf", "path", "buf")
    return call.argument(0) if target is NOTHING else record(call, paths_of(target), call.argument(0))


def save(call: Call) -> Value:
    if not call.module.startswith("numpy"):
        return dump(call)
    content = call.argument(1, "arr", "X")
    if call.name.startswith("savez"):
        content = reference(mapping(call.keywords))
    paths = paths_of(call.argument(0, "file", "fname"))
    suffix = {"save": ".npy", "savetxt": ""}.get(call.name, ".npz")
    paths = tuple(path if path.endswith((suffix, HOLE)) else path + suffix for path in paths)
    return record(call, paths, content, "" if content.boxes else base_name(paths[0]).rsplit(".", 1)[0])


def write(call: Call) -> Value:
    if call.args[0].boxes and not call.things and not call.args[0].strings:
        return dump(call)
    return record(call, paths_of(call.args[0]), call.argument(1))


def write_rows(call: Call) -> Value:
    rows = (
        [call.argument(1)]
        if call.name == "writerow"
        else [v for b in call.argument(1).boxes for v in b.values()]
    )
    for thing in call.things:
        for row in rows or [call.argument(1)]:
            cells = listed(row) or []
            if cells and not thing.header and all(cell.known and cell.strings for cell in cells):
                thing.header = [cell.strings[0] for cell in cells] if row.boxes[0].shape == "list" else []
                if thing.header:
                    continue
            labelled = [
                Box("dict", dict(zip(thing.header, box.fields.values(), strict=False)), box.rest)
                if box.shape == "list" and thing.header
                else box
                for box in row.boxes
            ]
            record(call, thing.paths, Value(row.real, row.made, refs=tuple(labelled)))
    return PLAIN


def show(call: Call) -> Value:
    """print, a logger, or an experiment tracker."""
    values = call.args if call.module else call.args[1:]
    paths = paths_of(call.keywords["file"]) if things(call.keywords.get("file", NOTHING)) else ()
    if len(values) > 1 and values[0].strings and "%" in values[0].strings[0]:
        return record(call, paths, formatted(values[0], values[1:], PERCENT))
    if len(values) == 1 and (values[0].strings or values[0].boxes):
        return record(call, paths, values[0])
    names = [name_of(node) for node in _written_nodes(call)] + [""] * len(values)
    gap = (call.keywords.get("sep") or constant(" "), "")
    return record(
        call, paths, text([piece for pair in zip(values, names, strict=False) for piece in (gap, pair)][1:])
    )
