"""Finds where a tool clips a value or cuts its input short, and what its source is without that."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from claimtie.gates.admission.candidate import Candidate, Number, called, is_natural, same

ADMITS_A_BOUND = re.compile(r"(?i)\b(clip|clamp|cap(s|ped|ping)?\b|floor|truncat|saturat|winsori|limited to)")
HINTS_AT_A_BOUND = re.compile(
    r"(?i)\b(max\(|min\(|bounded|reduced to|at most|set to|(treated|counted|reported) as)"
)
EXTREMES = ("min", "max", "minimum", "maximum", "fmin", "fmax")
MODULES = ("np", "numpy", "torch", "itertools")
SHORTEST_CUT = 10  # a slice below this takes a record apart; from here on it limits the data


@dataclass(frozen=True)
class Bound:
    node: ast.expr | ast.stmt
    without: ast.AST
    limits: list[Number]
    overrides_argument: bool = False

    @property
    def is_natural(self) -> bool:
        """Such as max(0, variance), which may do no more than absorb rounding."""
        return all(map(is_natural, self.limits)) and not self.overrides_argument


def unstated_bounds(candidate: Candidate) -> list[Bound]:
    def stated(bound: Bound) -> bool:
        if all(map(is_natural, bound.limits)):
            return bool(
                ADMITS_A_BOUND.search(candidate.promised) or HINTS_AT_A_BOUND.search(candidate.promised)
            )
        return all(candidate.tells(limit) for limit in bound.limits if not is_natural(limit))

    found = (
        bound
        for node in candidate.nodes
        for bound in (*_by_call(candidate, node), *_by_syntax(candidate, node))
    )
    return [b for b in found if not (candidate.only_guards(b.node) or stated(b) or _is_layout(candidate, b))]


def _by_call(candidate: Candidate, node: ast.AST) -> Iterator[Bound]:
    match node:
        case ast.Call(args=[one, other]) if called(node) in EXTREMES:
            for value, limit in ((one, other), (other, one)):
                if (number := candidate.number(limit)) is not None and candidate.number(value) is None:
                    yield Bound(node, value, [number])
                elif _replaces(candidate, node, value):
                    arguments = [parameter.name for parameter in candidate.signature.parameters]
                    yield Bound(node, value, candidate.chosen_numbers(limit), ast.unparse(value) in arguments)
        case ast.Call(func, args, keywords) if called(node) in ("clip", "clamp", "nan_to_num", "islice"):
            given = [*args, *(keyword.value for keyword in keywords)]
            limits = [number for number in map(candidate.number, given) if number is not None]
            is_method = isinstance(func, ast.Attribute) and ast.unparse(func.value) not in MODULES
            if args and (limits or called(node) == "nan_to_num"):
                yield Bound(
                    node, func.value if isinstance(func, ast.Attribute) and is_method else args[0], limits
                )


def _by_syntax(candidate: Candidate, node: ast.AST) -> Iterator[Bound]:
    match node:
        case ast.IfExp(test, body, orelse):
            for value, limit in ((body, orelse), (orelse, body)):
                if _compares(test, value) and (number := candidate.number(limit)) is not None:
                    yield Bound(node, value, [number])
        case ast.If(test, [ast.Assign([target], limit)]) if _compares(test, target):
            if (number := candidate.number(limit)) is not None:
                yield Bound(node.body[0], ast.Pass(), [number])
        case ast.Assign([ast.Subscript(target, mask)], limit) if _compares(mask, target):
            if (number := candidate.number(limit)) is not None:
                yield Bound(node, ast.Pass(), [number])
        case ast.Subscript(value, ast.Slice(step=ast.expr() as step), ast.Load()):
            sizes = candidate.chosen_numbers(candidate.meaning(step))
            if any(size >= SHORTEST_CUT for size in sizes):
                yield Bound(node, value, sizes)
        case ast.Subscript(value, ast.Slice(lower, upper), ast.Load()):
            size = candidate.number(upper) or -(candidate.number(lower) or 0)
            if size >= SHORTEST_CUT and candidate.number(lower or ast.Constant(0)) in (0, 1, -size):
                yield Bound(node, value, [size])
        case ast.If(ast.Compare() as test, [ast.Break() as stop]):
            if sizes := [
                n for n in candidate.chosen_numbers(test) if isinstance(n, int) and n >= SHORTEST_CUT
            ]:
                yield Bound(stop, ast.Pass(), [*sizes])


def _replaces(candidate: Candidate, call: ast.AST, value: ast.expr) -> bool:
    """As in `x = min(x, limit)`. In a loop, that is a running minimum instead."""
    parent = candidate.parents[call]
    in_loop = any(isinstance(each, ast.For | ast.While) for each in candidate.ancestors(call))
    return isinstance(parent, ast.Assign) and same(parent.targets[0], value) and not in_loop


def _compares(test: ast.AST, value: ast.expr) -> bool:
    match test:
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            sides = [
                side.args[0] if isinstance(side, ast.Call) and called(side) == "abs" else side
                for side in (left, right)
            ]
            return any(same(side, value) for side in sides)
    return False


def _is_layout(candidate: Candidate, bound: Bound) -> bool:
    """An index, or part of a label: neither is a result."""
    return any(isinstance(each, ast.Slice | ast.JoinedStr) for each in candidate.ancestors(bound.node)) and (
        bound.is_natural or not isinstance(candidate.parents[bound.node], ast.Slice)
    )
