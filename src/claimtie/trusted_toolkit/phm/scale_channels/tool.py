from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class ScaleChannels:
    """Keep the named `channels` (None keeps all), and scale each by the training split's statistics.

    "standard" gives mean 0 and deviation 1, "minmax" the range 0 to 1, and "symmetric" -1 to 1. A constant
    channel is only shifted. `target_scaling` does the same to remaining lives, and is undone for scoring.
    """

    slot = "transform"

    def __init__(
        self,
        channels: list[str] | None = None,
        scaling: Literal["none", "standard", "minmax", "symmetric"] = "none",
        target_scaling: Literal["none", "standard", "minmax", "symmetric"] = "none",
    ) -> None:
        self.channels, self.scaling, self.target_scaling = channels, scaling, target_scaling

    def fit(self, series: list[Array], channels: list[str], targets: Array) -> None:
        wanted = channels if self.channels is None else self.channels
        if unknown := [name for name in wanted if name not in channels]:
            raise ValueError(f"there is no channel {unknown[0]}: choose from {channels}")
        self.columns = [channels.index(name) for name in wanted]
        self.shift, self.width = _fitted(np.concatenate(series)[:, self.columns], self.scaling)
        self.target_shift, self.target_width = _fitted(targets, self.target_scaling)

    def apply(self, series: list[Array]) -> list[Array]:
        return [(one[:, self.columns] - self.shift) / self.width for one in series]

    def encode(self, targets: Array) -> Array:
        return np.asarray((targets - self.target_shift) / self.target_width)

    def decode(self, values: Array) -> Array:
        return np.asarray(values * self.target_width + self.target_shift)


def _fitted(values: Array, scaling: str) -> tuple[Any, Any]:
    low, spread = values.min(axis=0), np.ptp(values, axis=0)
    shift, width = {
        "none": (0, 1),
        "standard": (values.mean(axis=0), values.std(axis=0)),
        "minmax": (low, spread),
        "symmetric": (low + spread / 2, spread / 2),
    }[scaling]
    # Rounding leaves a constant channel a tiny deviation, so its range decides.
    return shift, np.where(spread == 0, 1, width)
