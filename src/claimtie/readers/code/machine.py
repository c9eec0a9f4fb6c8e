"""The state of the analysis while it follows a script, and the record that it leaves."""

import ast
from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field

from claimtie.readers.code.source import Source
from claimtie.readers.code.values import DRAWN, NOTHING, PLAIN, STEERED, Box, Kind, Origin, Value, steer

STEPS_TO_FINISH = 20_000  # past its limit a script follows no more calls, and has these to reach its end


@dataclass(frozen=True, slots=True)
class Leaf:
    """One written value. `labels` are its keys or the text before it; `beside` names its row."""

    labels: tuple[str, ...]
    value: Value
    beside: tuple[str, ...] = ()


@dataclass(slots=True, eq=False)
class Write:
    """`paths` may have holes, and is empty for what is printed or logged."""

    at: Origin
    paths: tuple[str, ...]
    leaves: list[Leaf]
    content: Value
    script: str
    callers: tuple[Origin, ...] = ()
    fallback: Origin | None = None


@dataclass(frozen=True, slots=True)
class Seeding:
    at: Origin
    seed: Value
    loops: tuple[Origin, ...]
    """The enclosing loops. The detail of each is its length, where that is known."""


@dataclass
class Flow:
    sources: dict[str, Source] = field(default_factory=dict)
    writes: list[Write] = field(default_factory=list)
    reads: list[Origin] = field(default_factory=list)
    seedings: list[Seeding] = field(default_factory=list)
    folds: list[tuple[Origin, Value]] = field(default_factory=list)
    loop_sizes: set[str | float] = field(default_factory=set)
    """Of the loops over a range or a list of settings. An empty string is a size that is not known."""
    settings: dict[str, tuple[Source, Value]] = field(default_factory=dict)
    """The config files, whose numbers are as typed as the code's."""
    figures: list[Write] = field(default_factory=list)
    inputs: set[Origin] = field(default_factory=set)
    """Typed numbers that a computation takes in, and so are settings."""
    unfinished: list[str] = field(default_factory=list)
    """Files that the analysis could not follow to their end."""


@dataclass(slots=True, eq=False)
class Scope:
    source: Source
    parent: "Scope | None" = None
    names: dict[str, Value] = field(default_factory=dict)
    shared: set[str] = field(default_factory=set)
    """Names declared global or nonlocal."""
    yielded: Value = NOTHING
    returned: list[tuple[Value, Value]] = field(default_factory=list)
    """Each returned value and its condition."""

    def holder(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope


@dataclass(slots=True, eq=False)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    owner: "Class | None" = None
    bound: tuple[Value, ...] = ()
    preset: dict[str, Value] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Class:
    name: str
    members: dict[str, Value]
    bases: list["Class"]
    library_bases: list[str]
    attributes: list[str]
    """Annotated names, which a dataclass takes as arguments."""

    def find(self, name: str) -> Value | None:
        return next((cls.members[name] for cls in (self, *self.bases) if name in cls.members), None)


@dataclass(frozen=True, slots=True)
class Library:
    """Something imported from outside the project, by its dotted name."""

    name: str


@dataclass(slots=True, eq=False)
class Thing:
    """An object made by a library: a model, a scaler, an open file."""

    name: str
    paths: tuple[str, ...] = ()
    header: list[str] = field(default_factory=list)
    fitted_on: Value = NOTHING
    fitted_at: Origin | None = None
    supervised: bool = True


@dataclass(frozen=True, slots=True)
class Loop:
    at: Origin
    began: int
    item: Value
    single: bool
    """This turn stands for one known item, and not for many."""


class OutOfStepsError(Exception):
    """The script has used up its share of the analysis."""


@dataclass(eq=False)
class Machine(ABC):
    flow: Flow
    scope: Scope
    script: str = ""
    steps: int = 0
    limit: int = 0
    condition: Value = PLAIN
    """All that decides whether the current statement runs, within its function."""
    branches: int = 0
    fallback: Origin | None = None
    loops: list[Loop] = field(default_factory=list)
    callers: list[Origin] = field(default_factory=list)
    spent: Counter[ast.AST] = field(default_factory=Counter)
    defined: dict[ast.AST, Function] = field(default_factory=dict)
    stored: dict[str, list[Write]] = field(default_factory=dict)
    checkpoints: dict[Origin, Origin] = field(default_factory=dict)
    """For each test set, where this script keeps the weights that score best on it."""
    forward_passes: dict[Origin, tuple[Value, Value]] = field(default_factory=dict)
    """The latest model and input at each place where one is called."""
    trained: dict[Box, Thing] = field(default_factory=dict)
    """The rows that each of the project's own models was built from."""
    plotted: list[Leaf] = field(default_factory=list)
    axis_titles: list[str] = field(default_factory=list)
    headers: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    options: dict[str, Value] = field(default_factory=dict)
    """The defaults of command-line options."""

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def attribute(self, value: Value, name: str) -> Value: ...

    @abstractmethod
    def apply(
        self, callee: Value, args: list[Value], keywords: dict[str, Value], node: ast.expr
    ) -> Value: ...

    def origin(
        self, kind: Kind, node: ast.expr | ast.stmt | ast.excepthandler, detail: str | float = ""
    ) -> Origin:
        return Origin(kind, self.scope.source.file, node.lineno, detail)

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > self.limit + STEPS_TO_FINISH:
            raise OutOfStepsError

    def guarded(self, value: Value) -> Value:
        """`value` as stored or returned here, under the open conditions."""
        invented = value.made is not None and value.real is None and value.has(Kind.TYPED, *DRAWN)
        if invented and self.fallback:
            value = value.marked(self.fallback)
        if self.condition is PLAIN:
            return value
        if invented and self.condition.real is not None:
            return value.marked(STEERED)
        return steer(value, self.condition)


@dataclass(slots=True)
class Call:
    """A call into a library. A method's object is the first of `args`."""

    machine: Machine
    node: ast.expr
    name: str
    args: list[Value]
    keywords: dict[str, Value]
    module: str = ""
    """The dotted name before `name`. Empty for a method."""

    def argument(self, position: int, *names: str) -> Value:
        if position < len(self.args):
            return self.args[position]
        return next((self.keywords[name] for name in names if name in self.keywords), NOTHING)

    def origin(self, kind: Kind, detail: str | float = "") -> Origin:
        return self.machine.origin(kind, self.node, detail)

    @property
    def inputs(self) -> list[Value]:
        return [*self.args, *self.keywords.values()]

    @property
    def things(self) -> list[Thing]:
        return things(self.argument(0))


def things(value: Value) -> list[Thing]:
    return [ref for ref in value.refs if isinstance(ref, Thing)]
