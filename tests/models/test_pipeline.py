import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, VarianceThreshold, f_regression
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)
from sklearn.tree import DecisionTreeRegressor

from interp_lib.inputs.pipeline_steps import UnsupportedStep, line_of
from interp_lib.inputs.values import RefusedValue
from interp_lib.models.adapters import as_model
from interp_lib.models.pipeline import trace_exactly
from interp_lib.models.tables import table_for

NUMBERS = ["wide", "narrow", "count", "nullable"]
LEVELS = ["text", "category", "small", "flag", "mixed"]


def table(seed, unseen=False, n=80):
    rng = np.random.default_rng(seed)

    def holes(values):
        return pd.Series(values).mask(rng.random(n) < 0.15)

    letters = list("aaaabbbccde") + ["new", "newer"] * unseen
    return pd.DataFrame(
        {
            "wide": holes(rng.normal(3, 7 + 9 * unseen, n)),
            "narrow": holes(rng.normal(1, 3, n)).astype("float32"),
            "count": rng.integers(0, 90, n),
            "nullable": holes(rng.integers(0, 9, n)).astype("Int64"),
            "text": holes(rng.choice(letters, n)),
            "category": holes(rng.choice(letters, n)).astype("category"),
            "small": rng.integers(0, 4 + unseen, n).astype("int8"),
            "flag": rng.random(n) < 0.5,
            "mixed": pd.Series(rng.choice(np.array([*letters, None, np.nan]), n), dtype=object),
            "empty": np.nan,
        }
    )


def fit(transformer, X):
    with warnings.catch_warnings(action="ignore"):
        return make_pipeline(clone(transformer), DecisionTreeRegressor(max_depth=1)).fit(
            X, np.arange(len(X))
        )


def trace(model, X=None):
    return trace_exactly(model, None if X is None else table_for(as_model(model), X))


def assert_same_bits(model, X, frame):
    with warnings.catch_warnings(action="ignore"):
        expected = model[:-1].transform(X)
    found = trace(model, X)
    ours = [column.apply(frame.iloc[:, column.source]) for column in found.columns]
    assert found.sparse == sparse.issparse(expected)
    expected = expected.toarray() if found.sparse else pd.DataFrame(expected).astype(float)
    np.testing.assert_array_equal(np.column_stack(ours).astype(float), expected)


def on(columns, *steps, **options):
    return make_column_transformer((make_pipeline(*steps), columns), **options)


SCALERS = [
    StandardScaler(),
    StandardScaler(with_mean=False),
    StandardScaler(with_std=False),
    MinMaxScaler((-2, 3.3)),
    MinMaxScaler((0.1, 0.7), clip=True),
    MaxAbsScaler(),
    RobustScaler(),
    RobustScaler(with_scaling=False),
]
IMPUTERS = [
    SimpleImputer(add_indicator=True),
    SimpleImputer(strategy="median", keep_empty_features=True),
    SimpleImputer(strategy="most_frequent"),
    SimpleImputer(strategy="constant", fill_value=0.1, keep_empty_features=True),
]
ENCODERS = [
    OneHotEncoder(handle_unknown="ignore"),
    OneHotEncoder(handle_unknown="ignore", drop="first", sparse_output=False),
    OneHotEncoder(handle_unknown="ignore", drop="if_binary", max_categories=2),
    OneHotEncoder(handle_unknown="ignore", min_frequency=11),
    OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=14, drop="first"),
    OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1),
    OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan, max_categories=3),
    OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-2),
]
GROUPS = [NUMBERS, ["narrow"], ["narrow", "small"], ["narrow", "count"], ["narrow", "nullable"]]


@pytest.mark.parametrize("columns", GROUPS, ids=str)
@pytest.mark.parametrize("step", SCALERS + IMPUTERS, ids=str)
def test_scalers_and_imputers_are_repeated_bit_for_bit(step, columns):
    model = fit(on(columns, step, RobustScaler()), table(0))
    assert_same_bits(model, table(1, unseen=True), table(1, unseen=True))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("encoder", ENCODERS, ids=str)
def test_encoders_agree_on_missing_rare_and_unseen_levels(encoder, seed):
    model = fit(on([*LEVELS, "nullable"], encoder), table(seed))
    assert_same_bits(model, table(9, unseen=True), table(9, unseen=True))


def usual(**options):
    fill = SimpleImputer(strategy="constant", fill_value="none", add_indicator=True)
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=bool(options))
    return make_column_transformer(
        (make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), ["narrow", "empty"]),
        (make_pipeline(fill, encoder), ["text", "mixed"]),
        ("passthrough", ["count"]),
        **options,
    )


