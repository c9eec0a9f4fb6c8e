"""python -m benchmarks.precision sample | score"""

import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from cyclopts import App

from benchmarks.field.projects import FieldProject, FieldSet, clone_of, git
from benchmarks.figures import save_figures
from claimtie.schema.batch import Batch
from claimtie.schema.report import Report
from claimtie.store.versioned import load

LABELS = Path(__file__).with_name("labels.json")
SAMPLE_SIZE = 30
PROJECT_FOLDERS = {
    "YouAreSpecialToMe/ResearchArena": ("papers/", 3),
    "chchenhui/mlrbench": ("agent_results/end2end", 3),
    "SakanaAI/AI-Scientist": ("example_papers/", 2),
}
"""How the paths of a repository's projects begin, and how many parts they have."""

app = App()


@app.command
def sample(*, clones: Path, work: Path, out: Path, seed: int = 0, without: Path | None = None) -> None:
    """Audit every project in one batch, and write OUT/sample.json: random `fail` findings to be labelled.

    Parameters
    ----------
    without
        An earlier sample. Findings of the same rule in the same project are not drawn again.
    """
    field = FieldSet.load()
    roots = [field.checkout(project, clones, work) for project in _projects(field, clones)]
    batch = [sys.executable, "-m", "claimtie", "batch", *roots, "--reviewer", "none", "--out", out]
    subprocess.run(batch, check=True, stdout=subprocess.DEVNULL)
    rows = load(out / "batch.json", Batch).projects
    fails = [
        {"project": row.project, "rule": finding.rule, "finding": finding.id, "right": None, "why": ""}
        for row in sorted(rows, key=lambda row: row.project)
        if row.fails
        for finding in load(out / "projects" / row.project / "EXPERIMENT_AUDIT.json", Report).findings
        if finding.severity == "fail"
    ]
    earlier = json.loads(without.read_bytes())["sample"] if without else []
    seen = {(label["project"], label["rule"]) for label in earlier}
    fresh = [fail for fail in fails if (fail["project"], fail["rule"]) not in seen]
    totals = {
        "projects": len(rows),
        "projects without a report": sum(row.verdict == "error" for row in rows),
        "projects that fail": sum(row.verdict == "fail" for row in rows),
        "fail findings": len(fails),
    }
    drawn = random.Random(seed).sample(fresh, min(SAMPLE_SIZE, len(fresh)))
    (out / "sample.json").write_text(json.dumps({"batch": totals, "sample": drawn}, indent=1) + "\n")


@app.command
def score() -> None:
    """Save the figures of the labelled sample in labels.json."""
    labelled = json.loads(LABELS.read_bytes())
    verdicts = Counter(label["right"] for label in labelled["sample"])
    figures = {
        **labelled["batch"],
        "findings read": verdicts.total(),
        "findings right": verdicts[True],
        "precision": verdicts[True] / verdicts.total(),
    }
    save_figures("precision", figures)
    print(json.dumps(figures, indent=1))


def _projects(field: FieldSet, clones: Path) -> Iterator[FieldProject]:
    commits = {project.repo: project.commit for project in field.projects}
    for repo, (start, depth) in PROJECT_FOLDERS.items():
        folders = git(clone_of(repo, clones), "ls-tree", "-rd", "--name-only", commits[repo]).decode()
        for path in folders.splitlines():
            if path.startswith(start) and len(parts := path.split("/")) == depth:
                name = "-".join(parts[1:])
                yield FieldProject(name=name, repo=repo, commit=commits[repo], path=path)


if __name__ == "__main__":
    app()
