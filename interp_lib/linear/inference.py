"""Standard errors, and the reasons for which a term has none."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from interp_lib.linear.best_fit import Design
from interp_lib.linear.terms import Term, names_of


@dataclass
class Inference:
    """What is known about the weights of the listed terms. Filled in while a model is read."""

    terms: Sequence[Term]
    weights: np.ndarray  # terms x outputs; NaN where the data do not decide
    spread: np.ndarray  # each term's standard deviation
    n_rows: int
    degrees_of_freedom: float = np.inf  # finite for t, infinite for z
    covariance_type: str | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.weights = self.weights.copy()
        self.se = np.full(self.weights.shape, np.nan)
        self.reasons = np.full(self.weights.shape, "", dtype=object)

    @property
    def is_open(self) -> np.ndarray:
        """The weights against which nothing has been found."""
        return self.reasons == ""

    def accept(self, se: np.ndarray) -> None:
        self.se = np.where(self.is_open, se, np.nan)

    def withhold(self, reason: str, note: str) -> None:
        """Give no standard error for any term."""
        self.reasons[self.is_open] = reason
        self.notes.append(f"No standard errors: {note}")

    def check_collinearity(self, design: Design, *, penalised: bool) -> None:
        collinear = design.collinear[-len(self.terms) :]
        if not collinear.any():
            return
        result = "only the penalty decides" if penalised else "the data cannot decide"
        self.notes.append(
            f"Exact collinearity: in these rows, each of {names_of(self.terms, collinear)} is "
            f"constant or follows from other terms, so {result} its weight. Drop a redundant "
            "column or level and refit."
        )
        if not penalised:
            self._blank(collinear[:, None], "collinear: drop a redundant column")

    def check_separation(self, separated: np.ndarray) -> None:
        separated = separated[-len(self.terms) :] & self.is_open
        if separated.any():
            self.notes.append(
                "Perfect separation: some of these rows are predicted without error, so no finite "
                f"weight fits best for {names_of(self.terms, separated.any(axis=1))}. Merge rare "
                "levels, drop the column that gives the outcome away, or fit with a penalty."
            )
            self._blank(separated, "perfect separation: no finite weight")

    def _blank(self, chosen: np.ndarray, reason: str) -> None:
        chosen = np.broadcast_to(chosen, self.weights.shape)
        self.weights[chosen], self.reasons[chosen] = np.nan, reason
