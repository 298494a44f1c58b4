"""Read the results of a statsmodels fit, which bring their own rows and standard errors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.inputs.rows import as_target
from interp_lib.inputs.table import ArrayTable, Table
from interp_lib.inputs.values import as_array, cast
from interp_lib.linear.formula import formula_terms
from interp_lib.linear.inference import (
    Design,
    Family,
    Inference,
    Logistic,
    LogLink,
    check_terms,
    maximise,
)
from interp_lib.linear.terms import Encoder, Equation, Term, ones
from interp_lib.messages import message
from interp_lib.models.model import Model, Predictor
from interp_lib.models.row_check import takes_any_batch
from interp_lib.models.statsmodels import LINKS, constant_of, is_formula
from interp_lib.models.tables import table_for

SUPPORTED = (*LINKS, "MNLogit")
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


def read(model: Model, X: Any, y: Any, sample_weight: Any) -> tuple[Equation, Inference]:
    results, fitted = model.estimator, model.estimator.model
    if (kind := type(fitted).__name__) not in SUPPORTED:
        raise TypeError(f"linear_summary reads statsmodels' {listed(SUPPORTED, 20)}; got {kind}.")
    if sample_weight is not None:
        raise ValueError("A statsmodels fit brings its own weights. Leave sample_weight out.")
    check_terms(np.size(results.params))
    table = table_for(model, X)
    if y is not None:
        as_target(y, table)
    encoder: Encoder
    if is_formula(fitted):
        terms, encoder = formula_terms(fitted)
    else:
        terms = _plain_terms(fitted, table)
        encoder = ColumnEncoder(tuple(terms))
    weights = _of_terms(results.params, terms)
    predictor = Predictor.of(model, model.classes and model.classes[model.modelled], "raw")
    output, reference = predictor.output(1), None
    if model.classes and weights.shape[1] > 1:
        reference, labels = model.classes[0], tuple(model.classes[1:])
        output = replace(output, target=None, labels=labels)
    equation = Equation(tuple(terms), weights, encoder, tuple(table.features), output, reference)
    equation.columns_of(table)
    _check_rows_stand_alone(model, table)
    return equation, _infer(model, equation)


def _check_rows_stand_alone(model: Model, table: Table) -> None:
    """The fit left out the rows that a formula cannot predict, and so does this check."""
    whole = table.to_pandas()[table.features].set_axis(table.row_labels).dropna()
    if len(whole) and model.runs_user_code:
        takes_any_batch(Predictor.of(model).outputs, table_for(model, whole))


def _plain_terms(model: Any, table: Table) -> list[Term]:
    """X may hold the constant or leave it out."""
    names, constant = model.exog_names[: model.exog.shape[1]], constant_of(model)
    columns = list(table.features)
    if constant is not None and len(columns) < len(names):
        columns.insert(constant, None)
    shown = names if isinstance(table, ArrayTable) else columns
    pairs = enumerate(zip(shown, columns, strict=True))
    return [Term(names[at]) if at == constant else Term(name, (own,)) for at, (name, own) in pairs]


def _of_terms(numbers: Any, terms: Sequence[Term]) -> np.ndarray:
    """Terms x outputs, without the variance parameters that some models add at the end."""
    return np.array(numbers, dtype=float)[: len(terms)].reshape(len(terms), -1)


def _infer(whole: Model, equation: Equation) -> Inference:
    results, model, terms = whole.estimator, whole.estimator.model, equation.terms
    exog = np.asarray(model.exog, dtype=float)
    design = Design([ones(len(exog)), *exog.T], np.eye(len(terms) + 1)[:, 1:])
    inference = Inference(terms, equation.weights, design.spread[1:], len(exog))
    if whole.needs_offset:
        inference.notes.append(message("linear.offset"))
    kind = type(results).__name__
    penalised = kind.startswith(("Regularized", "L1")) or getattr(results, "regularized", False)
    why = "collinear_with_penalty" if penalised else "collinear"
    inference.discard(why, design.collinear[:, None])
    if penalised:
        inference.withhold("regularized")
        return inference

    family = _separable_family(model, equation)
    if family is not None:
        y = model.wendog[:, 1:] if hasattr(model, "J") else np.reshape(model.endog, (-1, 1))
        optimum = maximise(design, family, exog @ equation.weights, y.astype(float))
        inference.discard("separated", optimum.separated)
    if inference.is_open.any():
        _own_errors(results, inference, design)
    return inference


def _separable_family(model: Any, equation: Equation) -> Family | None:
    """Whether classes are separated, or counts all zero, does not depend on the link."""
    if equation.output.is_classifier:
        return Logistic()
    counts = type(getattr(model, "family", model)).__name__.startswith(
        ("Poisson", "Negative", "GeneralizedP")
    )
    return LogLink(1) if counts and equation.output.scale == "link" else None


def _own_errors(results: Any, inference: Inference, design: Design) -> None:
    report = getattr(results, "mle_retvals", None) or {}
    if design.collinear[1:].any() and type(results.model).__name__ not in BEAR_COLLINEARITY:
        inference.withhold("upset_by_collinearity")
    elif not report.get("converged", getattr(results, "converged", True)):
        inference.withhold("not_converged")
    elif results.df_resid < 1:
        inference.withhold("too_few_rows", rows=design.n_rows)
    else:
        with np.errstate(invalid="ignore"):
            inference.accept(_of_terms(results.bse, inference.terms))
        if results.use_t:
            inference.degrees_of_freedom = getattr(results, "df_resid_inference", results.df_resid)
        covariance = getattr(results, "cov_type", "nonrobust")
        inference.covariance_type = None if covariance == "nonrobust" else covariance
