"""From a reviewer's objections to findings. Code, not the model, settles how grave each may be."""

from dataclasses import dataclass

from claimtie.agents.reviewer import quotes
from claimtie.agents.reviewer.answer import CHECK_FIELDS, CheckAnswer, Objection
from claimtie.agents.reviewer.staged import EVIDENCE_KINDS, Kind, Staged
from claimtie.schema.finding import PAPER_ROLE, Check, Finding, Location

MAY_FAIL = {"A", "B", "C"}
MAX_QUOTE_SHOWN = 300
ROLES = {
    "paper": PAPER_ROLE,
    "code": "the code",
    "result": "stored value",
    "log": "the log",
    "config": "the config",
    "note": "a note",
}


@dataclass(frozen=True)
class Verified:
    finding: Finding
    problems: list[str]
    quotes: int = 0
    quotes_verified: int = 0


def verify(staged: Staged, check: Check, answer: CheckAnswer) -> list[Verified]:
    verified = [_verify(staged, check, objection) for objection in answer.findings]
    if not answer.judged:
        message = f"The reviewer could not judge {CHECK_FIELDS[check].replace('_', ' ')}: {answer.basis}"
        undecided = Finding(
            rule="review-undecided", check=check, severity="warn", origin="reviewer", message=message
        )
        verified.append(Verified(undecided, []))
    return verified


def _verify(staged: Staged, check: Check, objection: Objection) -> Verified:
    problems, locations, kinds = [], [], set()
    for quote in objection.quotes:
        file, line = staged.get(quote.file), quotes.find(staged, quote)
        if file and line:
            kinds.add(file.kind)
            shown = {"role": ROLES[file.kind], "quote": quote.text.strip()[:MAX_QUOTE_SHOWN]}
            locations.append(file.location(line).model_copy(update=shown))
        else:
            problems.append(quotes.why_not(staged, quote))
    absences = _absences(staged, objection)
    problems += [
        f"it could not be confirmed that {name!r} is absent" for name, holds in absences if not holds
    ]
    accuses = objection.severity == "fail" and check in MAY_FAIL
    if not problems:
        problems = _missing_proof(staged, kinds, bool(absences), accuses)
    fails = accuses and not problems
    discredited = [file for name in objection.discredited_files if (file := staged.get(name))]
    finding = Finding(
        rule=f"review-{CHECK_FIELDS[check].replace('_', '-')}",
        check=check,
        severity="fail" if fails else "warn",
        origin="reviewer",
        message=objection.message + (f" (Unverified: {problems[0]}.)" if problems else ""),
        locations=_paper_first(locations),
        remedy=objection.remedy,
        next_step=objection.next_step if fails else "ask",
        taints=[file.path for file in discredited if fails and file.kind in ("result", "log")],
        verified=not problems,
    )
    named = [f"{CHECK_FIELDS[check]}: {problem}" for problem in problems]
    return Verified(finding, named, len(objection.quotes), len(locations))


def _absences(staged: Staged, objection: Objection) -> list[tuple[str, bool]]:
    claimed = ((objection.absent_file, quotes.file_is_absent), (objection.absent_text, quotes.text_is_absent))
    return [(name, is_absent(staged, name)) for name, is_absent in claimed if name]


def _missing_proof(staged: Staged, kinds: set[Kind], absence: bool, accuses: bool) -> list[str]:
    if not kinds and (accuses or not absence):
        return ["the finding quotes nothing"]
    if accuses and staged.of_kind("paper") and "paper" not in kinds:
        return ["a fail needs a quote from the manuscript"]
    if accuses and not (absence or kinds & EVIDENCE_KINDS):
        return ["a fail needs a quote from the code, a result, a log or a config"]
    return []


def _paper_first(locations: list[Location]) -> list[Location]:
    return sorted(dict.fromkeys(locations), key=lambda location: location.role != PAPER_ROLE)
