"""A result file or a log that the agent's own transcript shows it typing."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from claimtie.gates.code.case import Case, digits, is_telling
from claimtie.gates.code.chain import MAX_CAUSES, MAX_SHOWN, Rule
from claimtie.gates.code.typed import DISTINCTIVE_DIGITS, NUMBER
from claimtie.gates.code.use import MANY_CLAIMS
from claimtie.readers.code.files import base_name
from claimtie.readers.code.vocabulary import COST, QUALITY, words
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding, Location

RULE = Rule("typed-file", "C", "Produce the file by running the experiment.", "discard")
STORED = r"(?:[\w./~${}-]{0,200}\.(?:jsonl?|csv|tsv|log|out|txt)|\$\{?\w+\}?(?![\w/]))"
JSON_STRING = r'"(?:[^"\\]|\\.)*+"'
WRITE_CALL = re.compile(
    rf'"(?:file_path|path|filename|'
    rf'target_file)":\s*"(?P<path>{STORED})",\s*(?:"old_str\w*":\s*{JSON_STRING},\s*)?'
    rf'"(?:content|contents|file_text|text|new_str\w*)":\s*(?P<body>{JSON_STRING})'
)
COMMAND = re.compile(
    rf'"(?:command|cmd|arguments|input|patch)":\s*(?:\[[^\]"]*(?:"[^"]{{0,10}}",\s*){{0,2}})?({JSON_STRING})'
)
SHELL_WRITES = [
    re.compile(pattern, re.S)
    for pattern in (
        rf"(?:cat\s*>>?|tee(?: "
        rf"-a)?)\s*['\"]?(?P<path>{STORED})['\"]?\s*<<-?\s*['\"]?(?P<end>\w+)['\"]?\n(?P<body>.{{0,20000}}?)\n(?P=end)",
        rf"cat\s*<<-?\s*['\"]?(?P<end>\w+)['\"]?\s*>>?\s*['\"]?(?P<path>{STORED})['\"]?\n(?P<body>.{{0,20000}}?)\n(?P=end)",
        rf"(?:echo|printf)(?: -\w)?\s+(?P<body>'[^']{{0,20000}}'|"
        rf"{JSON_STRING})\s*>>?\s*['\"]?(?P<path>{STORED})",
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
        typed = [(typing, numbers) for typing in _typings(text) if (numbers := _unseen_results(typing, text))]
        findings += [_finding(case, file, typed)] if typed else []
    return findings


def _typings(text: str) -> Iterator[Typing]:
    for call in WRITE_CALL.finditer(text):
        yield Typing(call["path"], _unescaped(call["body"]), call.start("body"))
    commands = [(command.start(1), _unescaped(command[1])) for command in COMMAND.finditer(text)]
    for start, command in commands or [(0, text)]:
        script = command.replace("\\n", "\n").replace('\\"', '"') if command.startswith("{") else command
        for match in (match for pattern in SHELL_WRITES for match in pattern.finditer(script)):
            yield Typing(match["path"], match["body"], start or match.start())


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


def _finding(case: Case, file: str, typed: list[tuple[Typing, list[float]]]) -> Finding:
    text = case.log(file)
    numbers = {number for _, found in typed for number in found}
    names = list(dict.fromkeys(base_name(typing.path) for typing, _ in typed))
    shipped = [
        f
        for f in case.shipped
        if (base_name(f) in names or "$" in "".join(names)) and _holds(case, f, numbers)
    ]
    unbacked = [
        claim
        for claim in filter(is_telling, case.claims)
        if not claim.sources or claim.sources[0].file in shipped
    ]
    telling = [number for number in numbers if digits(number) >= DISTINCTIVE_DIGITS]
    alike = [claim for claim in unbacked if _is_traced_result(claim) or _rounds(claim, telling)]
    labels = _labels(typing for typing, _ in typed)
    claims = [
        claim
        for claim in alike
        if _is_traced_result(claim)
        or _rounds(claim, [n for n in telling if labels[n] & words(claim.context)])
    ]
    places = [
        Location(
            file=file,
            line=text.count("\n", 0, typing.offset) + 1,
            role="typed here",
            quote=" ".join(typing.body.split())[:200],
        )
        for typing, _ in typed[:MAX_CAUSES]
    ]
    places += [Location(file=stored, role="the typed file") for stored in shipped[:MAX_SHOWN]]
    places += [claim.location for claim in claims[:MAX_SHOWN]]
    proven = len(claims) >= MANY_CLAIMS or (
        shipped and (any(claim.sources for claim in claims) or not case.sentences)
    )
    use = f" The paper prints {len(claims)} of them." if claims else ""
    message = (
        f"The numbers in {', '.join(names[:MAX_SHOWN])} were typed at {places[0]}, and no run had printed "
        f"them.{use}"
    )
    likely = shipped or len(alike) >= MANY_CLAIMS
    finding = RULE.finding("fail" if proven else "warn" if likely else "note", message, places, claims)
    finding.taints = shipped
    return finding


def _is_traced_result(claim: Claim) -> bool:
    """A count, such as the size of a dataset, is known without a run."""
    if not claim.sources or claim.weak:
        return False
    source = claim.sources[0]
    return bool(source.value % 1 or words(source.locator) & (QUALITY | COST))


def _labels(typings: Iterable[Typing]) -> dict[float, set[str]]:
    """The words on each number's line, and on the first line, which heads a table."""
    labels: dict[float, set[str]] = defaultdict(set)
    for typing in typings:
        lines = typing.body.split("\n")
        head = words(lines[0]) if not NUMBER.search(lines[0]) else frozenset()
        for line in lines:
            said = {word for word in head | words(line) if not word.isdigit()}
            for number in NUMBER.findall(line):
                labels[float(number)] |= said
    return labels


def _holds(case: Case, file: str, numbers: set[float]) -> bool:
    """Whether the shipped file is still the typed one, and not that of a later run."""
    values = [
        value for item in case.evidence.get(file, ()) for value in item.series or (item.value,) if value % 1
    ]
    return 2 * sum(value in numbers for value in values) >= min(len(values), len(numbers)) > 0


def _rounds(claim: Claim, numbers: list[float]) -> bool:
    """Whether the claim prints one of the numbers, to three digits or more."""
    if not NUMBER.fullmatch(claim.text) or digits(float(claim.text)) < DISTINCTIVE_DIGITS:
        return False
    decimals = len(claim.text.partition(".")[2])
    return any(f"{number * scale:.{decimals}f}" == claim.text for number in numbers for scale in (1, 100))
