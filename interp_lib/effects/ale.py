"""Accumulated local effects: a feature's effect, from small steps that stay near the data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.effects.ale_steps import Steps, steps_along, tail_ends, wide_ends
from interp_lib.effects.effect import Effect
from interp_lib.engines.base import Engine
from interp_lib.engines.choice import EngineName, choose_engine
from interp_lib.inputs.checks import check_count, check_grid_size, check_result_size
from interp_lib.inputs.grid import NOWHERE, joint_share
from interp_lib.inputs.table import Table
from interp_lib.messages import feature_name, joined, say
from interp_lib.models.model import Response
from interp_lib.models.tables import prepare
from interp_lib.progress import counted_off

BAND_LEVELS = (0.025, 0.975)


@dataclass(frozen=True, eq=False, repr=False)
class Ale(Effect):
    """`values` has an axis for each feature, and a last one for several classes or outputs.

    `share` is the share of the rows that are nearest to each cell of the grid. `band`, if it was
    asked for, holds the lower and the upper ends of the 95% interval, each shaped like `values`.
    A plot shades a wide outermost bin, and leaves out that of a long tail, each with a note.
    It is an `Effect`, with that class's `grid` and plots.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.ensemble import HistGradientBoostingRegressor
    >>> X, y = il.datasets.load_bike()
    >>> model = HistGradientBoostingRegressor(random_state=0).fit(X, y)
    >>> result = il.ale(model, X, "temp", bins=10, n_bootstrap=100)
    >>> list(result.table)
    ['temp', 'effect', 'low', 'high', 'share']
    >>> ax = result.plot()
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

    def _heading(self) -> str:
        form = "effect.ale" if self.is_centered else "effect.ale_uncentered"
        heading = say(form, feature=self.features[0])
        if len(self.axes) > 1:
            names = joined(map(feature_name, self.features), "and")
            heading = say("effect.ale_of_two", names=names)
        band = say("effect.resamples", count=self.n_bootstrap, seed=self.random_state)
        return self._with_facts(heading, *[band] * (self.band is not None))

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

    def _record(self) -> Any:
        """A long tail's outermost bin is left out of a plot, with a note."""
        kept = [~tail_ends(axis) for axis in self.axes]
        pairs, cells = list(zip(self.axes, kept, strict=True)), np.ix_(*kept)
        record = super()._record()
        form = "effect" if len(self.axes) == 1 else "interaction"
        return record._replace(
            axes=[axis.take(keep) for axis, keep in pairs],
            values=self.values[cells],
            quantity=self.output.quantity(form) if self.is_centered else record.quantity,
            centred=self.is_centered,
            share=self.share[cells],
            band=None if self.band is None else np.stack([end[cells] for end in self.band]),
            rough=wide_ends(self.axes[0].take(kept[0])) if len(self.axes) == 1 else (),
            tails={axis.name: axis.values[~keep].tolist() for axis, keep in pairs if ~keep.all()},
        )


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
    next to the median. Infinities count as the least or the greatest finite value. Of more than
    1,000 levels, the 1,000 commonest are used.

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
        A weight sets how much a row counts, here as in the values; it does not add observations.
    random_state
        The seed of the band.
    model, X, target, response, sample_weight, engine, n_jobs
        As in `partial_dependence`.

    Returns
    -------
    Ale
        The effect at each bin's edge or level, as `.values`, `.table` and `.plot()`.

    Examples
    --------
    >>> import interp_lib as il, pandas as pd
    >>> X = pd.DataFrame({"a": [0, 1, 2], "b": [1.0, 2.0, 6.0]})
    >>> il.ale(lambda X: 10 * X["a"] + X["b"], X, "a").values.round(9) + 0
    array([-10.,   0.,  10.])
    """
    bins = check_count("bins", bins)
    n_bootstrap = check_count("n_bootstrap", n_bootstrap, least=0)
    predictor, table = prepare(model, X, target, response, sample_weight)
    names, n_rows = table.find_all(features), table.n_rows
    if len(names) > 2:
        raise ValueError(
            f"ale takes one feature, or two for their interaction; got {len(names)}. "
            "Call it for each, or use partial_dependence for three together."
        )
    if not table.shares.all():
        table = table.take(np.flatnonzero(table.shares))
    along = [steps_along(table, name, bins) for name in names]
    axes = tuple(steps.axis for steps in along)
    shape = tuple(len(axis.values) for axis in axes)
    check_grid_size(prod(shape))
    passes = 1 + prod(2 * len(steps.taken) for steps in along)
    edges = {axis.name: axis.values for axis in axes}
    chosen = choose_engine(predictor, table, engine, n_jobs, "outputs", passes, edges)
    outputs = chosen.outputs(table, {})
    mean = table.shares @ outputs
    output = predictor.output(len(mean))
    check_result_size(prod(shape) * len(mean) * (1 + n_bootstrap))
    values, band = np.zeros((*shape, len(mean))), np.zeros((2, *shape, len(mean)))
    # A constant column has no step to take.
    if effects := _local_effects(chosen, table, along):
        values = _accumulated(effects, along, table.shares)
        band = _bootstrap(table, effects, along, n_bootstrap, random_state) if n_bootstrap else band
    if len(names) == 2 and (np.abs(values) <= predictor.model.rounding(outputs, 16)).all():
        # Without an interaction only rounding is left, which a plot would blow up into a pattern.
        values, band = np.zeros_like(values), np.zeros_like(band)
    return Ale(
        axes=axes,
        values=output.squeezed(values),
        output=output,
        n_rows=n_rows,
        engine=chosen.name,
        engine_reason=chosen.reason,
        jumps=predictor.model.jumps,
        share=joint_share(table, axes),
        mean_prediction=output.squeezed(mean)[()],
        band=output.squeezed(band) if n_bootstrap else None,
        n_bootstrap=n_bootstrap,
        random_state=random_state,
    )


def _bootstrap(
    table: Table, effects: list["LocalEffects"], along: list[Steps], count: int, seed: int | None
) -> np.ndarray:
    """The Bayesian bootstrap: unlike drawing rows, it never leaves a bin empty."""
    random, shares = np.random.default_rng(seed), table.shares
    draws = (shares * random.exponential(size=len(shares)) for _ in range(count))
    curves = [_accumulated(effects, along, each) for each in counted_off(draws, count, "resamples")]
    return np.quantile(curves, BAND_LEVELS, axis=0)


@dataclass(frozen=True)
class LocalEffects:
    """An entry for each step that a row takes; for two features, for each pair of steps."""

    rows: np.ndarray
    cells: np.ndarray  # flat positions in the crossing of the features' steps
    changes: np.ndarray  # entries x outputs


def _local_effects(engine: Engine, table: Table, features: Sequence[Steps]) -> list[LocalEffects]:
    """The change in each row's output over its step; for two features, the second difference."""
    found = []
    for taken in product(*(steps.taken for steps in features)):
        rows = np.flatnonzero(np.min(taken, axis=0) != NOWHERE)
        outputs = []
        for corner in product((0, 1), repeat=len(features)):
            replaced = {
                steps.axis.name: steps.axis.values.take(steps.ends[end][step])
                for steps, step, end in zip(features, taken, corner, strict=True)
            }
            outputs.append(engine.outputs(table, replaced)[rows])
        while len(outputs) > 1:
            outputs = [high - low for low, high in zip(outputs[::2], outputs[1::2], strict=True)]
        cells = np.ravel_multi_index([step[rows] for step in taken], [len(s) for s in features])
        found.append(LocalEffects(rows, cells, outputs[0]))
    return found


