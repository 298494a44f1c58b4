"""Every objective of LightGBM, XGBoost and CatBoost, as an estimator and as a bare booster."""

from functools import partial

import catboost
import lightgbm as lgb
import numpy as np
import pytest
import xgboost as xgb
from scipy.special import expit, softmax
from sklearn.ensemble import BaggingRegressor, VotingRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import interp_lib as il
from tests.sweep.checks import (
    MAIN,
    N_ROWS,
    NO_DEFAULT_SCORE,
    NO_PROBABILITIES,
    Case,
    Gives,
    Refused,
    accuracy,
    assert_refits,
    assert_refused,
    brier,
    built_once,
    checks,
    checks_of_forms,
    importance,
    of_classes,
    outcome,
    own_score,
    r2,
    shops,
    table,
    then,
)

THREE_OUTPUTS = Refused("3 output", "column of y for each")
NEEDS_GROUPS = Refused("group|rank|Rank", "permutation_importance|scoring")
QUERIES = np.arange(N_ROWS) // 10


def of_numbers(model, y, predict, margin, scale, raw_scale=None, score=None):
    """Without `raw_scale`, `predict` is the sum of the trees. Only estimates of y get an R²."""
    shape = np.shape(predict(table()))
    outputs = tuple(range(shape[1])) if len(shape) == 2 else None
    default = Gives(predict, scale, classes=outputs)
    raw = Gives(margin, raw_scale or scale, classes=outputs)
    is_estimate = scale in ("prediction", "probability")
    score = score or (r2(predict, y) if is_estimate else NO_DEFAULT_SCORE)
    return Case(model, table(), y, default, raw, score, trees=raw)


def of_labels(model, y, probability, margin, raw_scale, labels=None):
    """Without `labels`, the model predicts the likeliest class."""
    classes = np.unique(y).tolist()

    def likeliest(p):
        p = p.reshape(len(p), -1)
        return np.array(classes)[p.argmax(axis=1) if len(classes) > 2 else 1 * (p[:, -1] > 0.5)]

    default = of_classes(probability, "probability", classes) if probability else NO_PROBABILITIES
    raw = of_classes(margin, raw_scale, classes)
    labels = labels or then(probability, likeliest)
    score = brier(probability, labels, y) if probability else accuracy(labels, y)
    return Case(model, table(), y, default, raw, score, trees=raw)


def squared_error(y, margin):
    return margin - y, np.ones(len(y))


def log_loss(y, margin):
    return expit(margin) - y, expit(margin) * expit(-margin)


def for_dataset(loss):
    return lambda margin, data: loss(data.get_label(), margin)


# The outcome, the labels of predict and of the raw score, and any settings beside the objective.
LIGHTGBM = {
    **dict.fromkeys(
        ["regression", "regression_l1", "huber", "fair", "quantile", "mape"],
        ("number", "prediction", None, {}),
    ),
    **dict.fromkeys(["poisson", "gamma", "tweedie"], ("number", "prediction", "link", {})),
    "regression, square root": ("number", "prediction", "link", {"reg_sqrt": True}),
    "regression, dart": ("number", "prediction", None, {"boosting_type": "dart"}),
    "regression, linear leaves": ("number", "prediction", None, {"linear_tree": True}),
    "regression, forest": (
        "number", "prediction", None, {"boosting_type": "rf", "subsample": 0.8, "subsample_freq": 1}
    ),
    "cross_entropy": ("share", "probability", "log-odds", {}),
    # Its predict gives -log(1 - p), which is no estimate of y.
    "cross_entropy_lambda": ("share", "output", "link", {}),
    **dict.fromkeys(["lambdarank", "rank_xendcg"], ("0/1/2", "ranking score", None, {})),
    "custom": ("number", "output", None, {}),
    "binary": ("no/yes", "classes", "log-odds", {}),
    "binary, steeper": ("no/yes", "classes", "margin", {"sigmoid": 2.0}),
    "binary, in a regressor": ("0/1", "probability", "log-odds", {}),
    "cross_entropy, in a classifier": ("no/yes", "classes", "log-odds", {}),
    "multiclass": ("three words", "classes", "margin", {"num_class": 3}),
    "multiclassova": ("three words", "classes", "margin", {"num_class": 3}),
}  # fmt: skip
LIGHTGBM_SMALL = {"num_leaves": 3, "min_child_samples": 5, "verbose": -1, "n_jobs": 1}


