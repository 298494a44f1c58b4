"""Read `scoring=` as scikit-learn does, and give each score a name for people."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from inspect import isfunction
from typing import Any

from interp_lib.inputs.checks import listed
from interp_lib.inputs.wrappers import library_of, unwrap

NAMES = {
    "r2": "R²",
    "roc_auc": "ROC AUC",
    "f1": "F1",
    "neg_brier_score": "Brier score",
    "neg_mean_squared_log_error": "mean squared log error",
}


@dataclass(frozen=True)
class Scoring:
    """A scikit-learn scorer's name, or a callable `scorer(model, X, y)`. Higher is better."""

    given: str | Callable[..., float]

    @property
    def scorer(self) -> Callable[..., float]:
        from sklearn.metrics import get_scorer

        return get_scorer(self.given) if isinstance(self.given, str) else self.given

    @property
    def needs_only_predictions(self) -> bool:
        """Whether it is one of scikit-learn's scorers, which never look at X themselves."""
        from sklearn.metrics import make_scorer

        return isinstance(self.given, str) or type(self.given) is type(make_scorer(max))

    @property
    def key(self) -> str:
        """The name in scikit-learn's manner, in which a negated loss starts with `neg_`."""
        if isinstance(self.given, str):
            return self.given
        if not self.needs_only_predictions:
            name = getattr(self.given, "__name__", "")
            return name if name.isidentifier() else "score"
        # Only the repr says in public what a scorer wraps: make_scorer(metric, option=...).
        metric, *options = repr(self.given).partition("(")[2].rstrip(")").split(", ")
        metric = metric.removesuffix("_score") if metric.isidentifier() else "score"
        return f"neg_{metric}" if "greater_is_better=False" in options else metric

    @property
    def name(self) -> str:
        return NAMES.get(self.key, self.key.removeprefix("neg_").replace("_", " ").strip())

    @property
    def change(self) -> str:
        """What an importance measures, such as "drop in accuracy" or "rise in log loss"."""
        return f"{'rise' if self.key.startswith('neg_') else 'drop'} in {self.name}"


def as_scoring(scoring: Any) -> Scoring:
    from sklearn.metrics import get_scorer_names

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
    return Scoring(scoring)


def own_scoring(model: Any) -> Any:
    """What `model.score` computes, by name where it has one; None if there is no such method."""
    from sklearn.base import ClassifierMixin, RegressorMixin
    from sklearn.frozen import FrozenEstimator
    from sklearn.pipeline import Pipeline

    if isinstance(model, FrozenEstimator):
        return own_scoring(model.estimator)
    if isinstance(model, Pipeline):
        return _through(own_scoring(model.steps[-1][1]))
    if hasattr(model, "refit") and hasattr(model, "estimator") and hasattr(model, "scoring"):
        if isinstance(model.scoring, dict):
            return model.scoring[model.refit]
        if isinstance(model.scoring, list | tuple | set):
            return model.refit
        return model.scoring or own_scoring(getattr(model, "best_estimator_", model.estimator))
    if not hasattr(model, "score") or library_of(model) == "statsmodels":
        return None
    if library_of(unwrap(model)[1]) == "catboost":
        return "accuracy" if hasattr(model, "predict_proba") else "r2"
    usual = {ClassifierMixin.score: "accuracy", RegressorMixin.score: "r2"}
    return usual.get(getattr(type(model), "score", None), model_score)


def model_score(model: Any, X: Any, y: Any, **weights: Any) -> float:
    return model.score(X, y, **weights)


def _through(scoring: Any) -> Any:
    """A callable of a pipeline's last step expects that step's table, so ask the pipeline."""
    is_portable = scoring is None or Scoring(scoring).needs_only_predictions
    return scoring if is_portable else model_score
