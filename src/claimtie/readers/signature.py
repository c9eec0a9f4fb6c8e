"""Reads what a tool offers from its source, without running it."""

import ast
import copy
import difflib
import re

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import SOURCE, TESTS, Parameter, Signature, Tool

Definition = ast.FunctionDef | ast.ClassDef
PATH_NAME = re.compile(r"(^|_)(path|file|filename|filepath|dir|directory|folder|csv)s?(_[a-z0-9])?$")
OPENERS = ("open", "Path", "loadtxt", "genfromtxt", "read_csv", "savefig")
OUTPUT_NAME = re.compile(r"(^|_)(out|output|outfile|outdir|dest|destination|save)(_|$)")


def parse(tool: Tool, file: str = SOURCE) -> ast.Module:
    if file not in tool.files:
        raise ClaimtieError(f"{tool.name} has no {file}")
    try:
        return ast.parse(tool.files[file], file)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise ClaimtieError(f"{tool.name}/{file} is not valid Python: {error}") from error


def public_definitions(module: ast.Module) -> list[Definition]:
    """Its public functions, or else its public classes: a function may bring a result or error class."""
    public = [n for n in module.body if isinstance(n, Definition) and not n.name.startswith("_")]
    components = [node for node in public if slot_of(node)]
    functions = [node for node in public if isinstance(node, ast.FunctionDef)]
    return [*components, *functions] or public


def read_signature(tool: Tool) -> Signature:
    definitions = public_definitions(parse(tool))
    if len(definitions) != 1:
        names = ", ".join(node.name for node in definitions) or "none"
        raise ClaimtieError(f"{tool.name}/{SOURCE} must have one public function or class, and has {names}")
    [node] = definitions
    if isinstance(node, ast.ClassDef):
        constructor = methods(node).get("__init__")
        parameters = read_parameters(constructor)[1:] if constructor else []
    else:
        parameters = read_parameters(node)
    return Signature(
        name=node.name,
        kind="component" if isinstance(node, ast.ClassDef) else "tool",
        doc=ast.get_docstring(node) or "",
        parameters=parameters,
        stub=ast.unparse(_without_body(node)),
        slot=slot_of(node),
    )


def methods(node: ast.ClassDef) -> dict[str, ast.FunctionDef]:
    return {item.name: item for item in node.body if isinstance(item, ast.FunctionDef)}


def slot_of(node: Definition) -> str | None:
    for item in node.body if isinstance(node, ast.ClassDef) else []:
        match item:
            case (
                ast.Assign(targets=[ast.Name("slot")], value=ast.Constant(str(slot)))
                | ast.AnnAssign(target=ast.Name("slot"), value=ast.Constant(str(slot)))
            ):
                return slot
    return None


def read_parameters(function: ast.FunctionDef) -> list[Parameter]:
    positional = [*function.args.posonlyargs, *function.args.args]
    defaults = [None] * (len(positional) - len(function.args.defaults)) + function.args.defaults
    pairs = zip(
        [*positional, *function.args.kwonlyargs], [*defaults, *function.args.kw_defaults], strict=True
    )
    return [_parameter(argument, default, _opened(function)) for argument, default in pairs]


def imported_tools(module: ast.Module) -> set[str]:
    """The NAME of each `from trusted.NAME import ...`, however it is spelt."""
    dotted = [name.split(".") for name, _ in imported_names(module)]
    return {parts[1] for parts in dotted if parts[0] == "trusted" and len(parts) > 1}


def imported_names(module: ast.Module) -> list[tuple[str, int]]:
    """Each import's full dotted name, and its line."""
    names = []
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            names += [(alias.name, node.lineno) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [(f"{'.' * node.level}{node.module}.{alias.name}", node.lineno) for alias in node.names]
    return names


def _parameter(argument: ast.arg, default: ast.expr | None, opened: set[str]) -> Parameter:
    name, annotation = argument.arg, ast.unparse(argument.annotation) if argument.annotation else ""
    parameter = Parameter(name=name, annotation=annotation, default=ast.unparse(default) if default else None)
    named_so = PATH_NAME.search(name) or name in ("out", "outfile", "outdir", *opened)
    if re.search(r"\bPath(Like)?\b", annotation) or (named_so and "str" in annotation):
        parameter.role = "output" if OUTPUT_NAME.search(name) else "input"
    return parameter


def _opened(function: ast.FunctionDef) -> set[str]:
    """The names that it hands straight to something that takes a path."""
    calls = [node for node in ast.walk(function) if isinstance(node, ast.Call) and node.args]
    return {ast.unparse(call.args[0]) for call in calls if ast.unparse(call.func).split(".")[-1] in OPENERS}


def _without_body(node: Definition) -> Definition:
    stub = copy.copy(node)
    stub.body = node.body[:1] if ast.get_docstring(node) else []
    if isinstance(node, ast.ClassDef):
        shown = [m for name, m in methods(node).items() if name == "__init__" or not name.startswith("_")]
        stub.body += [*(n for n in node.body if isinstance(n, ast.Assign)), *map(_without_body, shown)]
    stub.body = stub.body or [ast.Expr(ast.Constant(...))]
    return stub


def source_texts(tool: Tool) -> dict[str, str]:
    return {
        file: tool.files[file].decode("utf-8-sig", "replace")
        for file in (SOURCE, TESTS)
        if file in tool.files
    }


def source_diff(old: Tool, new: Tool) -> str:
    before, after = source_texts(old), source_texts(new)
    lines: list[str] = []
    for file in (SOURCE, TESTS):
        sides = (texts.get(file, "").splitlines() for texts in (before, after))
        lines += difflib.unified_diff(next(sides), next(sides), f"old/{file}", f"new/{file}", lineterm="")
    others = sorted((old.files.keys() | new.files.keys()) - {SOURCE, TESTS})
    return "\n".join(
        lines + [f"{file} differs" for file in others if old.files.get(file) != new.files.get(file)]
    )