@built_once
def lightgbm(name, form):
    kind, scale, raw_scale, settings = LIGHTGBM[name]
    X, y, objective = table(), outcome(kind), name.partition(",")[0]
    settings = settings | LIGHTGBM_SMALL | {"objective": objective, "learning_rate": 0.5}
    groups = {"group": np.bincount(QUERIES)} if scale == "ranking score" else {}
    if name == "custom":
        settings["objective"] = for_dataset(squared_error) if form == "bare" else squared_error
    if form == "bare":
        y = y.astype("category").cat.codes if scale == "classes" else y
        model = lgb.train(settings, lgb.Dataset(X, y, **groups), 3)
    else:
        kinds = {"classes": lgb.LGBMClassifier, "ranking score": lgb.LGBMRanker}
        model = kinds.get(scale, lgb.LGBMRegressor)(n_estimators=3, **settings).fit(X, y, **groups)
    margin = model.predict if "forest" in name else partial(model.predict, raw_score=True)
    if scale == "classes" and form == "bare":
        return of_labels(model, y, model.predict, margin, raw_scale)
    if scale == "classes":
        return of_labels(model, y, model.predict_proba, margin, raw_scale, model.predict)
    score = r2(model.predict, y) if (name, form) == ("custom", "estimator") else None
    case = of_numbers(model, y, model.predict, margin, scale, raw_scale, score)
    case = case.but(has_link=name != "cross_entropy_lambda")
    return case.but(trees=None, impurity=True) if "linear" in name else case


@checks_of_forms("estimator", "bare")
@pytest.mark.parametrize("name", [name for name in LIGHTGBM if ", in a" not in name])
def test_lightgbm(name, form, check):
    check(lightgbm(name, form))


XGBOOST_VERSION = tuple(map(int, xgb.__version__.split(".")[:2]))
SEVERAL_QUANTILES = {"quantile_alpha": [0.2, 0.5, 0.8]}
XGBOOST = {
    **dict.fromkeys(
        ["reg:squarederror", "reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror"],
        ("number", "prediction", None, {"min_child_weight": 0, "reg_lambda": 0, "base_score": 5}),
    ),
    "reg:quantileerror": ("number", "prediction", None, {"quantile_alpha": 0.7}),
    "reg:quantileerror, three": (
        "number", "prediction", "margin" if XGBOOST_VERSION >= (3, 4) else None, SEVERAL_QUANTILES
    ),
    "reg:expectileerror": ("number", "prediction", None, {"expectile_alpha": 0.7}),
    "reg:squarederror, two outputs": ("two numbers", "prediction", None, {}),
    "reg:squarederror, vector leaves": (
        "two numbers", "prediction", None, {"multi_strategy": "multi_output_tree"}
    ),
    "reg:squarederror, dart": ("number", "prediction", None, {"booster": "dart", "rate_drop": 0.5}),
    "reg:squarederror, forest": ("number", "prediction", None, {"num_parallel_tree": 2}),
    "reg:squarederror, linear": ("number", "prediction", None, {"booster": "gblinear"}),
    **dict.fromkeys(
        ["count:poisson", "reg:gamma", "reg:tweedie"], ("number", "prediction", "link", {})
    ),
    "reg:logistic": ("share", "probability", "log-odds", {}),
    "survival:cox": ("number", "hazard ratio", "log hazard ratio", {}),
    "survival:aft": ("number", "prediction", "link", {}),
    **dict.fromkeys(["rank:pairwise", "rank:ndcg", "rank:map"], ("0/1", "ranking score", None, {})),
    "binary:logistic": ("0/1", "classes", "log-odds", {}),
    "binary:logistic, in a regressor": ("0/1", "probability", "log-odds", {}),
    "reg:logistic, in a classifier": ("0/1", "classes", "log-odds", {}),
    "binary:logistic, two labels": ("two labels", "labels", "log-odds", {}),
    "binary:logitraw": ("0/1", "classes", "log-odds", {}),
    "binary:hinge": ("0/1", "classes", "margin", {}),
    "multi:softprob": ("0/1/2", "classes", "margin", {"num_class": 3}),
    "multi:softmax": ("0/1/2", "classes", "margin", {"num_class": 3}),
    "multi:softprob, two classes": ("0/1", "classes", "margin", {"num_class": 2}),
}  # fmt: skip


