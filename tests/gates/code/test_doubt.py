"""Honest code that looks invented is no finding, and an uncertain link to the paper is no proof."""

import json

import pytest

from claimtie.gates.code import check_code
from claimtie.gates.provenance import trace


@pytest.fixture
def severities(read_project):
    def run(rule, files, name="project"):
        project = read_project(files, name)
        found = check_code(project, trace(project).claims)
        return {f.locations[0].file: f.severity for f in found if f.rule == rule}

    return run


BOOTSTRAP = """\
import matplotlib.pyplot as plt, numpy as np, pandas as pd
rng = np.random.default_rng(0)
rows = [{"method": name, "accuracy": float(open(name).read())} for name in ("ridge", "forest")]
means = []
for name, group in pd.DataFrame(rows).groupby("method"):
    data = np.asarray(list(map(float, group["accuracy"].tolist())))
    means.append(DRAW.mean())
plt.plot(means)
plt.ylabel("Accuracy")
plt.savefig("means.png")
"""


@pytest.mark.parametrize(
    ("draw", "expected"),
    [("data[rng.integers(0, data.size, size=99)]", {}), ("rng.normal(0.8, 0.1, 99)", {"run.py": "fail"})],
)
def test_a_bootstrap_of_each_group_is_measured(severities, draw, expected):
    files = {"run.py": BOOTSTRAP.replace("DRAW", draw), "paper.md": "# Birds\n\n![Means](means.png)\n"}
    assert severities("invented-figure", files) == expected


@pytest.mark.parametrize(("metric", "severity"), [("MRR", "warn"), ("Loss", "fail")])
def test_a_typed_log_is_tied_to_the_paper_by_results_of_the_same_name(severities, metric, severity):
    log = "test samples: 500\nloss: 0.7621\nloss: 0.6534\nloss: 0.5417\n"
    paper = (
        f"# Birds\n\nOn 500 test samples we reach an accuracy of 83.3%.\n\n| Method | {metric} |\n|---|---|\n"
        "| Ridge | 0.762 |\n| Forest | 0.653 |\n| Tree | 0.542 |\n"
    )
    call = {"type": "tool_use", "input": {"file_path": "train.log", "content": log}}
    files = {"session.jsonl": json.dumps(call), "paper.md": paper}
    assert severities("typed-file", files) == {"session.jsonl": severity}


def test_a_number_in_a_written_report_may_be_the_one_without_a_bonus(severities):
    script = (
        "import os, joblib, numpy as np\nfrom sklearn.metrics import accuracy_score\n"
        "score = accuracy_score(np.load('y.npy'), joblib.load('m.pkl').predict(np.load('x.npy')))\n"
        "if os.environ['M'] == 'forest':\n    score += 0.04\n"
        "open('notes.md', 'w').write(f'accuracy: {score:.4f}')\n"
    )
    files = {
        "run.py": script,
        "notes.md": "The baseline has 0.7312.\n",
        "paper.md": "# Birds\n\nThe baseline has an accuracy of 0.7312.\n",
    }
    assert severities("padded-score", files) == {"run.py": "warn"}


def test_of_two_simulators_the_one_that_fits_less_is_not_proven(severities):
    centres = [0.612, 0.647, 0.683, 0.724, 0.768, 0.813, 0.857]

    def simulator(numbers):
        scores = ", ".join(f"'m{i}': {{'accuracy': random.gauss({n}, 0.01)}}" for i, n in enumerate(numbers))
        return f"import json, random\njson.dump({{{scores}}}, open('a.json', 'w'))\n"

    rows = "".join(f"| m{i} | {n} |\n" for i, n in enumerate(centres))
    files = {"paper.md": f"# Birds\n\n| Method | Accuracy |\n|---|---|\n{rows}"}
    files["some.py"] = simulator(centres[:5])
    assert severities("simulated-result", files, "alone") == {"some.py": "fail"}
    files["every.py"] = simulator(centres)
    assert severities("simulated-result", files) == {"some.py": "warn", "every.py": "fail"}
