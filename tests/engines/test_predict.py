import numpy as np
import pandas as pd
import pytest

from interp_lib.engines import predict
from interp_lib.models.tables import prepare
from tests.promises import loops

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.integers(0, 5, size=(23, 3)), columns=list("abc"))
WEIGHTS = RNG.random(len(X))
TABLE = prepare(len, X, None, "probability", WEIGHTS)[1]


def model(X):
    return np.column_stack([X["a"] * X["b"] + X["c"], X["b"] ** 2])


@pytest.fixture(params=[(1, None), (7, 2), (50, None), (10_000, 2)])
def engine(request, monkeypatch):
    """An engine, whose batches must keep to the limit."""
    batch_rows, n_jobs = request.param
    monkeypatch.setattr(predict, "BATCH_ROWS", batch_rows)

    sizes = []
    predictor, _ = prepare(
        lambda batch: sizes.append(len(batch)) or model(batch), X, None, "probability", WEIGHTS
    )
    made = predict.PredictEngine(predictor, n_jobs)
    made.outputs(TABLE, {})  # The first question also checks the model on a few rows.
    sizes.clear()
    yield made
    assert max(sizes) <= batch_rows


def test_averages_and_curves_do_not_depend_on_the_batches(engine):
    grid = {"b": pd.Series([3, 1, 2]), "a": pd.Series([0, 9, 4, 2])}
    np.testing.assert_allclose(
        engine.averages(TABLE, [grid])[0], loops.dependence(model, X, grid, WEIGHTS)
    )
    curves = engine.curves(TABLE, "a", grid["a"])
    np.testing.assert_array_equal(curves, loops.curves(model, X, "a", grid["a"]))


def test_averages_at_rows_use_each_rows_own_values(engine):
    expected = [
        loops.dependence(model, X, {"a": [a], "c": [c]}, WEIGHTS)[0, 0]
        for a, c in zip(X["a"], X["c"], strict=True)
    ]
    np.testing.assert_allclose(engine.averages_at_rows(TABLE, [["a", "c"]])[0], expected)


def test_shuffled_and_replaced_rows_equal_a_plain_loop(engine):
    shuffles = [(names, RNG.permutation(len(X))) for names in ([], ["a"], ["b", "a"], ["c"], ["c"])]
    expected = [model(loops.with_rows_of(X, *shuffle)) for shuffle in shuffles]
    np.testing.assert_array_equal(list(engine.shuffled(TABLE, iter(shuffles), 5, None)), expected)
    np.testing.assert_array_equal(engine.outputs(TABLE, {"a": X["c"]}), model(X.assign(a=X["c"])))
