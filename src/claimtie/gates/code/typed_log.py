"""A log or a table whose text, numbers and all, is typed into the code."""

import re
from collections import defaultdict

from claimtie.gates.code.case import Case, Result, digits
from claimtie.gates.code.chain import Rule, Suspect, report
from claimtie.gates.code.typed import DISTINCTIVE_DIGITS, NUMBER, claims_printing, copied_from_a_run
from claimtie.gates.code.typed_result import CITED
from claimtie.readers.code.values import Kind, Origin
from claimtie.readers.code.vocabulary import COST, QUALITY, SETTING, words
from claimtie.schema.finding import Finding

RULE = Rule("typed-log", "C", "Log what the run computes, and run it again.", "discard")
LABELLED = re.compile(r"([^\n,;|=:]{1,40})[:=\s]\s*(\d+\.\d+)(?![\d.]*\.\d)")
ROW = re.compile(r"[|&,\t]\s*\d+\.\d+")
BOUND = re.compile(
    r"[<>≤≥~≈]|\b(?:above|below|least|most|than|within|under|over|expect\w*|should|e\.g)\b", re.I
)
FEWEST_PRINTED = 2  # one typed number that the paper also prints may be a coincidence


def check(case: Case) -> list[Finding]:
    by_script: dict[str, list[tuple[Result, Origin, list[float]]]] = defaultdict(list)
    for result in case.results:
        for origin in (
            result.value.origins(Kind.QUOTED)
            if (result.value.strings or result.value.real is None) and not result.is_setting
            else ()
        ):
            if numbers := _results_in(str(origin.detail)):
                by_script[result.write.script].append((result, origin, numbers))
    suspects = []
    for script, texts in by_script.items():
        copies = {origin: _logs_quoting(case, str(origin.detail)) for _, origin, _ in texts}
        own = case.outputs(script).union(*copies.values())
        if copied_from_a_run(case, [number for _, _, numbers in texts for number in numbers], own):
            continue
        own_claims = [
            c for c in case.claims if not c.sources or (c.status == "MATCH" and c.sources[0].file in own)
        ]
        telling = {n for _, _, numbers in texts for n in numbers if digits(n) >= DISTINCTIVE_DIGITS}
        printed = claims_printing(telling, own_claims)
        for result, origin, numbers in texts:
            shipped = case.files(result.write)
            claims = claims_printing(
                numbers, (c for c in own_claims if c.status == "MATCH")
            ) or claims_printing(numbers, printed)
            if shipped or (claims and len({claim.text for claim in printed}) >= FEWEST_PRINTED):
                suspects.append(Suspect(result, [(origin, "typed text")], "fail", tuple(claims)))
    return report(case, RULE, "is text with its numbers typed", suspects)


def _logs_quoting(case: Case, text: str) -> set[str]:
    """Logs that hold a typed row word for word, as a copy of the script's output does."""
    row = max(text.splitlines(), key=lambda line: len(NUMBER.findall(line))).strip()
    return {
        file for file in case.project.inventory.logs if len(ROW.findall(row)) > 1 and row in case.log(file)
    }


def _results_in(text: str) -> list[float]:
    """The numbers that follow the name of a measure, or fill the rows of a table."""
    numbers: list[float] = []
    first, *rest = text.strip().splitlines()[:500]
    fewest = 1 if rest and words(first) & QUALITY and not NUMBER.search(first) else 2
    for line in (first, *rest):
        if CITED.search(line) or BOUND.search(line):
            continue
        if len(ROW.findall(line)) >= fewest and not words(line) & SETTING:
            numbers += map(float, NUMBER.findall(line))
            continue
        for label, number in LABELLED.findall(line[:400]):
            near = words(" ".join(label.split()[-3:]))
            if near & (QUALITY | COST) and not near & SETTING:
                numbers.append(float(number))
    return [number for number in numbers if number not in (0, 0.5, 1, 100)]
