"""How far a suspect result is shown to be in use, which decides between note, warn and fail."""

from collections import defaultdict

from claimtie.gates.code.case import REPORTED, Case, Result, digits
from claimtie.gates.code.logged import script_ran
from claimtie.gates.code.typed import DISTINCTIVE_DIGITS, NUMBER, claims_printing, equal
from claimtie.readers.code import RETURNED
from claimtie.readers.code.values import DRAWN, Kind
from claimtie.readers.code.vocabulary import AGAINST_REFERENCE, QUALITY, terms, words
from claimtie.schema.claim import Claim
from claimtie.schema.finding import SEVERITIES, Severity

RESULT_PATHS = terms("result results metrics eval evaluation scores summary output outputs")
MANY_CLAIMS = 3
NOISE = 0.015  # how far a mean of a few draws strays from its typed centre
ECHOES = 5  # fewer of the paper's numbers may lie near typed ones by chance


def mildest(*severities: Severity) -> Severity:
    return min(severities, key=SEVERITIES.index)


def echoes_of(case: Case, results: list[Result]) -> list[Claim]:
    """Numbers of the paper that no file backs, and that are the constants behind these results."""
    untraced = [
        claim for claim in case.claims if claim.status == "UNTRACEABLE" and NUMBER.fullmatch(claim.text)
    ]
    centres: dict[frozenset[str], set[float]] = defaultdict(set)
    for result in (result for result in results if untraced and result.metric):
        names = words(" ".join([*result.leaf.labels, *result.leaf.beside, *result.write.paths]))
        typed = [origin.detail for origin in result.value.made or () if origin.kind is Kind.TYPED]
        row = names - result.metric if result.value.has(*DRAWN) else frozenset()
        centres[row].update(number for number in typed if isinstance(number, float) and digits(number) > 1)

    def is_near(claim: Claim) -> bool:
        named = (numbers for names, numbers in centres.items() if len(names & words(claim.context)) > 1)
        return any(equal(number, float(claim.text), NOISE) for numbers in named for number in numbers)

    telling = [n for numbers in centres.values() for n in numbers if digits(n) >= DISTINCTIVE_DIGITS]
    claims = [*claims_printing(telling, untraced), *filter(is_near, untraced)]
    return claims if len({claim.text for claim in claims}) >= ECHOES else []


def weigh(
    case: Case, result: Result, ceiling: Severity, known: tuple[Claim, ...] | None, echoes: list[Claim]
) -> tuple[Severity, list[Claim]]:
    """The severity, at most `ceiling`, and the claims that it rests on. A rule may give them as `known`."""
    if RETURNED in result.write.paths or known:
        return ceiling, list(known or ())
    if _has_rival(case, result):
        ceiling = mildest(ceiling, "warn")
    if known is None and (claims := case.claims_on([result])):
        return ceiling, claims
    if known is None and result.value.made is None and (claims := case.claims_on([result], weak=True)):
        return mildest(ceiling, "warn"), claims
    if not case.claims:
        return mildest(ceiling, _without_claims(case, result)), []
    if echoes and result.metric:
        return ceiling, echoes
    severity, claims = _without_file(case, result)
    return mildest(ceiling, severity), claims


def _without_claims(case: Case, result: Result) -> Severity:
    if not result.measure & (QUALITY | {REPORTED}):
        return "note"
    stored = case.stored(result)
    if stored and case.project.manuscript is None and result.metric & AGAINST_REFERENCE:
        return "fail"
    return "warn" if stored or result.write.paths else "note"


def _without_file(case: Case, result: Result) -> tuple[Severity, list[Claim]]:
    """The output is not shipped, and the paper prints numbers of its metric that nothing else backs."""
    if result.value.has(Kind.QUOTED) and case.files(result.write):
        return "warn", []
    if not result.metric or not words(" ".join(result.write.paths)) & RESULT_PATHS or case.stored(result):
        return "note", []
    untraced = case.untraced_claims_about([result])
    is_score = bool(result.metric & QUALITY)
    no_other = case.is_all_read and not case.measured(result) and not case.is_library(result.write.script)
    only_source = script_ran(case, result.write.script) or (is_score and no_other)
    if len(untraced) >= MANY_CLAIMS and result.value.real is None and only_source:
        return "fail", untraced
    return ("warn", untraced) if untraced and is_score else ("note", [])


def _has_rival(case: Case, result: Result) -> bool:
    """Whether other code that does measure may be what wrote the shipped file."""
    files = case.files(result.write)
    if not files or result.value.made is None:
        return False
    rivals = {
        other.write
        for other in case.measured(result)
        if other.write.script != result.write.script and other.leaf.labels[-1:] == result.leaf.labels[-1:]
        if other.value.has(Kind.MODEL, Kind.SCORE) and (other.write.paths or not result.write.paths)
    }
    contested = all(
        any(
            file in case.files(rival) and case.fit(rival, file) >= case.fit(result.write, file)
            for rival in rivals
        )
        for file in files
    )
    return contested and not script_ran(case, result.write.script)
