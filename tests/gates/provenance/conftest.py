import json
from itertools import count

import pytest

from claimtie.gates.provenance import trace


class Traced:
    def __init__(self, provenance):
        self.claims, self.findings = provenance.claims, provenance.findings
        self.rules = [(finding.rule, finding.severity, finding.next_step) for finding in self.findings]
        self.flagged = {claim.text: claim.status for claim in self.claims if claim.status != "MATCH"}

    def __getitem__(self, text):
        return next(claim for claim in self.claims if claim.text == text)


@pytest.fixture
def traced(read_project):
    """Trace a results section against files. Anything but text is saved as JSON."""
    names = count()

    def run(paper, files):
        saved = {
            file: data if isinstance(data, str | bytes) else json.dumps(data, indent=1)
            for file, data in files.items()
        }
        project = read_project(
            {"paper.md": f"# A study\n\n## Results\n\n{paper}\n", **saved}, f"p{next(names)}"
        )
        return Traced(trace(project))

    return run


@pytest.fixture
def scores():
    return {
        "results/scores.json": {
            "forest": {"accuracy": 0.81264, "f1": 0.79031, "recall": 0.76552},
            "boosting": {"accuracy": 0.84718, "f1": 0.83109, "recall": 0.80237},
            "linear": {"accuracy": 0.74126, "f1": 0.71893, "recall": 0.69341},
        }
    }


@pytest.fixture
def table():
    return (
        "| Method | Accuracy | F1 | Recall |\n|---|---|---|---|\n"
        "| Forest | 81.3 | 79.0 | 76.6 |\n"
        "| Boosting | 84.7 | 83.1 | 80.2 |\n"
        "| Linear | 74.1 | 71.9 | 69.3 |\n"
    )
