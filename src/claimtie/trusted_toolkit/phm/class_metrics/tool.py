from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import f1_score, roc_auc_score


class ClassMetrics:
    """accuracy, macro f1 and macro one-against-the-rest auroc, each from 0 to 1."""

    slot = "evaluator"

    def score(self, truth: NDArray[Any], predicted: NDArray[Any]) -> dict[str, float]:
        chosen = predicted.argmax(axis=1)
        areas = [roc_auc_score(truth == label, predicted[:, label]) for label in np.unique(truth)]
        return {
            "accuracy": float(np.mean(chosen == truth)),
            "f1": float(f1_score(truth, chosen, average="macro")),
            "auroc": float(np.mean(areas)),
        }
