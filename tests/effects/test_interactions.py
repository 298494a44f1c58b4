import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression

import interp_lib as il
from interp_lib.effects import interactions


def normal(n=60, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(n, 4)), columns=list("abcd"))


def tangled(X):
    return np.sin(X["a"] * X["b"]) + X["a"] * X["c"] ** 2 + X["b"] * X["c"] * X["d"]


def at_rows(model, X, names):
    means = np.array([model(X.assign(**row[names])).mean() for _, row in X.iterrows()])
    return means - means.mean()


@pytest.mark.parametrize("seed", range(2))
def test_it_equals_a_plain_loop(seed):
    X = normal(15, seed)
    result = il.interaction_strength(tangled, X)
    cases = [([row.feature_1], [row.feature_2], row) for row in result.table.itertuples()]
    for row in result.overall.itertuples():
        cases.append(([row.Index], list(X.columns.drop(row.Index)), row))
    assert len(cases) == 6 + 4
    for first, second, row in cases:
        joint = at_rows(tangled, X, first + second)
        rest = joint - at_rows(tangled, X, first) - at_rows(tangled, X, second)
        assert row.h2 == pytest.approx((rest**2).sum() / (joint**2).sum())
        assert row.strength == pytest.approx(np.sqrt((rest**2).mean()))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_additive_and_ignored_features_score_exactly_zero(dtype):
    result = il.interaction_strength(lambda X: 1e4 + X["a"] ** 2 + X["b"], normal().astype(dtype))
    assert not result.table[["h2", "strength"]].any(axis=None)
    assert not result.overall.any(axis=None)


def test_xgboost_stumps_score_exactly_zero():
    from xgboost import XGBRegressor

    X = normal(40)
    model = XGBRegressor(max_depth=1, n_estimators=300).fit(X, 1000 + tangled(X))
    result = il.interaction_strength(model, X)
    assert not result.table["h2"].any()
    assert not result.overall["h2"].any()


@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_product_of_independent_centred_features_scores_nearly_one(offset):
    X = np.sign(normal(200))
    top = il.interaction_strength(lambda X: offset + X["a"] * X["c"] + X["b"], X).table.iloc[0]
    assert (top["feature_1"], top["feature_2"]) == ("a", "c")
    assert top["h2"] == pytest.approx(1, abs=0.05)


def test_two_weak_features_do_not_top_the_list():
    def model(X):
        return 5 * X["a"] + X["a"] * X["b"] + 1e-6 * X["c"] * X["d"]

    first, second = il.interaction_strength(model, normal()).table.head(2).itertuples()
    assert (first.feature_1, second.feature_1) == ("a", "c")
    assert second.h2 > 0.8 > first.h2


def test_weights_act_like_repeated_rows():
    X, weights = normal(30), np.random.default_rng(1).integers(0, 4, 30)
    weighted = il.interaction_strength(tangled, X, sample_weight=weights)
    repeated = il.interaction_strength(tangled, X.loc[X.index.repeat(weights)])
    assert_frame_equal(weighted.table, repeated.table)
    assert_frame_equal(weighted.overall, repeated.overall)


def test_the_sample_is_seeded_and_stated():
    X = normal(1000)
    first, again, other = (
        il.interaction_strength(tangled, X, max_rows=40, random_state=seed) for seed in (0, 0, 1)
    )
    assert_frame_equal(first.table, again.table)
    assert not first.table.equals(other.table)
    assert "a sample of 40 of 1,000 rows, seed 0" in repr(first)
    assert "sample" not in repr(il.interaction_strength(tangled, X[:50], max_rows=None))


@pytest.mark.parametrize("light", [0, 1e-9])
def test_the_sample_keeps_the_rows_that_carry_the_weight(light):
    X, weights = normal(1000), np.r_[np.arange(1, 21), np.full(980, light)]
    sampled = il.interaction_strength(tangled, X, max_rows=30, sample_weight=weights)
    exact = il.interaction_strength(tangled, X[:20], sample_weight=weights[:20])
    assert_frame_equal(sampled.table, exact.table, rtol=1e-5)


def test_chosen_features_are_still_set_against_all_the_others():
    X = normal()
    every = il.interaction_strength(tangled, X)
    some = il.interaction_strength(tangled, X, ["a", "d"])
    assert len(some.table) == 1
    assert_allclose(some.overall.loc[["a", "d"]], every.overall.loc[["a", "d"]])


def test_one_feature_has_no_pairs():
    result = il.interaction_strength(lambda X: X["a"] ** 2, normal()[["a"]])
    assert result.table.empty
    assert result.overall.loc["a", "h2"] == 0


def test_categories_and_missing_values_are_values_like_any_other():
    X = pd.DataFrame({"kind": ["x", "x", None, None], "size": [1, np.nan, 1, np.nan]})
    result = il.interaction_strength(lambda X: X["kind"].isna() ^ X["size"].isna(), X)
    assert_allclose(result.table[["h2", "strength"]], [[1, 0.5]])


def test_each_class_has_its_rows():
    X, y = il.datasets.load_iris()
    model = LogisticRegression(max_iter=500).fit(X, y)
    every = il.interaction_strength(model, X, max_rows=30).table
    one = il.interaction_strength(model, X, max_rows=30, target="setosa").table
    setosa = every[every["class"] == "setosa"].drop(columns="class").reset_index(drop=True)
    assert_frame_equal(setosa, one)
    assert not il.interaction_strength(model, X, max_rows=30, response="raw").table["h2"].any()


def test_asking_for_a_few_groups_at_a_time_changes_nothing(monkeypatch):
    expected = il.interaction_strength(tangled, normal())
    monkeypatch.setattr(interactions, "NUMBERS_AT_ONCE", 200)
    result = pickle.loads(pickle.dumps(il.interaction_strength(tangled, normal())))
    assert_frame_equal(result.table, expected.table)


def test_a_hopeless_size_is_refused_before_any_prediction():
    with pytest.raises(ValueError, match="200 features on 500 rows.*features="):
        il.interaction_strength(lambda X: 1 / 0, np.zeros((600, 200)))


def test_both_engines_use_the_same_sample():
    X = normal(300)
    model = RandomForestRegressor(5, max_depth=4, random_state=0).fit(X, tangled(X))
    trees, predict = (
        il.interaction_strength(model, X, max_rows=40, engine=name) for name in ("trees", "predict")
    )
    assert_frame_equal(trees.table, predict.table, atol=1e-9, rtol=0)
    assert_frame_equal(trees.overall, predict.overall, atol=1e-9, rtol=0)
