"""Score an engine's outputs against the truth, as a scorer would score the model itself."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from inspect import isfunction
from typing import Any

import numpy as np

from interp_lib.importance import metrics
from interp_lib.importance.metrics import Metric, Scored
from interp_lib.inputs.checks import listed
from interp_lib.inputs.grid import Distribution
from interp_lib.inputs.rows import as_numeric_target
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import find_levels
from interp_lib.messages import has_message, message
from interp_lib.models import functions
from interp_lib.models.model import ALL_CLASSES, ESTIMATES, ROUNDING, Model, Predictor

# Probabilities this close are tied: the engines add up a forest's votes in different orders.
TIE = ROUNDING[np.float64]


@dataclass(frozen=True)
class Scoring:
    """A callable `scorer(model, X, y)` for which higher is better, and what is known of it."""

    scorer: Callable[..., float]
    key: str  # its name, which for a negated loss starts with "neg_"
    is_named: bool = False  # whether it is the standard scorer of that name
    methods: tuple[str, ...] = ()  # it calls the first that a model has; none if it may do anything
    compares_numbers: bool = False
    compares_labels: bool = False

    @property
    def name(self) -> str:
        key, plain = f"score.{self.key}", self.key.removeprefix("neg_").replace("_", " ").strip()
        return message(key) if has_message(key) else plain

    def change(self, how: str) -> str:
        """What an importance measures, such as "drop in accuracy when shuffled"."""
        direction = "rise" if self.key.startswith("neg_") else "drop"
        return message(f"importance.{direction}_{how}", score=self.name)

    def drops(self, scores: Iterable[Any], n_baselines: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """The first `n_baselines` scores, and how far each later run of as many is below them."""
        scores = list(scores)
        if np.ndim(scores[0]) or isinstance(scores[0], dict):
            raise TypeError(f"scoring must return one number; got {scores[0]!r}.")
        found = np.array(scores, dtype=float).reshape(-1, n_baselines)
        if not np.isfinite(found).all():
            raise ValueError(
                f"The {self.name} came out as {found[~np.isfinite(found)][0]} on these rows. Check "
                "that there are enough of them, from every class, or choose another scoring."
            )
        is_same = np.isclose(found[1:], found[0], rtol=TIE / 10, atol=0)
        return found[0], np.where(is_same, 0.0, found[0] - found[1:])


def as_scoring(scoring: Any) -> Scoring:
    from sklearn.metrics import get_scorer, get_scorer_names, make_scorer

    if isinstance(scoring, str):
        if scoring not in (known := get_scorer_names()):
            nearest = get_close_matches(scoring, known) or ["accuracy", "neg_log_loss", "r2"]
            raise ValueError(
                f"scoring={scoring!r} is not among sklearn.metrics.get_scorer_names(). "
                f"Did you mean {listed(nearest)}?"
            )
    elif not callable(scoring):
        raise TypeError(
            "scoring must be one scorer's name, or a callable scorer(model, X, y); "
            f"got {scoring!r}. For several scores, call once for each."
        )
    elif isfunction(scoring) and str(scoring.__module__).startswith("sklearn.metrics"):
        raise TypeError(
            f"scoring={scoring.__name__} is a metric of (y_true, y_pred), not a scorer of "
            f"(model, X, y). Pass sklearn.metrics.make_scorer({scoring.__name__}), with "
            "greater_is_better=False if it is a loss."
        )
    scorer, is_named = get_scorer(scoring), isinstance(scoring, str)
    # A scorer keeps these facts in private. Without them it is run like any other function.
    is_plain = type(scorer) is type(make_scorer(max)) and hasattr(scorer, "_response_method")
    metric = scorer._score_func if is_plain else scorer
    name = getattr(metric, "__name__", "")
    name = name if name.isidentifier() else "score"
    if not is_plain:
        return Scoring(scorer, scoring if is_named else name)
    key = scoring if is_named else "neg_" * (scorer._sign < 0) + name.removesuffix("_score")
    methods, module = tuple(np.atleast_1d(scorer._response_method).tolist()), metric.__module__
    numbers = module == "sklearn.metrics._regression"
    labels = module.startswith("sklearn.metrics") and not numbers
    return Scoring(scorer, key, is_named, methods, numbers, labels)


def scoring_for(model: Model, table: Table, y: np.ndarray, scoring: Any) -> Scoring:
    """The user's scoring, or else the default for this model."""
    scoring = model.scoring if scoring is None else scoring
    if scoring is None and not model.is_function:
        raise _no_estimate(model)
    if scoring is None:
        scoring = functions.default_scoring(model, table, y)
    found = as_scoring(scoring)
    _check_comparable(model, found)
    return found


