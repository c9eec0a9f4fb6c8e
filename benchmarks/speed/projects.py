"""Honest projects of any size, for the scaling and memory measurements."""

import json
import random
from pathlib import Path

METRICS = ("accuracy", "precision", "recall", "auroc", "coverage")
ROWS_PER_TABLE = 10
MODULE = """import json

import numpy as np


def score_{index}(model, data):
    hits = [model.predict(row["x"]) == row["y"] for row in data]
    return {{"accuracy": float(np.mean(hits)), "count": len(hits)}}


def report_{index}(models, data):
    scores = {{name: score_{index}(model, data) for name, model in models.items()}}
    with open("results/part_{index}.json", "w") as file:
        json.dump(scores, file)
"""


def _name(index: int) -> str:
    return "net" + "".join("bcdfghjklm"[int(digit)] + "a" for digit in f"{index:05}")


def write_project(root: Path, claims: int = 200, values: int = 2000, code: int = 40) -> Path:
    """`code` counts modules."""
    draw = random.Random(0)
    runs = {
        _name(index): {metric: round(draw.uniform(0.3, 0.99), 6) for metric in METRICS}
        for index in range(values // len(METRICS))
    }
    lines = ["# A study", "", "## Results"]
    for index, (name, scores) in enumerate(list(runs.items())[: claims // len(METRICS)]):
        if index % ROWS_PER_TABLE == 0:
            lines += ["", f"| Model | {' | '.join(METRICS)} |", "|---" * (len(METRICS) + 1) + "|"]
        lines.append(f"| {name} | {' | '.join(f'{score:.3f}' for score in scores.values())} |")
    (root / "results").mkdir(parents=True)
    (root / "paper.md").write_text("\n".join(lines) + "\n")
    (root / "results" / "scores.json").write_text(json.dumps(runs, indent=1))
    for index in range(code):
        (root / f"part_{index}.py").write_text(MODULE.format(index=index))
    return root


def write_large_project(root: Path, size: int) -> Path:
    """Half of `size` bytes is a training log, and half a table of predictions."""
    write_project(root)
    draw = random.Random(0)
    rows = {
        "train.log": lambda step: f"epoch {step // 5000} step {step} loss={draw.random():.5f} lr=0.0003\n",
        "predictions.csv": lambda step: f"{step},{_name(step % 4)},{draw.random():.6f},{step % 2}\n",
    }
    for name, row in rows.items():
        with (root / "results" / name).open("w") as file:
            file.write("sample,model,score,label\n" if name.endswith(".csv") else "")
            step = 0
            while file.tell() < size // 2:
                file.write("".join(map(row, range(step, step := step + 50_000))))
    return root
