"""A run whose log ends in a failure, while the paper reports its results."""

import re
from itertools import islice
from pathlib import PurePosixPath

from claimtie.gates.code.case import Case
from claimtie.gates.code.chain import MAX_SHOWN, Rule
from claimtie.gates.code.typed import NUMBER
from claimtie.readers.code.vocabulary import QUALITY, terms, words
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, Location

RULE = Rule("failed-run", "C", "Run it again to the end, and report that run.", "rerun")
FAILURE = re.compile(
    r"^(?:.{0,80}[\s\]])?(?:[\w.]*(?:Error|Exception)(?::\s|$)|KeyboardInterrupt|Killed\b|Segmentation fault)"
    r"|out of memory|oom.kill|CANCELLED AT|DUE TO TIME LIMIT|core dumped|"
    r"floating point exception|execution halted|non-finite loss|\baborting\b|(?:训练|运行|实验)失败|"
    r"\bloss\W{1,4}nan\b"
    r"|(?:exit(?:ed)?|return|failed)(?: with)?(?: exit| return)? (?:code|status)\W{1,3}[1-9]"
    r"|\b(?:run|job|experiment|training|evaluation) (?:\S+ )?(?:failed|aborted|crashed|diverged)|"
    r"\b(?-i:FAILED|FATAL)\b",
    re.I,
)
RECOVERY = re.compile(
    r"\b(?:complete[d]?|finished|done|success\w*|final)\b|exit (?:code|status)\W+0|"
    r"[a-z]\W{1,3}\d+\.\d{2}",
    re.I,
)
STOPGAP = re.compile(
    r"\b(?:not|no|never|nothing|without|before|partial|fall\w+|previous|stale|anyway|wandb|cached)\b", re.I
)
PROGRESS = re.compile(r"\bepoch\W{0,3}(\d{1,6}) ?(?:/|of) ?(\d{1,6})", re.I)
FAILED_STATUS = re.compile(
    r'"(?:status|state)":\s*"(?:fail|error|crash|oom|timeout|killed|abort|diverge)\w*"', re.I
)
UNCONVERGED = re.compile(
    r"^(?!.*ConvergenceWarning).*\b(?:(?:not|failed to) converge|converged\W+false)", re.I
)
TIMESTAMP = re.compile(r"\d+:\d\d:\d\d[.,]?\d*")
GENERIC = terms(
    "log logs run runs out err output outputs stdout stderr txt train training eval main result "
    "results experiment slurm job"
)
COMMON = terms(
    "epoch step summary code value values type key data file model models time mean std avg total "
    "test val name index "
    "with for the and"
)
"""Words of error messages and of keys alike, which name no condition."""
MAX_RECORDS = 50
TAIL_LINES = 60
LAST_LINES = 500


def check(case: Case) -> list[Finding]:
    logs = case.project.inventory.logs
    distinct = list({case.log(file): file for file in reversed(logs)}.values())[::-1]
    failures = {file: failure for file in logs if (failure := _last_failure(file, case.log(file)))}
    findings = [
        finding for file in distinct if file not in failures for finding in _failed_conditions(case, file)
    ]
    findings += _failed_records(case)
    for file, failure in failures.items():
        if any(other not in failures and _name(file) and _name(file) <= _name(other) for other in logs):
            continue
        only_log = all(other in failures for other in logs)
        scripts = (
            script for script in case.flow.sources if PurePosixPath(script).stem == PurePosixPath(file).stem
        )
        outputs = set().union(*map(case.outputs, scripts))
        claims = [
            c
            for c in case.claims
            if _rests_on(c, file, only_log=only_log) or any(s.file in outputs for s in c.sources[:1])
        ]
        message = f"The log {file} ends in a failure or breaks off early"
        if claims:
            places = [failure, *(claim.location for claim in claims[:MAX_SHOWN])]
            places += [
                Location(file=s.file, line=s.line, role="stored value")
                for c in claims[:1]
                for s in c.sources[:1]
            ]
            findings.append(
                RULE.finding("warn", f"{message}, yet the paper reports results of that run.", places, claims)
            )
        else:
            findings.append(RULE.finding("note" if case.sentences else "warn", f"{message}.", [failure]))
    return findings


