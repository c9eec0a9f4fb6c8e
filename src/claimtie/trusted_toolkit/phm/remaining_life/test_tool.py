import numpy as np
import pytest
from tool import RemainingLife


@pytest.mark.parametrize(("cap", "expected"), [(None, [130, 125, 3]), (125, [125, 125, 3])])
def test_targets(cap, expected):
    assert RemainingLife(cap).targets(np.array([130.0, 125.0, 3.0])).tolist() == expected


def test_a_cap_of_zero_is_refused():
    with pytest.raises(ValueError, match="positive"):
        RemainingLife(0)
