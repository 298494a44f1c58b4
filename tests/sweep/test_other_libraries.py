"""The steps and wrappers of imbalanced-learn, skrub, feature-engine and category_encoders."""

import inspect
from importlib import import_module

import category_encoders
import numpy as np
import pandas as pd
import pytest
import skrub
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import interp_lib as il
from tests.sweep.checks import (
    CODES,
    MAIN,
    N_ROWS,
    NO_MARGIN,
    Case,
    Gives,
    Refused,
    assert_refits,
    behind_steps,
    built_once,
    checks,
    classifier,
    dependence,
    importance,
    last_step,
    linear,
    outcome,
    own_score,
    r2,
    regressor,
    shops,
    table,
    trees,
)

TOWNS = dict(zip(CODES, ["ash", "birch", "cedar", "elm", "fir", "oak"], strict=True))


def with_shops(kind, y="number"):
    """The table with a column of integer codes or of text, on which y depends."""
    X = table().assign(shop=shops())
    is_busy = X["shop"].isin([117, 408])
    y = outcome(y) + 2 * is_busy if y == "number" else outcome(y)
    return (X.assign(shop=X["shop"].map(TOWNS)) if kind == "text" else X), y


def seeded(kind, **settings):
    taken = inspect.signature(kind).parameters
    return kind(**{"random_state": 0} if "random_state" in taken else {}, **settings)


CATEGORY_ENCODERS = {
    "HashingEncoder": {"max_process": 1},
}


@built_once
def category_encoder(name, kind):
    X, y = with_shops(kind, "0/1" if name in ("WOEEncoder", "CountTargetEncoder") else "number")
    step = seeded(
        getattr(category_encoders, name), cols=["shop"], **CATEGORY_ENCODERS.get(name, {})
    )
    model = make_pipeline(step, last_step("tree"))
    return behind_steps(model, X, y, categories=("shop",), impurity=name != "HashingEncoder")


@checks(dependence, importance, trees)
@pytest.mark.parametrize(
    ("name", "kind"),
    [(name, "codes") for name in category_encoders.__all__]
    + [(name, "text") for name in ("OneHotEncoder", "TargetEncoder")],
)
def test_category_encoders(name, kind, check):
    check(category_encoder(name, kind))


@built_once
def wrapped_encoder(name):
    wrappers, inner = import_module("category_encoders.wrapper"), category_encoders.TargetEncoder
    X, y = with_shops("codes", "0/1/2")
    step = getattr(wrappers, name)(inner(cols=["shop"]))
    model = make_pipeline(step, LogisticRegression()).fit(X, y)
    return classifier(model, X, y, categories=("shop",), by_name=False)  # They record no names.


@checks()
@pytest.mark.parametrize("name", ["PolynomialWrapper", "NestedCVWrapper"])
def test_wrappers_of_category_encoders(name, check):
    check(wrapped_encoder(name))


A_TREE = {"estimator": last_step("tree"), "scoring": "r2", "cv": 2}
OWN_TREE = {"cv": 2, "param_grid": {"max_depth": [2]}}
FEATURE_ENGINE = {
    "creation.CyclicalFeatures": {},
    "creation.DecisionTreeFeatures": OWN_TREE | {"features_to_combine": (("a", "b"),)},
    "creation.MathFeatures": {"variables": ["a", "b"], "func": "sum"},
    "creation.RelativeFeatures": {"variables": ["a"], "reference": ["b"], "func": ["sub"]},
    "discretisation.ArbitraryDiscretiser": {"binning_dict": {"a": [0, 1, 2, 3]}},
    "discretisation.DecisionTreeDiscretiser": OWN_TREE | {"variables": ["a"]},
    "discretisation.EqualFrequencyDiscretiser": {},
    "discretisation.EqualWidthDiscretiser": {},
    "discretisation.GeometricWidthDiscretiser": {},
    "imputation.AddMissingIndicator": {},
    "imputation.ArbitraryNumberImputer": {},
    "imputation.EndTailImputer": {},
    "imputation.MeanMedianImputer": {},
    "outliers.ArbitraryOutlierCapper": {"max_capping_dict": {"a": 2.5}},
    "outliers.Winsorizer": {"fold": 1},
    "preprocessing.MatchVariables": {"verbose": False},
    "scaling.MeanNormalizationScaler": {},
    "selection.DropConstantFeatures": {},
    "selection.DropCorrelatedFeatures": {},
    "selection.DropDuplicateFeatures": {},
    "selection.DropFeatures": {"features_to_drop": ["c"]},
    "selection.RecursiveFeatureElimination": A_TREE,
    "selection.SelectByShuffling": A_TREE,
    "selection.SmartCorrelatedSelection": {},
    "transformation.BoxCoxTransformer": {},
    "transformation.LogTransformer": {},
    "transformation.PowerTransformer": {},
    "transformation.ReciprocalTransformer": {},
    "transformation.YeoJohnsonTransformer": {},
    "wrappers.SklearnTransformerWrapper": {"transformer": StandardScaler(), "variables": ["a"]},
}
MIXING = ("creation.DecisionTreeFeatures", "creation.MathFeatures", "creation.RelativeFeatures")


