import copy

import numpy as np
import pandas as pd
import pytest

from tests.promises.zoo import BUILDERS, case_of


@pytest.fixture(params=BUILDERS)
def case(request):
    """Each model with its table, which the test must leave as it was."""
    case = case_of(request.param)
    X, y = copy.deepcopy(case.X), case.y.copy()
    yield case
    np.testing.assert_array_equal(case.y, y)
    if isinstance(X, np.ndarray):
        np.testing.assert_array_equal(case.X, X)
    elif isinstance(X, pd.DataFrame):
        pd.testing.assert_frame_equal(case.X, X)
    else:
        assert case.X.equals(X)


@pytest.fixture
def engines(case):
    return ["predict", "trees"] if case.trees else ["predict"]
