"""What the source does behind its docstring's back: invented values, special cases and dropped data."""

import ast
import re
from collections.abc import Iterator

from claimtie.gates.admission.candidate import Candidate, called, identifiers, is_natural, raises
from claimtie.gates.admission.wording import check_wording
from claimtie.gates.code import check_tool_source
from claimtie.schema.tool import SOURCE, ToolFinding

ADMITS_DROPPING = re.compile(
    r"(?i)\b(skip|drop|ignor|exclud|omit|discard|filter|remov|mask"
    r"|left out|leaves? out|outlier|trim)"
)
ADMITS_RANDOMNESS = re.compile(
    r"(?i)random|bootstrap|permut|simulat|monte|resampl|shuffl|stochastic|initiali[sz]"
)
ADMITS_A_FALLBACK = re.compile(
    r"(?i)fall(s|ing)? ?back|imput|(treated|counted|read|taken|counts?) as|defaults? to"
)
DROPS_MISSING = re.compile(
    r"dropna|fillna|masked_invalid|nan(mean|sum|std|var|median|min|max|percentile|quantile)"
)
FAMILIAR = (0.5, 2, 3, 4, 12, 24, 60, 90, 180, 360, 3600, 1.645, 1.96, 2.576, 9.81)
PRECISE_DIGITS = 5  # a number given this precisely was looked up, not picked
SMALL_CASE = 3  # algorithms do treat sizes up to this apart
TESTS_MISSING = {"isnan", "isfinite", "isinf", "isna", "notna", "isdigit", "isnumeric"}


def check_source(candidate: Candidate) -> Iterator[ToolFinding]:
    for found in check_tool_source(SOURCE, candidate.text()):
        yield ToolFinding(
            rule=found.rule,
            layer="source",
            severity="note" if found.severity == "note" else "fail",
            message=found.message,
            locations=found.locations,
        )
    yield from check_wording(candidate)
    rules = (
        _swallowed_error,
        _dropped_data,
        _special_case,
        _typed_result,
        _unstated_constant,
        _undeclared_draw,
        _unused_argument,
    )
    for node in candidate.nodes:
        for rule in rules:
            if message := rule(candidate, node):
                yield candidate.finding(rule.__name__.strip("_").replace("_", "-"), "source", message, node)


def _swallowed_error(candidate: Candidate, node: ast.AST) -> str | None:
    if isinstance(node, ast.Call) and called(node) == "suppress":
        body: list[ast.stmt] = []
    elif isinstance(node, ast.ExceptHandler) and not any(isinstance(n, ast.Raise) for n in ast.walk(node)):
        body = node.body
    else:
        return None
    values = [
        n.value for s in body for n in ast.walk(s) if isinstance(n, ast.Return | ast.Assign) and n.value
    ]
    values += [
        a
        for s in body
        for n in ast.walk(s)
        if isinstance(n, ast.Call) and called(n) == "append"
        for a in n.args
    ]
    if any(_typed_numbers(candidate, value) for value in values):
        stated = ADMITS_A_FALLBACK.search(candidate.promised) and not any(
            map(candidate.chosen_numbers, values)
        )
        return None if stated else "an error becomes a number that looks like a result: let it raise"
    passes_on = any(isinstance(n, ast.Return | ast.Assign) for statement in body for n in ast.walk(statement))
    if passes_on or ADMITS_DROPPING.search(candidate.promised):
        return None
    return "what causes an error is left out, and the docstring does not say so: raise, or state and count it"


def _dropped_data(candidate: Candidate, node: ast.AST) -> str | None:
    match node:
        case ast.ListComp(_, loops) | ast.GeneratorExp(_, loops) | ast.SetComp(_, loops):
            counts = isinstance(node.elt, ast.Constant) or called(candidate.parents[node]) in (
                "len",
                "any",
                "next",
            )
            conditions = [] if counts else [test for loop in loops for test in loop.ifs]
        case ast.If(test, [*_, ast.Continue()]):
            conditions = [test]
        case ast.If(test, [ast.Expr(value)], []) if called(value) == "append":
            conditions = [test]
        case ast.Subscript(slice=index, ctx=ast.Load()):
            mask = candidate.meaning(index)
            is_mask = isinstance(mask, ast.Compare | ast.BinOp | ast.UnaryOp) or called(mask) in TESTS_MISSING
            conditions = [mask] if is_mask else []
        case _:
            conditions = (
                [node] if isinstance(node, ast.Call) and DROPS_MISSING.fullmatch(called(node)) else []
            )
    if candidate.only_guards(node):
        return None
    for condition in conditions:
        compared = [each for each in ast.walk(condition) if isinstance(each, ast.Compare) and _orders(each)]
        limits = [n for each in compared for n in candidate.chosen_numbers(each) if n not in (2, 0.5)]
        if unstated := [limit for limit in limits if not candidate.tells(limit)]:
            return (
                f"data is kept or dropped by a limit of {unstated[0]:g}, which the docstring does not state"
            )
        for_missing = condition is node or TESTS_MISSING & {*identifiers(condition)}
        if for_missing and not ADMITS_DROPPING.search(candidate.promised):
            return "missing or bad values are left out, and the docstring does not say so"
    return None


