"""Every estimator of scikit-learn that predicts or scores rows."""

import inspect
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit
from sklearn import ensemble, linear_model, model_selection
from sklearn.base import (
    ClassifierMixin,
    ClusterMixin,
    OutlierMixin,
    RegressorMixin,
)
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils import all_estimators

from tests.sweep.checks import (
    INFINITE_LOG_ODDS,
    MAIN,
    NO_DEFAULT_SCORE,
    NO_MARGIN,
    NO_PROBABILITIES,
    Case,
    Gives,
    Refused,
    Scores,
    accuracy,
    assert_refits,
    built_once,
    checks,
    checks_of_forms,
    classifier,
    dependence,
    outcome,
    own_score,
    raw_dependence,
    regressor,
    shops,
    table,
    then,
)


def either(*stems):
    return {stem + kind for stem in stems for kind in ("Regressor", "Classifier")}


ALL = dict(all_estimators())
# Each estimator takes those of these settings that it has, to be small and seeded.
SMALL = {
    "random_state": 0,
    "n_estimators": 3,
    "max_iter": 20,
    "max_depth": 2,
    "min_samples_leaf": 12,
    "cv": 2,
    "n_clusters": 3,
    "n_neighbors": 25,
    "radius": 2.0,
    "hidden_layer_sizes": (4,),
    "Cs": 2,
}
BAGGED = {"n_estimators": 16, "bootstrap": True, "oob_score": True}
SETTINGS = {
    **dict.fromkeys(either("RandomForest", "Bagging"), BAGGED),
    **dict.fromkeys(either("HistGradientBoosting"), {"max_iter": 3}),
    **dict.fromkeys(either("ExtraTree"), {"max_features": None, "max_depth": 3}),
    **dict.fromkeys(["CCA", "PLSCanonical", "PLSRegression"], {"n_components": 1}),
    **dict.fromkeys(["ElasticNet", "Lasso", "LassoLars", "QuantileRegressor"], {"alpha": 0.01}),
    **dict.fromkeys(["ElasticNetCV", "LassoCV"], {"alphas": [0.01, 0.1]}),
    **dict.fromkeys(["MultiTaskElasticNetCV", "MultiTaskLassoCV"], {"alphas": [0.01, 0.1]}),
    **dict.fromkeys(["MultiTaskElasticNet", "MultiTaskLasso"], {"alpha": 0.01}),
    **dict.fromkeys(["GaussianMixture", "BayesianGaussianMixture"], {"n_components": 3}),
    "OrthogonalMatchingPursuitCV": {"max_iter": 2},
    "BernoulliNB": {"binarize": 1.5},
    "TheilSenRegressor": {"max_subpopulation": 50},
    "GaussianProcessRegressor": {"alpha": 0.1},
    "LocalOutlierFactor": {"novelty": True},
    "MeanShift": {"bandwidth": 1.5, "bin_seeding": True},
    "AffinityPropagation": {"max_iter": 200},
}


def make(name, **settings):
    taken = inspect.signature(ALL[name]).parameters
    small = {key: value for key, value in SMALL.items() if key in taken}
    return ALL[name](**small | SETTINGS.get(name, {}) | settings)


def needs_members(name):
    parameters = inspect.signature(ALL[name]).parameters.values()
    optional = ("SelfTrainingClassifier", "ClassifierChain", "RegressorChain")  # in some releases
    return any(p.default is p.empty for p in parameters) or name in optional


def names_of(mixin):
    return [name for name in ALL if issubclass(ALL[name], mixin) and not needs_members(name)]


REGRESSORS, CLASSIFIERS = names_of(RegressorMixin), names_of(ClassifierMixin)
BOOSTED = either("GradientBoosting", "HistGradientBoosting")
TREES = BOOSTED | either("DecisionTree", "ExtraTree", "ExtraTrees", "RandomForest", "Bagging")
LINEAR = {name for name in ALL if ALL[name].__module__.startswith("sklearn.linear_model")}
LINEAR |= {"LinearSVR", "LinearSVC", "LinearDiscriminantAnalysis"}
LINEAR -= {"RANSACRegressor"}
# These define a `score` of their own, so the library calls it and does not name it.
OWN_SCORES = {"DummyRegressor", "RANSACRegressor"}
DEVIANCES = {"PoissonRegressor", "GammaRegressor", "TweedieRegressor"}
LOG_LINKS = {"PoissonRegressor", "GammaRegressor"}
LOG_ODDS = BOOSTED | {"LogisticRegression", "LogisticRegressionCV", "LinearDiscriminantAnalysis"}