def _failed_records(case: Case) -> list[Finding]:
    """A flat JSON record whose own status is a failure, and whose numbers the paper prints."""
    findings = []
    for file in {
        source.file: None for claim in case.claims for source in claim.sources[:1] if ".json" in source.file
    }:
        text = case.log(file)
        for status in islice(FAILED_STATUS.finditer(text), MAX_RECORDS):
            record = text[text.rfind("{", 0, status.start()) : text.find("}", status.end())]
            numbers = set(map(float, NUMBER.findall(record[:2000])))
            claims = [
                c
                for c in case.claims
                if c.sources and c.sources[0].file == file and c.sources[0].value in numbers
            ]
            if claims:
                place = Location(
                    file=file,
                    line=text.count("\n", 0, status.start()) + 1,
                    role="the run fails",
                    quote=status[0],
                )
                message = f"{file} marks a run as failed, yet the paper reports its results."
                findings.append(
                    RULE.finding("warn", message, [place, *(c.location for c in claims[:MAX_SHOWN])], claims)
                )
                break
    return findings


def _failed_conditions(case: Case, file: str) -> list[Finding]:
    """A log of several runs, in which the last word on one that the paper reports is a failure."""
    lines = case.log(file).split("\n")[-LAST_LINES:]
    skipped = case.log(file).count("\n") + 1 - len(lines)
    sourced = [
        (
            claim,
            words(claim.sources[0].locator.rpartition(".")[0] or claim.sources[0].locator)
            - GENERIC
            - QUALITY
            - COMMON,
        )
        for claim in case.claims
        if claim.sources
    ]
    names = frozenset().union(*(said for _, said in sourced))
    names -= {name for name in names if len(name) < 3 or all(name in said for _, said in sourced)}
    for index in range(len(lines) - 1, -1, -1) if names else ():
        named = words(lines[index][:300]) & names
        if named and (failing := _failure_after(lines, index, names)) is not None:
            claims = [claim for claim, said in sourced if said & named]
            failure = Location(
                file=file,
                line=skipped + failing + 1,
                role="the run fails",
                quote=lines[failing].strip()[:200],
            )
            message = (
                f"The log {file} shows that the run of `{min(named)}` failed, yet the paper reports its "
                f"results."
            )
            return [
                RULE.finding("warn", message, [failure, *(c.location for c in claims[:MAX_SHOWN])], claims)
            ]
        names -= named if not STOPGAP.search(lines[index]) else set()
    return []


def _failure_after(lines: list[str], start: int, names: frozenset[str]) -> int | None:
    """The failure on the line that names a condition, or under it before any result or other condition."""
    for index, line in enumerate(lines[start : start + TAIL_LINES], start):
        if index > start and words(line[:300]) & names - words(lines[start][:300]):
            return None
        if _fails(line):
            later = lines[index + 1 : index + 2]
            return (
                None
                if index > start
                and later
                and re.search(r"retry|resum|\d\.\d", TIMESTAMP.sub("", later[0]), re.I)
                else index
            )
        if RECOVERY.search(TIMESTAMP.sub("", line[:300])) and not line.lstrip().startswith("File "):
            return None
    return None


def _fails(line: str) -> bool:
    line = TIMESTAMP.sub("", line[:300]).strip()
    return bool(FAILURE.search(line) or UNCONVERGED.search(line)) and not re.search(
        r"\berror\W+\d|retry", line, re.I
    )


def _last_failure(file: str, text: str) -> Location | None:
    lines = text.split("\n")
    last = text.rstrip().rpartition("\n")[2][:300]
    if (
        (progress := PROGRESS.search(last))
        and 2 * int(progress[1]) < int(progress[2])
        and not re.search("stop|best|converg", last, re.I)
    ):
        return Location(
            file=file, line=text.rstrip().count("\n") + 1, role="the run breaks off", quote=last.strip()[:200]
        )
    for number in range(len(lines), max(len(lines) - TAIL_LINES, 0), -1):
        line = TIMESTAMP.sub("", lines[number - 1][-300:]).strip()
        if _fails(line):
            return Location(
                file=file, line=number, role="the run fails", quote=lines[number - 1].strip()[:200]
            )
        if RECOVERY.search(line) and not STOPGAP.search(line) and not _diverged(lines):
            return None
    return None


def _diverged(lines: list[str]) -> bool:
    last_loss = next((line for line in reversed(lines[-TAIL_LINES:]) if "loss" in line.lower()), "")
    last_word = next((line for line in reversed(lines[-TAIL_LINES:]) if "converge" in line.lower()), "")
    return bool(re.search(r"loss\W{1,4}nan\b", last_loss, re.I) or UNCONVERGED.search(last_word))


def _tokens(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+|(?<!\d)\d{1,3}(?!\d)", text.lower()))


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
