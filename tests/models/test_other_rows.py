"""A model whose answer for a row depends on the other rows has no effect to report."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import BaggingRegressor, StackingRegressor, VotingRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import RegressorChain
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, StandardScaler, scale

import interp_lib as il
from tests import plain

REFUSAL = "depends on the other rows"


def table(n_rows=300):
    X, y = plain.table(n_rows)
    random = np.random.default_rng(1)
    X["gappy"] = X["c"].mask(np.arange(n_rows) % 97 == 5) + X["a"]
    X["town"] = random.choice(["north", "south", "west"], n_rows)
    X["code"] = random.integers(0, 4, n_rows).astype(float)
    X["flag"] = random.random(n_rows) < 0.5
    return X, y


DEPENDENT = {
    "mean": lambda X: X["a"] - X["a"].mean(),
    "median": lambda X: X["a"] > X["a"].median(),
    "spread": lambda X: X["a"] / X["a"].std(),
    "range": lambda X: (X["a"] - X["a"].min()) / np.ptp(X["a"]),
    "greatest": lambda X: X["a"] / X["a"].max(),
    "least": lambda X: X["a"] - X["a"].min(),
    "share of the total": lambda X: np.exp(X["a"]) / np.exp(X["a"]).sum(),
    "rank": lambda X: X["a"].rank(pct=True),
    "lag": lambda X: X["b"] + X["a"].shift(fill_value=0),
    "lead": lambda X: X["b"] + X["a"].shift(-7, fill_value=0),
    "rolling mean": lambda X: X["a"].rolling(3, min_periods=1).mean(),
    "running total": lambda X: X["a"].cumsum(),
    "clipped at a quantile": lambda X: X["a"].clip(upper=X["a"].quantile(0.99)),
    "filled with the mean": lambda X: X["gappy"].fillna(X["gappy"].mean()),
    "filled forwards": lambda X: X["gappy"].ffill().fillna(0),
    "codes of text": lambda X: X["a"] + X["town"].astype("category").cat.codes,
    "codes of floats": lambda X: X["a"] + X["code"].astype("category").cat.codes,
    "codes of booleans": lambda X: X["a"] + X["flag"].astype("category").cat.codes,
    "codes as they come": lambda X: X["a"] + pd.factorize(X["town"])[0],
    "dummies": lambda X: (
        X["a"]
        + pd.get_dummies(X["town"], drop_first=True).reindex(columns=["west"], fill_value=0)["west"]
    ),
    "dummies by place": lambda X: pd.get_dummies(X["town"]).to_numpy() @ [1.0, 2, 3],
    "mean of a group": lambda X: X["a"] - X.groupby("town")["a"].transform("mean"),
    "size of a group": lambda X: X["a"] + X["town"].map(X["town"].value_counts(normalize=True)),
    "quantile bins": lambda X: pd.qcut(X["a"], 4, labels=False, duplicates="drop").fillna(0),
    "equal bins": lambda X: pd.cut(X["a"], 4, labels=False),
    "a small term beside a large one": lambda X: 1e4 * X["b"] + X["a"] - X["a"].mean(),
    "beside an outlier": lambda X: np.exp(5 * X["b"]) + X["a"].rank(pct=True),
    "on a large base": lambda X: 1e9 + X["a"] - X["a"].mean(),
}
METHODS = {
    "partial_dependence": lambda model, X, y: il.partial_dependence(model, X, "a"),
    "main_effects": lambda model, X, y: il.main_effects(model, X),
    "ice": lambda model, X, y: il.ice(model, X, "a"),
    "ale": lambda model, X, y: il.ale(model, X, "a"),
    "interaction_strength": lambda model, X, y: il.interaction_strength(model, X, max_rows=30),
    "permutation_importance": il.permutation_importance,
    "threads": lambda model, X, y: il.ice(model, X, "a", n_jobs=2),
}


@pytest.mark.parametrize("name", DEPENDENT)
def test_a_function_that_works_something_out_from_its_batch_is_refused(name):
    with pytest.raises(ValueError, match=REFUSAL):
        il.partial_dependence(DEPENDENT[name], table()[0], "a")


@pytest.mark.parametrize("name", ["mean", "lag", "codes of text"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_refuses_it(method, name):
    with pytest.raises(ValueError, match=REFUSAL):
        METHODS[method](lambda X: 1.0 * DEPENDENT[name](X), *table())


def test_a_long_table_does_not_hide_it():
    X, _ = table(20_000)
    X["shop"] = np.arange(len(X)) // 4
    for predict in [
        lambda X: X["a"] - X.groupby("shop")["a"].transform("mean"),
        DEPENDENT["lag"],
    ]:
        with pytest.raises(ValueError, match=REFUSAL):
            il.partial_dependence(predict, X, "a", grid=3)


def test_a_single_row_does_not_hide_it():
    """Either answer is the model's own: each row by itself, or a refusal."""
    X = table()[0][:1]
    try:
        plain.check_ice(DEPENDENT["mean"], DEPENDENT["mean"], X, grid={"a": [0.0, 1.0, 5.0]})
    except ValueError as error:
        assert REFUSAL in str(error)


