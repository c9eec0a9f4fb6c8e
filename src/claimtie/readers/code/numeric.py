"""Array functions: elementwise ones, statistics, and picking the best."""

import ast
from dataclasses import replace

from claimtie.readers.code import scoring
from claimtie.readers.code.arithmetic import EXTREMES, SPREADS, binary
from claimtie.readers.code.containers import ROW, element, lookup, picked
from claimtie.readers.code.machine import Call, Function
from claimtie.readers.code.values import (
    DRAWN,
    HOLE,
    NOTHING,
    PLAIN,
    Kind,
    Value,
    combine,
    computed,
    constant,
    flat,
    join,
    sequence,
    steer,
    without,
)

SMALLEST_FLOOR = 0.05  # a lower bound below this guards a division, and is no score


def elementwise(call: Call) -> Value:
    value = call.argument(0)
    if value.boxes and not call.module:
        return value
    result = combine(call.args or [PLAIN])
    if "nan" in call.keywords:
        return join([result, call.keywords["nan"]])
    if result.real is None and call.name in {"square", "abs"} and result.has(Kind.SAMPLE):
        return computed([result])
    if call.name in {"square", "abs"} and result.real:
        result.real = without(result.real, Kind.ADJUSTED)
    result.statistic = value.statistic
    return result


def reduction(call: Call) -> Value:
    whole = call.argument(0)
    if any(box.shape == "frame" for box in whole.boxes):
        return whole
    if call.module and call.name in {"max", "min"} and len(call.args) > 1:
        result = combine(call.args) if call.module != "torch" else combine(call.args[:1])
        result.statistic = next((arg.statistic for arg in call.args if arg.statistic), None)
        counts = [n for arg in call.args if arg.known for n in arg.constants if isinstance(n, int)]
        if len(counts) == len(call.args):
            return constant(min(counts) if call.name == "min" else max(counts))
        floors = [
            arg
            for arg in call.args
            if arg.exact
            and any(
                isinstance(o.detail, float) and o.detail > SMALLEST_FLOOR for o in arg.origins(Kind.TYPED)
            )
        ]
        if floors and result.has(Kind.SCORE):
            return join([result, *floors])
        if call.machine.loops and _keeps_the_best(call):
            return result.marked(*scoring.chosen(call.machine, call.node, result, call.name))
        return result
    content = flat(whole)
    across_methods = any(box.by_name or (len(box.fields) > 1 and not box.swept) for box in whole.boxes)
    marks = []
    if call.name in {"max", "min", "amax", "nanmax"} and (across_settings(whole) or _scores_each(call)):
        marks = scoring.chosen(call.machine, call.node, ranked(call), call.name)
    if "key" in call.keywords:
        return picked(element(whole), marks)
    result = combine([content])
    for box in whole.boxes:
        result = steer(result, box.extent) if not result.has(Kind.TYPED, *DRAWN) else result
    if call.name in {"mean", "sum", "average", "nanmean"} and content.real and len(content.lineage) > 1:
        marks.append(call.origin(Kind.SCORE))
    if call.name in {"mean", "average", "nanmean", "median"}:
        marks += [
            o._replace(detail="pooled") for o in content.origins(Kind.SELF_SCALED) if o.detail == "data"
        ]
    result = result.marked(*marks)
    if call.name in EXTREMES | SPREADS | {"min"} and not across_methods:
        axis = call.argument(1, "axis", "dim")
        by_row = (
            axis is not NOTHING and axis.constants != (0,) and call.name not in {"percentile", "quantile"}
        )
        result.statistic = (call.name, replace(content, rows=(*content.rows, ROW)) if by_row else content)
    return result


def _keeps_the_best(call: Call) -> bool:
    """max(best, score) does, and max(0, score) only clips."""
    args = call.node.args if isinstance(call.node, ast.Call) else []
    carried = any(arg.made is not None or arg.has(Kind.CHOSEN) for arg in call.args)
    return call.module == "builtins" and carried and not any(isinstance(arg, ast.Constant) for arg in args)


