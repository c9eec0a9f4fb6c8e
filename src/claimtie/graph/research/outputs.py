"""Turns a run's state into its folder's report. A refused draft's text is never printed there."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from claimtie.agents.executor import collect
from claimtie.gates.audit import run_gates
from claimtie.gates.draft import same_wording
from claimtie.graph.research.state import State
from claimtie.readers.project import Project
from claimtie.reports.research import Document, latex, markdown
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.ledger import LedgerEntry
from claimtie.schema.research import Answer, Draft, Problem, ResearchOptions, ResearchResult
from claimtie.store.atomic import write_atomic
from claimtie.toolkit.ledger import LEDGER_NAME

# The report marks such a value as provisional, and no redraft could mend it.
DISCLOSED_RULE = "candidate-tool"
RENDERERS = {"md": markdown, "tex": latex}
FINISHED, UNFINISHED = "report", "incomplete"
CLOSINGS = {
    FINISHED: "Each number was checked against the recorded tool calls, the request or a cited paper.",
    UNFINISHED: "No draft passed validation, so only the answers that stand are given.",
}


def claim_folder(out: Path) -> None:
    """No report of the user's own is replaced. A ledger alone proves nothing: `tool run` leaves one too."""
    for path in _reports(out):
        if path.is_file() and CLOSINGS[path.stem].encode() not in path.read_bytes():
            raise ClaimtieError(f"{out} holds other files, such as {path.name}: choose another with --out")
    if not (out / LEDGER_NAME).exists():
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise ClaimtieError(f"{out} holds other files: choose a new or empty folder with --out")
        write_atomic(out / LEDGER_NAME, "")


def audit_problems(state: State, entries: Sequence[LedgerEntry], options: ResearchOptions) -> list[Problem]:
    """What `claimtie audit` would say of the report, were it published."""
    name = f"{FINISHED}.{options.format}"
    with tempfile.TemporaryDirectory(prefix="claimtie-") as folder:
        root = Path(folder)
        shutil.copy(options.out / LEDGER_NAME, root)
        write_atomic(root / name, RENDERERS[options.format](_document(state, entries)))
        gates = run_gates(Project(root, collect(root, root / name)))
    claims = {claim.id: claim for claim in gates.claims}
    problems = []
    for finding in (
        finding for finding in gates.findings if finding.counts and finding.rule != DISCLOSED_RULE
    ):
        remarks = [
            (claims[each].context, f"{claims[each].text}: {claims[each].reason}") for each in finding.claims
        ]
        for text, message in remarks or [(finding.rule, finding.message)]:
            problems.append(
                Problem(rule="audit", text=text, message=message, blocking=finding.severity == "fail")
            )
    return problems


def publish(state: State, entries: Sequence[LedgerEntry], options: ResearchOptions) -> ResearchResult:
    document = _document(state, entries)
    blocked = _is_blocked(state)
    path = options.out / f"{UNFINISHED if blocked else FINISHED}.{options.format}"
    write_atomic(path, RENDERERS[options.format](document))
    for earlier in _reports(options.out) - {path}:
        earlier.unlink(missing_ok=True)
    return ResearchResult(
        status="BLOCKED" if blocked else "COMPLETE",
        reason=document.closing,
        report=str(path),
        answers=document.draft.answers,
        draft=None if blocked else document.draft,
        problems=state.validation.problems,
        warnings=list(document.warnings),
        failures=list(document.failures),
        numbers_checked=state.validation.numbers,
        drafts=state.drafts,
        tool_calls=len(entries),
        analyst=state.analyst,
        source=state.source,
    )


def _reports(out: Path) -> set[Path]:
    return {out / f"{stem}.{suffix}" for stem in CLOSINGS for suffix in RENDERERS}


def _is_blocked(state: State) -> bool:
    return state.written is None or state.validation.blocked


def _document(state: State, entries: Sequence[LedgerEntry]) -> Document:
    failures = [*state.failures, *(f"{entry.tool}: {entry.error}" for entry in entries if entry.error)]
    warnings = [text for entry in entries for text in _warnings(entry)]
    for tool in (entry.tool for entry in entries if entry.tool_status == "candidate" and not entry.error):
        warnings.append(
            f"Results of {tool} are provisional: it passed the gates, but nobody has promoted it."
        )
    answers = _answers(state, bool(failures))
    if state.written is None or state.validation.blocked:
        draft = Draft(title="Incomplete report", answers=answers, sections=[])
        closing = CLOSINGS[UNFINISHED]
    else:
        draft = state.written.model_copy(update={"answers": answers})
        closing = CLOSINGS[FINISHED]
    unique = [list(dict.fromkeys(texts)) for texts in (warnings, failures)]
    return Document(draft, state.asked.papers, state.validation.provisional, unique[0], unique[1], closing)


def _warnings(entry: LedgerEntry) -> list[str]:
    listed = entry.output.get("warnings") if isinstance(entry.output, dict) else None
    return [text for text in listed if isinstance(text, str)] if isinstance(listed, list) else []


def _answers(state: State, failed: bool) -> list[Answer]:
    """Those of the analyst that stand, with each missing quantity as not measured."""
    void = {problem.answer for problem in state.validation.problems}
    drafted = state.written.answers if state.written else []
    standing = [answer for index, answer in enumerate(drafted) if index not in void]
    fallback = "see the failed steps" if failed else "the analyst gave no value"
    answers = []
    for quantity in state.asked.quantities:
        found = [answer for answer in standing if same_wording(answer.quantity, quantity)]
        refused = not found and any(same_wording(answer.quantity, quantity) for answer in drafted)
        reason = "the validator refused the analyst's answer" if refused else ""
        answers += found or [Answer(quantity=quantity, reason=reason)]
    answers += [answer for answer in standing if answer not in answers]
    return [a if a.value or a.reason else a.model_copy(update={"reason": fallback}) for a in answers]
