"""The gates alone, the reviewer alone and both, on the field projects.

python -m benchmarks.reviewer --clones DIR                    replays cassettes/field
python -m benchmarks.reviewer --clones DIR --reviewer SPEC    asks a model, and records it there
"""

from pathlib import Path
from statistics import median
from tempfile import gettempdir

import cyclopts

import claimtie
from benchmarks.field.projects import FieldSet
from benchmarks.field.scoring import Scores
from benchmarks.figures import save_figures
from claimtie.agents.executor import collect
from claimtie.graph.review import review_project
from claimtie.providers.families import family_of, independent
from claimtie.schema.finding import NEXT_STEPS
from claimtie.schema.review import Review, ReviewOptions

CASSETTES = Path(__file__).parents[1] / "cassettes" / "field"

# As each project's repository states it. Two families, like none, count as an unknown executor.
EXECUTORS = {
    "mlr-o4-verifai": "o4-mini and claude-code",
    "mlr-o4-wsl": "o4-mini and claude-code",
    "aisv2-verifai": "o4-mini",
    "ra-kimi-vision1": "kimi-code",
    "ais1-layerwise-lr": "gpt-4o and claude",
    "mlr-claude-question": "claude-3-7-sonnet",
    "mlr-gemcli-mldpr": "gemini-cli",
    "ra-codex-biology1": "codex",
    "ais1-dual-scale": "gpt-4o and claude",
    "mlr-codex-scsl": "codex",
    "human-eql-boost": "human",
}


def main(*, clones: Path, work: Path | None = None, reviewer: str | None = None) -> None:
    field = FieldSet.load()
    arms = {arm: Scores() for arm in ("gates_alone", "reviewer_alone", "both")}
    reviews: dict[str, Review] = {}
    for project in field.projects:
        root = field.checkout(project, clones, work or Path(gettempdir(), "field-projects"))
        paper, cassette = root / project.paper, CASSETTES / f"{project.name}.json"
        inventory, executor = collect(root, paper), EXECUTORS.get(project.name)
        if reviewer:
            options = ReviewOptions(reviewers=[reviewer], executor=executor, record=cassette)
            asked, _ = review_project(root, inventory, options)
            if not asked.opinions[0].model:
                print(f"{project.name}: {asked.reason}")
                continue
        reviews[project.name], found = review_project(
            root, inventory, ReviewOptions(replay=cassette, executor=executor)
        )
        gates = claimtie.audit(root, paper=paper, reviewer="none")
        both = claimtie.audit(root, paper=paper, replay=cassette, executor=executor)
        steps = [finding.next_step for finding in found]
        arms["gates_alone"].verdict(project, gates.findings, gates.next_step)
        arms["reviewer_alone"].verdict(project, found, max(steps, key=NEXT_STEPS.index, default="use"))
        arms["both"].verdict(project, both.findings, both.next_step)
    if len(reviews) < len(field.projects):
        raise SystemExit("Some reviews are missing, so no figures were saved.")
    figures = {arm: scores.figures() for arm, scores in arms.items()} | _of_reviews(reviews)
    save_figures("reviewer", figures)
    print(*(f"{name}: {value}" for name, value in figures.items()), sep="\n")
    print(*(f"{arm} {miss}" for arm, scores in arms.items() for miss in scores.misses), sep="\n")


def _of_reviews(reviews: dict[str, Review]) -> dict[str, object]:
    opinions = [review.opinions[0] for review in reviews.values()]
    quotes, verified = sum(each.quotes for each in opinions), sum(each.quotes_verified for each in opinions)
    tokens = {
        "input": [each.usage.input_tokens for each in opinions],
        "output": [each.usage.output_tokens for each in opinions],
    }
    return {
        "reviews": {
            "models": sorted({str(each.model) for each in opinions}),
            "backends": sorted({each.spec for each in opinions}),
            "known_cross_family": sum(
                independent([review.opinions[0].family], family_of(EXECUTORS.get(name)))
                for name, review in reviews.items()
            ),
            "code_did_not_fit": sum(each.status == "INCOMPLETE" for each in opinions),
            "with_an_older_prompt": sum(
                any("older" in notice for notice in review.notices) for review in reviews.values()
            ),
        },
        "quotes": {"given": quotes, "verified": verified, "verified_rate": round(verified / quotes, 4)},
        "tokens_a_project": {
            name: {"median": median(counts), "least": min(counts), "most": max(counts)}
            for name, counts in tokens.items()
        },
        "tokens_are_estimated": any(each.usage.estimated for each in opinions),
    }


if __name__ == "__main__":
    cyclopts.run(main)