def from_feature_engine(path, **settings):
    module, name = path.split(".")
    return seeded(getattr(import_module(f"feature_engine.{module}"), name), **settings)


@built_once
def feature_engine_step(path):
    X = table()
    if path.startswith("imputation"):
        X["a"] = X["a"].mask(X["a"] > 2.7)
    model = make_pipeline(from_feature_engine(path, **FEATURE_ENGINE[path]), last_step("tree"))
    return behind_steps(model, X, outcome("number"), impurity=path not in MIXING)


@checks(dependence, importance, trees)
@pytest.mark.parametrize("path", FEATURE_ENGINE)
def test_feature_engine_steps(path, check):
    check(feature_engine_step(path))


FEATURE_ENGINE_ENCODERS = {
    "CountFrequencyEncoder": {},
    "DecisionTreeEncoder": OWN_TREE,
    "MeanEncoder": {},
    "OneHotEncoder": {},
    "OrdinalEncoder": {},
    "RareLabelEncoder": {"n_categories": 2, "replace_with": 0},
    "StringSimilarityEncoder": {},
    "WoEEncoder": {},
    "SklearnTransformerWrapper": {},
}


@built_once
def feature_engine_encoder(name, kind):
    X, y = with_shops(kind, "0/1" if name == "WoEEncoder" else "number")
    if name == "SklearnTransformerWrapper":
        inner = OneHotEncoder(sparse_output=False)
        step = from_feature_engine(f"wrappers.{name}", transformer=inner, variables=["shop"])
    else:
        settings = {"variables": ["shop"], "ignore_format": True} | FEATURE_ENGINE_ENCODERS[name]
        step = from_feature_engine(f"encoding.{name}", **settings)
    model = make_pipeline(step, last_step("tree"))
    return behind_steps(model, X, y, categories=("shop",), impurity=True)


@checks(dependence, importance, trees)
@pytest.mark.parametrize(
    ("name", "kind"),
    [(name, "codes") for name in FEATURE_ENGINE_ENCODERS] + [("MeanEncoder", "text")],
)
def test_feature_engine_encoders(name, kind, check):
    check(feature_engine_encoder(name, kind))


@built_once
def feature_engine_pipeline():
    X, y = with_shops("codes")
    step = from_feature_engine("encoding.MeanEncoder", variables=["shop"], ignore_format=True)
    model = import_module("feature_engine.pipeline").make_pipeline(step, Ridge())
    return behind_steps(model, X, y, categories=("shop",)).but(
        raw=NO_MARGIN, score=own_score(model, y)
    )


@checks()
def test_the_pipeline_of_feature_engine(check):
    check(feature_engine_pipeline())


@built_once
def across_rows(path):
    X, y = table().sort_index(), outcome("number").sort_index()
    module, name = path.rsplit(".", 1)
    kind = getattr(import_module(f"feature_engine.{module}"), name)
    if module.startswith("timeseries"):
        steps = [kind(variables=["a"]), from_feature_engine("imputation.MeanMedianImputer")]
        refused = Refused("other rows")
        case = regressor(make_pipeline(*steps, Ridge()).fit(X, y), X, y)
        return case.but(default=refused, raw=refused, score=refused)
    step = kind(fold=1.2) if name == "OutlierTrimmer" else kind()
    X["b"] = X["b"] if name == "OutlierTrimmer" else X["b"].mask(X["b"] > 2.7)
    model = import_module("feature_engine.pipeline").make_pipeline(step, Ridge()).fit(X, y)
    # Its own score drops the same rows from y.
    refused = Refused("for each of .* rows")
    return Case(model, X, y, refused, NO_MARGIN, own_score(model, y))


