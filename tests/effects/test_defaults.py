"""The default call must not lead its reader to a false conclusion."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il
from tests import plain

X, Y = plain.table(100)
NOISY = Y + 2 * np.random.default_rng(1).logistic(size=100)
TWO, THREE = (NOISY > 0) * 1, np.digitize(NOISY, [-2, 2])
ADDITIVE = {
    "logistic": lambda: LogisticRegression().fit(X, TWO),
    "softmax": lambda: LogisticRegression().fit(X, THREE),
    "Poisson": lambda: PoissonRegressor().fit(X, THREE),
    "log target": lambda: TransformedTargetRegressor(func=np.log, inverse_func=np.exp).fit(
        X, np.exp(Y)
    ),
    "naive Bayes": lambda: GaussianNB().fit(X, THREE),
    "calibrated": lambda: CalibratedClassifierCV(LinearSVC(), ensemble=False).fit(X, TWO),
    "probit": lambda: sm.Probit(TWO, X).fit(disp=False),
    "multinomial": lambda: sm.MNLogit(THREE, X).fit(disp=False),
    "stumps": lambda: LGBMClassifier(max_depth=1, **plain.LIGHTGBM).fit(X, TWO),
}


@pytest.mark.parametrize("name", ADDITIVE)
def test_a_link_is_no_interaction(name):
    model = ADDITIVE[name]()
    assert il.interaction_strength(model, X).table["h2"].max() < 1e-12
    assert il.interaction_strength(model, X, response="probability").table["h2"].max() > 1e-3


def test_votes_add_as_probabilities():
    stumps = il.interaction_strength(RandomForestClassifier(20, max_depth=1).fit(X, TWO), X)
    assert (stumps.output.scale, stumps.table["h2"].max()) == ("probability", 0)
    neighbours = il.interaction_strength(KNeighborsClassifier(3).fit(X, TWO), X)
    assert neighbours.output.scale == "probability"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("values", [(0, 1), ("usual", "rare"), (None, np.nan)], ids=str)
def test_a_rare_values_interaction_has_its_true_size(values, seed):
    table = plain.table(20_000, seed)[0]
    is_rare = np.arange(20_000) % 500 == 7
    table["a"] = np.where(is_rare, values[1], table["a"] if values[0] is None else values[0])

    def model(X):
        return 100 * (X["a"].isna() | (X["a"] == values[1])) * X["b"]

    found = il.interaction_strength(model, table, ["a", "b"], random_state=seed)
    residual = 100 * (is_rare - is_rare.mean()) * (table["b"] - table["b"].mean())
    assert found.table["strength"][0] == pytest.approx(residual.std(), rel=0.2)


@pytest.mark.parametrize(
    ("counts", "grid"),
    [
        ({0: 9999, 1: 1}, [0, 1]),
        ({1: 30, 2: 300, 3: 340, 4: 300, 5: 30}, [1, 2, 3, 4, 5]),
        ({-99: 2, 1: 400, 2: 400, 3: 194, 25: 1, 30: 3}, [1, 2, 3]),
        ({0: 9000, 1: 700, 2: 296, 40: 4}, [0, 1, 2]),
    ],
)
def test_few_values_keep_all_but_their_outliers(counts, grid):
    table = pd.DataFrame({"n": np.repeat(list(counts), list(counts.values()))})
    assert il.partial_dependence(lambda X: X["n"], table, "n").grid["n"].tolist() == grid


def test_the_overview_ranks_by_spread_over_the_rows():
    table = X.assign(flag=np.arange(100) == 0)
    effects = il.main_effects(lambda X: X["a"] + 6 * X["flag"], table)
    assert np.ptp(effects["flag"].values) > np.ptp(effects["a"].values)
    assert [ax.get_xlabel() for ax in effects.plot(top=2)] == ["a", "flag"]


@pytest.mark.parametrize("method", [il.partial_dependence, il.ice, il.ale, il.main_effects])
def test_levels_keep_their_order_unless_sorting_is_asked_for(method):
    grades = [letter + digit for letter in "ABCDEFG" for digit in "12345"]
    noise = dict(zip(grades, np.random.default_rng(0).normal(size=35), strict=True))
    result = method(lambda X: X["grade"].map(noise), pd.DataFrame({"grade": grades * 2}), "grade")
    for sort, key in [(False, None), (True, noise.get)]:
        ax = np.ravel(result.plot(sort=sort))[0]
        ax.figure.canvas.draw()
        names = [label.get_text() for label in ax.get_xticklabels()]
        assert names == sorted(names, key=key)
        assert len(names) == 35 if method in (il.partial_dependence, il.ale) else len(names) > 8
        boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
        assert not any(a.overlaps(b) for a, b in zip(boxes, boxes[1:], strict=False))
        drawn = ax.lines[0].get_ydata()
        assert (np.diff(drawn) > 0).all() == sort


def test_ale_has_no_cliff_past_a_thousand_levels():
    table = pd.DataFrame({"id": [f"n{at:04}" for at in range(1001)]})
    assert len(il.ale(lambda X: X["id"].str[1:].astype(int), table, "id").values) == 1000


@pytest.mark.parametrize(
    ("model", "style"),
    [
        (LinearRegression(), "default"),
        (DecisionTreeRegressor(), "steps-mid"),
        (LGBMRegressor(**plain.LIGHTGBM), "steps-mid"),
        (LGBMRegressor(linear_tree=True, **plain.LIGHTGBM), "default"),
    ],
)
def test_steps_are_drawn_only_for_a_model_that_has_them(model, style):
    table = X.round()
    ax = il.partial_dependence(model.fit(table, Y), table, "a").plot()
    assert ax.lines[0].get_drawstyle() == style


def test_one_row_has_a_curve_on_a_given_grid():
    model = LinearRegression().fit(X, Y)
    with pytest.raises(ValueError, match="grid="):
        il.ice(model, X[:1], "a")
    result = plain.check_ice(model, model.predict, X[:1], grid={"a": [-1, 0, 2]})
    plain.close(result.plot().lines[0].get_ydata(), result.values[0])


def test_a_band_says_that_the_model_is_fixed_and_ignores_the_scale_of_the_weights():
    def band(scale):
        weights = scale * np.exp(X["c"])
        return il.ale(lambda X: X["a"] * X["b"], X, "a", n_bootstrap=20, sample_weight=weights)

    plain.close(band(1).band, band(1000).band)
    assert any("model held fixed" in text.get_text() for text in band(1).plot().texts)


def test_a_wide_outer_bin_of_ale_is_shaded():
    table = pd.DataFrame({"a": np.r_[np.linspace(0, 1, 200), 1.5]})
    result = il.ale(lambda X: X["a"], table, "a")
    (shade,) = result.plot().patches
    plain.close(shade.get_bbox().intervalx, result.grid["a"][-2:])


def test_regions_without_rows_are_those_at_the_fixed_values():
    table = plain.table(5000)[0].assign(side=lambda X: np.where(X["a"] > 0, "right", "left"))
    for fixed, is_marked in [({"side": "left"}, True), ({"c": 9}, True), ({"c": 0}, False)]:
        result = il.partial_dependence(lambda X: X["a"] * X["b"], table, ["a", "b"], fixed=fixed)
        assert any("Hatched" in text.get_text() for text in result.plot().texts) == is_marked
