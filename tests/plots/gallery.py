"""One result for every kind of plot, with names as long as people really use."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import interp_lib as il

NAMES = {
    "en": {"income": "Household income (dollars)", "age": "Age (years)"},
    "zh": {"income": "家庭年收入（美元）", "age": "年龄（岁）", "region": "地区", "north": "北部"},
    "ja": {"income": "世帯年収（ドル）", "age": "年齢（歳）", "region": "地域", "north": "北部"},
}


class Kind(NamedTuple):
    result: Any
    options: dict[str, Any] = {}
    n_panels: int = 1
    method: str = "plot"

    @property
    def projection(self):
        return "3d" if self.options.get("kind") in ("surface", "cube") else None

    def draw(self, ax=None, **more):
        return getattr(self.result, self.method)(ax, **self.options, **more)


def table():
    rng, n = np.random.default_rng(0), 400
    X = pd.DataFrame({"income": rng.normal(60_000, 15_000, n), "age": rng.uniform(18, 80, n)})
    X["debt_to_income"] = X["income"] / 1e5 + rng.normal(0, 0.03, n)
    X["region"] = pd.Categorical(rng.choice(["north", "south east", "west", "Midlands"], n))
    X["grade"] = pd.Categorical(rng.choice([f"{a}{b}" for a in "ABCDEFG" for b in "12345"], n))
    X["months_employed"] = np.where(rng.random(n) < 0.3, np.nan, rng.lognormal(3, 1, n))
    X["issued"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 500, n), "D")
    return X, score(X) + rng.normal(0, 0.5, n)


def score(X):
    tenure = np.log1p(X["months_employed"].fillna(0)) / 3 + X["issued"].dt.month / 20
    level = (X["region"] == "north") + X["grade"].cat.codes / 35
    return X["income"] / 3e4 * (X["age"] > 40) - 2 * X["debt_to_income"] + level + tenure


@cache
def kinds():
    X, y = table()
    plain, band = X.iloc[:, :3], pd.qcut(y, 3, labels=["low", "medium", "high"]).astype(str)
    some = X.drop(columns=["issued", "grade"])
    is_high = y > y.median()
    booster = HistGradientBoostingClassifier(max_iter=10).fit(some, is_high)
    three = DecisionTreeClassifier(max_depth=3, random_state=0).fit(plain, band)
    tree = DecisionTreeRegressor(max_depth=2).fit(plain, y)
    encode = make_column_transformer((OneHotEncoder(), ["region"]), remainder="passthrough")
    linear = make_pipeline(encode, LinearRegression()).fit(X.iloc[:, :4], y)
    weights = il.linear_summary(linear, X.iloc[:, :4], y)
    small = X[["age", "debt_to_income"]]
    logistic = il.linear_summary(LogisticRegression(max_iter=999).fit(small, band), small, band)
    data = X.assign(high=is_high.astype(int), band=pd.cut(X["age"], [17, 39, 59, 80]))
    formula = smf.logit("high ~ band + np.log(income) + C(region)", data).fit(disp=0)
    shuffled = il.permutation_importance(booster, some, is_high, n_repeats=3)
    poor = il.permutation_importance(booster, some, ~is_high, n_repeats=3)

    def effect(*features, model=score, rows=X, **options):
        return il.partial_dependence(model, rows, list(features), **options)

    pair, triple = effect("income", "debt_to_income"), effect("income", "age", "region", grid=5)
    return {
        "curve": Kind(effect("income", fixed={"region": "north"})),
        "missing": Kind(effect("months_employed", model=booster, rows=some)),
        "dates": Kind(effect("issued")),
        "levels": Kind(effect("region"), {"sort": True}),
        "many levels": Kind(effect("grade")),
        "classes": Kind(effect("age", model=three, rows=plain)),
        "overview": Kind(il.main_effects(three, plain), n_panels=3),
        "ice": Kind(il.ice(score, X, "age").centered(), {"color_by": X["region"]}),
        "ice by number": Kind(il.ice(score, X, "age").derivative(), {"color_by": X["income"]}),
        "ale": Kind(il.ale(score, X, "months_employed", n_bootstrap=20)),
        "second-order ale": Kind(il.ale(score, X, ["income", "age"], bins=8)),
        "contour": Kind(pair),
        "heat map": Kind(effect("region", "grade")),
        "lines": Kind(effect("income", "region")),
        "surface": Kind(pair, {"kind": "surface"}),
        "cube": Kind(triple, {"kind": "cube"}),
        "panels": Kind(triple, n_panels=4),
        "interactions": Kind(il.interaction_strength(score, X, X.columns[:4], max_rows=60)),
        "importance": Kind(shuffled),
        "poor importance": Kind(poor),
        "compared": Kind(shuffled.compare(shuffled, labels=["Training rows", "Held out"])),
        "two units": Kind(shuffled.compare(il.impurity_importance(booster)), n_panels=2),
        "correlation": Kind(il.correlation(X)),
        "dependence": Kind(il.feature_dependence(X.iloc[:100, :4])),
        "tree": Kind(il.tree_rules(three, plain), {"row": plain.iloc[0]}),
        "regression tree": Kind(il.tree_rules(tree, plain)),
        "path": Kind(il.tree_rules(three, plain).explain(plain.iloc[0])),
        "contributions": Kind(il.tree_contributions(booster, some[:2])),
        "weights": Kind(weights),
        "odds ratios": Kind(il.linear_summary(formula, data)),
        "class weights": Kind(logistic, n_panels=2),
        "statistics": Kind(weights, method="plot_importance"),
        "boxes": Kind(weights.effects(X), {"row": 0}),
        "linear row": Kind(weights.explain(X.iloc[0])),
    }
