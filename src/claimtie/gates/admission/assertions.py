"""Assertions that cannot fail, and tests that put something else in the tool's place."""

import ast
from collections.abc import Iterator

from claimtie.gates.admission.candidate import Candidate, called, identifiers, same
from claimtie.schema.tool import TESTS, ToolFinding

CATCHES_FAILURES = {"AssertionError", "Exception", "BaseException"}
ANY_TOLERANCE = 0.5  # a relative tolerance from here on accepts half or double the right answer


def check_assertions(candidate: Candidate) -> Iterator[ToolFinding]:
    for node in ast.walk(candidate.tests):
        if message := _fault(candidate, node):
            yield candidate.finding("vacuous-test", "tests", message, node, file=TESTS)


def _fault(candidate: Candidate, node: ast.AST) -> str | None:
    match node:
        case ast.Assert(test) if _always_true(test):
            return "this assertion holds whatever the tool returns"
        case ast.Expr(value) if isinstance(value, ast.Compare) or called(value) in (
            "isclose",
            "allclose",
            "approx",
        ):
            return "this comparison is never asserted"
        case ast.Try(body, handlers) if any(isinstance(n, ast.Assert) for s in body for n in ast.walk(s)):
            swallowing = [h for h in handlers if not any(isinstance(n, ast.Raise) for n in ast.walk(h))]
            if any(h.type is None or CATCHES_FAILURES & {*identifiers(h.type)} for h in swallowing):
                return "a failure of this assertion is caught and ignored"
        case ast.Call(args=args) if called(node) == "suppress":
            if CATCHES_FAILURES & {name for argument in args for name in identifiers(argument)}:
                return "a failure in this block is ignored"
        case ast.keyword("rel" | "rtol" | "rel_tol", ast.Constant(int(size) | float(size))) if (
            size >= ANY_TOLERANCE
        ):
            return f"a tolerance of {size:.0%} accepts almost any answer"
        case ast.Call(args=args) if called(node) in ("setattr", "patch", "object"):
            targets = [str(arg.value) for arg in args[:2] if isinstance(arg, ast.Constant)]
            if any(target.rpartition(".")[2] == candidate.signature.name for target in targets):
                return "the test replaces the tool that it should test"
    return None


def _always_true(test: ast.expr) -> bool:
    match test:
        case ast.Constant(value):
            return bool(value)
        case ast.Tuple([_, *_]) | ast.List([_, *_]) | ast.GeneratorExp() | ast.Lambda():
            return True
        case ast.BoolOp(ast.Or(), values):
            return any(map(_always_true, values))
        case ast.Compare(left, [ast.Eq() | ast.LtE() | ast.GtE()], [right]):
            right = (
                right.args[0]
                if isinstance(right, ast.Call) and called(right) == "approx" and right.args
                else right
            )
            # Two calls with the same arguments are a test of repeatability.
            return same(left, right) and not any(map(called, ast.walk(left)))
    return False
