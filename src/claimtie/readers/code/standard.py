"""Python's own functions, and the methods of its containers and strings."""

import ast
import posixpath
import re

from claimtie.readers.code import containers
from claimtie.readers.code.containers import ANY_TEXT, collection, element, listed, lookup, store, text
from claimtie.readers.code.files import name_of
from claimtie.readers.code.machine import Call, Class
from claimtie.readers.code.values import (
    HOLE,
    NONE,
    NOTHING,
    PLAIN,
    UNKNOWN,
    Box,
    Kind,
    Value,
    combine,
    computed,
    constant,
    flat,
    join,
    mapping,
    reference,
    sequence,
    steer,
)

SIZE = Value(real=NONE)
"""How many rows some data has: measured, but not the data itself."""


def length(call: Call) -> Value:
    value = call.argument(0)
    if (items := listed(value)) is not None and items:
        return constant(len(items))
    if value.boxes and value.real is None:
        return steer(PLAIN, combine(box.extent for box in value.boxes))
    if value.real is None:
        return PLAIN
    return steer(PLAIN, value if len(value.lineage) > 1 or value.has(Kind.CIRCULAR) else SIZE)


def counter(call: Call) -> Value:
    """range, arange and linspace. The detail of the origin is the length, where it is known."""
    bounds = [n for arg in call.args if arg.known for n in arg.constants if isinstance(n, int)]
    size: float | str = ""
    if call.name != "linspace" and 0 < len(bounds) == len(call.args) < 3:
        size = float(min(abs(bounds[-1] - (bounds[0] if len(bounds) == 2 else 0)), 10**9))
    count = Value(made=frozenset({call.origin(Kind.COUNTER, size)}))
    return collection(count) if call.name in {"range", "trange"} else count


def enumerated(call: Call) -> Value:
    index = Value(made=frozenset({call.origin(Kind.COUNTER)}))
    if items := listed(call.argument(0)):
        return sequence(sequence([index, item]) for item in items)
    return collection(sequence([index, element(call.argument(0))]), _extent(call.args))


def zipped(call: Call) -> Value:
    columns = [listed(arg) for arg in call.args]
    if call.name == "zip" and columns and all(columns):
        return sequence(sequence(row) for row in zip(*(column or [] for column in columns), strict=False))
    return collection(sequence(element(arg) for arg in call.args), _extent(call.args))


def _extent(values: list[Value]) -> Value:
    return SIZE if any(value.real is not None for value in values) else PLAIN


def as_list(call: Call) -> Value:
    value = call.argument(0)
    if value is NOTHING:
        return reference(Box("list", born=call.machine.steps))
    if any(box.shape == "dict" for box in value.boxes):
        items = listed(value)
        return sequence(items) if items else collection(element(value))
    return value


def as_dict(call: Call) -> Value:
    box = mapping(call.keywords)
    box.born = call.machine.steps
    source = call.argument(0)
    if call.name == "defaultdict":
        box.owner = source if source.refs else None
        return reference(box)
    if source.real is not None:
        return source
    for inner in source.boxes:
        if inner.shape != "list":
            box.fields |= inner.fields
            box.add(inner.rest)
            continue
        for pair in inner.values():
            key, value = (lookup(call.machine, pair, constant(index)) for index in (0, 1))
            store(call.machine, reference(box), key, value, replace=False)
    return reference(box)


def items(call: Call) -> Value:
    value = call.args[0]
    found: list[Value] = []
    for box in value.boxes:
        call.machine.spend(len(box.fields))
        pairs = zip(containers.keys(box), box.values(), strict=True)
        found += [{"items": sequence(pair), "keys": pair[0], "values": pair[1]}[call.name] for pair in pairs]
    if value.real is not None or not found:
        item = element(value) if value.real is not None else UNKNOWN
        found.append(sequence([ANY_TEXT, item]) if call.name == "items" else item)
    assigned = list((value.columns or {}).items())
    if call.name == "items":
        found += [sequence([constant(str(key)), item]) for key, item in assigned]
    certain = bool(assigned) or (
        len(value.refs) == 1 and value.real is None and any(b.fields for b in value.boxes)
    )
    result = sequence(found) if certain else collection(join(found), _extent([value]))
    result.boxes[0].by_name = any(box.by_name or len(box.fields) > 1 for box in value.boxes)
    result.boxes[0].swept = any(box.swept and not box.by_name for box in value.boxes)
    return result


def get(call: Call) -> Value:
    target, key, default = call.args[0], call.argument(1), call.argument(2, "default")
    if key is NOTHING:
        return element(target)
    found = lookup(call.machine, target, key)
    by_variable = (
        isinstance(call.node, ast.Call) and call.node.args and not isinstance(call.node.args[0], ast.Constant)
    )
    if by_variable and key.strings and found.real is None and found.has(Kind.TYPED):
        found = found.marked(call.origin(Kind.NAMED))
    if call.name == "setdefault" and not found.refs:
        store(call.machine, target, key, default, replace=False)
    present = key.known and target.boxes and all(key.constants[0] in box.fields for box in target.boxes)
    telling = (
        default.strings
        or default.has(Kind.MODEL)
        or any(isinstance(n, float) and n % 0.5 for n in default.constants)
    )
    if present or (target.real is not None and not telling):
        return found
    return join([found, default])