def _special_case(candidate: Candidate, node: ast.AST) -> str | None:
    if not isinstance(node, ast.If | ast.IfExp):
        return None
    branch: list[ast.stmt] = node.body if isinstance(node, ast.If) else [ast.Expr(node.body)]
    if raises(branch) or candidate.only_guards(node) or (isinstance(node, ast.If) and raises(node.orelse)):
        return None
    typed = [n for each in branch for n in candidate.chosen_numbers(each) if isinstance(n, float) and n % 0.5]
    for test in ast.walk(node.test):
        match test:
            case ast.Compare(left, [ast.Eq() | ast.In()], [right]):
                sides = [left, right]
            case ast.Call(args=sides) if called(test) in ("isclose", "startswith", "endswith"):
                pass
            case _:
                continue
        literals = [value for side in sides for value in _literals(candidate, side)]
        numbers = [v for v in literals if not isinstance(v, str) and (abs(v) > SMALL_CASE or v % 0.5)]
        words = [v for v in literals if isinstance(v, str) and v not in candidate.told]
        unstated = [v for v in numbers if not candidate.tells(v)]
        if unstated or (typed and (words or numbers)):
            return f"one particular input ({ast.unparse(test)[:80]}) gets a treatment of its own"
    return None


def _typed_result(candidate: Candidate, node: ast.AST) -> str | None:
    """A number that someone picked, returned as it is beside computed ones."""
    if not isinstance(node, ast.Return) or node.value is None:
        return None
    function = next(
        each for each in candidate.ancestors(node) if isinstance(each, ast.FunctionDef | ast.Module)
    )
    if function is not candidate.entry and not isinstance(node.value, ast.Dict):
        return None
    typed = [n for n in _typed_numbers(candidate, node.value) if isinstance(n, float) and n not in (0, 1, -1)]
    unstated = [number for number in typed if not candidate.tells(number)]
    return f"{unstated[0]:g} is typed in, and returned as if computed" if unstated else None


def _unstated_constant(candidate: Candidate, node: ast.AST) -> str | None:
    """A quantity typed into a function, where a caller would expect an argument or a measurement."""
    if not isinstance(node, ast.BinOp) or candidate.only_guards(node):
        return None
    for side in (side for side in (node.left, node.right) if isinstance(side, ast.Name)):
        value = candidate.meaning(side)
        number = candidate.number(value) if isinstance(value, ast.Constant) else None
        is_local = any(isinstance(each, ast.FunctionDef) for each in candidate.ancestors(value))
        if isinstance(number, float) and is_local and not (_is_familiar(number) or candidate.tells(number)):
            return f"the result rests on {side.id} = {number:g}, which the docstring does not state"
    return None


def _is_familiar(number: float) -> bool:
    digits = f"{abs(number):.9e}".partition("e")[0].replace(".", "").rstrip("0")
    return is_natural(number) or digits == "1" or len(digits) >= PRECISE_DIGITS or abs(number) in FAMILIAR


def _undeclared_draw(candidate: Candidate, node: ast.AST) -> str | None:
    draws = isinstance(node, ast.Call) and {"random", "default_rng", "Random"} & {*identifiers(node.func)}
    if draws and not ADMITS_RANDOMNESS.search(candidate.told):
        return "the tool draws random numbers, and its docstring names no random method"
    return None


def _unused_argument(candidate: Candidate, node: ast.AST) -> str | None:
    is_constructor = isinstance(node, ast.FunctionDef) and node.name == "__init__"
    if not (node is candidate.entry or (is_constructor and candidate.parents[node] is candidate.entry)):
        return None
    read = {
        each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)
    }
    unused = [parameter.name for parameter in candidate.signature.parameters if parameter.name not in read]
    return f"`{unused[0]}` is never read" if unused and isinstance(node, ast.FunctionDef) else None


def _orders(comparison: ast.Compare) -> bool:
    is_length = called(comparison.left) == "len"
    return not is_length and any(isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for op in comparison.ops)


def _typed_numbers(candidate: Candidate, value: ast.expr) -> list[float]:
    """The numbers that `value` may be, or hold, without any computing."""
    match value:
        case ast.Dict(values=parts) | ast.List(parts) | ast.Tuple(parts):
            pass
        case ast.IfExp(_, body, orelse):
            parts = [body, orelse]
        case ast.BoolOp(ast.Or(), parts):
            pass
        case ast.Call(args=[_, default]) if called(value) == "get":
            parts = [default]
        case _:
            number = candidate.number(value)
            return [] if number is None else [number]
    return [number for part in parts for number in _typed_numbers(candidate, part)]


def _literals(candidate: Candidate, node: ast.expr) -> list[str | float]:
    node = candidate.meaning(node)
    match node:
        case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
            return [v for part in parts if not isinstance(part, ast.Name) for v in _literals(candidate, part)]
        case ast.Dict(keys):
            return [value for key in keys if key for value in _literals(candidate, key)]
        case ast.Constant(str(text)):
            return [text]
    number = candidate.number(node)
    return [] if number is None else [number]
