from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class SlidingWindows:
    """Windows of `length` rows; the training windows end `stride` rows apart, counted back from the last.

    Rows before a unit's first full training window are dropped. A history shorter than `length` is padded
    with its first row. With `features`, a window becomes those statistics of each channel, in place of its
    rows: mean, std, min, max, last, slope, rms, peak_to_peak, skewness, kurtosis, crest_factor,
    shape_factor, impulse_factor, or spectrum (the magnitudes of the FFT). A ratio over zero is set to 0.
    """

    slot = "sequencer"

    def __init__(self, length: int, stride: int = 1, features: list[str] | None = None) -> None:
        if min(length, stride) < 1:
            raise ValueError("length and stride must be at least 1")
        if unknown := [name for name in features or [] if name not in FEATURES]:
            raise ValueError(f"there is no feature {unknown[0]}")
        self.length, self.stride = length, stride
        self.features = [FEATURES[name] for name in features or []]

    def ends(self, rows: int) -> Array:
        return np.arange(rows - 1, self.length - 2, -self.stride)[::-1]

    def cut(self, series: list[Array], ends: list[Array]) -> Array:
        back = np.arange(1 - self.length, 1)
        parts = [
            self._summarised(one[np.maximum(np.add.outer(rows, back), 0)])
            for one, rows in zip(series, ends, strict=True)
        ]
        return np.concatenate(parts)

    def _summarised(self, windows: Array) -> Array:
        if not self.features:
            return windows
        # Time comes first, so that each statistic reduces the leading axis.
        by_time = windows.swapaxes(0, 1)
        found = [feature(by_time) for feature in self.features]
        return np.concatenate([one if one.ndim == windows.ndim else [one] for one in found]).swapaxes(0, 1)


def _ratio(above: Array, below: Array) -> Array:
    return np.asarray(np.divide(above, below, out=np.zeros(above.shape), where=below != 0))


def _rms(values: Array) -> Array:
    return np.asarray(np.sqrt(np.mean(values**2, axis=0)))


def _moment(values: Array, order: int) -> Array:
    return np.asarray(np.mean(_ratio(values - values.mean(axis=0), values.std(axis=0)) ** order, axis=0))


def _slope(values: Array) -> Array:
    time = np.arange(len(values)) - (len(values) - 1) / 2
    return _ratio(np.tensordot(time, values, axes=1), np.sum(time**2))


FEATURES: dict[str, Callable[[Array], Array]] = {
    "mean": lambda values: values.mean(axis=0),
    "std": lambda values: values.std(axis=0),
    "min": lambda values: values.min(axis=0),
    "max": lambda values: values.max(axis=0),
    "last": lambda values: values[-1],
    "slope": _slope,
    "rms": _rms,
    "peak_to_peak": lambda values: np.ptp(values, axis=0),
    "skewness": lambda values: _moment(values, 3),
    "kurtosis": lambda values: _moment(values, 4),
    "crest_factor": lambda values: _ratio(abs(values).max(axis=0), _rms(values)),
    "shape_factor": lambda values: _ratio(_rms(values), abs(values).mean(axis=0)),
    "impulse_factor": lambda values: _ratio(abs(values).max(axis=0), abs(values).mean(axis=0)),
    "spectrum": lambda values: abs(np.fft.rfft(values, axis=0)),
}
