from io import BytesIO
from itertools import combinations

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import interp_lib as il


def words_of(ax):
    return [text.get_text() for text in ax.texts]


@pytest.mark.parametrize("own_axes", [False, True])
def test_no_words_overlap_or_leave_the_figure_at_depth_five(own_axes):
    X, y = il.datasets.load_california()
    rules = il.tree_rules(DecisionTreeRegressor(max_depth=7).fit(X[::10], y[::10]))
    ax = rules.plot(plt.subplots(figsize=(8, 8))[1] if own_axes else None, row=X.iloc[0])
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert len(boxes) > 100
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.get_points())


def test_the_rows_path_is_bold_and_a_cut_says_what_it_hides():
    X, y = il.datasets.load_iris()
    rules = il.tree_rules(DecisionTreeClassifier(random_state=42).fit(X, y))
    ax = rules.plot(row=X.iloc[77], max_depth=2)
    bold = [text.get_text() for text in ax.texts if text.get_fontweight() == "bold"]
    assert sorted(bold) == ["petal length > 2.45", "petal width ≤ 1.75"]
    assert "49 of 54 rows in 5 leaves" in words_of(ax)


@pytest.mark.parametrize("name", ["a$_$b", "<b>x</b>", "a <= @", "年龄"])
def test_names_are_drawn_as_typed(name):
    model = DecisionTreeClassifier().fit(pd.DataFrame({name: [0, 1]}), [name, "other"])
    ax = il.tree_rules(model).plot()
    assert {f"{name} ≤ 0.5", name} <= set(words_of(ax))
    for form in ("png", "svg", "pdf"):
        ax.figure.savefig(BytesIO(), format=form)


def test_a_tree_without_splits_is_drawn():
    rules = il.tree_rules(DecisionTreeRegressor().fit([[0], [1]], [3, 3]))
    assert {"3", "2 rows"} <= set(words_of(rules.plot()))
