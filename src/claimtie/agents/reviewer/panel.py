"""Several reviewers' opinions as one review. No vote is taken: every verified finding stands."""

from statistics import mean

from claimtie.agents.reviewer import rubric_of
from claimtie.agents.reviewer.answer import CHECK_FIELDS
from claimtie.providers.families import UNKNOWN, family_of, independent
from claimtie.schema.model import Usage
from claimtie.schema.review import RUBRIC_WEIGHTS, Disagreement, Opinion, Review, ReviewStatus

SOURCES = {"live": "live", "replay": "replayed from a cassette", "manual": "from a reply file"}


def combine(opinions: list[Opinion], executor: str | None) -> Review:
    answered = [opinion for opinion in opinions if opinion.model]
    finished = [opinion for opinion in answered if opinion.status == "COMPLETE"]
    waiting = next((opinion for opinion in opinions if opinion.status == "AWAITING_REPLY"), None)
    obstacle = _dependence(finished, executor) if finished else ""
    sources = sorted((opinion.source for opinion in answered if opinion.source), key="live".__eq__)
    rubrics = [opinion.rubric.scores for opinion in answered if opinion.rubric]
    scores = (
        {part: round(mean(each[part] for each in rubrics)) for part in RUBRIC_WEIGHTS} if rubrics else None
    )
    status = _status(opinions, executor)
    return Review(
        status=status,
        reason="; ".join(filter(None, [*map(_account, opinions), obstacle])),
        requested=True,
        independent=status == "COMPLETE" and not obstacle,
        provisional=any(opinion.provisional for opinion in answered),
        eval_type=next((opinion.eval_type for opinion in answered if opinion.eval_type), None),
        source=sources[0] if sources else None,
        opinions=opinions,
        disagreements=_disagreements(answered),
        rubric=rubric_of(scores) if scores else None,
        usage=sum((opinion.usage for opinion in opinions), Usage()),
        unread=[
            unread
            for unread in (answered[0].unread if answered else [])
            if all(unread.file in {other.file for other in opinion.unread} for opinion in answered[1:])
        ],
        request_path=waiting.request_path if waiting else None,
        reply_path=waiting.reply_path if waiting else None,
    )


def _status(opinions: list[Opinion], executor: str | None) -> ReviewStatus:
    statuses = {opinion.status for opinion in opinions}
    if "AWAITING_REPLY" in statuses:
        return "AWAITING_REPLY"
    # ARIS's rule for a reply carried by hand. Its verified findings stand all the same.
    if all(
        opinion.spec.startswith("manual") and opinion.family in (UNKNOWN, family_of(executor))
        for opinion in opinions
    ):
        return "REVIEW_UNAVAILABLE"
    return statuses.pop() if len(statuses) == 1 else "INCOMPLETE"


def _dependence(finished: list[Opinion], executor: str | None) -> str:
    families = {opinion.family for opinion in finished}
    if independent(families, family_of(executor)):
        return ""
    if families == {UNKNOWN}:
        cause = "the reviewer's family is unknown"
    elif family_of(executor) == UNKNOWN:
        cause = "the executor's family is unknown (pass --executor MODEL or human, or add a second family)"
    else:
        cause = f"it is of the executor's own family, {family_of(executor)}"
    return f"it cannot acquit, since {cause}"


def _account(opinion: Opinion) -> str:
    if not (opinion.model and opinion.source):
        return opinion.reason
    source = "stored from an earlier run" if opinion.stored else SOURCES[opinion.source]
    return f"reviewed by {opinion.model}, {source}" + (f", but {opinion.reason}" if opinion.reason else "")


def _disagreements(opinions: list[Opinion]) -> list[Disagreement]:
    by_check = {
        check: {opinion.spec: opinion.checks[check] for opinion in opinions if check in opinion.checks}
        for check in CHECK_FIELDS
    }
    return [
        Disagreement(check=check, statuses=statuses)
        for check, statuses in by_check.items()
        if len(set(statuses.values())) > 1
    ]