def with_readers(case, name):
    """What the library can read of an estimator, besides its predictions."""
    terms, score = case.raw, own_score(case.model, case.y) if name in OWN_SCORES else case.score
    if name in DEVIANCES:
        score = Scores("D²", lambda X: case.model.score(X, case.y))
    if name in LOG_ODDS & LINEAR and terms.classes:
        # Each class is compared with the first.
        against_first = then(terms.method, lambda margins: margins[:, 1:] - margins[:, :1])
        terms = Gives(against_first, "log-odds", classes=terms.classes[1:])
    return case.but(
        trees=(case.raw if name in BOOSTED else case.default) if name in TREES else None,
        linear=terms if name in LINEAR else None,
        impurity=name in TREES or name.startswith("AdaBoost"),
        out_of_bag=getattr(case.model, "oob_score", False),
        score=score,
        is_flat=name.startswith("Dummy"),
    )


def with_log_link(case):
    return case.but(raw=Gives(then(case.model.predict, np.log), "link"))


def with_inner_scale(case):
    return case.but(raw=replace(case.default, method=case.model.regressor_.predict, scale="link"))


@built_once
def regression(name, kind="number", settings=()):
    X, y, settings = table(), outcome(kind), dict(settings)
    if name == "IsotonicRegression":
        X, settings = X[["a"]], {"out_of_bounds": "clip"}
    if name == "BaggingRegressor" and kind == "two numbers":
        settings = {"oob_score": False, "bootstrap": False}  # It has no such score for two outputs.
    case = regressor(make(name, **settings).fit(X, y), X, y)
    if name in LOG_LINKS or {"poisson", "gamma", "log"} & {
        settings.get("loss"),
        settings.get("link"),
    }:
        case = with_log_link(case)
    elif name == "TransformedTargetRegressor":
        case = with_inner_scale(case)
    elif name not in TREES | LINEAR:
        case = case.but(raw=NO_MARGIN)
    return with_readers(case, name)


@checks()
@pytest.mark.parametrize("name", [name for name in REGRESSORS if "MultiTask" not in name])
def test_regressors(name, check):
    check(regression(name))


SEVERAL_OUTPUTS = [name for name in REGRESSORS if "MultiTask" in name] + [
    "CCA",
    "DecisionTreeRegressor",
    "DummyRegressor",
    "ElasticNet",
    "ExtraTreesRegressor",
    "GaussianProcessRegressor",
    "KNeighborsRegressor",
    "KernelRidge",
    "Lars",
    "LinearRegression",
    "MLPRegressor",
    "PLSRegression",
    "RANSACRegressor",
    "RandomForestRegressor",
    "BaggingRegressor",
    "Ridge",
    "RidgeCV",
    "TransformedTargetRegressor",
]


@checks(*MAIN)
@pytest.mark.parametrize("name", SEVERAL_OUTPUTS)
def test_regressors_of_two_outputs(name, check):
    check(regression(name, "two numbers"))


REGRESSION_LOSSES = [
    *[("GradientBoostingRegressor", {"loss": x}) for x in ("absolute_error", "huber", "quantile")],
    *[
        ("HistGradientBoostingRegressor", {"loss": x})
        for x in ("absolute_error", "gamma", "poisson")
    ],
    ("HistGradientBoostingRegressor", {"loss": "quantile", "quantile": 0.8}),
    ("DecisionTreeRegressor", {"criterion": "poisson"}),
    ("DecisionTreeRegressor", {"criterion": "absolute_error"}),
    ("TweedieRegressor", {"power": 1.5, "link": "log"}),
    ("TweedieRegressor", {"power": 0, "link": "log"}),
    ("MLPRegressor", {"loss": "poisson"}),
]


@checks(*MAIN)
@pytest.mark.parametrize(("name", "settings"), REGRESSION_LOSSES, ids=str)
def test_losses_of_regressors(name, settings, check):
    check(regression(name, "number", tuple(settings.items())))


