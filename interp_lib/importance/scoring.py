"""Score an engine's outputs against the truth, as a scorer would score the model itself."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from inspect import isfunction
from typing import Any

import numpy as np

from interp_lib.inputs.checks import listed
from interp_lib.inputs.rows import as_numeric_target, true_positions
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import find_levels
from interp_lib.messages import messages
from interp_lib.models import functions
from interp_lib.models.model import ALL_CLASSES, ESTIMATES, ROUNDING, Model, Predictor

# What is done to each row's error, and then to their mean.
ERRORS: dict[str, tuple[np.ufunc, np.ufunc]] = {
    "neg_mean_squared_error": (np.square, np.positive),
    "neg_root_mean_squared_error": (np.square, np.sqrt),
    "neg_mean_absolute_error": (np.abs, np.positive),
}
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
        plain = self.key.removeprefix("neg_").replace("_", " ").strip()
        return messages("scores").get(self.key, plain)

    @property
    def change(self) -> str:
        """What an importance measures, such as "drop in accuracy" or "rise in log loss"."""
        return f"{'rise' if self.key.startswith('neg_') else 'drop'} in {self.name}"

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
    """The user's scoring, or else the model's own."""
    scoring = model.scoring if scoring is None else scoring
    if scoring is None and not model.is_function:
        raise _no_estimate(model)
    if scoring is None:
        scoring = functions.default_scoring(model, table, y)
    check_comparable(model, found := as_scoring(scoring))
    return found


def check_comparable(model: Model, scoring: Scoring) -> None:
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

    def scores(self, answers: Iterator[np.ndarray]) -> Iterator[float]:
        """The score of each answer. One that is the first but for rounding scores the same."""
        first = next(answers)
        metric, noise = self._metric(first), self.model.rounding(first)
        yield (baseline := metric(first))
        for outputs in answers:
            # A few rows settle it for nearly every feature that the model does use.
            parts = (slice(64), slice(None))
            is_same = all((np.abs(outputs[rows] - first[rows]) <= noise).all() for rows in parts)
            yield baseline if is_same else metric(outputs)

    def _metric(self, first: np.ndarray) -> Callable[[np.ndarray], float]:
        """Common scores are in NumPy, since a scorer's checks cost more than the predictions."""
        key, shares = self.scoring.key if self.scoring.is_named else None, self.table.shares
        precision = self.model.precision_of(first)
        if self.classes is None and key in ("r2", *ERRORS):
            return _of_numbers(key, as_numeric_target(self.y, first.shape[1]), shares)
        if self.classes is not None:
            truth = true_positions(self.classes, self.y, all_known=self.method != "predict")
            if key == "accuracy":
                return lambda outputs: _mean(self._positions(outputs) == truth, shares)
            if key == "neg_log_loss":
                return lambda outputs: -_log_loss(self._ties(outputs, precision), truth, shares)
        scorer, X = self.scoring.scorer, None if self.scoring.methods else self.table.native()
        weights = {} if self.table.weights is None else {"sample_weight": self.table.weights}
        return lambda outputs: scorer(self._estimator(outputs, precision), X, self.y, **weights)

    def _estimator(self, outputs: np.ndarray, precision: type) -> "_PrecomputedEstimator":
        if self.classes is None:
            numbers = outputs[:, 0] if outputs.shape[1] == 1 else outputs
            return _PrecomputedEstimator(None, predict=lambda: numbers)
        # Metrics take the columns to be in sorted order, whatever `classes_` says.
        labels, order = np.asarray(self.classes), np.argsort(self.classes)
        if self.model.tree_reader and self.model.link != "identity":
            # Rows in the same leaves must tie in a ranking, however their sums were rounded.
            mantissa, exponent = np.frexp(outputs)
            outputs = np.ldexp(mantissa.round(13), exponent)
        if self.method == "decision_function":
            margins = outputs[:, order[1] if len(labels) == 2 else order]
            return _PrecomputedEstimator(labels[order], decision_function=lambda: margins)
        return _PrecomputedEstimator(
            labels[order],
            predict=lambda: labels[self._positions(outputs)],
            predict_proba=lambda: self._ties(outputs[:, order], precision),
        )

    def _ties(self, probabilities: np.ndarray, precision: type) -> np.ndarray:
        """Votes that tie must tie on both engines, and a share of no votes must be 0."""
        is_votes = self.model.tree_reader and self.model.link == "identity"
        return probabilities.round(12) if is_votes else probabilities.astype(precision, copy=False)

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


def _of_numbers(key: str, truth: np.ndarray, shares: np.ndarray) -> Callable[[np.ndarray], float]:
    if key != "r2":
        of_rows, of_mean = ERRORS[key]
        return lambda outputs: -of_mean(_mean(of_rows(truth - outputs), shares)).mean()
    if (np.ptp(truth[shares > 0], axis=0) == 0).any():
        raise ValueError(
            "y has one value in all rows, so R² is undefined. Pass more rows, or "
            'scoring="neg_mean_squared_error".'
        )
    variance = _mean(np.square(truth - shares @ truth), shares)
    return lambda outputs: 1 - np.mean(_mean(np.square(truth - outputs), shares) / variance)


def _log_loss(probabilities: np.ndarray, truth: np.ndarray, shares: np.ndarray) -> float:
    least = np.finfo(probabilities.dtype).eps
    own = probabilities[np.arange(len(truth)), truth].clip(least, 1 - least)
    return -_mean(np.log(own), shares)


def _mean(values: np.ndarray, shares: np.ndarray) -> Any:
    if values.dtype == bool and (shares == shares[0]).all():
        return np.count_nonzero(values) / len(values)
    # einsum, because BLAS would wake its threads to compete with the engine's.
    return np.einsum("r,r...->...", shares, values)
