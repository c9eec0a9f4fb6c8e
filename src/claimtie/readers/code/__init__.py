"""The flow analysis: where each value that a project's Python code writes comes from.

It interprets the code abstractly and runs none of it. Each file is followed as a script, and then each
function that no script called, with unknown arguments.
"""

import ast
from pathlib import PurePosixPath
from weakref import WeakKeyDictionary

from claimtie.readers.code.containers import ANY_TEXT
from claimtie.readers.code.files import base_name, is_specific, record, same_file
from claimtie.readers.code.interpreter import Interpreter
from claimtie.readers.code.machine import Call, Flow, Function, OutOfStepsError, Scope, Write
from claimtie.readers.code.source import Source, parse_source
from claimtie.readers.code.values import DRAWN, PLAIN, UNKNOWN, Box, Kind, Origin, Value, measured, reference
from claimtie.readers.code.vocabulary import QUALITY, words
from claimtie.readers.project import Project
from claimtie.schema.errors import UnreadableError

# A step is about one syntax node. Together these keep the time linear in the size of the code.
STEPS_PER_SCRIPT = 60_000
STEPS_PER_LINE = 60
MAX_CONFIGS = 30
RETURNED = "<returned>"

_flows: WeakKeyDictionary[Project, Flow] = WeakKeyDictionary()


def read_flow(project: Project) -> Flow:
    """The project's flow, analysed once. A file that cannot be parsed or followed is listed as unread."""
    if project not in _flows:
        sources = []
        for file in project.inventory.code:
            with project.folder.reading(file):
                sources.append(parse_source(file, project.folder.text(file)))
        flow = _flows[project] = Flow({source.file: source for source in sources})
        for file in project.inventory.configs[:MAX_CONFIGS] if sources else []:
            from claimtie.readers.code.settings import read_settings  # YAML takes 50 ms to import

            with project.folder.reading(file):
                if _is_named(file, sources) and (settings := read_settings(file, project.folder.text(file))):
                    flow.settings[file] = settings
        analyse(flow)
        for file in _flows[project].unfinished:
            with project.folder.reading(file):
                raise UnreadableError("its code is too intricate to follow to the end")
    return _flows[project]


def _is_named(file: str, sources: list[Source]) -> bool:
    return any(base_name(file) in line for source in sources for line in source.lines)


def analyse(flow: Flow) -> None:
    sources = list(flow.sources.values())
    if not sources:
        return
    analysis = _Analysis(flow)
    scripts = [source for source in sources if not source.is_unit_test]
    for source in scripts:
        analysis.run_script(source)
    for source in analysis.read_too_early(scripts):
        flow.writes = [write for write in flow.writes if write.script != source.file]
        flow.figures = [figure for figure in flow.figures if figure.script != source.file]
        analysis.run_script(source)
    analysis.run_uncalled()


def analyse_returns(source: Source) -> Flow:
    """The flow of one module whose public functions are given data, and return its results."""
    analysis = _Analysis(Flow({source.file: source}))
    analysis.run_script(source)
    analysis.run_public()
    return analysis.machine.flow


