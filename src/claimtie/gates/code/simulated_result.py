"""A result that is a random draw."""

import re

from claimtie.gates.code.case import Case, Result
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.gates.code.logged import logged_beside
from claimtie.readers.code import RETURNED
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.readers.code.vocabulary import AGAINST_REFERENCE, QUALITY
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, Severity

RULE = Rule(
    "simulated-result", "C", "Compute the value from the system's outputs, or withdraw it.", "discard"
)
SIMULATION = re.compile(r"simulat|monte.carlo|analytic|closed.form|cost model|模拟|仿真", re.I)
DECLARED = re.compile(
    r"\b(?:simulated|mock|illustrative|hypothetical|placeholder|made.up) (?:\w+ ){0,2}?"
    r"(?:results|scores|numbers|metrics|values|curves?|accurac\w+)"
    r"|\b(?:results|scores|numbers|metrics|values|curves?) (?:\w+ ){0,4}?(?:are|is|were) (?:\w+ )?"
    r"(?:simulated|mock|illustrative|hypothetical|not measure)|monte.carlo|power analysis",
    re.I,
)
OPENING_SENTENCES = 30  # a declaration after these is too late for a reader of the headline numbers
CHANCE_WORDS = {"random", "chance", "null", "shuffled", "permuted", "noise"}
MEASURED_ON_DATA = (AGAINST_REFERENCE - {"error", "err", "mse", "rmse", "mae"}) | {
    "loss",
    "perplexity",
    "ppl",
}


def check(case: Case) -> list[Finding]:
    suspects = []
    # What a model is trained or scored on is synthetic data, whatever its columns are called.
    inputs = {
        origin for r in case.marked(Kind.MODEL) if r.value.made is None for origin in r.value.origins(*DRAWN)
    }
    for result in case.results:
        made = result.value.made or ()
        draws = [origin for origin in made if origin.kind in DRAWN]
        if not draws or result.is_setting or result.value.strings or result.words & CHANCE_WORDS:
            continue
        if any(origin.kind is Kind.FALLBACK for origin in made) or inputs.issuperset(draws):
            continue
        if result.value.real is not None and not any(isinstance(origin.detail, float) for origin in made):
            continue
        if result.measure or RETURNED in result.write.paths:
            typed = causes((origin for origin in made if origin.kind is Kind.TYPED), "typed constant")
            suspects.append(Suspect(result, [*causes(draws, "random draw"), *typed], ceiling(case, result)))
    return report(case, RULE, "comes from a random draw", suspects, lambda claims: is_declared(case, claims))


def is_declared(case: Case, claims: list[Claim]) -> bool:
    """Whether the paper says, at its opening or beside each number, that these results are not measured."""
    at_once = any(DECLARED.search(sentence.text) for sentence in case.sentences[:OPENING_SENTENCES])
    return at_once or (bool(claims) and all(DECLARED.search(claim.context) for claim in claims))


def ceiling(case: Case, result: Result) -> Severity:
    value = result.value
    if not result.measure & MEASURED_ON_DATA and case.says(SIMULATION) and not _is_rigged(case, result):
        return "note"
    if value.has(Kind.STEERED) and value.real is None:
        return "warn"
    if value.real is not None and not any(origin.kind is Kind.NAMED for origin in value.made or ()):
        # Other paths measure, so it takes a log to show that this one ran.
        ran = result.metric and logged_beside(case, (o for o in value.made or () if o.kind in DRAWN))
        return "fail" if ran else "warn" if result.metric else "note"
    return "fail" if result.metric or value.has(Kind.TYPED) or RETURNED in result.write.paths else "warn"


def _is_rigged(case: Case, result: Result) -> bool:
    """A simulation may draw its outcomes, but not a method's quality from a figure typed for that method."""
    if not result.measure & QUALITY or result.value.real is not None:
        return False
    alike = (
        other.value
        for other in case.siblings(result)
        if other.metric == result.metric and other.value.real is None
    )
    centres = {frozenset(value.origins(Kind.TYPED)) for value in alike if value.has(*DRAWN)}
    return len(centres) > 1 or (result.value.has(Kind.NAMED) and result.value.has(Kind.TYPED))
