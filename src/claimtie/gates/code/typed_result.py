"""A result or a baseline that is a number typed into the code."""

import re
from collections import defaultdict

from claimtie.gates.code.case import Case, Result, digits
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.gates.code.typed import (
    DISTINCTIVE_DIGITS,
    claims_printing,
    copied_from_a_run,
    equal,
    typed_numbers,
)
from claimtie.readers.code import RETURNED
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.readers.code.vocabulary import AGAINST_REFERENCE, QUALITY, terms, words
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, Severity

RULE = Rule(
    "typed-result", "C", "Measure the value, or cite its source and say that it was not run.", "discard"
)
CITED_LABELS = terms("published literature reported quoted cited paper prior chance theoretical assumed")
GENERAL = terms("test val train results metrics model method mean std on the of for")
CITED = re.compile(
    r"\b(?:as )?(?:reported|published|quoted|taken|copied|cited|obtained) (?:\w+ ){0,3}?(?:by|from|in)\b"
    r"|\b(?:published|quoted|literature|not re-?run|original paper)\b|[†‡]",
    re.I,
)


def check(case: Case) -> list[Finding]:
    found = []
    for result in case.results:
        value = result.value
        if not value.made or result.is_setting or result.words & CITED_LABELS or value.strings:
            continue
        varies = any(origin.kind in (*DRAWN, Kind.COUNTER, Kind.FALLBACK) for origin in value.made)
        if not varies and (typed := _suspect(case, result)):
            found.append(typed)
    return report(case, RULE, "is a constant typed", not_retyped(case, found))


def not_retyped(case: Case, found: list[tuple[Suspect, list[float]]]) -> list[Suspect]:
    """Leave out the scripts whose typed numbers were copied from a real run, as a plotting script's are."""
    by_script = defaultdict(list)
    for suspect, numbers in found:
        by_script[suspect.result.write.script].append((suspect, numbers))
    invented = {
        file
        for r in case.results
        if r.value.has(Kind.STORED) and r.value.made
        for file in case.files(r.write)
    }
    suspects = []
    for script, group in by_script.items():
        typed = [number for _, numbers in group for number in numbers]
        copied = typed and copied_from_a_run(case, typed, invented | case.outputs(script))
        suspects += [suspect for suspect, numbers in group if not (copied and numbers)]
    return suspects


def _suspect(case: Case, result: Result) -> tuple[Suspect, list[float]] | None:
    typed = typed_numbers(result)
    fractions = [
        (origin, number) for origin, number in typed if number % 1 or isinstance(origin.detail, float)
    ]
    if not fractions:
        return None
    numbers = [number for _, number in fractions]
    places = causes({origin for origin, _ in fractions}, "typed constant")
    is_input = any(origin in case.flow.inputs for origin, _ in fractions)
    if RETURNED in result.write.paths:
        always = result.value.real is None and not is_input and (result.metric or not result.words)
        by_name = result.metric & QUALITY and result.value.has(Kind.NAMED)
        return (Suspect(result, places), numbers) if always or by_name else None
    if is_input and (not result.metric or result.value.has(Kind.SETTING)):
        return None
    stored = [number for item in case.stored(result) for number in (item.value, *item.series[:50])]
    shown = [
        (origin, number) for origin, number in fractions if any(equal(number, other) for other in stored)
    ]
    claims = case.claims_on([result])
    if shown:
        places = causes({origin for origin, _ in shown}, "typed constant")
        numbers = [number for _, number in shown]
        claims = claims_printing(numbers, claims) if result.value.real is not None else claims
    elif not stored and result.metric:
        telling = [number for number in numbers if digits(number) >= DISTINCTIVE_DIGITS]
        claims = claims_printing(telling, case.untraced_claims_about([result]))
    else:
        return None
    if not claims and not shown:
        return None
    uncited = [claim for claim in claims if not _is_cited(case, result, claim)]
    if (claims and not uncited) or not (result.metric or uncited):
        return None
    return Suspect(result, places, _ceiling(result, numbers), tuple(uncited)), numbers


def _is_cited(case: Case, result: Result, claim: Claim) -> bool:
    """Whether the paper says that it took this number from elsewhere."""
    names = words(" ".join([*result.leaf.labels, *result.leaf.beside])) - QUALITY - GENERAL
    about = [
        s for s in case.says(CITED) if claim.text in s.text or words(s.text) & names & words(claim.context)
    ]
    return bool(CITED.search(claim.context) or about)


def _ceiling(result: Result, numbers: list[float]) -> Severity:
    if result.metric & AGAINST_REFERENCE:
        return "fail"
    precise = any(digits(number) >= DISTINCTIVE_DIGITS for number in numbers)
    if result.metric:
        return "fail" if precise and result.value.exact else "warn"
    return "warn" if precise and result.value.constants else "note"
