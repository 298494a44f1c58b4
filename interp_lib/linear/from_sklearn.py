"""Read a scikit-learn linear model, bare or at the end of a pipeline."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from interp_lib.inputs.columns import table_for
from interp_lib.inputs.libraries import calls_of
from interp_lib.inputs.model import ALL_CLASSES, Scale, as_model
from interp_lib.inputs.pipeline import trace
from interp_lib.inputs.pipeline_steps import UnsupportedStep
from interp_lib.inputs.rows import as_target
from interp_lib.inputs.table import Table
from interp_lib.inputs.wrappers import unwrap
from interp_lib.linear.inference import Inference
from interp_lib.linear.pipeline_terms import pipeline_terms
from interp_lib.linear.sklearn_errors import infer, log_link_power
from interp_lib.linear.terms import Equation
from interp_lib.result import Output

CHECKED_ROWS = 200


def read_sklearn(model: Any, X: Any, y: Any) -> tuple[Equation, Inference]:
    estimator = unwrap(model)[1]
    classes = calls_of(estimator).classes
    parameters = _parameters(estimator)
    table = table_for(model, X)
    sample = table.native(_sample_rows(table))
    try:
        terms, encoder, to_weights = pipeline_terms(trace(model, sample).columns, table)
    except UnsupportedStep as error:
        raise UnsupportedStep(
            f"{error} For weights in the transformed columns, call "
            "linear_summary(model[-1], model[:-1].transform(X), y)."
        ) from error

    weights = to_weights @ parameters
    scale = _scale(model, classes, sample)
    labels, target, reference = None, None, None
    if classes is None:
        labels = tuple(range(weights.shape[1])) if weights.shape[1] > 1 else None
    elif len(classes) == 2:
        target = classes[1]
    elif scale == "log-odds":
        # Adding one number to every class changes no probability, so only differences mean much.
        reference, labels = classes[0], tuple(classes[1:])
        weights = weights[:, 1:] - weights[:, :1]
    else:
        labels = tuple(classes)
    output = Output(scale, target, labels, classes is not None)
    equation = Equation(tuple(terms), weights, encoder, tuple(table.features), output, reference)

    values = equation.values(equation.columns_of(table))
    _check_outputs(model, equation, values, table)
    free = None if getattr(estimator, "fit_intercept", True) else to_weights[:, 1:]
    outcomes = None if y is None else as_target(y, table)
    return equation, infer(model, equation, values, free, outcomes)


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


def _sample_rows(table: Table) -> np.ndarray:
    return np.linspace(0, table.n_rows - 1, min(table.n_rows, CHECKED_ROWS)).astype(int)


def _scale(model: Any, classes: list[Any] | None, sample: Any) -> Scale:
    """A classifier's scores are log-odds only if its probabilities say so."""
    from scipy.special import softmax

    estimator = unwrap(model)[1]
    if classes is None:
        return "prediction" if log_link_power(estimator) is None else "link"
    if not hasattr(estimator, "predict_proba"):
        return "margin"
    scores = as_model(model, response="raw").outputs(sample)
    scores = np.column_stack([0 * scores, scores]) if len(classes) == 2 else scores
    probabilities = as_model(model, target=ALL_CLASSES).outputs(sample)
    return "log-odds" if np.allclose(softmax(scores, axis=1), probabilities, 0, 1e-5) else "margin"


def _check_outputs(
    model: Any, equation: Equation, values: Sequence[np.ndarray], table: Table
) -> None:
    """The weights must add up to the model's own output, whatever kind of estimator it is."""
    rows = _sample_rows(table)
    adapter = as_model(model, response="raw")
    own = adapter.outputs(table.native(rows))
    if equation.reference_class is not None:
        own = own[:, 1:] - own[:, :1]
    if equation.output.scale == "link" and adapter.scale != "link":
        own = np.log(own)
    sample = np.array([value[rows] for value in values], dtype=float).T
    rounding = 1e-5 * (np.abs(sample) @ np.abs(equation.weights)).max() + 1e-6 * np.abs(own).max()
    if not np.allclose(sample @ equation.weights, own, rtol=0, atol=rounding + 1e-12):
        raise ValueError(
            f"The output of this {type(unwrap(model)[1]).__name__} is not its intercept plus "
            "weight x value, so a table of weights would mislead. Use partial_dependence."
        )
