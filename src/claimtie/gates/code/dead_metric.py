"""A metric that is defined, and that no entry point reaches."""

import ast
import re
from collections.abc import Iterator

from claimtie.gates.code.case import Case, quoted
from claimtie.gates.code.chain import Rule
from claimtie.gates.scope.counts import is_about_others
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
Definition = ast.FunctionDef | ast.ClassDef
REPORTING = re.compile(
    r"\b(?:report|measure|assess|track|quantif)\w* |metric|\b(?:our|the|its) \w+ (?:score|rate)\b", re.I
)
MEASURING = re.compile(r"report|measur|evaluat|track|comput|assess|metric|monitor|check|quantif|\d", re.I)


def check(case: Case) -> list[Finding]:
    sources = [source for source in case.flow.sources.values() if not source.is_unit_test]
    inventory = case.project.inventory
    calls = CallGraph(sources, [case.log(file) for file in [*inventory.configs, *inventory.other_code]])
    stored = {words(part) for part in {part for item in case.project.evidence for part in item.path[-2:]}}
    traced = {words(claim.context) for claim in case.claims if claim.status == "MATCH" and not claim.weak}
    findings = []
    for source, node in [(each, node) for each in sources for node in _definitions(each)]:
        registered = calls.may_reach(node.name)
        if node.name in calls.called or (registered and (not stored or calls.is_asked_for(node.name))):
            continue
        spellings = [*_spellings(node), *filter(None, map(words, calls.keys[node.name]))]
        if any(
            spelling <= said for spelling in spellings for said in (stored | traced if registered else stored)
        ):
            continue
        is_metric = bool(words(node.name) - FILLER & QUALITY)
        mentions = _mentions(
            case, spellings, None if is_metric else MEASURING if _is_likely(source, node) else REPORTING
        )
        how = "is not shown to run" if registered else "is never called from an entry point"
        message = f"`{node.name}` {how}, and no result holds it"
        places = [source.locate(node.lineno, "never run"), *map(quoted, mentions[:2])]
        if mentions:
            findings.append(RULE.finding("warn", f"{message}, though the paper names it.", places))
        elif is_metric and not registered:
            findings.append(RULE.finding("note" if case.sentences else "warn", f"{message}.", places))
    return findings


def _definitions(source: Source) -> Iterator[Definition]:
    """The functions, methods and metric classes that return something."""
    for top in source.tree.body:
        members = top.body if isinstance(top, ast.ClassDef) and not top.bases else []
        for node in (top, *members):
            if (
                not isinstance(node, Definition)
                or node.name.startswith("__")
                or not words(node.name) - FILLER
            ):
                continue
            computes = isinstance(node, ast.FunctionDef) or any(
                getattr(m, "name", "") in {"__call__", "compute"} for m in node.body
            )
            if (
                computes
                and not words(node.name) & NOT_MEASURES
                and any(isinstance(n, ast.Return) and n.value for n in ast.walk(node))
            ):
                yield node


def _is_likely(source: Source, node: Definition) -> bool:
    """Whether its file, its parameters or a name of several words suggest a metric."""
    parameters = (
        words(" ".join(p.arg for p in node.args.args)) if isinstance(node, ast.FunctionDef) else frozenset()
    )
    return bool(
        words(source.file) & METRIC_FILES
        or parameters & REFERENCE_PARAMETERS
        or len(words(node.name) - FILLER) > 2
    )


def _spellings(node: Definition) -> list[frozenset[str]]:
    """The words of its name, their initials, and what a short docstring calls it."""
    parts = [
        part for part in node.name.lower().split("_") if part and part not in {"compute", "calculate", "get"}
    ]
    initials = ["".join(part[0] for part in parts)] if len(parts) > 2 else []
    summary = (ast.get_docstring(node) or "").partition("\n")[0]
    others = [
        *initials,
        *re.findall(r"\(([A-Z]{2,6})\)", summary),
        *[summary] * (1 < len(summary.split()) < 4),
    ]
    return [spelling for name in (node.name, *others) if (spelling := words(name) - FILLER)]


def _mentions(case: Case, spellings: list[frozenset[str]], cue: re.Pattern[str] | None) -> list[Passage]:
    sentences = (s for s in (case.says(cue) if cue else case.sentences) if not is_about_others(s.section))
    return [s for s in sentences if any(spelling <= words(s.text) for spelling in spellings)]
