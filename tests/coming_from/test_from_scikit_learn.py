"""Each entry on scikit-learn, against scikit-learn itself."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostRegressor
from lightgbm import LGBMRegressor
from sklearn import ensemble, inspection
from sklearn.compose import make_column_transformer
from sklearn.inspection import PartialDependenceDisplay, partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor, export_text, plot_tree
from xgboost import XGBRegressor

import interp_lib as il
from tests.coming_from.page import SECTIONS, Section, assert_close, options, value

PAGE = Section("scikit-learn")


@pytest.fixture
def linear(X, y):
    return LinearRegression().fit(X, y)


@pytest.fixture
def few_values(X):
    """So few that both libraries take them all for the grid."""
    return X.round().clip(-2, 2)


def grid_of(model, X, **options):
    return partial_dependence(model, X, ["a"], method="brute", **options)["grid_values"][0]


def test_every_entry_has_a_test():
    assert not PAGE.untested


def test_every_library_has_its_tests():
    files = {path.name for path in Path(__file__).parent.glob("test_from_*.py")}
    assert files == {f"test_from_{name.lower().replace('-', '_')}.py" for name in SECTIONS}


@PAGE.row("`partial_dependence(")
def test_one_curve(row, linear, few_values):
    names = {"model": linear, "X": few_values, **vars(inspection)}
    assert_close(value(row.ours[0], **names), value(row.theirs[0], **names))


@PAGE.row("`PartialDependenceDisplay")
def test_a_panel_for_each_feature(row, linear, few_values):
    names = {"model": linear, "X": few_values, **vars(inspection)}
    theirs, ours = value(row.theirs[0], **names), value(row.ours[0], **names)
    for line, ax in zip(theirs.lines_.ravel(), np.ravel(ours), strict=True):
        assert_close(ax.lines[0].get_xydata(), line.get_xydata())
    assert not hasattr(inspection, row.theirs[1])


@PAGE.row("The same with")
def test_two_features_together(row, linear, few_values):
    theirs = PartialDependenceDisplay.from_estimator(linear, few_values, value(row.theirs[0]))
    ours = value(row.ours[0].removesuffix(".plot()"), model=linear, X=few_values)
    assert_close(ours.values, theirs.pd_results[0]["average"][0])
    assert value(row.ours[0], model=linear, X=few_values).get_xlabel() == "a"


@PAGE.row('`kind="both"')
def test_centred_curves(row, forest, few_values):
    X = few_values[:150]
    theirs = PartialDependenceDisplay.from_estimator(forest, X, ["a"], **options(row.theirs[0]))
    *curves, mean = (line.get_ydata() for line in theirs.lines_.ravel())
    ours = value(row.ours[0].removesuffix(".plot()"), model=forest, X=X)
    assert_close(np.sort(ours.values, axis=0), np.sort(curves, axis=0))
    assert_close(value(row.ours[0], model=forest, X=X).lines[0].get_ydata(), mean)


@PAGE.row("`grid_resolution")
def test_a_count_or_values_for_the_grid(row, linear, X):
    for their_code, our_code, count in zip(row.theirs, row.ours, [20, 2], strict=True):
        theirs = grid_of(linear, X, **options(their_code, values=[0.0, 1.0]))
        ours = il.partial_dependence(linear, X, "a", **options(our_code, values=[0.0, 1.0]))
        assert len(theirs) == count
        assert_close(ours.grid["a"], theirs, atol=0.02)


@PAGE.row("`percentiles")
def test_a_grid_over_the_whole_range(row, linear, X):
    ours = il.partial_dependence(linear, X, "a", **options(row.ours[0], X=X))
    assert_close(ours.grid["a"], grid_of(linear, X, **options(row.theirs[0])))


@PAGE.row("`response_method")
def test_log_odds(row, few_values, y):
    model = LogisticRegression().fit(few_values, y > 10)
    theirs = partial_dependence(model, few_values, ["a"], **options(row.theirs[0]))
    ours = il.partial_dependence(model, few_values, "a", **options(row.ours[0]))
    assert_close(ours.values, theirs["average"][0])


@PAGE.row("`categorical_features")
@pytest.mark.parametrize("dtype", [object, "category", int])
def test_categories(row, X, y, dtype):
    codes = X["a"].round().astype(int)
    X = X.assign(a=(codes if dtype is int else codes.astype(str)).astype(dtype))
    encoder = make_column_transformer((OneHotEncoder(), ["a"]), remainder="passthrough")
    model = make_pipeline(encoder, LinearRegression()).fit(X, y)
    theirs = partial_dependence(model, X, ["a"], **options(row.theirs[0]))
    ours = il.partial_dependence(model, value(row.ours[0], X=X) if dtype is int else X, "a")
    by_level = pd.Series(ours.values, list(ours.grid["a"]))
    assert_close(by_level[theirs["grid_values"][0]], theirs["average"][0])


@PAGE.row("`permutation_importance(")
def test_permutation_importance(row, forest, X, y):
    names = {"model": forest, "X": X, "y": y, **vars(inspection)}
    assert_close(value(row.ours[0], **names)[X.columns], value(row.theirs[0], **names), atol=0.2)


@PAGE.row("`model.feature_importances_")
def test_impurity_importance(row, forest, X):
    ours = value(row.ours[0], model=forest).table["mean"]
    assert_close(ours[X.columns], value(row.theirs[0], model=forest))


@PAGE.row("`export_text")
def test_rules_as_text_and_as_a_figure(row, few_values, y):
    tree = DecisionTreeRegressor(max_depth=2, random_state=0).fit(few_values, y)
    names = {"tree": tree, "export_text": export_text, "plot_tree": plot_tree}
    leaves = [float(leaf) for leaf in re.findall(r"\[(.*)\]", value(row.theirs[0], **names))]
    boxes = [box for box in value(row.theirs[1], **names) if "value" in box.get_text()]
    assert len(leaves) == 4 and len(boxes) == 7
    drawn = " ".join(text.get_text() for text in value(row.ours[1], **names).texts)
    for ours in value(row.ours[0], **names), drawn:
        numbers = np.array(re.findall(r"\d+\.\d+", ours), float)
        assert all(np.abs(numbers - leaf).min() < 0.06 for leaf in leaves)


@PAGE.row("`model.coef_")
def test_weights(row, linear, X, y):
    ours = value(row.ours[0], model=linear, X=X, y=y).table["weight"]
    assert_close(ours[X.columns], value(row.theirs[0], model=linear))


@PAGE.says("The method.")
@pytest.mark.parametrize(
    ("model", "is_booster"),
    [
        (DecisionTreeRegressor(max_depth=6, random_state=0), False),
        (ensemble.RandomForestRegressor(5, max_depth=6, random_state=0), False),
        (ensemble.GradientBoostingRegressor(random_state=0), True),
        (ensemble.HistGradientBoostingRegressor(max_iter=30), True),
    ],
)
def test_the_default_method_is_another_quantity(model, is_booster, X, y):
    ours = il.partial_dependence(model.fit(X, y), X, "b")

    def theirs(rows, **options):
        return partial_dependence(model, rows, ["b"], custom_values=ours.grid, **options)["average"]

    assert_close(theirs(X, method="brute")[0], ours.values)
    assert_close(theirs(X), theirs(X[:5], method="recursion"))
    gap = ours.values - theirs(X)[0]
    assert gap.mean() == pytest.approx(y.mean() if is_booster else 0, abs=1)
    assert np.ptp(gap) > 0.02


@PAGE.says("The method.")
def test_the_default_method_gives_a_boosters_log_odds(X, y):
    model = ensemble.GradientBoostingClassifier(max_depth=1).fit(X, y > 10)
    ours = il.partial_dependence(model, X, "a", response="raw")
    theirs = partial_dependence(model, X, ["a"], custom_values=ours.grid)["average"][0]
    assert_close(np.diff(theirs), np.diff(ours.values))


@PAGE.says("The grid.")
def test_the_grids(linear, X):
    def ours(column):
        return il.partial_dependence(lambda X: X["b"], X.assign(a=column), "a").grid["a"]

    assert (len(grid_of(linear, X)), len(ours(X["a"]))) == (100, 50)
    for grid in grid_of(linear, X), ours(X["a"]):
        assert_close(grid[[0, -1]], X["a"].quantile([0.05, 0.95]), atol=0.02)
    assert ours((100 * X["a"]).astype(int)).dtype.kind == "i"
    assert np.isnan(ours(X["a"].mask(X["c"] > 1))[-1])
    skewed = np.exp(4 * X["a"])
    assert (grid_of(linear, X.assign(a=skewed)) < skewed.median()).sum() == 1
    assert (ours(skewed) < skewed.median()).sum() > 10


@PAGE.says("The percentiles.")
def test_the_percentiles(linear, X):
    def ours(X, **options):
        return il.partial_dependence(linear, X, "a", **options).grid["a"]

    assert np.isin(ours(X)[[0, -1]], X["a"]).all()
    assert not np.isin(grid_of(linear, X)[[0, -1]], X["a"]).any()
    weights = 1.0 * (X["a"] > 0)
    assert_close(grid_of(linear, X, sample_weight=weights), grid_of(linear, X))
    assert ours(X, sample_weight=weights).min() > 0
    assert set(grid_of(linear, X.round())) == set(X["a"].round()) > {-3, 3}
    assert list(ours(X.round())) == [-2, -1, 0, 1, 2]


@PAGE.says("The class axis.")
def test_the_class_axis(classifier, few_values, X, y):
    theirs = partial_dependence(classifier, few_values, ["a", "b"])["average"]
    ours = il.partial_dependence(classifier, few_values, ["a", "b"]).values
    assert (theirs.shape, ours.shape) == ((3, 5, 5), (5, 5, 3))
    assert_close(ours[..., 2], theirs[2])
    binary = LogisticRegression().fit(X, y > 10)
    assert partial_dependence(binary, few_values, ["a"])["average"].shape == (1, 5)
    assert il.partial_dependence(binary, few_values, "a").values.shape == (5,)


@PAGE.says("The shuffles.")
def test_the_shuffles(linear, X, y):
    ours = il.permutation_importance(linear, X, y, features=["c", "b", "a"], random_state=7)
    assert list(ours.table.index) == ["a", "b", "c"] and ours.repeats.shape == (3, 10)
    assert permutation_importance(linear, X, y).importances.shape == (3, 5)
    theirs = permutation_importance(linear, X, y, n_repeats=10, random_state=7)
    assert_close(ours.repeats, theirs.importances)


@PAGE.says("The seed.")
def test_the_seed(linear, X, y):
    def theirs(**options):
        return permutation_importance(linear, X, y, n_repeats=10, **options).importances

    assert_close(il.permutation_importance(linear, X, y).repeats, theirs(random_state=0))
    assert not np.allclose(theirs(), theirs())
    ours = il.permutation_importance(linear, X, y, random_state=np.random.RandomState(7))
    assert not np.allclose(ours.repeats, theirs(random_state=np.random.RandomState(7)))
    assert_close(ours.repeats, theirs(random_state=ours.random_state))


@PAGE.says("The default score.")
def test_the_default_score(classifier, X, labels):
    for theirs, ours in [(None, "accuracy"), ("neg_brier_score", None)]:
        about = classifier, X, labels
        wanted = permutation_importance(*about, scoring=theirs, n_repeats=10, random_state=0)
        found = il.permutation_importance(*about, scoring=ours).repeats
        assert_close(found.loc[X.columns], wanted.importances)


@PAGE.says("Weights in importance.")
def test_a_weight_acts_like_repeating_the_row(linear, X, y):
    weights = np.where(X["a"] > 1, 20, 1)
    repeated = X.index.repeat(weights)
    wanted = permutation_importance(linear, X.loc[repeated], y[repeated], random_state=0)
    theirs = permutation_importance(linear, X, y, sample_weight=weights, random_state=0)
    ours = il.permutation_importance(linear, X, y, sample_weight=weights).table["mean"]
    assert ours["a"] == pytest.approx(wanted.importances_mean[0], rel=0.1)
    assert theirs.importances_mean[0] > 1.5 * ours["a"]


@PAGE.says("Boosters' importances.")
def test_boosters_own_importances(X, y):
    def ours(model):
        return il.impurity_importance(model).table["mean"][X.columns]

    def shares(values):
        return np.divide(values, sum(values))

    coarse = X.assign(a=np.sign(X["a"]))
    model = LGBMRegressor(n_estimators=30, verbose=-1).fit(coarse, y + 10 * coarse["a"])
    assert list(model.feature_importances_) == list(model.booster_.feature_importance("split"))
    assert_close(ours(model), shares(model.booster_.feature_importance("gain")))
    assert ours(model).argmax() == model.feature_importances_.argmin()

    model = XGBRegressor(n_estimators=10).fit(X, y)
    mean, total = (model.get_booster().get_score(importance_type=k) for k in ["gain", "total_gain"])
    assert_close(model.feature_importances_, shares(list(mean.values())))
    assert_close(ours(model), shares(list(total.values())))

    model = CatBoostRegressor(10, verbose=0, allow_writing_files=False, thread_count=1).fit(X, y)
    assert_close(100 * ours(model), model.feature_importances_)


@PAGE.says("Units.")
def test_units_behind_a_scaler(X, y):
    X = X * [1, 10, 100]
    model = make_pipeline(StandardScaler(), LinearRegression()).fit(X, y)
    ours = il.linear_summary(model, X, y).table.loc[X.columns]
    assert_close(ours["weight"], model[-1].coef_ / model[0].scale_)
    assert_close(ours["weight_per_sd"], model[-1].coef_)


@PAGE.says("Reference levels.")
def test_reference_levels_and_classes(X, y, labels):
    levels = labels.to_frame("level")
    model = make_pipeline(OneHotEncoder(sparse_output=False), LinearRegression()).fit(levels, y)
    first, *others = model[-1].coef_
    ours = il.linear_summary(model, levels, y).table["weight"]
    assert_close(ours, [model[-1].intercept_ + first, *(others - first)])

    model = LogisticRegression().fit(X, labels)
    ours = il.linear_summary(model, X, labels).table["weight"].unstack()
    assert_close(ours[X.columns], model.coef_[1:] - model.coef_[0])