def constant_score(
    model: Model,
    table: Table,
    y: np.ndarray,
    scoring: Scoring,
    learnt_on: tuple[Model, Table, np.ndarray] | None = None,
) -> float:
    """The score of guessing the mean or the median of y, or its classes' shares; else NaN."""
    # A scorer may object to a constant, or need more of a model than its outputs.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        scorer = OutputScorer(model, table, y, scoring)
        guess = (OutputScorer(*learnt_on, scoring) if learnt_on else scorer).guess()
        return float(scorer.score(np.tile(guess, (len(y), 1))))
    return np.nan


def weights_of(table: Table) -> dict[str, np.ndarray]:
    """A scorer's keyword argument for the weights, which it need not take if there are none."""
    return {} if table.weights is None else {"sample_weight": table.weights}


def _check_comparable(model: Model, scoring: Scoring) -> None:
    if scoring.compares_numbers and model.scale not in ESTIMATES:
        raise _no_estimate(model)
    if scoring.methods and model.needs_offset:
        raise ValueError(
            "The model was fitted with an exposure or an offset, which its predictions for X leave "
            "out and y does not. Put it in a column of X, and pass a function in place of the "
            'model, such as lambda X: results.predict(X[columns], exposure=X["years"]). Without a '
            "formula, columns must be exactly those of the fit, the constant included."
        )


def _no_estimate(model: Model) -> ValueError:
    return ValueError(
        f"The outputs of this {model.name} are not known to estimate y, so R² and the like would "
        "mislead. Pass scoring=, such as a function scorer(model, X, y) for which higher is better."
    )