def _scores_each(call: Call) -> bool:
    """max(models, key=score) scores candidates in order to pick one."""
    return (
        "key" in call.keywords
        and not flat(call.argument(0)).has(Kind.SCORE)
        and not flat(call.argument(0)).strings
    )


def across_settings(whole: Value) -> bool:
    """Naming the best of several reported methods selects nothing."""
    keys = [key for box in whole.boxes for key in box.fields]
    listed_settings = flat(whole).real is None
    swept = listed_settings or whole.has(Kind.SWEPT) or any(box.swept for box in whole.boxes)
    return swept and not any(isinstance(key, str) and HOLE not in key for key in keys)


def ranked(call: Call) -> Value:
    """The numbers by which max, min or sorted ranks."""
    key = call.keywords.get("key", NOTHING)
    if any(isinstance(ref, Function) for ref in key.refs):
        return flat(call.machine.apply(key, [element(call.argument(0))], {}, call.node))
    if key is not NOTHING:
        return flat(call.argument(0))
    first = element(call.argument(0))
    leading = [box.fields[0] for box in first.boxes if 0 in box.fields]
    return flat(join(leading) if leading else call.argument(0))


def position(call: Call) -> Value:
    """argmax and the like."""
    whole = call.argument(0)
    content = flat(whole)
    if content.real is not None and not content.has(Kind.SCORE):
        classes = [call.origin(Kind.CLASS)] if content.has(Kind.MODEL) else []
        decision = combine([content])
        return decision.traced(without(content.real, Kind.CIRCULAR), decision.made).marked(*classes)
    marks = scoring.chosen(call.machine, call.node, content, call.name) if across_settings(whole) else []
    return computed([whole]).marked(*marks)


def where(call: Call) -> Value:
    if len(call.args) < 3:
        return computed(call.args)
    if any(flat(arg).real is not None for arg in call.args[1:]):
        return steer(combine(call.args[1:]), flat(call.args[0]))
    return combine(call.args)


OPERATORS = {
    "div": ast.Div(),
    "divide": ast.Div(),
    "mul": ast.Mult(),
    "multiply": ast.Mult(),
    "sub": ast.Sub(),
    "subtract": ast.Sub(),
    "intersection": ast.BitAnd(),
}


def operator(call: Call) -> Value:
    """An operator spelled as a function."""
    if call.module == "re" or len(call.args) < 2:
        return computed(call.inputs)
    return binary(call.machine, call.node, OPERATORS[call.name], call.args[0], call.args[1])


def ordered(call: Call) -> Value:
    """Sorting picks nothing, until an end is taken."""
    whole = call.argument(0)
    if call.name in {"sorted", "sort"}:
        scores = ranked(call) if across_settings(whole) else PLAIN
    else:
        scores = flat(
            lookup(
                call.machine,
                whole,
                flat(call.keywords.get("by") or call.argument(max(len(call.args) - 1, 0))),
            )
        )
        scores = scores if scores.has(Kind.SWEPT) else PLAIN
    marks = tuple(scoring.chosen(call.machine, call.node, scores))
    if not marks or not whole.boxes:
        return whole
    if call.name == "sort":
        for box in whole.boxes:
            box.ranking = marks
    if call.name in {"nlargest", "nsmallest"}:
        return picked(whole, marks)
    return Value(refs=tuple(replace(box, ranking=marks) for box in whole.boxes))


def extremes(call: Call) -> Value:
    return sequence(reduction(replace(call, name=name)) for name in ("min", "max"))


def optimised(call: Call) -> Value:
    """A search over settings picks by whatever its objective scores."""
    objective = next((arg for arg in call.inputs if any(isinstance(ref, Function) for ref in arg.refs)), None)
    if objective is None:
        return computed(call.inputs)
    scores = flat(call.machine.apply(objective, [computed([PLAIN])], {}, call.node))
    for mark in scoring.chosen(call.machine, call.node, scores):
        call.machine.checkpoints |= dict.fromkeys(scores.origins(Kind.TEST), mark)
    return computed([scores])


def norm(call: Call) -> Value:
    result = computed(call.args[:1])
    result.statistic = ("norm", flat(call.argument(0)))
    return result