# With no margin, and some probabilities of exactly 0 or 1.
CERTAIN = {
    (name, kind)
    for name in ("DecisionTreeClassifier", "OneVsRestClassifier of trees")
    for kind in ("no/yes", "boolean", "three words")
} | {("TunedThresholdClassifierCV", "no/yes")}
CERTAIN |= {(name, "three words") for name in ("LabelPropagation", "RadiusNeighborsClassifier")}
CERTAIN |= {("ExtraTreeClassifier", "three words")}
CERTAIN |= {("BaggingClassifier", "no/yes"), ("BaggingClassifier", "three words")}


@built_once
def classification(name, kind, settings=()):
    X, y, settings = table(), outcome(kind), dict(settings)
    if name == "CategoricalNB":
        X = (2 * X).astype(int)
    model = make(name, **settings).fit(X, y)
    is_logit = name in LOG_ODDS or settings.get("loss") == "log_loss"
    is_logit = is_logit and y.nunique() == 2 and settings.get("loss") != "exponential"
    case = classifier(model, X, y, "log-odds" if is_logit else "margin")
    if (name, kind) in CERTAIN:
        case = case.but(raw=INFINITE_LOG_ODDS)
    if name == "CategoricalNB":
        case = case.but(categories=("a", "b", "c"))
    return with_readers(case, name)


@checks_of_forms("three words", "no/yes")
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_classifiers(name, form, check):
    check(classification(name, form))


CLASSIFICATION_LOSSES = [
    ("GradientBoostingClassifier", "no/yes", {"loss": "exponential"}),
    ("SGDClassifier", "no/yes", {"loss": "log_loss", "alpha": 0.1}),
    ("SGDClassifier", "three words", {"loss": "log_loss", "alpha": 0.1}),
    ("SGDClassifier", "no/yes", {"loss": "modified_huber", "alpha": 0.1}),
    ("LogisticRegression", "boolean", {}),
    ("DecisionTreeClassifier", "boolean", {}),
    ("SVC", "no/yes", {"decision_function_shape": "ovo"}),
]


@checks(*MAIN)
@pytest.mark.parametrize(("name", "kind", "settings"), CLASSIFICATION_LOSSES, ids=str)
def test_losses_and_labels_of_classifiers(name, kind, settings, check):
    check(classification(name, kind, tuple(settings.items())))


def tree(kind=DecisionTreeClassifier):
    return kind(max_depth=2, min_samples_leaf=12, random_state=0)


def pair(first, second):
    return [("first", first), ("second", second)]


def scaled(last):
    return make_pipeline(StandardScaler(), last)


def search(name, model, **settings):
    if "Random" in name:
        size = {"n_iter": 1} if name == "RandomizedSearchCV" else {"min_resources": 20}
        return make(name, estimator=model, param_distributions={"tol": [1e-4]}, **size, **settings)
    return make(name, estimator=model, param_grid={"tol": [1e-4]}, **settings)


SEARCHES = ["GridSearchCV", "RandomizedSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV"]
META_REGRESSORS = {
    "Pipeline": lambda: scaled(Ridge()),
    "FrozenEstimator": lambda: FrozenEstimator(Ridge().fit(table(), outcome("number"))),
    **{name: lambda name=name: search(name, Ridge()) for name in SEARCHES},
    "GridSearchCV by absolute error": lambda: search(
        "GridSearchCV", Ridge(), scoring="neg_mean_absolute_error"
    ),
    "RFE": lambda: make("RFE", estimator=Ridge(), n_features_to_select=2),
    "RFECV": lambda: make("RFECV", estimator=Ridge()),
    "RFE of a Poisson model": lambda: make(
        "RFE", estimator=PoissonRegressor(), n_features_to_select=2
    ),
    "StackingRegressor": lambda: ensemble.StackingRegressor(
        pair(Ridge(), tree(DecisionTreeRegressor)), cv=2
    ),
    "VotingRegressor": lambda: ensemble.VotingRegressor(pair(Ridge(), tree(DecisionTreeRegressor))),
    "MultiOutputRegressor": lambda: ALL["MultiOutputRegressor"](Ridge()),
    "RegressorChain": lambda: ALL["RegressorChain"](Ridge()),
    "BaggingRegressor of lines": lambda: make("BaggingRegressor", estimator=Ridge()),
    "BaggingRegressor of some columns": lambda: make("BaggingRegressor", max_features=2),
    "AdaBoostRegressor of lines": lambda: make("AdaBoostRegressor", estimator=Ridge()),
    "RANSACRegressor of a tree": lambda: linear_model.RANSACRegressor(
        tree(DecisionTreeRegressor), min_samples=40, max_trials=2, random_state=0
    ),
    "GradientBoostingRegressor from a line": lambda: make(
        "GradientBoostingRegressor", init=Ridge(), max_depth=6, min_samples_leaf=1
    ),
    "TransformedTargetRegressor of a line": lambda: TransformedTargetRegressor(
        Ridge(), func=np.log, inverse_func=np.exp
    ),
    "TransformedTargetRegressor of a tree": lambda: TransformedTargetRegressor(
        tree(DecisionTreeRegressor), func=np.log, inverse_func=np.exp
    ),
}


