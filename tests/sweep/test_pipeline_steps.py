"""Every transformer of scikit-learn, as a step before a tree and before a line."""

import inspect
import warnings

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import f_regression
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.utils import all_estimators

from tests.sweep.checks import (
    N_ROWS,
    assert_refits,
    behind_steps,
    built_once,
    checks,
    dependence,
    importance,
    last_step,
    linear,
    outcome,
    shops,
    table,
    trees,
)

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Since version 1.10, it is not needed")
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401

ALL = {name: kind for name, kind in all_estimators() if hasattr(kind, "transform")}
# These transform y or images, return X and y together, or are swept as whole models.
NO_STEPS = [
    "LabelBinarizer",
    "LabelEncoder",
    "MultiLabelBinarizer",
    "PatchExtractor",
    "Pipeline",
    "GridSearchCV",
    "RandomizedSearchCV",
    "HalvingGridSearchCV",
    "HalvingRandomSearchCV",
    "StackingClassifier",
    "VotingClassifier",
    "CCA",
    "PLSCanonical",
    "PLSRegression",
    "PLSSVD",
]
# Each takes those of these settings that it has.
SMALL = {
    "random_state": 0,
    "n_components": 2,
    "n_clusters": 2,
    "n_estimators": 2,
    "max_iter": 3,
    "cv": 2,
    "score_func": f_regression,
    "n_features_to_select": 2,
}
SETTINGS = {
    **dict.fromkeys(["RFE", "RFECV", "SelectFromModel"], {"estimator": Ridge()}),
    **dict.fromkeys(["StackingRegressor", "VotingRegressor"], {"estimators": [("line", Ridge())]}),
    **dict.fromkeys(["HashingVectorizer", "FeatureHasher"], {"n_features": 8}),
    "SequentialFeatureSelector": {"estimator": Ridge()},
    "BernoulliRBM": {"learning_rate": 0.001},
    "Binarizer": {"threshold": 1.5},
    "ColumnTransformer": {
        "transformers": [("scale", StandardScaler(), ["a"]), ("keep", "passthrough", ["b"])]
    },
    "FeatureUnion": {"transformer_list": [("one", StandardScaler()), ("two", MinMaxScaler())]},
    "FunctionTransformer": {"func": np.log},
    "GenericUnivariateSelect": {"mode": "k_best", "param": 2},
    "IsotonicRegression": {"out_of_bounds": "clip"},
    "MissingIndicator": {"features": "all"},
    "SelectKBest": {"k": 2},
    "SelectPercentile": {"percentile": 70},
    "SparseCoder": {"dictionary": np.eye(3)},
    "QuantileTransformer": {"n_quantiles": 10},
    "TargetEncoder": {"target_type": "continuous"},
}
ENCODERS = ["OneHotEncoder", "OrdinalEncoder", "TargetEncoder"]
OF_TEXT = ["CountVectorizer", "HashingVectorizer", "TfidfVectorizer"]
OF_RECORDS = ["DictVectorizer", "FeatureHasher"]
IMPUTERS = ["SimpleImputer", "KNNImputer", "IterativeImputer", "MissingIndicator"]
SELECTORS = [name for name, kind in ALL.items() if hasattr(kind, "get_support")]
# The trees and the weights behind these can be put in terms of the user's columns.
READABLE = {*SELECTORS, "SimpleImputer", "OneHotEncoder", "OrdinalEncoder", "ColumnTransformer"}
READABLE |= {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler", "FeatureUnion"}
# Each output of these comes from one column, so impurity can be credited to it.
BY_COLUMN = {*ENCODERS, *OF_TEXT, *IMPUTERS, "AdditiveChi2Sampler", "Binarizer"}
BY_COLUMN |= {"FunctionTransformer", "KBinsDiscretizer", "PowerTransformer", "QuantileTransformer"}
BY_COLUMN |= {"SplineTransformer"}


def as_records(X):
    return X.to_dict("records")


@built_once
def pipeline(name, last):
    X, y, categories = table(), outcome("number"), ()
    taken = inspect.signature(ALL[name]).parameters
    step = ALL[name](**{key: SMALL[key] for key in SMALL if key in taken} | SETTINGS.get(name, {}))
    steps = [step]
    if name in ENCODERS:
        X, categories = X.assign(shop=shops()), ("shop",)
        steps = [make_column_transformer((step, ["shop"]), remainder="passthrough")]
    elif name in OF_TEXT:
        X, categories = X.assign(note=np.resize(["red car", "old car", "red"], N_ROWS)), ("note",)
        steps = [make_column_transformer((step, "note"), remainder="passthrough")]
    elif name == "IsotonicRegression":
        steps = [FunctionTransformer(lambda X: X["a"]), step, FunctionTransformer(np.vstack)]
    elif name in OF_RECORDS:
        steps = [FunctionTransformer(as_records), step]
    elif name == "KernelCenterer":
        known = X.to_numpy()
        steps = [FunctionTransformer(lambda X: X.to_numpy() @ known.T), step]
    elif name in IMPUTERS:
        X["a"] = X["a"].mask(X["a"] > 2.7)
    elif name in ("LinearDiscriminantAnalysis", "NeighborhoodComponentsAnalysis"):
        y = outcome("0/1/2")
    model = make_pipeline(*steps, last_step(last))
    facts = {"categories": categories, "impurity": name in READABLE | BY_COLUMN}
    return behind_steps(model, X, y, name in READABLE, **facts)


STEPS = [name for name in ALL if name not in NO_STEPS]


@checks(dependence, importance, trees)
@pytest.mark.parametrize("name", STEPS)
def test_a_step_before_a_tree(name, check):
    check(pipeline(name, "tree"))


@checks(linear)
@pytest.mark.parametrize("name", STEPS)
def test_a_step_before_a_line(name, check):
    check(pipeline(name, "line"))


@pytest.mark.parametrize(
    "name", ["StandardScaler", "PCA", "SplineTransformer", "SelectKBest", "KBinsDiscretizer", "RFE"]
)
def test_drop_column_importance_equals_refits_by_hand(name):
    assert_refits(pipeline(name, "line"))
