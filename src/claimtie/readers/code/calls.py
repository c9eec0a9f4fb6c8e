"""Which functions an entry point can reach, by name alone, allowing for registries and getattr."""

import ast
import re
from collections import defaultdict

from claimtie.readers.code.files import name_of
from claimtie.readers.code.source import Source

PLAIN_DECORATORS = {
    "staticmethod",
    "classmethod",
    "no_grad",
    "inference_mode",
    "lru_cache",
    "cache",
    "njit",
    "jit",
}
LOOK_UPS = {"getmembers", "globals", "__subclasses__", "Fire", "getattr", "vars"}
TOP = ""


class CallGraph:
    """`called` has the names that reachable code calls, and `keys` each function's names in registries."""

    def __init__(self, sources: list[Source], settings: list[str]) -> None:
        self.keys: dict[str, set[str]] = defaultdict(set)
        self._uses: dict[str, set[str]] = defaultdict(set)
        self._calls: dict[str, set[str]] = defaultdict(set)
        self._flagged: set[ast.AST] = set()
        self._prefixes: set[str] = set()
        for source in sources:
            self._collect(source.tree)
        self._settings = {word for text in settings for word in re.findall(r"\w+", text)}
        queue = [TOP, *self._settings]
        self._reached = set(queue)
        for name in queue:
            fresh = self._uses[name] - self._reached
            self._reached |= fresh
            queue += fresh
        self.called = {callee for name in self._reached for callee in self._calls[name]}

    def may_reach(self, name: str) -> bool:
        return name in self._reached or name.startswith(tuple(self._prefixes))

    def is_asked_for(self, name: str) -> bool:
        """Whether a config or a launch script names it."""
        return not self._settings.isdisjoint({name, *self.keys[name]})

    def _collect(self, tree: ast.Module) -> None:
        stack: list[tuple[ast.AST, str]] = [(node, TOP) for node in tree.body]
        while stack:
            node, owner = stack.pop()
            if isinstance(node, ast.If) and _is_flag(node.test):
                # What a flag guards may be reached, but is not sure to be called.
                self._flagged.update(
                    inner
                    for line in node.body
                    if isinstance(line, ast.Expr | ast.Assign)
                    for inner in ast.walk(line)
                )
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name):
                    self._uses[owner].add(name)
                case ast.Constant(value=str(name)):
                    self._uses[owner].add(name)
                case ast.Call() if node not in self._flagged:
                    self._call(node, owner)
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    owner = self._definition(node, owner)
                    ends = [n for n, line in enumerate(node.body, 1) if isinstance(line, ast.Return)]
                    self._flagged.update(
                        n for line in node.body[min(ends, default=len(node.body)) :] for n in ast.walk(line)
                    )
                case ast.Dict():
                    for key, value in zip(node.keys, node.values, strict=True):
                        if isinstance(key, ast.Constant) and isinstance(value, ast.Name | ast.Attribute):
                            self.keys[name_of(value)].add(str(key.value))
                case ast.alias(name=name, asname=str(alias)):
                    self._uses[alias].add(name)
                    self._calls[alias].add(name)
                case ast.Assign(targets=[ast.Name(id="_")]):
                    self._flagged.add(node.value)
                case ast.Assign(targets=[ast.Name(id="__all__")]):
                    continue
                case ast.If(test=ast.Constant(value=False)):
                    stack += ((child, owner) for child in node.orelse)
                    continue
            stack += (
                (child, owner)
                for child in ast.iter_child_nodes(node)
                if not isinstance(child, ast.expr_context)
            )

    def _call(self, node: ast.Call, owner: str) -> None:
        callee = name_of(node.func)
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        self._calls[owner].update(
            [callee, *(name_of(arg) for arg in given if isinstance(arg, ast.Name | ast.Attribute))]
        )
        if callee == "getattr" and len(node.args) > 1 and isinstance(node.args[1], ast.Constant):
            self._calls[owner].add(str(node.args[1].value))
        elif callee == "getattr" and len(node.args) > 1:
            built = node.args[1]
            first = (
                built.values[0]
                if isinstance(built, ast.JoinedStr) and built.values
                else getattr(built, "left", built)
            )
            self._prefixes.add(str(first.value) if isinstance(first, ast.Constant) else "")
        elif callee in LOOK_UPS:
            self._prefixes.add("")

    def _definition(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, owner: str) -> str:
        """The name that owns the body. A special method runs when its class is used."""
        if node.name.startswith("__") or node.name == "forward":
            return owner
        inside = [inner for decorator in node.decorator_list for inner in ast.walk(decorator)]
        if inside and not {name_of(inner) for inner in inside} & PLAIN_DECORATORS:
            self._uses[owner].add(node.name)
            self.keys[node.name].update(
                str(inner.value) for inner in inside if isinstance(inner, ast.Constant)
            )
        return node.name


def _is_flag(test: ast.expr) -> bool:
    if isinstance(test, ast.Call):
        return name_of(test.func) in {"get", "getenv"}
    is_listed = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.In)
    return is_listed or isinstance(test, ast.Name | ast.Attribute | ast.Subscript)
