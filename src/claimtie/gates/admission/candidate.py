"""A tool's source as the gates see it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source

from claimtie.readers.signature import parse, read_signature
from claimtie.schema.finding import Location, Severity
from claimtie.schema.tool import SOURCE, TESTS, Layer, Signature, Tool, ToolFinding

Number = int | float
NATURAL = (0, 1, -1)
"""Numbers that mathematics brings in by itself, as do those below TINY, which only guard against rounding."""
TINY = 1e-6
WRITTEN_NUMBER = re.compile(r"(\d+(?:[,_]\d{3})*(?:\.\d+)?(?:[eE][-+]?\d+)?)( ?%|(?:th)? ?per ?cent)?")
RANDOMNESS = re.compile(r"\b(random|default_rng|RandomState|secrets)\b")


@dataclass(frozen=True)
class Candidate:
    tool: Tool

    @cached_property
    def module(self) -> ast.Module:
        return parse(self.tool)

    @cached_property
    def tests(self) -> ast.Module:
        return parse(self.tool, TESTS)

    @cached_property
    def signature(self) -> Signature:
        return read_signature(self.tool)

    @cached_property
    def entry(self) -> ast.FunctionDef | ast.ClassDef:
        definitions = (node for node in self.module.body if isinstance(node, ast.FunctionDef | ast.ClassDef))
        return next(node for node in definitions if node.name == self.signature.name)

    @cached_property
    def told(self) -> str:
        """What a caller is told: the public docstrings and the signature."""
        return f"{ast.get_docstring(self.module) or ''}\n{self.signature.stub}"

    @cached_property
    def promised(self) -> str:
        """The same without the sentences on errors, which admit to no handling of bad input."""
        sentences = re.split(r"(?<=[.;])\s+|\n\s*\n", self.told)
        denial = re.compile(
            r"(?i)\b(nothing|never|not|no \w+( \w+)? (is|are)|rather than|instead of)\b.{0,30}"
        )
        return "\n".join(denial.sub("", sentence) for sentence in sentences)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node but those of a `__main__` block, which never runs as a tool."""
        body = [
            s for s in self.module.body if not (isinstance(s, ast.If) and "__name__" in ast.unparse(s.test))
        ]
        return [node for statement in body for node in ast.walk(statement)]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.module) for child in ast.iter_child_nodes(node)}

    @cached_property
    def constants(self) -> dict[str, ast.expr]:
        """The value of each name that is bound only once."""
        bound = [n.id for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        bound += [node.arg for node in self.nodes if isinstance(node, ast.arg)]
        values = {}
        for node in self.nodes:
            match node:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, ast.expr() as value
                ):
                    values[name] = value
        return {name: value for name, value in values.items() if bound.count(name) == 1}

    @cached_property
    def is_random(self) -> bool:
        return bool(RANDOMNESS.search(" ".join(identifiers(self.module))))

    def text(self, file: str = SOURCE) -> str:
        return decode_source(self.tool.files[file])

    def number(self, node: ast.AST | None, depth: int = 0) -> Number | None:
        """The value of a numeric literal, or of a name for one."""
        match node:
            case ast.Constant(int() | float() as value) if not isinstance(value, bool):
                return value
            case ast.UnaryOp(ast.USub(), operand) if (inner := self.number(operand, depth)) is not None:
                return -inner
            case ast.Name(name) if depth < 5:
                return self.number(self.constants.get(name), depth + 1)
        return None

    def meaning(self, node: ast.expr) -> ast.expr:
        """What a name that is bound only once stands for."""
        return self.constants.get(node.id, node) if isinstance(node, ast.Name) else node

    def chosen_numbers(self, node: ast.AST) -> list[Number]:
        """The numbers under `node` that someone picked."""
        numbers = (self.number(each) for each in ast.walk(node))
        return [number for number in numbers if number is not None and not is_natural(number)]

    def tells(self, number: Number) -> bool:
        """Whether the docstring states `number`, perhaps as a percentage or by its name."""
        found = [(float(re.sub("[,_]", "", text)), unit) for text, unit in WRITTEN_NUMBER.findall(self.told)]
        written = {value for value, _ in found} | {round(value / 100, 9) for value, unit in found if unit}
        names = [
            name for name, value in self.constants.items() if name.isupper() and self.number(value) == number
        ]
        return abs(number) in written or any(name.strip("_") in self.told for name in names)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def only_guards(self, node: ast.AST) -> bool:
        """Whether `node` does no more than decide on an error, or word it."""
        for each in (node, *self.ancestors(node)):
            if isinstance(each, ast.stmt):
                return isinstance(each, ast.Raise | ast.Assert) or (
                    isinstance(each, ast.If) and raises(each.body)
                )
        return False

    def finding(
        self,
        rule: str,
        layer: Layer,
        message: str,
        at: ast.AST | int | None = None,
        *,
        file: str = SOURCE,
        severity: Severity = "fail",
        proof: str = "",
    ) -> ToolFinding:
        line = at if isinstance(at, int) else getattr(at, "lineno", None)
        quote = "".join(self.text(file).split("\n")[line - 1 : line]).strip() if line else ""
        places = [Location(file=file, line=line, quote=quote)]
        return ToolFinding(
            rule=rule, layer=layer, severity=severity, message=message, locations=places, proof=proof
        )


def is_natural(number: Number) -> bool:
    return number in NATURAL or abs(number) < TINY or abs(abs(number) - 1) < TINY


def raises(body: list[ast.stmt]) -> bool:
    return bool(body) and isinstance(body[-1], ast.Raise)


def called(node: ast.AST) -> str:
    """The last part of the name that `node` calls, or nothing."""
    match node:
        case ast.Call(func=ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def identifiers(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        match each:
            case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name) | ast.ImportFrom(str(name)):
                yield name


def same(one: ast.AST, other: ast.AST) -> bool:
    return ast.unparse(one) == ast.unparse(other)