@checks()
@pytest.mark.parametrize(
    "path",
    [
        "timeseries.forecasting.LagFeatures",
        "timeseries.forecasting.WindowFeatures",
        "timeseries.forecasting.ExpandingWindowFeatures",
        "outliers.OutlierTrimmer",
        "imputation.DropMissingData",
    ],
)
def test_steps_that_read_other_rows_or_drop_some_are_refused(path, check):
    check(across_rows(path))


def on_shop(step):
    return skrub.ApplyToCols(step, cols=["shop"])


def boosted():
    return HistGradientBoostingRegressor(max_iter=3, min_samples_leaf=5)


# The kind of the shop column, and the steps.
SKRUB = {
    "TableVectorizer": ("text", lambda: [skrub.TableVectorizer()]),
    "TableVectorizer, codes": (
        "codes",
        lambda: [skrub.TableVectorizer(specific_transformers=[(OrdinalEncoder(), ["shop"])])],
    ),
    "Cleaner": ("text", lambda: [skrub.Cleaner(), skrub.TableVectorizer()]),
    "ApplyToCols": ("codes", lambda: [on_shop(OneHotEncoder(sparse_output=False))]),
    "ToCategorical": (
        "codes",
        lambda: [on_shop(skrub.ToCategorical(accept_int=True)), skrub.TableVectorizer()],
    ),
    "StringEncoder": ("text", lambda: [on_shop(skrub.StringEncoder(2, random_state=0))]),
    "MinHashEncoder": ("text", lambda: [on_shop(skrub.MinHashEncoder(n_components=2))]),
    "GapEncoder": ("text", lambda: [on_shop(skrub.GapEncoder(2, max_iter=1, random_state=0))]),
    "SimilarityEncoder": ("text", lambda: [on_shop(skrub.SimilarityEncoder())]),
    "AggTarget": ("codes", lambda: [skrub.AggTarget("shop", "mean"), skrub.DropCols(["shop"])]),
    "AggJoiner": (
        "codes",
        lambda: [
            skrub.AggJoiner(pd.DataFrame({"shop": CODES, "size": range(6)}), "mean", key="shop"),
            skrub.DropCols(["shop"]),
        ],
    ),
    "SquashingScaler": (None, lambda: [skrub.SquashingScaler()]),
    "SelectCols": (None, lambda: [skrub.SelectCols(["a", "b"])]),
    "DropCols": (None, lambda: [skrub.DropCols(["c"])]),
}
RECORD_NO_NAMES = ["Cleaner", "AggTarget", "AggJoiner", "SelectCols", "DropCols"]
# Without a table, nothing says which columns the trees' inputs come from.
NOT_TRACED = [*RECORD_NO_NAMES, "GapEncoder", "SimilarityEncoder"]


@built_once
def skrub_step(name):
    kind, steps = SKRUB[name]
    X, y = with_shops(kind) if kind else (table(), outcome("number"))
    model = make_pipeline(*steps(), last_step("tree"))
    facts = {"categories": ("shop",) if kind else (), "by_name": name not in RECORD_NO_NAMES}
    return behind_steps(model, X, y, impurity=name not in NOT_TRACED, **facts)


@checks(dependence, importance, trees)
@pytest.mark.parametrize("name", SKRUB)
def test_skrub_steps(name, check):
    check(skrub_step(name))


@built_once
def skrub_model(name):
    X, y = with_shops("text", "no/yes" if "classifier" in name else "number")
    facts = {"categories": ("shop",), "tolerance": 1e-5}
    if name == "tabular_pipeline of a booster":
        X["day"] = pd.date_range("2024-01-01", periods=N_ROWS)
        return regressor(skrub.tabular_pipeline(boosted()).fit(X, y), X, y, impurity=True, **facts)
    model = skrub.tabular_pipeline(LogisticRegression()).fit(X, y)
    return classifier(model, X, y, "log-odds", **facts)


