"""Choose and lay out the picture of an effect: partial dependence, ICE or ALE."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.lines import Line2D

from interp_lib.inputs.checks import check_choice, check_count
from interp_lib.inputs.values import as_numbers, kind_of, levels_of
from interp_lib.plots import curves, slices, style, surfaces, text
from interp_lib.plots.curves import Curve
from interp_lib.plots.feature_axis import empty_stretches, room
from interp_lib.plots.slices import EffectRecord, Slice2D
from interp_lib.plots.text import LETTERS_PER_INCH, date_names, value_names

KINDS = {1: (), 2: ("contour", "heatmap", "surface", "lines"), 3: ("panels", "cube")}
MOST_LINES = 10
# The palette's near-black is left to the mean.
GROUP_COLOURS = [colour for colour in style.PALETTE if colour != "#333333"]
NO_GROUP = "#9aa3ad"
DOTTED = "Dotted or hollow: no rows nearby"
SORTED = "Levels are sorted by their effect"
BAND = "Band: 95% over samples of rows, with the model held fixed. Refits vary more"


def draw_effect(
    effect: EffectRecord, ax: Any, kind: str | None, label: Any, color: Any, fade: bool
) -> Any:
    count = len(effect.axes)
    if count == 1:
        if kind is not None:
            raise ValueError(f"kind={kind!r} is for two or three features. Leave it out for one.")
        n_levels = len(effect.axes[0].values) * (effect.axes[0].kind == "category")
        width = float(np.clip(1.3 * (n_levels + 1) / text.LINES_PER_INCH, style.SIZE[0], 12.5))
        ax = style.axes(ax, size=(width, style.SIZE[1]))
        panels = np.array([_one_feature(effect, ax, label, color, fade)])
    elif label is not None or color is not None:
        raise ValueError("label and color name a curve, so they are for one feature only.")
    else:
        kind = kind or _default_kind(effect)
        check_choice(f"With {count} features, kind", kind, KINDS[count])
        draw = {"lines": _lines, "surface": _in_3d, "cube": _in_3d}.get(kind, _maps)
        panels = draw(effect, ax, kind, fade)
    tails = ", ".join(
        f"{text.shorten(name, 16)} to {' and '.join(value_names(ends))}"
        for name, ends in effect.tails.items()
    )
    notes = [f"Tail not drawn: {tails}"] * bool(tails) + [SORTED] * effect.is_sorted
    text.footnote(panels, notes + [BAND] * (count == 1 and effect.band is not None))
    return panels if len(panels) > 1 or kind == "panels" else panels[0]


def draw_overview(effects: list[EffectRecord], ax: Any, top: int | None, sort: bool) -> np.ndarray:
    """A panel for each feature, all on one scale."""
    shown = effects
    if top is not None and len(shown) > check_count("top", top):
        shown = sorted(shown, key=_spread, reverse=True)[:top]
    panels = _curve_panels(len(shown), ax)
    for panel, effect in zip(panels, shown, strict=True):
        is_sorted = sort and effect.axes[0].kind == "category"
        curves.add(panel, _curves_of(slices.sorted_levels(effect) if is_sorted else effect))
    _share_scale(panels)
    text.footnote(panels, [SORTED] * sort + [DOTTED] * curves.is_faded(panels))
    curves.legend(panels, shown[0].noun, own_figure=ax is None)
    if len(shown) < len(effects):
        words = f"The {len(shown)} of {len(effects):,} features that move the prediction most"
        text.literal(panels[0].figure.suptitle(words, color=style.INK, fontsize=style.TITLE_SIZE))
    return panels


def _spread(effect: EffectRecord) -> float:
    """The curve's variance over the rows; of several classes, the greatest."""
    shares = effect.axes[0].share + 1e-300
    mean = np.average(effect.values, 0, shares)
    return np.average(np.square(effect.values - mean), 0, shares).max()


def draw_ice(
    mean: EffectRecord, n_rows: int, rows: np.ndarray, color_by: pd.Series | None, ax: Any
) -> Any:
    """The curves of these `rows`, with the mean of all on top."""
    colours, key = (style.BLUE, []) if color_by is None else _colours(color_by, rows)
    assert mean.cloud is not None
    clouds, means = slices.by_class(mean, mean.cloud), slices.by_class(mean, mean.values)
    panels = _curve_panels(len(clouds), ax)
    for panel, (titles, cloud), (_, middle) in zip(panels, clouds, means, strict=True):
        about = (mean.axes[0], middle, mean.quantity, mean.centred)
        curves.add(panel, [Curve(*about, colour=style.INK, cloud=cloud, cloud_colours=colours)])
        _titled(panel, titles)
    _share_scale(panels)
    name = "colour" if color_by is None or color_by.name is None else str(color_by.name)
    if isinstance(key, ScalarMappable):
        _colour_bar(key, panels, text.wrap(name, 30, 2), color_by)
    elif key:
        entries = [(Line2D([], [], color=colour), level) for level, colour in key]
        curves.key_beside(panels, entries, name, ax is None)
    count = f"{len(rows):,} of {n_rows:,}" if len(rows) < n_rows else f"{len(rows):,}"
    notes = [f"Thin lines: {count} rows. Black: the mean of all"] * (n_rows > 1)
    text.footnote(panels, notes + [SORTED] * mean.is_sorted)
    return panels if mean.classes else panels[0]


