"""A class or a scale is never guessed."""

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import xgboost as xgb
from catboost import CatBoostClassifier, CatBoostRegressor
from scipy.special import expit, logit
from sklearn import ensemble, linear_model
from sklearn.calibration import CalibratedClassifierCV
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier, LocalOutlierFactor
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, OneClassSVM

import interp_lib as il
from tests import plain

X, Y = plain.table()
IS_HIGH = Y + 3 * np.random.default_rng(1).logistic(size=len(Y)) > 0
COUNTS = np.random.default_rng(1).poisson(np.exp(Y / 6 + 1))
BINOMIAL = sm.families.Binomial()
TEXT = np.where(IS_HIGH, "high", "low")

# The formula's left side, its column, and the label of the rows where `a` tends to be high.
OUTCOMES = {
    "text, first level": ("y", TEXT, "high"),
    "text, second level": ("y", np.where(IS_HIGH, "won", "lost"), "won"),
    "text with brackets": ("y", np.where(IS_HIGH, "[5, 9]", "[0, 5)"), "[5, 9]"),
    "categories in their own order": ("y", pd.Categorical(TEXT, ["low", "high"]), "high"),
    "booleans": ("y", IS_HIGH, True),
    "zeros and ones": ("y", 1 * IS_HIGH, 1),
    "numbers as categories": ("C(y)", 5 + 2 * IS_HIGH, 7),
    "a category of numbers": ("y", pd.Categorical(1 * IS_HIGH), 1),
    "a comparison": ("I(y == 'high')", TEXT, True),
    "a comparison of numbers": ("I(y > 5)", 5 + 2 * IS_HIGH, True),
    "a quoted name": ("Q('y')", TEXT, "high"),
}


@pytest.mark.parametrize("name", OUTCOMES)
def test_a_binomial_formula_explains_the_class_that_it_names(name):
    left, outcome, label = OUTCOMES[name]
    model = smf.glm(f"{left} ~ a + b", X.assign(y=outcome), family=BINOMIAL).fit()
    twin = smf.logit("y ~ a + b", X.assign(y=1 * IS_HIGH)).fit(disp=0)
    plain.check_dependence(model, twin.predict, X, tolerance=1e-6, target=label)
    log_odds = lambda X: logit(twin.predict(X))  # noqa: E731
    plain.check_dependence(model, log_odds, X, tolerance=1e-6, target=label, response="raw")
    default, summary = il.ice(model, X, "a", grid=2), il.linear_summary(model, X)
    assert (np.diff(default.mean)[0] > 0) == (default.target == label)
    assert (summary.table["weight"]["a"] > 0) == (summary.target == label)


@pytest.mark.parametrize("name", ["text, first level", "text, second level", "booleans"])
def test_a_binomial_formula_is_scored_against_its_own_labels(name):
    outcome = OUTCOMES[name][1]
    model = smf.glm("y ~ a + b", X.assign(y=outcome), family=BINOMIAL).fit()
    twin = smf.logit("y ~ a + b", X.assign(y=1 * IS_HIGH)).fit(disp=0)
    accuracy = lambda X: np.mean((twin.predict(X) > 0.5) == IS_HIGH)  # noqa: E731
    plain.check_permutation(model, accuracy, X, outcome, scoring="accuracy")
    plain.check_permutation(model, lambda X: -np.mean((twin.predict(X) - IS_HIGH) ** 2), X, outcome)
    assert il.permutation_importance(model, X, outcome, scoring="roc_auc").baseline > 0.65


def test_successes_and_failures_give_the_chance_of_success():
    data = X.assign(won=COUNTS, lost=3)
    model = smf.glm("won + lost ~ a + b", data, family=BINOMIAL).fit()
    plain.check_dependence(model, model.predict, X)


def logistic_loss(y, margin):
    return expit(margin) - y, expit(margin) * expit(-margin)


def light(**settings):
    return lgb.LGBMClassifier(n_estimators=5, **plain.LIGHTGBM, **settings)


def extreme(**settings):
    return xgb.XGBClassifier(n_estimators=5, n_jobs=1, **settings)


