"""Assignments, branches and loops. Every branch is followed, and a loop's body once or a few times."""

import ast
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from claimtie.readers.code.arithmetic import binary
from claimtie.readers.code.containers import collection, element, listed, lookup, part, store
from claimtie.readers.code.expressions import Expressions
from claimtie.readers.code.files import name_of
from claimtie.readers.code.learning import named_part
from claimtie.readers.code.machine import Class, Function, Library, Loop, Scope
from claimtie.readers.code.scoring import chosen
from claimtie.readers.code.values import (
    DRAWN,
    NOTHING,
    PLAIN,
    UNKNOWN,
    Kind,
    Origin,
    Value,
    combine,
    constant,
    flat,
    join,
    reference,
    sequence,
    steer,
    without,
)

# Items are followed one by one, which keeps each key with its value, until the loop has cost this much.
UNROLLED_STEPS = 500
UNROLLED_DEPTH = 5
CHECKPOINTING = {"state_dict", "save", "deepcopy", "save_pretrained", "get_weights"}
EXISTENCE = {"exists", "isfile", "is_file", "isdir", "is_dir"}


class Statements(Expressions):
    @abstractmethod
    def import_names(self, node: ast.Import | ast.ImportFrom) -> None: ...

    def run(self, block: list[ast.stmt]) -> bool:
        """Whether the block always leaves its function."""
        for node in block:
            self.spend()
            if isinstance(node, ast.Break | ast.Continue):
                return False
            if self._control(node):
                return True
        return False

    def _control(self, node: ast.stmt) -> bool:
        match node:
            case ast.Expr():
                self.evaluate(node.value)
            case ast.If():
                return self._branch(node)
            case ast.For() | ast.AsyncFor():
                self._loop(node)
            case ast.While():
                self._alternatives(self.test(node.test), [(node.body, None)], exhaustive=True)
            case ast.Return():
                value = self.evaluate(node.value) if node.value else constant(None)
                self.scope.returned.append((self.guarded(value), self.condition))
                return True
            case ast.Raise():
                return True
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    value = self.evaluate(item.context_expr)
                    if item.optional_vars:
                        self.bind(item.optional_vars, value)
                opened = node.items[0].context_expr
                if isinstance(opened, ast.Call) and name_of(opened.func) == "suppress":
                    self._risk(node.body, node)
                    return False
                return self.run(node.body)
            case ast.Try() | ast.TryStar():
                return self._attempt(node)
            case ast.Match():
                subject = combine(
                    [self.test(node.subject), Value(made=frozenset({self.origin(Kind.NAMED, node)}))]
                )
                return self._alternatives(
                    subject, [(case.body, None) for case in node.cases], exhaustive=False
                )
            case _:
                self._define(node)
        return False

    def _loop(self, node: ast.For | ast.AsyncFor) -> None:
        iterable = self.evaluate(node.iter)
        if isinstance(node.body[-1], ast.Break) and not any(
            isinstance(n, ast.If | ast.Try) for n in node.body
        ):
            first = (listed(iterable) or [element(iterable)])[0]
            iterable = sequence([constant(0) if first.has(Kind.COUNTER) else first])
        for _ in self.turns(node, node.target, iterable):
            self.run(node.body)
        if node.orelse:
            self._alternatives(PLAIN, [(node.orelse, None)], exhaustive=False)

    def _define(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign():
                value = self.evaluate(node.value)
                for target in node.targets:
                    self.bind(target, value)
            case ast.AnnAssign(value=ast.expr() as given):
                self.bind(node.target, self.evaluate(given))
            case ast.AugAssign():
                amount = self.evaluate(node.value)
                if isinstance(node.target, ast.Subscript) and isinstance(node.target.slice, ast.Tuple):
                    amount = amount.marked(*flat(self.evaluate(node.target.slice)).origins(Kind.NAMED))
                value = binary(self, node, node.op, self.evaluate(node.target), amount)
                if self.loops and not value.strings:
                    value = self._accumulated(value)
                self.bind(node.target, value, replace=True)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.scope.names[node.name] = reference(function := Function(node, self.scope))
                self.defined.setdefault(node, function)
                self._decorate(node)
            case ast.ClassDef():
                self._class(node)
            case ast.Import() | ast.ImportFrom():
                self.import_names(node)
            case ast.Global() | ast.Nonlocal():
                self.scope.shared.update(node.names)

    def _decorate(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        """Apply the project's own decorators. A library's are taken to change nothing."""
        for decorator in reversed(node.decorator_list):
            wrapper = self.evaluate(decorator)
            if any(isinstance(ref, Function) for ref in wrapper.refs):
                wrapped = self.apply(wrapper, [self.scope.names[node.name]], {}, decorator)
                if wrapped.refs and wrapped.real is None:
                    self.scope.names[node.name] = wrapped

    def _accumulated(self, value: Value) -> Value:
        """A running total is no constant, and counts the data that its loop goes over."""
        total = value.traced(value.real, value.made)
        total.constants, total.exact = (), False
        item = self.loops[-1].item
        counts_rows = (
            total.real is None
            and not total.has(*DRAWN)
            and not self.condition.has(*DRAWN)
            and flat(item).real is not None
        )
        return steer(total, Value(real=frozenset())) if counts_rows else total

    def _class(self, node: ast.ClassDef) -> None:
        parents = [ref for base in node.bases for ref in self.evaluate(base).refs]
        bases = [cls for parent in parents if isinstance(parent, Class) for cls in (parent, *parent.bases)][
            :20
        ]
        library = [parent.name for parent in parents if isinstance(parent, Library)]
        annotated = [name_of(item.target) for item in node.body if isinstance(item, ast.AnnAssign)]
        outer = self.scope
        self.scope = Scope(outer.source, outer)
        cls = Class(
            node.name,
            self.scope.names,
            bases,
            library + [n for b in bases for n in b.library_bases][:20],
            annotated,
        )
        self.run(node.body)
        cls.members, self.scope = self.scope.names, outer
        for member in cls.members.values():
            for function in (
                ref for ref in member.refs if isinstance(ref, Function) and ref.scope.parent is outer
            ):
                function.owner, function.scope = cls, outer
        outer.names[node.name] = reference(cls)

    def bind(self, target: ast.expr, value: Value, *, replace: bool = False) -> None:
        match target:
            case ast.Name(id=name):
                if self.fallback and value.real is None and value.has(Kind.TYPED, *DRAWN):
                    value = value.marked(self.fallback)
                if len(value.rows) > 1:
                    value = named_part(value, name, self.origin(Kind.DATA, target))
                shared = name in self.scope.shared and self.scope.parent and self.scope.parent.holder(name)
                scope = shared or self.scope
                scope.names[name] = self.guarded(value) if shared else value
            case ast.Tuple() | ast.List():
                starred = any(isinstance(item, ast.Starred) for item in target.elts)
                for index, item in enumerate(target.elts):
                    self.bind(item, element(value) if starred else self._item(value, index))
            case ast.Starred():
                self.bind(target.value, value)
            case ast.Attribute():
                store(
                    self,
                    self.evaluate(target.value),
                    constant(target.attr),
                    value,
                    replace=replace or not self.branches,
                )
            case ast.Subscript():
                self._store_item(target, value, replace=replace or not self.branches)

    def _item(self, value: Value, index: int) -> Value:
        item = lookup(self, value, constant(index)) if value.boxes else part(value, index)
        return UNKNOWN if item is NOTHING else item

    def _store_item(self, target: ast.Subscript, value: Value, *, replace: bool) -> None:
        container, key = self.evaluate(target.value), self.evaluate(target.slice)
        if isinstance(target.slice, ast.Tuple) and any(box.shape == "frame" for box in container.boxes):
            key, replace = (listed(key) or [key])[-1], False
        if container.boxes:
            if any(box.shape == "array" for box in container.boxes):
                value = steer(value, flat(key))
            store(self, container, key, value, replace=replace)
        elif key.known and key.strings and container.real is not None and container is not UNKNOWN:
            container.columns = {**(container.columns or {}), key.strings[0]: self.guarded(value)}
        elif isinstance(target.value, ast.Attribute) and (column := (listed(key) or [key])[-1]).strings:
            # table.loc[rows, "column"] = ...
            table = self.evaluate(target.value.value)
            if table.real is not None and table is not UNKNOWN:
                name = column.strings[0]
                table.columns = {**(table.columns or {}), name: combine([part(table, name), value])}
        elif isinstance(target.value, ast.Name) and not container.refs:
            merged = steer(combine([container, self.guarded(value)]), flat(key))
            self.bind(target.value, merged)

    def turns(self, node: ast.stmt | ast.expr, target: ast.expr, iterable: Value) -> Iterator[None]:
        """Bind the loop's variable for each turn that the analysis takes."""
        iterable = self._unwrapped(iterable, target)
        known = bool(listed(iterable))
        items = listed(iterable) or [element(iterable)]
        counters = [origin.detail for origin in items[0].origins(Kind.COUNTER)]
        size = float(len(items)) if known else counters[0] if len(counters) == 1 else ""
        loop, began = self.origin(Kind.COUNTER, node, size), self.steps
        if not flat(items[0]).has(Kind.DATA, Kind.MODEL):
            self.flow.loop_sizes.add(size)
        while items:
            self.spend(len(items) // 8)
            costly = len(self.loops) > UNROLLED_DEPTH or self.steps - began > UNROLLED_STEPS
            item, items = (join(items), []) if costly else (items[0], items[1:])
            self.bind(target, item)
            self.loops.append(Loop(loop, began, item, known and not costly))
            yield
            self.loops.pop()

    def _unwrapped(self, iterable: Value, node: ast.expr) -> Value:
        """The items of one of the project's own datasets."""
        for box in iterable.boxes[:1]:
            if isinstance(box.owner, Class) and box.owner.find("__iter__"):
                return self.apply(self.attribute(iterable, "__iter__"), [], {}, node)
            if isinstance(box.owner, Class) and box.owner.find("__getitem__"):
                return collection(self.apply(self.attribute(iterable, "__getitem__"), [PLAIN], {}, node))
        return iterable

    def _branch(self, node: ast.If) -> bool:
        condition = self.test(node.test)
        if condition.real is not None and self.loops and _keeps_best(node):
            marks = chosen(self, node, condition)
            condition = condition.marked(*marks)
            if (
                marks
                and {name_of(inner) for inner in ast.walk(node) if isinstance(inner, ast.Attribute)}
                & CHECKPOINTING
            ):
                self.checkpoints |= dict.fromkeys(condition.origins(Kind.TEST), marks[0])
        if condition.known:
            return self._alternatives(
                condition, [(node.body if condition.constants[0] else node.orelse, None)], exhaustive=True
            )
        negated = isinstance(node.test, ast.UnaryOp)
        asked = node.test.operand if isinstance(node.test, ast.UnaryOp) else node.test
        absent = None
        if (
            isinstance(asked, ast.Call)
            and isinstance(asked.func, ast.Attribute)
            and asked.func.attr in EXISTENCE
        ):
            absent = self.origin(Kind.FALLBACK, node, "absent")
        blocks = [(node.body, absent if negated else None), (node.orelse, None if negated else absent)]
        if absent and not negated and isinstance(node.body[-1], ast.Return) and not node.orelse:
            self._alternatives(condition, blocks, exhaustive=True)
            self.fallback = absent
            return False
        return self._alternatives(condition, blocks, exhaustive=True)

    def _alternatives(
        self, condition: Value, blocks: list[tuple[list[ast.stmt], Origin | None]], *, exhaustive: bool
    ) -> bool:
        scope, before = self.scope, self.scope.names
        outcomes = [] if exhaustive else [before]
        self.spend(len(before) // 20)
        for block, fallback in blocks:
            scope.names = dict(before) if block else before
            with self._under(condition, fallback):
                if not self.run(block):
                    outcomes.append(scope.names)
        changed = {
            name: None for names in outcomes for name, value in names.items() if value is not before.get(name)
        }
        merged = {
            name: self.choose(condition, [names.get(name, NOTHING) for names in outcomes]) for name in changed
        }
        scope.names = before
        before.update(merged)
        return not outcomes

    @contextmanager
    def _under(self, condition: Value, fallback: Origin | None) -> Iterator[None]:
        outer = self.condition, self.fallback, self.branches
        if condition.real is not None or condition.made:
            self.condition = combine([self.condition, condition])
            self.condition.made = self.condition.made and without(self.condition.made, Kind.SETTING)
        self.fallback, self.branches = fallback or self.fallback, self.branches + (not condition.known)
        try:
            yield
        finally:
            self.condition, self.fallback, self.branches = outer

    def _risk(self, block: list[ast.stmt], handler: ast.excepthandler | ast.stmt) -> bool:
        """Run a block whose failure is caught, so that a value set before it may outlive it."""
        presets = {
            name: v for name, v in self.scope.names.items() if v.real is None and v.made and not v.strings
        }
        left = self.run(block)
        for name, preset in presets.items():
            if (value := self.scope.names[name]).real is not None and preset.has(Kind.TYPED):
                self.scope.names[name] = join(
                    [value, preset.marked(self.origin(Kind.FALLBACK, handler, "except"))]
                )
        return left

    def _attempt(self, node: ast.Try | ast.TryStar) -> bool:
        left = (
            self._risk([*node.body, *node.orelse], node.handlers[0]) if node.handlers else self.run(node.body)
        )
        for handler in node.handlers:
            if handler.name:
                self.scope.names[handler.name] = UNKNOWN
        blocks = [(handler.body, self.origin(Kind.FALLBACK, handler, "except")) for handler in node.handlers]
        left = self._alternatives(PLAIN, list(blocks), exhaustive=left) if blocks else left
        if blocks and not left and node.body and isinstance(node.body[-1], ast.Return) and self.callers:
            self.fallback = blocks[0][1]
        return self.run(node.finalbody) or left


def _keeps_best(node: ast.If) -> bool:
    """if score > best: best = score"""
    tests = [test for test in ast.walk(node.test) if isinstance(test, ast.Compare)]
    compared = {
        name.id
        for test in tests
        if isinstance(test.ops[0], ast.Gt | ast.GtE | ast.Lt | ast.LtE)
        for name in ast.walk(test)
        if isinstance(name, ast.Name)
    }
    targets = [target for line in node.body if isinstance(line, ast.Assign) for target in line.targets]
    return any(isinstance(name, ast.Name) and name.id in compared for t in targets for name in ast.walk(t))
