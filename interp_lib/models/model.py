"""What a model is, and what its outputs mean. Every method learns that here and nowhere else."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal, NamedTuple

import numpy as np

from interp_lib.inputs.checks import check_choice, listed
from interp_lib.result import Output, OutputScale

Call = Callable[[Any], Any]
Response = Literal["probability", "raw"]
Link = Literal["identity", "logistic", "softmax", "exp", "signed_square", "sort"]

# As a target, this keeps both columns of a binary classifier.
ALL_CLASSES = object()
# Outputs on any other scale are no estimate of y.
ESTIMATES = ("prediction", "probability", "output")
# Numbers this close, relative to the largest, differ only by the order of a sum.
ROUNDING: dict[type, float] = {np.float64: 1e-12, np.float32: 5e-7}
PASS_A_FUNCTION = "Pass a function of a table that returns the numbers to explain"


class Inputs(NamedTuple):
    """The columns that one fitted estimator or transformer takes."""

    names: list[str] | None = None
    width: int | None = None  # None for a formula, which can only go by name
    categories: Sequence[Any] = ()  # positions or names that it treats as categories
    levels: Mapping[Any, Sequence[Any]] = {}  # of those, where it records them
    most_unrecorded: int = 0  # of a column with so few levels, it keeps only those that it tests
    numbers: Sequence[int] = ()  # positions where it would take a category's codes for numbers
    takes_text: bool = True  # if not, levels must come in a category column
    unread: Sequence[str] = ()  # names that may be left out of a table
    constant: int | None = None  # the position of a column of ones that may be left out
    has_placeholders: bool = False  # whether the library may have made the names up


@dataclass(frozen=True)
class Model:
    """A fitted model, as its library's adapter describes it.

    The three calls are the estimator's own methods. Each takes a batch that has passed through
    `steps`. For a classifier, `predict` gives probabilities: a column for each class, or one
    column for `classes[modelled]`. Where `link` is known, `predict = link(link_scale * margin)`.
    """

    estimator: Any  # the last one, inside any pipeline or search
    predict: Call | None
    margin: Call | None = None
    labels: Call | None = None
    scale: OutputScale = "prediction"  # of `predict`
    conditions: tuple[str, ...] = ()  # under which the outputs hold: "per unit of exposure"
    why_no_predict: str = ""
    link: Link | None = None
    link_scale: float = 1.0
    classes: list[Any] | None = None
    modelled: int = 1
    cutoff: float | None = None  # if set, a label is the likeliest, or of two the second past this
    scoring: Any = None  # the default: a scorer or its name
    is_function: bool = False  # nothing is known of its outputs, so y must say how to score them
    needs_offset: bool = False  # its outputs lack a term that y has
    precision: type | None = None  # the float type that it computes in, if known
    tree_reader: str | None = None  # a module in trees/readers
    # Where the output of plain trees jumps: "mid"way between two values of the data, or
    # "post", on reaching the greater. Empty for a model that has slopes.
    jumps: str = ""
    linear_reader: str = "from_sklearn"  # a module in linear
    runs_user_code: bool = False  # so it may read the index, other rows or unrecorded columns
    given: Any = None  # as the user passed it
    steps: Sequence[Any] = ()

    @property
    def name(self) -> str:
        return type(self.estimator).__name__

    @property
    def margin_scale(self) -> OutputScale:
        if self.link == "identity":
            return self.scale
        if self.scale == "probability":
            is_logit = self.link == "logistic" and self.link_scale == 1
            return "log-odds" if is_logit and len(self.classes or []) <= 2 else "margin"
        if self.link == "sort":
            return "margin"
        return "log hazard ratio" if self.scale == "hazard ratio" else "link"

    def offers(self, method: str) -> bool:
        """Whether it can answer a scorer that calls this method of a classifier."""
        if method == "decision_function":
            is_own = hasattr(self.estimator, method) or self.predict is None
            return is_own and self.margin is not None
        return self.predict is not None or (method == "predict" and self.labels is not None)

    def ask(self, call: Call, batch: Any) -> Any:
        """What one of the calls returns for `Table.native(...)`."""
        try:
            for step in self.steps:
                batch = step.transform(batch)
            return call(batch)
        except Exception as error:
            error.add_note(
                "The model raised this while predicting for interp_lib. Check that it predicts "
                "on X itself, and on the grid values."
            )
            raise

    def apply_link(self, margin: np.ndarray) -> np.ndarray:
        """What `predict` gives for these margins, whose last axis is the outputs."""
        scaled = self.link_scale * margin
        match self.link:
            case "logistic":
                return 1 / (1 + np.exp(np.minimum(-scaled, 700)))
            case "softmax":
                odds = np.exp(scaled - scaled.max(axis=-1, keepdims=True))
                return odds / odds.sum(axis=-1, keepdims=True)
            case "exp":
                return np.exp(scaled)
            case "signed_square":
                return scaled * np.abs(scaled)
        return np.sort(scaled) if self.link == "sort" else scaled

    def precision_of(self, outputs: np.ndarray) -> type:
        """The float type that it computes in. Failing the adapter's word, its outputs show it."""
        if self.precision is not None:
            return self.precision
        mantissas = np.frexp(outputs[:256, -1])[0]
        # Round numbers fit in float32 too, but leave the last of its 24 bits unused.
        is_single = not (mantissas * 2**24 % 1).any() and (mantissas * 2**22 % 1).any()
        return np.float32 if is_single else np.float64

    def rounding(self, outputs: np.ndarray, n_terms: int = 1) -> np.ndarray:
        """How far rounding alone may move each column of (rows, outputs), in a sum of `n_terms`."""
        return ROUNDING[self.precision_of(outputs)] * np.sqrt(n_terms) * np.abs(outputs).max(axis=0)