@pytest.mark.parametrize(
    "model",
    [
        light(),
        light(sigmoid=0.4),
        light(objective="cross_entropy"),
        light(boosting_type="rf", subsample=0.5, subsample_freq=1),
        extreme(),
        extreme(objective=logistic_loss),
        CatBoostClassifier(5, **plain.CATBOOST),
        CatBoostClassifier(5, loss_function="MultiClass", **plain.CATBOOST),
        CatBoostClassifier(5, loss_function="MultiClassOneVsAll", **plain.CATBOOST),
        ensemble.GradientBoostingClassifier(n_estimators=5, loss="exponential"),
        ensemble.AdaBoostClassifier(n_estimators=5),
        ensemble.BaggingClassifier(linear_model.LogisticRegression(), 3, random_state=0),
        linear_model.SGDClassifier(loss="modified_huber", random_state=0),
        FixedThresholdClassifier(linear_model.LogisticRegression(), threshold=0.8),
        CalibratedClassifierCV(SVC(), cv=2),
    ],
    ids=lambda model: type(model).__name__,
)
def test_what_is_called_log_odds_is_the_logit_of_the_probability(model):
    plain.fitted(model, X, 1 * IS_HIGH)
    for target in [0, 1]:
        options = {"grid": 3, "target": target}
        chance = plain.check_ice(
            model, lambda X, k=target: model.predict_proba(X)[:, k], X, tolerance=1e-6, **options
        )
        raw = il.ice(model, X, "a", response="raw", **options)
        assert raw.scale in ("log-odds", "margin")
        assert np.diff(raw.mean).sum() * np.diff(chance.mean).sum() > 0
        if raw.scale == "log-odds":
            plain.close(expit(raw.values), chance.values, 1e-6)


@pytest.mark.parametrize(
    "model",
    [
        light(objective=logistic_loss),
        light(objective="regression"),
        extreme(objective="binary:hinge"),
    ],
    ids=["custom", "regression", "hinge"],
)
def test_an_objective_without_probabilities_gives_only_a_margin(model):
    plain.fitted(model, X, 1 * IS_HIGH)
    with pytest.raises(ValueError, match='response="raw"'):
        il.partial_dependence(model, X, "a")
    keyword = "raw_score" if isinstance(model, lgb.LGBMModel) else "output_margin"
    margin = lambda X: model.predict(X, **{keyword: True})  # noqa: E731
    assert plain.check_ice(model, margin, X, tolerance=1e-6, response="raw").scale == "margin"


@pytest.mark.parametrize(
    "model",
    [
        linear_model.GammaRegressor(),
        linear_model.TweedieRegressor(power=1.5),
        linear_model.TweedieRegressor(power=0, link="log"),
        make_pipeline(StandardScaler(), linear_model.PoissonRegressor()),
        ensemble.HistGradientBoostingRegressor(loss="gamma", max_iter=5),
        CatBoostRegressor(5, loss_function="Poisson", **plain.CATBOOST),
    ],
    ids=lambda model: type(model).__name__,
)
def test_raw_is_the_logarithm_under_a_log_link(model):
    model.fit(X, COUNTS + 1)
    assert plain.check_ice(model, model.predict, X, tolerance=1e-6).scale == "prediction"
    logarithm = lambda X: np.log(model.predict(X))  # noqa: E731
    assert plain.check_ice(model, logarithm, X, tolerance=1e-6, response="raw").scale == "link"


@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestRegressor(3, criterion="poisson", random_state=0),
        linear_model.TweedieRegressor(power=0),
    ],
    ids=["a Poisson forest", "a normal GLM"],
)
def test_raw_is_the_prediction_where_there_is_no_link(model):
    model.fit(X, COUNTS)
    assert plain.check_ice(model, model.predict, X, response="raw").scale == "prediction"


