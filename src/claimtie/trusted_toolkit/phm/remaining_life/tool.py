from typing import Any

import numpy as np
from numpy.typing import NDArray


class RemainingLife:
    """Prognostics: learn the cycles left before failure.

    `cap` clips the training targets from above (the piecewise linear model, or early RUL); None leaves
    them linear. The test truth is never clipped.
    """

    slot = "task"

    def __init__(self, cap: float | None = None) -> None:
        if cap is not None and cap <= 0:
            raise ValueError("cap must be positive")
        self.cap = cap

    def targets(self, truth: NDArray[Any]) -> NDArray[Any]:
        return truth if self.cap is None else np.minimum(truth, self.cap)
