"""Partial dependence on one, two or three features."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.effects.effect import Effect
from interp_lib.engines.choice import EngineName, choose_engine
from interp_lib.inputs.checks import check_result_size, listed
from interp_lib.inputs.grid import Axis, GridOption, joint_share, make_axes, rows_near
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import like
from interp_lib.messages import joined, say
from interp_lib.models.adapters import inputs_of, owner_of
from interp_lib.models.model import Predictor, Response
from interp_lib.models.tables import check_levels, prepare


@dataclass(frozen=True, eq=False, repr=False)
class PartialDependence(Effect):
    """`values` has an axis for each feature, and a last one for several classes or outputs.

    `share` is the share of the rows that are nearest to each cell of the grid. It is an `Effect`,
    with that class's `grid` and plots.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.ensemble import HistGradientBoostingRegressor
    >>> X, y = il.datasets.load_bike()
    >>> model = HistGradientBoostingRegressor(random_state=0).fit(X, y)
    >>> result = il.partial_dependence(model, X, ["temp", "hum"], grid=10)
    >>> result.values.shape, list(result.table)
    ((10, 10), ['temp', 'hum', 'prediction', 'share'])
    >>> ax = result.plot(kind="surface")
    """

    share: np.ndarray
    fixed: dict[Hashable, Any] = field(default_factory=dict)
    share_near_fixed: np.ndarray | None = None  # `share`, of the rows that are near those values

    @property
    def table(self) -> pd.DataFrame:
        """A row for each cell: the features' values, `prediction` and `share`."""
        keys = [axis.values for axis in self.axes]
        return self._tidy(keys, {"prediction": self.values, "share": self.share})

    def _heading(self) -> str:
        held = joined(say("word.equals", feature=k, level=v) for k, v in self.fixed.items())
        form = "effect.held" if held else "effect.partial_dependence"
        return self._with_facts(say(form, features=self.features, values=held))

    def _record(self) -> Any:
        share = self.share if self.share_near_fixed is None else self.share_near_fixed
        return super()._record()._replace(share=share, fixed=self.fixed)


def partial_dependence(
    model: Any,
    X: Any,
    features: Any,
    *,
    grid: GridOption = None,
    fixed: Mapping[Any, Any] | None = None,
    target: Any = None,
    response: Response = "probability",
    sample_weight: Any = None,
    engine: EngineName = "auto",
    n_jobs: int | None = None,
) -> PartialDependence:
    """The model's mean output as one, two or three features are set to each value of a grid.

    `PD(v) = sum_i w_i f(row i, with the features set to v) / sum_i w_i`, over all rows of `X`.

    Parameters
    ----------
    model
        A fitted model or pipeline, or a function of a table.
    X
        The rows to average over: a pandas or polars DataFrame, or a NumPy array.
    features
        One column name, or two or three to vary together.
    grid
        A number of points, or a mapping from a feature to a number or to values, which are used
        as given. By default 50, 25 or 15 points for one, two or three features, from the 5th to
        the 95th percentile; every level of a category; and a "missing" point if values are.
    fixed
        Columns to set to one value in every row.
    target
        A class label, or the position of one of several outputs. By default the positive class
        of two, and otherwise all, as a last axis.
    response
        `"raw"` gives a classifier's margin (log-odds), or a booster's link scale.
    sample_weight
        How much each row counts, in the mean and in the grid. Only the ratios matter.
    engine
        `"trees"` or `"predict"`; `"auto"` takes the quicker. The answer is the same.
    n_jobs
        Workers for the `predict` engine, as in joblib, and a cap on the tree engine's threads.

    Returns
    -------
    PartialDependence
        The mean output at each point of the grid, as `.values`, `.table` and `.plot()`.

    Examples
    --------
    >>> import interp_lib as il, pandas as pd
    >>> X = pd.DataFrame({"a": [0, 1, 2], "b": [1.0, 2.0, 6.0]})
    >>> il.partial_dependence(lambda X: X["a"] * X["b"], X, "a").values.round(9)
    array([0., 3., 6.])
    """
    predictor, table = prepare(model, X, target, response, sample_weight)
    names = table.find_all(features)
    if len(names) > 3:
        raise ValueError(
            f"partial_dependence varies at most 3 features together; got {len(names)}. "
            "Use main_effects for each on its own, or fixed= to hold some at a value."
        )
    axes, held = make_axes(table, names, grid, joint=True), _held_columns(table, fixed or {}, names)
    unread = inputs_of(owner_of(model)).unread if held else ()
    if idle := [name for name in held if name not in table.features or name in unread]:
        raise ValueError(f"The model does not read {listed(idle)}, so leave that out of fixed.")
    return dependences(predictor, table, [axes], held, engine, n_jobs)[0]


def dependences(
    predictor: Predictor,
    table: Table,
    crossings: list[list[Axis]],
    held: dict[Hashable, pd.Series],
    engine: EngineName,
    n_jobs: int | None,
) -> list[PartialDependence]:
    """A result for each list of crossed axes, all from one question to the engine."""
    grids = [{axis.name: axis.values for axis in axes} | held for axes in crossings]
    shapes = [tuple(len(axis.values) for axis in axes) for axes in crossings]
    n_cells = sum(map(prod, shapes))
    check_result_size(n_cells * predictor.n_outputs)
    values = {name: column for grid in grids for name, column in grid.items()}
    check_levels(predictor, table, values)
    chosen = choose_engine(predictor, table, engine, n_jobs, "averages", n_cells, values)
    averages = chosen.averages(table, grids)
    output = predictor.output(averages[0].shape[-1])
    return [
        PartialDependence(
            axes=tuple(axes),
            values=output.squeezed(average.reshape(*shape, -1)),
            output=output,
            n_rows=table.n_rows,
            engine=chosen.name,
            engine_reason=chosen.reason,
            jumps=predictor.model.jumps,
            share=joint_share(table, axes),
            share_near_fixed=joint_share(table, axes, rows_near(table, held)) if held else None,
            fixed={name: column.tolist()[0] for name, column in held.items()},
        )
        for axes, shape, average in zip(crossings, shapes, averages, strict=True)
    ]


def _held_columns(
    table: Table, fixed: Mapping[Any, Any], varied: list[Hashable]
) -> dict[Hashable, pd.Series]:
    if not isinstance(fixed, Mapping):
        raise TypeError(f"fixed must map column names to values; got {fixed!r}.")
    held = {}
    for key, value in fixed.items():
        name = table.find(key)
        if name in varied:
            raise ValueError(f"{name!r} is both in features and in fixed. Leave it out of one.")
        if np.ndim(value):
            raise ValueError(f"fixed[{name!r}] must be one value. For several, use grid=.")
        held[name] = like(table.column(name), [value])
    return held
