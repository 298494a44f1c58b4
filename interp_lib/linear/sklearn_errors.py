"""Textbook standard errors for a scikit-learn fit, given only where they hold.

They hold for the unpenalised optimum on the rows given. scikit-learn does not record its rows or
weights, so we find that optimum ourselves and check that the model is it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.inputs.wrappers import unwrap
from interp_lib.linear.design import Design, standard_deviation
from interp_lib.linear.inference import Inference
from interp_lib.linear.likelihood import Logistic, LogLink, Optimum, maximise
from interp_lib.linear.terms import Equation

LEAST_SQUARES = ("LinearRegression", "Ridge", "Lasso", "ElasticNet", "TweedieRegressor")
LOG_LINK = ("PoissonRegressor", "GammaRegressor", "TweedieRegressor")
# A huge C is a common way to ask for no penalty. The optimum is checked all the same.
NO_PENALTY = 1e-6


def infer(
    model: Any,
    equation: Equation,
    values: Sequence[np.ndarray],
    free: np.ndarray | None,
    y: np.ndarray | None,
) -> Inference:
    """`free` spans the weights that a model without an intercept can take."""
    estimator = unwrap(model)[1]
    kept = [
        i for i, term in enumerate(equation.terms) if not term.only_if_present or values[i].any()
    ]
    values = [values[i] for i in kept]
    has_intercept = free is None or free[0].any()
    shown = kept if has_intercept else kept[1:]
    n_rows = len(values[0])
    penalty = _penalty(estimator)
    too_wide = penalty is not None and len(kept) > n_rows
    design = None if too_wide else Design(values, None if free is None else free[kept])
    spread = np.array([*map(standard_deviation, values)]) if design is None else design.spread
    terms = [equation.terms[i] for i in shown]
    inference = Inference(terms, equation.weights[shown], spread[-len(shown) :], n_rows)
    observed = None if y is None else _observed(y, estimator, equation)

    # Fewer rows than terms are collinear whatever they hold: they say nothing about the model.
    if design is not None and len(kept) <= n_rows:
        inference.check_collinearity(design, penalised=penalty is not None)
    obstacle = penalty or _other_obstacle(model, observed)
    if obstacle is not None:
        inference.withhold(*obstacle)
    elif design is not None and observed is not None:
        outputs = _outputs(values, equation.weights[kept])
        _from_optimum(inference, design, estimator, outputs, observed)
    return inference


def log_link_power(estimator: Any) -> float | None:
    """How the variance grows with the mean, for a regressor with a log link."""
    kind = type(estimator).__name__
    if kind == "TweedieRegressor":
        is_log = estimator.link == "log" or (estimator.link == "auto" and estimator.power > 0)
        return estimator.power if is_log else None
    return {"PoissonRegressor": 1.0, "GammaRegressor": 2.0}.get(kind)


def _penalty(estimator: Any) -> tuple[str, str] | None:
    kind = type(estimator).__name__
    if kind.startswith("LogisticRegression"):
        C = getattr(estimator, "C", 1.0)
        strength = getattr(estimator, "alpha", 1.0) if isinstance(C, str) else 1 / C
        if getattr(estimator, "penalty", "l2") is None or strength <= NO_PENALTY:
            return None
    elif kind.startswith(("Ridge", "Lasso", "ElasticNet", "MultiTask", *LOG_LINK)):
        if not np.any(getattr(estimator, "alpha", 1.0)):
            return None
    else:
        return None
    refit = _plain_model(estimator)
    return (
        f"penalised: refit with {refit}",
        f"this {kind} is penalised. Its weights are shrunk towards 0, and the textbook formulas "
        f"do not hold for them. Refit with {refit}.",
    )


def _plain_model(estimator: Any) -> str:
    """The call that makes an unpenalised model for the same task."""
    from sklearn.linear_model import LogisticRegression

    if hasattr(estimator, "classes_"):
        # scikit-learn 1.10 replaces C by its inverse, alpha.
        has_alpha = hasattr(LogisticRegression(), "alpha")
        return f"LogisticRegression({'alpha=0' if has_alpha else 'C=np.inf'})"
    kind = type(estimator).__name__
    return f"{kind}(alpha=0)" if kind in LOG_LINK else "LinearRegression()"


def _other_obstacle(model: Any, observed: np.ndarray | None) -> tuple[str, str] | None:
    estimator = unwrap(model)[1]
    kind = type(estimator).__name__
    other_loss = getattr(estimator, "power", 0) and log_link_power(estimator) is None
    if kind not in (*LEAST_SQUARES, *LOG_LINK, "LogisticRegression") or other_loss:
        plain = _plain_model(estimator)
        return (
            f"no textbook formula: refit with {plain}",
            f"the textbook formulas are for plain least squares and maximum likelihood, not for "
            f"this {kind}. Refit with {plain}, or with statsmodels.",
        )
    if getattr(estimator, "class_weight", None) is not None:
        return (
            "weighted: refit without class_weight",
            "class_weight counts some rows more than others, and the textbook formulas do not "
            "allow for that. Refit without it.",
        )
    if _selects_by_outcome(model):
        return (
            "selected using y: refit on other rows",
            "the pipeline chose its columns by looking at y, which makes them look more certain "
            "than they are. Refit the chosen columns on rows that took no part in the choice.",
        )
    if observed is None:
        return "no y: pass the training y", "they need y. Pass the X and y of the fit."
    return None


def _selects_by_outcome(model: Any) -> bool:
    from sklearn.feature_selection import SelectorMixin, VarianceThreshold

    steps, final = unwrap(model)
    inner = [step for _, step, _ in getattr(final, "transformers_", ())]
    selects = isinstance(final, SelectorMixin) and not isinstance(final, VarianceThreshold)
    return selects or any(map(_selects_by_outcome, [*steps, *inner]))


def _observed(y: np.ndarray, estimator: Any, equation: Equation) -> np.ndarray:
    """The outcomes as a matrix: numbers, or a mark for each class but the first."""
    if equation.output.is_classifier:
        classes = np.asarray(estimator.classes_).tolist()
        codes = pd.Index(classes, dtype=object).get_indexer(pd.Index(y.ravel(), dtype=object))
        if y.ndim > 1 or codes.min() < 0:
            came = listed(pd.unique(y.ravel()).tolist(), 5)
            raise ValueError(f"y must be one column of the classes {listed(classes)}; got {came}.")
        return (codes[:, None] == np.arange(1, len(classes))).astype(float)
    count = equation.weights.shape[1]
    if y.dtype.kind not in "biuf" or y.size != len(y) * count or not np.isfinite(y).all():
        raise ValueError(
            f"y must hold {count} finite number(s) a row; got {y.dtype} values of shape {y.shape}."
        )
    return y.reshape(len(y), count).astype(float)


def _outputs(values: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    outputs = np.zeros((weights.shape[1], len(values[0])))
    for value, weight in zip(values, weights, strict=True):
        outputs += weight[:, None] * value
    return outputs.T


def _from_optimum(
    inference: Inference, design: Design, estimator: Any, outputs: np.ndarray, y: np.ndarray
) -> None:
    spare_rows = design.n_rows - design.rank
    if spare_rows < 1:
        note = f"{design.n_rows:,} rows are too few for this many weights. Pass all training rows."
        inference.withhold("too few rows", note)
        return
    power = log_link_power(estimator)
    if hasattr(estimator, "classes_"):
        optimum = maximise(design, Logistic(), outputs, y)
    elif power is not None:
        optimum = _log_link(design, power, outputs, y)
    else:
        optimum = _least_squares(design, outputs, y)
        inference.degrees_of_freedom = spare_rows
    inference.check_separation(optimum.separated)
    shift, se = optimum.shift[-len(inference.terms) :], optimum.se[-len(inference.terms) :]
    still_open = inference.is_open
    if not se[still_open].all():
        inference.withhold(
            "exact fit", "the terms give y exactly, so there is no noise to measure."
        )
        return
    distance = np.abs(shift[still_open] / se[still_open]).max(initial=0)
    if not distance <= _allowance(inference, estimator):
        inference.withhold(
            "not the best fit to X and y: pass the training rows, or refit",
            f"the weights are up to {distance:.2g} standard errors from the best fit to this X "
            "and y. Pass exactly the rows that the model was fitted on. If these are they, the "
            "solver stopped early (scale the columns, lower tol, raise max_iter), or the fit was "
            "weighted or constrained (use statsmodels).",
        )
    inference.accept(se)


def _allowance(inference: Inference, estimator: Any) -> float:
    """How many standard errors a weight may be from the optimum."""
    if np.isfinite(inference.degrees_of_freedom):
        return 0.02
    # Likelihood solvers stop at a small mean gradient, while the errors shrink with more rows.
    outcomes = inference.n_rows * inference.weights.shape[1]
    return float(np.clip(5 * estimator.tol * np.sqrt(outcomes), 0.1, 0.5))


def _least_squares(design: Design, outputs: np.ndarray, y: np.ndarray) -> Optimum:
    step = design.coordinates(y - outputs)
    squares = ((y - outputs - design.outputs(step)) ** 2).sum(axis=0)
    noise = np.sqrt(squares / (design.n_rows - design.rank))
    noise[noise <= 1e-13 * np.abs(y).max(axis=0)] = 0
    se = np.outer(np.linalg.norm(design.to_weights, axis=1), noise)
    return Optimum(design.to_weights @ step, se, np.zeros(se.shape, dtype=bool))


def _log_link(design: Design, power: float, outputs: np.ndarray, y: np.ndarray) -> Optimum:
    optimum = maximise(design, LogLink(power), outputs, y)
    if power == 1:
        return optimum
    mean = np.exp(outputs)
    dispersion = ((y - mean) ** 2 / mean**power).sum() / (design.n_rows - design.rank)
    return replace(optimum, se=optimum.se * np.sqrt(dispersion))
