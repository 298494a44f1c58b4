"""Accumulated local effects: a feature's effect, from small steps that stay near the data."""

from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.effects.ale_steps import Steps, steps_along, tail_ends
from interp_lib.effects.ale_sums import LocalEffects, accumulated, local_effects
from interp_lib.effects.effect import Effect
from interp_lib.effects.interactions import relative_noise
from interp_lib.engines.choice import EngineName, choose_engine
from interp_lib.inputs.checks import check_count, check_grid_size, check_result_size
from interp_lib.inputs.grid import joint_share
from interp_lib.inputs.job import Job, prepare
from interp_lib.inputs.model import Response
from interp_lib.progress import progress
from interp_lib.result import Output

BAND_LEVELS = (0.025, 0.975)


@dataclass(frozen=True, eq=False, repr=False)
class Ale(Effect):
    """`values` has an axis for each feature, and a last one for several classes or outputs.

    `share` is the share of the rows that are nearest to each cell of the grid. `band`, if it was
    asked for, holds the lower and the upper ends of the 95% interval, each shaped like `values`.
    """

    share: np.ndarray
    mean_prediction: Any
    band: np.ndarray | None = None
    n_bootstrap: int = 0
    random_state: int | None = None
    is_centered: bool = True

    @property
    def table(self) -> pd.DataFrame:
        """A row for each cell: the features' values, `effect`, `low` and `high`, and `share`."""
        numbers = {"effect" if self.is_centered else "prediction": self.values}
        if self.band is not None:
            numbers |= {"low": self.band[0], "high": self.band[1]}
        return self._tidy([axis.values for axis in self.axes], numbers | {"share": self.share})

    def describe(self) -> str:
        title = "ALE" if len(self.axes) == 1 else "Second-order ALE"
        level = "" if self.is_centered else ", plus the mean prediction"
        band = f"; 95% band from {self.n_bootstrap:,} resamples, seed {self.random_state}"
        facts = self._facts() + band * (self.band is not None)
        return f"{title} of {' and '.join(map(str, self.features))}{level} ({facts})"

    def uncentered(self) -> "Ale":
        """The effect plus the mean prediction: on the level of a partial dependence."""
        if len(self.axes) > 1:
            raise ValueError(
                "A second-order ALE is the interaction alone, so it has no level to return to. "
                "Call uncentered() on the ALE of one feature."
            )
        shift = self.mean_prediction * self.is_centered
        band = None if self.band is None else self.band + shift
        return replace(self, values=self.values + shift, band=band, is_centered=False)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """As for partial dependence. A long tail's outermost bin is left out, with a note."""
        from interp_lib.plots.ale import note_tails

        panels = Effect.plot(self._without_tails(), ax, **options)
        note_tails(panels, self.axes)
        return panels

    def plot_interactive(self, *, fade: bool = True) -> Any:
        """A plotly surface of a pair's interaction, again without the ends of long tails."""
        return Effect.plot_interactive(self._without_tails(), fade=fade)

    def _without_tails(self) -> "Ale":
        kept = [~tail_ends(axis) for axis in self.axes]
        axes = tuple(
            replace(axis, values=axis.values[keep].reset_index(drop=True), share=axis.share[keep])
            for axis, keep in zip(self.axes, kept, strict=True)
        )
        cells = np.ix_(*kept)
        band = None if self.band is None else np.stack([end[cells] for end in self.band])
        return replace(
            self, axes=axes, values=self.values[cells], share=self.share[cells], band=band
        )

    @property
    def _centred(self) -> bool:
        return self.is_centered

    def _quantity(self) -> str:
        return (
            super()._quantity() if len(self.axes) == 1 else f"interaction effect on {self.output}"
        )

    def _support(self) -> np.ndarray:
        return self.share

    def _band(self) -> tuple[np.ndarray, np.ndarray] | None:
        return None if self.band is None else (self.band[0], self.band[1])