def _curves_of(
    effect: EffectRecord, label: Any = None, color: Any = None, fade: bool = True
) -> list[Curve]:
    """A curve for each class of an effect of one feature."""
    if color is not None and effect.classes:
        raise ValueError("Each class has its own colour. To set color, choose one with target=.")
    made, axis, near = [], effect.axes[0], None
    gaps = empty_stretches(axis) if fade else None
    if effect.fixed and effect.share is not None:
        # The strip too counts only the rows that are near the fixed values.
        axis = replace(axis, share=effect.share, histogram=None, fingerprint="")
        near = slices.supported(effect, fade)
    for place, name in enumerate(effect.classes or [None]):
        pick = (..., place) if effect.classes else ...
        words = ", ".join(str(part) for part in (label, name) if part is not None)
        about = (axis, effect.values[pick], effect.quantity, effect.centred)
        band = None if effect.band is None else effect.band[pick]
        made.append(Curve(*about, words or None, color, band, near, gaps, jumps=effect.jumps))
    return made


def _titled(ax: Any, titles: list[str]) -> None:
    most = max(22, int(room(ax, "x") * LETTERS_PER_INCH * 0.9))
    line = ", ".join(titles)
    if text.width(line) > most:
        line = "\n".join(text.wrap(title, most, 2) for title in titles)
    text.label(ax, title=line or None)


def _share_scale(panels: np.ndarray) -> None:
    limits = np.array([panel.get_ylim() for panel in panels])
    for panel in panels:
        panel.set_ylim(limits.min(), limits.max())


def _hide_inner_y(panels: np.ndarray) -> None:
    for panel in panels:
        if not panel.get_subplotspec().is_first_col():
            panel.tick_params(axis="y", left=False, labelleft=False)
            panel.yaxis.label.set_visible(False)


def _curve_panels(count: int, ax: Any) -> np.ndarray:
    if count == 1 and np.ndim(ax) == 0:
        return np.array([style.axes(ax)])
    panels = style.panels(count, ax, size=(2.4, 2.3) if count > 4 else (3.0, 2.7))
    if ax is None:
        _hide_inner_y(panels)
    return panels


def _one_feature(effect: EffectRecord, ax: Any, label: Any, color: Any, fade: bool) -> Any:
    curves.add(ax, _curves_of(effect, label, color, fade))
    text.footnote(ax, [DOTTED] * curves.is_faded(ax))
    for ends in effect.rough:
        ax.axvspan(*ends, color=style.FAINT, alpha=0.7, linewidth=0, zorder=0)
        text.footnote(ax, ["Grey: a wide bin, where ALE moves rows far from the data"])
    curves.legend([ax], effect.noun if effect.classes and label is None else None)
    if label is None:
        _titled(ax, slices.held(effect))
    return ax


def _default_kind(effect: EffectRecord) -> str:
    if len(effect.axes) == 3:
        return "panels"
    levels = [axis for axis in effect.axes if slices.has_levels(axis)]
    if all(axis.kind == "category" for axis in effect.axes):
        return "heatmap"
    if levels:
        count = len(effect.axes[_line_feature(effect)].values)
        return "lines" if count <= MOST_LINES else "heatmap"
    return "contour"


def _line_feature(effect: EffectRecord) -> int:
    """Which of two features gets a line for each value: the one that is more like a category."""
    first, second = ((axis.kind != "category", not slices.has_levels(axis)) for axis in effect.axes)
    return 0 if first < second else 1


def _lines(effect: EffectRecord, ax: Any, kind: str, fade: bool) -> np.ndarray:
    which = _line_feature(effect)
    along, by = effect.axes[1 - which], effect.axes[which]
    points = slices.some_points(by, MOST_LINES if slices.has_levels(by) else 5)
    names = value_names(by.values[points].tolist())
    cut = slices.cut(effect, fade, 1)
    panels = _curve_panels(len(cut), ax)
    for panel, part in zip(panels, cut, strict=True):
        values, near = (np.moveaxis(a, which, 0) for a in (part.values, part.supported))
        about = (effect.quantity, effect.centred)
        pairs = zip(points, names, strict=True)
        lines = (
            Curve(along, values[i], *about, n, supported=near[i], gaps=part.gaps[1 - which])
            for i, n in pairs
        )
        curves.add(panel, [replace(line, jumps=effect.jumps) for line in lines])
        _titled(panel, part.titles + slices.held(effect))
    _share_scale(panels)
    some = f" ({len(points)} of {len(by.values):,})" * (len(points) < len(by.values))
    curves.legend(panels, f"{by.name}{some}", own_figure=ax is None)
    text.footnote(panels, [DOTTED] * curves.is_faded(panels))
    return panels


