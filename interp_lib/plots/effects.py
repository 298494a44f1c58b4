"""Choose and lay out the picture of an effect: partial dependence, ICE or ALE."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.pyplot import get_cmap

from interp_lib.inputs.checks import check_choice, check_count
from interp_lib.inputs.values import as_numbers, kind_of, levels_of
from interp_lib.messages import feature_name, joined, say
from interp_lib.plots import curves, labels, slices, style, surfaces, text
from interp_lib.plots.curves import Curve
from interp_lib.plots.feature_axis import empty_stretches
from interp_lib.plots.fitters import set_ticks
from interp_lib.plots.slices import EffectRecord, Slice2D
from interp_lib.plots.text import value_names

KINDS = {1: (), 2: ("contour", "heatmap", "surface", "lines"), 3: ("panels", "cube")}
MOST_LINES = 10
PURPOSES = {
    "label": "the curve of one feature",
    "color": "the curve of one feature, or ICE curves without color_by",
    "cmap": "the colours over two or three features, or of a number in color_by",
    "line": "curves",
}
NO_GROUP = "#9aa3ad"


class Look(NamedTuple):
    """What the user asked of the curves or the colours."""

    label: Any
    color: Any
    cmap: Any
    line: Mapping[str, Any]

    def allowing(self, *options: str) -> "Look":
        """With the line's options under their full names, if no option would go unused."""
        for name, value in self._asdict().items():
            if name not in options and value is not None and (name != "line" or value):
                given = ", ".join(value) if name == "line" else name
                raise ValueError(f"{given} would do nothing here: it is for {PURPOSES[name]}.")
        line = normalize_kwargs(dict(self.line), Line2D)
        if unknown := [name for name in line if not hasattr(Line2D, f"set_{name}")]:
            raise TypeError(f"{unknown[0]!r} is no option of this plot, nor of matplotlib's lines.")
        return self._replace(color=line.pop("color", self.color), line=line)


def draw_effect(effect: EffectRecord, ax: Any, kind: str | None, fade: bool, look: Look) -> Any:
    count = len(effect.axes)
    if count == 1:
        if kind is not None:
            raise ValueError(f"kind={kind!r} is for two or three features. Leave it out for one.")
        look = look.allowing("label", "color", "line")
        n_levels = len(effect.axes[0].values) * (effect.axes[0].kind == "category")
        width = float(np.clip(0.24 * (n_levels + 1), style.SIZE[0], 12.5))
        panels = np.array([style.axes(ax, size=(width, style.SIZE[1]))])
        _one_feature(effect, panels[0], fade, look)
    else:
        kind = kind or _default_kind(effect)
        check_choice(f"With {count} features, kind", kind, KINDS[count])
        draw = {"lines": _lines, "surface": _in_3d, "cube": _in_3d}.get(kind, _maps)
        panels = draw(effect, ax, kind, fade, look.allowing("line" if kind == "lines" else "cmap"))
    tails = joined(
        say("note.tail", name=feature_name(name), ends=joined(value_names(ends), "and"))
        for name, ends in effect.tails.items()
    )
    labels.footnote(panels, [say("note.tails", tails=tails)] * bool(tails))
    _note(panels, sorted=effect.is_sorted, band=count == 1 and effect.band is not None)
    return panels if len(panels) > 1 or kind == "panels" else panels[0]


def _note(panels: Any, **applies: Any) -> None:
    labels.footnote(panels, [say(f"note.{key}") for key in applies if applies[key]])


def draw_overview(
    effects: list[EffectRecord], ax: Any, top: int | None, sort: bool, look: Look
) -> np.ndarray:
    """A panel for each feature, all on one scale."""
    look, earlier = look.allowing("label", "color", "line"), _features_of(ax)
    by_name = {effect.axes[0].name: effect for effect in effects}
    shown = list(by_name)
    if earlier and not by_name.keys() & earlier:
        raise ValueError("These panels show other features. Pass empty Axes, or leave ax out.")
    if earlier:
        shown = earlier
    elif top is not None and len(shown) > check_count("top", top):
        shown = sorted(shown, key=lambda name: _spread(by_name[name]), reverse=True)[:top]
    panels = _curve_panels(len(shown), ax)
    # A model has one colour in all panels, though an earlier one may be absent from some.
    taken = curves.colours_drawn(panels)
    for panel, name in zip(panels, shown, strict=True):
        if effect := by_name.get(name):
            effect = (
                slices.sorted_levels(effect)
                if sort and effect.axes[0].kind == "category"
                else effect
            )
            curves.add(panel, curves.coloured(_curves_of(effect, look), taken))
    _share_scale(panels)
    _note(panels, sorted=sort, **curves.faded(panels))
    curves.legend(panels, _key_title(effects[0], look))
    others = [feature_name(name) for name in by_name if name not in shown]
    if others and not earlier:
        words = say("note.top_features", shown=len(shown), count=len(effects))
        labels.label_figure(panels, words, is_title=True)
    elif others and not panels[0].figure.get_suptitle():
        labels.footnote(panels, [say("note.no_panel", names=text.shorten(joined(others), 120))])
    return panels