def fit_xgboost(name, form, X, y):
    """The model, and its own `predict` as a function of a table."""
    _, scale, _, settings = XGBOOST[name]
    settings = {"objective": name.partition(",")[0], "max_depth": 2, "n_jobs": 1} | settings
    known = {"qid": QUERIES} if scale == "ranking score" else {}
    if form == "estimator":
        kinds = dict.fromkeys(["classes", "labels"], xgb.XGBClassifier)
        kind = xgb.XGBRanker if known else kinds.get(scale, xgb.XGBRegressor)
        model = kind(n_estimators=3, **settings).fit(X, y, **known)
        return model, model.predict
    if name == "survival:aft":
        known = {"label_lower_bound": y, "label_upper_bound": y.where(X["c"] > 1, np.inf)}
    model = xgb.train(settings, xgb.DMatrix(X, y, **known), 3)
    return model, lambda X, **options: model.predict(xgb.DMatrix(X), **options)


@built_once
def xgboost(name, form):
    kind, scale, raw_scale, _ = XGBOOST[name]
    if name == "reg:expectileerror" and XGBOOST_VERSION < (3, 3):
        pytest.skip("This XGBoost has no expectiles.")
    X, y = table(), outcome(kind)
    model, predict = fit_xgboost(name, form, X, y)
    margin, is_bare = partial(predict, output_margin=True), form == "bare"
    probability = predict if is_bare else getattr(model, "predict_proba", None)
    if scale == "classes":
        labels = None if is_bare and name not in ("binary:hinge", "multi:softmax") else predict
        if name.endswith("two classes"):  # The estimator's predict gives two columns.
            labels = None
        probability = {
            "binary:logitraw": then(margin, expit),
            "binary:hinge": None,
            "multi:softmax": then(margin, partial(softmax, axis=1)),
        }.get(name, probability)
        case = of_labels(model, y, probability, margin, raw_scale, labels)
    elif scale == "labels":
        score = NO_DEFAULT_SCORE if is_bare else accuracy(predict, y)
        case = of_numbers(model, y, probability, margin, "probability", raw_scale, score)
    else:
        score = {
            "survival:aft": NO_DEFAULT_SCORE,
            "reg:quantileerror, three": THREE_OUTPUTS,
        }.get(name)
        case = of_numbers(model, y, predict, margin, scale, raw_scale, score)
    case = case.but(has_own_score=not name.endswith("two classes"))
    case = case.but(tolerance=1e-5, has_link=name != "binary:hinge")
    return case.but(trees=None) if name.endswith("linear") else case


@checks_of_forms("estimator", "bare")
@pytest.mark.parametrize(
    "name", [name for name in XGBOOST if ", in a" not in name and name != "survival:aft"]
)
def test_xgboost(name, form, check):
    check(xgboost(name, form))


@checks()
def test_xgboost_survival_times_which_only_a_bare_booster_takes(check):
    check(xgboost("survival:aft", "bare"))


@checks(*MAIN)
@pytest.mark.parametrize(
    ("build", "name"),
    [
        *[(lightgbm, name) for name in LIGHTGBM if ", in a" in name],
        *[(xgboost, name) for name in XGBOOST if ", in a" in name],
    ],
)
def test_an_objective_in_the_other_kind_of_estimator(build, name, check):
    check(build(name, "estimator"))


@built_once
def custom_classifier(library):
    """LightGBM then gives only margins. XGBoost still applies the logistic function."""
    X, y = table(), outcome("0/1")
    if library == "lightgbm":
        model = lgb.LGBMClassifier(n_estimators=3, objective=log_loss, **LIGHTGBM_SMALL).fit(X, y)
        raw = Gives(partial(model.predict, raw_score=True), "margin", target=1)
        return Case(model, X, y, NO_PROBABILITIES, raw, Refused("needs labels", "scoring"), raw)
    model = xgb.XGBClassifier(n_estimators=3, objective=log_loss, n_jobs=1).fit(X, y)
    margin = partial(model.predict, output_margin=True)
    return of_labels(model, y, model.predict_proba, margin, "log-odds", model.predict).but(
        tolerance=1e-5
    )


@checks()
@pytest.mark.parametrize("library", ["lightgbm", "xgboost"])
def test_classifiers_with_a_custom_objective(library, check):
    check(custom_classifier(library))


