import copy
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
RUN_VALUES = 64  # so many equal readings in a row are a copy, never a coincidence
SHUFFLES = 3  # with few classes, one shuffle can be lucky
TINY_BATCH = 8
MEMORISED = 0.05
MAX_STEPS = 5000


class _SlotError(Exception):
    """Holds a slot, and what its component did wrong."""


def probe_pipeline(
    files: list[Path], task: Any, datasource: Any, transform: Any, sequencer: Any, model: Any, sample: int
) -> dict[str, Any]:
    """Measure a pipeline's contracts, leaks and sanity on its training split. It scores nothing on the test.

    Windows are thinned to about `sample`, and every fourth training unit is held out for validation.
    A fit-and-predict model is also trained on randomly shuffled labels.
    Returns `data`, `windows`, `leaks` and `sanity` as far as it got, and `fault` if a component failed.
    """
    found: dict[str, Any] = {}
    try:
        with _blamed("datasource"):
            data = datasource.load(files)
            found["data"] = _described(data)
        classes, series = len(data["classes"]), [unit["series"] for unit in data["train"]]
        with _blamed("task"):
            targets = [
                _checked(task.targets(unit["truth"]), "targets", len(unit["truth"])) for unit in data["train"]
            ]
            _require(all(one.ndim == 1 for one in targets), "there must be one target for each row")
        with _blamed("transform"):
            transform.fit(series, data["channels"], np.concatenate(targets))
            pairs = zip(transform.apply(series), series, strict=True)
            inputs = [_checked(one, "transformed series", len(raw)) for one, raw in pairs]
            encoded = targets if classes else [transform.encode(one) for one in targets]
            restored = targets if classes else [transform.decode(one) for one in encoded]
            _require(all(map(np.allclose, restored, targets)), "decode does not undo encode")
        with _blamed("sequencer"):
            ends = [sequencer.ends(len(one)) for one in series]
            count = sum(map(len, ends))
            _require(count > 0, "no training unit is long enough for a window")
            ends = [rows[:: max(count // sample, 1)] for rows in ends]
            wanted = np.concatenate([one[rows] for one, rows in zip(encoded, ends, strict=True)])
            windows = _checked(sequencer.cut(inputs, ends), "windows", len(wanted))
            found["windows"] = {
                "count": count,
                "shape": windows[0].shape,
                "largest": float(abs(windows).max()),
            }
        found["leaks"] = _leaks(data, inputs, transform, sequencer)
        held_out = np.concatenate([np.full(len(rows), index % 4 == 0) for index, rows in enumerate(ends)])
        with _blamed("model"):
            if hasattr(model, "step"):
                found["sanity"] = _by_gradient(model, windows, wanted, classes)
            else:
                found["sanity"] = _by_fitting(model, windows, wanted, classes, held_out)
    except _SlotError as error:
        found["fault"] = dict(zip(("slot", "message"), error.args, strict=True))
    return found


@contextmanager
def _blamed(slot: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _SlotError(slot, f"{type(error).__name__}: {error}") from error


def _require(holds: Any, message: str) -> None:
    if not holds:
        raise ValueError(message)


def _checked(values: Array, what: str, length: int) -> Array:
    _require(len(values) == length, f"the {what} have length {len(values)}, not {length}")
    _require(np.isfinite(values).all(), f"the {what} are not all finite")
    return values


def _described(data: dict[str, Any]) -> dict[str, Any]:
    digest = hashlib.sha256()
    for unit in data["train"] + data["test"]:
        for values in (unit["series"], unit["truth"]):
            digest.update(_checked(values, "readings", len(unit["truth"])).astype("<f4").tobytes())
    return {
        "train_units": len(data["train"]),
        "test_units": len(data["test"]),
        "scored_rows": sum(len(unit["scored"]) for unit in data["test"]),
        "classes": len(data["classes"]),
        "fingerprint": digest.hexdigest(),
    }


def _leaks(data: dict[str, Any], inputs: list[Array], transform: Any, sequencer: Any) -> list[str]:
    """Alter what a row must not depend on, and see whether what is computed for it changes."""
    series = [unit["series"] for unit in data["train"]]
    leaks = {"shared_rows": _share_rows(series, [unit["series"] for unit in data["test"]])}
    half = len(series[1]) // 2
    with _blamed("transform"):
        same, others, later = (transform.apply(units)[1][: half + 1] for units in _altered(series, half))
        leaks |= {"transform_units": _differ(same, others), "transform_future": _differ(same, later)}
    with _blamed("sequencer"):
        ends = [np.array([0, len(one) // 2]) for one in inputs]
        same, others, later = (sequencer.cut(units, ends)[2:4] for units in _altered(inputs, half))
        leaks |= {"window_units": _differ(same, others), "window_future": _differ(same, later)}
    return [name for name, leaked in leaks.items() if leaked]


def _altered(series: list[Array], row: int) -> list[list[Array]]:
    """The units as they are, with all but the second altered, and with the second altered after `row`."""
    first, own, *rest = series
    before, changed, *after = (np.exp(np.cos(one)) + one * 3 for one in series)
    return [
        series,
        [before, own, *after],
        [first, np.concatenate([own[: row + 1], changed[row + 1 :]]), *rest],
    ]


def _differ(one: Array, other: Array) -> bool:
    return not np.allclose(one, other)


def _share_rows(train: list[Array], test: list[Array]) -> bool:
    rows = -(-RUN_VALUES // train[0].shape[1])
    runs = (one[start : start + rows] for one in train for start in range(0, len(one) - rows + 1, rows))
    known = {run.tobytes() for run in runs if np.ptp(run, axis=0).any()}
    return any(one[start : start + rows].tobytes() in known for one in test for start in range(len(one)))


def _predicted(model: Any, windows: Array, classes: int) -> Array:
    predicted = _checked(model.predict(windows), "predictions", len(windows))
    _require(predicted.shape[1:] == ((classes,) if classes else ()), "the predictions have the wrong shape")
    return predicted


def _unexplained(model: Any, windows: Array, wanted: Array, classes: int) -> float:
    """The model's error as a share of the best constant's: the error rate, or the mean squared error."""
    predicted = _predicted(model, windows, classes)
    _require(np.ptp(wanted), "the targets are all equal, so there is nothing to learn")
    if classes:
        return float(np.sum(predicted.argmax(axis=1) != wanted) / (len(wanted) - np.bincount(wanted).max()))
    return float(np.mean((predicted - wanted) ** 2) / wanted.var())


def _by_fitting(model: Any, windows: Array, wanted: Array, classes: int, held_out: Array) -> dict[str, Any]:
    def validated(labels: Array) -> float:
        fresh = copy.deepcopy(model)
        fresh.fit(windows[~held_out], labels, classes, 0)
        return _unexplained(fresh, windows[held_out], wanted[held_out], classes)

    random = np.random.default_rng(0)
    return {
        "validation_error": validated(wanted[~held_out]),
        "shuffled_error": max(validated(random.permutation(wanted[~held_out])) for _ in range(SHUFFLES)),
    }


def _by_gradient(model: Any, windows: Array, wanted: Array, classes: int) -> dict[str, Any]:
    model.start(windows, classes, 0)
    first = _predicted(model, windows, classes)
    if classes:
        likelihood = first[np.arange(len(wanted)), wanted] + np.finfo(float).tiny
        loss, expected = -np.log(likelihood).mean(), np.log(classes)
    else:
        loss, expected = np.mean((first - wanted) ** 2), np.mean(wanted**2) + 1
    tiny = np.argsort(wanted, kind="stable")[np.linspace(0, len(wanted) - 1, TINY_BATCH).astype(int)]
    gradients = model.step(windows[tiny], wanted[tiny])
    for _ in range(MAX_STEPS):
        left = _unexplained(model, windows[tiny], wanted[tiny], classes)
        if left < MEMORISED:
            break
        model.step(windows[tiny], wanted[tiny])
    return {
        "first_loss": float(loss),
        "expected_loss": float(expected),
        "dead": [name for name, norm in gradients.items() if not 0 < norm < np.inf],
        "memorised": left < MEMORISED,
    }