def _maps(effect: EffectRecord, ax: Any, kind: str, fade: bool) -> np.ndarray:
    is_category = effect.axes[-1].kind == "category"
    cut = slices.cut(effect, fade, 4 if effect.classes else 12 if is_category else 6)
    if kind == "panels":
        kind = "heatmap" if any(map(slices.has_levels, effect.axes[:2])) else "contour"
    panels = _map_panels(effect, cut, ax)
    colour_map, norm = slices.colour_scale(effect)
    colours = ScalarMappable(norm, colour_map)
    colours = surfaces.banded(colours) if kind == "contour" else colours
    x, y = slices.sides(effect)[:2]
    for panel, part in zip(panels, cut, strict=True):
        (surfaces.contours if kind == "contour" else surfaces.heat_map)(panel, part, x, y, colours)
        _titled(panel, part.titles + slices.held(effect))
    if ax is None:
        _hide_inner_y(panels)
        for panel in panels[: -panels[0].get_gridspec().ncols]:
            panel.xaxis.label.set_visible(False)
    _explain(effect, panels, colours, slices.notes(effect, cut, "Hatched"))
    return panels


def _map_panels(effect: EffectRecord, cut: list[Slice2D], ax: Any) -> np.ndarray:
    if len(cut) == 1 and np.ndim(ax) == 0:
        return np.array([style.axes(ax, size=(6.4, 4.6), grid=None)])
    has_rows = effect.classes and len(effect.axes) == 3
    columns = len(cut) // len(effect.classes or [0]) if has_rows else None
    size = (2.5, 2.3) if len(cut) > 3 else (2.9, 2.8)
    return style.panels(len(cut), ax, columns=columns, size=size, grid=None)


def _in_3d(effect: EffectRecord, ax: Any, kind: str, fade: bool) -> np.ndarray:
    near, classes = slices.supported(effect, fade), slices.by_class(effect, effect.values)
    size = (5.4 if kind == "cube" else 5.0, 4.4) if len(classes) == 1 else (4.2, 3.8)
    panels = style.panels(len(classes), ax, size=size, projection="3d")
    colour_map, norm = slices.colour_scale(effect)
    gaps = slices.stepped_over(effect, fade and kind == "surface")
    colours, sides = ScalarMappable(norm, colour_map), slices.sides(effect)
    for panel, (titles, values) in zip(panels, classes, strict=True):
        if kind == "cube":
            surfaces.cube(panel, values, near, sides, colours)
        else:
            part = Slice2D(values, near, titles, gaps)
            surfaces.surface(panel, part, sides[0], sides[1], colours, effect.quantity)
        _titled(panel, titles + slices.held(effect))
    notes = [f"{'Small dots' if kind == 'cube' else 'Bare mesh'}: no rows nearby"] * (
        not near.all() or any(map(len, gaps))
    )
    if kind == "cube":
        counts = [len(axis.values) for axis in effect.axes if axis.kind == "category"]
        if max(counts, default=0) > surfaces.MOST_ALONG_CUBE:
            notes.append(f"The {surfaces.MOST_ALONG_CUBE} commonest levels")
        _explain(effect, panels, colours, notes, shrink=0.6, pad=0.11)
    else:
        text.footnote(panels, notes)
    return panels


def _explain(
    effect: EffectRecord, panels: np.ndarray, colours: Any, notes: list[str], **bar: Any
) -> None:
    words = text.wrap(effect.quantity, 44)
    text.colorbar(colours, panels if len(panels) > 1 else panels[0], words, **bar).minorticks_off()
    text.footnote(panels, notes)


def _colours(column: pd.Series, rows: np.ndarray) -> tuple[np.ndarray, Any]:
    """A colour for each drawn row, and their key: named colours, or a scale."""
    codes, levels = levels_of(column)
    if kind_of(column) != "category" and len(levels) > slices.FEW_VALUES:
        numbers = as_numbers(column)
        limits = np.quantile(numbers[np.isfinite(numbers)], [0.02, 0.98])
        scale = ScalarMappable(Normalize(*limits), style.SEQUENTIAL.with_extremes(bad=NO_GROUP))
        return scale.to_rgba(numbers[rows]), scale
    counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
    kept = np.sort(np.argsort(-counts, kind="stable")[: len(GROUP_COLOURS)])
    table = to_rgba_array([NO_GROUP] * (len(levels) + 1))
    table[kept] = to_rgba_array(GROUP_COLOURS)[: len(kept)]
    key = list(zip(value_names(levels[kept].tolist()), GROUP_COLOURS, strict=False))
    is_grey = {"other": len(kept) < len(levels), "missing": (codes < 0).any()}
    if rest := " or ".join(name for name in is_grey if is_grey[name]):
        key.append((rest, NO_GROUP))
    return table[codes[rows]], key


def _colour_bar(scale: ScalarMappable, panels: np.ndarray, name: str, column: Any) -> None:
    words = name + " (grey: missing)" * bool(column.isna().any())
    bar = text.colorbar(scale, panels, words, extend="both")
    if pd.api.types.is_datetime64_any_dtype(column):
        days = np.linspace(*scale.get_clim(), 6)[1:-1]
        bar.set_ticks(days, labels=date_names(days.round(), None))