def centring():
    return make_pipeline(FunctionTransformer(lambda X: X - X.mean(axis=0)), LinearRegression())


HIDDEN = {
    "a step": centring,
    "scikit-learn's scale()": lambda: make_pipeline(FunctionTransformer(scale), Ridge()),
    "a branch": lambda: make_pipeline(
        make_column_transformer((centring()[0], ["a"]), remainder="passthrough"), Ridge()
    ),
    "the remainder": lambda: make_pipeline(
        make_column_transformer((StandardScaler(), ["b"]), remainder=centring()[0]), Ridge()
    ),
    "a union": lambda: make_pipeline(make_union(centring()[0]), Ridge()),
    "a search": lambda: GridSearchCV(centring(), {"linearregression__positive": [False]}, cv=2),
    "a vote": lambda: VotingRegressor([("plain", Ridge()), ("centred", centring())]),
    "a bag": lambda: BaggingRegressor(centring(), 2, random_state=0),
    "the top of a stack": lambda: StackingRegressor([("plain", Ridge())], centring(), cv=2),
    "a chain": lambda: RegressorChain(centring()),
    "the inverse of y's transform": lambda: TransformedTargetRegressor(
        Ridge(),
        transformer=FunctionTransformer(inverse_func=lambda y: y - y.mean(), check_inverse=False),
        check_inverse=False,
    ),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_it_is_found_inside_any_wrapper(name):
    X, y = plain.table()
    model = plain.fitted(HIDDEN[name](), X, y[:, None] if name == "a chain" else y)
    with pytest.raises(ValueError, match=REFUSAL):
        il.partial_dependence(model, X, "a")


@pytest.mark.parametrize("term", ["I(a / a.std())", "I(a.rank())", "I(a > np.median(a))"])
def test_a_formula_that_works_something_out_anew_is_refused(term):
    X, y = plain.table()
    with pytest.raises(ValueError, match=REFUSAL):
        il.ale(smf.ols(f"y ~ {term} + b", X.assign(y=y)).fit(), X, "a")


@pytest.mark.parametrize("term", ["center(a)", "standardize(a)", "bs(a, 4)", "C(code)", "town"])
def test_a_formula_that_remembers_its_fit_is_taken(term):
    X, y = table()
    model = smf.ols(f"y ~ {term} + a:b", X.assign(y=y)).fit()
    plain.check_dependence(model, model.predict, X)


WEIGHTS = np.random.default_rng(2).normal(size=(3, 300)).astype(np.float32)


def _rounding_by_batch(X):
    outputs = (1000 + X["a"].to_numpy()).astype(np.float32)
    return np.nextafter(outputs, np.float32(np.inf)) if len(X) % 3 else outputs


HONEST = {
    "constant": lambda X: np.full(len(X), 0.1),
    "zero": lambda X: np.zeros(len(X)),
    "along a row": lambda X: X[["a", "b", "gappy"]].rank(axis=1).mean(axis=1) + X["a"],
    "filled with a number": lambda X: X["a"] * X["gappy"].fillna(0.3),
    "fixed bins": lambda X: pd.cut(X["a"], [-9, 0, 1, 9], labels=False),
    "fixed levels": lambda X: X["a"] * pd.Categorical(X["town"], ["west", "south", "north"]).codes,
    "row by row": lambda X: X.apply(lambda row: row["a"] * len(row["town"]), axis=1),
    "group by group": lambda X: X.groupby("town")["a"].transform(np.tanh),
    "a float32 network": lambda X: np.tanh(X[[*"abc"]].to_numpy(np.float32) @ WEIGHTS).mean(axis=1),
    "rounding by batch": _rounding_by_batch,
    "squeezed": lambda X: X[["a"]].to_numpy().squeeze(),
}


@pytest.mark.parametrize("name", HONEST)
def test_a_function_of_each_row_by_itself_is_taken(name):
    plain.check_ice(HONEST[name], HONEST[name], table()[0], tolerance=1e-6)


@pytest.mark.parametrize("noise", [1e-7, 1e-3, 1.0])
@pytest.mark.parametrize("is_reseeded", [False, True])
def test_a_model_that_draws_at_random_is_taken(noise, is_reseeded):
    X, random = table()[0], np.random.default_rng(0)

    def predict(X):
        source = np.random.default_rng(0) if is_reseeded else random
        return X["a"] + noise * source.normal(size=len(X))

    result = il.partial_dependence(predict, X, "a", grid=4)
    np.testing.assert_allclose(result.values, result.grid["a"], atol=0.3 * noise)


@pytest.mark.parametrize("seed", range(8))
def test_a_model_that_seldom_draws_another_answer_is_taken(seed):
    X, random = table()[0], np.random.default_rng(seed)
    predict = lambda X: 1.0 * (X["a"] + random.normal(size=len(X)) / 100 > 0)  # noqa: E731
    result = il.partial_dependence(predict, X, "a", grid={"a": [-1.0, 1.0]})
    plain.close(result.values, [0, 1])


def test_a_models_own_error_is_not_taken_for_it():
    def predict(X):
        raise RuntimeError("out of licences")

    with pytest.raises(RuntimeError, match="out of licences"):
        il.partial_dependence(predict, table()[0], "a")