def _features_of(panels: Any) -> list[Any]:
    """What each panel of an earlier overview shows. Any that were left empty come last."""
    drawn = (curves.features_drawn(ax) for ax in np.ravel(panels) if isinstance(ax, Axes))
    return [names[0] for names in takewhile(bool, drawn)]


def _key_title(effect: EffectRecord, look: Look) -> str | None:
    return say(f"output.{effect.noun}") if effect.classes and look.label is None else None


def _spread(effect: EffectRecord) -> float:
    """The curve's variance over the rows; of several classes, the greatest."""
    shares = effect.axes[0].share + 1e-300
    mean = np.average(effect.values, 0, shares)
    return np.average(np.square(effect.values - mean), 0, shares).max()


def draw_ice(
    mean: EffectRecord,
    n_rows: int,
    rows: np.ndarray,
    color_by: pd.Series | None,
    ax: Any,
    look: Look,
) -> Any:
    """The curves of these `rows`, with the mean of all on top."""
    colours, key = (None, []) if color_by is None else _colours(color_by, rows, look.cmap)
    kinds = {"color": color_by is None, "cmap": isinstance(key, ScalarMappable), "line": True}
    look = look.allowing(*(option for option in kinds if kinds[option]))
    if color_by is None:
        colours = style.palette()[0] if look.color is None else look.color
    assert mean.cloud is not None
    clouds, means = slices.by_class(mean, mean.cloud), slices.by_class(mean, mean.values)
    panels = _curve_panels(len(clouds), ax)
    for panel, (titles, cloud), (_, middle) in zip(panels, clouds, means, strict=True):
        about = (mean.axes[0], middle, mean.quantity, mean.centred)
        behind: dict[str, Any] = {"cloud": cloud, "cloud_colours": colours}
        curves.add(panel, [Curve(*about, colour=style.ink(), line=look.line, **behind)])
        _titled(panel, titles)
    _share_scale(panels)
    column = getattr(color_by, "name", None)
    name = say("key.colour") if column is None else feature_name(column)
    if isinstance(key, ScalarMappable):
        _colour_bar(key, panels, name, color_by)
    elif key:
        entries = [(Line2D([], [], color=colour), level) for level, colour in key]
        curves.key_beside(panels, entries, name)
    form = "note.ice_sample" if len(rows) < n_rows else "note.ice"
    labels.footnote(panels, [say(form, shown=len(rows), count=n_rows)] * (n_rows > 1))
    _note(panels, sorted=mean.is_sorted)
    return panels if mean.classes else panels[0]


def _curves_of(effect: EffectRecord, look: Look, fade: bool = True) -> list[Curve]:
    """A curve for each class of an effect of one feature."""
    if look.color is not None and effect.classes:
        raise ValueError("Each class has its own colour. To set color, choose one with target=.")
    made, axis, near = [], effect.axes[0], None
    gaps = empty_stretches(axis) if fade else None
    if effect.fixed and effect.share is not None:
        # The strip too counts only the rows that are near the fixed values.
        axis = replace(axis, share=effect.share, histogram=None, fingerprint="")
        near = slices.supported(effect, fade)
    for place, name in enumerate(effect.classes or [None]):
        pick = (..., place) if effect.classes else ...
        words = joined(part for part in (look.label, name) if part is not None)
        about = (axis, effect.values[pick], effect.quantity, effect.centred)
        band = None if effect.band is None else effect.band[pick]
        made.append(
            Curve(
                *about,
                words or None,
                look.color,
                band,
                near,
                gaps,
                line=look.line,
                jumps=effect.jumps,
            )
        )
    return made


def _titled(ax: Any, titles: list[str]) -> None:
    labels.label(ax, title=joined(titles, "short_facts") or None)


def _share_scale(panels: np.ndarray) -> None:
    for panel in panels[1:]:
        if len(panel.get_shared_y_axes().get_siblings(panel)) == 1:
            panel.sharey(panels[0])
    for panel in panels:
        panel.autoscale(axis="y")
    # The user's Axes may be shared in several groups, such as row by row.
    limits = np.array([panel.get_ylim() for panel in panels])
    if np.ptp(limits, axis=0).any():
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


def _one_feature(effect: EffectRecord, ax: Any, fade: bool, look: Look) -> None:
    curves.add(ax, _curves_of(effect, look, fade))
    for ends in effect.rough:
        ax.axvspan(*ends, color=style.faint(), alpha=0.7, linewidth=0, zorder=0)
    _note(ax, **curves.faded(ax), wide_bin=len(effect.rough))
    curves.legend([ax], _key_title(effect, look))
    if look.label is None:
        _titled(ax, slices.held(effect))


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


def _lines(effect: EffectRecord, ax: Any, kind: str, fade: bool, look: Look) -> np.ndarray:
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
        curves.add(panel, [replace(each, line=look.line, jumps=effect.jumps) for each in lines])
        _titled(panel, part.titles + slices.held(effect))
    _share_scale(panels)
    title = feature_name(by.name)
    if len(points) < len(by.values):
        title = say("word.some_of", name=title, shown=len(points), count=len(by.values))
    curves.legend(panels, title)
    _note(panels, **curves.faded(panels))
    return panels


