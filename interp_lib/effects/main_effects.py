"""The partial dependence on each feature, one at a time."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from interp_lib.effects.partial_dependence import PartialDependence, dependences
from interp_lib.engines.choice import EngineName
from interp_lib.inputs.grid import GridOption, make_axes
from interp_lib.messages import say
from interp_lib.models.model import Response
from interp_lib.models.tables import prepare
from interp_lib.result import Names, Output, Result


@dataclass(frozen=True, eq=False, repr=False)
class MainEffects(Result, Mapping[Hashable, PartialDependence]):
    """A mapping from each feature to its `PartialDependence`.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.ensemble import HistGradientBoostingRegressor
    >>> X, y = il.datasets.load_bike()
    >>> model = HistGradientBoostingRegressor(random_state=0).fit(X, y)
    >>> result = il.main_effects(model, X, ["temp", "season"])
    >>> list(result["season"].grid["season"])
    ['winter', 'spring', 'summer', 'fall']
    >>> axes = result.plot()
    """

    effects: dict[Hashable, PartialDependence]
    output: Output
    n_rows: int
    engine: str
    engine_reason: str | None = None

    def __getitem__(self, name: Hashable) -> PartialDependence:
        return self.effects[name]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.effects)

    def __len__(self) -> int:
        return len(self.effects)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each grid point: `feature`, `value`, `prediction` and `share`."""
        names = ["value", *[self.output.noun] * bool(self.output.labels), "prediction", "share"]
        parts = []
        for name, effect in self.items():
            part = effect.table.set_axis(names, axis=1).astype({"value": object})
            part.insert(0, "feature", pd.Series([name] * len(part), dtype=object))
            parts.append(part)
        return pd.concat(parts, ignore_index=True)

    @property
    def _features(self) -> Iterator[Hashable]:
        return iter(self)

    def _heading(self) -> str:
        return next(iter(self.values()))._with_facts(say("effect.main_effects", count=len(self)))

    def plot(
        self,
        ax: Any = None,
        *,
        top: int | None = 20,
        sort: bool = False,
        label: Any = None,
        color: Any = None,
        lang: str | None = None,
        names: Names = None,
        **line: Any,
    ) -> Any:
        """Draw a panel for each feature, all on one scale, and return an array of their Axes.

        Parameters
        ----------
        ax
            A matplotlib Axes for each panel. Pass those of an earlier plot to draw a second model
            over it: each curve then goes to the panel of its feature.
        top
            With more features than this, draw those whose curves vary most over the rows (by their
            standard deviation), the greatest first. `None` draws all.
        sort
            Put each category's levels in the order of their effect.
        label, color, lang, names, **line
            As in the plot of one `Effect`.
        """
        from interp_lib.plots.effects import Look, draw_overview

        with self._drawing(lang, names):
            records = [effect._record() for effect in self.values()]
            return draw_overview(records, ax, top, sort, Look(label, color, None, line))

    def _shown(self) -> pd.DataFrame:
        ends = [(effect.values.min(), effect.values.max()) for effect in self.values()]
        return pd.DataFrame(
            ends, index=list(self), columns=[say("effect.lowest"), say("effect.highest")]
        )


def main_effects(
    model: Any,
    X: Any,
    features: Any = None,
    *,
    grid: GridOption = None,
    target: Any = None,
    response: Response = "probability",
    sample_weight: Any = None,
    engine: EngineName = "auto",
    n_jobs: int | None = None,
) -> MainEffects:
    """The partial dependence on each feature by itself, to be drawn in one figure.

    `PD_j(v) = sum_i w_i f(row i, with feature j set to v) / sum_i w_i`, for each feature `j`.

    Parameters
    ----------
    features
        Column names. By default every column that the model takes.
    model, X, grid, target, response, sample_weight, engine, n_jobs
        As in `partial_dependence`.

    Returns
    -------
    MainEffects
        A partial dependence for each feature, by name. `.plot()` draws them all.

    Examples
    --------
    >>> import interp_lib as il, pandas as pd
    >>> X = pd.DataFrame({"a": [0, 1, 2], "b": [1.0, 2.0, 6.0]})
    >>> il.main_effects(lambda X: 10 * X["a"] + X["b"], X)["b"].values.round(9)
    array([11., 12., 16.])
    """
    predictor, table = prepare(model, X, target, response, sample_weight)
    names = table.features if features is None else table.find_all(features)
    axes = make_axes(table, names, grid, joint=False)
    effects = dependences(predictor, table, [[axis] for axis in axes], {}, engine, n_jobs)
    first = effects[0]
    by_name = dict(zip(names, effects, strict=True))
    return MainEffects(by_name, first.output, first.n_rows, first.engine, first.engine_reason)
