"""A result that is a random draw, or a formula of constants and a loop counter."""

import re

from claimtie.gates.code.case import Case, Result
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.readers.code import RETURNED
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.readers.code.vocabulary import AGAINST_REFERENCE, QUALITY, words
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, Severity

RULE = Rule("simulated-result", "C", "Compute the value from the system's outputs, or withdraw it.", "discard")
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
MEASURED_ON_DATA = (AGAINST_REFERENCE - {"error", "err", "mse", "rmse", "mae"}) | {"loss", "perplexity", "ppl"}


def check(case: Case) -> list[Finding]:
    drawn, formulas = [], []
    for result in case.results:
        made = result.value.made
        if not made or result.is_setting or result.value.strings or result.value.has(Kind.FALLBACK):
            continue
        typed = [o for o in made if o.kind is Kind.TYPED]
        if draws := [origin for origin in made if origin.kind in DRAWN]:
            if not result.words & CHANCE_WORDS and _is_result(case, result):
                places = [*causes(draws, "random draw"), *causes(typed, "typed constant")]
                drawn.append(Suspect(result, places, _ceiling(case, result)))
        elif _is_formula(result):
            steps = causes(result.value.origins(Kind.COUNTER), "loop counter")
            formulas.append(Suspect(result, [*causes(typed, "typed constant"), *steps], _ceiling(case, result)))
    declared = any(DECLARED.search(sentence.text) for sentence in case.sentences[:OPENING_SENTENCES])

    def excuse(claims: list[Claim]) -> bool:
        return declared or (bool(claims) and all(DECLARED.search(claim.context) for claim in claims))

    return [
        *report(case, RULE, "comes from a random draw", drawn, excuse),
        *report(case, RULE, "is a formula of a loop counter and the constants", formulas, excuse),
    ]


def _is_result(case: Case, result: Result) -> bool:
    return bool(result.metric or RETURNED in result.write.paths or (result.words and case.claims_on([result])))


def _is_formula(result: Result) -> bool:
    made = result.value.made or ()
    fractions = any(origin.kind is Kind.TYPED and isinstance(origin.detail, float) for origin in made)
    counted = any(origin.kind is Kind.COUNTER for origin in made)
    return counted and fractions and bool(result.metric & QUALITY) and not words(result.leaf.labels[-1]) & {"step", "epoch"}


def _ceiling(case: Case, result: Result) -> Severity:
    value = result.value
    if not result.metric & MEASURED_ON_DATA and case.says(SIMULATION):
        # A simulation may draw its outcomes, but not from a figure typed for each method.
        rigged = result.metric & QUALITY and value.has(Kind.NAMED) and value.has(Kind.TYPED)
        if not rigged or value.has(Kind.SAMPLE):
            return "note"
    if value.has(Kind.STEERED) and value.real is None:
        return "warn"
    if value.real is not None and not any(origin.kind is Kind.NAMED for origin in value.made or ()):
        return "warn" if result.metric else "note"
    return "fail" if result.metric or value.has(Kind.TYPED) or RETURNED in result.write.paths else "warn"
