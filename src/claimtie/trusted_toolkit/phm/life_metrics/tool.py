from typing import Any

import numpy as np
from numpy.typing import NDArray

USUAL_CAP = 125


class LifeMetrics:
    """rmse, mae and nasa_score (a sum, harder on late predictions), against the true remaining life.

    rmse_capped clips the truth at 125 cycles first, as many papers do without saying so.
    """

    slot = "evaluator"

    def score(self, truth: NDArray[Any], predicted: NDArray[Any]) -> dict[str, float]:
        if truth.shape != predicted.shape:
            raise ValueError("there must be one prediction for each true value")
        late = predicted - truth
        return {
            "rmse": float(np.sqrt(np.mean(late**2))),
            "mae": float(np.mean(abs(late))),
            "nasa_score": float(np.expm1(np.maximum(-late / 13, late / 10)).sum()),
            "rmse_capped": float(np.sqrt(np.mean((predicted - np.minimum(truth, USUAL_CAP)) ** 2))),
        }