def append(call: Call) -> Value:
    machine = call.machine
    added = element(call.args[-1]) if call.name == "extend" and call.args[-1].boxes else call.args[-1]
    for box in call.args[0].boxes:
        containers.note_growth(machine, box)
        box.add(machine.guarded(added))
    return PLAIN


def update(call: Call) -> Value:
    for source in (*call.argument(1).boxes, mapping(call.keywords)):
        for key, value in zip(containers.keys(source), source.values(), strict=True):
            store(call.machine, call.args[0], key, value, replace=True)
    if call.argument(1).real is not None:
        store(call.machine, call.args[0], ANY_TEXT, element(call.args[1]), replace=False)
    return PLAIN


def duplicate(call: Call) -> Value:
    value = call.argument(0)
    if not value.boxes or len(value.boxes) < len(value.refs):
        return value
    copies = (Box(box.shape, dict(box.fields), box.rest, box.extent, box.owner) for box in value.boxes)
    return Value(value.real, value.made, refs=tuple(copies))


def attribute(call: Call) -> Value:
    """getattr. With a name that is not known, the result is not known either."""
    names = call.argument(1)
    if not (names.exact and names.strings):
        return UNKNOWN
    found = join(call.machine.attribute(call.argument(0), name) for name in names.strings)
    return (
        join([found, call.argument(2)])
        if found.real is not None and call.argument(2).has(Kind.TYPED)
        else found
    )


def joined_text(call: Call) -> Value:
    parts = listed(call.argument(1))
    if parts is None:
        return join([ANY_TEXT, *(item for box in call.argument(1).boxes for item in box.values())])
    return text([piece for item in parts for piece in ((call.args[0], ""), (item, ""))][1:])


def format_text(call: Call) -> Value:
    template = call.argument(0)
    if not template.strings:
        return template
    fields = re.findall(r"\{([^{}:!]*)[^{}]*\}", template.strings[0])
    positional = iter(call.args[1:])
    values = [call.keywords.get(name) or next(positional, PLAIN) for name in fields]
    return containers.formatted(template, values, containers.BRACES)


def as_text(call: Call) -> Value:
    value = call.argument(0)
    return value if value.strings or value.boxes else text([(value, name_of(call.node))])


def path(call: Call) -> Value:
    parts = [arg if arg.strings else ANY_TEXT for arg in call.args] or [ANY_TEXT]
    return text([piece for item in parts for piece in ((constant("/"), ""), (item, ""))][1:])


def renamed_path(call: Call) -> Value:
    """with_suffix, with_name and dirname."""
    ending = next(iter(call.argument(1).strings), HOLE)
    olds = call.argument(0).strings or [HOLE]
    if call.name == "with_suffix":
        paths = [posixpath.splitext(old)[0] + ending for old in olds]
    else:
        paths = [posixpath.dirname(old) or HOLE for old in olds]
    return Value(
        made=NONE, constants=tuple(f"{p}/{ending}" if call.name == "with_name" else p for p in paths)
    )


def matching_paths(call: Call) -> Value:
    patterns = tuple(re.sub(r"[*?]+", HOLE, pattern) for pattern in path(call).strings)
    return collection(Value(made=NONE, constants=patterns), SIZE)


def edited_text(call: Call) -> Value:
    value = call.argument(0)
    if value.real is not None or not value.strings:
        return computed(call.args) if value.real is not None else value
    if call.name in {"lower", "upper", "strip"}:
        return Value(None, value.made, tuple(getattr(old, call.name)() for old in value.strings), value.exact)
    return Value(made=flat(value).made, constants=(HOLE,), refs=value.refs)


def name_test(call: Call) -> Value:
    subject = call.argument(0)
    if subject.has(Kind.DATA, Kind.MODEL, Kind.COMPUTED):
        return computed(call.args)
    return Value(made=frozenset({call.origin(Kind.NAMED)}))


def add_option(call: Call) -> Value:
    flags = [flag for arg in call.args[1:] for flag in arg.strings]
    name = next(iter(call.keywords.get("dest", NOTHING).strings), max(flags, key=len, default=""))
    default = call.keywords.get("default", NOTHING)
    setting = frozenset({call.origin(Kind.SETTING)})
    usual = default.constants if default.constants != (None,) else ()
    if default.boxes:
        option = sequence(Value(None, setting, item.constants) for item in listed(default) or [PLAIN])
    else:
        option = Value(
            None,
            setting.union(default.origins(Kind.TYPED)),
            usual or tuple(element(call.keywords.get("choices", UNKNOWN)).strings),
        )
    call.machine.options[name.lstrip("-").replace("-", "_")] = option
    return PLAIN


def parse_options(call: Call) -> Value:
    options = reference(mapping(call.machine.options, "options"))
    return sequence([options, UNKNOWN]) if "known" in call.name else options


def record_type(call: Call) -> Value:
    """namedtuple"""
    fields = flat(call.argument(1)).strings
    return reference(Class("", {}, [], [], [name for text in fields for name in re.findall(r"\w+", text)]))


def environment(call: Call) -> Value:
    default = call.argument(1, "default")
    return Value(
        made=frozenset({call.origin(Kind.SETTING), *default.origins(Kind.TYPED)}),
        constants=default.constants or (HOLE,),
    )
