"""Read a scikit-learn linear model, bare or at the end of a pipeline.

Textbook standard errors hold for the unpenalised optimum on the rows given. scikit-learn does not
record its rows or weights, so we find that optimum ourselves and check that the model is it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from interp_lib.inputs.pipeline_steps import UnsupportedStep
from interp_lib.inputs.rows import as_numeric_target, as_target, true_positions
from interp_lib.inputs.table import Table
from interp_lib.linear.inference import (
    Design,
    Inference,
    Logistic,
    LogLink,
    Optimum,
    check_terms,
    maximise,
    standard_deviation,
)
from interp_lib.linear.pipeline_terms import pipeline_terms
from interp_lib.linear.terms import Equation
from interp_lib.models.model import Model, Predictor
from interp_lib.models.pipeline import trace_exactly
from interp_lib.models.scikit_learn import power_of
from interp_lib.models.tables import table_for
from interp_lib.models.wrappers import base_names, parts

CHECKED_ROWS = 200
LEAST_SQUARES = ("LinearRegression", "Ridge", "Lasso", "ElasticNet", "TweedieRegressor")
LOG_LINK = ("PoissonRegressor", "GammaRegressor", "TweedieRegressor")
# A huge C is a common way to ask for no penalty. The optimum is checked all the same.
NO_PENALTY = 1e-6


def read(model: Model, X: Any, y: Any, sample_weight: Any) -> tuple[Equation, Inference]:
    parameters, table = _parameters(model.estimator), table_for(model, X, sample_weight)
    is_joint = model.classes is not None and not _is_penalised(model.estimator)
    check_terms(parameters.size if is_joint else len(parameters))
    try:
        columns = trace_exactly(model.given, table).columns
        terms, encoder, to_weights = pipeline_terms(columns, table)
    except UnsupportedStep as error:
        raise UnsupportedStep(
            f"{error} For weights in the transformed columns, call "
            "linear_summary(model[-1], model[:-1].transform(X), y)."
        ) from error
    weights, predictor = to_weights @ parameters, Predictor.of_sum(model)
    output, reference = predictor.output(weights.shape[1]), None
    if model.link == "softmax" and output.labels:
        # Adding one number to every class changes no probability, so only differences mean much.
        reference, weights = output.labels[0], weights[:, 1:] - weights[:, :1]
        output = replace(output, scale="log-odds", labels=output.labels[1:])
    equation = Equation(tuple(terms), weights, encoder, tuple(table.features), output, reference)
    values = equation.values(equation.columns_of(table))
    _check_outputs(predictor, equation, values, table)
    free = None if getattr(model.estimator, "fit_intercept", True) else to_weights[:, 1:]
    observed = None if y is None else _observed(as_target(y, table), model, weights.shape[1])
    sizes = table.weights
    if sizes is not None:
        rows = sizes > 0
        values, sizes = [value[rows] for value in values], sizes[rows]
        observed = None if observed is None else observed[rows]
    return equation, _infer(model, equation, values, free, observed, sizes)


def _parameters(estimator: Any) -> np.ndarray:
    """The intercept and then the coefficients, with a column for each output."""
    if not (hasattr(estimator, "coef_") and hasattr(estimator, "intercept_")):
        raise TypeError(
            "linear_summary needs a linear model from scikit-learn or the results of a "
            f"statsmodels fit; got {type(estimator).__name__}, which has no weights. For any "
            "other model, use partial_dependence or permutation_importance."
        )
    if hasattr(estimator, "support_") and len(getattr(estimator, "classes_", ())) > 2:
        raise TypeError("This SVC has weights for each pair of classes. Fit a LinearSVC instead.")
    coef = estimator.coef_
    coef = np.atleast_2d(coef.toarray() if hasattr(coef, "toarray") else coef)
    return np.vstack([np.broadcast_to(estimator.intercept_, len(coef)), coef.T]).astype(float)


def _check_outputs(
    predictor: Predictor, equation: Equation, values: Sequence[np.ndarray], table: Table
) -> None:
    """The weights must add up to the model's own output, whatever kind of estimator it is."""
    model = predictor.model
    if not model.steps and not model.runs_user_code:  # It treats every row alike.
        rows = table.spread_rows(CHECKED_ROWS)
        table, values = table.take(rows), [value[rows] for value in values]
    own = predictor.outputs(table.native())
    if equation.reference_class is not None:
        own = own[:, 1:] - own[:, :1]
    size = np.array([np.abs(value).max() for value in values], float) @ np.abs(equation.weights)
    found, allowed = _outputs(values, equation.weights), 1e-5 * size.max() + 1e-12
    if found.shape != own.shape or not np.allclose(found, own, rtol=1e-6, atol=allowed):
        raise ValueError(
            f"The output of this {model.name} is not its intercept plus weight x value, so a "
            "table of weights would mislead. Use partial_dependence."
        )