@built_once
def meta_regression(name):
    is_wide = name in ("MultiOutputRegressor", "RegressorChain")
    X, y = table(), outcome("two numbers" if is_wide else "number")
    case = regressor(model := META_REGRESSORS[name]().fit(X, y), X, y)
    if name == "GridSearchCV by absolute error":
        error = Scores("mean absolute error", lambda X: -mean_absolute_error(y, model.predict(X)))
        case = case.but(score=error)
    if name.startswith(("RFE", "RANSAC")):
        case = case.but(score=own_score(model, y))
    if name.split()[0] in ("Pipeline", "FrozenEstimator", *SEARCHES):
        return case.but(linear=case.default)
    if name == "BaggingRegressor of some columns":
        return case.but(trees=case.default, out_of_bag=True)
    if name.startswith("TransformedTarget"):
        case = with_inner_scale(case)
    elif not name.startswith("GradientBoosting"):
        case = case.but(raw=NO_MARGIN)
    has_gains = ("GradientBoostingRegressor from a line", "TransformedTargetRegressor of a tree")
    return case.but(impurity=name in has_gains)


@checks()
@pytest.mark.parametrize("name", META_REGRESSORS)
def test_regressors_made_of_others(name, check):
    check(meta_regression(name))


META_CLASSIFIERS = {
    "Pipeline": lambda: scaled(LogisticRegression()),
    "GridSearchCV": lambda: search("GridSearchCV", LogisticRegression()),
    "RFE": lambda: make("RFE", estimator=LogisticRegression(), n_features_to_select=2),
    "CalibratedClassifierCV": lambda: CalibratedClassifierCV(SVC(), cv=2),
    "OneVsRestClassifier": lambda: ALL["OneVsRestClassifier"](LogisticRegression()),
    "OneVsRestClassifier of trees": lambda: ALL["OneVsRestClassifier"](tree()),
    "OneVsOneClassifier": lambda: ALL["OneVsOneClassifier"](LogisticRegression()),
    "OutputCodeClassifier": lambda: make("OutputCodeClassifier", estimator=LogisticRegression()),
    "SelfTrainingClassifier": lambda: ALL["SelfTrainingClassifier"](LogisticRegression()),
    "StackingClassifier": lambda: ensemble.StackingClassifier(pair(SVC(), tree()), cv=2),
    "VotingClassifier": lambda: ensemble.VotingClassifier(pair(SVC(), tree())),
    "VotingClassifier, soft": lambda: ensemble.VotingClassifier(
        pair(LogisticRegression(), tree()), voting="soft"
    ),
    "BaggingClassifier of lines": lambda: make("BaggingClassifier", estimator=LogisticRegression()),
    "FixedThresholdClassifier": lambda: model_selection.FixedThresholdClassifier(
        LogisticRegression(), threshold=0.7, pos_label="no"
    ),
    "TunedThresholdClassifierCV": lambda: model_selection.TunedThresholdClassifierCV(
        tree(), cv=2, thresholds=5
    ),
}
META_TASKS = [
    (name, kind)
    for name in META_CLASSIFIERS
    for kind in ("no/yes", "three words")
    if kind == "no/yes" or "Threshold" not in name
]


@built_once
def meta_classification(name, kind):
    X, y = table(), outcome(kind)
    is_open = name in ("Pipeline", "GridSearchCV")
    model = META_CLASSIFIERS[name]().fit(X, y)
    case = classifier(model, X, y, "log-odds" if is_open and kind == "no/yes" else "margin")
    if (name, kind) in CERTAIN:
        case = case.but(raw=INFINITE_LOG_ODDS)
    return with_readers(case, "LogisticRegression") if is_open else case