LAYOUTS = {
    "dense": usual(),
    "frames": usual().set_output(transform="pandas"),
    "sparse": make_pipeline(usual(sparse_threshold=1), StandardScaler(with_mean=False)),
    "sparse by maximum": make_pipeline(usual(sparse_threshold=1), MaxAbsScaler()),
    "selected": make_pipeline(usual(), VarianceThreshold(0.1), SelectKBest(f_regression, k=4)),
    "float32 selected": on(["narrow", "empty"], VarianceThreshold(1), StandardScaler()),
    "twice": make_pipeline(usual(), on([0], MinMaxScaler(), remainder="passthrough")),
    "twice by name": make_pipeline(
        usual().set_output(transform="pandas"), on(["pipeline-1__narrow"], MinMaxScaler())
    ),
    "name slice": on(slice("wide", "count"), "passthrough", FunctionTransformer(), MinMaxScaler()),
    "slice": on(slice(1, 3), MinMaxScaler()),
    "mask": on(np.arange(10) < 2, MinMaxScaler()),
    "negative": on([-4, 0], MinMaxScaler()),
    "callable": on(make_column_selector(dtype_include="float32"), MinMaxScaler()),
    "remainder": make_column_transformer(
        ("drop", LEVELS), (OneHotEncoder(), []), remainder=SimpleImputer()
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nested_layouts_are_traced_to_the_users_columns(layout):
    assert_same_bits(fit(LAYOUTS[layout], table(0)), table(1, True), table(1, True))


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32"])
def test_an_array_is_scaled_in_its_own_precision(dtype):
    X = np.random.default_rng(0).normal(0, 50, (30, 3)).astype(dtype)
    assert_same_bits(fit(StandardScaler(), X), X, pd.DataFrame(X))


def test_polars_nulls_reach_the_encoder_as_polars_gives_them():
    frame = table(0)[["narrow", "empty", "text", "count"]].assign(mixed=table(1)["text"])
    X = pl.from_pandas(frame)
    assert_same_bits(fit(usual(), X), X, frame)


def test_a_polars_null_among_booleans_is_a_level_and_is_not_imputed():
    frame = pd.DataFrame({"flag": pd.array([True, None, False, True], dtype="boolean")})
    X = pl.from_pandas(frame)
    steps = on(["flag"], SimpleImputer(strategy="most_frequent"), OrdinalEncoder())
    assert_same_bits(fit(steps, X), X, frame)


def test_without_a_table_the_steps_carry_slopes_and_references():
    X = table(0).dropna(subset=["wide", "text"])
    steps = make_column_transformer(
        (StandardScaler(), ["wide"]), (OneHotEncoder(drop="first"), ["text"])
    )
    found = trace(fit(steps, X))
    (slope, offset), dummy = line_of(found.columns[0].steps), found.columns[1].steps[-1]
    assert found.sources == list(X.columns)
    assert slope == pytest.approx(1 / X["wide"].std(ddof=0))
    assert offset == pytest.approx(-X["wide"].mean() / X["wide"].std(ddof=0))
    assert (found.columns[1].source, dummy.levels, dummy.reference) == (4, ("b",), ("a",))


def test_search_and_frozen_wrappers_are_seen_through():
    X = table(0)[["count"]]
    inner = make_pipeline(StandardScaler(), DecisionTreeRegressor())
    search = GridSearchCV(inner, {"decisiontreeregressor__max_depth": [1, 2]}, cv=2)
    model = FrozenEstimator(search.fit(X, X["count"]))
    assert as_model(model).estimator is search.best_estimator_[-1]
    assert len(trace(model).columns[0].steps) == 1


class OwnScaler(StandardScaler):
    pass


@pytest.mark.parametrize("step", [PCA(), FunctionTransformer(np.sqrt), OwnScaler()], ids=str)
def test_any_other_step_is_named_in_the_error(step):
    with pytest.raises(UnsupportedStep, match=type(step).__name__):
        trace(fit(on(["count"], step), table(0)))


@pytest.mark.parametrize(
    ("step", "value"),
    [
        (StandardScaler(), np.inf),
        (SimpleImputer(), -np.inf),
        (SimpleImputer(missing_values=-1), np.nan),
        (OneHotEncoder(), 0.5),
        (OrdinalEncoder(), np.nan),
        (SelectKBest(f_regression, k=1), np.nan),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_that_the_real_step_refuses_is_refused(step, value):
    model = fit(step, np.array([[1.0], [2.0], [4.0]]))
    with pytest.raises(ValueError, match="NaN|infinity|unknown"):
        model.predict([[value]])
    found = trace(model)
    with pytest.raises(RefusedValue):
        [column.apply([value]) for column in (*found.columns, *found.checks)]
