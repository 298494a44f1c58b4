"""Each entry on rfpimp, against rfpimp itself. Install it to run these."""

import tempfile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il
from tests.coming_from.page import Section, assert_close, options, value

PAGE = Section("rfpimp")
HAS_OUT_OF_BAG = sklearn.__version__.startswith("1.8.")

pytestmark = pytest.mark.filterwarnings("ignore")
needs_out_of_bag = pytest.mark.skipif(not HAS_OUT_OF_BAG, reason="rfpimp needs scikit-learn 1.8")


@pytest.fixture
def rfpimp(monkeypatch, tmp_path):
    """It draws from the global generator, and saves each figure in the temporary folder."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    np.random.seed(0)  # noqa: NPY002
    return pytest.importorskip("rfpimp")


class Recorder:
    """A model that keeps each table that it is asked about."""

    def __init__(self):
        self.tables = []

    def score(self, X, y, sample_weight=None):
        self.tables.append(X.copy())
        return 0.0


def assert_alike(ours, theirs, atol=0.15):
    """The two libraries draw other shuffles."""
    assert list(ours.table.index[:2]) == list(theirs.index[:2])
    assert_close(ours.table["mean"][theirs.index], theirs["Importance"], atol)


def test_every_entry_has_a_test():
    assert not PAGE.untested


@PAGE.row("`importances(")
def test_permutation_importance(row, rfpimp, forest, X, y):
    names = {"model": forest, "X": X, "y": y, **vars(rfpimp)}
    assert_alike(value(row.ours[0], **names), value(row.theirs[0], **names))


@PAGE.row("`features=")
def test_groups_are_written_alike(row, rfpimp, forest, X, y):
    theirs = rfpimp.importances(forest, X, y, **options(row.theirs[0]))
    for features in options(row.theirs[0]), {"features": {"a": "a", "rest": ["b", "c"]}}:
        ours = il.permutation_importance(forest, X, y, **features)
        assert_close(ours.table["mean"], theirs["Importance"], atol=0.15)


@PAGE.row("`metric=")
def test_another_score(row, rfpimp, forest, X, y):
    def metric(model, X, y, sample_weight):
        return -mean_absolute_error(y, model.predict(X))

    theirs = rfpimp.importances(forest, X, y, **options(row.theirs[0], f=metric))
    scoring = options(f"{row.ours[0]}'neg_mean_absolute_error'")
    assert_alike(il.permutation_importance(forest, X, y, **scoring), theirs)


@needs_out_of_bag
@PAGE.row("`oob_importances(")
def test_out_of_bag_importance(row, rfpimp, forest, X, y):
    names = {"rf": forest, "X": X, "y": y, **vars(rfpimp)}
    assert_alike(value(row.ours[0], **names), value(row.theirs[0], **names))


@PAGE.row("`dropcol_importances(")
def test_drop_column_importance(row, rfpimp, X, y):
    names = {"model": LinearRegression(), "X": X, "y": y, **vars(rfpimp)}
    assert_alike(value(row.ours[0], **names), value(row.theirs[0], **names), atol=0.01)


@PAGE.row("`plot_importances(")
def test_the_bars(row, rfpimp, forest, X, y):
    value(row.theirs[0], table=rfpimp.importances(forest, X, y), **vars(rfpimp))
    theirs = [bar.get_width() for bar in plt.gca().patches]
    ours = value(row.ours[0], result=il.permutation_importance(forest, X, y))
    assert_close([bar.get_width() for bar in ours.patches], theirs, atol=0.15)


@PAGE.row("`plot_corr_heatmap(")
def test_the_heat_map(row, rfpimp, X):
    value(row.theirs[0], X=X, **vars(rfpimp))
    theirs = plt.gca().images[0].get_array()
    assert_close(il.correlation(X).table.abs().loc["a", ["b", "c"]], theirs[0, 1:])
    assert f"{theirs[0, 1]:.2f}" in [text.get_text() for text in value(row.ours[0], X=X).texts]


@needs_out_of_bag
@PAGE.row("`feature_dependence_matrix(")
def test_feature_dependence(row, rfpimp, X):
    theirs = value(row.theirs[0], X=X, **vars(rfpimp))["Dependence"].astype(float)
    assert_close(value(row.ours[0], X=X).scores[X.columns], theirs, atol=0.2)


@PAGE.says("Groups.")
def test_a_group_is_shuffled_apart_and_the_rest_is_added(rfpimp, X, y):
    X, model = X.assign(b=X["a"]), Recorder()
    assert set(rfpimp.importances(model, X, y, features=[["a", "b"]]).index) == {"a\nb", "c"}
    assert (model.tables[1]["a"] != model.tables[1]["b"]).any()
    ours = il.permutation_importance(lambda X: X["a"] - X["b"], X, y, features=[["a", "b"]])
    assert ours.table["mean"].tolist() == [0]


@PAGE.says("Rows and repeats.")
def test_rows_and_repeats(rfpimp, forest, X, y):
    X, y = (pd.concat([part] * 6, ignore_index=True) for part in (X, y))
    rfpimp.importances(model := Recorder(), X, y)
    assert [len(table) for table in model.tables] == [5000] * (1 + 3)
    assert not rfpimp.importances(forest, X, y).equals(rfpimp.importances(forest, X, y))
    ours = il.permutation_importance(forest, X, y)
    assert (ours.n_rows, ours.repeats.shape[1], ours.random_state) == (6000, 10, 0)
    assert ours.table["ci_low"].notna().all()


@PAGE.says("The default score.")
def test_the_default_score(rfpimp, classifier, X, labels):
    ours = il.permutation_importance(classifier, X, labels, scoring="accuracy")
    assert_alike(ours, rfpimp.importances(classifier, X, labels), atol=0.04)


@needs_out_of_bag
@PAGE.says("Out of bag.")
def test_sampled_rows_are_not_the_ones_left_out(rfpimp):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(5100, 3)), columns=list("aby"))
    y = noise.pop("y")
    forest = RandomForestRegressor(40, random_state=0).fit(noise, y)
    assert rfpimp.oob_importances(forest, noise, y)["Importance"].min() > 0.5
    assert rfpimp.oob_importances(forest, noise, y, n_samples=-1)["Importance"].max() < 0.1
    assert il.oob_importance(forest, noise, y, n_repeats=2).table["mean"].max() < 0.1
    with pytest.raises(ValueError, match="rows"):
        il.oob_importance(forest, noise[::-1], y[::-1])


@PAGE.says("Drop-column.")
def test_drop_column_on_the_training_rows_sees_only_memory(rfpimp, X, y):
    tree = DecisionTreeRegressor(random_state=0)
    assert_close(rfpimp.dropcol_importances(tree, X, y), 0)
    held_out = rfpimp.dropcol_importances(tree, X[:500], y[:500], X[500:], y[500:])
    assert held_out["Importance"]["a"] > 0.2
    assert il.drop_column_importance(tree, X, y).table["mean"]["a"] > 0.2


@needs_out_of_bag
@PAGE.says("Dependence.")
def test_an_outlier_decides_only_their_dependence(rfpimp, X):
    X.loc[0, "a"] = 1000
    assert rfpimp.feature_dependence_matrix(X)["Dependence"]["a"] < 0.1
    assert il.feature_dependence(X).scores["a"] > 0.5


@pytest.mark.skipif(HAS_OUT_OF_BAG, reason="rfpimp works with scikit-learn 1.8")
@PAGE.says("With scikit-learn 1.9")
def test_out_of_bag_calls_stop(rfpimp, forest, X, y):
    with pytest.raises(TypeError):
        rfpimp.oob_importances(forest, X, y)
    with pytest.raises(TypeError):
        rfpimp.feature_dependence_matrix(X)
