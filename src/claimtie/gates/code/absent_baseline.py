"""A row of a results table for a method that neither the code nor any result names."""

import re

from claimtie.gates.code.borrowed_baseline import STANDARD
from claimtie.gates.code.case import Case, quoted
from claimtie.gates.code.chain import Rule
from claimtie.gates.code.typed_result import CITED
from claimtie.gates.datasets import named_datasets
from claimtie.gates.scope.counts import is_about_others
from claimtie.readers.code.vocabulary import terms, words
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding
from claimtie.schema.manuscript import Table

RULE = Rule(
    "absent-baseline",
    "C",
    "Ship the code and results of this method, or cite the source of its numbers.",
    "discard",
)
COMPARED = re.compile(
    r"outperform|\bbeats?\b|better than|(?:high|low)er than|improves? (?:on|over)|"
    r"\bwe (?:\w+ )?(?:ran|fit|train|compar)",
    re.I,
)
BASELINE = re.compile(r"(?<=[a-z] )([A-Z][a-z]*[A-Z\d]\w+) baseline")
FILLER = terms(
    "baseline baselines method model ours our proposed with without only w o and the of based cite full"
)


def check(case: Case) -> list[Finding]:
    manuscript = case.project.manuscript
    if manuscript is None or not case.flow.sources:
        return []
    by_line: dict[tuple[str, int, int | None], list[Claim]] = {}
    for claim in case.claims:
        by_line.setdefault((claim.file, claim.line, claim.page), []).append(claim)
    findings = _in_prose(case)
    for table in manuscript.tables:
        absent = []
        for row in table.rows[table.header_rows :] if not CITED.search(table.caption) else []:
            texts = {number.text for cell in row[1:] for number in cell.numbers}
            claims = [
                c
                for key in {(cell.file, cell.line, cell.page) for cell in row}
                for c in by_line.get(key, ())
                if c.text in texts
            ]
            if (
                claims
                and all(claim.status == "UNTRACEABLE" for claim in claims)
                and _is_absent(case, row[0].text)
            ):
                absent.append((row[0], claims))
        untried = [name for name in named_datasets(_heading(table)) if not case.mentions(name)]
        others_traced = any(
            c.status == "MATCH"
            for row in table.rows
            for c in by_line.get((row[0].file, row[0].line, row[0].page), ())
        )
        if absent and untried and not others_traced:
            message = (
                f"The table reports methods on {', '.join(untried)}, and the project has no code or "
                f"result for either."
            )
            places = [quoted(label) for label, _ in absent]
            findings.append(
                RULE.finding("fail", message, places, (c for _, claims in absent for c in claims))
            )
        elif absent and others_traced:
            names = ", ".join(f"`{label.text}`" for label, _ in absent[:4])
            message = (
                f"The table reports {names}, but no code or result file names it, and no stored value "
                f"backs the row."
            )
            places = [quoted(label) for label, _ in absent]
            findings.append(
                RULE.finding("warn", message, places, (c for _, claims in absent for c in claims))
            )
    return findings


def _in_prose(case: Case) -> list[Finding]:
    """The paper says that it beat a named baseline, of which the project has no trace."""
    named = [
        (sentence, name)
        for sentence in case.says(COMPARED)
        if not is_about_others(sentence.section)
        and not CITED.search(sentence.text)
        and "[cite]" not in sentence.text
        for name in BASELINE.findall(sentence.text)
        + [w for w in re.findall(r"[A-Z]\w+", sentence.text) if STANDARD.fullmatch(w.lower())]
        if _is_absent(case, name)
    ]
    if not named or not case.shipped:
        return []
    message = f"The paper compares with {named[0][1]}, but no code or result file names it."
    return [RULE.finding("warn", message, (quoted(sentence) for sentence, _ in named[:3]))]


def _heading(table: Table) -> str:
    return " ".join([table.caption, *(cell.text for row in table.rows[: table.header_rows] for cell in row)])


def _is_absent(case: Case, label: str) -> bool:
    name = {word for word in words(label) - FILLER if len(word) > 1}
    if not name or words(label) & {"ours", "proposed", "cite"} or CITED.search(label):
        return False
    if any(words(sentence.text) >= name for sentence in case.says(CITED)):
        return False
    initials = "".join(word[0] for word in re.findall(r"[a-z]+", label.lower()))
    return (
        not case.mentions(label)
        and not name <= case.vocabulary
        and initials not in case.vocabulary - set(initials)
    )
