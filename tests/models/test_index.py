"""A model may read the index, or know its rows by their place."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import interp_lib as il
from tests import plain

N_ROWS = 14
RANDOM = np.random.default_rng(1)
PER_ROW = RANDOM.uniform(1, 5, N_ROWS)
LABELS = RANDOM.permutation(N_ROWS) + 100
BY_LABEL = pd.Series(PER_ROW, LABELS, name="rate").sort_index()
BY_TOWN = pd.Series({"north": 1.0, "south": 4.0, "west": -2.0}, name="rate")
TOWNS = pd.Index(RANDOM.choice(BY_TOWN.index, N_ROWS), name="town")
DAYS = pd.date_range("2023-05-01", periods=N_ROWS, name="day")

# An index, and a number for each row that is found through it.
READERS = {
    "dates": (DAYS, lambda X: X.index.day_of_week.to_numpy()),
    "zoned dates": (DAYS.tz_localize("Asia/Tokyo"), lambda X: X.index.day.to_numpy()),
    "periods": (DAYS.to_period("W"), lambda X: X.index.week.to_numpy() % 3),
    "two levels": (
        pd.MultiIndex.from_arrays([TOWNS, DAYS]),
        lambda X: BY_TOWN[X.index.get_level_values("town")].to_numpy(),
    ),
    "repeated labels": (TOWNS, lambda X: X.index.map(BY_TOWN).to_numpy()),
    "categories": (pd.CategoricalIndex(TOWNS), lambda X: X.index.codes),
    "a join": (LABELS, lambda X: X.join(BY_LABEL)["rate"].to_numpy()),
    "a join on repeated labels": (TOWNS, lambda X: X.join(BY_TOWN)["rate"].to_numpy()),
    "a join with itself": (LABELS, lambda X: X.join(X["c"].rename("d"))["d"].to_numpy()),
    "a level made a column": (DAYS, lambda X: X.reset_index()["day"].dt.day.to_numpy()),
    "a range with a step": (pd.RangeIndex(50, 50 + 2 * N_ROWS, 2), lambda X: X.index.to_numpy()),
    "an aligned series": (LABELS, lambda X: (BY_LABEL + 0 * X["c"]).loc[X.index].to_numpy()),
    "an array by place": (LABELS, lambda X: PER_ROW),
    "the start of an array": (LABELS, lambda X: PER_ROW[: len(X)]),
    "a count of the rows": (LABELS, lambda X: np.arange(len(X))),
    "the days since the first": (DAYS, lambda X: (X.index - X.index.min()).days.to_numpy()),
    "a count of each label": (TOWNS, lambda X: X.groupby("town")["c"].transform("size").to_numpy()),
}


def case(name):
    index, read = READERS[name]
    X, y = plain.table(N_ROWS)
    return X.set_axis(index), y, lambda X: X["a"].to_numpy() * X["b"].to_numpy() * read(X)


@pytest.mark.parametrize("name", READERS)
def test_every_method_gives_each_row_its_own_label(name):
    X, y, predict = case(name)
    plain.check_dependence(predict, predict, X)
    plain.check_ice(predict, predict, X)
    plain.check_ale(predict, predict, X)
    plain.check_interaction(predict, predict, X)
    plain.check_permutation(predict, plain.r2_of(predict, y), X, y)


@pytest.mark.parametrize("name", ["two levels", "a join", "an array by place"])
def test_threads_and_a_callable_scorer_keep_the_labels(name):
    X, y, predict = case(name)
    plain.check_ice(predict, predict, X, n_jobs=2)
    plain.check_permutation(predict, plain.r2_of(predict, y), X, y, n_jobs=2)
    scorer = lambda model, X, y: -np.abs(model(X) - y).mean()  # noqa: E731
    plain.check_permutation(predict, lambda X: scorer(predict, X, y), X, y, scoring=scorer)


@pytest.mark.parametrize("name", ["dates", "a join", "an array by place", "a count of the rows"])
def test_rows_without_weight_do_not_shift_the_others(name):
    X, _, predict = case(name)
    check = partial(plain.check_ale, predict, predict, X, sample_weight=np.arange(N_ROWS) % 4 > 0)
    if name in ("dates", "a join"):
        check()
    else:
        with pytest.raises(ValueError, match="by its place in X"):
            check()


@pytest.mark.parametrize("name", ["a join", "an array by place", "the start of an array"])
def test_a_sample_of_rows_keeps_each_rows_own_number_or_is_refused(name):
    X, _, predict = case(name)
    twin = il.interaction_strength(
        lambda X: X["a"] * X["b"] * X["rate"], X.assign(rate=PER_ROW), ["a", "b"], max_rows=8
    )
    try:
        result = il.interaction_strength(predict, X, ["a", "b"], max_rows=8)
    except ValueError as error:
        assert name != "a join"
        assert "max_rows" in str(error)
    else:
        plain.close(result.table["strength"], twin.table["strength"])


@pytest.mark.parametrize("scoring", [None, "accuracy", "roc_auc"])
def test_a_long_table_is_scored_whole_if_the_function_knows_rows_by_place(scoring):
    X, y = plain.table(1500)
    shift = np.linspace(-1, 1, len(X))
    predict = lambda X: 1 / (1 + np.exp(-X["a"].to_numpy() - shift))  # noqa: E731
    twin = lambda X: 1 / (1 + np.exp(-X["a"] - X["shift"]))  # noqa: E731
    options = {"features": ["a"], "n_repeats": 1, "scoring": scoring}
    ours = il.permutation_importance(predict, X, 1 * (y > 0), **options)
    expected = il.permutation_importance(twin, X.assign(shift=shift), 1 * (y > 0), **options)
    plain.close(ours.table["mean"], expected.table["mean"])


def test_an_answer_that_pandas_has_sorted_by_label_never_goes_to_the_wrong_rows():
    X = plain.table(N_ROWS)[0].set_axis(LABELS)
    sorted_by_label = lambda X: X["a"] * BY_LABEL  # noqa: E731
    try:
        plain.check_ice(sorted_by_label, lambda X: sorted_by_label(X)[X.index], X)
    except ValueError as error:
        assert "order" in str(error) or "other rows" in str(error)


def _with_weekday(X):
    return X.assign(weekday=X.index.day_of_week)


@pytest.mark.parametrize(
    "step",
    [
        FunctionTransformer(_with_weekday),
        make_column_transformer(
            (FunctionTransformer(_with_weekday), ["a"]), remainder="passthrough"
        ),
    ],
    ids=["first", "in a branch"],
)
def test_a_step_reads_the_index_in_effects_and_in_refits(step):
    X, y = plain.table(40)
    X.index = pd.date_range("2023-05-01", periods=len(X))
    y, folds = y + 2 * X.index.day_of_week.to_numpy(), KFold(2)
    model = make_pipeline(step, LinearRegression()).fit(X, y)
    plain.check_ice(model, model.predict, X)
    result = il.drop_column_importance(model, X, y, features=["a"], cv=folds)
    with_a, without = (
        cross_val_score(LinearRegression(), _with_weekday(rows), y, cv=folds).mean()
        for rows in (X, X.drop(columns="a"))
    )
    plain.close([result.baseline, result.table["mean"]["a"]], [with_a, with_a - without])


@pytest.mark.parametrize("name", ["dates", "two levels", "repeated labels"])
def test_a_formula_reads_the_index_of_a_column(name):
    index, read = READERS[name]
    X, y = plain.table(N_ROWS)
    X = X.set_axis(index)
    model = smf.ols("y ~ a + I(a * read(b))", X.assign(y=y)).fit()
    plain.check_ice(model, model.predict, X)


def test_a_formula_with_an_array_from_outside_the_table_keeps_the_rows_in_place():
    X, y = plain.table(N_ROWS)
    model = smf.ols("y ~ a * PER_ROW + b", X.assign(y=y)).fit()
    plain.check_ice(model, model.predict, X)
    plain.check_permutation(model, plain.r2_of(model.predict, y), X, y)


def test_a_function_of_an_array_may_know_rows_by_place():
    X = plain.table(N_ROWS)[0].to_numpy()
    predict = lambda X: X[:, 0] * PER_ROW  # noqa: E731
    plain.check_ice(predict, predict, X, 0)
