import json
from dataclasses import dataclass

import numpy as np
import pytest
from tool import score_pipeline

SLOTS = ("task", "datasource", "transform", "sequencer", "model", "evaluator")


@dataclass
class Part:
    """Fills any slot, and leaves `mark` on the numbers that pass through it."""

    mark: int

    def load(self, files):
        train = {"series": np.array([1, 2, 4]), "truth": np.array([9, 4, 1])}
        test = {"series": np.array([0, 6]), "truth": np.array([8, 7 + self.mark]), "scored": [1]}
        return {"channels": [], "classes": json.loads(files[0].read_text()), "train": [train], "test": [test]}

    def targets(self, truth):
        return truth + self.mark

    def fit(self, inputs, targets, classes, seed=None):
        self.level = inputs[0].min() + self.mark if seed is None else inputs @ targets + seed + self.mark

    def apply(self, series):
        return [one - self.level for one in series]

    def encode(self, targets):
        return targets * 10

    def decode(self, values):
        return values / 10

    def ends(self, rows):
        return np.arange(1 + self.mark, rows)

    def cut(self, series, ends):
        return np.concatenate([one[rows] for one, rows in zip(series, ends, strict=True)])

    def predict(self, windows):
        return windows + self.level

    def score(self, truth, predicted):
        return {"error": float((predicted - truth).sum() + self.mark)}


@pytest.mark.parametrize(
    ("classes", "marked", "error"),
    [
        ("", None, (5 + 70 + 2) / 10 - 7),
        ("ab", None, 5 + 7 + 2 - 7),
        ("ab", "task", 5 + 11 + 2 - 7),
        ("ab", "datasource", 5 + 7 + 2 - 8),
        ("ab", "transform", 4 + 2 + 2 - 7),
        ("ab", "sequencer", 5 + 3 + 2 - 7),
        ("ab", "model", 5 + 8 + 2 - 7),
        ("ab", "evaluator", 5 + 7 + 2 - 7 + 1),
    ],
)
def test_each_slot_plays_its_part(tmp_path, classes, marked, error):
    (tmp_path / "classes").write_text(json.dumps(list(classes)))
    parts = {slot: Part(int(slot == marked)) for slot in SLOTS}
    assert score_pipeline([tmp_path / "classes"], **parts, seed=2) == pytest.approx({"error": error})
