from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, svm, tree
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

Array = NDArray[Any]
MODULES = (discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, svm, tree)


class SklearnModel:
    """A scikit-learn estimator on the flattened window, such as "Ridge", "SVR" or "RandomForestClassifier".

    `estimator` names a class of sklearn's discriminant_analysis, ensemble, linear_model, naive_bayes,
    neighbors, svm or tree. `options` go to its constructor; the seed sets its random_state. `standardise`
    first scales each feature by the training windows' mean and deviation. A classifier without
    probabilities gives 1 to the class that it predicts. On one core, kernel methods, forests that try every
    feature and GradientBoostingRegressor take many minutes for 20,000 windows of hundreds of features;
    HistGradientBoostingRegressor takes seconds.
    """

    slot = "model"

    def __init__(
        self, estimator: str, options: dict[str, Any] | None = None, standardise: bool = False
    ) -> None:
        known = {name: kind for module in MODULES for name, kind in vars(module).items()}
        if not hasattr(known.get(estimator), "fit"):
            raise ValueError(f"{estimator} is not one of the scikit-learn estimators on offer")
        self.estimator = known[estimator](**(options or {}))
        self.pipeline = make_pipeline(StandardScaler() if standardise else None, self.estimator)

    def fit(self, windows: Array, targets: Array, classes: int, seed: int) -> None:
        self.classes = classes
        if "random_state" in self.estimator.get_params():
            self.estimator.set_params(random_state=seed)
        self.pipeline.fit(windows.reshape(len(windows), -1), targets)

    def predict(self, windows: Array) -> Array:
        flat = windows.reshape(len(windows), -1)
        if not self.classes:
            return np.asarray(self.pipeline.predict(flat))
        one_hot = np.eye(self.classes)
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(self.pipeline.predict_proba(flat) @ one_hot[self.estimator.classes_])
        return np.asarray(one_hot[self.pipeline.predict(flat)])
