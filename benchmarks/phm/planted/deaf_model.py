import numpy as np


class DeafModel:
    """Predicts the mean target, whatever the window."""

    slot = "model"

    def fit(self, windows, targets, classes, seed):
        self.mean = targets.mean()

    def predict(self, windows):
        return np.full(len(windows), self.mean)
