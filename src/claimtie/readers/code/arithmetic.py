"""Operators, and what they reveal: a score moved by a constant, or scaled by its own maximum."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from claimtie.readers.code.containers import PERCENT, collection, element, formatted, listed, text
from claimtie.readers.code.machine import Machine
from claimtie.readers.code.scoring import compared, is_labelled
from claimtie.readers.code.values import (
    DRAWN,
    HOLE,
    NONE,
    PLAIN,
    Kind,
    Origin,
    Value,
    combine,
    computed,
    constant,
    flat,
    join,
    sequence,
    without,
)

FOLDED: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}
LARGEST_FOLDED = 1e12
CONVERSIONS = {
    0.5,
    0.01,
    0.001,
    1.96,
    1.645,
    2.576,
    2.58,
    0.25,
    3.6,
    1.4826,
    0.6745,
    2.776,
    4.303,
    2.262,
    2.355,
}
"""Factors of units, halves and confidence intervals, which pad nothing."""
LARGEST_FACTOR = 20
SMALLEST_PADDING = 0.002  # anything less guards a division or a logarithm
EXTREMES = {"max", "amax", "nanmax", "ptp", "percentile", "quantile"}
SPREADS = {"mean", "nanmean", "median", "average", "std", "nanstd", "var", "norm"}


def binary(machine: Machine, node: ast.expr | ast.stmt, op: ast.operator, left: Value, right: Value) -> Value:
    if (assembled := _assembled(op, left, right)) is not None:
        return assembled
    left, right = flat(left), flat(right)
    if isinstance(op, ast.MatMult) or _simulates(op, left, right):
        return computed([left, right])
    result = combine([left, right])
    if result.real is None:
        return _folded(op, left, right, result)
    if left.real and right.real and not (left.statistic or right.statistic):
        result.real = frozenset(
            o for o in result.real if o.kind is not Kind.SELF_SCALED or o.detail != "data"
        )
    if isinstance(op, ast.Div):
        result = result.marked(*_scaling(machine, node, left, right))
    if isinstance(op, ast.Div) and _is_share(left, right):
        result = result.marked(machine.origin(Kind.SCORE, node))
    if left.real is not None and right.real is not None:
        return _both_measured(machine, node, op, (left, right), result)
    score, amount = (left, right) if left.real is not None else (right, left)
    machine.flow.inputs.update(amount.origins(Kind.TYPED))
    result.statistic = score.statistic
    return result.marked(*_adjustment(machine, node, op, score, amount))


def _both_measured(
    machine: Machine,
    node: ast.expr | ast.stmt,
    op: ast.operator,
    operands: tuple[Value, Value],
    result: Value,
) -> Value:
    left, right = operands
    if not isinstance(op, ast.Div):
        result.real = frozenset(
            o for o in result.real or () if not (o.kind is Kind.ADJUSTED and str(o.detail).startswith("raw"))
        )
    if not (isinstance(op, ast.Add | ast.Div) and not (left.has(Kind.SCORE) and right.has(Kind.SCORE))):
        result.real = without(result.real, Kind.ADJUSTED)
    if isinstance(op, ast.Add) and left.lineage & right.lineage and not left.has(Kind.CIRCULAR):
        # a + k * (b - a) blends two outputs, and scores neither.
        result.real = without(result.real, Kind.CIRCULAR)
    if isinstance(op, ast.Sub) and (is_labelled(left) or is_labelled(right)):
        result.real = without(result.real, Kind.CIRCULAR)
    if isinstance(op, ast.Sub) and left.statistic and right.statistic:
        result.statistic = left.statistic
    if isinstance(op, ast.Add | ast.Sub) and _adds_own_share(node, left, right):
        result = result.marked(
            machine.origin(Kind.ADJUSTED, node, "name" if result.has(Kind.NAMED) else "constant")
        )
    overlaps = isinstance(op, ast.BitAnd) or (left.has(Kind.MASK) and right.has(Kind.MASK))
    if isinstance(op, ast.Sub) or (overlaps and not _is_interval(node)):
        result = result.marked(*compared(machine, node, left, right, ordered=False))
    return result


def _is_interval(node: ast.AST) -> bool:
    """(p > low) & (p <= high) selects rows, and compares nothing."""
    sides = [getattr(node, side, None) for side in ("left", "right")]
    subjects = [ast.dump(side.left) for side in sides if isinstance(side, ast.Compare)]
    return len(subjects) == 2 and subjects[0] == subjects[1]


def _adds_own_share(node: ast.AST, left: Value, right: Value) -> bool:
    """score - 0.1 * score"""
    if not left.has(Kind.SCORE) or left.lineage != right.lineage or not left.lineage or right.statistic:
        return False
    product = getattr(node, "right", None) or getattr(node, "value", None)
    while isinstance(product, ast.BinOp) and isinstance(product.op, ast.Mult):
        if isinstance(product.left, ast.Constant) and isinstance(product.left.value, float):
            return SMALLEST_PADDING <= product.left.value < 0.5
        product = product.left
    return False


def _is_share(top: Value, bottom: Value) -> bool:
    """A count of cases that met a condition, over a total."""
    counted = top.has(Kind.STEERED) and top.has(Kind.MODEL, Kind.DATA, Kind.COMPUTED) and not top.lineage
    return counted and not bottom.statistic


def _assembled(op: ast.operator, left: Value, right: Value) -> Value | None:
    """Operators on strings, paths and lists."""
    if left.strings or right.strings:
        if isinstance(op, ast.Add):
            return text([(left, ""), (right, "")])
        if isinstance(op, ast.Div):
            return text([(left, ""), (constant("/"), ""), (right, "")])
        if isinstance(op, ast.Mod) and left.strings:
            return formatted(left, listed(right) or [right], PERCENT)
        if isinstance(op, ast.Mult):
            return Value(made=NONE, constants=(HOLE,))
    if isinstance(op, ast.Add) and left.boxes and right.boxes:
        first, second = listed(left), listed(right)
        if first is not None and second is not None:
            return sequence([*first, *second])
        return collection(join([element(left), element(right)]))
    return join([left, right]) if isinstance(op, ast.BitOr) and left.boxes else None


def _simulates(op: ast.operator, left: Value, right: Value) -> bool:
    """Whether draws are worked on as data, as in a Monte Carlo study, and not just shifted and scaled."""
    if left.real is not None or right.real is not None or isinstance(op, ast.Add):
        return False
    if isinstance(op, ast.Pow):
        return left.has(*DRAWN)
    first, second = set(left.origins(*DRAWN)), set(right.origins(*DRAWN))
    return bool(first & second) or (left.has(Kind.SAMPLE) and right.has(Kind.SAMPLE))


def _folded(op: ast.operator, left: Value, right: Value, result: Value) -> Value:
    if left.exact and right.known and type(op) in FOLDED:
        try:
            numbers = tuple(FOLDED[type(op)](item, right.constants[0]) for item in left.constants)
            if all(abs(number) < LARGEST_FOLDED for number in numbers):
                result.constants, result.exact = numbers, True
        except (TypeError, ArithmeticError):
            return result
    return result


def _adjustment(
    machine: Machine, node: ast.expr | ast.stmt, op: ast.operator, score: Value, amount: Value
) -> list[Origin]:
    if not isinstance(op, ast.Add | ast.Sub | ast.Mult | ast.Div):
        return []
    if isinstance(op, ast.Div) and not amount.exact:
        return []
    names = [*amount.origins(Kind.NAMED), *machine.condition.origins(Kind.NAMED)]
    additive = isinstance(op, ast.Add | ast.Sub)
    typed = [
        o for o in amount.origins(Kind.TYPED) if isinstance(o.detail, float) and _pads(o.detail, additive)
    ]
    if amount.known and isinstance(amount.constants[0], float):
        typed = amount.origins(Kind.TYPED) if _pads(amount.constants[0], additive) else []
    if names and additive and score.has(Kind.SCORE):
        typed = typed or [o for o in amount.origins(Kind.TYPED) if isinstance(o.detail, int)]
    if amount.exact and not any(amount.constants):
        return []
    if not typed and not (amount.has(Kind.DRAW) and (additive or amount.has(Kind.TYPED))):
        return []
    how = "name" if names else "draw" if amount.has(Kind.DRAW) else "constant"
    if not score.has(Kind.SCORE) and not score.statistic:
        return (
            [machine.origin(Kind.ADJUSTED, node, "raw by name" if names and additive else "raw")]
            if typed and not amount.has(*DRAWN)
            else []
        )
    causes = [Origin(Kind.ADJUSTED, cause.file, cause.line, "cause") for cause in (*names, *typed)]
    return [machine.origin(Kind.ADJUSTED, node, how), *causes]


def _pads(number: float, additive: bool) -> bool:
    size = abs(number)
    if additive:
        return SMALLEST_PADDING <= size < 50
    return (
        0.3 < size < LARGEST_FACTOR
        and size % 1 != 0
        and size not in CONVERSIONS
        and not math.isclose(size, math.log(2), rel_tol=0.01)
    )


def _scaling(machine: Machine, node: ast.expr | ast.stmt, top: Value, bottom: Value) -> list[Origin]:
    """The detail says what is scaled: a "score", the "output" before it is scored, or stored "data"."""
    for scale, scaled in ((bottom, top), (top, bottom)):
        if (
            scale.statistic
            and _is_output(scale.statistic[1])
            and scaled.has(Kind.DATA)
            and scaled.has(Kind.MODEL)
        ):
            return (
                [machine.origin(Kind.SELF_SCALED, node, "score")]
                if scale is bottom or scale.statistic[0] in EXTREMES
                else []
            )
    if bottom.statistic is None:
        return []
    name, whole = bottom.statistic
    if not top.lineage & whole.lineage or name == "norm" or (top.statistic and name in SPREADS):
        return []
    if whole.has(Kind.SCORE) or (
        top.statistic and top.statistic[0] in SPREADS and top.lineage <= whole.lineage
    ):
        return [
            machine.origin(Kind.SELF_SCALED, node, "score" if whole.has(Kind.SCORE, Kind.MODEL) else "pooled")
        ]
    if whole.has(Kind.MODEL):
        return [machine.origin(Kind.SELF_SCALED, node, "output")] if name in EXTREMES else []
    fitted = [machine.origin(Kind.FITTED, node, "scaling")] if len(whole.rows) == 1 else []
    own = name in {*EXTREMES, "std"} and top.lineage <= whole.lineage
    return [*fitted, machine.origin(Kind.SELF_SCALED, node, "data")] if own else fitted


def _is_output(value: Value) -> bool:
    return value.has(Kind.MODEL) and not value.has(Kind.DATA, Kind.SCORE)


def comparison(machine: Machine, node: ast.Compare, left: Value, right: Value) -> Value:
    op = node.ops[0]
    if isinstance(op, ast.Is | ast.IsNot):
        decided = left.known and right.known
        return constant((left.constants == right.constants) == isinstance(op, ast.Is)) if decided else PLAIN
    if isinstance(op, ast.In | ast.NotIn) and any(box.shape != "list" for box in right.boxes):
        return PLAIN
    first, second = flat(left), flat(right)
    if (first.exact and first.strings) or (second.exact and second.strings):
        return _name_test(machine, node, first, second)
    if first.real is None and second.real is None and first.has(*DRAWN) and second.has(*DRAWN):
        return equality(machine, node, first, second) if isinstance(op, ast.Eq) else computed([first, second])
    result = combine([first, second])
    if result.real is None:
        return result
    machine.flow.inputs.update(
        result.origins(Kind.TYPED), first.origins(Kind.TYPED), second.origins(Kind.TYPED)
    )
    result.real, result.made = without(result.real, Kind.ADJUSTED, Kind.SELF_SCALED, Kind.CLASS), None
    if second.constants == (0,):
        # The sign of a difference between two outputs is a decision, and no error.
        result.real = without(result.real, Kind.CIRCULAR)
    if isinstance(op, ast.Eq | ast.NotEq | ast.In):
        return equality(machine, node, first, second)
    return result.marked(Origin(Kind.MASK)) if _is_output(result) else result


def equality(machine: Machine, node: ast.expr, first: Value, second: Value) -> Value:
    """Whether outputs equal their references: the start of a score."""
    marks = compared(machine, node, first, second, ordered=False)
    if first.has(Kind.MODEL) != second.has(Kind.MODEL) and not (first.exact or second.exact):
        marks.append(machine.origin(Kind.SCORE, node))
    both = combine([first, second])
    if both.real is None:
        return computed([both]).marked(*marks)
    return both.traced(without(both.real, Kind.ADJUSTED, Kind.SELF_SCALED, Kind.CLASS).union(marks), None)


def _name_test(machine: Machine, node: ast.Compare, left: Value, right: Value) -> Value:
    if "__main__" in right.constants:
        return constant((left.constants == right.constants) == isinstance(node.ops[0], ast.Eq))
    named = machine.origin(Kind.NAMED, node)
    operands = combine([left, right])
    is_field = operands.real is not None and not isinstance(node.left, ast.Name)
    if is_field or operands.has(Kind.MODEL, Kind.COMPUTED, Kind.DATA):
        return Value(operands.real).marked(named)
    if (
        left.known
        and right.known
        and isinstance(node.ops[0], ast.Eq | ast.NotEq)
        and not operands.has(*DRAWN)
    ):
        equal = left.constants == right.constants
        return constant(equal == isinstance(node.ops[0], ast.Eq), frozenset({named}))
    return Value(made=frozenset({named, *operands.origins(*DRAWN)}))
