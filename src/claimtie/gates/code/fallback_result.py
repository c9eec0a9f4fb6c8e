"""A plausible value that stands in for a measurement which failed."""

from claimtie.gates.code.case import Case, Result
from claimtie.gates.code.chain import Rule, Suspect, causes, report
from claimtie.gates.code.logged import fallbacks_logged
from claimtie.gates.code.typed import claims_printing, equal, typed_numbers
from claimtie.readers.code import RETURNED
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.schema.finding import Finding

RULE = Rule(
    "fallback-result", "C", "Let the failure stop the run or record NaN, then run it again.", "discard"
)
SENTINEL = 999  # a number this large marks a failure and passes for no score


def check(case: Case) -> list[Finding]:
    suspects = [
        suspect
        for result in case.results
        if result.value.made and not result.is_setting and not result.value.strings
        if any(origin.kind is Kind.FALLBACK for origin in result.value.made)
        if (suspect := _suspect(case, result))
    ]
    return report(case, RULE, "is invented when the real work fails,", suspects)


def _suspect(case: Case, result: Result) -> Suspect | None:
    made = result.value.made or ()
    handlers = causes((origin for origin in made if origin.kind is Kind.FALLBACK), "when this fails")
    draws = causes((origin for origin in made if origin.kind in DRAWN), "random draw")
    typed = [
        (origin, n)
        for origin, n in typed_numbers(result)
        if isinstance(origin.detail, float) and 1e-4 < n < SENTINEL
    ]
    places = [*draws, *causes({origin for origin, _ in typed}, "typed constant"), *handlers]
    if not draws and not typed:
        return None
    if RETURNED in result.write.paths:
        return Suspect(result, places)
    stored = [number for item in case.stored(result) for number in (item.value, *item.series[:50])]
    shown = [number for _, number in typed if not draws and any(equal(number, other) for other in stored)]
    claims = case.claims_on([result])
    if shown and (result.metric or claims):
        return Suspect(result, places, "fail", tuple(claims_printing(shown, claims) or claims))
    if not result.measure:
        return None
    if result.metric and (logged := fallbacks_logged(case, [origin for origin, _ in handlers])):
        return Suspect(result, [*places, *causes(logged, "a log shows this message")])
    # A constant that no shipped value equals was not used, unless a mean hides it.
    return Suspect(result, places, "warn" if draws or not stored or not result.value.constants else "note")
