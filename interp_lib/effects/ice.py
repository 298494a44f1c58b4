"""Individual conditional expectation: one curve for each row."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from interp_lib.effects.effect import Effect
from interp_lib.engines.choice import EngineName, choose_engine
from interp_lib.inputs.checks import check_count, check_result_size
from interp_lib.inputs.grid import GridOption, make_axes
from interp_lib.inputs.rows import aligned
from interp_lib.inputs.table import as_table
from interp_lib.messages import say
from interp_lib.models.model import Response
from interp_lib.models.tables import check_levels, prepare
from interp_lib.result import Names, free_name


@dataclass(frozen=True, eq=False, repr=False)
class Ice(Effect):
    """`values` is rows x grid, with a last axis for several classes or outputs. It is an `Effect`.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.ensemble import HistGradientBoostingRegressor
    >>> X, y = il.datasets.load_bike()
    >>> model = HistGradientBoostingRegressor(random_state=0).fit(X, y)
    >>> curves = il.ice(model, X, "temp", grid=20)
    >>> curves.values.shape
    (731, 20)
    >>> ax = curves.centered().plot(color_by=X["season"])
    """

    rows: pd.Index
    shares: np.ndarray
    form: Literal["plain", "centered", "derivative"] = "plain"

    @property
    def mean(self) -> np.ndarray:
        """The weighted mean of the curves. For plain curves it is the partial dependence."""
        return np.tensordot(self.shares, self.values, axes=1)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each point of each curve: `row`, the feature's value and `prediction`."""
        rows = pd.Series(self.rows.to_flat_index(), name=free_name("row", self.features))
        column = {"plain": "prediction", "centered": "change", "derivative": "slope"}[self.form]
        return self._tidy([rows, self.axes[0].values], {column: self.values})

    def _heading(self) -> str:
        return self._with_facts(say(f"effect.ice_{self.form}", feature=self.features[0]))

    def centered(self) -> "Ice":
        """Each curve less its value at the first grid point."""
        if self.form == "derivative":
            raise ValueError("Slopes cannot be centred. Call centered() on the plain curves.")
        return replace(self, values=self.values - self.values[:, :1], form="centered")

    def derivative(self) -> "Ice":
        """Each curve's slope per unit of the feature (per day for dates), by finite differences.

        The "missing" point has no slope, and is left out.
        """
        axis = self.axes[0]
        _, points = np.unique(axis.numbers, return_index=True)
        points = points[np.isfinite(axis.numbers[points])]
        if axis.kind == "category" or len(points) < 2 or self.form == "derivative":
            raise ValueError(
                f"Slopes need plain curves over at least two numbers or dates, which "
                f"{axis.name!r} does not have here. Use centered() to compare its values."
            )
        slopes = np.gradient(self.values[:, points], axis.numbers[points], axis=1)
        return replace(self, axes=(axis.take(points),), values=slopes, form="derivative")

    def plot(
        self,
        ax: Any = None,
        *,
        color_by: Any = None,
        max_curves: int | None = 200,
        random_state: int = 0,
        sort: bool = False,
        color: Any = None,
        cmap: Any = None,
        lang: str | None = None,
        names: Names = None,
        **line: Any,
    ) -> Any:
        """Draw the curves with their mean on top, and return the Axes (one for each class).

        Parameters
        ----------
        ax
            A matplotlib Axes, or one for each class.
        color_by
            A value for each row, such as `X["Sex"]`, that gives its curve a colour.
        max_curves, random_state
            Only a seeded sample of this many curves is drawn, or all for `None`. Rows with more
            weight are likelier to be in it. The mean is always of all rows.
        sort
            Put a category's levels in the order of the mean curve.
        color, cmap
            The one colour of the rows' curves, or the colour map of a number in `color_by`.
        lang, names
            The language and the display names for this plot, as in `options`.
        **line
            Options of matplotlib's lines for the mean, such as `linestyle` or `linewidth`.
        """
        from interp_lib.plots.effects import Look, draw_ice
        from interp_lib.plots.slices import sorted_levels

        rows = np.flatnonzero(self.shares)
        if max_curves is not None and len(rows) > check_count("max_curves", max_curves):
            rng = np.random.default_rng(random_state)
            rows = np.sort(rng.choice(self.n_rows, max_curves, replace=False, p=self.shares))
        colours = None if color_by is None else self._column(color_by)
        with self._drawing(lang, names):
            mean = self._record()._replace(cloud=self.values[rows])
            mean, look = sorted_levels(mean) if sort else mean, Look(None, color, cmap, line)
            return draw_ice(mean, self.n_rows, rows, colours, ax, look)

    def _column(self, values: Any) -> pd.Series:
        """A value for each curve, lined up by index, with its name and dtype kept."""
        if np.ndim(values) != 1:
            came = repr(values) if np.ndim(values) == 0 else f"shape {np.shape(values)}"
            raise TypeError(f"color_by must be a column, such as X['age']; got {came}.")
        places: Any = np.arange(len(values))
        if isinstance(values, pd.Series):
            places = pd.Series(places, index=values.index)
        else:
            values = pd.Series(list(values), name=getattr(values, "name", None))
        table = as_table(pd.DataFrame({"share": self.shares}, index=self.rows))
        return values.iloc[aligned(places, table, "color_by")]

    def _record(self) -> Any:
        unit = "day" if self.axes[0].kind == "date" else "unit"
        form = f"change_per_{unit}" if self.form == "derivative" else "change"
        centred = self.form != "plain"
        quantity = self.output.quantity(form) if centred else self.output.said()
        return super()._record()._replace(values=self.mean, quantity=quantity, centred=centred)

    def _shown(self) -> pd.DataFrame:
        first_rows = replace(self, values=self.values[:5], rows=self.rows[:5])
        return first_rows.table


