"""Each entry on eli5, against eli5 itself. Install it to run these."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBRegressor

import interp_lib as il
from tests.coming_from.page import Section, assert_close, options, value

PAGE = Section("eli5")

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def eli5():
    pytest.importorskip("IPython")
    return pytest.importorskip("eli5")


@pytest.fixture
def names(eli5, forest, X, y):
    theirs = {**vars(eli5), "PermutationImportance": eli5.sklearn.PermutationImportance}
    models = {"model": forest, "forest": forest, "linear": LinearRegression().fit(X, y)}
    return {**theirs, **models, "X": X, "y": y, "row": X.iloc[0], "rows": X[:3]}


def shown(html):
    """The numbers in the cells of eli5's table, without any ±, in rising order."""
    return sorted(map(float, re.findall(r"<td[^>]*>\s*([-+]?\d+\.?\d*)\s", html.data)))


def test_every_entry_has_a_test():
    assert not PAGE.untested


@PAGE.row("`show_weights(PermutationImportance")
def test_permutation_importance(row, names):
    ours = value(row.ours[0], **names).table["mean"]
    assert_close(sorted(ours), shown(value(row.theirs[0], **names)), atol=0.2)


@PAGE.row("`n_iter")
def test_the_number_of_shuffles(row, eli5, forest, X, y):
    theirs = eli5.sklearn.PermutationImportance(forest, **options(row.theirs[0])).fit(X, y)
    ours = il.permutation_importance(forest, X, y, **options(row.ours[0]))
    assert ours.repeats.T.shape == np.shape(theirs.results_)


@PAGE.row("`show_weights(forest")
def test_impurity_importance(row, names):
    ours = value(row.ours[0], **names).table["mean"]
    assert_close(sorted(ours), shown(value(row.theirs[0], **names)), atol=1e-4)


@PAGE.row("`show_weights(linear")
def test_weights(row, names):
    ours = value(row.ours[0], **names).table["weight"]
    assert_close(sorted(ours), shown(value(row.theirs[0], **names)), atol=1e-3)


@PAGE.row("`show_prediction(forest")
def test_a_forests_prediction(row, names):
    ours = value(row.ours[0].removesuffix(".plot()"), **names)
    parts = [part for part in [ours.bias, *ours.values[0]] if part]
    assert_close(sorted(parts), shown(value(row.theirs[0], **names)), atol=1e-3)
    assert value(row.ours[0], **names).patches


@PAGE.row("`show_prediction(linear")
def test_a_linear_prediction(row, names):
    ours = value(row.ours[0], **names).table["effect"]
    assert_close(sorted(ours), shown(value(row.theirs[0], **names)), atol=1e-3)


@PAGE.says("The spread.")
def test_the_spread_is_two_standard_deviations(eli5, forest, X, y):
    theirs = eli5.sklearn.PermutationImportance(forest).fit(X, y)
    printed = re.search(r"&plusmn; (\S+)", eli5.show_weights(theirs).data)[1]
    assert_close(float(printed), 2 * np.std(theirs.results_, axis=0)[0], atol=1e-4)
    ours = il.permutation_importance(forest, X, y)
    assert_close(ours.table["std"], ours.repeats.std(axis=1, ddof=0))


@PAGE.says("The shuffles.")
def test_five_unseeded_shuffles(eli5, forest, X, y):
    first, second = (eli5.sklearn.PermutationImportance(forest).fit(X, y) for _ in range(2))
    assert len(first.results_) == 5 and not np.allclose(first.results_, second.results_)


@PAGE.says("The default score.")
def test_the_default_score(eli5, classifier, X, labels):
    theirs = eli5.sklearn.PermutationImportance(classifier).fit(X, labels)
    ours = il.permutation_importance(classifier, X, labels, scoring="accuracy")
    assert_close(ours.baseline, theirs.scores_)


@PAGE.says("XGBoost.")
def test_mean_gain_against_total_gain(eli5, X, y):
    model = XGBRegressor(n_estimators=10).fit(X, y)
    mean = eli5.explain_weights_df(model).set_index("feature")["weight"][X.columns]
    total = mean * list(model.get_booster().get_score(importance_type="weight").values())
    assert_close(il.impurity_importance(model).table["mean"][X.columns], total / total.sum())


@PAGE.says("Weights.")
def test_their_weights_are_the_coefficients(eli5, X, labels):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(10 * X, labels)
    theirs = eli5.explain_weights_df(model, feature_names=list(X)).query("feature != '<BIAS>'")
    assert_close(sorted(theirs["weight"]), sorted(model[-1].coef_.ravel()))


@PAGE.says("The sign.")
@pytest.mark.parametrize("sign", [-1, 1])
def test_they_explain_the_predicted_class(eli5, X, y, sign):
    model, row = LogisticRegression().fit(X, y > 10), sign * X.max()
    theirs = eli5.explain_prediction_df(model, row).set_index("feature")["weight"]
    ours = il.linear_summary(model, X).explain(row)
    assert_close(sign * ours.values, theirs[X.columns])


@PAGE.says("`PermutationImportance(cv=5)`")
def test_cross_validation_refits_the_model(eli5, X, y):
    theirs = eli5.sklearn.PermutationImportance(LinearRegression(), cv=5).fit(X, y)
    assert len(set(theirs.scores_)) == 5
    with pytest.raises(ValueError, match="fit"):
        il.permutation_importance(LinearRegression(), X, y)
