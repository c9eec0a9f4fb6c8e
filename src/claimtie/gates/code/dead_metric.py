"""A metric that is defined, and that no entry point reaches."""

import ast
import re
from collections.abc import Iterator

from claimtie.gates.code.case import Case, quoted
from claimtie.gates.code.chain import Rule
from claimtie.readers.code.calls import CallGraph
from claimtie.readers.code.source import Source
from claimtie.readers.code.vocabulary import QUALITY, terms, words
from claimtie.schema.finding import Finding
from claimtie.schema.manuscript import Passage

RULE = Rule("dead-metric", "D", "Call the metric and report it, or take it out of the paper.")

FILLER = terms(
    "all compute calculate calc get evaluate eval measure metric metrics score scores fn at k of mean per"
)
NOT_MEASURES = terms(
    "adjust update build apply sample select plot save load print log write make create train loss "
    "visualize format parse run generate draw"
)
METRIC_FILES = terms("metric metrics eval evaluate evaluation scoring score scores measures")
REFERENCE_PARAMETERS = terms(
    "true pred preds predictions labels label gold target targets ref refs references gt probs y"
)
MEASURING = re.compile(r"report|measur|evaluat|track|comput|assess|metric|monitor|check|quantif|\d", re.I)


def check(case: Case) -> list[Finding]:
    sources = [source for source in case.flow.sources.values() if not source.is_unit_test]
    calls = CallGraph(
        sources, [case.log(f) for f in [*case.project.inventory.configs, *case.project.inventory.other_code]]
    )
    stored = {words(part) for part in {part for item in case.project.evidence for part in item.path[-2:]}}
    findings = []
    for source in sources:
        for node in _functions(source):
            name = words(node.name) - FILLER
            registered = calls.may_reach(node.name)
            if (
                not name
                or node.name in calls.called
                or (registered and (not stored or calls.is_asked_for(node.name)))
            ):
                continue
            spellings = [*_spellings(node), *filter(None, map(words, calls.keys[node.name]))]
            if not _measures(case, source, node) or any(
                spelling <= key for spelling in spellings for key in stored
            ):
                continue
            mentions = _mentions(case, spellings)
            traced = (
                words(claim.context) for claim in case.claims if claim.status == "MATCH" and not claim.weak
            )
            if registered and any(spelling <= said for said in traced for spelling in spellings):
                continue
            how = "can only be looked up by name" if registered else "is never called from an entry point"
            message = f"`{node.name}` {how}, and no result holds it"
            places = [source.locate(node.lineno, "never run"), *map(quoted, mentions[:2])]
            if mentions:
                findings.append(RULE.finding("warn", f"{message}, though the paper names it.", places))
            elif name & QUALITY and not registered:
                findings.append(RULE.finding("note" if case.sentences else "warn", f"{message}.", places))
    return findings


def _functions(source: Source) -> Iterator[ast.FunctionDef]:
    for node in source.tree.body:
        members = node.body if isinstance(node, ast.ClassDef) and not node.bases else [node]
        yield from (m for m in members if isinstance(m, ast.FunctionDef) and not m.name.startswith("__"))


def _measures(case: Case, source: Source, node: ast.FunctionDef) -> bool:
    parameters = words(" ".join(parameter.arg for parameter in node.args.args))
    likely = (
        words(node.name) & QUALITY or words(source.file) & METRIC_FILES or parameters & REFERENCE_PARAMETERS
    )
    returns = any(isinstance(inner, ast.Return) and inner.value for inner in ast.walk(node))
    phrase = [part for part in node.name.lower().split("_") if part not in FILLER]
    named = len(phrase) > 1 and " ".join(phrase) in case.paper.lower().replace("-", " ")
    return bool(likely or named) and returns and not words(node.name) & NOT_MEASURES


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
