import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import xgboost
from scipy.special import logit
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import interp_lib as il
from interp_lib.models.tables import prepare
from tests.promises.zoo import QUIET_CATBOOST, SMALL_LIGHTGBM

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(90, 2)), columns=["a", "b"])
SCORE = X["a"] + RNG.normal(size=90)
THREE = np.array(["a", "b", "c"])[pd.qcut(SCORE, 3, labels=False)]


def outputs(model, target=None, response="probability"):
    predictor, table = prepare(model, X, target, response, None)
    return predictor.outputs(table.native())


def test_target_picks_the_class_and_the_result_names_it():
    binary = LogisticRegression().fit(X, SCORE > 0)
    np.testing.assert_allclose(outputs(binary, target=False), binary.predict_proba(X)[:, :1])
    assert il.partial_dependence(binary, X, "a", target=False).target is False
    assert il.partial_dependence(binary, X, "a").target is True
    three = LogisticRegression().fit(X, THREE)
    np.testing.assert_allclose(outputs(three, target="b"), three.predict_proba(X)[:, 1:2])
    assert il.partial_dependence(three, X, "a").classes == ("a", "b", "c")


@pytest.mark.parametrize("target", [0, 1])
@pytest.mark.parametrize(
    "fit",
    [
        LogisticRegression().fit,
        GaussianNB().fit,
        make_pipeline(StandardScaler(), xgboost.XGBClassifier(n_estimators=3)).fit,
        lightgbm.LGBMClassifier(n_estimators=3, **SMALL_LIGHTGBM).fit,
        catboost.CatBoostClassifier(iterations=3, **QUIET_CATBOOST).fit,
        catboost.CatBoost({"loss_function": "Logloss", "iterations": 3, **QUIET_CATBOOST}).fit,
        lambda X, y: xgboost.train({"objective": "binary:logistic"}, xgboost.DMatrix(X, y), 3),
        lambda X, y: smf.logit("y ~ a + b", X.assign(y=y)).fit(disp=0),
        lambda X, y: sm.GLM(y, sm.add_constant(X), sm.families.Binomial()).fit(),
    ],
)
def test_raw_is_the_log_odds_of_the_chosen_class(fit, target):
    model = fit(X, (SCORE > 0).astype(int))
    raw = outputs(model, response="raw", target=target)
    np.testing.assert_allclose(raw, logit(outputs(model, target=target)), atol=1e-5)
    assert il.partial_dependence(model, X, "a", response="raw").scale == "log-odds"


@pytest.mark.parametrize(
    "model",
    [
        HistGradientBoostingRegressor(loss="poisson", max_iter=3),
        lightgbm.LGBMRegressor(objective="poisson", n_estimators=3, **SMALL_LIGHTGBM),
        xgboost.XGBRegressor(objective="count:poisson", n_estimators=3),
        catboost.CatBoostRegressor(loss_function="Poisson", iterations=3, **QUIET_CATBOOST),
    ],
)
def test_raw_is_the_link_scale_of_a_boosted_regressor(model):
    model.fit(X, np.exp(SCORE))
    np.testing.assert_allclose(outputs(model)[:, 0], model.predict(X))
    np.testing.assert_allclose(np.exp(outputs(model, response="raw")), outputs(model), rtol=1e-5)


def test_multinomial_statsmodels_results_keep_their_labels():
    model = sm.MNLogit(pd.Series(THREE), sm.add_constant(X)).fit(disp=0)
    np.testing.assert_allclose(outputs(model, target="c")[:, 0], model.predict()[:, 2])


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (SVC().fit(X, SCORE > 0), {}, 'no probabilities. Pass response="raw"'),
        (SVC(decision_function_shape="ovo").fit(X, THREE), {"response": "raw"}, "no probabilit"),
        (RandomForestClassifier(2).fit(X, SCORE > 0), {"response": "raw"}, "exactly 0 or 1"),
        (RandomForestClassifier(2).fit(X, X > 0), {}, "several targets"),
        (LogisticRegression().fit(X, THREE), {"target": "d"}, "'a', 'b', 'c'; got 'd'"),
        (LinearRegression().fit(X, SCORE), {"target": "a"}, "no classes"),
        (LinearRegression().fit(X, X), {"target": 2}, "2 output"),
        (LinearRegression().fit(X, SCORE), {"response": "logit"}, "'probability', 'raw'"),
        (lambda X: ["yes"] * len(X), {}, "must return numbers"),
        (lambda X: np.ones(3), {}, "for each of 90 rows"),
        (LinearRegression, {}, "fitted instance"),
        ("a model", {}, "got str"),
    ],
)
def test_where_there_is_no_right_answer_the_error_says_why(model, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        outputs(model, **options)
