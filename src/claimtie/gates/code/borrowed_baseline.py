"""A baseline under the name of a standard algorithm, whose code only calls another method of the project."""

import ast
import re
from collections.abc import Iterator

from claimtie.gates.code.case import Case, quoted
from claimtie.gates.code.chain import Rule
from claimtie.gates.code.shipped import squeezed
from claimtie.readers.code.files import name_of
from claimtie.readers.code.source import Source
from claimtie.readers.code.vocabulary import words
from claimtie.schema.finding import Finding

RULE = Rule(
    "borrowed-baseline", "C", "Implement the baseline that the paper names, or rename the row.", "rerun"
)
STANDARD = re.compile(
    r"bm25|tfidf|isolationforest|randomforest|xgboost|lightgbm|svm|logisticreg|linearreg|naivebayes|"
    r"decisiontree|"
    r"kmeans|dbscan|arima|prophet|lstm|resnet|unet|kalman|dijkstra|pagerank|word2vec|textrank|bicubic|fedavg|"
    r"louvain|leiden|spectralclust|node2vec|catboost|adaboost|lasso|elasticnet|gaussianprocess|"
    r"gradientboost|nearestneighbo|simulatedannealing|geneticalg|randomsearch|gridsearch"
)
ROLES = {"ours", "proposed", "baseline", "method", "model", "metric", "score", "default"}
Definition = ast.FunctionDef | ast.ClassDef


def check(case: Case) -> list[Finding]:
    sources = [source for source in case.flow.sources.values() if not source.is_unit_test]
    defined = {
        node.name: (source, node)
        for source in sources
        for node in source.tree.body
        if isinstance(node, Definition)
    }
    findings = [finding for source in sources for finding in _aliases(case, source)]
    for source in sources:
        for line, entries in _registries(source.tree):
            for key, name in entries.items():
                algorithm = STANDARD.search(squeezed(f"{key} {name}"))
                if algorithm is None or name not in defined:
                    continue
                home, node = defined[name]
                target = _only_calls(node) if STANDARD.search(squeezed(name)) else name
                others = [other for other, entry in entries.items() if entry == target and other != key]
                if (
                    not others
                    or target not in defined
                    or algorithm[0] in squeezed(ast.unparse(defined[target][1]))
                ):
                    continue
                mentions = [s for s in case.sentences if algorithm[0] in squeezed(s.text)]
                places = [
                    home.locate(node.lineno, "the baseline"),
                    source.locate(line, "listed here"),
                    *map(quoted, mentions[:2]),
                ]
                message = (
                    f"`{key}` runs the code of `{others[0]}`, and nothing in it implements the method "
                    f"that it is named for."
                )
                findings.append(RULE.finding("warn", message, places))
    return findings


def _aliases(case: Case, source: Source) -> Iterator[Finding]:
    """A result's name that is only a second name for a function which is called something else."""
    functions = {node.name: node for node in source.tree.body if isinstance(node, Definition)}
    for node in source.tree.body:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Name(id=target)) if target in functions:
                implemented = squeezed(name) in squeezed(ast.unparse(functions[target]))
                if (
                    len(name) > 3
                    and not implemented
                    and not words(name) & (words(target) | ROLES)
                    and case.stores(name)
                ):
                    message = f"`{name}` has results of its own, but is only another name for `{target}`."
                    yield RULE.finding("warn", message, [source.locate(node.lineno, "the baseline")])


def _registries(tree: ast.Module) -> Iterator[tuple[int, dict[str, str]]]:
    """Each dict from names to functions, classes or calls of them."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            named = (
                (key, value.func if isinstance(value, ast.Call) and len(value.args) < 2 else value)
                for key, value in pairs
            )
            yield (
                node.lineno,
                {
                    str(key.value): name_of(value)
                    for key, value in named
                    if isinstance(key, ast.Constant) and isinstance(value, ast.Name | ast.Attribute)
                },
            )


def _only_calls(node: Definition) -> str:
    """What a subclass with no methods extends, or what a one-line function calls."""
    if isinstance(node, ast.ClassDef):
        own = [m for m in node.body if isinstance(m, ast.FunctionDef) and m.name != "__init__"]
        return name_of(node.bases[0]) if node.bases and not own else ""
    calls = [name_of(inner.func) for inner in ast.walk(node) if isinstance(inner, ast.Call)]
    return calls[0] if len(calls) == 1 else ""
