"""Datasets that the paper says it used, and that nothing in the project shows."""

import re

from claimtie.gates.code.case import Case, quoted
from claimtie.gates.code.chain import Rule
from claimtie.gates.datasets import named_datasets
from claimtie.gates.scope.counts import COUNT, count_of, is_about_others
from claimtie.readers.code.values import HOLE
from claimtie.schema.finding import Finding
from claimtie.schema.manuscript import Passage

RULE = Rule("dataset-count", "E", "Run on the missing datasets, or narrow the claim to those that ran.")
UNITS = (
    r"(?P<unit>data ?sets|benchmarks|corpora|scenes|sites|cohorts|domains|environments|languages|tasks|"
    r"cities|hospitals)"
)
COUNTED = re.compile(
    rf"\b(?:on|across|over|covers?|spans?|we used?) (?:all )?{COUNT} (?:[\w-]+ ){{0,3}}?{UNITS}\b", re.I
)
USED = re.compile(
    r"\b(?:we|our|is|are|was|were)\b.{0,60}\b(?:evaluat|test|train|experiment|benchmark|validat|ran|"
    r"run)\w*|\b(?:experiments|results) on",
    re.I,
)
NOT_DONE = re.compile(
    r"\b(?:will|would|could|should|plan\w*|future|not|such as|e\.g|like|pre-?train\w*|inspired|similar)\b",
    re.I,
)
MOST_COUNTED = 20  # more than this are items of one benchmark, which results seldom list
NAME = r"[A-Z][\w-]{2,}(?: [A-Z][\w-]+)?"
NAMED = re.compile(rf"\bon (?:the )?((?:{NAME},? ){{1,8}}and (?:the )?{NAME})")
ANY_COUNTED = re.compile(
    rf"\b(?:on|across|over) (?:all )?{COUNT} (?:[\w-]+ ){{0,2}}?(?P<unit>[a-z]+s)\b(?=[^:(]*[:(] "
    rf"?(?-i:[A-Z]))",
    re.I,
)
LISTED = re.compile(r"[:(—]\s*([^:()]+,[^:()]+|[^:()]+ and [^:()]+)")


def check(case: Case) -> list[Finding]:
    if not case.flow.sources and not case.shipped:
        return []
    own = [s for s in case.sentences if not is_about_others(s.section) and not NOT_DONE.search(s.text)]
    findings = []
    absent = {
        name: sentence
        for sentence in reversed(own)
        if USED.search(sentence.text)
        for name in named_datasets(sentence.text)
        if not case.mentions(name)
    }
    if absent:
        message = (
            f"The paper reports work on {', '.join(sorted(absent))}, which no code, config, log or result "
            f"names."
        )
        findings.append(RULE.finding("warn", message, map(quoted, absent.values())))
    shortfalls = ((sentence, _shortfall(case, sentence)) for sentence in own)
    if short := [(sentence, message) for sentence, message in shortfalls if message]:
        findings.append(RULE.finding("warn", short[0][1], (quoted(sentence) for sentence, _ in short[:3])))
    return findings


def _shortfall(case: Case, sentence: Passage) -> str | None:
    match = COUNTED.search(sentence.text) or ANY_COUNTED.search(sentence.text)
    if match is None:
        return _unlisted(case, sentence)
    claimed, unit = count_of(match["count"]), match["unit"].lower()
    listed = LISTED.search(sentence.text, match.end())
    names = (
        [name.strip(" .") for name in re.split(r",| and ", listed[1]) if name.strip(" .")] if listed else []
    )
    missing = [
        name for name in names if not case.stores(name.split()[0]) and not case.stores(name.split()[-1])
    ]
    if len(names) == claimed and all(len(name.split()) < 4 for name in names) and 0 < len(missing) < claimed:
        return f"The paper speaks of {claimed} {unit}, but no result is for {', '.join(missing)}."
    ran = count_run(case, unit) if match.re is COUNTED else 0
    if not (names and not missing) and ran and ran < claimed <= MOST_COUNTED:
        return f"The paper speaks of {claimed} {unit}, but the project shows {ran}."
    return None


def _unlisted(case: Case, sentence: Passage) -> str | None:
    """For "we evaluate on A, B and C", where results exist for some of them only."""
    match = NAMED.search(sentence.text) if USED.search(sentence.text) else None
    names = re.findall(NAME, match[1]) if match else []
    missing = [name for name in names if " " not in name and not case.stores(name)]
    if missing and any(map(case.stores, names)):
        return f"The paper reports work on {', '.join(names)}, but no result is for {', '.join(missing)}."
    return None


def count_run(case: Case, unit: str = "datasets") -> int:
    """How many the results label as such. In a project with one table of results, its widest level."""
    stem = "(?:data.?set|benchmark)" if unit.startswith(("data", "bench", "corp")) else unit[:4]
    labels = (
        re.search(rf"{stem}\w*=([^,;]+)", part, re.I) for item in case.project.evidence for part in item.path
    )
    if labelled := {label[1] for label in labels if label}:
        return len(labelled)
    reads = {str(read.detail) for read in case.flow.reads}
    if not reads or not 0 < len(case.shipped) <= 3:
        return 0
    levels: dict[int, set[str]] = {}
    for item in case.project.evidence:
        for depth, part in enumerate(item.path[:-1]):
            levels.setdefault(depth, set()).add(part)
    widest = max(len(case.shipped), *map(len, levels.values()), 1)
    named = {re.sub(r"train|test|val\w*|dev", "", path) for path in reads}
    return (
        widest if any(HOLE in path for path in reads) else min(widest, len(named)) if levels else len(named)
    )
