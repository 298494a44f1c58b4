"""Awkward names, through the plot of every kind of result."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il

NAMES = ["a$_$b", "_<b>价格</b>", 'it\'s "x"']
X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=NAMES)
Y = 3 * X[NAMES[0]] + X[NAMES[1]] * X[NAMES[2]]
TREE = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, Y)
LINE = LinearRegression().fit(X, Y)

RESULTS = {
    "pair": lambda: il.partial_dependence(TREE, X, NAMES[:2], grid=3),
    "three": lambda: il.partial_dependence(TREE, X, NAMES, grid=2),
    "main effects": lambda: il.main_effects(TREE, X, grid=3),
    "ice": lambda: il.ice(TREE, X, NAMES[0], grid=3),
    "ale": lambda: il.ale(TREE, X, NAMES[0], bins=3),
    "interactions": lambda: il.interaction_strength(TREE, X, max_rows=8),
    "importance": lambda: il.impurity_importance(TREE),
    "correlation": lambda: il.correlation(X),
    "dependence": lambda: il.feature_dependence(X),
    "rules": lambda: il.tree_rules(TREE, X),
    "path": lambda: il.tree_rules(TREE, X).explain(X.iloc[0]),
    "contributions": lambda: il.tree_contributions(TREE, X),
    "weights": lambda: il.linear_summary(LINE, X, Y),
    "effects": lambda: il.linear_summary(LINE, X, Y).effects(X),
    "row": lambda: il.linear_summary(LINE, X, Y).explain(X.iloc[0]),
}


@pytest.mark.parametrize("name", RESULTS)
def test_names_are_drawn_as_typed_and_never_as_markup(name):
    result = RESULTS[name]()
    assert "<b>" not in result._repr_html_()
    figure = np.ravel(result.plot())[0].figure
    # "$_$" is not valid mathematics, and a missing glyph warns, so either fault fails here.
    for kind in ("png", "svg", "pdf") if name == "pair" else ("png",):
        figure.savefig(io.BytesIO(), format=kind, dpi=30)
    assert any(NAMES[0] in text.get_text() for text in figure.findobj(Text))
    plt.close(figure)