RANKINGS = [
    "YetiRank",
    "YetiRankPairwise",
    "PairLogit",
    "PairLogitPairwise",
    "QueryRMSE",
    "QuerySoftMax",
    "LambdaMart",
    "StochasticFilter",
    "StochasticRank:metric=NDCG",
    "GroupQuantile",
]
# The outcome, and the labels of the estimator's predict and of the raw formula.
CATBOOST = {
    **dict.fromkeys(
        [
            "RMSE",
            "MAE",
            "MAPE",
            "Quantile",
            "Expectile:alpha=0.7",
            "Lq:q=3",
            "Huber:delta=1",
            "LogCosh",
        ],
        ("share", "prediction", None),
    ),
    "MultiQuantile:alpha=0.2,0.5,0.8": ("number", "prediction", None),
    **dict.fromkeys(
        ["MultiRMSE", "MultiRMSEWithMissingValues"], ("two numbers", "prediction", None)
    ),
    **dict.fromkeys(["Poisson", "Tweedie:variance_power=1.5"], ("count", "prediction", "link")),
    "LogLinQuantile": ("count", "link", None),
    "RMSEWithUncertainty": ("number", "output", "link"),
    "Cox": ("number", "log hazard ratio", None),
    "SurvivalAft": ("share", "link", None),
    **dict.fromkeys(RANKINGS, ("0/1", "ranking score", None)),
    "Logloss": ("no/yes", "classes", "log-odds"),
    "CrossEntropy": ("0/1", "classes", "log-odds"),
    "Focal:focal_alpha=0.5;focal_gamma=2": ("0/1", "classes", "log-odds"),
    "MultiClass": ("three words", "classes", "margin"),
    "MultiClassOneVsAll": ("three words", "classes", "margin"),
    **dict.fromkeys(["MultiLogloss", "MultiCrossEntropy"], ("two labels", "labels", "log-odds")),
}
CATBOOST_SMALL = {
    "iterations": 3,
    "depth": 2,
    "random_strength": 0,
    "l2_leaf_reg": 0.01,
    "learning_rate": 0.3,
    "thread_count": 1,
    "verbose": False,
    "allow_writing_files": False,
}


@built_once
def cat(loss, form):
    kind, scale, raw_scale = CATBOOST[loss]
    X, y, settings = table(), outcome(kind), CATBOOST_SMALL | {"loss_function": loss}
    kinds = dict.fromkeys(["classes", "labels"], catboost.CatBoostClassifier)
    groups, is_bare = {"group_id": QUERIES} if loss in RANKINGS else {}, form == "bare"
    wrapper = catboost.CatBoostRanker if groups else kinds.get(scale, catboost.CatBoostRegressor)
    model = catboost.CatBoost(settings) if is_bare else wrapper(**settings)
    model.fit(X, np.column_stack([y, y + 1]) if loss == "SurvivalAft" else y, **groups)
    margin = partial(catboost.CatBoost.predict, model, prediction_type="RawFormulaVal")
    probability = partial(catboost.CatBoost.predict, model, prediction_type="Probability")
    probability = getattr(model, "predict_proba", probability)
    if scale == "classes":
        return of_labels(
            model, y, probability, margin, raw_scale, None if is_bare else model.predict
        )
    if scale == "labels":
        score = NO_DEFAULT_SCORE if is_bare else accuracy(model.predict, y)
        case = of_numbers(model, y, probability, margin, "probability", raw_scale, score)
        return case.but(has_own_score=False)
    if is_bare and raw_scale:  # Its predict gives the raw formula.
        scale = raw_scale = "output" if scale == "output" else raw_scale
    score = THREE_OUTPUTS if "MultiQuantile" in loss else None
    if kind == "two numbers" and not is_bare:  # Its score pools the outputs, and R² does not.
        score = own_score(model, y)
    case = of_numbers(model, y, model.predict, margin, scale, raw_scale, score)
    return case.but(has_link=is_bare or loss != "RMSEWithUncertainty")


@checks_of_forms("estimator", "bare")
@pytest.mark.parametrize("loss", CATBOOST)
def test_catboost(loss, form, check):
    check(cat(loss, form))


HAZARD_WRAPPERS = {
    "Pipeline": lambda cox: make_pipeline(StandardScaler(), cox),
    "BaggingRegressor": lambda cox: BaggingRegressor(cox, 2, random_state=0),
    "VotingRegressor": lambda cox: VotingRegressor([("cox", cox)]),
}


