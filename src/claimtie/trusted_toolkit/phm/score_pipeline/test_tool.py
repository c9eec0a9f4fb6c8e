import json

import numpy as np
import pytest
from tool import score_pipeline


class Parts:
    """Every slot but the model, each leaving a mark of its own on the numbers."""

    def load(self, files):
        data = json.loads(files[0].read_text())
        for split in ("train", "test"):
            data[split] = [{key: np.array(value) for key, value in unit.items()} for unit in data[split]]
        return data

    def targets(self, truth):
        return truth + 1

    def fit(self, series, channels, targets):
        self.shift = series[0].min()

    def apply(self, series):
        return [one - self.shift for one in series]

    def encode(self, targets):
        return targets * 10

    def decode(self, values):
        return values / 10

    def ends(self, rows):
        return np.arange(1, rows)

    def cut(self, series, ends):
        return np.concatenate([one[rows] for one, rows in zip(series, ends, strict=True)])

    def score(self, truth, predicted):
        return {"truth": float(truth.sum()), "predicted": float(predicted.sum())}


class Model:
    def fit(self, windows, targets, classes, seed):
        self.level = float(windows.ravel() @ targets) + seed

    def predict(self, windows):
        return windows.ravel() + self.level


PARTS, MODEL = Parts(), Model()


@pytest.mark.parametrize(("classes", "predicted"), [([], (5 + 110 + 2) / 10), (["a", "b"], 5 + 11 + 2)])
def test_each_slot_plays_its_part(tmp_path, classes, predicted):
    train = {"series": [[1], [2], [4]], "truth": [9, 4, 1]}
    test = {"series": [[0], [6]], "truth": [8, 7], "scored": [1]}
    file = tmp_path / "data.json"
    file.write_text(json.dumps({"channels": ["x"], "classes": classes, "train": [train], "test": [test]}))
    scores = score_pipeline([file], PARTS, PARTS, PARTS, PARTS, MODEL, PARTS, seed=2)
    assert scores == pytest.approx({"truth": 7, "predicted": predicted})
