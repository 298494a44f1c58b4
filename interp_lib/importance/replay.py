"""A stand-in estimator that hands scikit-learn's scorers the outputs of an engine."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator


class Replay(BaseEstimator):
    """Has only the given methods, each of which returns `answer(its name)`."""

    def __init__(
        self, answer: Callable[[str], Any], methods: Collection[str], classes: list[Any] | None
    ) -> None:
        self.answer, self.methods, self.classes = answer, methods, classes
        if classes is not None:
            self.classes_ = np.asarray(classes)
        for method in methods:
            setattr(self, method, _named(method, answer))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "regressor" if self.classes is None else "classifier"
        return tags


class _Asked(Exception):
    """Carries the name of the method that a scorer called."""


def method_asked(
    scorer: Callable[..., float], methods: Collection[str], classes: list[Any] | None, y: Any
) -> str | None:
    """Which of `methods` the scorer would call; None if it needs another."""

    def report(method: str) -> None:
        raise _Asked(method)

    try:
        scorer(Replay(report, methods, classes), None, y)
    except _Asked as asked:
        return asked.args[0]
    except AttributeError:
        pass
    return None


def _named(method: str, answer: Callable[[str], Any]) -> Callable[[Any], Any]:
    def call(X: Any) -> Any:
        outputs = answer(method)
        if X is not None and len(X) != len(outputs):
            raise ValueError("This scorer must predict on the very X that it is given.")
        return outputs

    # Scorers tell probabilities from margins by the method's name.
    call.__name__ = method
    return call
