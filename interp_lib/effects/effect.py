"""What partial dependence, ICE and ALE results have in common."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.grid import Axis
from interp_lib.messages import label_name, say, with_facts
from interp_lib.result import Names, Output, OutputScale, Result, free_name, tidy_table


@dataclass(frozen=True, eq=False, repr=False)
class Effect(Result):
    """`values` holds the numbers for the `features`, at the points of `grid`.

    `scale` says what they are, such as "probability". `n_rows` counts the rows used, and `engine`
    names the one that ran.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> model = DecisionTreeClassifier(max_depth=2, random_state=42).fit(X, y)
    >>> result = il.partial_dependence(model, X, "petal width", target="virginica")
    >>> result.features, result.target, result.scale
    (('petal width',), 'virginica', 'probability')
    >>> ax = result.plot()
    """

    axes: tuple[Axis, ...]
    values: np.ndarray
    output: Output
    n_rows: int
    engine: str
    engine_reason: str | None = field(default=None, kw_only=True)  # why it was slow
    jumps: str = field(default="", kw_only=True)  # where the model jumps, if it does

    @property
    def features(self) -> tuple[Hashable, ...]:
        return tuple(axis.name for axis in self.axes)

    @property
    def grid(self) -> dict[Hashable, Any]:
        """A copy of each feature's values."""
        return {axis.name: axis.array.copy() for axis in self.axes}

    @property
    def target(self) -> Any:
        """The class or output that was chosen, if any."""
        return self.output.target

    @property
    def classes(self) -> tuple[Any, ...] | None:
        """The labels of the last axis of `values`, for several classes or outputs."""
        return self.output.labels

    @property
    def scale(self) -> OutputScale:
        return self.output.scale

    def plot(
        self,
        ax: Any = None,
        *,
        kind: str | None = None,
        label: Any = None,
        color: Any = None,
        fade: bool = True,
        sort: bool = False,
        cmap: Any = None,
        lang: str | None = None,
        names: Names = None,
        **line: Any,
    ) -> Any:
        """Draw the effect, and return its Axes, or an array of them for panels.

        One feature is a line, or points for levels, above a strip that shows where the rows are.
        A tree model's curve over a few values is drawn in steps. Several results can be drawn on
        the same Axes.

        Parameters
        ----------
        ax
            A matplotlib Axes, or one for each panel. A surface or a cube needs a 3D Axes.
        kind
            For two features `"contour"`, `"heatmap"`, `"surface"` or `"lines"`; by default
            contours for two numbers, lines if one has few levels, and otherwise a heat map. For
            three features `"panels"` (the default) or `"cube"`.
        label, color
            The name in the legend and the colour of the curve of one feature.
        fade
            Mark the regions that have no rows in or near them, at the `fixed` values too.
        sort
            Put a category's levels in the order of their effect. Even noise then seems a trend.
        cmap
            The colour map over two or three features.
        lang, names
            The language and the display names for this plot, as in `options`.
        **line
            Options of matplotlib's lines for the curves, such as `linestyle` or `linewidth`.
        """
        from interp_lib.plots.effects import Look, draw_effect
        from interp_lib.plots.slices import sorted_levels

        with self._drawing(lang, names):
            record = sorted_levels(self._record()) if sort else self._record()
            return draw_effect(record, ax, kind, fade, Look(label, color, cmap, line))

    def plot_interactive(
        self, *, fade: bool = True, cmap: Any = None, lang: str | None = None, names: Names = None
    ) -> Any:
        """A plotly surface to rotate, with a slider over a third feature or the classes.

        The options are as in `plot`.
        """
        if len(self.axes) == 1:
            raise ValueError("plot_interactive() needs two or three features. For one, use plot().")
        from interp_lib.plots.interactive import draw_interactive

        with self._wording(lang, names):
            return draw_interactive(self._record(), fade, cmap)

    def _record(self) -> Any:
        """What a plot needs to know."""
        from interp_lib.plots.slices import EffectRecord

        output = self.output
        classes = self.classes and [label_name(label) for label in self.classes]
        about = output.quantity("mean"), classes, output.noun
        return EffectRecord(self.axes, self.values, *about, jumps=self.jumps)

    def _with_facts(self, heading: str, *more: str) -> str:
        rows, engine = say("fact.rows", count=self.n_rows), say("fact.engine", engine=self.engine)
        return with_facts(heading, [self.output, rows, engine, *more])

    def _tidy(self, keys: Sequence[pd.Series], numbers: dict[str, np.ndarray]) -> pd.DataFrame:
        """A row for each crossing of the keys, and for each class if there are several."""
        if self.classes:
            keys = [*keys, pd.Series(self.classes, name=free_name(self.output.noun, self.features))]
        return tidy_table(keys, numbers)
