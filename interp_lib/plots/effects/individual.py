"""ICE curves: a sample of the rows, with the mean of all on top."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.lines import Line2D

from interp_lib.effects.ice import Ice
from interp_lib.inputs.values import as_numbers, kind_of, levels_of
from interp_lib.plots import style, text
from interp_lib.plots.effects import curves, sheets, still
from interp_lib.plots.effects.names import date_names, value_names

# The palette's near-black is left to the mean.
GROUP_COLOURS = [colour for colour in style.PALETTE if colour != "#333333"]
NO_GROUP = "#9aa3ad"


def plot(ice: Ice, ax: Any, rows: np.ndarray, color_by: pd.Series | None) -> Any:
    colours, key = (style.BLUE, []) if color_by is None else _colours(color_by, rows)
    classes = sheets.by_class(ice, ice.values[rows])
    panels = still.curve_panels(len(classes), ax)
    means = sheets.by_class(ice, ice.mean)
    for panel, (titles, cloud), (_, mean) in zip(panels, classes, means, strict=True):
        about = (ice.axes[0], mean, ice._quantity(), ice._centred)
        curve = curves.Curve(*about, colour=style.INK, cloud=cloud, cloud_colours=colours)
        curves.add(panel, [curve])
        still.titled(panel, titles)
    still.share_scale(panels)
    name = "colour" if color_by is None or color_by.name is None else str(color_by.name)
    if isinstance(key, ScalarMappable):
        _colour_bar(key, panels, text.wrap(name, 30, 2), color_by)
    elif key:
        entries = [(Line2D([], [], color=colour), level) for level, colour in key]
        curves.key_beside(panels, entries, name, ax is None)
    part = f"{len(rows):,} of " * (len(rows) < ice.n_rows)
    note = f"Thin lines: {part}{ice.n_rows:,} rows. Black: the mean of all"
    sheets.footnote(still.corner(panels), [note])
    return panels if ice.classes else panels[0]


def _colours(column: pd.Series, rows: np.ndarray) -> tuple[np.ndarray, Any]:
    """A colour for each drawn row, and their key: named colours, or a scale."""
    codes, levels = levels_of(column)
    if kind_of(column) != "category" and len(levels) > sheets.FEW_VALUES:
        numbers = as_numbers(column)
        limits = np.quantile(numbers[np.isfinite(numbers)], [0.02, 0.98])
        scale = ScalarMappable(Normalize(*limits), style.SEQUENTIAL.with_extremes(bad=NO_GROUP))
        return scale.to_rgba(numbers[rows]), scale
    counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
    kept = np.sort(np.argsort(-counts, kind="stable")[: len(GROUP_COLOURS)])
    table = to_rgba_array([NO_GROUP] * (len(levels) + 1))
    table[kept] = to_rgba_array(GROUP_COLOURS)[: len(kept)]
    key = list(zip(value_names(levels[kept].tolist()), GROUP_COLOURS, strict=False))
    rest = ["other"] * (len(kept) < len(levels)) + ["missing"] * bool((codes < 0).any())
    return table[codes[rows]], key + [(" or ".join(rest), NO_GROUP)] * bool(rest)


def _colour_bar(scale: ScalarMappable, panels: np.ndarray, name: str, column: Any) -> None:
    words = name + " (grey: missing)" * bool(column.isna().any())
    bar = text.colorbar(scale, panels, words, extend="both")
    if pd.api.types.is_datetime64_any_dtype(column):
        days = np.linspace(*scale.get_clim(), 6)[1:-1]
        bar.set_ticks(days, labels=date_names(days.round(), None))