@checks(*MAIN)
@pytest.mark.parametrize("name", ["tabular_pipeline of a booster", "tabular_pipeline, classifier"])
def test_skrub_pipelines(name, check):
    check(skrub_model(name))


@built_once
def skrub_learner():
    X, y = table(), outcome("number")
    learner = skrub.X().skb.apply(Ridge(), y=skrub.y()).skb.make_learner().fit({"X": X, "y": y})
    gives = Gives(lambda X: learner.predict({"X": X}), "prediction")
    return Case(gives.method, X, y, gives, gives, r2(gives.method, y), by_name=False)


@checks(dependence, importance)
def test_a_skrub_learner_takes_a_dictionary_and_so_needs_a_function(check):
    check(skrub_learner())


SAMPLERS = {
    "over_sampling": "ADASYN BorderlineSMOTE RandomOverSampler SMOTE SMOTENC SVMSMOTE",
    "under_sampling": "ClusterCentroids EditedNearestNeighbours NearMiss RandomUnderSampler "
    "TomekLinks",
    "combine": "SMOTEENN SMOTETomek",
}


def rare_outcome():
    number = outcome("number")
    return pd.Series(np.where(number > number.quantile(0.7), "yes", "no"), number.index)


@built_once
def sampled(module, name, last):
    pytest.importorskip("imblearn")
    X, y = table(), rare_outcome()
    settings = {"categorical_features": [2]} if name == "SMOTENC" else {}
    sampler = seeded(getattr(import_module(f"imblearn.{module}"), name), **settings)
    join = import_module("imblearn.pipeline").make_pipeline
    if last == "line":
        model = join(sampler, StandardScaler(), LogisticRegression()).fit(X, y)
        case = classifier(model, X, y, "log-odds")
        return case.but(linear=case.raw)
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    case = classifier(join(StandardScaler(), sampler, tree).fit(X, y), X, y)
    return case.but(trees=case.default)


@checks(dependence, importance, trees, linear)
@pytest.mark.parametrize(
    ("module", "name", "last"),
    [(module, name, "tree") for module, names in SAMPLERS.items() for name in names.split()]
    + [("over_sampling", "SMOTE", "line"), ("under_sampling", "RandomUnderSampler", "line")],
)
def test_samplers_act_only_while_fitting(module, name, last, check):
    check(sampled(module, name, last))


BALANCED = [
    "BalancedRandomForestClassifier",
    "BalancedBaggingClassifier",
    "EasyEnsembleClassifier",
    "RUSBoostClassifier",
]


@built_once
def balanced(name):
    pytest.importorskip("imblearn")
    X, y = table(), rare_outcome()
    settings = {"n_estimators": 2}
    if name == "BalancedRandomForestClassifier":
        settings |= {"min_samples_leaf": 8}
    elif name != "RUSBoostClassifier":
        settings |= {"estimator": LogisticRegression()}
    model = seeded(getattr(import_module("imblearn.ensemble"), name), **settings).fit(X, y)
    case = classifier(model, X, y, impurity=name in BALANCED[::3])
    return case.but(trees=case.default) if name == "BalancedRandomForestClassifier" else case


@checks()
@pytest.mark.parametrize("name", BALANCED)
def test_balanced_ensembles(name, check):
    check(balanced(name))


@pytest.mark.parametrize(
    "recipe",
    [
        (category_encoder, "TargetEncoder", "codes"),
        (feature_engine_encoder, "MeanEncoder", "codes"),
        (feature_engine_step, "discretisation.ArbitraryDiscretiser"),
        (skrub_step, "SquashingScaler"),
        (sampled, "over_sampling", "SMOTE", "line"),
        (balanced, "BalancedRandomForestClassifier"),
    ],
    ids=lambda recipe: "-".join(recipe[1:]),
)
def test_drop_column_importance_holds_the_column_for_steps_of_other_libraries(recipe):
    build, *arguments = recipe
    assert_refits(build(*arguments), is_held=True)


def test_out_of_bag_refuses_a_forest_that_resamples_by_itself():
    ensemble = pytest.importorskip("imblearn.ensemble")
    X, y = il.datasets.load_iris()
    forest = ensemble.BalancedRandomForestClassifier(5, bootstrap=True).fit(X, y)
    with pytest.raises(ValueError, match="own way.*permutation_importance"):
        il.oob_importance(forest, X, y)
