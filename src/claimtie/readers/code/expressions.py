"""The value of each kind of expression."""

import ast
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, ClassVar

from claimtie.readers.code.arithmetic import binary, comparison
from claimtie.readers.code.containers import (
    ANY_TEXT,
    collection,
    covering,
    element,
    listed,
    lookup,
    note_growth,
    part,
    store,
    subset,
    text,
)
from claimtie.readers.code.files import name_of
from claimtie.readers.code.learning import Cut
from claimtie.readers.code.machine import Class, Function, Library, Machine, Scope
from claimtie.readers.code.standard import SIZE
from claimtie.readers.code.values import (
    DRAWN,
    NONE,
    NOTHING,
    PLAIN,
    UNKNOWN,
    Box,
    Kind,
    Origin,
    Value,
    combine,
    constant,
    flat,
    join,
    number,
    reference,
    sequence,
    steer,
)

DECIMAL = re.compile(r"\d\.\d")
LIBRARY_CONSTANTS = {"pi", "e", "nan", "inf", "NaN"}
OPTION = Value(made=frozenset({Origin(Kind.SETTING)}))
FRAME_VIEWS = {"loc", "iloc", "T", "values", "at"}


class Expressions(Machine):
    @abstractmethod
    def bind(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def turns(self, node: ast.stmt | ast.expr, target: ast.expr, iterable: Value) -> Iterator[None]: ...

    @abstractmethod
    def call(self, node: ast.Call) -> Value: ...

    @abstractmethod
    def member(self, module: Library, name: str) -> Value: ...

    def evaluate(self, node: ast.expr) -> Value:
        self.spend()
        evaluator = self._evaluators.get(type(node))
        value = evaluator(self, node) if evaluator else UNKNOWN
        return UNKNOWN if value is NOTHING else value

    def _constant(self, node: ast.Constant) -> Value:
        item = node.value
        if isinstance(item, str):
            quotes_numbers = "." in item and DECIMAL.search(item)
            return constant(
                item, frozenset({self.origin(Kind.QUOTED, node, item)}) if quotes_numbers else NONE
            )
        if not isinstance(item, int | float):
            return constant(None)
        return number(item, self.origin(Kind.TYPED, node, item))

    def _name(self, node: ast.Name) -> Value:
        if holder := self.scope.holder(node.id):
            return holder.names[node.id]
        return reference(Library(f"builtins.{node.id}"))

    def attribute(self, value: Value, name: str) -> Value:
        found = [self._attribute_of(ref, value, name) for ref in value.refs]
        if value.real is not None:
            found.append(
                SIZE if name in {"shape", "size"} else value if name in FRAME_VIEWS else part(value, name)
            )
        elif not value.refs and value.constants != (None,):
            found.append(ANY_TEXT if value.strings else PLAIN if name in {"shape", "size"} else value)
        result = join(found)
        return UNKNOWN if result is NOTHING else result

    def _attribute_of(self, ref: object, value: Value, name: str) -> Value:
        match ref:
            case Library():
                return PLAIN if name in LIBRARY_CONSTANTS else self.member(ref, name)
            case Class():
                return self._method(ref.find(name) or UNKNOWN, value, on_class=True)
            case Box(fields=fields) if name in fields:
                return fields[name]
            case Box(shape="object", owner=Class() as owner):
                return self._method(owner.find(name) or UNKNOWN, reference(ref), on_class=False)
            case Box(shape="options"):
                return OPTION
            case Box():
                return reference(ref) if name in FRAME_VIEWS or name == "__dict__" else UNKNOWN
        return NOTHING

    def _method(self, member: Value, receiver: Value, *, on_class: bool) -> Value:
        function = member.refs[0] if len(member.refs) == 1 else None
        if not isinstance(function, Function) or isinstance(function.node, ast.Lambda):
            return member
        decorators = {name_of(decorator) for decorator in function.node.decorator_list}
        if "staticmethod" in decorators or (on_class and "classmethod" not in decorators):
            return member
        method = reference(replace(function, bound=(receiver,)))
        if decorators & {"property", "cached_property"}:
            return (
                self.apply(method, [], {}, function.node.decorator_list[0])
                if self._owns(function)
                else UNKNOWN
            )
        return method

    def _owns(self, function: Function) -> bool:
        return function.scope.source is self.scope.source

    def _subscript(self, node: ast.Subscript) -> Value:
        value, index = self.evaluate(node.value), node.slice
        if Library("os.environ") in value.refs:
            return ANY_TEXT.traced(None, OPTION.made)
        if isinstance(index, ast.Slice):
            return self._slice(value, index)
        if isinstance(index, ast.Tuple) and index.elts and _is_whole(index.elts[0]):
            if value.real is not None and not value.refs:
                ranking = [
                    o
                    for o in flat(self.evaluate(index.elts[-1])).origins(Kind.FITTED)
                    if o.detail == "ranking"
                ]
                columns = part(value, ast.dump(index))
                return columns.marked(*ranking) if ranking else columns
            return value
        key = self.evaluate(index)
        if isinstance(index, ast.Tuple) and any(box.shape == "frame" for box in value.boxes):
            key = (listed(key) or [key])[-1]
        for box in value.boxes:
            if isinstance(box.owner, Value) and not (key.known and key.constants[0] in box.fields):
                fresh = self.apply(box.owner, [], {}, node)
                if not lookup(self, reference(box), key).refs:
                    store(self, reference(box), key, fresh, replace=False)
        found = lookup(self, value, key)
        if (
            key.strings
            and not isinstance(index, ast.Constant)
            and found.real is None
            and found.has(Kind.TYPED)
        ):
            return found.marked(self.origin(Kind.NAMED, node))
        return found

    def _slice(self, value: Value, index: ast.Slice) -> Value:
        bounds = [self.evaluate(bound) if bound else constant(None) for bound in (index.lower, index.upper)]
        ends = [n for bound in bounds if bound.known for n in bound.constants if isinstance(n, int | None)]
        if (items := listed(value)) and not index.step and len(ends) == 2:
            return sequence(items[ends[0] : ends[1]])
        cut = Cut(index.lower is None, index.upper is None, ast.dump(index), tuple(b.lineage for b in bounds))
        if (
            len(value.refs) == 1
            and value.boxes
            and value.real is None
            and value.boxes[0].extent.real is not None
        ):
            whole = flat(value).rows or (value.boxes[0],)
            return collection(covering(element(value), (*whole, cut)), value.boxes[0].extent)
        if value.boxes and value.real is None:
            return (
                value if value.boxes[0].shape != "list" else collection(element(value), value.boxes[0].extent)
            )
        if value.real is None:
            return Value(made=value.made, constants=ANY_TEXT.constants if value.strings else ())
        return subset(flat(value), PLAIN, cut)

    def _sequence(self, node: ast.List | ast.Tuple | ast.Set) -> Value:
        box = Box("list", born=self.steps)
        for index, item in enumerate(node.elts):
            if isinstance(item, ast.Starred):
                box.add(element(self.evaluate(item.value)))
            else:
                box.put(index, self._placed(self.evaluate(item)))
        return reference(box)

    def _dict(self, node: ast.Dict) -> Value:
        box = Box("dict", born=self.steps)
        for key, item in zip(node.keys, node.values, strict=True):
            value = self._placed(self.evaluate(item))
            if key is None:
                for inner in value.boxes:
                    for name, field in list(inner.fields.items()):
                        box.put(name, field)
                    box.add(inner.rest)
                box.add(part(value, None))
            elif names := self.evaluate(key).constants:
                for name in names:
                    box.put(name, value)
            else:
                box.add(value)
        return reference(box)

    def _placed(self, value: Value) -> Value:
        return self.guarded(value) if self.fallback or value.has(Kind.TYPED, *DRAWN) else value

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
        box = Box("dict" if isinstance(node, ast.DictComp) else "list", born=self.steps)
        outer = self.scope
        self.scope = Scope(outer.source, outer)
        try:
            self._comprehend(node, node.generators, box)
        finally:
            self.scope = outer
        return reference(box)

    def _comprehend(self, node: Any, generators: list[ast.comprehension], box: Box) -> None:
        if not generators and isinstance(node, ast.DictComp):
            store(self, reference(box), self.evaluate(node.key), self.evaluate(node.value), replace=False)
        elif not generators:
            item = self.evaluate(node.elt)
            if len(node.generators) == 1 and not node.generators[0].ifs and self.loops[-1].single:
                box.put(len(box.fields), item)
            else:
                box.add(item)
            note_growth(self, box)
        else:
            iterable = self.evaluate(generators[0].iter)
            box.by_name |= any(inner.by_name for inner in iterable.boxes)
            box.extent = combine([box.extent, SIZE if iterable.real is not None else PLAIN])
            for _ in self.turns(node, generators[0].target, iterable):
                tests = [self.test(test) for test in generators[0].ifs]
                if not any(test.known and not test.constants[0] for test in tests):
                    box.extent = combine([box.extent, *tests])
                    self._comprehend(node, generators[1:], box)

    def test(self, node: ast.expr) -> Value:
        """A condition. That a container or an object exists is no measurement."""
        value = self.evaluate(node)
        if value.refs or (value.known and not isinstance(node, ast.Compare | ast.Constant)):
            return Value(made=frozenset(value.origins(Kind.NAMED)))
        return value

    def choose(self, condition: Value, options: list[Value]) -> Value:
        """One of `options`, by a condition."""
        numeric = [v for v in options if not v.refs and v.constants != (None,) and v is not NOTHING]
        drawn = any(v.real is None and v.has(*DRAWN) for v in options)
        if condition is PLAIN or (condition.real is not None and drawn and len(numeric) < len(options)):
            return join(options)
        return steer(join(options), condition)

    def _either(self, node: ast.IfExp) -> Value:
        condition = self.test(node.test)
        if condition.known:
            return steer(self.evaluate(node.body if condition.constants[0] else node.orelse), condition)
        outer, self.condition = self.condition, combine([self.condition, condition])
        options = [self.evaluate(node.body), self.evaluate(node.orelse)]
        self.condition = outer
        # "x / n if n else 0" guards a division, and is x / n.
        if options[1].known and options[1].constants[0] in (0, None) and not options[0].constants:
            return options[0] if options[0].real is None or options[0].refs else steer(options[0], condition)
        return self.choose(condition, options)

    def _boolean(self, node: ast.BoolOp) -> Value:
        values = [self.evaluate(value) for value in node.values]
        if isinstance(node.op, ast.Or) and any(
            value.refs or value.strings or (value.known and value.made) for value in values
        ):
            return join(values)
        return combine(PLAIN if value.refs else value for value in values)

    def _unary(self, node: ast.UnaryOp) -> Value:
        value = self.test(node.operand) if isinstance(node.op, ast.Not) else flat(self.evaluate(node.operand))
        result = value.traced(value.real, value.made)
        negated = isinstance(node.op, ast.USub) and all(isinstance(n, int | float) for n in value.constants)
        result.constants = tuple(-n for n in value.constants if isinstance(n, int | float)) if negated else ()
        result.exact &= negated
        if result.constants == (-1,) and isinstance(node.operand, ast.Constant):
            return constant(-1, frozenset({self.origin(Kind.PLACEHOLDER, node)}))
        result.statistic = value.statistic
        return result

    def _compare(self, node: ast.Compare) -> Value:
        left, *others = (self.evaluate(operand) for operand in (node.left, *node.comparators))
        return comparison(self, node, left, others[0]) if len(others) == 1 else combine([left, *others])

    def _formatted(self, node: ast.JoinedStr) -> Value:
        inner = (piece.value if isinstance(piece, ast.FormattedValue) else piece for piece in node.values)
        return text([(self.evaluate(piece), name_of(piece)) for piece in inner])

    def _named(self, node: ast.NamedExpr) -> Value:
        self.bind(node.target, value := self.evaluate(node.value))
        return value

    def _yield(self, node: ast.Yield | ast.YieldFrom) -> Value:
        value = self.evaluate(node.value) if node.value else PLAIN
        item = self.guarded(element(value) if isinstance(node, ast.YieldFrom) else value)
        self.scope.yielded = join([self.scope.yielded, item])
        return UNKNOWN

    _evaluators: ClassVar[dict[type[ast.AST], Callable[[Any, Any], Value]]] = {
        ast.Constant: _constant,
        ast.Name: _name,
        ast.Attribute: lambda self, node: self.attribute(self.evaluate(node.value), node.attr),
        ast.Call: lambda self, node: self.call(node),
        ast.Subscript: _subscript,
        ast.BinOp: lambda self, node: binary(
            self, node, node.op, self.evaluate(node.left), self.evaluate(node.right)
        ),
        ast.Dict: _dict,
        ast.IfExp: _either,
        ast.BoolOp: _boolean,
        ast.UnaryOp: _unary,
        ast.Compare: _compare,
        ast.JoinedStr: _formatted,
        ast.NamedExpr: _named,
        ast.Lambda: lambda self, node: reference(Function(node, self.scope)),
        ast.Await: lambda self, node: self.evaluate(node.value),
        ast.Slice: lambda self, node: PLAIN,
        **dict.fromkeys((ast.List, ast.Tuple, ast.Set), _sequence),
        **dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp), _comprehension),
        **dict.fromkeys((ast.Yield, ast.YieldFrom), _yield),
    }


def _is_whole(index: ast.expr) -> bool:
    return isinstance(index, ast.Slice) and index.lower is None and index.upper is None
