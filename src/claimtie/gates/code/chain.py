"""From suspect results to one finding: the paper's number, its file, the write and the cause."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from claimtie.gates.code.case import Case, Result
from claimtie.gates.code.use import echoes_of, mildest, weigh
from claimtie.readers.code import RETURNED
from claimtie.readers.code.values import HOLE, Kind, Origin
from claimtie.readers.code.vocabulary import words
from claimtie.schema.claim import Claim
from claimtie.schema.evidence import Evidence
from claimtie.schema.finding import SEVERITIES, Check, Finding, Location, NextStep, Severity

MAX_CAUSES = 40
MAX_SHOWN = 3  # of each other link in the chain; `claims` and `taints` are complete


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
    echoed = {file: echoes_of(case, [suspect.result for suspect in group]) for file, group in groups.items()}
    for file, group in groups.items():
        echoes = echoed[file]
        outdone = any(_explains_more(other, echoes) for other in echoed.values())
        weighed = []
        for suspect in group:
            weight, touched = weigh(case, suspect.result, suspect.ceiling, suspect.claims, echoes)
            doubtful = outdone and touched == echoes
            weighed.append((suspect, mildest(weight, "warn") if doubtful else weight, touched))
        severity = max((weight for _, weight, _ in weighed), key=SEVERITIES.index)
        claims = list(
            {c.id: c for _, weight, touched in weighed if weight == severity for c in touched}.values()
        )
        gravest = sorted(
            (s for s, weight, _ in weighed if weight == severity), key=lambda s: not s.result.write.paths
        )
        declared = excuse(claims)
        wording = _use(claims, severity, declared=declared), what
        findings.append(_finding(case, rule, "note" if declared else severity, gravest, claims, wording))
    return findings


def _explains_more(other: list[Claim], echoes: list[Claim]) -> bool:
    """Whether other code's constants fit most of the same numbers, and more: it may be their source."""
    own, rival = {claim.id for claim in echoes}, {claim.id for claim in other}
    return len(rival) > len(own) and 2 * len(own & rival) > len(own)


def _finding(
    case: Case,
    rule: Rule,
    severity: Severity,
    suspects: list[Suspect],
    claims: list[Claim],
    wording: tuple[str, str],
) -> Finding:
    results = [suspect.result for suspect in suspects]
    first_at: dict[tuple[str, int], tuple[Origin, str]] = {}
    for origin, role in (cause for suspect in suspects for cause in suspect.causes):
        first_at.setdefault((origin.file, origin.line), (origin, role))
    places = [case.locate(*cause) for cause in list(first_at.values())[:MAX_CAUSES]]
    verb = "returned" if RETURNED in results[0].write.paths else "written"
    writes = list(dict.fromkeys(case.locate(result.write.at, f"{verb} here") for result in results))
    hops = causes(
        {hop for r in results[:MAX_SHOWN] for hop in r.value.origins(Kind.STORED)}, "passes through a file"
    )
    stored = [stored_at(item) for result in results[:MAX_SHOWN] for item in case.stored(result)[:1]]
    files = list(dict.fromkeys(file for result in results for file in case.files(result.write)))
    opening, what = wording
    message = f"{opening}{_subject(results, files)}, {verb} at {writes[0]}, {what} at {places[0]}."
    places += [*writes[:MAX_SHOWN], *(case.locate(*hop) for hop in hops[:MAX_SHOWN]), *stored]
    places += [claim.location for claim in claims[:MAX_SHOWN]]
    finding = rule.finding(severity, message[0].upper() + message[1:], places, claims)
    if severity == "fail":
        finding.taints = [file for file in files if not _partly_sound(case, results, file)]
    return finding


def _subject(results: list[Result], files: list[str]) -> str:
    labels = dict.fromkeys(label for result in results for label in result.leaf.labels[-1:] if words(label))
    names = ", ".join(f"`{label.replace(HOLE, '*')}`" for label in list(labels)[:MAX_SHOWN])
    subject = f"the value of {names}" if names else "a value"
    return f"{subject} in {files[0]}" if files else subject


def stored_at(item: Evidence) -> Location:
    return Location(
        file=item.file, line=item.line, role="stored value", quote=f"{item.locator} = {item.value:g}"
    )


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
