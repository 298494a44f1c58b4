import numpy as np
import pandas as pd
import polars as pl
import pytest

from interp_lib.inputs.rows import as_target, as_weights
from interp_lib.inputs.table import as_table

TABLE = as_table(pd.DataFrame({"a": [1, 2, 3]}, index=["x", "y", "z"]))


def test_a_series_is_lined_up_by_its_index():
    turned = pd.Series([3, 1, 2], index=["z", "x", "y"])
    assert as_target(turned, TABLE).tolist() == [1, 2, 3]
    assert as_weights(turned, TABLE).tolist() == [1, 2, 3]


@pytest.mark.parametrize("y", [[3, 1, 2], pl.Series([3, 1, 2]), np.array([[3], [1], [2]])])
def test_anything_without_an_index_is_taken_in_order(y):
    assert as_target(y, TABLE).tolist() == [3, 1, 2]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (pd.Series([1, 2, 3]), "index of y cannot be matched"),
        (pd.Series([1, 2, 3], index=["x", "x", "y"]), "index of y cannot be matched"),
        ([1, 2], "each of the 3 rows of X; got 2 values"),
        ([1, None, 2], "1 missing"),
        (None, "got None"),
    ],
)
def test_a_target_that_cannot_be_matched_is_refused(y, message):
    with pytest.raises(ValueError, match=message):
        as_target(y, TABLE)


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1, -1, 1], "negative"), ([0, 0, 0], "zero"), ([1, np.nan, 1], "finite")],
)
def test_weights_that_make_no_average_are_refused(weights, message):
    with pytest.raises(ValueError, match=message):
        as_weights(weights, TABLE)