def ice(
    model: Any,
    X: Any,
    feature: Any,
    *,
    grid: GridOption = None,
    target: Any = None,
    response: Response = "probability",
    sample_weight: Any = None,
    engine: EngineName = "auto",
    n_jobs: int | None = None,
) -> Ice:
    """Each row's output as one feature is set to each value of a grid.

    `ICE_i(v) = f(row i, with the feature set to v)`. Their mean is the partial dependence.

    Parameters
    ----------
    feature
        One column name.
    sample_weight
        A weight for each row. It shapes the grid and the mean, not the curves.
    model, X, grid, target, response, engine, n_jobs
        As in `partial_dependence`.

    Returns
    -------
    Ice
        A curve for each row, as `.values`, `.table` and `.plot()`.

    Examples
    --------
    >>> import interp_lib as il, pandas as pd
    >>> X = pd.DataFrame({"dose": [0, 1], "response": [2.0, -2.0]})
    >>> il.ice(lambda X: X["dose"] * X["response"] + 5, X, "dose").centered().values
    array([[ 0.,  2.],
           [ 0., -2.]])
    """
    predictor, table = prepare(model, X, target, response, sample_weight)
    names = table.find_all(feature)
    if len(names) > 1:
        raise ValueError(f"ice varies one feature; got {names}. Use partial_dependence for more.")
    (axis,) = make_axes(table, names, grid, joint=False)
    n_rows, n_points = table.n_rows, len(axis.values)
    if n_rows == n_points == 1 and not isinstance(grid, Mapping):
        raise ValueError(
            f"One row has no range to make a grid from. Pass grid={{{axis.name!r}: values}}, such "
            "as the .grid of a result on the whole table."
        )
    check_result_size(n_rows * n_points * predictor.n_outputs)
    values = {axis.name: axis.values}
    check_levels(predictor, table, values)
    chosen = choose_engine(predictor, table, engine, n_jobs, "curves", n_points, values)
    curves = chosen.curves(table, axis.name, axis.values)
    output = predictor.output(curves.shape[-1])
    return Ice(
        axes=(axis,),
        values=output.squeezed(curves),
        output=output,
        n_rows=n_rows,
        engine=chosen.name,
        engine_reason=chosen.reason,
        rows=table.row_labels,
        shares=table.shares,
    )
