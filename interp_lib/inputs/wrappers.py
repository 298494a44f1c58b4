"""Look inside search wrappers and pipelines, and tell which library a model is from."""

from typing import Any

LIBRARIES = ("lightgbm", "xgboost", "catboost", "statsmodels", "sklearn")


def library_of(model: Any) -> str | None:
    """The library that defines the model's class or a base of it, without importing any."""
    packages = {base.__module__.partition(".")[0] for base in type(model).__mro__}
    return next((library for library in LIBRARIES if library in packages), None)


def unwrap(model: Any) -> tuple[list[Any], Any]:
    """The transformers that a table passes through, in order, and the estimator behind them."""
    if library_of(model) != "sklearn":
        return [], model
    from sklearn.frozen import FrozenEstimator
    from sklearn.pipeline import Pipeline

    if isinstance(model, FrozenEstimator):
        return unwrap(model.estimator)
    if hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_)
    if isinstance(model, Pipeline):
        # Samplers, as in imbalanced-learn, act only while fitting.
        steps = [step for _, step in model.steps[:-1] if hasattr(step, "transform")]
        inner_steps, final = unwrap(model.steps[-1][1])
        return steps + inner_steps, final
    return [], model
