"""One adapter for every model: a batch of rows in, a checked matrix of numbers out."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np

from interp_lib.inputs.checks import check_choice, listed
from interp_lib.inputs.libraries import Call, calls_of
from interp_lib.inputs.wrappers import unwrap

Response = Literal["probability", "raw"]
Scale = Literal["prediction", "link", "probability", "log-odds", "margin"]


class _AllClasses:
    """As a target, keeps both columns of a binary classifier."""


ALL_CLASSES = _AllClasses()


@dataclass(frozen=True)
class Model:
    estimator: Any  # as the user gave it
    steps: list[Any]
    call: Call
    classes: list[Any] | None
    scale: Scale
    position: int | None  # of the one class or output that was chosen
    from_probability: bool = False  # log-odds of a classifier that has no margin of its own

    @property
    def target(self) -> Any:
        """The chosen class or output; None when all are kept."""
        if self.classes is None or self.position is None:
            return self.position
        return self.classes[self.position]

    @property
    def is_raw(self) -> bool:
        """Whether the outputs are the library's own margins, before any link."""
        return self.scale not in ("prediction", "probability") and not self.from_probability

    @property
    def n_outputs(self) -> int:
        """The columns of `outputs`. A regressor may turn out to have more."""
        return len(self.classes) if self.classes and self.position is None else 1

    def outputs(self, batch: Any) -> np.ndarray:
        """The model's outputs for `Table.native(...)`, as float64 of shape (rows, outputs)."""
        return self.select(_as_matrix(self.answer(batch), len(batch)))

    def answer(self, batch: Any) -> Any:
        """What the library itself returns."""
        try:
            for step in self.steps:
                batch = step.transform(batch)
            return self.call(batch)
        except Exception as error:
            error.add_note(
                "The model raised this while predicting for interp_lib. Check that it predicts "
                "on X itself, and on the grid values."
            )
            raise

    def select(self, answer: np.ndarray) -> np.ndarray:
        """The chosen columns, on the chosen scale, of what the library gave. Columns are last."""
        if self.classes is not None and answer.shape[-1] != len(self.classes):
            answer = self._from_second_class(answer)
        elif self.position is not None:
            if self.position >= answer.shape[-1]:
                raise ValueError(
                    f"target={self.position}, but the model has {answer.shape[-1]} output(s), "
                    "counted from 0."
                )
            answer = answer[..., self.position, None]
        if self.from_probability:
            answer = _log_odds(answer)
        if not np.isfinite(answer).all():
            raise ValueError(
                f"The model returned {'NaN' if np.isnan(answer).any() else 'infinity'} for some "
                "rows. Drop or fill the values that it cannot handle, in X or in the grid."
            )
        return answer

    def _from_second_class(self, second: np.ndarray) -> np.ndarray:
        if second.shape[-1] != 1 or len(self.classes or []) != 2:
            raise ValueError(
                f"The model gave {second.shape[-1]} columns for the classes {self.classes}."
            )
        if self.position == 1:
            return second
        first = -second if self.is_raw else 1 - second
        return first if self.position == 0 else np.concatenate([first, second], axis=-1)


def as_model(model: Any, *, target: Any = None, response: Response = "probability") -> Model:
    check_choice("response", response, ("probability", "raw"))
    steps, final = unwrap(model)
    calls = calls_of(final)
    position = _position(target, calls.classes)
    scale: Scale
    if response == "raw" and calls.raw is not None:
        is_log_odds = calls.raw_is_log_odds and len(calls.classes or []) == 2
        scale = "link" if calls.classes is None else "log-odds" if is_log_odds else "margin"
        return Model(model, steps, calls.raw, calls.classes, scale, position)
    if calls.usual is None:
        remedy = 'Pass response="raw" for its margin, or wrap' if calls.raw else "Wrap"
        raise ValueError(
            f"This {type(final).__name__} gives no probabilities. "
            f"{remedy} it in scikit-learn's CalibratedClassifierCV."
        )
    if calls.classes is None:
        return Model(model, steps, calls.usual, None, "prediction", position)
    scale = "log-odds" if response == "raw" else "probability"
    return Model(model, steps, calls.usual, calls.classes, scale, position, response == "raw")


def _position(target: Any, classes: list[Any] | None) -> int | None:
    if target is ALL_CLASSES:
        return None
    if target is None:
        return 1 if classes is not None and len(classes) == 2 else None
    if classes is not None:
        if np.ndim(target) or target not in classes:
            raise ValueError(
                f"target must be one of the classes {listed(classes)}; got {target!r}."
            )
        return classes.index(target)
    if isinstance(target, bool) or not isinstance(target, Integral) or int(target) < 0:
        raise ValueError(
            f"target={target!r}, but the model has no classes. Leave target out, or give the "
            "position of one of several outputs."
        )
    return int(target)


def _as_matrix(answer: Any, n_rows: int) -> np.ndarray:
    try:
        numbers = np.asarray(answer, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The model must return numbers, such as probabilities rather than labels: {error}"
        ) from error
    if numbers.ndim not in (1, 2) or len(numbers) != n_rows:
        # CatBoost and some functions squeeze the answer for a single row.
        if n_rows == 1 and numbers.ndim < 2:
            return numbers.reshape(1, -1)
        raise ValueError(
            f"The model must return a number, or a row of numbers, for each of {n_rows} rows; "
            f"it returned shape {numbers.shape}."
        )
    return numbers.reshape(n_rows, -1)


def _log_odds(probability: np.ndarray) -> np.ndarray:
    if ((probability <= 0) | (probability >= 1)).any():
        raise ValueError(
            "The model has no margin, and some of its probabilities are exactly 0 or 1, whose "
            'log-odds are infinite. Use response="probability".'
        )
    return np.log(probability) - np.log1p(-probability)