@pytest.mark.parametrize(
    "model",
    [
        OneClassSVM(),
        LocalOutlierFactor(novelty=True),
        make_pipeline(StandardScaler(), ensemble.IsolationForest(n_estimators=5, random_state=0)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_outlier_flags_are_neither_averaged_nor_scored_as_numbers(model):
    rows = X.to_numpy()
    model.fit(rows)
    with pytest.raises(ValueError, match='response="raw"'):
        il.partial_dependence(model, rows, 0)
    result = plain.check_ice(model, model.decision_function, rows, 0, response="raw")
    assert result.scale == "outlier score"
    for scoring in [None, "r2"]:
        with pytest.raises(ValueError, match="scoring"):
            il.permutation_importance(model, rows, Y, scoring=scoring)


def test_cluster_numbers_are_not_averaged():
    with pytest.raises(ValueError, match="cluster.*function"):
        il.partial_dependence(make_pipeline(KMeans(3, random_state=0)).fit(X), X, "a")
    mixture = GaussianMixture(3, random_state=0).fit(X)
    plain.check_dependence(mixture, mixture.predict_proba, X)


@pytest.mark.parametrize(
    "model",
    [
        extreme(),
        CatBoostClassifier(5, loss_function="MultiLogloss", **plain.CATBOOST),
        MLPClassifier([3], max_iter=5, random_state=0),
        ClassifierChain(linear_model.LogisticRegression()),
        MultiOutputClassifier(linear_model.LogisticRegression()),
        KNeighborsClassifier(),
        ensemble.RandomForestClassifier(3, random_state=0),
    ],
    ids=lambda model: type(model).__name__,
)
def test_two_targets_are_both_shown_or_refused_with_a_remedy(model):
    plain.fitted(model, X, 1 * (X[["a", "b"]] > 0).to_numpy())
    if np.ndim(getattr(model, "classes_", [0])[0]):
        with pytest.raises(ValueError, match="several targets.*function"):
            il.partial_dependence(model, X, "a")
    else:
        result = plain.check_dependence(model, model.predict_proba, X, tolerance=1e-6)
        assert "class" not in result.table


YEARS = np.random.default_rng(2).uniform(5, 30, len(X))
CLAIMS = np.random.default_rng(2).poisson(YEARS * np.exp(Y / 6 - 1))
DATA, DESIGN, POISSON = X.assign(n=CLAIMS), sm.add_constant(X), sm.families.Poisson()
RATE_MODELS = {
    "GLM": lambda **term: sm.GLM(CLAIMS, DESIGN, POISSON, **term).fit(),
    "GLM formula": lambda **term: smf.glm("n ~ a + b + c", DATA, family=POISSON, **term).fit(),
    "Poisson": lambda **term: smf.poisson("n ~ a + b + c", DATA, **term).fit(disp=0),
    "GEE": lambda **term: sm.GEE(
        CLAIMS, DESIGN, np.arange(len(X)) // 4, family=POISSON, **term
    ).fit(),
    "penalised": lambda **term: sm.GLM(CLAIMS, DESIGN, POISSON, **term).fit_regularized(alpha=0.01),
}


@pytest.mark.parametrize("term", [{"exposure": YEARS}, {"offset": np.log(YEARS)}], ids="".join)
@pytest.mark.parametrize("name", RATE_MODELS)
def test_effects_are_per_unit_of_a_recorded_exposure_and_say_so(name, term):
    model = RATE_MODELS[name](**term)
    intercept, *weights = model.params
    rate = lambda X: np.exp(intercept + X.to_numpy() @ weights)  # noqa: E731
    results = [
        plain.check_dependence(model, rate, X),
        plain.check_ice(model, rate, X),
        il.ale(model, X, "a"),
        il.main_effects(model, X, grid=2),
        il.interaction_strength(model, X[:9]),
    ]
    assert all("exposure" in result.describe() for result in results)
    for scoring in [None, "neg_mean_poisson_deviance"]:
        with pytest.raises(ValueError, match="exposure"):
            il.permutation_importance(model, X, CLAIMS, scoring=scoring)


def test_the_remedy_for_an_exposure_scores_the_fitted_values():
    model = RATE_MODELS["GLM formula"](exposure=YEARS)
    remedy = lambda X: model.predict(X, exposure=X["years"])  # noqa: E731
    result = il.permutation_importance(remedy, X.assign(years=YEARS), CLAIMS, n_repeats=1)
    plain.close(result.baseline, plain.r2_of(lambda _: model.fittedvalues, CLAIMS)(X))


def test_a_bound_predict_does_not_drop_the_exposure_in_silence():
    model = RATE_MODELS["GLM formula"](exposure=YEARS)
    with pytest.raises(ValueError, match="exposure"):
        il.permutation_importance(model.predict, X, CLAIMS)


def test_the_offset_of_a_logit_is_named():
    model = sm.Logit(1 * IS_HIGH, DESIGN, offset=YEARS / 10).fit(disp=0)
    assert "offset" in il.partial_dependence(model, X, "a").describe()
    with pytest.raises(ValueError, match="offset"):
        il.permutation_importance(model, X, 1 * IS_HIGH)


def test_a_row_of_a_rate_model_is_explained_per_unit_of_exposure():
    model = RATE_MODELS["GLM formula"](exposure=YEARS)
    assert "exposure" in repr(il.linear_summary(model, X).explain(X.iloc[0]))


def test_an_offset_of_zeros_is_no_offset():
    model = RATE_MODELS["GLM formula"](offset=np.zeros(len(X)))
    plain.check_permutation(model, plain.r2_of(model.predict, CLAIMS), X, CLAIMS)