def _accumulated(
    effects: Sequence[LocalEffects], features: Sequence[Steps], weights: np.ndarray
) -> np.ndarray:
    """The effect at each point, with a weighted mean of zero over the rows."""
    shape = tuple(len(steps) for steps in features)
    sums = sum(_sums(e.cells, e.changes * weights[e.rows, None], shape) for e in effects)
    mass = sum(_sums(e.cells, weights[e.rows, None], shape) for e in effects)
    changes = sums / np.where(mass > 0, mass, 1)
    if len(features) == 1:
        totals = features[0].accumulate(changes)
    else:
        first, second = features
        changes = _filled(changes, np.asarray(mass) > 0, np.outer(first.widths, second.widths))
        totals = second.accumulate(first.accumulate(changes).swapaxes(0, 1)).swapaxes(0, 1)
        along_first = _main_effect(totals, first, second, weights)[:, None]
        totals = totals - along_first - _main_effect(totals.swapaxes(0, 1), second, first, weights)
    return totals - _mean_at_rows(totals, features, weights)


def _sums(cells: np.ndarray, numbers: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    columns = [np.bincount(cells, column, prod(shape)) for column in numbers.T]
    return np.stack(columns, axis=-1).reshape(*shape, -1)


def _filled(changes: np.ndarray, known: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """Give empty cells the mean of their neighbours, working outwards from the data.

    A cell that is smaller than its neighbours gets its part of that mean, so that the wide cells
    of a long tail do not spill into the others.
    """

    def beside(numbers: np.ndarray) -> np.ndarray:
        padded = np.pad(numbers * known, ((1, 1), (1, 1), (0, 0)))
        return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]

    areas = areas[..., None]
    while known.any() and not known.all():
        count = beside(np.ones(known.shape))
        parts = np.maximum(np.maximum(count, 1), beside(areas) / areas)
        changes = np.where(known, changes, beside(changes) / parts)
        known = known | (count > 0)
    return changes


def _main_effect(totals: np.ndarray, steps: Steps, other: Steps, weights: np.ndarray) -> np.ndarray:
    """The first-order ALE of a surface along its first axis."""
    mass = np.zeros((len(steps), len(other) + 1))
    for step, (point, part) in product(steps.taken, other.neighbours()):
        rows = step != NOWHERE
        np.add.at(mass, (step[rows], point[rows]), (weights * part)[rows])
    start, stop = steps.ends
    sums = np.einsum("sp,spk->sk", mass, totals[stop] - totals[start])
    total = mass.sum(axis=1, keepdims=True)
    return steps.accumulate(sums / np.where(total > 0, total, 1))


def _mean_at_rows(totals: np.ndarray, features: Sequence[Steps], weights: np.ndarray) -> np.ndarray:
    mass = np.zeros(totals.shape[:-1])
    for corner in product(*(steps.neighbours() for steps in features)):
        points, parts = zip(*corner, strict=True)
        np.add.at(mass, points, weights * prod(parts))
    return np.tensordot(mass, totals, axes=mass.ndim) / (mass.sum() or 1)
