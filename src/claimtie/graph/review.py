"""The review step of an audit: stage the project, hear the reviewers side by side, and combine them."""

from multiprocessing.pool import ThreadPool
from pathlib import Path

from claimtie import providers
from claimtie.agents.reviewer import Judgement, review, seat
from claimtie.agents.reviewer.panel import combine
from claimtie.agents.reviewer.questions import ROLE
from claimtie.agents.reviewer.staged import Staged
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.finding import Finding
from claimtie.schema.inventory import Inventory
from claimtie.schema.model import Model, ReplayError
from claimtie.schema.review import Review, ReviewOptions
from claimtie.store.reviews import history


def review_project(root: Path, inventory: Inventory, options: ReviewOptions) -> tuple[Review, list[Finding]]:
    """Raises ClaimtieError only for a bad call or a cassette miss. A model's failure is in the Review."""
    if "none" in options.reviewers and set(options.reviewers) != {"none"}:
        raise ClaimtieError("--reviewer none cannot stand beside another reviewer")
    if "none" in options.reviewers or not (options.reviewers or options.replay):
        return Review(), []
    with providers.session(options) as session:
        seats = _seats(options, session)
        staged = Staged(root, inventory)

        def judge(seated: Model | Judgement) -> Judgement:
            return seated if isinstance(seated, Judgement) else review(staged, seated, session, options)

        # Unlike an executor's, this pool's threads do not hold up an exit on Ctrl-C.
        with ThreadPool(len(seats)) as pool:
            others = pool.map_async(judge, seats[1:], chunksize=1)
            judgements = [judge(seats[0]), *others.get()]
    current = {judgement.replies for judgement in judgements}
    earlier = [] if options.replay else history(staged.inputs).entries
    combined = combine([judgement.opinion for judgement in judgements], options.executor)
    combined.earlier = [entry.verdict for entry in earlier if entry.replies not in current]
    combined.effort, combined.notices, combined.attempts = session.effort, session.notices, session.attempts
    return combined, [finding for judgement in judgements for finding in judgement.findings]


def _seats(options: ReviewOptions, session: providers.Session) -> list[Model | Judgement]:
    specs = options.reviewers
    if options.replay and (not specs or "auto" in specs):
        specs = session.specs(ROLE)
    if not specs:
        raise ReplayError(f"{options.replay} holds no review")
    seats: dict[str, Model | Judgement] = {}
    for spec in sorted(specs, key="auto".__eq__):
        seated = seat(spec, session, [options.executor, *seats])
        seats[spec if isinstance(seated, Judgement) else seated.spec] = seated
    return list(seats.values())
