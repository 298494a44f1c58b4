import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import interp_lib as il


@pytest.fixture
def X():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(1, 2, (200, 3)), columns=["a", "b", "tail"])
    X.loc[0, "tail"] = 1000
    return X.assign(gaps=X["a"].mask(X["b"] > 1.8), level=random.choice(list("xyz"), 200))


def model(X):
    return X["a"] * X["b"] + np.minimum(X["tail"], 2) * X["gaps"].fillna(0) + (X["level"] == "y")


def words(ax):
    ax.figure.canvas.draw()
    return [text.get_text() for text in ax.texts]


def test_an_ale_and_a_partial_dependence_share_a_plot_and_a_label(X):
    dependence, ale = il.partial_dependence(model, X, "b"), il.ale(model, X, "b").uncentered()
    ax = dependence.plot(label="PDP")
    label = ax.get_ylabel()
    assert ale.plot(ax, label="ALE") is ax
    assert ax.get_ylabel() == label
    assert_allclose(ax.lines[0].get_ydata(), dependence.values)
    assert_allclose(ax.lines[1].get_ydata(), ale.values)


def test_a_long_tail_is_left_out_of_the_plot_with_a_note_but_not_out_of_the_numbers(X):
    result = il.ale(model, X, "tail", n_bootstrap=5)
    ax = result.plot()
    assert ax.get_xlim()[1] < 2.1
    assert any(note.startswith("Tail not drawn: tail to 1") for note in words(ax))
    assert result.grid["tail"][-1] == 1000
    assert il.ale(model, X, ["a", "tail"]).plot().get_ylim()[1] < 2.1
    assert np.max(il.ale(model, X, ["tail", "a"]).plot_interactive().data[0].x) < 2.1


def test_a_distant_spike_is_not_a_tail(X):
    X.loc[:100, "b"] = -50
    assert il.ale(model, X, "b").plot().get_xlim()[0] < -50


@pytest.mark.parametrize("features", ["gaps", "level", ["gaps", "tail"], ["level", "tail"]])
def test_each_kind_of_column_is_drawn_for_several_outputs(X, features):
    result = il.ale(lambda X: np.c_[model(X), -model(X)], X, features, bins=6, n_bootstrap=3)
    panels = np.ravel(result.plot())
    panels[0].figure.canvas.draw()
    assert len(panels) == len(result.features)
    assert all(panel.has_data() for panel in panels)


def test_the_strongest_pairs_are_bars_from_the_top_down_with_names_as_typed():
    X = pd.DataFrame(np.ndindex(2, 2, 2), columns=["a$_$b", "<b>x</b>", "c"]) * 2 - 1
    result = il.interaction_strength(lambda X: X.prod(axis=1) + 3 * X["a$_$b"] * X["c"], X)
    ax = result.plot(top=2)
    assert words(ax) == ["H² = 1.00", "H² = 0"]
    assert [bar.get_width() for bar in ax.patches] == [3, 0]
    assert ax.get_yticklabels()[0].get_text() == "a$_$b × c"
    assert ax.yaxis_inverted()
    assert "strongest 2 of 3" in ax.get_title(loc="left")
    assert len(result.plot(overall=True).patches) == 3


def test_of_several_outputs_a_pair_is_drawn_once_at_its_strongest(X):
    result = il.interaction_strength(lambda X: np.c_[X["a"], model(X)], X[:30], ["a", "b"])
    (note,) = words(result.plot())
    assert note.endswith("output 1")