@checks()
@pytest.mark.parametrize(("name", "kind"), META_TASKS)
def test_classifiers_made_of_others(name, kind, check):
    check(meta_classification(name, kind))


def pairwise():
    return SVC(kernel="linear", decision_function_shape="ovo")


PAIRWISE = {
    "SVC": pairwise,
    "Pipeline": lambda: scaled(pairwise()),
    "RFE": lambda: make("RFE", estimator=pairwise()),
    "BaggingClassifier": lambda: ensemble.BaggingClassifier(pairwise(), 2, random_state=0),
    "StackingClassifier": lambda: ensemble.StackingClassifier([("tree", tree())], pairwise(), cv=2),
}


@built_once
def one_against_one(name):
    X, y = table(), outcome("three words")
    case = classifier(PAIRWISE[name]().fit(X, y), X, y)
    if name == "BaggingClassifier":  # Its probabilities are shares of two votes.
        return case.but(raw=INFINITE_LOG_ODDS)
    refused = Refused("no probabilities", "function")
    return case.but(default=refused, raw=refused)


@checks(dependence, raw_dependence)
@pytest.mark.parametrize("name", PAIRWISE)
def test_margins_of_three_pairs_are_not_given_to_three_classes(name, check):
    check(one_against_one(name))


# Their classes_ is a list, with an array for each label.
LISTS = [
    "DecisionTreeClassifier",
    "ExtraTreesClassifier",
    "RandomForestClassifier",
    "KNeighborsClassifier",
    "RadiusNeighborsClassifier",
    "DummyClassifier",
    "MultiOutputClassifier",
    "ClassifierChain",
]
COLUMNS = ["MLPClassifier", "OneVsRestClassifier", "RidgeClassifier", "RidgeClassifierCV"]


@built_once
def several_labels(name, kind):
    X, y = table(), outcome(kind)
    model = ALL[name](LogisticRegression()) if needs_members(name) else make(name)
    model, labels = model.fit(X, y), tuple(range(y.shape[1]))
    score = accuracy(model.predict, y)
    if name in LISTS:
        refused = Refused("several targets", "function")
        return Case(model, X, y, refused, refused, score, impurity=name in TREES)
    default = NO_PROBABILITIES
    if hasattr(model, "predict_proba"):
        default = Gives(model.predict_proba, "probability", classes=labels)
    if hasattr(model, "decision_function"):
        raw = Gives(model.decision_function, "margin", classes=labels)
    else:
        raw = Gives(then(model.predict_proba, logit), "log-odds", classes=labels)
    return Case(model, X, y, default, raw, score, linear=raw if name in LINEAR else None)


@checks_of_forms("two labels", "three labels")
@pytest.mark.parametrize("name", LISTS + COLUMNS)
def test_classifiers_of_several_labels(name, form, check):
    check(several_labels(name, form))


CLUSTERERS = [name for name in names_of(ClusterMixin) if hasattr(ALL[name], "predict")]
MIXTURES = ["GaussianMixture", "BayesianGaussianMixture"]
DETECTORS = names_of(OutlierMixin)
DENSITIES = ["KernelDensity", "PCA", "FactorAnalysis", "BernoulliRBM"]


@built_once
def unsupervised(name):
    X = table()
    model, y = make(name).fit(X), outcome("0/1") * 2 - 1
    score = own_score(model, y) if hasattr(model, "score") else NO_DEFAULT_SCORE
    if name in MIXTURES:
        default = Gives(model.predict_proba, "probability", classes=(0, 1, 2))
        raw = Gives(then(model.predict_proba, logit), "log-odds", classes=(0, 1, 2))
        return Case(model, X, y, default, raw, score)
    if name in DETECTORS:
        raw = Gives(model.decision_function, "outlier score")
        return Case(model, X, y, Refused("outliers", 'response="raw"'), raw, score)
    if name in CLUSTERERS:
        refused = Refused("cluster numbers", "function")
        return Case(model, X, y, refused, refused, score)
    refused = Refused("predict", "function")
    return Case(model, X, y, refused, refused, score)


@checks()
@pytest.mark.parametrize("name", CLUSTERERS + MIXTURES + DETECTORS + DENSITIES + ["DBSCAN"])
def test_models_without_an_outcome(name, check):
    check(unsupervised(name))


