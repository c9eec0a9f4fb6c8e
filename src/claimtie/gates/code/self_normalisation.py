"""A score divided by a statistic of the model's own output."""

import re

from claimtie.gates.code.case import Case
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.readers.code.values import Kind
from claimtie.readers.code.vocabulary import QUALITY, terms
from claimtie.schema.finding import Finding

RULE = Rule(
    "self-normalisation", "B", "Report the raw score, or scale every method by one fixed reference.", "rerun"
)
UNCHANGED_BY_SCALE = terms("auc auroc roc auprc aupr map spearman pearson correlation mrr ndcg")
RATIOS = terms(
    "improvement gain relative change reduction ratio retention retained cv sharpe z share weight "
    "drop degradation"
)
DECLARED = re.compile(
    r"(?:normali[sz]|divid|scal|relative)\w* (?:\w+ ){0,3}?(?:its|their|each \w+'s) own", re.I
)


def check(case: Case) -> list[Finding]:
    suspects = []
    for result in case.marked(Kind.SELF_SCALED):
        marks = result.value.origins(Kind.SELF_SCALED)
        of_score = any(mark.detail == "score" for mark in marks)
        if all(mark.detail == "data" for mark in marks):
            continue
        if result.words & RATIOS or (not of_score and result.measure & UNCHANGED_BY_SCALE):
            continue
        if result.measure:
            places = causes(marks, "divided by a statistic of the same output")
            suspects.append(
                Suspect(result, places, "fail" if of_score and result.metric & QUALITY else "warn")
            )
    what = "is scaled by a statistic of the model's own output"
    return report(case, RULE, what, suspects, lambda _: bool(case.says(DECLARED)))
