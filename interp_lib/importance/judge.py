"""Score an engine's outputs against the truth, as a scorer would score the model itself."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from interp_lib.importance import metrics
from interp_lib.importance.labels import most_probable, tree_kind, true_positions
from interp_lib.importance.scoring import Scoring
from interp_lib.inputs.job import Job
from interp_lib.inputs.wrappers import library_of, unwrap

# Outputs this close, relative to the largest, differ only by the order of a sum.
ROUNDING: dict[Any, float] = {np.float64: 1e-12, np.float32: 2e-6}


@dataclass(frozen=True)
class Judge:
    """`job` gives the outputs that a score needs, and `methods` are those that they can answer."""

    job: Job
    methods: tuple[str, ...]
    classes: list[Any] | None

    def metric(self, scoring: Scoring, y: np.ndarray) -> metrics.Metric:
        """A function from the engine's outputs to the score."""
        readers = {method: self._reader(method) for method in self.methods}
        name = scoring.given if isinstance(scoring.given, str) else None
        if self.classes is None and name in metrics.FOR_NUMBERS:
            truth = _as_numbers(y, scoring)
            return partial(_of_same_shape, metrics.FOR_NUMBERS[name](truth, self.job.shares), truth)
        if self.classes is not None:
            needs_known = name == "neg_log_loss" or "predict" not in self.methods
            truth = true_positions(self.classes, y, all_known=needs_known)
            if name in metrics.FOR_CLASSES:
                read = readers["predict" if name == "accuracy" else "predict_proba"]
                score = metrics.FOR_CLASSES[name](truth, self.job.shares)
                return lambda outputs: score(read(outputs))
        return self._replaying(scoring, readers, y)

    def noise(self, outputs: np.ndarray) -> np.ndarray:
        """How far each output may move when the same row is predicted again in another batch."""
        precision = np.float64 if tree_kind(self.job.model.estimator) else self._precision()
        return ROUNDING[precision] * np.abs(outputs).max(axis=0)

    def _reader(self, method: str) -> Callable[[np.ndarray], np.ndarray]:
        """From the engine's outputs to class positions, probabilities or numbers."""
        model = self.job.model
        if method == "predict_proba":
            precision = self._precision()
            # Votes that tie must tie on both engines, and a share of no votes must be 0.
            is_votes = tree_kind(model.estimator) == "averaged"
            return lambda outputs: outputs.round(12) if is_votes else outputs.astype(precision)
        if method == "decision_function":
            return lambda outputs: outputs[:, 1] if outputs.shape[1] == 2 else outputs
        if self.classes is None:
            return lambda outputs: outputs[:, 0] if outputs.shape[1] == 1 else outputs
        if model.classes is None:
            return lambda positions: positions[:, 0].astype(np.intp)
        return most_probable(model.estimator, len(self.classes))

    def _replaying(self, scoring: Scoring, readers: dict, y: np.ndarray) -> metrics.Metric:
        from interp_lib.importance.replay import Replay

        scorer, labels = scoring.scorer, np.asarray(self.classes)
        weights = {} if self.job.weights is None else {"sample_weight": self.job.weights}
        X = None if scoring.needs_only_predictions else self.job.table.native()
        is_boosted = tree_kind(self.job.model.estimator) == "boosted"

        def answer(outputs: np.ndarray, method: str) -> np.ndarray:
            if method == "predict":
                predicted = readers[method](outputs)
                return predicted if self.classes is None else labels[predicted]
            return readers[method](_to_13_digits(outputs) if is_boosted else outputs)

        return lambda outputs: scorer(
            Replay(partial(answer, outputs), self.methods, self.classes), X, y, **weights
        )

    def _precision(self) -> type:
        """The float type in which the model computes, which sets where log loss is clipped."""
        model = self.job.model
        if tree_kind(model.estimator):
            return np.float32 if library_of(unwrap(model.estimator)[1]) == "xgboost" else np.float64
        answer = model.answer(self.job.table.native(np.arange(2)))
        return np.float32 if np.asarray(answer).dtype == np.float32 else np.float64


def _to_13_digits(outputs: np.ndarray) -> np.ndarray:
    """Rows in the same leaves must tie in a ranking, however their sums were rounded."""
    mantissa, exponent = np.frexp(outputs)
    return np.ldexp(mantissa.round(13), exponent)


def _as_numbers(y: np.ndarray, scoring: Scoring) -> np.ndarray:
    if y.dtype.kind not in "iufb" or not np.isfinite(y).all():
        came = "infinity" if y.dtype.kind == "f" else f"values such as {y.flat[0]!r}"
        raise ValueError(f"{scoring.name} needs finite numbers in y; got {came}.")
    return y.astype(float).reshape(len(y), -1)


def _of_same_shape(score: metrics.Metric, truth: np.ndarray, outputs: np.ndarray) -> float:
    if outputs.shape != truth.shape:
        raise ValueError(
            f"The model gives {outputs.shape[1]} output(s) for each row, but y has "
            f"{truth.shape[1]} column(s). Pass a column of y for each output."
        )
    return score(outputs)