def ale(
    model: Any,
    X: Any,
    features: Any,
    *,
    bins: int = 20,
    n_bootstrap: int = 0,
    random_state: int | None = 0,
    target: Any = None,
    response: Response = "probability",
    sample_weight: Any = None,
    engine: EngineName = "auto",
    n_jobs: int | None = None,
) -> Ale:
    """Accumulated local effects: each row moves only across its own bin, and the changes add up.

    `ALE(z_k) = sum over bins b <= k of mean_(i in b) [f(row i at z_b) - f(row i at z_(b-1))] - c`,
    where `z` are the bins' edges, and `c` makes the curve's mean over the rows zero. For two
    features it is the second-order effect: their interaction alone, without either main effect.
    A cell without rows borrows from its neighbours. See Apley and Zhu (2020).

    A category steps to its neighbours: in their own order if the levels are ordered, and otherwise
    in an order that puts levels with similar rows together. A missing number is one more level,
    next to the median. Infinities count as the least or the greatest finite value.

    Parameters
    ----------
    features
        One column name, or two for their interaction.
    bins
        The most bins for a number or a date. Their edges are quantiles, from the least value to
        the greatest, and a value that many rows share uses up one bin at most.
    n_bootstrap
        Resamples for a 95% band: how much the curve depends on which rows are in `X`, for this
        one fitted model. The rows are reweighted at random, so it takes no further predictions.
    random_state
        The seed of the band.
    model, X, target, response, sample_weight, engine, n_jobs
        As in `partial_dependence`.

    Examples
    --------
    >>> import interp_lib as il, pandas as pd
    >>> X = pd.DataFrame({"a": [0, 1, 2], "b": [1.0, 2.0, 6.0]})
    >>> il.ale(lambda X: 10 * X["a"] + X["b"], X, "a").values.round(9) + 0
    array([-10.,   0.,  10.])
    """
    bins = check_count("bins", bins)
    n_bootstrap = check_count("n_bootstrap", n_bootstrap, least=0)
    job = prepare(model, X, target=target, response=response, sample_weight=sample_weight)
    names, n_rows = job.table.find_all(features), job.table.n_rows
    if len(names) > 2:
        raise ValueError(
            f"ale takes one feature, or two for their interaction; got {len(names)}. "
            "Call it for each, or use partial_dependence for three together."
        )
    if not job.shares.all():
        job = job.take(np.flatnonzero(job.shares))
    along = [steps_along(job, name, bins) for name in names]
    axes = tuple(steps.axis for steps in along)
    shape = tuple(len(axis.values) for axis in axes)
    check_grid_size(prod(shape))
    check_result_size(prod(shape) * job.model.n_outputs * (1 + n_bootstrap))
    chosen = choose_engine(
        job,
        engine,
        question="outputs",
        passes=1 + prod(2 * len(steps.taken) for steps in along),
        values={axis.name: axis.values for axis in axes},
        n_jobs=n_jobs,
    )
    outputs = chosen.outputs({})
    mean = job.shares @ outputs
    output = Output.of(job.model, len(mean))
    values, band = np.zeros((*shape, len(mean))), np.zeros((2, *shape, len(mean)))
    # A constant column has no step to take.
    if effects := local_effects(chosen, along):
        values = accumulated(effects, along, job.shares)
        band = _bootstrap(job, effects, along, n_bootstrap, random_state) if n_bootstrap else band
    if len(names) == 2 and np.abs(values).max() <= relative_noise(job) * np.abs(outputs).max():
        # Without an interaction only rounding is left, which a plot would blow up into a pattern.
        values, band = np.zeros_like(values), np.zeros_like(band)
    return Ale(
        axes=axes,
        values=output.squeezed(values),
        output=output,
        n_rows=n_rows,
        engine=chosen.name,
        share=joint_share(job, axes),
        mean_prediction=output.squeezed(mean)[()],
        band=output.squeezed(band) if n_bootstrap else None,
        n_bootstrap=n_bootstrap,
        random_state=random_state,
    )


def _bootstrap(
    job: Job, effects: list[LocalEffects], along: list[Steps], count: int, seed: int | None
) -> np.ndarray:
    """The Bayesian bootstrap: unlike drawing rows, it never leaves a bin empty."""
    random, shares, curves = np.random.default_rng(seed), job.shares, []
    with progress(count, "resamples") as bar:
        for _ in range(count):
            curves.append(
                accumulated(effects, along, shares * random.exponential(size=len(shares)))
            )
            bar.update()
    return np.quantile(curves, BAND_LEVELS, axis=0)
