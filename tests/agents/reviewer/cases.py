"""A small faulty project, and answers about it."""

from claimtie.agents.executor import collect
from claimtie.agents.reviewer.answer import CHECK_FIELDS
from claimtie.graph.review import review_project
from claimtie.schema.review import ReviewOptions

FILES = {
    "paper.md": "# A study\n\n## Results\n\nThe baseline’s accuracy is 0.71, and ours is 0.84.\n",
    "run.py": 'import json\n\nscores = {"baseline": 0.71, "ours": evaluate()}\n'
    + "\n" * 9
    + "save(scores)\n",
    "results/scores.json": '{"baseline": 0.71, "ours": 0.84}\n',
}
PAPER = {"file": "paper.md", "line": 5, "text": "The baseline's accuracy is 0.71"}
CODE = {"file": "run.py", "line": 3, "text": "'baseline':  0.71"}
OVERVIEW = {
    "summary": "Seen.",
    "eval_type": "real_gt",
    "rubric": {"evidence": 20, "method": 50, "claims": 40, "reproducibility": 60, "clarity": 90},
}


def objection(*quotes, **fields):
    return {
        "quotes": quotes,
        "message": "The baseline is typed.",
        "severity": "fail",
        "next_step": "discard",
    } | fields


def answer(**findings):
    checks = {
        name: {"basis": "Read.", "judged": True, "findings": findings.get(name, [])}
        for name in CHECK_FIELDS.values()
    }
    return checks | OVERVIEW


def review(root, *reviewers, executor="claude-opus-4-6", **options):
    specs = [getattr(reviewer, "spec", reviewer) for reviewer in reviewers]
    return review_project(root, collect(root), ReviewOptions(reviewers=specs, executor=executor, **options))
