"""A model scored on random data that the paper presents as a real dataset."""

import re

from claimtie.gates.code.case import Case, Result, quoted
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.gates.datasets import named_datasets
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.readers.code.vocabulary import QUALITY
from claimtie.schema.finding import Finding, Severity

RULE = Rule(
    "stand-in-data",
    "A",
    "Run on the dataset that the paper names, or say that the data is synthetic.",
    "rerun",
)
SYNTHETIC = re.compile(
    r"synthetic|synthesi[sz]ed|simulat|\btoy\b|artificial(?! intell| neural)|monte.carlo|procedural|randomly generated|"
    r"\b(?:we|were|are|is|was) (?:randomly )?(?:generated?|drawn?|drew)\b|random (?:\w+ )?(?:data|inputs|matrices|graphs|instances)|"
    r"gaussian|make_\w+|合成|模拟|仿真",
    re.I,
)
REAL_DATA = re.compile(
    r"\breal\b|dataset|benchmark|corpus|cohort|collected|recorded|patients|records|数据集", re.I
)


def is_synthetic(result: Result) -> bool:
    return result.value.has(Kind.SAMPLE) and not result.value.has(Kind.DATA, Kind.FED, Kind.UNKNOWN)


def check(case: Case) -> list[Finding]:
    claimed = [
        s for s in case.sentences if named_datasets(s.text) and "related" not in " ".join(s.section).lower()
    ]
    disclosed = bool(case.says(SYNTHETIC))
    suspects = []
    for result in case.marked(Kind.SAMPLE):
        value = result.value
        if not result.metric & QUALITY or not value.has(Kind.MODEL, Kind.SCORE) or value.made is not None:
            continue
        handlers = value.origins(Kind.FALLBACK)
        if not is_synthetic(result) and not (handlers and _draws_in_fallback(result)):
            continue
        places = [*causes(value.origins(*DRAWN), "random data"), *causes(handlers, "used when this fails")]
        claims = case.claims_on([result])
        named = [c for c in claims if named_datasets(c.context) and not SYNTHETIC.search(c.context)]
        ceiling: Severity = "note"
        if (named or named_datasets(result.name)) and (disclosed or not case.sentences):
            ceiling = "warn"
        elif not disclosed and case.says(REAL_DATA) + claimed:
            proven = is_synthetic(result) or case.fallbacks_logged(handlers)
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
    return any(origin.detail == "stand-in" for origin in result.value.origins(Kind.SAMPLE))
