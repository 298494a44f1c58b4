import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.cbook import boxplot_stats
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge

import interp_lib as il

NAMES = ["cost $ per $unit", "a$_$b", "<b>x</b>"]


def summary_of(estimator, outcome=np.asarray):
    X, y = il.datasets.load_bike()
    X, y = X[["hum", "temp", "windspeed"]].set_axis(NAMES, axis=1), outcome(y)
    return il.linear_summary(estimator.fit(X, y), X, y), X


def labels(ax):
    ax.figure.draw_without_rendering()
    return [label.get_text() for label in ax.get_yticklabels()]


@pytest.mark.parametrize("per_sd", [False, True])
def test_weights_are_drawn_with_their_intervals(per_sd):
    summary, X = summary_of(LinearRegression())
    ax = summary.plot(per_sd=per_sd)
    expected = summary.table[["ci_low", "ci_high"]][1:].mul(X.std(ddof=0) if per_sd else 1, axis=0)
    np.testing.assert_allclose(np.array(ax.collections[0].get_segments())[:, :, 0], expected)
    assert labels(ax) == NAMES


def test_odds_ratios_are_drawn_on_a_log_axis_that_names_the_class():
    summary, _ = summary_of(LogisticRegression(), lambda y: np.where(y > 4500, "busy", "a lull"))
    ax = summary.plot(plt.subplots()[1])
    np.testing.assert_allclose(ax.collections[1].get_offsets()[:, 0], summary.table.odds_ratio[1:])
    assert ax.get_xscale() == "log"
    assert 'odds of "busy"' in ax.get_xlabel() and "No intervals: penalised" in ax.get_xlabel()


def test_importance_is_sorted_by_the_size_of_t_and_needs_one():
    summary, _ = summary_of(LinearRegression())
    ax = summary.plot_importance()
    expected = summary.table["statistic"][1:].abs().sort_values(ascending=False)
    assert labels(ax) == expected.index.tolist()
    np.testing.assert_allclose([bar.get_width() for bar in ax.patches], expected)
    with pytest.raises(ValueError, match="penalised"):
        summary_of(Ridge())[0].plot_importance()


def test_the_effect_plot_has_tukeys_whiskers_and_marks_the_row():
    summary, X = summary_of(LinearRegression())
    effects = summary.effects(X)
    ax = effects.plot(row=5)
    box = boxplot_stats(effects.values[:, 0])[0]
    whiskers = ax.collections[0].get_segments()[0][:, 0]
    np.testing.assert_allclose(whiskers, [box["whislo"], box["whishi"]])
    np.testing.assert_allclose(ax.collections[-1].get_offsets()[:, 0], effects.values[5])
    assert labels(ax) == NAMES
    with pytest.raises(ValueError, match="from 0 to 730"):
        effects.plot(row=731)


def test_a_waterfall_has_a_bar_for_each_feature():
    summary, X = summary_of(LinearRegression())
    explanation = summary.explain(X.iloc[5])
    widths = [bar.get_width() for bar in explanation.plot().patches]
    np.testing.assert_allclose(sorted(widths), sorted(explanation.values))


def test_several_classes_get_a_panel_each():
    no_penalty = {"alpha": 0} if hasattr(LogisticRegression(), "alpha") else {"C": np.inf}
    estimator = LogisticRegression(**no_penalty, solver="newton-cholesky")
    summary, X = summary_of(estimator, lambda y: np.digitize(y, [3000, 6000]))
    drawn = [summary.plot(), summary.plot_importance(), summary.effects(X).plot(row=0)]
    for panels in [*drawn, summary.explain(X.iloc[0]).plot()]:
        assert [panel.get_title("left") for panel in panels] == ["class 1", "class 2"]


def test_of_many_terms_the_largest_are_drawn_and_the_title_says_so():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 200))).add_prefix("x")
    ax = il.linear_summary(Ridge().fit(X, X @ np.arange(200.0) ** 4), X).plot()
    assert len(labels(ax)) == 30 and "x199" in labels(ax)
    assert ax.get_title("left") == "The 30 largest of 200"


def test_a_marked_rows_legend_sums_its_marks_and_then_adds_the_intercept():
    X = pd.DataFrame({"a": [1.0, 2, 3, 5], "b": [0.0, 1, 0, 2]})
    model = LinearRegression().fit(X, 100 + 10 * X["a"] + X["b"])
    ax = il.linear_summary(model, X).effects(X).plot(row=3)
    [words] = [text.get_text() for text in ax.get_legend().get_texts()]
    assert words == "row 3: effects 52 + intercept 100 ≈ 152"
