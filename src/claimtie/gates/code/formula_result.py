"""A result worked out from typed constants and a loop counter, with no data in it."""

from claimtie.gates.code.case import Case, Result, digits
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.gates.code.simulated_result import CHANCE_WORDS, ceiling, is_declared
from claimtie.gates.code.typed import DISTINCTIVE_DIGITS
from claimtie.gates.code.typed_result import CITED_LABELS, not_retyped
from claimtie.gates.code.use import mildest
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.readers.code.vocabulary import QUALITY, terms
from claimtie.schema.finding import Finding

RULE = Rule("formula-result", "C", "Measure the value, or present it as a model's prediction.", "discard")
CLOCKED = terms("latency throughput runtime speedup time fps energy")
"""Costs that take a clock or a meter. Memory and operations can fairly be counted."""
WORKED_OUT = terms("estimated estimate predicted projected analytic theory improvement example ceiling ci")


def check(case: Case) -> list[Finding]:
    found = []
    for result in filter(_is_formula, case.results):
        typed = [origin for origin in result.value.made or () if origin.kind is Kind.TYPED]
        fractions = [origin.detail for origin in typed if isinstance(origin.detail, float)]
        counters = causes(result.value.origins(Kind.COUNTER), "loop counter")
        if fractions or (
            counters
            and typed
            and result.metric & QUALITY
            and any(n % 1 for e in case.stored(result) for n in e.series or [e.value])
        ):
            # With no counter, only typed scores are proof: a formula may have lost its inputs.
            typed_scores = sum(digits(number) >= DISTINCTIVE_DIGITS for number in fractions) > 1
            proven = (
                result.metric & (QUALITY | CLOCKED) if counters else result.metric & QUALITY and typed_scores
            )
            most = mildest(ceiling(case, result), "fail" if proven and fractions else "warn")
            suspect = Suspect(result, [*causes(typed, "typed constant"), *counters], most)
            found.append((suspect, [] if counters else fractions))
    what = "has no data in it: it is worked out from the constants"
    return report(case, RULE, what, not_retyped(case, found), lambda claims: is_declared(case, claims))


def _is_formula(result: Result) -> bool:
    value = result.value
    if not value.made or value.constants or not value.has(Kind.TYPED):
        return False
    kinds = {origin.kind for origin in value.made}
    if kinds & {*DRAWN, Kind.FALLBACK, Kind.STEERED} or result.words & (
        CHANCE_WORDS | CITED_LABELS | WORKED_OUT
    ):
        return False
    if Kind.COUNTER in kinds:
        return (value.real is None or Kind.NAMED in kinds) and bool(result.measure & (QUALITY | CLOCKED))
    return value.real is None and Kind.SETTING not in kinds and bool(result.metric & (QUALITY | CLOCKED))
