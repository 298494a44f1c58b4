"""Every model family of statsmodels, fitted with a formula and without one."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import logit
from statsmodels.genmod.qif import QIF
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.miscmodels.tmodel import TLinearModel
from statsmodels.othermod.betareg import BetaModel
from statsmodels.regression.rolling import RollingOLS
from statsmodels.sandbox.regression.gmm import IV2SLS

import interp_lib as il
from tests.sweep.checks import (
    MAIN,
    N_ROWS,
    NO_DEFAULT_SCORE,
    NO_MARGIN,
    Case,
    Gives,
    Refused,
    assert_refused,
    brier,
    built_once,
    checks,
    checks_of_forms,
    dependence,
    importance,
    linear,
    of_classes,
    outcome,
    r2,
    shops,
    table,
    then,
)

families, links = sm.families, sm.families.links
GROUPS = np.arange(N_ROWS) // 6
YEARS = np.random.default_rng(3).uniform(1, 3, N_ROWS)
with_and_without_formula = pytest.mark.parametrize("form", ["formula", "columns"])


def fit(kind, form, y, options=None, method="fit", has_constant=True, **fitting):
    """The results, and their own `predict` as a function of a table without the constant."""
    X, options = table(), options or {}
    design = partial(sm.add_constant, has_constant="add") if has_constant else pd.DataFrame
    if form == "formula":
        left = "y" if y.ndim == 1 else " + ".join(y.columns)
        right = "a + b + c" if has_constant or kind is OrderedModel else "0 + a + b + c"
        data = X.assign(y=y) if y.ndim == 1 else X.join(y)
        model, design = kind.from_formula(f"{left} ~ {right}", data=data, **options), pd.DataFrame
    else:
        model = kind(y, design(X), **options)
    results = getattr(model, method)(**fitting)
    return results, lambda X, **options: results.predict(design(X), **options)


def of_mean(results, predict, y, has_link=False, is_linear=True):
    """A model whose `predict` estimates y."""
    default = Gives(predict, "prediction")
    raw = Gives(partial(predict, which="linear"), "link") if has_link else default
    raw, terms = (raw, raw) if is_linear else (NO_MARGIN, None)
    return Case(results, table(), y, default, raw, r2(predict, y), linear=terms)


def of_probability(results, predict, y, is_logit=True, classes=(0, 1), is_first=False):
    """`predict` gives the probability of the second class, or else of the first."""
    margin, scale = partial(predict, which="linear"), "log-odds" if is_logit else "margin"
    terms = Gives(margin, scale, classes[0 if is_first else 1])
    if is_first:
        predict, margin = then(predict, lambda p: 1 - p), then(margin, np.negative)
    default, raw = Gives(predict, "probability", classes[1]), Gives(margin, scale, classes[1])
    labels = then(predict, lambda p: np.where(p > 0.5, classes[1], classes[0]))
    score = brier(predict, labels, y, classes)
    return Case(results, table(), y, default, raw, score, linear=terms)


def of_levels(results, predict, y, classes):
    default = of_classes(predict, "probability", classes)
    raw = of_classes(then(predict, logit), "log-odds", classes)
    labels = then(predict, lambda p: np.array(classes)[p.argmax(axis=1)])
    score = brier(predict, labels, y, classes)
    return Case(results, table(), y, default, raw, score)


def refused_model(results, y, cause):
    refused = Refused(cause, "function")
    return Case(results, table(), y, refused, refused, refused)


LINEAR = {
    "OLS": (sm.OLS, {}),
    "WLS": (sm.WLS, {"weights": YEARS}),
    "GLS": (sm.GLS, {"sigma": YEARS}),
    "GLSAR": (sm.GLSAR, {"rho": 1}),
    "RLM": (sm.RLM, {}),
    "QuantReg": (sm.QuantReg, {}),
    "MixedLM": (sm.MixedLM, {"groups": GROUPS}),
}


@built_once
def linear_model(name, form):
    (kind, options), y = LINEAR[name], outcome("number")
    case = of_mean(*fit(kind, form, y, options), y)
    return case.but(condition="without random effects" if name == "MixedLM" else "")


@checks_of_forms("columns", "formula")
@pytest.mark.parametrize("name", LINEAR)
def test_linear_robust_quantile_and_mixed_models(name, form, check):
    check(linear_model(name, form))


FAMILIES = {
    "Gaussian": ("number", ["Identity", "Log", "InversePower"]),
    "Gamma": ("number", ["InversePower", "Log"]),
    "InverseGaussian": ("number", ["InverseSquared"]),
    "Tweedie": ("number", ["Log", "Power"]),
    "Poisson": ("count", ["Log", "Sqrt"]),
    "NegativeBinomial": ("count", ["Log"]),
    "Binomial": ("0/1", ["Logit", "Probit", "CLogLog", "LogLog", "Cauchy"]),
}


@built_once
def generalized(family, link, form, structure=None):
    y = outcome(FAMILIES[family][0])
    made = links.Power(0.3) if link == "Power" else getattr(links, link)()
    options = {"family": getattr(families, family)(made)}
    if structure:
        options |= {"groups": GROUPS, "cov_struct": getattr(sm.cov_struct, structure)()}
    fitted = fit(sm.GEE if structure else sm.GLM, form, y, options)
    if family == "Binomial":
        return of_probability(*fitted, y, is_logit=link == "Logit")
    return of_mean(*fitted, y, has_link=link != "Identity")


@checks_of_forms("columns", "formula")
@pytest.mark.parametrize("family", FAMILIES)
def test_families_of_a_glm(family, form, check):
    check(generalized(family, FAMILIES[family][1][0], form))


@checks(*MAIN)
@pytest.mark.parametrize(
    ("family", "link"), [(name, link) for name, (_, each) in FAMILIES.items() for link in each[1:]]
)
def test_other_links_of_a_glm(family, link, check):
    check(generalized(family, link, "columns"))


@checks_of_forms("columns", "formula")
@pytest.mark.parametrize(
    ("family", "link", "structure"),
    [
        ("Gaussian", "Identity", "Exchangeable"),
        ("Poisson", "Log", "Independence"),
        ("Binomial", "Logit", "Exchangeable"),
    ],
)
def test_estimating_equations(family, link, structure, form, check):
    check(generalized(family, link, form, structure))


BINOMIAL = {"family": families.Binomial()}


@built_once
def binary(name, kind, form):
    y = outcome("no/yes" if kind == "yes/no category" else kind)
    classes = {"0/1": (0, 1), "boolean": (False, True), "no/yes": ("no", "yes")}.get(kind)
    if kind == "yes/no category":
        y, classes = y.astype(pd.CategoricalDtype(["yes", "no"])), ("yes", "no")
    options = {"GLM": BINOMIAL, "GEE": BINOMIAL | {"groups": GROUPS}}.get(name)
    fitted = fit(getattr(sm, name), form, y, options)
    # A formula makes a column for each level, and a binomial model takes the first as success.
    is_first = form == "formula" and kind != "0/1"
    return of_probability(*fitted, y, name != "Probit", classes, is_first)


@checks(*MAIN)
@pytest.mark.parametrize(
    ("name", "kind", "form"),
    [
        *[(name, "0/1", form) for name in ("Logit", "Probit") for form in ("formula", "columns")],
        *[(name, "boolean", "columns") for name in ("Logit", "GLM")],
        *[("GLM", kind, "formula") for kind in ("boolean", "no/yes", "yes/no category")],
    ],
)
def test_binary_outcomes(name, kind, form, check):
    check(binary(name, kind, form))


@built_once
def proportion(kind, form):
    y = outcome("share")
    wins = (10 * y).round()
    counts = pd.DataFrame({"wins": wins, "losses": 10 - wins})
    y = wins / 10 if kind == "wins and losses" else y
    results, predict = fit(sm.GLM, form, counts if kind == "wins and losses" else y, BINOMIAL)
    return of_probability(results, predict, y).but(score=r2(predict, y))


@checks_of_forms("columns", "formula")
@pytest.mark.parametrize("kind", ["share", "wins and losses"])
def test_binomial_proportions(kind, form, check):
    check(proportion(kind, form))


@with_and_without_formula
def test_wins_and_losses_are_not_scored_as_two_outputs(form):
    case = proportion("wins and losses", form)
    counts = 10 * np.column_stack([case.y, 1 - case.y])
    call = partial(il.permutation_importance, case.model, case.X, counts)
    assert_refused(Refused("column"), call)


@built_once
def levels(name, kind, form):
    y = outcome("three words" if kind == "ordered words" else kind)
    classes = np.unique(y).tolist()
    if kind == "ordered words":
        classes = ["low", "mid", "high"]
        y = y.astype(pd.CategoricalDtype(classes, ordered=True))
    if name != "MNLogit":
        options = {"distr": name.split()[-1]}
        fitted = fit(OrderedModel, form, y, options, has_constant=False, maxiter=30)
        return of_levels(*fitted, y, classes)
    results, predict = fit(sm.MNLogit, form, y)
    case = of_levels(results, predict, y, classes)
    margins = partial(predict, which="linear")
    if len(classes) == 2:
        return case.but(linear=case.raw)
    against_first = then(margins, lambda margin: margin[:, 1:])
    return case.but(linear=Gives(against_first, "log-odds", classes=tuple(classes[1:])))


@checks()
@pytest.mark.parametrize(
    ("name", "kind", "form"),
    [
        *[("MNLogit", kind, "columns") for kind in ("three words", "ordered words", "no/yes")],
        ("MNLogit", "0/1/2", "formula"),
        *[("ordered logit", "ordered words", form) for form in ("formula", "columns")],
        *[("ordered probit", "0/1/2", form) for form in ("formula", "columns")],
    ],
)
def test_multinomial_and_ordered_outcomes(name, kind, form, check):
    check(levels(name, kind, form))


COUNTS = ["Poisson", "NegativeBinomial", "NegativeBinomialP", "GeneralizedPoisson"]
TWO_PARTS = [
    "ZeroInflatedPoisson",
    "ZeroInflatedNegativeBinomialP",
    "ZeroInflatedGeneralizedPoisson",
    "TruncatedLFPoisson",
    "TruncatedLFNegativeBinomialP",
    "HurdleCountModel",
]


@built_once
def count(name, form):
    y = outcome("wide count") + name.startswith("Truncated")
    fitted = fit(getattr(sm, name), form, y, maxiter=10)
    return of_mean(*fitted, y, has_link=name in COUNTS, is_linear=name in COUNTS)


@checks_of_forms("columns", "formula")
@pytest.mark.parametrize("name", COUNTS + TWO_PARTS)
def test_counts(name, form, check):
    check(count(name, form))


@built_once
def with_offset(name, term, form):
    y = outcome("0/1" if name == "Logit" else "count")
    options = {"GLM": {"family": families.Poisson()}}.get(name, {})
    if name == "GEE":
        options = {"family": families.Poisson(), "groups": GROUPS}
    fitted = fit(getattr(sm, name), form, y, options | {term: YEARS}, maxiter=10)
    is_plain = name not in TWO_PARTS
    case = (
        of_probability(*fitted, y) if name == "Logit" else of_mean(*fitted, y, is_plain, is_plain)
    )
    return case.but(condition=term, score=Refused("exposure or an offset", "function"))


@checks(*MAIN)
@pytest.mark.parametrize(
    ("name", "term", "form"),
    [
        *[
            ("GLM", term, form)
            for term in ("exposure", "offset")
            for form in ("formula", "columns")
        ],
        *[(name, "exposure", "columns") for name in ("GEE", "Poisson", "ZeroInflatedPoisson")],
        *[(name, "offset", "columns") for name in ("GEE", "TruncatedLFPoisson", "Logit")],
        ("NegativeBinomial", "exposure", "formula"),
    ],
)
def test_an_exposure_or_an_offset_is_stated_and_not_scored_without(name, term, form, check):
    check(with_offset(name, term, form))


@built_once
def restricted(name, method, form):
    kind = {"OLS": "number", "Logit": "0/1"}.get(name, "count")
    y, options = outcome(kind), {"family": families.Poisson()} if name == "GLM" else {}
    fitting = {"alpha": 0.01} if method == "fit_regularized" else {"constraints": "a + b = 0.5"}
    fitted = fit(getattr(sm, name), form, y, options, method, **fitting)
    return of_probability(*fitted, y) if name == "Logit" else of_mean(*fitted, y, name != "OLS")


@checks_of_forms("columns", "formula")
@pytest.mark.parametrize(
    ("name", "method"),
    [
        *[(name, "fit_regularized") for name in ("OLS", "GLM", "Logit", "Poisson")],
        *[(name, "fit_constrained") for name in ("GLM", "Poisson")],
    ],
)
def test_regularized_and_constrained_fits(name, method, form, check):
    check(restricted(name, method, form))


@built_once
def other(name, form):
    y = outcome("number")
    if name == "BetaModel":
        return of_mean(*fit(BetaModel, form, y := outcome("share")), y, is_linear=False)
    if name == "IV2SLS":
        instrument = sm.add_constant(table()) ** 2
        return of_mean(*fit(IV2SLS, form, y, {"instrument": instrument}), y, is_linear=False)
    if name == "PHReg":
        results, _ = fit(sm.PHReg, form, y, {"status": YEARS > 1.4}, has_constant=False)
        # The first argument of this predict is the times, not the table.
        gives = Gives(lambda X: results.predict(exog=X).predicted_values, "log hazard ratio")
    elif name == "MultivariateLS":
        if not hasattr(sm, name):
            pytest.skip("It came with statsmodels 0.15.")
        y = outcome("two numbers").set_axis(["u", "v"], axis=1)
        results, predict = fit(sm.MultivariateLS, form, y)
        gives = Gives(predict, "output", classes=(0, 1))
    else:
        results, predict = fit(TLinearModel, form, y, maxiter=10)
        gives = Gives(predict, "output")
    return Case(results, table(), y, gives, NO_MARGIN, NO_DEFAULT_SCORE)


@checks()
@pytest.mark.parametrize(
    ("name", "form"),
    [
        *[
            (name, form)
            for name in ("BetaModel", "PHReg", "MultivariateLS", "TLinearModel")
            for form in ("formula", "columns")
        ],
        ("IV2SLS", "columns"),
    ],
)
def test_beta_duration_and_other_models(name, form, check):
    check(other(name, form))


def splines():
    return {"smoother": sm.gam.BSplines(YEARS[:, None], df=[4], degree=[3])}


# Their predict takes groups, rearranged columns or a second table, or they have none.
NEED_MORE = {
    "NominalGEE": (sm.NominalGEE, "0/1/2", {"groups": GROUPS}),
    "OrdinalGEE": (sm.OrdinalGEE, "0/1/2", {"groups": GROUPS}),
    "GLMGam": (sm.GLMGam, "number", splines()),
    "ConditionalLogit": (sm.ConditionalLogit, "0/1", {"groups": GROUPS}),
    "ConditionalPoisson": (sm.ConditionalPoisson, "count", {"groups": GROUPS}),
    "ConditionalMNLogit": (sm.ConditionalMNLogit, "0/1/2", {"groups": np.arange(N_ROWS) // 2}),
    "QIF": (QIF, "number", {"groups": GROUPS}),
    "RollingOLS": (RollingOLS, "number", {"window": 50}),
    "RecursiveLS": (sm.RecursiveLS, "number", {}),
    # Without exog_infl, its predict takes the inflation of the training rows, by position.
    "ZeroInflatedPoisson": (sm.ZeroInflatedPoisson, "count", {"exog_infl": table()[["a"]]}),
}


@built_once
def needs_more(name, form):
    kind, outcome_kind, options = NEED_MORE[name]
    y, fitting = outcome(outcome_kind), {} if name.endswith("LS") else {"maxiter": 2}
    has_constant = not name.startswith(("Conditional", "Ordinal"))
    results, _ = fit(kind, form, y, dict(options), has_constant=has_constant, **fitting)
    case = refused_model(results, y, f"{name}|exog_infl")
    if name.startswith("Conditional"):  # Only a call shows that they cannot predict.
        case = case.but(raw=NO_MARGIN)
    return case.but(score=Refused(f"{name}|exog_infl|not known to estimate y", "function"))


@checks_of_forms("columns", "formula")
@pytest.mark.parametrize("name", NEED_MORE)
def test_models_that_cannot_predict_from_a_table_are_refused(name, form, check):
    check(needs_more(name, form))


@built_once
def bayesian_mixed(name, form):
    X, y = table(), outcome("0/1" if name.startswith("Binomial") else "count")
    kind = getattr(sm, name)
    if form == "formula":
        data = X.assign(y=y, g=GROUPS % 2)
        model = kind.from_formula("y ~ a + b + c", {"g": "0 + C(g)"}, data)
    else:
        model = kind(y, sm.add_constant(X), np.eye(2)[GROUPS % 2], np.zeros(2, dtype=int))
    results = model.fit_map(minim_opts={"maxiter": 5})
    gives = Gives(lambda X: results.predict(np.insert(X.to_numpy(), 0, 1, axis=1)), "output")
    return Case(results, X, y, gives, NO_MARGIN, NO_DEFAULT_SCORE)


@checks_of_forms("columns", "formula")
@pytest.mark.parametrize("name", ["BinomialBayesMixedGLM", "PoissonBayesMixedGLM"])
def test_bayesian_mixed_models(name, form, check):
    check(bayesian_mixed(name, form))


SERIES = {
    "ARIMA": lambda y, X: sm.tsa.ARIMA(y, X, order=(1, 0, 0)).filter([5, 1, 0, 0, 0.1, 1]),
    "SARIMAX": lambda y, X: sm.tsa.SARIMAX(y, X).filter([1, 0, 0, 0.1, 1]),
    "UnobservedComponents": lambda y, X: sm.tsa.UnobservedComponents(y, "llevel", exog=X).filter(
        [1, 1, 1, 0, 0]
    ),
    "AutoReg": lambda y, X: sm.tsa.AutoReg(y, 1, exog=X).fit(),
    "ARDL": lambda y, X: sm.tsa.ARDL(y, 1, X, 1).fit(),
    "VAR": lambda y, X: sm.tsa.VAR(X).fit(1),
    "VECM": lambda y, X: sm.tsa.VECM(X).fit(),
    "MarkovRegression": lambda y, X: sm.tsa.MarkovRegression(y, 2, exog=X).fit(
        em_iter=0, maxiter=1
    ),
    "ExponentialSmoothing": lambda y, X: sm.tsa.ExponentialSmoothing(y).fit(),
    "ETSModel": lambda y, X: sm.tsa.ETSModel(y).fit(disp=False),
}


@built_once
def series(name):
    X, y = table().reset_index(drop=True), outcome("number").reset_index(drop=True)
    return refused_model(SERIES[name](y, X), y, name).but(X=X)


@checks()
@pytest.mark.parametrize("name", SERIES)
def test_time_series_are_refused(name, check):
    check(series(name))


FORMULAS = [
    "a * b + c",
    "np.log(a) + I(b ** 2) + c",
    "bs(a, df=4, lower_bound=0, upper_bound=4) + b",
    "center(a) + standardize(b)",
    "0 + a + b + C(shop)",
    "a * C(shop, Sum) + b",
    "a + b + C(shop, Treatment(reference=250))",
    "a + b + town + is_new",
]


@built_once
def formula(right):
    X, y = table(), outcome("number")
    X = X.assign(shop=shops(), town=np.resize(["p", "q", "r"], N_ROWS), is_new=YEARS > 2)
    results = smf.ols(f"y ~ {right}", X.assign(y=y)).fit()
    categories = tuple(name for name in ("shop", "town", "is_new") if name in right)
    return of_mean(results, results.predict, y).but(X=X, categories=categories)


@checks(dependence, importance, linear)
@pytest.mark.parametrize("right", FORMULAS)
def test_terms_of_a_formula(right, check):
    check(formula(right))


@built_once
def stripped(form):
    results, _ = fit(sm.OLS, form, y := outcome("number"))
    results.remove_data()
    return refused_model(results, y, "remove_data")


@checks(dependence)
@with_and_without_formula
def test_results_without_their_data_are_refused_for_that_cause(form, check):
    check(stripped(form))


@with_and_without_formula
def test_drop_column_importance_cannot_refit_results(form):
    case = linear_model("OLS", form)
    call = partial(il.drop_column_importance, case.model, case.X, case.y)
    assert_refused(Refused("fit", "permutation_importance"), call)