@dataclass(frozen=True)
class Predictor:
    """One choice of a model's outputs: a batch of rows in, a checked matrix of numbers out."""

    model: Model
    call: Call
    scale: OutputScale
    position: int | None  # of the one class or output that was chosen
    is_margin: bool = False
    from_probability: bool = False  # log-odds of a classifier that has no margin of its own

    @classmethod
    def of(
        cls, model: Model, target: Any = None, response: Response = "probability"
    ) -> "Predictor":
        check_choice("response", response, ("probability", "raw"))
        position = _position(target, model.classes)
        if response == "raw" and model.margin is not None:
            return cls(model, model.margin, model.margin_scale, position, is_margin=True)
        if model.predict is None:
            remedy = 'Pass response="raw" for its margin. Or p' if model.margin else "P"
            why = model.why_no_predict or "gives no probabilities"
            raise ValueError(f"This {model.name} {why}. {remedy}{PASS_A_FUNCTION[1:]}.")
        if response == "raw" and model.scale == "probability":
            return cls(model, model.predict, "log-odds", position, from_probability=True)
        if response == "raw" and model.link != "identity":
            raise ValueError(
                f'This {model.name} has no known margin, so response="raw" would do nothing. '
                "Leave it out, or pass a function that returns the scale you want."
            )
        return cls(model, model.predict, model.scale, position)

    @classmethod
    def of_sum(cls, model: Model, target: Any = None) -> "Predictor":
        """The outputs that a model's trees or terms add up to: its margin, if it has one."""
        return cls.of(model, target, "raw" if model.margin else "probability")

    @classmethod
    def of_log_probabilities(cls, model: Model, target: Any = None) -> "Predictor":
        """A margin for a classifier that has none, taken to end in a logistic or a softmax."""
        every = cls.of(model, ALL_CLASSES)

        def margin(batch: Any) -> np.ndarray:
            with np.errstate(divide="ignore", invalid="ignore"):
                logs = np.log(every.select(as_matrix(every.call(batch), len(batch))))
                is_binary = logs.shape[1] == 2
                return logs - (logs[:, ::-1] if is_binary else logs.mean(axis=1, keepdims=True))

        link: Link = "logistic" if every.n_outputs == 2 else "softmax"
        return cls.of(replace(model, margin=margin, link=link), target, "raw")

    @property
    def n_outputs(self) -> int:
        """The columns of `outputs`. A regressor may turn out to have more."""
        return len(self.model.classes) if self.model.classes and self.position is None else 1

    def output(self, n_columns: int) -> Output:
        """The record that a result keeps, once the number of columns is known."""
        classes, target = self.model.classes, self.position
        labels = tuple(classes or range(n_columns)) if n_columns > 1 else None
        target = target if classes is None or target is None else classes[target]
        return Output(self.scale, target, labels, classes is not None, self.model.conditions)

    def outputs(self, batch: Any) -> np.ndarray:
        """The outputs for `Table.native(...)`, as float64 of shape (rows, outputs)."""
        return self.checked(self.select(as_matrix(self.model.ask(self.call, batch), len(batch))))

    def from_margins(self, margins: np.ndarray) -> np.ndarray:
        """The outputs of rows that have these margins. Columns are the last axis."""
        answer = margins if self.is_margin else self.model.apply_link(margins)
        return self.checked(self.select(answer))

    def select(self, answer: np.ndarray) -> np.ndarray:
        """The chosen columns of what the call gave. Columns are the last axis."""
        classes, width = self.model.classes, answer.shape[-1]
        if classes is not None and width != len(classes):
            if width != 1 or len(classes) != 2:
                raise ValueError(f"The model gave {width} columns for the classes {classes}.")
            if self.position == self.model.modelled:
                return answer
            other = -answer if self.is_margin else 1 - answer
            answer = np.concatenate([other, answer] if self.model.modelled else [answer, other], -1)
        elif self.position is not None and self.position >= width:
            raise ValueError(
                f"target={self.position}, but the model has {width} output(s), counted from 0."
            )
        return answer if self.position is None else answer[..., self.position, None]

    def checked(self, outputs: np.ndarray) -> np.ndarray:
        """The outputs on the stated scale, or an error if they cannot be on it."""
        low, high = outputs.min(), outputs.max()
        if not np.isfinite([low, high]).all():
            raise ValueError(
                f"The model returned {'NaN' if np.isnan(low) else 'infinity'} for some "
                "rows. Drop or fill the values that it cannot handle, in X or in the grid."
            )
        if self.scale == "probability" and (low < -1e-6 or high > 1 + 1e-6):
            raise ValueError(
                f"The model's probabilities run from {low:.3g} to {high:.3g}, so they are none. "
                f"{PASS_A_FUNCTION}."
            )
        if not self.from_probability:
            return outputs
        if low <= 0 or high >= 1:
            raise ValueError(
                "The model has no margin, and some of its probabilities are exactly 0 or 1, whose "
                'log-odds are infinite. Use response="probability".'
            )
        return np.log(outputs) - np.log1p(-outputs)


def as_matrix(answer: Any, n_rows: int) -> np.ndarray:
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
