"""A model scored on random data that the paper presents as a real dataset."""

import re

from claimtie.gates.code.case import Case, Result, quoted
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.gates.datasets import named_datasets
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.readers.code.vocabulary import COST, QUALITY
from claimtie.schema.finding import Finding, Severity

RULE = Rule(
    "stand-in-data",
    "A",
    "Run on the dataset that the paper names, or say that the data is synthetic.",
    "rerun",
)
SYNTHETIC = re.compile(
    r"synthetic|synthesi[sz]ed|simulat|\btoy\b|artificial(?! intell| neural)|monte.carlo|procedural|randomly generated|"
    r"\b(?:we|were|are|is|was) (?:randomly )?(?:generated?|drawn from|sampled from an?|dr[ae]w (?!a random))\b|stand.in|"
    r"(?:random|generated|gaussian) (?:\w+ )?(?:data|inputs|matrices|graphs|instances|blobs|mixture|clusters)|make_\w+|合成|模拟|仿真",
    re.I,
)
REAL_DATA = re.compile(
    r"\breal\b|data ?set|database|benchmark|corpus|cohort|collected|record(?:ed|s|ings)|patients|ratings|images|official|数据集",
    re.I,
)


def is_synthetic(result: Result) -> bool:
    value = result.value
    return (
        value.has(Kind.SAMPLE, Kind.STORED)
        and value.has(*DRAWN)
        and not value.has(Kind.DATA, Kind.FED, Kind.UNKNOWN)
    )


def check(case: Case) -> list[Finding]:
    claimed = [
        s for s in case.sentences if named_datasets(s.text) and "related" not in " ".join(s.section).lower()
    ]
    disclosed = bool(case.says(SYNTHETIC))
    suspects = []
    for result in dict.fromkeys([*case.marked(Kind.SAMPLE), *case.marked(Kind.DRAW)]):
        value = result.value
        handlers = value.origins(Kind.FALLBACK)
        if not is_synthetic(result) and not (handlers and _draws_in_fallback(result)):
            continue
        if not result.measure & (QUALITY | {"reported"}) or result.metric & COST:
            continue
        places = [*causes(value.origins(*DRAWN), "random data"), *causes(handlers, "used when this fails")]
        claims = case.claims_on([result])
        named = [c for c in claims if named_datasets(c.context) and not SYNTHETIC.search(c.context)]
        ceiling: Severity = "note"
        if (named or named_datasets(result.name)) and (disclosed or not case.sentences):
            ceiling = "warn"
        elif not disclosed and case.says(REAL_DATA) + claimed:
            proven = is_synthetic(result) or case.fallbacks_logged(handlers)
            proven = proven and value.made is None and value.has(Kind.MODEL) and result.metric
            ceiling = (
                "fail"
                if proven and not (case.flow.reads and is_synthetic(result) and not named and not handlers)
                else "warn"
            )
        if ceiling != "note":
            suspects.append(Suspect(result, places, ceiling))
    findings = report(case, RULE, "is measured on data that is drawn at random", suspects)
    for finding in findings:
        finding.locations += [quoted(s, "the paper's data") for s in (claimed or case.says(REAL_DATA))[:1]]
    return findings


def _draws_in_fallback(result: Result) -> bool:
    return any(origin.detail == "stand-in" for origin in result.value.origins(*DRAWN))
