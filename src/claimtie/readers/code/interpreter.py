"""Calls and imports: a project's own functions are followed with the values that they are given."""

import ast
from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from claimtie.readers.code import learning
from claimtie.readers.code.containers import collection, element, listed
from claimtie.readers.code.files import name_of, shared_folders
from claimtie.readers.code.library import call_library, call_object
from claimtie.readers.code.machine import Call, Class, Function, Library, Scope, Thing
from claimtie.readers.code.source import Source
from claimtie.readers.code.statements import Statements
from claimtie.readers.code.values import (
    DRAWN,
    HOLE,
    NONE,
    NOTHING,
    PLAIN,
    UNKNOWN,
    Box,
    Kind,
    Value,
    combine,
    constant,
    flat,
    join,
    mapping,
    measured,
    reference,
    steer,
)
from claimtie.readers.code.vocabulary import words

MAX_CALL_DEPTH = 14
# Past these, in one script and in all of them, only a cheap function is followed again.
STEPS_PER_FUNCTION = 2500
STEPS_PER_SHARED_FUNCTION = 10_000
CHEAP_CALL = 120
NETWORK_BASES = ("Module", "Model", "LightningModule", "PreTrainedModel")


@dataclass(eq=False)
class Interpreter(Statements):
    modules: dict[str, Scope] = field(default_factory=dict)
    by_stem: dict[str, list[Source]] = field(default_factory=dict)
    active: list[ast.AST] = field(default_factory=list)
    spent_in_all: Counter[ast.AST] = field(default_factory=Counter)
    signatures: dict[tuple[object, ...], int] = field(default_factory=dict)
    last_cost: dict[ast.AST, int] = field(default_factory=dict)

    def run_module(self, source: Source, name: str) -> Scope:
        names = {
            "__name__": constant(name),
            "__file__": Value(made=NONE, constants=(f"{HOLE}/{source.file}",)),
        }
        scope = Scope(source, names=names)
        if name != "__main__":
            self.modules[source.file] = scope
        outer = self.scope, self.condition, self.fallback, self.branches
        self.scope, self.condition, self.fallback, self.branches = scope, PLAIN, None, 0
        try:
            self.run(source.tree.body)
        finally:
            self.scope, self.condition, self.fallback, self.branches = outer
        return scope

    def _find(self, dotted: str) -> Source | None:
        """The project's module of that name that is nearest to the importing file."""
        here, tail = self.scope.source.file, dotted.replace(".", "/")
        endings = (f"/{tail}.py", f"/{tail}/__init__.py")
        found = [s for s in self.by_stem.get(dotted.rpartition(".")[2], []) if f"/{s.file}".endswith(endings)]
        others = (source for source in found if source.file != here)
        return max(others, key=lambda s: (shared_folders(s.file, here), -len(s.file)), default=None)

    def _module_names(self, dotted: str) -> dict[str, Value]:
        source = self._find(dotted)
        return (
            {} if source is None else (self.modules.get(source.file) or self.run_module(source, dotted)).names
        )

    def member(self, module: Library, name: str) -> Value:
        return self._module_names(module.name).get(name) or reference(Library(f"{module.name}.{name}"[:200]))

    def import_names(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                dotted = alias.name if alias.asname else alias.name.partition(".")[0]
                self.scope.names[alias.asname or dotted] = reference(Library(dotted))
            return
        package = PurePosixPath(self.scope.source.file).parts[: -node.level] if node.level else ()
        module = Library(".".join([*package, *filter(None, [node.module])]))
        for alias in node.names:
            if alias.name == "*":
                imported = self._module_names(module.name)
                self.scope.names.update({k: v for k, v in imported.items() if not k.startswith("_")})
            else:
                value = self.member(module, alias.name) if module.name else reference(Library(alias.name))
                self.scope.names[alias.asname or alias.name] = value

    def call(self, node: ast.Call) -> Value:
        args: list[Value] = []
        for arg in node.args:
            if isinstance(arg, ast.Starred):
                spread = self.evaluate(arg.value)
                args += listed(spread) or _spread(spread)
            else:
                args.append(self.evaluate(arg))
        keywords: dict[str, Value] = {}
        for keyword in node.keywords:
            value = self.evaluate(keyword.value)
            if keyword.arg:
                keywords[keyword.arg] = value
            else:
                keywords |= {str(k): v for box in value.boxes for k, v in box.fields.items()} | {
                    "**": UNKNOWN
                }
        if not isinstance(node.func, ast.Attribute):
            return self.apply(self.evaluate(node.func), args, keywords, node)
        name = node.func.attr
        if isinstance(node.func.value, ast.Call) and name_of(node.func.value.func) == "super":
            return self._call_inherited(name, args, keywords, node)
        receiver = self.evaluate(node.func.value)
        own = tuple(ref for ref in receiver.refs if _defines(ref, name))
        results = []
        if own and name in {"fit", "train", "learn"}:
            self._note_training(receiver, args, node)
        if own:
            results.append(self.apply(self.attribute(Value(refs=own), name), args, keywords, node))
            if (
                name in learning.PREDICTING
                and flat(results[0]).real is not None
                and not results[0].boxes
                and not results[0].has(Kind.MODEL)
                and args
            ):
                results[0] = learning.model_output(Call(self, node, name, args, keywords), receiver, args)
        if not own or any(isinstance(ref, Thing) for ref in receiver.refs):
            if name not in learning.PREDICTING and learning.is_model(name) and receiver is UNKNOWN:
                return self.apply(UNKNOWN, args, keywords, node)
            results.append(call_library(Call(self, node, name, [receiver, *args], keywords)))
        return join(results)

    def _note_training(self, model: Value, args: list[Value], node: ast.expr) -> None:
        if args and flat(args[0]).real is not None:
            at = self.origin(Kind.FITTED, node)
            self.trained |= {box: Thing("", fitted_on=flat(args[0]), fitted_at=at) for box in model.boxes}

    def _call_inherited(
        self, name: str, args: list[Value], keywords: dict[str, Value], node: ast.Call
    ) -> Value:
        function = self.defined.get(self.active[-1]) if self.active else None
        bases = function.owner.bases if function and function.owner else []
        inherited = next((base.members[name] for base in bases if name in base.members), None)
        receiver = next(iter(self.scope.names.values()), UNKNOWN)
        return self.apply(inherited, [receiver, *args], keywords, node) if inherited else UNKNOWN

    def apply(self, callee: Value, args: list[Value], keywords: dict[str, Value], node: ast.expr) -> Value:
        results = []
        called_as = name_of(node.func) if isinstance(node, ast.Call) else ""
        for ref in callee.refs:
            match ref:
                case Function():
                    results.append(self.invoke(ref, args, keywords, node))
                case Class():
                    results.append(self._construct(ref, args, keywords, node))
                case Library():
                    module, _, name = ref.name.rpartition(".")
                    results.append(call_library(Call(self, node, name, args, keywords, module or name)))
                case Box(owner=Class() as owner) if owner.find("__call__"):
                    results.append(
                        self.apply(self.attribute(reference(ref), "__call__"), args, keywords, node)
                    )
                case Box(owner=Class() as owner) if not words(owner.name) & learning.NOT_MODELS:
                    call = Call(self, node, "forward", args, keywords)
                    results.append(learning.model_output(call, callee, call.inputs))
        if callee.real is not None or not results:
            results.append(call_object(Call(self, node, called_as, [callee, *args], keywords), called_as))
        return join(results)

    def _construct(self, cls: Class, args: list[Value], keywords: dict[str, Value], node: ast.expr) -> Value:
        box = Box("object", owner=cls, born=self.steps)
        self._note_training(reference(box), args, node)
        if any(base.endswith(NETWORK_BASES) for base in cls.library_bases) and cls.find("forward"):
            return reference(box)
        if cls.find("__init__"):
            self.apply(self.attribute(reference(box), "__init__"), args, keywords, node)
        else:
            defaults = {name: cls.members[name] for name in cls.attributes if name in cls.members}
            box.fields.update({**defaults, **dict(zip(cls.attributes, args, strict=False)), **keywords})
            if cls.find("__post_init__"):
                self.apply(self.attribute(reference(box), "__post_init__"), [], {}, node)
        return reference(box)

    def invoke(
        self, function: Function, args: list[Value], keywords: dict[str, Value], node: ast.expr | ast.stmt
    ) -> Value:
        code = function.node
        worn = self.spent[code] > STEPS_PER_FUNCTION or self.spent_in_all[code] > STEPS_PER_SHARED_FUNCTION
        worn = worn and self.last_cost[code] > CHEAP_CALL
        if worn or self.steps > self.limit or code in self.active or len(self.active) >= MAX_CALL_DEPTH:
            return measured(UNKNOWN.real or ())
        began, outer = self.steps, (self.scope, self.condition, self.fallback, self.branches)
        self.callers.append(self.origin(Kind.STORED, node))
        self.active.append(code)
        self.scope = scope = Scope(function.scope.source, function.scope)
        self.condition = (
            Value(made=frozenset(names)) if (names := self.condition.origins(Kind.NAMED)) else PLAIN
        )
        try:
            self._bind_parameters(code.args, [*function.bound, *args], function.preset | keywords)
            if isinstance(code, ast.Lambda):
                return self.evaluate(code.body)
            self.run(code.body)
        finally:
            self.scope, self.condition, self.fallback, self.branches = outer
            self.callers.pop()
            self.active.pop()
            self.last_cost[code] = self.steps - began
            self.spent[code] += self.steps - began
            self.spent_in_all[code] += self.steps - began
        if scope.yielded is not NOTHING:
            return collection(scope.yielded)
        return self._signed(_result(scope.returned), code, [*function.bound, *args, *keywords.values()], node)

    def _signed(self, result: Value, code: ast.AST, args: list[Value], node: ast.expr | ast.stmt) -> Value:
        """Note which function made an array from which data, since it may be a home-made predictor."""
        data = [arg for arg in args if arg.real is not None or arg.boxes]
        if len(data) < 2 or len(result.refs) > 1 or any(box.fields or box.rest.refs for box in result.boxes):
            return result
        content = flat(result)
        if content.made is not None or not content.has(Kind.DATA) or content.has(Kind.MODEL, Kind.SCORE):
            return result
        signature = self.signatures.setdefault((code, *data), len(self.signatures))
        signed = content.marked(self.origin(Kind.APPLIED, node, signature))
        return (
            collection(signed, result.boxes[0].extent) if result.boxes else result.traced(signed.real, None)
        )

    def _bind_parameters(
        self, parameters: ast.arguments, args: list[Value], keywords: dict[str, Value]
    ) -> None:
        positional = [*parameters.posonlyargs, *parameters.args]
        defaults = [
            *[None] * (len(positional) - len(parameters.defaults)),
            *parameters.defaults,
            *parameters.kw_defaults,
        ]
        given = {parameter.arg: value for parameter, value in zip(positional, args, strict=False)} | keywords
        names = {}
        for parameter, default in zip([*positional, *parameters.kwonlyargs], defaults, strict=True):
            value = given.pop(parameter.arg, None)
            if value is None and default is not None:
                value = self.evaluate(default)
                if "**" in keywords:
                    value = Value(None, NONE, value.constants) if value.strings else UNKNOWN
            names[parameter.arg] = value or UNKNOWN
        if parameters.vararg:
            names[parameters.vararg.arg] = reference(Box("list", dict(enumerate(args[len(positional) :]))))
        if parameters.kwarg:
            names[parameters.kwarg.arg] = reference(mapping(given))
        self.scope.names = names


def _defines(ref: object, name: str) -> bool:
    if isinstance(ref, Box):
        has_member = isinstance(ref.owner, Class) and ref.owner.find(name) is not None
        return ref.shape == "object" and (name in ref.fields or has_member) and name != "forward"
    return isinstance(ref, Library | Class)


def _spread(value: Value) -> list[Value]:
    """The arguments of `f(*value)`, where their number is not known."""
    widest = max((len(box.fields) for box in value.boxes), default=0)
    columns = [join(box.fields.get(index, NOTHING) for box in value.boxes) for index in range(widest)]
    return [column for column in columns if column is not NOTHING] or [element(value)] * 2


def _result(returned: list[tuple[Value, Value]]) -> Value:
    """A constant that is returned once measured conditions have failed is picked by those conditions."""
    numbers = [condition for value, condition in returned if not value.refs and value.constants != (None,)]
    deciding = combine([PLAIN, *numbers])
    results = [
        steer(value, deciding)
        if value.real is None and (deciding.real is None or not value.has(*DRAWN))
        else value
        for value, _ in returned
    ]
    return join(results) if results else constant(None)
