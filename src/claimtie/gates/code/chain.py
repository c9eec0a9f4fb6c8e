"""From suspect results to one finding: the paper's number, its file, the write and the cause."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from claimtie.gates.code.case import REPORTED, Case, Result, digits
from claimtie.gates.code.logged import script_ran
from claimtie.gates.code.typed import DISTINCTIVE_DIGITS, NUMBER, claims_printing, equal
from claimtie.readers.code import RETURNED
from claimtie.readers.code.values import DRAWN, Kind, Origin
from claimtie.readers.code.vocabulary import AGAINST_REFERENCE, QUALITY, terms, words
from claimtie.schema.claim import Claim
from claimtie.schema.finding import SEVERITIES, Check, Finding, Location, NextStep, Severity

RESULT_PATHS = terms("result results metrics eval evaluation scores summary output outputs")
MAX_CAUSES = 40
MAX_SHOWN = 3  # of each other link in the chain; `claims` and `taints` are complete
MANY_CLAIMS = 3
NOISE = 0.015  # how far a mean of a few draws strays from its typed centre
ECHOES = 5  # fewer of the paper's numbers may lie near typed ones by chance


@dataclass(frozen=True)
class Rule:
    id: str
    check: Check
    remedy: str
    next_step: NextStep = "ask"

    def finding(
        self, severity: Severity, message: str, locations: Iterable[Location], claims: Iterable[Claim] = ()
    ) -> Finding:
        return Finding(
            rule=self.id,
            check=self.check,
            severity=severity,
            message=message,
            locations=list(dict.fromkeys(locations)),
            claims=[claim.id for claim in claims],
            remedy=self.remedy,
            next_step=self.next_step,
        )


@dataclass(frozen=True)
class Suspect:
    """A result, the places that made it suspect (the chief one first), and the most that those prove."""

    result: Result
    causes: list[tuple[Origin, str]]
    ceiling: Severity = "fail"
    claims: tuple[Claim, ...] | None = None
    """The claims that it touches, where the rule knows better than its label does."""


def causes(origins: Iterable[Origin], role: str) -> list[tuple[Origin, str]]:
    return [(origin, role) for origin in sorted(origins, key=lambda o: (o.file, o.line)) if origin.file]


def mildest(*severities: Severity) -> Severity:
    return min(severities, key=SEVERITIES.index)


def report(
    case: Case,
    rule: Rule,
    what: str,
    suspects: Iterable[Suspect],
    excuse: Callable[[list[Claim]], bool] = lambda _: False,
) -> list[Finding]:
    """One finding for each file of code that is a cause. `what` completes "X, written at Y, ..."."""
    groups: dict[str, list[Suspect]] = defaultdict(list)
    for suspect in suspects:
        groups[suspect.causes[0][0].file].append(suspect)
    findings = []
    for group in groups.values():
        echoes = _echoes(case, group)
        weighed = [(suspect, *_weigh(case, suspect, echoes)) for suspect in group]
        severity = max((weight for _, weight, _ in weighed), key=SEVERITIES.index)
        claims = list(
            {c.id: c for _, weight, touched in weighed if weight == severity for c in touched}.values()
        )
        gravest = sorted(
            (s for s, weight, _ in weighed if weight == severity), key=lambda s: not s.result.write.paths
        )
        declared = excuse(claims)
        findings.append(
            _finding(case, rule, what, gravest, "note" if declared else severity, claims, declared=declared)
        )
    return findings


def _echoes(case: Case, suspects: list[Suspect]) -> list[Claim]:
    """Numbers of the paper that no file backs, and that are the constants behind these results."""
    untraced = [claim for claim in case.claims if claim.status == "UNTRACEABLE"]
    centres: dict[frozenset[str], set[float]] = defaultdict(set)
    for result in (suspect.result for suspect in suspects if untraced and suspect.result.metric):
        names = (
            words(" ".join([*result.leaf.labels, *result.leaf.beside, *result.write.paths])) - result.metric
        )
        typed = (
            float(o.detail)
            for o in result.value.made or ()
            if o.kind is Kind.TYPED and isinstance(o.detail, float)
        )
        centres[names if result.value.has(*DRAWN) else frozenset()].update(n for n in typed if digits(n) > 1)
    telling = [
        number for numbers in centres.values() for number in numbers if digits(number) >= DISTINCTIVE_DIGITS
    ]
    claims = claims_printing(telling, untraced) + [
        claim
        for claim in untraced
        for printed in map(float, NUMBER.findall(claim.text)[:1])
        if any(
            len(names & words(claim.context)) > 1 and any(equal(number, printed, NOISE) for number in numbers)
            for names, numbers in centres.items()
        )
    ]
    return claims if len({claim.text for claim in claims}) >= ECHOES else []


def _weigh(case: Case, suspect: Suspect, echoes: list[Claim]) -> tuple[Severity, list[Claim]]:
    """Whether the result is shown to be in use, and by which claims."""
    result = suspect.result
    if RETURNED in result.write.paths:
        return suspect.ceiling, []
    claims = case.claims_on([result]) if suspect.claims is None else list(suspect.claims)
    ceiling = (
        suspect.ceiling
        if suspect.claims or not _has_rival(case, result)
        else mildest(suspect.ceiling, "warn")
    )
    if claims:
        return ceiling, claims
    if case.project.manuscript is None or not case.claims:
        if not result.measure & (QUALITY | {REPORTED}):
            return "note", []
        proven = case.project.manuscript is None and result.metric & AGAINST_REFERENCE and case.stored(result)
        return mildest(
            ceiling, "fail" if proven else "warn" if result.write.paths or case.stored(result) else "note"
        ), []
    untraced = case.untraced_claims_about([result]) if result.metric else []
    if echoes and result.metric:
        return ceiling, echoes
    if untraced and words(" ".join(result.write.paths)) & RESULT_PATHS and not case.stored(result):
        only_source = script_ran(case, result.write.script) or (
            result.metric & QUALITY and not case.measured(result)
        )
        if len(untraced) >= MANY_CLAIMS and result.value.real is None and only_source:
            return ceiling, untraced
        if result.metric & QUALITY:
            return mildest(ceiling, "warn"), untraced
    return "note", []


def _has_rival(case: Case, result: Result) -> bool:
    """Whether other code that does measure may be what wrote the shipped file."""
    files = case.files(result.write)
    if not files or result.value.made is None:
        return False
    rivals = {
        other.write
        for other in case.measured(result)
        if other.write.script != result.write.script and other.leaf.labels[-1:] == result.leaf.labels[-1:]
        if other.value.made is None and other.value.has(Kind.MODEL, Kind.SCORE) and other.write.paths
    }
    contested = all(
        any(
            file in case.files(rival) and case.fit(rival, file) >= case.fit(result.write, file)
            for rival in rivals
        )
        for file in files
    )
    return contested and not script_ran(case, result.write.script)


def _finding(
    case: Case,
    rule: Rule,
    what: str,
    suspects: list[Suspect],
    severity: Severity,
    claims: list[Claim],
    *,
    declared: bool,
) -> Finding:
    results = [suspect.result for suspect in suspects]
    roles = {(o.file, o.line): (o, role) for s in reversed(suspects) for o, role in reversed(s.causes)}
    order = dict.fromkeys((o.file, o.line) for s in suspects for o, _ in s.causes)
    places = [case.locate(*roles[key]) for key in list(order)[:MAX_CAUSES]]
    files = list(dict.fromkeys(file for result in results for file in case.files(result.write)))
    returned = RETURNED in results[0].write.paths
    writes = list(
        dict.fromkeys(
            case.locate(r.write.at, "returned here" if returned else "written here") for r in results
        )
    )
    hops = [hop for r in results[:MAX_SHOWN] for hop in r.value.origins(Kind.STORED)]
    stored = [
        Location(
            file=item.file, line=item.line, role="stored value", quote=f"{item.locator} = {item.value:g}"
        )
        for result in results[:MAX_SHOWN]
        for item in case.stored(result)[:1]
    ]
    names = list(
        dict.fromkeys(
            result.leaf.labels[-1]
            for result in results
            if result.leaf.labels and words(result.leaf.labels[-1])
        )
    )
    subject = ", ".join(f"`{name.replace(chr(0), '*')}`" for name in names[:MAX_SHOWN]) or "a value"
    message = (
        f"{subject}{f' in {files[0]}' if files else ''}, {writes[0].role.split()[0]} at {writes[0]}, "
        f"{what} at {places[0]}."
    )
    message = f"{_use(claims, severity, declared=declared)}{message}"
    locations = [
        *places,
        *writes[:MAX_SHOWN],
        *(case.locate(*hop) for hop in causes(hops, "passes through a file")[:MAX_SHOWN]),
    ]
    finding = rule.finding(
        severity,
        message[0].upper() + message[1:],
        [*locations, *stored, *(c.location for c in claims[:MAX_SHOWN])],
        claims,
    )
    if severity == "fail":
        finding.taints = [file for file in files if not _partly_sound(case, results, file)]
    return finding


def _use(claims: list[Claim], severity: Severity, *, declared: bool) -> str:
    if declared:
        return "As the paper declares: "
    if claims:
        count = f"The paper's {claims[0].text}" if len(claims) == 1 else f"{len(claims)} numbers of the paper"
        return f"{count} ({claims[0].location}) rest{'s' if len(claims) == 1 else ''} on this: "
    return "No claim is shown to use this: " if severity == "note" else ""


def _partly_sound(case: Case, results: list[Result], file: str) -> bool:
    """A file that also holds measured scores is not discredited as a whole; the finding names its claims."""
    if any(result.value.made is None for result in results):
        return False
    writes = {result.write for result in results if file in case.files(result.write)}
    return any(leaf.value.has(Kind.SCORE, Kind.MODEL) for write in writes for leaf in write.leaves)
