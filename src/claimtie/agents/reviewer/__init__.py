"""The reviewer: a model of another family judges a staged copy, and code checks what it says."""

from dataclasses import dataclass
from datetime import UTC, datetime

from claimtie.agents.reviewer.findings import verify
from claimtie.agents.reviewer.questions import ROLE, Hearing
from claimtie.agents.reviewer.staged import Staged
from claimtie.providers import Session, open_model
from claimtie.providers.families import family_of_all
from claimtie.schema.finding import Finding, verdict_of
from claimtie.schema.model import AwaitingReply, Model, ModelError, Usage
from claimtie.schema.review import RUBRIC_WEIGHTS, EarlierVerdict, Opinion, ReviewOptions, Rubric
from claimtie.store import reviews
from claimtie.store.hashes import hash_json

MIN_PAPER_SEEN = 0.5  # appendices and style preambles are often half of a manuscript's lines


@dataclass(frozen=True)
class Judgement:
    opinion: Opinion
    findings: list[Finding]
    replies: str = ""
    """The hash under which the history knows it."""


def seat(spec: str, session: Session, avoid: list[str | None]) -> Model | Judgement:
    """The model that `spec` names, or the reason why there is none."""
    try:
        return open_model(spec, session, ROLE, avoid)
    except ModelError as error:
        return Judgement(Opinion(spec=spec, status="REVIEW_UNAVAILABLE", reason=str(error)), [])


def review(staged: Staged, model: Model, session: Session, options: ReviewOptions) -> Judgement:
    generation = 0 if options.replay else reviews.history(staged.inputs).generation(model.spec, options.fresh)
    hearing = Hearing(staged, model, generation)
    hearing.hold()
    attempts = [attempt for attempt in session.attempts if attempt.spec == model.spec]
    opinion = Opinion(spec=model.spec, status="REVIEW_UNAVAILABLE", reason=str(hearing.error or ""))
    opinion.usage = sum((attempt.usage for attempt in attempts), Usage())
    if isinstance(hearing.error, AwaitingReply):
        opinion.status = "AWAITING_REPLY"
        opinion.request_path, opinion.reply_path = (
            str(hearing.error.request_path),
            str(hearing.error.reply_path),
        )
    if not hearing.replies:
        return Judgement(opinion, [])
    if isinstance(hearing.interruption, AwaitingReply):
        session.notice(f"some findings are unverified; an optional follow-up is {hearing.interruption}")
    elif isinstance(hearing.interruption, ModelError):
        session.notice(f"the follow-up on unverified quotes failed: {hearing.interruption}")
    _describe(opinion, hearing)
    findings = _weigh(opinion, hearing)
    replies = hash_json([model.spec, generation, [reply.text for reply in hearing.replies]])
    if not (hearing.error or options.replay):
        _remember(staged, opinion, generation, replies)
    return Judgement(opinion, findings, replies)


def rubric_of(scores: dict[str, int]) -> Rubric:
    return Rubric(
        scores=scores, total=sum(scores[part] * weight for part, weight in RUBRIC_WEIGHTS.items()) / 100
    )


def _describe(opinion: Opinion, hearing: Hearing) -> None:
    last = hearing.replies[-1]
    opinion.model, opinion.source, opinion.source_hash = last.model, last.source, last.source_hash
    opinion.family = family_of_all(reply.model for reply in hearing.replies)
    opinion.provisional = any(reply.provisional for reply in hearing.replies)
    opinion.stored = all(reply.stored for reply in hearing.replies)
    opinion.unread = hearing.reading.unread(hearing.staged)
    opinion.reason = opinion.reason or _too_little_seen(hearing)
    opinion.status = "INCOMPLETE" if opinion.reason else "COMPLETE"
    if hearing.overview:
        opinion.summary, opinion.eval_type = hearing.overview.summary, hearing.overview.eval_type
        opinion.rubric = rubric_of(hearing.overview.rubric.model_dump())


def _too_little_seen(hearing: Hearing) -> str:
    """A reviewer that did not look cannot acquit, whatever it says."""
    staged, seen = hearing.staged, hearing.reading.seen
    paper = staged.of_kind("paper")
    if staged.manuscript and staged.manuscript not in staged.files:
        return "the manuscript could not be read"
    if hearing.model.traits.tools == "none":
        cut = [file for file in [*paper, *staged.of_kind("code")] if hearing.reading.share(file) < 1]
        if cut:
            remedy = "raise context_tokens, or use a reviewer with tools"
            return f"{len(cut)} of the manuscript's and code's files did not fit ({remedy})"
    shares = [(hearing.reading.share(file), len(file.lines)) for file in paper]
    if sum(share * lines for share, lines in shares) < MIN_PAPER_SEEN * sum(lines for _, lines in shares):
        return "it saw less than half of the manuscript"
    for name, kinds in (("code", ["code"]), ("results", ["result", "log"])):
        files = [file for kind in kinds for file in staged.of_kind(kind) if any(file.lines)]
        if files and not any(seen[file.path] for file in files):
            return f"it saw none of the {name}"
    return ""


def _weigh(opinion: Opinion, hearing: Hearing) -> list[Finding]:
    findings = []
    for check, answer in hearing.checks.items():
        verified = verify(hearing.staged, check, answer)
        opinion.checks[check] = verdict_of(each.finding for each in verified)
        opinion.quotes += sum(each.quotes for each in verified)
        opinion.quotes_verified += sum(each.quotes_verified for each in verified)
        findings += [each.finding.model_copy(update={"reviewer": opinion.model}) for each in verified]
    opinion.verdict = verdict_of(findings)
    if opinion.status != "COMPLETE" and opinion.verdict == "pass":
        opinion.verdict = "warn"
    return findings


def _remember(staged: Staged, opinion: Opinion, generation: int, replies: str) -> None:
    date = datetime.now(UTC).isoformat(timespec="seconds")
    verdict = EarlierVerdict.model_validate(
        {"date": date, **opinion.model_dump(include={"model", "verdict", "source"})}
    )
    entry = reviews.Entry(spec=opinion.spec, generation=generation, replies=replies, verdict=verdict)
    reviews.remember(staged.inputs, entry)