class _Analysis:
    def __init__(self, flow: Flow) -> None:
        self.machine = Interpreter(flow, Scope(next(iter(flow.sources.values()))))
        self.allowance = STEPS_PER_SCRIPT + STEPS_PER_LINE * sum(len(s.lines) for s in flow.sources.values())
        self.reads: dict[str, set[str]] = {}
        for source in flow.sources.values():
            path = PurePosixPath(source.file)
            stem = path.parent.name if path.stem == "__init__" else path.stem
            self.machine.by_stem.setdefault(stem, []).append(source)

    def _follow(self, source: Source, start: Function | None = None, args: tuple[Value, ...] = ()) -> Value:
        machine = self.machine
        own = STEPS_PER_LINE * len(source.lines)
        machine.limit = machine.steps + own + max(0, min(STEPS_PER_SCRIPT, self.allowance - machine.steps))
        machine.script, machine.scope, machine.loops = source.file, Scope(source), []
        machine.spent.clear()
        machine.plotted, machine.axis_titles = [], []
        machine.checkpoints.clear()
        try:
            if start:
                return machine.invoke(start, list(args), {"**": UNKNOWN}, start.node)
            machine.run_module(source, "__main__")
        except (OutOfStepsError, RecursionError):
            machine.flow.unfinished.append(source.file)
        return PLAIN

    def run_script(self, source: Source) -> None:
        first = len(self.machine.flow.reads)
        self._follow(source)
        self.reads[source.file] = {str(read.detail) for read in self.machine.flow.reads[first:]}

    def read_too_early(self, scripts: list[Source]) -> list[Source]:
        """Scripts that read a file in which a script after them puts something other than measurements."""
        order = {source.file: index for index, source in enumerate(scripts)}
        telling = {
            name: w
            for name, writes in self.machine.stored.items()
            if (w := list(filter(_is_telling, writes)))
        }
        return [
            source
            for source in scripts
            if any(
                order[write.script] > order[source.file]
                and any(same_file(path, other) for other in write.paths)
                for path in self.reads[source.file]
                if is_specific(path)
                for name, writes in telling.items()
                if name[-4:] == path[-4:] and same_file(name, base_name(path))
                for write in writes[-3:]
            )
        ]

    def run_uncalled(self) -> None:
        for node, function in list(self.machine.defined.items()):
            if (
                node not in self.machine.last_cost
                and self.machine.steps < 2 * self.allowance
                and _may_write(node)
            ):
                self._follow(function.scope.source, function)

    def run_public(self) -> None:
        objects: dict[object, Value] = {}
        for node, function in list(self.machine.defined.items()):
            assert not isinstance(function.node, ast.Lambda)
            name, source = function.node.name, function.scope.source
            if function.scope.parent or (name.startswith("_") and name not in {"__init__", "__call__"}):
                continue
            parameters = [*function.node.args.posonlyargs, *function.node.args.args]
            args = [measured([Origin(Kind.DATA, source.file, function.node.lineno)]) for _ in parameters]
            defaults = [None] * len(parameters) + function.node.args.defaults
            for index, (parameter, default) in enumerate(
                zip(parameters, defaults[-len(parameters) :], strict=False)
            ):
                if _is_name(parameter, default):
                    args[index] = ANY_TEXT
            if function.owner and args:
                args[0] = objects.setdefault(function.owner, reference(Box("object", owner=function.owner)))
            result = self._follow(source, function, tuple(args))
            returns = [
                inner.value for inner in ast.walk(node) if isinstance(inner, ast.Return) and inner.value
            ]
            if returns:
                self.machine.limit += STEPS_PER_SCRIPT
                record(Call(self.machine, returns[-1], name, [], {}), (RETURNED,), result)


def _is_name(parameter: ast.arg, default: ast.expr | None) -> bool:
    by_default = isinstance(default, ast.Constant) and isinstance(default.value, str)
    return by_default or (isinstance(parameter.annotation, ast.Name) and parameter.annotation.id == "str")


def _is_telling(write: Write) -> bool:
    return any(
        (leaf.value.real is None and leaf.value.has(*DRAWN, Kind.PLACEHOLDER))
        or (leaf.value.real is None and leaf.value.has(Kind.TYPED) and words(" ".join(leaf.labels)) & QUALITY)
        or (leaf.value.has(Kind.MODEL) and not leaf.value.has(Kind.DATA, Kind.SCORE, Kind.UNKNOWN))
        for leaf in write.leaves
    )


def _may_write(node: ast.AST) -> bool:
    """A command that a framework starts is a function with no caller; a network's layer is never one."""
    return not (isinstance(node, ast.FunctionDef) and node.name in {"forward", "__init__", "__len__"})