def _maps(effect: EffectRecord, ax: Any, kind: str, fade: bool, look: Look) -> np.ndarray:
    is_category = effect.axes[-1].kind == "category"
    cut = slices.cut(effect, fade, 4 if effect.classes else 12 if is_category else 6)
    if kind == "panels":
        kind = "heatmap" if any(map(slices.has_levels, effect.axes[:2])) else "contour"
    panels = _map_panels(effect, cut, ax)
    colour_map, norm = slices.colour_scale(effect, look.cmap)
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
    _explain(effect, panels, colours, slices.notes(effect, cut, "hatched"))
    return panels


def _map_panels(effect: EffectRecord, cut: list[Slice2D], ax: Any) -> np.ndarray:
    if len(cut) == 1 and np.ndim(ax) == 0:
        return np.array([style.axes(ax, size=(6.4, 4.6), grid=None)])
    has_rows = effect.classes and len(effect.axes) == 3
    columns = len(cut) // len(effect.classes or [0]) if has_rows else None
    size = (2.5, 2.3) if len(cut) > 3 else (2.9, 2.8)
    return style.panels(len(cut), ax, columns=columns, size=size, grid=None)


def _in_3d(effect: EffectRecord, ax: Any, kind: str, fade: bool, look: Look) -> np.ndarray:
    near, classes = slices.supported(effect, fade), slices.by_class(effect, effect.values)
    size = (5.4 if kind == "cube" else 5.0, 4.4) if len(classes) == 1 else (4.2, 3.8)
    panels = style.panels(len(classes), ax, size=size, projection="3d")
    colour_map, norm = slices.colour_scale(effect, look.cmap)
    gaps = slices.stepped_over(effect, fade and kind == "surface")
    colours, sides = ScalarMappable(norm, colour_map), slices.sides(effect)
    for panel, (titles, values) in zip(panels, classes, strict=True):
        if kind == "cube":
            surfaces.cube(panel, values, near, sides, colours)
        else:
            part = Slice2D(values, near, titles, gaps)
            surfaces.surface(panel, part, sides[0], sides[1], colours, effect.quantity)
        _titled(panel, titles + slices.held(effect))
    is_bare = not near.all() or any(map(len, gaps))
    notes = [say("note.small_dots" if kind == "cube" else "note.mesh")] * is_bare
    if kind == "cube":
        count = max(len(axis.values) * (axis.kind == "category") for axis in effect.axes)
        if count > surfaces.MOST_ALONG_CUBE:
            notes.append(say("note.commonest", shown=surfaces.MOST_ALONG_CUBE, count=count))
        _explain(effect, panels, colours, notes, shrink=0.6, pad=0.08, location="left")
    else:
        labels.footnote(panels, notes)
    return panels


def _explain(
    effect: EffectRecord, panels: np.ndarray, colours: Any, notes: list[str], **bar: Any
) -> None:
    labels.colorbar(colours, panels, effect.quantity, **bar).minorticks_off()
    labels.footnote(panels, notes)


def _colours(column: pd.Series, rows: np.ndarray, cmap: Any) -> tuple[Any, Any]:
    """A colour for each drawn row, and their key: named colours, or a scale."""
    codes, levels = levels_of(column)
    if kind_of(column) != "category" and len(levels) > slices.FEW_VALUES:
        numbers = as_numbers(column)
        limits = np.quantile(numbers[np.isfinite(numbers)], [0.02, 0.98])
        scale = ScalarMappable(Normalize(*limits), get_cmap(cmap).with_extremes(bad=NO_GROUP))
        return scale.to_rgba(numbers[rows]), scale
    # The palette's near-black is left to the mean.
    colours = [colour for colour in style.palette() if colour != "#333333"]
    counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
    kept = np.sort(np.argsort(-counts, kind="stable")[: len(colours)])
    table = to_rgba_array([NO_GROUP] * (len(levels) + 1))
    table[kept] = to_rgba_array(colours)[: len(kept)]
    key = list(zip(value_names(levels[kept].tolist()), colours, strict=False))
    is_grey = {"key.other": len(kept) < len(levels), "word.missing": (codes < 0).any()}
    if rest := joined((say(key) for key in is_grey if is_grey[key]), "or"):
        key.append((rest, NO_GROUP))
    return table[codes[rows]], key


def _colour_bar(scale: ScalarMappable, panels: np.ndarray, name: str, column: Any) -> None:
    words = say("key.grey_missing", name=name) if column.isna().any() else name
    bar = labels.colorbar(scale, panels, words, extend="both")
    if pd.api.types.is_datetime64_any_dtype(column):
        days = np.linspace(*scale.get_clim(), 6)[1:-1]
        set_ticks(bar.ax.yaxis, days, text.DateNames(None).format_ticks(days.round()))