@built_once
def wrapped_hazard(name):
    X, y = table(), outcome("number")
    cox = xgb.XGBRegressor(objective="survival:cox", n_estimators=2, n_jobs=1)
    model = HAZARD_WRAPPERS[name](cox).fit(X, y)
    gives = Gives(model.predict, "hazard ratio")
    return Case(model, X, y, gives, gives, NO_DEFAULT_SCORE, tolerance=1e-5)


@checks(importance)
@pytest.mark.parametrize("name", HAZARD_WRAPPERS)
def test_a_hazard_ratio_gets_no_r2_inside_a_wrapper(name, check):
    check(wrapped_hazard(name))


@built_once
def with_codes(library, form):
    X = table().assign(shop=shops())
    y = outcome("number") + 3 * X["shop"].isin([117, 408])
    if library == "lightgbm":
        settings = LIGHTGBM_SMALL | {"min_data_per_group": 2, "cat_smooth": 1}
        model = lgb.LGBMRegressor(n_estimators=3, **settings).fit(
            X, y, categorical_feature=["shop"]
        )
        model = model.booster_ if form == "bare" else model
        predict = model.predict
    elif library == "xgboost":
        settings = {"feature_types": ["q", "q", "q", "c"], "enable_categorical": True}
        X["shop"] = X["shop"].astype("category")
        model = xgb.XGBRegressor(n_estimators=3, n_jobs=1, **settings).fit(X, y)
        predict, model = model.predict, model.get_booster() if form == "bare" else model
    else:
        size = 10 if library == "catboost, one-hot" else 2
        settings = CATBOOST_SMALL | {"cat_features": ("shop",), "one_hot_max_size": size}
        is_bare = form == "bare"
        model = catboost.CatBoost(settings) if is_bare else catboost.CatBoostRegressor(**settings)
        predict = model.fit(X, y).predict
    gives = Gives(predict, "prediction")
    trees = None if library == "catboost, target statistics" else gives
    facts = {"impurity": True, "categories": ("shop",), "tolerance": 1e-5}
    return Case(model, X, y, gives, gives, r2(predict, y), trees, **facts)


@checks_of_forms("estimator", "bare")
@pytest.mark.parametrize(
    "library", ["lightgbm", "xgboost", "catboost, one-hot", "catboost, target statistics"]
)
def test_integer_codes_as_categories(library, form, check):
    check(with_codes(library, form))


@pytest.mark.parametrize(
    ("build", "name"),
    [
        *[(lightgbm, name) for name in ("regression", "poisson", "binary", "multiclass")],
        *[(xgboost, name) for name in ("count:poisson", "binary:logitraw", "multi:softmax")],
        *[(xgboost, name) for name in ("binary:hinge", "binary:logistic, two labels")],
        *[(cat, name) for name in ("RMSE", "Poisson", "MultiRMSE", "Logloss", "MultiClass")],
    ],
)
def test_drop_column_importance_equals_refits_by_hand(build, name):
    def probability(model, X):
        if name == "binary:logitraw":  # Its predict_proba gives margins.
            return expit(model.predict(X, output_margin=True))
        return model.predict_proba(X)

    assert_refits(build(name, "estimator"), probability=probability)


@pytest.mark.parametrize(
    ("build", "name", "form", "refused"),
    [
        (lightgbm, "regression", "bare", Refused("fit", "permutation_importance")),
        (xgboost, "reg:squarederror", "bare", Refused("fit", "permutation_importance")),
        (cat, "RMSE", "bare", Refused("fit", "permutation_importance")),
        (xgboost, "survival:cox", "estimator", NO_DEFAULT_SCORE),
        (cat, "Cox", "estimator", NO_DEFAULT_SCORE),
        (lightgbm, "lambdarank", "estimator", NEEDS_GROUPS),
        (xgboost, "rank:ndcg", "estimator", NEEDS_GROUPS),
        (cat, "YetiRank", "estimator", NEEDS_GROUPS),
    ],
)
def test_drop_column_importance_refuses_what_it_cannot_refit_or_score(build, name, form, refused):
    case = build(name, form)
    assert_refused(refused, partial(il.drop_column_importance, case.model, case.X, case.y, cv=2))
