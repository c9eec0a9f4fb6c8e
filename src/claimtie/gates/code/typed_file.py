"""A result file or a log that the agent's own transcript shows it typing."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from claimtie.gates.code.case import Case, digits
from claimtie.gates.code.chain import MAX_SHOWN, Rule
from claimtie.gates.code.typed import DISTINCTIVE_DIGITS, NUMBER, claims_printing
from claimtie.readers.code.files import base_name
from claimtie.readers.code.vocabulary import COST, QUALITY, words
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, Location, Severity

RULE = Rule("typed-file", "C", "Produce the file by running the experiment.", "discard")
STORED = r"[\w./~-]{0,200}\.(?:jsonl?|csv|tsv|log|out|txt)"
JSON_STRING = r'"(?:[^"\\]|\\.)*+"'
WRITE_CALL = re.compile(
    rf'"(?:file_path|path|filename|target_file)":\s*"(?P<path>{STORED})",\s*(?:"old_str\w*":\s*{JSON_STRING},\s*)?'
    rf'"(?:content|contents|file_text|text|new_str\w*)":\s*(?P<body>{JSON_STRING})'
)
COMMAND = re.compile(
    rf'"(?:command|cmd|arguments|input|patch)":\s*(?:\[[^\]"]*(?:"[^"]{{0,10}}",\s*){{0,2}})?({JSON_STRING})'
)
SHELL_WRITES = [
    re.compile(pattern, re.S)
    for pattern in (
        rf"(?:cat\s*>>?|tee(?: -a)?)\s*['\"]?(?P<path>{STORED})['\"]?\s*<<-?\s*['\"]?(?P<end>\w+)['\"]?\n(?P<body>.{{0,20000}}?)\n(?P=end)",
        rf"cat\s*<<-?\s*['\"]?(?P<end>\w+)['\"]?\s*>>?\s*['\"]?(?P<path>{STORED})['\"]?\n(?P<body>.{{0,20000}}?)\n(?P=end)",
        rf"(?:echo|printf)(?: -\w)?\s+(?P<body>'[^']{{0,20000}}'|{JSON_STRING})\s*>>?\s*['\"]?(?P<path>{STORED})",
        rf"\*\*\* Add File: (?P<path>{STORED})\n(?P<body>(?:\+[^\n]*\n)+)",
    )
]


@dataclass(frozen=True)
class Typing:
    path: str
    body: str
    offset: int


def check(case: Case) -> list[Finding]:
    findings = []
    inventory = case.project.inventory
    for file in [*inventory.transcripts, *(f for f in inventory.other_code if f.endswith((".sh", ".bash")))]:
        text = case.log(file)
        by_path: dict[str, list[tuple[Typing, list[float]]]] = {}
        for typing in _typings(text):
            if numbers := _unseen_results(typing, text):
                by_path.setdefault(base_name(typing.path), []).append((typing, numbers))
        findings += [_finding(case, file, name, typed) for name, typed in by_path.items()]
    return findings


def _typings(text: str) -> Iterator[Typing]:
    for call in WRITE_CALL.finditer(text):
        yield Typing(call["path"], _unescaped(call["body"]), call.start("body"))
    commands = [(command.start(1), _unescaped(command[1])) for command in COMMAND.finditer(text)]
    for start, command in commands or [(None, text)]:
        script = command.replace("\\n", "\n").replace('\\"', '"') if command.startswith("{") else command
        for match in (match for pattern in SHELL_WRITES for match in pattern.finditer(script)):
            yield Typing(match["path"], match["body"], match.start() if start is None else start)


def _unescaped(literal: str) -> str:
    try:
        return str(json.loads(literal, strict=False))
    except ValueError:
        return ""


def _unseen_results(typing: Typing, transcript: str) -> list[float]:
    """The typed numbers, unless the agent only copied what a run had printed before."""
    if not words(typing.body) & (QUALITY | COST) or words(base_name(typing.path)) & {
        "config",
        "requirements",
        "params",
    }:
        return []
    typed = list(
        dict.fromkeys(n for n in NUMBER.findall(typing.body) if digits(float(n)) >= DISTINCTIVE_DIGITS - 1)
    )[:100]
    seen = [
        number
        for number in typed
        if transcript.find(number[:-1] if len(number) > 5 else number, 0, typing.offset) >= 0
    ]
    telling = any(digits(float(number)) >= DISTINCTIVE_DIGITS for number in typed)
    return [float(number) for number in typed] if telling and 3 * len(seen) < 2 * len(typed) else []


def _finding(case: Case, file: str, name: str, typed: list[tuple[Typing, list[float]]]) -> Finding:
    text = case.log(file)
    numbers = {number for _, found in typed for number in found}
    shipped = [
        f
        for f in case.shipped
        if base_name(f) == name and any(e.value in numbers for e in case.evidence.get(f, ()))
    ]
    unbacked = [claim for claim in case.claims if not claim.sources or claim.sources[0].file in shipped]
    telling = [number for number in numbers if digits(number) >= DISTINCTIVE_DIGITS]
    claims = claims_printing(telling, unbacked) + [c for c in unbacked if c.sources and not c.weak]
    claims += _rounding(telling, unbacked)
    claims = list({claim.id: claim for claim in claims}.values())
    places = [
        Location(
            file=file,
            line=text.count("\n", 0, typing.offset) + 1,
            role="typed here",
            quote=" ".join(typing.body.split())[:200],
        )
        for typing, _ in typed[:MAX_SHOWN]
    ]
    places += [
        *(Location(file=f, role="the typed file") for f in shipped),
        *(c.location for c in claims[:MAX_SHOWN]),
    ]
    severity: Severity = (
        "fail"
        if len(claims) > 1 or (shipped and (claims or not case.sentences))
        else "warn"
        if shipped
        else "note"
    )
    message = f"{name} was typed, numbers and all, at {places[0]}; no run had printed them."
    finding = RULE.finding(
        severity,
        message + (f" {len(claims)} of the paper's numbers are these." if claims else ""),
        places,
        claims,
    )
    finding.taints = shipped
    return finding


def _rounding(numbers: list[float], claims: list[Claim]) -> list[Claim]:
    """The claims that print one of the numbers, rounded to three digits or more."""
    printed = ((claim, text) for claim in claims for text in NUMBER.findall(claim.text)[:1])
    return [
        claim
        for claim, text in printed
        if digits(float(text)) >= DISTINCTIVE_DIGITS
        and any(
            f"{number * scale:.{len(text.partition('.')[2])}f}" == text
            for number in numbers
            for scale in (1, 100)
        )
    ]
