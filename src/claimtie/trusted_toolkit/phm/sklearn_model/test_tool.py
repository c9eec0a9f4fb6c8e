import numpy as np
import pytest
from tool import SklearnModel

WINDOWS = np.array([[[-2.0]], [[2.0]]])


@pytest.mark.parametrize(("standardise", "shrunk"), [(False, 8 / 10), (True, 2 / 4)])
def test_ridge_shrinks_by_its_formula(standardise, shrunk):
    model = SklearnModel("Ridge", {"alpha": 2}, standardise)
    model.fit(WINDOWS, np.array([-5.0, 5.0]), 0, seed=7)
    assert model.predict(WINDOWS) == pytest.approx([-5 * shrunk, 5 * shrunk])
    assert model.estimator.random_state == 7


@pytest.mark.parametrize("estimator", ["DecisionTreeClassifier", "SVC"])
def test_an_unseen_class_keeps_its_column(estimator):
    model = SklearnModel(estimator)
    model.fit(WINDOWS, np.array([2, 0]), 3, seed=0)
    assert model.predict(WINDOWS).tolist() == [[0, 0, 1], [1, 0, 0]]


def test_only_estimators_can_be_named():
    with pytest.raises(ValueError, match="on offer"):
        SklearnModel("export_text")
