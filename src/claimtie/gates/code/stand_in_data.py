"""A model scored on random data that the paper presents as a real dataset."""

import re

from claimtie.gates.code.case import REPORTED, Case, Result, quoted
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.gates.code.logged import fallbacks_logged
from claimtie.gates.datasets import named_datasets
from claimtie.gates.scope.counts import is_about_others
from claimtie.readers.code.draws import STAND_IN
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
    r"synthetic|synthesi[sz]ed|simulat|\btoy\b|artificial(?! intell| neural)|monte.carlo|procedural|"
    r"randomly generated|"
    r"\b(?:we|were|are|is|was) (?:randomly )?(?:generated?|drawn from|sampled from an?|"
    r"dr[ae]w (?!a random))\b|stand.in|"
    r"(?:random|generated|gaussian) (?:\w+ )?(?:data|inputs|matrices|graphs|instances|blobs|"
    r"mixture|clusters)|make_\w+|合成|模拟|仿真",
    re.I,
)
REAL_DATA = re.compile(
    r"\breal\b|data ?set|database|benchmark|corpus|cohort|collected|record(?:ed|s|ings)|patients|"
    r"ratings|images|official|\bon (?:the )?(?-i:[A-Z]{3,}[\w-]*) (?:\w+ )?(?:test|data|train)|数据集",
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
    claimed = [s for s in case.sentences if named_datasets(s.text) and not is_about_others(s.section)]
    claimed += case.says(REAL_DATA)
    suspects = []
    for result in case.marked(*DRAWN):
        draws = result.value.origins(*DRAWN)
        if not is_synthetic(result) and not any(draw.detail == STAND_IN for draw in draws):
            continue
        if result.measure & (QUALITY | {REPORTED}) and (
            ceiling := _ceiling(case, result, claimed=bool(claimed))
        ):
            places = [
                *causes(draws, "random data"),
                *causes(result.value.origins(Kind.FALLBACK), "when this fails"),
            ]
            suspects.append(Suspect(result, places, ceiling))
    findings = report(case, RULE, "is measured on data that is drawn at random", suspects)
    for finding in findings:
        finding.locations += [quoted(sentence, "the paper's data") for sentence in claimed[:1]]
    return findings


def _ceiling(case: Case, result: Result, *, claimed: bool) -> Severity | None:
    value = result.value
    contexts = [claim.context for claim in case.claims_on([result])]
    named = any(named_datasets(text) and not SYNTHETIC.search(text) for text in [result.name, *contexts])
    if case.says(SYNTHETIC) or not claimed:
        return "warn" if named else None
    # Where the project reads other data, these scores may be those of a check on the side.
    only_data = is_synthetic(result) and (named or not case.flow.reads)
    used = only_data or fallbacks_logged(case, value.origins(Kind.FALLBACK))
    return "fail" if used and value.made is None and value.has(Kind.MODEL) and result.metric else "warn"
