from collections import defaultdict

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import make_pipeline

import interp_lib as il
from interp_lib.engines import choice
from interp_lib.trees import tree_model

X = np.random.default_rng(0).normal(size=(400, 3))
FOREST = RandomForestRegressor(20, max_depth=4, random_state=0).fit(X, X.sum(axis=1))


@pytest.fixture(autouse=True)
def no_savings_yet(monkeypatch):
    monkeypatch.setattr(choice, "_savings", defaultdict(float))


def engine_for(model, grid):
    return il.partial_dependence(model, X, [0, 1, 2], grid=grid).engine


def test_once_compiled_the_trees_take_large_jobs_and_predict_tiny_ones():
    il.ice(FOREST, X, 0, engine="trees")
    assert (engine_for(FOREST, 10), engine_for(FOREST, 2)) == ("trees", "predict")


def test_middling_jobs_compile_only_once_they_would_have_repaid_it(monkeypatch):
    monkeypatch.setattr(choice, "seconds_by_predict", lambda *_: 1.5)
    monkeypatch.setattr(choice, "seconds_to_start", lambda *_: 4.0)
    assert [engine_for(FOREST, 2) for _ in range(3)] == ["predict", "predict", "trees"]


def test_auto_uses_predict_for_a_pipeline_that_mixes_columns(monkeypatch):
    monkeypatch.setattr(choice, "seconds_by_predict", lambda *_: 1e9)
    mixed = make_pipeline(PCA(2), RandomForestRegressor(3)).fit(X, X[:, 0])
    assert engine_for(mixed, 2) == "predict"


def test_auto_uses_predict_when_the_trees_are_misread(monkeypatch):
    monkeypatch.setattr(choice, "seconds_by_predict", lambda *_: 1e9)
    assert engine_for(FOREST, 2) == "trees"
    monkeypatch.setattr(tree_model.TreeModel, "encode", lambda _, __, x: -np.asarray(x)[:, None])
    assert engine_for(FOREST, 2) == "predict"


def test_a_result_says_why_it_ran_on_predict(monkeypatch):
    def reason(model, **options):
        return il.partial_dependence(model, X, 0, grid=2, **options).engine_reason

    assert "predict is quicker" in reason(FOREST)
    assert "no trees" in reason(lambda X: X[:, 0])
    assert reason(FOREST, engine="predict") is reason(FOREST, engine="trees") is None
    monkeypatch.setattr(choice, "seconds_by_predict", lambda *_: 1e9)
    mixed = make_pipeline(PCA(2), RandomForestRegressor(3)).fit(X, X[:, 0])
    results = [il.main_effects(mixed, X), il.permutation_importance(mixed, X, X[:, 0])]
    results += [il.ice(mixed, X, 0), il.ale(mixed, X, 0), il.interaction_strength(mixed, X[:9])]
    assert all("PCA" in result.engine_reason for result in results)