def _observed(y: np.ndarray, model: Model, n_outputs: int) -> np.ndarray:
    """The outcomes as a matrix: numbers, or a mark for each class but the first."""
    if model.classes is None:
        return as_numeric_target(y, n_outputs)
    positions = true_positions(model.classes, y)
    return (positions[:, None] == np.arange(1, len(model.classes))).astype(float)


def _infer(
    model: Model,
    equation: Equation,
    values: Sequence[np.ndarray],
    free: np.ndarray | None,
    observed: np.ndarray | None,
    sizes: np.ndarray | None,
) -> Inference:
    """`free` spans the weights that a model without an intercept can take."""
    estimator = model.estimator
    kept = [
        i for i, term in enumerate(equation.terms) if not term.only_if_present or values[i].any()
    ]
    values = [values[i] for i in kept]
    has_intercept = free is None or free[0].any()
    shown = kept if has_intercept else kept[1:]
    n_rows = len(values[0])
    penalised = _is_penalised(estimator)
    too_wide = penalised and len(kept) > n_rows
    design = None if too_wide else Design(values, None if free is None else free[kept], sizes)
    spread = design.spread if design else np.array([standard_deviation(v, sizes) for v in values])
    terms = [equation.terms[i] for i in shown]
    inference = Inference(terms, equation.weights[shown], spread[-len(shown) :], n_rows)

    # Fewer rows than terms are collinear whatever they hold: they say nothing about the model.
    if design is not None and len(kept) <= n_rows:
        why = "collinear_with_penalty" if penalised else "collinear"
        inference.discard(why, design.collinear[:, None])
    if obstacle := "penalised" if penalised else _obstacle(model, observed, sizes):
        inference.withhold(obstacle, kind=model.name, plain=_plain_model(estimator))
    elif design is not None and observed is not None:
        outputs = _outputs(values, equation.weights[kept])
        _from_optimum(inference, design, model, outputs, observed)
    return inference


def _is_penalised(estimator: Any) -> bool:
    kind = type(estimator).__name__
    if kind.startswith("LogisticRegression"):
        C = getattr(estimator, "C", 1.0)
        strength = getattr(estimator, "alpha", 1.0) if isinstance(C, str) else 1 / C
        return getattr(estimator, "penalty", "l2") is not None and strength > NO_PENALTY
    has_penalty = kind.startswith(("Ridge", "Lasso", "ElasticNet", "MultiTask", *LOG_LINK))
    return has_penalty and bool(np.any(getattr(estimator, "alpha", 1.0)))


def _plain_model(estimator: Any) -> str:
    """The call that makes an unpenalised model for the same task."""
    from sklearn.linear_model import LogisticRegression

    if hasattr(estimator, "classes_"):
        # scikit-learn 1.10 replaces C by its inverse, alpha.
        has_alpha = hasattr(LogisticRegression(), "alpha")
        return f"LogisticRegression({'alpha=0' if has_alpha else 'C=np.inf'})"
    kind = type(estimator).__name__
    return f"{kind}(alpha=0)" if kind in LOG_LINK else "LinearRegression()"


