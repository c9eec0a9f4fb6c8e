"""Data frames and datasets."""

from dataclasses import replace

from claimtie.readers.code import learning, numeric, scoring, standard
from claimtie.readers.code.containers import collection, element, frame, listed, picked, subset
from claimtie.readers.code.machine import Call, Function
from claimtie.readers.code.values import (
    DRAWN,
    NOTHING,
    PLAIN,
    UNKNOWN,
    Box,
    Kind,
    Value,
    combine,
    computed,
    flat,
    join,
    mapping,
    measured,
    reference,
    sequence,
)


def stacked(call: Call) -> Value:
    parts = call.args[0] if len(call.args) == 1 or call.argument(0).boxes else sequence(call.args)
    if call.name == "concat" and element(parts).boxes:
        return element(parts)
    whole = flat(parts)
    if len(parts.boxes) == 1 and len(parts.boxes[0].fields) > 1 and whole.real is not None:
        blocks = [flat(block) for block in parts.boxes[0].values()]
        by_rows = (
            call.name != "hstack" and not call.keywords and len(blocks[0].rows) == 1 and _is_unsplit(whole)
        )
        copied = (
            by_rows
            and blocks[0].lineage & blocks[-1].lineage
            and (whole.has(*DRAWN) or len(blocks[-1].rows) > 1)
        )
        return measured([*(combine(blocks).real or ()), *[call.origin(Kind.FITTED, "copies")] * bool(copied)])
    return whole if whole is not NOTHING else UNKNOWN


def data_frame(call: Call) -> Value:
    data = call.argument(0, "data")
    return (
        reference(Box("frame", born=call.machine.steps))
        if data is NOTHING
        else frame(data, call.keywords.get("columns", NOTHING))
    )


def rows(call: Call) -> Value:
    table = call.argument(0)
    row = table if table.boxes else element(table)
    return collection(sequence([PLAIN, row]) if call.name == "iterrows" else row, standard.SIZE)


def dataset(call: Call) -> Value:
    if call.name == "TensorDataset":
        return collection(sequence(call.args), standard.SIZE)
    value = call.argument(0, "dataset")
    if any(box.shape == "object" for box in value.boxes):
        item = call.machine.apply(call.machine.attribute(value, "__getitem__"), [PLAIN], {}, call.node)
        return collection(item, standard.SIZE)
    rows = call.argument(1) if call.name == "Subset" else call.keywords.get("sampler")
    return subset(value, rows) if rows and value.real is not None else value


def some_rows(call: Call) -> Value:
    """sample, head, query, and drop where it drops rows."""
    table = call.argument(0)
    names_columns = "columns" in call.keywords or "axis" in call.keywords or flat(call.argument(1)).strings
    if table.real is None or (call.name in {"drop", "select"} and names_columns):
        return picked(table, (mark for box in table.boxes for mark in box.ranking))
    return subset(table, PLAIN, object())


def assign(call: Call) -> Value:
    table = call.args[0]
    if table.boxes:
        return Value(
            table.real,
            refs=tuple(
                replace(box, fields=box.fields | mapping(call.keywords).fields) for box in table.boxes
            ),
        )
    result = table.traced(table.real, table.made)
    added = {
        name: call.machine.apply(v, [table], {}, call.node)
        if any(isinstance(r, Function) for r in v.refs)
        else v
        for name, v in call.keywords.items()
    }
    result.columns = {**(table.columns or {}), **added}
    return result


def enriched(call: Call) -> Value:
    """merge, map and fillna. Statistics of a table's own rows, put back into it, are fitted on it."""
    table = call.args[0]
    given = [
        item for value in call.inputs[1:2] for item in (value, *(v for b in value.boxes for v in b.values()))
    ]
    wholes = [value.statistic[1] for value in given if value.statistic and value.real]
    marks = [
        call.origin(Kind.FITTED, "scaling")
        for whole in wholes[:1]
        if _is_unsplit(whole) and whole.rows == table.rows
    ]
    if call.name == "fillna" and any(flat(value).has(Kind.MODEL) for value in given):
        return combine([table, *given])
    if (
        "map" in call.name
        and table.real is not None
        and not table.has(Kind.DATA, Kind.MODEL)
        and len(call.args) > 2
    ):
        return mapped(replace(call, args=call.args[1:]))
    if (
        call.name == "map"
        and table.real is not None
        and table.has(Kind.DATA)
        and any(isinstance(r, Function) for r in call.argument(1).refs)
    ):
        added = call.machine.apply(call.argument(1), [element(table)], {}, call.node)
        columns = {
            str(key): value for box in added.boxes for key, value in box.fields.items() if box.shape == "dict"
        }
        if columns or added.has(Kind.MODEL):
            return assign(replace(call, keywords=columns)) if columns else flat(added)
    if call.name == "fillna" and flat(table).has(Kind.SCORE):
        return join([table, *given])
    if call.name == "fillna":
        return table.marked(*marks) if marks else table
    result = computed(call.inputs).marked(*marks)
    result.rows, result.columns = table.rows or result.rows, table.columns
    return result


def _is_unsplit(value: Value) -> bool:
    return not value.has(*learning.PARTS, Kind.MODEL, Kind.SCORE)


def transform(call: Call) -> Value:
    """A fitted transformer's method, or that of a grouped column, which takes a function or its name."""
    how = call.argument(1)
    if how.strings:
        result = numeric.reduction(replace(call, name=how.strings[0], args=call.args[:1]))
        return (
            result.marked(call.origin(Kind.FITTED, "scaling"))
            if _is_unsplit(result) and result.real and not result.refs
            else result
        )
    if any(isinstance(ref, Function) for ref in how.refs):
        return call.machine.apply(how, call.args[:1], {}, call.node)
    return learning.transform(call) if call.name == "transform" else computed(call.inputs)


def mapped(call: Call) -> Value:
    """map(function, items), and a pool's."""
    items = [element(arg) for arg in call.args[1:]]
    return collection(call.machine.apply(call.argument(0), items, {}, call.node))


def associated(call: Call) -> Value:
    """Correlations and tests over all rows, by which features may then be picked."""
    result, whole = computed(call.inputs), combine(call.args)
    if len(call.args) > 1 and whole.has(Kind.MODEL):
        return scoring.metric(call)
    unsplit = whole.has(Kind.DATA) and len(whole.rows) == 1 and _is_unsplit(whole)
    return result.marked(call.origin(Kind.FITTED, "ranking")) if unsplit else result


def aggregated(call: Call) -> Value:
    table = call.args[0]
    if table.boxes or table.real is None:
        return table
    result = table.traced(table.real, table.made)
    result.statistic = ("mean", table)
    return result


def pieces(call: Call) -> Value:
    """np.split"""
    whole = computed(call.args[:1]) if flat(call.argument(0)).real is None else flat(call.argument(0))
    cuts = listed(call.argument(1))
    if cuts is None:
        return collection(subset(whole, PLAIN, object()))
    return sequence(subset(whole, PLAIN, object()) for _ in range(len(cuts) + 1))
