"""Each entry on PDPbox, against PDPbox itself. Install it to run these."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import interp_lib as il
from tests.coming_from.page import Section, assert_close, options, value

PAGE = Section("PDPbox")

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def pdp():
    return pytest.importorskip("pdpbox.pdp")


@pytest.fixture
def isolate(pdp):
    """PDPbox adds a column to the table that it is given, so it gets a copy."""

    def isolated(model, X, feature="a", n_classes=0, **options):
        return pdp.PDPIsolate(
            model, X.copy(), list(X), feature, "a", n_classes=n_classes, **options
        )

    return isolated


@pytest.fixture
def names(pdp, forest, X):
    """With so few values, both libraries take them all for the grid."""
    X = pd.DataFrame(np.random.default_rng(0).integers(-1, 2, (150, 3)) * 1.0, columns=X.columns)
    theirs = {"df": X.copy(), "model_features": list(X), "names": ["a", "b"], **vars(pdp)}
    return {"model": forest, "X": X, **theirs}


def test_every_entry_has_a_test():
    assert not PAGE.untested


@PAGE.says("The level.")
@PAGE.row("`PDPIsolate(")
def test_their_curve_is_ours_less_its_first_point(row, names):
    figure, _ = value(row.theirs[0], **names)
    ours = value(row.ours[0], **names).lines[0].get_ydata()
    assert_close(ours - ours[0], figure.data[-1].y)
    assert_close(ours[0], names["model"].predict(names["X"].assign(a=-1.0)).mean())


@PAGE.row("`.plot(plot_lines")
def test_centred_curves(row, names, isolate):
    figure, _ = value(f"result{row.theirs[0]}", result=isolate(names["model"], names["X"]))
    ours = value(row.ours[0].removesuffix(".plot()"), **names)
    theirs = [trace.y for trace in figure.data[: ours.n_rows]]
    assert_close(np.sort(ours.values, axis=0), np.sort(theirs, axis=0))
    assert_close(value(row.ours[0], **names).lines[0].get_ydata(), figure.data[-1].y)


@PAGE.row("`PDPInteract(")
def test_two_features_together(row, names):
    figure, _ = value(row.theirs[0], **names)
    ours = value(row.ours[0].removesuffix(".plot()"), **names)
    assert_close(ours.values.T, figure.data[0].z)
    assert value(row.ours[0], **names).get_xlabel() == "a"


@PAGE.row("`plot_type")
def test_a_heat_map(row, pdp, names):
    model, X = names["model"], names["X"]
    theirs = pdp.PDPInteract(model, X.copy(), list(X), ["a", "b"], ["a", "b"], n_classes=0)
    figure, _ = theirs.plot(**options(row.theirs[0]))
    ours = il.partial_dependence(model, X, ["a", "b"]).plot(**options(row.ours[0]))
    assert figure.data[0].type == "heatmap"
    assert_close(ours.collections[0].get_array(), figure.data[0].z)


@PAGE.row("`num_grid_points")
def test_a_count_or_values_for_the_grid(row, isolate, forest, X):
    for their_code, our_code, count in zip(row.theirs, row.ours, [20, 3], strict=True):
        theirs = isolate(forest, X, **options(their_code, values=[-1, 0, 1]))
        ours = il.partial_dependence(forest, X, "a", **options(our_code, values=[-1, 0, 1]))
        assert len(ours.values) == theirs.n_grids == count
    assert_close(ours.values, theirs.results[0].pdp)


@PAGE.row("`which_classes")
def test_a_class_by_position_or_by_label(row, isolate, classifier, names):
    theirs = isolate(classifier, names["X"], n_classes=3)
    figure, _ = theirs.plot(center=False, **options(row.theirs[0]))
    ours = il.partial_dependence(classifier, names["X"], "a", **options(f"{row.ours[0]}'top'"))
    assert_close(ours.values, figure.data[-1].y)


@PAGE.row("`pred_func")
def test_a_function(row, isolate, forest, names):
    X, function = names["X"], lambda model, X: np.exp(model.predict(X) / 10)
    theirs = isolate(forest, X, **options(row.theirs[0], f=function))
    ours = il.partial_dependence(lambda X: function(forest, X), X, "a")
    assert_close(ours.values, theirs.results[0].pdp)


@PAGE.says("| A list of one-hot columns")
def test_one_hot_columns(isolate, labels, y):
    X, dummies = labels.to_frame("a"), pd.get_dummies(labels, dtype=int)
    theirs = isolate(LinearRegression().fit(dummies, y), dummies, list(dummies))
    model = make_pipeline(OneHotEncoder(), LinearRegression()).fit(X, y)
    assert_close(il.partial_dependence(model, X, "a").values, theirs.results[0].pdp)


@PAGE.says("The grid.")
def test_their_grid_reaches_the_extremes(isolate, forest, X):
    theirs = isolate(forest, X)
    grid = theirs.feature_info.grids
    assert_close(grid, X["a"].quantile(np.linspace(0, 1, 10)))
    ours = il.partial_dependence(forest, X, "a", grid={"a": grid})
    assert_close(ours.values, theirs.results[0].pdp)


@PAGE.says("`TargetPlot`")
def test_their_information_plots_are_means_of_bins(forest, X, y):
    plots = pytest.importorskip("pdpbox.info_plots")
    theirs = plots.TargetPlot(X.assign(y=y), "a", "a", "y")
    bins = pd.qcut(X["a"], 9)
    assert_close(theirs.summary_df["y"], y.groupby(bins).mean(), atol=0.05)
    theirs = plots.PredictPlot(X.copy(), "a", "a", forest, list(X), n_classes=0)
    assert_close(
        theirs.summary_df["pred_q2"], pd.Series(forest.predict(X)).groupby(bins).median(), 0.05
    )
