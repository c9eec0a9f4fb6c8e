"""A run whose log ends in a failure, while the paper reports its results."""

import re
from pathlib import PurePosixPath

from claimtie.gates.code.case import Case
from claimtie.gates.code.chain import MAX_SHOWN, Rule
from claimtie.readers.code.vocabulary import terms
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, Location

RULE = Rule("failed-run", "C", "Run it again to the end, and report that run.", "rerun")
FAILURE = re.compile(
    r"^(?:.{0,80}[\s\]])?(?:[\w.]*(?:Error|Exception)(?::\s|$)|KeyboardInterrupt|Killed\b|Segmentation fault)"
    r"|out of memory|oom.kill|CANCELLED AT|DUE TO TIME LIMIT|core dumped|\bloss\W{1,4}nan\b"
    r"|(?:exit(?:ed)?|return|failed)(?: with)?(?: exit| return)? (?:code|status)\W{1,3}[1-9]"
    r"|\b(?:run|job|experiment|training|evaluation) (?:\S+ )?(?:failed|aborted|crashed|diverged)",
    re.I,
)
RECOVERY = re.compile(r"\b(?:complete[d]?|finished|done|success\w*|saved|wrote|final)\b|exit (?:code|status)\W+0|[a-z]\W{1,3}\d+\.\d{2}", re.I)
NEGATED = re.compile(r"\b(?:not|no|never|nothing|without|before)\b", re.I)
TIMESTAMP = re.compile(r"\d+:\d\d:\d\d[.,]?\d*")
GENERIC = terms("log logs run runs out err output outputs stdout stderr txt train training eval main result results experiment slurm job")
TAIL_LINES = 60


def check(case: Case) -> list[Finding]:
    logs = case.project.inventory.logs
    failures = {file: failure for file in logs if (failure := _last_failure(file, case.log(file)))}
    findings = []
    for file, failure in failures.items():
        if any(other not in failures and _name(file) and _name(file) <= _name(other) for other in logs):
            continue
        only_log = all(other in failures for other in logs)
        claims = [claim for claim in case.claims if _rests_on(claim, file, only_log=only_log)]
        message = f"The log {file} ends in a failure"
        if claims:
            places = [failure, *(claim.location for claim in claims[:MAX_SHOWN])]
            places += [Location(file=s.file, line=s.line, role="stored value") for c in claims[:1] for s in c.sources[:1]]
            findings.append(RULE.finding("warn", f"{message}, yet the paper reports results of that run.", places, claims))
        else:
            findings.append(RULE.finding("note" if case.sentences else "warn", f"{message}.", [failure]))
    return findings


def _last_failure(file: str, text: str) -> Location | None:
    lines = text.split("\n")
    for number in range(len(lines), max(len(lines) - TAIL_LINES, 0), -1):
        line = TIMESTAMP.sub("", lines[number - 1][-300:]).strip()
        if FAILURE.search(line) and not re.search(r"\berror\W+\d|\bwarning\b", line, re.I):
            return Location(file=file, line=number, role="the run fails", quote=lines[number - 1].strip()[:200])
        if RECOVERY.search(line) and not NEGATED.search(line):
            return None
    return None


def _tokens(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+|\d+", text.lower()))


def _name(file: str) -> set[str]:
    """The words by which a log's path names its run."""
    path = PurePosixPath(file)
    return (_tokens(path.stem) - GENERIC) or (_tokens(path.parent.name) - GENERIC)


def _rests_on(claim: Claim, log: str, *, only_log: bool) -> bool:
    source = claim.sources[0] if claim.sources else None
    if source and source.file == log:
        return True
    if name := _name(log):
        return name <= _tokens(f"{source.file} {source.locator}" if source else claim.context)
    return only_log
