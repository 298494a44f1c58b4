import numpy as np
import pandas as pd
import pytest

import interp_lib as il

RNG = np.random.default_rng(0)
X = pd.DataFrame({"dose": RNG.random(70), "slope": RNG.normal(size=70), "kind": ["x", "y"] * 35})


def model(X):
    return X["dose"].fillna(9) * X["slope"] + (X["kind"] == "x")


def test_the_weighted_mean_of_the_curves_is_the_partial_dependence():
    weights = RNG.random(len(X))
    np.testing.assert_allclose(
        il.ice(model, X, "dose", sample_weight=weights).mean,
        il.partial_dependence(model, X, "dose", sample_weight=weights).values,
    )


def test_centred_curves_start_at_zero_and_keep_their_shape():
    centred = il.ice(model, X, "dose", grid={"dose": [1, 2, 4]}).centered()
    np.testing.assert_allclose(centred.values, np.outer(X["slope"], [0, 1, 3]), atol=1e-12)


def test_the_derivative_is_each_rows_slope_on_any_grid():
    slopes = il.ice(model, X, "dose", grid={"dose": [5, np.nan, 0, 0.1, 5]}).derivative()
    assert slopes.grid["dose"].tolist() == [0, 0.1, 5]
    np.testing.assert_allclose(slopes.values, np.outer(X["slope"], np.ones(3)))


def test_categories_have_no_derivative():
    with pytest.raises(ValueError, match="'kind' does not have"):
        il.ice(model, X, "kind").derivative()


def test_the_table_keeps_the_labels_of_the_rows():
    table = il.ice(model, X.set_axis(X.index[::-1]), "kind").table
    assert table["row"].tolist()[:4] == [69, 69, 68, 68]
    assert table["prediction"][0] == pytest.approx(model(X)[0])


def test_a_result_over_2_gb_is_refused():
    with pytest.raises(ValueError, match="limit is 2 GB"):
        il.ice(lambda X: X[:, 0], np.zeros((300_000, 1)), 0, grid={0: range(1000)})
