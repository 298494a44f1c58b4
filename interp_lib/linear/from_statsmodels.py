"""Read the results of a statsmodels fit, which bring their own rows and standard errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.inputs.columns import table_for
from interp_lib.inputs.formula import is_formula
from interp_lib.inputs.libraries import calls_of
from interp_lib.inputs.model import Scale
from interp_lib.inputs.pipeline_steps import as_array, cast
from interp_lib.inputs.rows import as_target
from interp_lib.inputs.table import ArrayTable, Table
from interp_lib.linear.design import Design
from interp_lib.linear.formula import formula_terms
from interp_lib.linear.inference import Inference
from interp_lib.linear.likelihood import Family, Logistic, LogLink, maximise
from interp_lib.linear.terms import Encoder, Equation, Term, ones
from interp_lib.result import Output

LINKS = {
    **dict.fromkeys(["OLS", "WLS", "GLS", "RLM", "QuantReg", "MixedLM"], "Identity"),
    **dict.fromkeys(["Logit", "MNLogit"], "Logit"),
    **dict.fromkeys(["Poisson", "NegativeBinomial", "NegativeBinomialP"], "Log"),
    "Probit": "Probit",
}
SUPPORTED = (*LINKS, "GLM", "GEE")
# These use a pseudo-inverse, so the terms that collinearity spares keep their standard errors.
BEAR_COLLINEARITY = ("OLS", "WLS", "GLS", "GLM")


@dataclass(frozen=True, eq=False)
class ColumnEncoder(Encoder):
    """Without a formula, each term is one of the user's columns or the constant."""

    terms: tuple[Term, ...]

    def values(self, columns: pd.DataFrame) -> list[np.ndarray]:
        return [
            cast(as_array(columns[term.columns[0]]), float) if term.columns else ones(len(columns))
            for term in self.terms
        ]


def read_statsmodels(results: Any, X: Any, y: Any) -> tuple[Equation, Inference]:
    classes = calls_of(results).classes
    model, kind = results.model, type(results.model).__name__
    if kind not in SUPPORTED:
        raise TypeError(f"linear_summary reads statsmodels' {listed(SUPPORTED, 20)}; got {kind}.")
    table = table_for(results, X)
    if y is not None:
        as_target(y, table)
    encoder: Encoder
    if is_formula(results):
        terms, encoder = formula_terms(model)
    else:
        terms = _plain_terms(model, table)
        encoder = ColumnEncoder(tuple(terms))

    several = classes is not None and kind == "MNLogit" and len(classes) > 2
    labels = tuple(classes[1:]) if classes and several else None
    target = None if classes is None or several else _positive_class(model, classes)
    output = Output(_scale(model, classes), target, labels, classes is not None)
    reference = classes[0] if classes and several else None
    weights = _of_terms(results.params, terms)
    equation = Equation(tuple(terms), weights, encoder, tuple(table.features), output, reference)
    equation.columns_of(table)
    return equation, _infer(results, equation)


def _plain_terms(model: Any, table: Table) -> list[Term]:
    """X may hold the constant or leave it out."""
    names, features = model.exog_names[: model.exog.shape[1]], iter(table.features)
    with_constant = len(table.features) == len(names)
    terms = []
    for name, values in zip(names, model.exog.T, strict=True):
        if (values == 1).all() and (with_constant or name == "const"):
            terms.append(Term(name))
            if with_constant:
                next(features)
        else:
            column = next(features)
            terms.append(Term(name if isinstance(table, ArrayTable) else column, (column,)))
    return terms


def _of_terms(numbers: Any, terms: Sequence[Term]) -> np.ndarray:
    """Terms x outputs, without the variance parameters that some models add at the end."""
    return np.array(numbers, dtype=float)[: len(terms)].reshape(len(terms), -1)


def _scale(model: Any, classes: list[Any] | None) -> Scale:
    link = LINKS.get(type(model).__name__) or type(model.family.link).__name__.title()
    if link == "Logit" and classes is not None:
        return "log-odds"
    return "prediction" if link == "Identity" else "link"


def _positive_class(model: Any, classes: list[Any]) -> Any:
    # Given two columns, as a formula makes of text or booleans, a GLM explains the first.
    outcome = model.data.orig_endog
    if type(model).__name__ != "MNLogit" and np.shape(outcome)[1:] == (2,):
        return outcome.columns[0] if hasattr(outcome, "columns") else classes[1]
    return classes[1]


def _infer(results: Any, equation: Equation) -> Inference:
    model, terms = results.model, equation.terms
    exog = np.asarray(model.exog, dtype=float)
    design = Design([ones(len(exog)), *exog.T], np.eye(len(terms) + 1)[:, 1:])
    inference = Inference(terms, equation.weights, design.spread[1:], len(exog))
    if any(getattr(model, name, None) is not None for name in ("offset", "exposure")):
        inference.notes.append("The offset or exposure has no weight: effects leave it out.")
    kind = type(results).__name__
    penalised = kind.startswith(("Regularized", "L1")) or getattr(results, "regularized", False)
    inference.check_collinearity(design, penalised=penalised)
    if penalised:
        inference.withhold(
            "penalised: refit with fit()",
            "fit_regularized shrinks the weights or chooses among them, and the textbook formulas "
            "do not hold for what it leaves. Refit with fit().",
        )
        return inference

    family = _separable_family(model, equation)
    if family is not None:
        y = model.wendog[:, 1:] if hasattr(model, "J") else np.reshape(model.endog, (-1, 1))
        optimum = maximise(design, family, exog @ equation.weights, y.astype(float))
        inference.check_separation(optimum.separated)
    if inference.is_open.any():
        _own_errors(results, inference, design)
    return inference


def _separable_family(model: Any, equation: Equation) -> Family | None:
    """Whether classes are separated, or counts all zero, does not depend on the link."""
    if equation.output.is_classifier:
        return Logistic()
    counts = type(getattr(model, "family", model)).__name__.startswith(("Poisson", "Negative"))
    return LogLink(1) if counts and equation.output.scale == "link" else None


def _own_errors(results: Any, inference: Inference, design: Design) -> None:
    report = getattr(results, "mle_retvals", None) or {}
    if design.collinear[1:].any() and type(results.model).__name__ not in BEAR_COLLINEARITY:
        inference.withhold("refit without the collinear terms", "collinearity upsets this fit.")
    elif not report.get("converged", getattr(results, "converged", True)):
        inference.withhold(
            "not converged: refit",
            "the fit did not converge. Remove any separation, raise maxiter or scale the columns.",
        )
    elif results.df_resid < 1:
        inference.withhold("too few rows", "there are no more rows than weights.")
    else:
        with np.errstate(invalid="ignore"):
            inference.accept(_of_terms(results.bse, inference.terms))
        if results.use_t:
            inference.degrees_of_freedom = getattr(results, "df_resid_inference", results.df_resid)
        covariance = getattr(results, "cov_type", "nonrobust")
        inference.covariance_type = None if covariance == "nonrobust" else covariance
