import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor

import interp_lib as il

NAMES = ["cost $ per $unit", "a$_$b", "<b>x</b>"]


@pytest.fixture(scope="module")
def fitted():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 3)), columns=NAMES)
    y = X @ [1, 3, 0]
    return RandomForestRegressor(5, random_state=0).fit(X, y), X, y


def names_on(axis):
    axis.figure.canvas.draw()
    return [label.get_text().replace("\n", " ") for label in axis.get_ticklabels()]


def test_bars_are_sorted_with_their_interval_and_the_name_of_the_score(fitted):
    result = il.permutation_importance(*fitted, scoring="neg_mean_absolute_error")
    ax = result.plot()
    assert names_on(ax.yaxis) == [NAMES[1], NAMES[0], NAMES[2]] and ax.yaxis_inverted()
    np.testing.assert_allclose([bar.get_width() for bar in ax.patches], result.table["mean"])
    whiskers = [line[:, 0] for line in ax.collections[0].get_segments()]
    np.testing.assert_allclose(whiskers, result.table[["ci_low", "ci_high"]])
    assert ax.get_xlabel() == "Rise in mean absolute error when shuffled"


def test_results_in_one_unit_share_an_axes_and_others_get_panels(fitted):
    first, second = (il.permutation_importance(*fitted, random_state=seed) for seed in (0, 1))
    own = plt.subplots()[1]
    assert first.compare(second, labels=["$1", "_2"]).plot(own) is own
    assert [text.get_text() for text in own.get_legend().get_texts()] == ["$1", "_2"]
    comparison = il.impurity_importance(fitted[0]).compare(first)
    for panel, (_, means) in zip(comparison.plot(), comparison.table.items(), strict=True):
        np.testing.assert_allclose([bar.get_width() for bar in panel.patches], means)
    with pytest.raises(ValueError, match="labels="):
        first.compare(second)


def test_two_hundred_features_stay_readable():
    X = np.random.default_rng(0).normal(size=(30, 200))
    result = il.permutation_importance(lambda X: X[:, 150], X, X[:, 150], n_repeats=1)
    ax = result.plot()
    assert len(result.table) == 200 and names_on(ax.yaxis)[0] == "150"
    assert ax.get_ylabel() == "The top 25 of 200"
    heat = il.correlation(X).plot()
    assert not heat.texts and len(names_on(heat.xaxis)) <= 70


def test_heat_maps_show_their_numbers_under_the_right_names(fitted):
    correlation, dependence = il.correlation(fitted[1]), il.feature_dependence(fitted[1])
    for result, table in [(correlation, correlation.clustered), (dependence, dependence.table)]:
        ax = result.plot()
        assert names_on(ax.yaxis) == list(table.index)
        assert names_on(ax.xaxis)[-3:] == list(table.columns[-3:])
        np.testing.assert_allclose(ax.images[0].get_array().filled(np.nan), table)
        assert len(ax.texts) == table.count().sum()
