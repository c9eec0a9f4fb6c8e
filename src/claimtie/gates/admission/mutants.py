"""Makes small wrong versions of a tool, of the kinds that slip into analysis code."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

from claimtie.gates.admission.candidate import TINY, Candidate, called

MAX_MUTANTS = 160
OPERATORS: dict[type[ast.AST], type[ast.operator]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.Add,
    ast.Pow: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
}
OPPOSITES: dict[type[ast.AST], type[ast.cmpop]] = {
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
LOOKALIKES = {
    "min": "max",
    "max": "min",
    "sin": "cos",
    "cos": "sin",
    "log": "log10",
    "log10": "log",
    "floor": "ceil",
}
REMOVABLE = ("abs", "fabs", "sqrt", "sorted", "exp", "radians", "degrees", "deg2rad", "rad2deg")
# Their arguments say how a figure looks or a number is shown, which no test should have to pin.
PRESENTATION = {
    *(
        "round",
        "print",
        "Figure",
        "figure",
        "subplots",
        "add_subplot",
        "savefig",
        "plot",
        "scatter",
        "errorbar",
    ),
    *(
        "hist",
        "bar",
        "text",
        "annotate",
        "legend",
        "grid",
        "axhline",
        "axvline",
        "fill",
        "fill_between",
        "set",
    ),
}


@dataclass(frozen=True)
class Change:
    node: ast.expr | ast.stmt
    replacement: ast.AST

    def request(self, candidate: Candidate) -> dict[str, object]:
        source = ast.unparse(copy.deepcopy(candidate.module, {id(self.node): self.replacement}))
        return {"source": source, "lines": sorted(statement_lines(candidate, self.node))}


def changes(candidate: Candidate, first: set[int]) -> list[Change]:
    """Those on the lines `first` lead. Any prefix of the rest is spread over the whole tool."""
    found = [
        Change(node, replacement)
        for node in candidate.nodes
        if isinstance(node, ast.expr | ast.stmt) and _computes(candidate, node)
        for replacement in _replacements(node)
    ]
    found.sort(key=lambda change: (change.node.lineno, change.node.col_offset))
    order = sorted(range(len(found)), key=lambda index: (found[index].node.lineno not in first, index % 7))
    return [found[index] for index in order[:MAX_MUTANTS]]


def statement_lines(candidate: Candidate, node: ast.AST) -> set[int]:
    """The lines of the statement that holds `node`, without the blocks under it."""
    statement = next(each for each in (node, *candidate.ancestors(node)) if isinstance(each, ast.stmt))
    block = getattr(statement, "body", None)
    last = block[0].lineno - 1 if block else statement.end_lineno or 0
    return {statement.lineno, *range(statement.lineno, last + 1)}


def _computes(candidate: Candidate, node: ast.AST) -> bool:
    around = list(candidate.ancestors(node))
    if any(isinstance(each, ast.arguments | ast.JoinedStr) for each in around) or candidate.only_guards(node):
        return False
    for inner, outer in zip([node, *around], around, strict=False):
        if inner in (getattr(outer, "annotation", None), getattr(outer, "returns", None)):
            return False
        is_rounded_value = (
            isinstance(outer, ast.Call) and called(outer) == "round" and inner in outer.args[:1]
        )
        if (called(outer) in PRESENTATION or called(outer).startswith("set_")) and not is_rounded_value:
            return False
    return True


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            yield ast.BinOp(left, OPERATORS[type(op)](), right)
            if isinstance(op, ast.Add | ast.Sub | ast.Mult | ast.Div):
                yield left
            if isinstance(op, ast.Mult):
                yield right
        case ast.AugAssign(target, op, value) if type(op) in OPERATORS:
            yield ast.AugAssign(target, OPERATORS[type(op)](), value)
        case ast.UnaryOp(ast.USub() | ast.Not() | ast.Invert(), operand):
            yield operand
        case ast.Compare(left, [op, *ops], rights) if type(op) in OPPOSITES:
            yield ast.Compare(left, [OPPOSITES[type(op)](), *ops], rights)
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield ast.Constant(value + 1)
        case ast.Constant(float(value)) if not 0 < abs(value) < TINY:
            yield ast.Constant(value * 1.5 or 1.0)
        case ast.Call(func, args, keywords):
            if called(node) in REMOVABLE and len(args) == 1:
                yield args[0]
            if other := LOOKALIKES.get(called(node)):
                renamed = (
                    ast.Attribute(func.value, other) if isinstance(func, ast.Attribute) else ast.Name(other)
                )
                yield ast.Call(renamed, args, keywords)
            if called(node) in ("atan2", "arctan2"):
                yield ast.Call(func, args[::-1], keywords)
