import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

import interp_lib as il
from interp_lib.plots.waterfall import Waterfall, draw_waterfalls


def waterfall(start, amounts, labels):
    return draw_waterfalls([Waterfall(start, amounts, labels, None, "y", "start")])


def end_of(ax):
    return ax.patches[-1].get_x() + ax.patches[-1].get_width()


def test_the_smallest_terms_share_a_bar_and_the_total_stays_whole():
    amounts = np.random.default_rng(0).normal(size=200)
    ax = waterfall(5, amounts, [f"${i}_$" for i in range(200)])
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert labels[1] == f"${abs(amounts).argmax()}_$"
    assert labels[-2] == "189 other features"
    assert end_of(ax) == pytest.approx(5 + amounts.sum())
    ax.figure.draw_without_rendering()


def test_contributions_and_paths_end_at_the_probability_of_the_predicted_class():
    X, y = il.datasets.load_iris()
    forest = RandomForestClassifier(5, max_depth=2, random_state=0).fit(X, y)
    ax = il.tree_contributions(forest, X).plot(row=140)
    assert ax.get_xlabel() == 'probability of "virginica"'
    assert end_of(ax) == pytest.approx(forest.predict_proba(X)[140, 2])
    ax = il.tree_rules(forest).explain(X.iloc[140]).plot()
    assert end_of(ax) == pytest.approx(forest.estimators_[0].predict_proba(X.to_numpy())[140].max())


def test_numbers_stand_at_the_ends_of_their_bars_and_a_tiny_one_is_about_zero():
    ax = waterfall(5, [300, -100, 0.1], list("abc"))
    ends = {note.get_text(): note.xy[0] for note in ax.texts[1:-1]}
    assert ends == pytest.approx({"+300": 305, "\N{MINUS SIGN}100": 205, "≈ 0": 205.1})