@built_once
def scores_of_rows(name):
    case = unsupervised(name)
    method = case.model.transform if name == "KMeans" else case.model.score_samples
    gives = Gives(method, "prediction", classes=(0, 1, 2) if name == "KMeans" else None)
    return case.but(model=method, default=gives)


@checks(dependence)
@pytest.mark.parametrize("name", ["KMeans", *MIXTURES, *DETECTORS, *DENSITIES[:3]])
def test_a_method_that_scores_rows_can_be_passed_as_the_function(name, check):
    check(scores_of_rows(name))


def coded(last):
    encode = make_column_transformer((OneHotEncoder(), ["shop"]), remainder="passthrough")
    return make_pipeline(encode, last)


def native(kind=ensemble.HistGradientBoostingRegressor):
    return kind(max_iter=2, min_samples_leaf=5, categorical_features=[3])


NATIVE_CLASSIFIER = native(ensemble.HistGradientBoostingClassifier)
WRAPPERS = {
    "BaggingRegressor": (
        "number",
        lambda: make("BaggingRegressor", estimator=native(), n_estimators=2, oob_score=False),
    ),
    "AdaBoostRegressor": ("number", lambda: make("AdaBoostRegressor", estimator=native())),
    "VotingRegressor": ("number", lambda: ensemble.VotingRegressor(pair(Ridge(), coded(Ridge())))),
    "StackingRegressor": (
        "number",
        lambda: ensemble.StackingRegressor(pair(Ridge(), coded(Ridge())), cv=2),
    ),
    "TransformedTargetRegressor": ("number", lambda: TransformedTargetRegressor(coded(Ridge()))),
    "MultiOutputRegressor": ("two numbers", lambda: ALL["MultiOutputRegressor"](coded(Ridge()))),
    "RegressorChain": ("two numbers", lambda: ALL["RegressorChain"](native())),
    "CalibratedClassifierCV": (
        "no/yes",
        lambda: CalibratedClassifierCV(coded(LogisticRegression()), cv=2),
    ),
    "OneVsRestClassifier": (
        "0/1/2",
        lambda: ALL["OneVsRestClassifier"](coded(LogisticRegression())),
    ),
    "BaggingClassifier": (
        "no/yes",
        lambda: make(
            "BaggingClassifier", estimator=NATIVE_CLASSIFIER, n_estimators=2, oob_score=False
        ),
    ),
}


@built_once
def with_codes(name):
    kind, wrapper = WRAPPERS[name]
    X, y = table().assign(shop=shops()), outcome(kind)
    describe = regressor if "number" in kind else classifier
    return describe(wrapper().fit(X, y), X, y, categories=("shop",))


@checks(dependence)
@pytest.mark.parametrize("name", WRAPPERS)
def test_codes_that_a_member_takes_as_categories(name, check):
    check(with_codes(name))


def test_no_estimator_that_predicts_or_scores_rows_is_left_out():
    swept = {*REGRESSORS, *CLASSIFIERS, *META_REGRESSORS, *META_CLASSIFIERS, *LISTS, *COLUMNS}
    swept |= {*CLUSTERERS, *MIXTURES, *DETECTORS, *DENSITIES}
    methods = ("predict", "predict_proba", "decision_function", "score_samples")
    assert {name for name in ALL if any(hasattr(ALL[name], m) for m in methods)} <= swept


REFITTED = [
    *[(regression, name) for name in REGRESSORS if name.endswith("CV") and "MultiTask" not in name],
    *[(regression, name) for name in ("PoissonRegressor", "GradientBoostingRegressor", "SVR")],
    (regression, "Ridge", "two numbers"),
    *[(classification, name, "three words") for name in CLASSIFIERS if name.endswith(("CV", "C"))],
    *[(meta_regression, name) for name in ("GridSearchCV", "RFECV", "StackingRegressor")],
    *[(meta_classification, name, "no/yes") for name in ("Pipeline", "FixedThresholdClassifier")],
    *[(several_labels, name, "two labels") for name in ("ClassifierChain", "MLPClassifier")],
]


@pytest.mark.parametrize("recipe", REFITTED, ids=lambda recipe: "-".join(recipe[1:]))
def test_drop_column_importance_equals_refits_by_hand(recipe):
    build, *arguments = recipe
    assert_refits(build(*arguments))
