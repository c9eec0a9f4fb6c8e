"""A metric that is defined, and that no entry point reaches."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from claimtie.gates.code.case import Case, quoted
from claimtie.gates.code.chain import Rule
from claimtie.readers.code.source import Source
from claimtie.readers.code.vocabulary import QUALITY, terms, words
from claimtie.schema.finding import Finding
from claimtie.schema.manuscript import Passage

RULE = Rule("dead-metric", "D", "Call the metric and report it, or take it out of the paper.")

FILLER = terms(
    "compute calculate calc get evaluate eval measure metric metrics score scores fn at k of mean per"
)
NOT_MEASURES = terms(
    "plot save load print log write make create train loss visualize format parse run generate draw"
)
METRIC_FILES = terms("metric metrics eval evaluate evaluation scoring score measures")
REFERENCE_PARAMETERS = terms(
    "true pred preds predictions labels label gold target targets ref refs references gt probs y"
)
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
DYNAMIC = {"getmembers", "globals", "__subclasses__", "Fire"}
MEASURING = re.compile(r"report|measur|evaluat|track|comput|assess|metric|monitor|check|quantif|\d", re.I)


def check(case: Case) -> list[Finding]:
    sources = [source for source in case.flow.sources.values() if not source.is_unit_test]
    reached, prefixes = _reached(case, sources)
    stored = {words(part) for item in case.project.evidence for part in item.path[-2:]}
    findings = []
    for source in sources:
        for node in _functions(source):
            name = words(node.name) - FILLER
            if (
                node.name in reached
                or node.name.startswith(prefixes)
                or not name
                or not _measures(source, node)
            ):
                continue
            spellings = _spellings(node)
            if any(spelling <= key for spelling in spellings for key in stored):
                continue
            mentions = _mentions(case, spellings)
            message = f"`{node.name}` is never called from an entry point, and no result holds it"
            places = [source.locate(node.lineno, "never called"), *map(quoted, mentions[:2])]
            if mentions:
                findings.append(RULE.finding("warn", f"{message}, though the paper names it.", places))
            elif name & QUALITY:
                findings.append(RULE.finding("note" if case.sentences else "warn", f"{message}.", places))
    return findings


def _functions(source: Source) -> Iterator[ast.FunctionDef]:
    for node in source.tree.body:
        members = node.body if isinstance(node, ast.ClassDef) and not node.bases else [node]
        yield from (m for m in members if isinstance(m, ast.FunctionDef) and not m.name.startswith("__"))


def _measures(source: Source, node: ast.FunctionDef) -> bool:
    parameters = words(" ".join(parameter.arg for parameter in node.args.args))
    likely = (
        words(node.name) & QUALITY or words(source.file) & METRIC_FILES or parameters & REFERENCE_PARAMETERS
    )
    returns = any(isinstance(inner, ast.Return) and inner.value for inner in ast.walk(node))
    return bool(likely) and returns and not words(node.name) & NOT_MEASURES


def _spellings(node: ast.FunctionDef) -> list[frozenset[str]]:
    """The words of its name, their initials, and an abbreviation that its docstring gives."""
    parts = [
        part for part in node.name.lower().split("_") if part and part not in {"compute", "calculate", "get"}
    ]
    initials = ["".join(part[0] for part in parts)] if len(parts) > 2 else []
    abbreviations = re.findall(r"\(([A-Z]{2,6})\)", (ast.get_docstring(node) or "").partition("\n")[0])
    return [words(node.name) - FILLER, *(frozenset({short.lower()}) for short in initials + abbreviations)]


def _mentions(case: Case, spellings: list[frozenset[str]]) -> list[Passage]:
    sentences = (
        s for s in case.sentences if MEASURING.search(s.text) and "related" not in " ".join(s.section).lower()
    )
    return [s for s in sentences if any(spelling <= words(s.text) for spelling in spellings)]


def _reached(case: Case, sources: list[Source]) -> tuple[set[str], tuple[str, ...]]:
    """The names that running code mentions, and the beginnings of names that it builds for getattr."""
    uses: dict[str, set[str]] = defaultdict(set)
    prefixes: set[str] = set()
    for source in sources:
        _collect(source.tree, "", uses, prefixes)
    for file in [*case.project.inventory.configs, *case.project.inventory.other_code]:
        uses[""].update(re.findall(r"\w+", case.log(file)))
    reached, queue = {""}, [""]
    for name in queue:
        fresh = uses[name] - reached
        reached |= fresh
        queue += fresh
    looked_up = reached & DYNAMIC or "*" in prefixes
    built = tuple(
        prefix
        for prefix in prefixes
        if not any(name.startswith(prefix) and name[len(prefix) :] in reached for name in uses)
    )
    reached |= {prefix + name for prefix in prefixes for name in reached}
    return reached, ("",) if looked_up else built


def _collect(tree: ast.AST, owner: str, uses: dict[str, set[str]], prefixes: set[str]) -> None:
    stack = [(node, owner) for node in ast.iter_child_nodes(tree)]
    while stack:
        node, owner = stack.pop()
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                decorators = {
                    n.id if isinstance(n, ast.Name) else getattr(n, "attr", "")
                    for d in node.decorator_list
                    for n in ast.walk(d)
                }
                if (
                    (decorators and not decorators & PLAIN_DECORATORS)
                    or node.name.startswith("__")
                    or node.name == "forward"
                ):
                    uses[owner].add(node.name)
                owner = node.name if not node.name.startswith("__") else owner
            case ast.Name(id=name) | ast.Attribute(attr=name):
                uses[owner].add(name)
            case ast.Constant(value=str(name)) if name.isidentifier():
                uses[owner].add(name)
            case ast.alias(name=name, asname=str(alias)):
                uses[alias].add(name)
            case ast.Assign(targets=[ast.Name(id="__all__")]):
                continue
            case ast.Call(func=ast.Name(id="getattr"), args=[_, built, *_]):
                if isinstance(built, ast.JoinedStr | ast.BinOp):
                    first = built.values[0] if isinstance(built, ast.JoinedStr) else built.left
                    prefixes.add(str(first.value) if isinstance(first, ast.Constant) else "*")
        stack += ((child, owner) for child in ast.iter_child_nodes(node))
