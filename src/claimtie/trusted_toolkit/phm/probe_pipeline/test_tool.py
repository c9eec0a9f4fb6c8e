import hashlib
import json

import numpy as np
import pytest
from tool import probe_pipeline

# Five training units and a test unit, of four rows and 32 channels. The first channel is the truth.
TRUTH = np.array([0, 1, 1, 2])
UNITS = [np.column_stack([TRUTH, np.arange(124).reshape(4, 31) + number]) * 1.0 for number in range(6)]


class Sound:
    """Fills every slot, and predicts by a line through the first channel."""

    def load(self, files):
        units = [{"series": one, "truth": TRUTH, "scored": [1, 3]} for one in UNITS]
        return {
            "channels": [],
            "classes": json.loads(files[0].read_text()),
            "train": units[:5],
            "test": units[5:],
        }

    def targets(self, values):
        return values

    apply = encode = decode = targets

    def fit(self, inputs, targets, classes, seed=None):
        if seed is not None:
            self.classes, self.line = classes, np.polyfit(inputs[:, 0], targets, 1)

    def ends(self, rows):
        return np.arange(rows)

    def cut(self, series, ends):
        return np.concatenate([one[rows] for one, rows in zip(series, ends, strict=True)])

    def predict(self, windows):
        values = np.polyval(self.line, windows[:, 0])
        return np.eye(3)[values.round().astype(int).clip(0, 1)] if self.classes else values + 0.5


class Descending(Sound):
    def start(self, windows, classes, seed):
        self.classes, self.error = classes, 2.0

    def step(self, windows, targets):
        self.error /= 2
        return {"alive": 0.5, "dead": 0.0, "exploded": np.inf}

    def predict(self, windows):
        chances = np.eye(3)[windows[:, 0].astype(int)] / 4 + 0.25
        return chances if self.classes else windows[:, 0] + self.error


@pytest.fixture
def probe(tmp_path):
    def run(kind=Sound, classes="", sample=20, **methods):
        (tmp_path / "classes").write_text(json.dumps(list(classes)))
        parts = type("Parts", (kind,), methods)()
        return probe_pipeline([tmp_path / "classes"], parts, parts, parts, parts, parts, sample)

    return run


def test_a_sound_pipeline(probe):
    digest = hashlib.sha256(b"".join(np.append(one, TRUTH).astype("<f4").tobytes() for one in UNITS))
    assert probe() == {
        "data": {
            "train_units": 5,
            "test_units": 1,
            "scored_rows": 2,
            "classes": 0,
            "fingerprint": digest.hexdigest(),
        },
        "windows": {"count": 20, "shape": (32,), "largest": 127},
        "leaks": [],
        "sanity": {"validation_error": pytest.approx(0.5), "shuffled_error": pytest.approx(2, abs=0.8)},
    }


def test_a_model_that_ignores_its_labels(probe):
    found = probe(predict=lambda self, windows: windows[:, 0] + 0.25)
    assert found["sanity"] == pytest.approx({"validation_error": 0.125, "shuffled_error": 0.125})


def test_classes_are_judged_by_their_error_rate(probe):
    assert probe(classes="abc")["sanity"]["validation_error"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("classes", "sample", "first", "expected"),
    [("", 20, 4, 2.5), ("", 10, 4, 1.5), ("abc", 20, np.log(2), np.log(3))],
)
def test_gradient_checks(probe, classes, sample, first, expected):
    assert probe(Descending, classes, sample)["sanity"] == {
        "first_loss": pytest.approx(first),
        "expected_loss": pytest.approx(expected),
        "dead": ["dead", "exploded"],
        "memorised": True,
    }


def joined(self, series, ends):
    firsts = np.cumsum([0, *map(len, series)])
    return np.concatenate(series)[
        np.concatenate([rows + at - 1 for rows, at in zip(ends, firsts, strict=False)])
    ]


def copied(self, files):
    data = Sound().load(files)
    data["test"][0]["series"] = np.roll(UNITS[2], 1, axis=0)
    return data


@pytest.mark.parametrize(
    ("leak", "methods"),
    [
        ("shared_rows", {"load": copied}),
        ("transform_units", {"apply": lambda self, series: [one - series[0].mean() for one in series]}),
        (
            "transform_future",
            {"apply": lambda self, series: [np.append(one[1:], one[-1:], 0) for one in series]},
        ),
        ("window_units", {"cut": joined}),
        (
            "window_future",
            {"cut": lambda self, series, ends: Sound().cut(series, [(r + 1) % 4 for r in ends])},
        ),
    ],
)
def test_each_leak_is_found_alone(probe, leak, methods):
    assert probe(**methods)["leaks"] == [leak]


@pytest.mark.parametrize(
    ("slot", "words", "methods"),
    [
        ("task", "length 3", {"targets": lambda self, truth: truth[1:]}),
        ("transform", "undo", {"encode": lambda self, targets: targets + 1}),
        ("sequencer", "long enough", {"ends": lambda self, rows: np.arange(0)}),
        ("model", "finite", {"predict": lambda self, windows: windows[:, 0] * np.nan}),
        ("model", "shape", {"predict": lambda self, windows: windows}),
    ],
)
def test_a_broken_contract_names_its_slot(probe, slot, words, methods):
    fault = probe(**methods)["fault"]
    assert fault["slot"] == slot
    assert words in fault["message"]