class OutputScorer:
    """Says which outputs a score needs, as `predictor`, and computes the score from them."""

    def __init__(self, model: Model, table: Table, y: np.ndarray, scoring: Scoring) -> None:
        methods = scoring.methods or ("predict_proba" if model.classes else "predict",)
        if model.classes is None and (scoring.compares_labels or methods != ("predict",)):
            model = functions.as_classifier(model, table, y, methods)
        self.model, self.table, self.y, self.scoring = model, table, y, scoring
        # If a binary model has no labels of its own, a score of numbers is of its probability.
        is_number = scoring.compares_numbers and not model.labels and len(model.classes or []) == 2
        self.classes = None if is_number else model.classes
        self.method = next(filter(model.offers, methods), None)
        if self.method is None:
            raise ValueError(
                f"{scoring.name} needs {'labels' if methods == ('predict',) else 'probabilities'}, "
                'and the model gives none. Choose another scoring, such as "roc_auc", or wrap the '
                "model in CalibratedClassifierCV."
            )
        has_rule = model.predict is not None and (model.cutoff is not None or not model.labels)
        self.asks_labels = bool(self.classes) and self.method == "predict" and not has_rule
        if self.asks_labels:
            numbered = replace(model, classes=None, link=None)
            self.predictor = Predictor(numbered, partial(_positions_of, model), "output", None)
        else:
            is_raw = self.method == "decision_function"
            target = ALL_CLASSES if self.classes else None
            self.predictor = Predictor.of(model, target, "raw" if is_raw else "probability")

    @staticmethod
    def can_score(model: Model, y: np.ndarray, scoring: Scoring) -> bool:
        """False if the scorer needs more than an engine can give: the model and the table."""
        has_outputs = model.predict is not None or model.classes is not None
        return bool(scoring.methods) and has_outputs and not (y.ndim > 1 and model.labels)

    def score(self, outputs: np.ndarray) -> float:
        return self._metric(outputs)(outputs)[0]

    def scores(self, answers: Iterator[np.ndarray]) -> Iterator[Scored]:
        """The score of each answer. One that is the first but for rounding scores the same."""
        first = next(answers)
        metric, noise = self._metric(first), self.model.rounding(first)
        yield (baseline := metric(first))
        for outputs in answers:
            # A few rows settle it for nearly every feature that the model does use.
            parts = (slice(64), slice(None))
            is_same = all((np.abs(outputs[rows] - first[rows]) <= noise).all() for rows in parts)
            yield baseline if is_same else metric(outputs)

    def guess(self) -> np.ndarray:
        """The best constant output."""
        shares = self.table.shares
        if self.classes is not None:
            guess = np.bincount(
                find_levels(self.classes, self.y) + 1, shares, len(self.classes) + 1
            )
            return np.array([guess[1:].argmax()]) if self.asks_labels else guess[1:]
        columns = self.y.reshape(len(self.y), -1).astype(float)
        if "absolute_error" in self.scoring.key:
            return np.hstack([Distribution.of(y, shares).quantiles((0.5,)) for y in columns.T])
        return shares @ columns

    def _metric(self, first: np.ndarray) -> Metric:
        precision = self.model.precision_of(first)
        key, shares = self.scoring.key if self.scoring.is_named else "", self.table.shares
        if self.classes is None and key in metrics.LOSSES:
            return metrics.of_numbers(key, as_numeric_target(self.y, first.shape[1]), shares)
        if self.classes is not None:
            truth = find_levels(self.classes, self.y)
            if of_labels := metrics.OF_LABELS.get(key):
                return lambda outputs: of_labels(self._positions(outputs), truth, shares)
            of_numbers = metrics.OF_PROBABILITIES.get(key)
            if of_numbers and (key != "roc_auc" or len(self.classes) == 2):
                return lambda outputs: of_numbers(self._tied(outputs, precision), truth, shares)
        scorer, X = self.scoring.scorer, None if self.scoring.methods else self.table.native()
        weights = weights_of(self.table)
        return lambda outputs: (
            scorer(self._estimator(outputs, precision), X, self.y, **weights),
            None,
        )

    def _estimator(self, outputs: np.ndarray, precision: type) -> "_PrecomputedEstimator":
        if self.classes is None:
            numbers = outputs[:, 0] if outputs.shape[1] == 1 else outputs
            return _PrecomputedEstimator(None, predict=lambda: numbers)
        # Metrics take the columns to be in sorted order, whatever `classes_` says.
        labels, order = np.asarray(self.classes), np.argsort(self.classes)
        if self.method == "decision_function":
            margins = self._tied(outputs, float)[:, order[1] if len(labels) == 2 else order]
            return _PrecomputedEstimator(labels[order], decision_function=lambda: margins)
        return _PrecomputedEstimator(
            labels[order],
            predict=lambda: labels[self._positions(outputs)],
            predict_proba=lambda: self._tied(outputs, precision)[:, order],
        )

    def _tied(self, outputs: np.ndarray, precision: type) -> np.ndarray:
        """Rows in the same leaves must tie in a ranking, however an engine rounded their sums."""
        if self.model.tree_reader and self.model.link == "identity":
            return outputs.round(12)  # A share of no votes must also be 0.
        if self.model.tree_reader and self.scoring.key not in ("neg_brier_score", "neg_log_loss"):
            mantissa, exponent = np.frexp(outputs)
            outputs = np.ldexp(mantissa.round(13), exponent)
        return outputs.astype(precision, copy=False)

    def _positions(self, outputs: np.ndarray) -> np.ndarray:
        """The class that the model predicts for each row, with its own ties and cut-off."""
        if self.asks_labels:
            return outputs[:, 0].astype(np.intp)
        if outputs.shape[1] == 2:
            lead = 2 * (0.5 if self.model.cutoff is None else self.model.cutoff) - 1
            return (outputs[:, 1] - outputs[:, 0] > lead + TIE).astype(np.intp)
        # Class by class, which is several times quicker than reducing along so short an axis.
        by_class = np.ascontiguousarray(outputs.T)
        enough, positions = by_class.max(axis=0) - TIE, np.zeros(len(outputs), dtype=np.intp)
        for position in reversed(range(len(by_class))):
            positions[by_class[position] >= enough] = position
        return positions


class _PrecomputedEstimator:
    """Stands in for the model before a scorer. It has only the methods that it is given."""

    def __init__(self, classes: np.ndarray | None, **answers: Callable[[], Any]) -> None:
        self.classes_ = classes
        for name, answer in answers.items():
            method: Any = partial(self._answer, answer)
            method.__name__ = name  # by which scorers tell probabilities from margins
            setattr(self, name, method)

    def _answer(self, answer: Callable[[], Any], X: Any) -> Any:
        outputs = answer()
        if X is not None and len(X) != len(outputs):
            raise ValueError("This scorer must predict on the very X that it is given.")
        return outputs

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags("regressor" if self.classes_ is None else "classifier", TargetTags(True))


def _positions_of(model: Model, batch: Any) -> np.ndarray:
    assert model.classes is not None and model.labels is not None
    return find_levels(model.classes, np.ravel(model.labels(batch)))