def _obstacle(model: Model, observed: np.ndarray | None, sizes: np.ndarray | None) -> str | None:
    """Why the textbook formulas do not hold for an unpenalised fit, as a message's key."""
    other_loss = power_of(model.estimator) and model.link != "exp"
    if model.name not in (*LEAST_SQUARES, *LOG_LINK, "LogisticRegression") or other_loss:
        return "no_formula"
    if getattr(model.estimator, "class_weight", None) is not None:
        return "class_weight"
    selectors = (base_names(part) for part in parts(model.given))
    if any("SelectorMixin" in names and "VarianceThreshold" not in names for names in selectors):
        return "selected"
    if observed is None:
        return "no_y"
    if sizes is not None and model.classes is not None and np.ptp(sizes):
        # Weights that follow from the class alone are class weights.
        classes = observed @ np.arange(1, len(model.classes))
        if not any(np.ptp(sizes[classes == each]) for each in np.unique(classes)):
            return "class_weight"
    counts = observed if sizes is None else observed * sizes[:, None]
    is_rate = power_of(model.estimator) == 1 and not np.allclose(counts, counts.round(), 1e-6, 1e-6)
    return "not_counts" if is_rate else None


def _outputs(values: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    outputs = np.zeros((weights.shape[1], len(values[0])))
    for value, weight in zip(values, weights, strict=True):
        outputs += weight[:, None] * value
    return outputs.T


def _from_optimum(
    inference: Inference, design: Design, model: Model, outputs: np.ndarray, y: np.ndarray
) -> None:
    spare_rows = design.n_rows - design.rank
    if spare_rows < 1:
        inference.withhold("too_few_rows", rows=design.n_rows)
        return
    if model.classes is not None:
        optimum = maximise(design, Logistic(), outputs, y)
    elif model.link == "exp":
        optimum = _log_link(design, power_of(model.estimator), outputs, y)
    else:
        optimum = _least_squares(design, outputs, y)
        inference.degrees_of_freedom = spare_rows
    inference.discard("separated", optimum.separated)
    shift, se = optimum.shift[-len(inference.terms) :], optimum.se[-len(inference.terms) :]
    still_open = inference.is_open
    if not se[still_open].all():
        inference.withhold("exact_fit")
        return
    distance = np.abs(shift[still_open] / se[still_open]).max(initial=0)
    if not distance <= _allowance(inference, model.estimator, design.total):
        inference.withhold("not_best", distance=distance)
    inference.accept(se)


def _allowance(inference: Inference, estimator: Any, n_rows: float) -> float:
    """How many standard errors a weight may be from the optimum."""
    if np.isfinite(inference.degrees_of_freedom):
        return 0.02
    # Likelihood solvers stop at a small mean gradient, while the errors shrink with more rows.
    outcomes = n_rows * inference.weights.shape[1]
    return float(np.clip(5 * estimator.tol * np.sqrt(outcomes), 0.1, 0.5))


def _least_squares(design: Design, outputs: np.ndarray, y: np.ndarray) -> Optimum:
    step = design.coordinates(y - outputs)
    squares = design.weighted((y - outputs - design.outputs(step)) ** 2).sum(axis=0)
    noise = np.sqrt(squares / (design.n_rows - design.rank))
    noise[noise <= 1e-13 * np.abs(y).max(axis=0) * np.sqrt(design.total / design.n_rows)] = 0
    se = np.outer(np.linalg.norm(design.to_weights, axis=1), noise)
    return Optimum(design.to_weights @ step, se, np.zeros(se.shape, dtype=bool))


def _log_link(design: Design, power: float, outputs: np.ndarray, y: np.ndarray) -> Optimum:
    optimum = maximise(design, LogLink(power), outputs, y)
    if power == 1:
        return optimum
    mean = np.exp(outputs)
    dispersion = design.weighted((y - mean) ** 2 / mean**power).sum() / (
        design.n_rows - design.rank
    )
    return replace(optimum, se=optimum.se * np.sqrt(dispersion))
