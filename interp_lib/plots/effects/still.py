"""Choose and lay out the picture of an effect over one, two or three features."""

from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable

from interp_lib.effects.effect import Effect
from interp_lib.inputs.checks import check_choice
from interp_lib.plots import style, text
from interp_lib.plots.effects import curves, maps, sheets, solids
from interp_lib.plots.effects.curves import Curve
from interp_lib.plots.effects.names import LETTERS_PER_INCH, value_names
from interp_lib.plots.effects.ruler import room
from interp_lib.plots.effects.sheets import Sheet

KINDS = {1: (), 2: ("contour", "heatmap", "surface", "lines"), 3: ("panels", "cube")}
MOST_LINES = 10


def plot(effect: Effect, ax: Any, kind: str | None, label: Any, color: Any, fade: bool) -> Any:
    count = len(effect.axes)
    if count == 1:
        if kind is not None:
            raise ValueError(f"kind={kind!r} is for two or three features. Leave it out for one.")
        return _one_feature(effect, style.axes(ax), label, color)
    if label is not None or color is not None:
        raise ValueError("label and color name a curve, so they are for one feature only.")
    kind = kind or _default_kind(effect)
    check_choice(f"With {count} features, kind", kind, KINDS[count])
    draw = {"lines": _lines, "surface": _solids, "cube": _solids}.get(kind, _maps)
    panels = draw(effect, ax, kind, fade)
    return panels if len(panels) > 1 or kind == "panels" else panels[0]


def curves_of(effect: Effect, label: Any = None, color: Any = None) -> list[Curve]:
    """A curve for each class of an effect of one feature."""
    if color is not None and effect.classes:
        raise ValueError("Each class has its own colour. To set color, choose one with target=.")
    band, made = effect._band(), []
    for place, name in enumerate(effect.classes or [None]):
        pick = (..., place) if effect.classes else ...
        words = [str(part) for part in (label, name) if part is not None]
        made.append(
            Curve(
                effect.axes[0],
                effect.values[pick],
                effect._quantity(),
                effect._centred,
                label=", ".join(words) or None,
                colour=color,
                band=band and (band[0][pick], band[1][pick]),
            )
        )
    return made


def titled(ax: Any, titles: list[str]) -> None:
    most = max(22, int(room(ax, "x") * LETTERS_PER_INCH * 0.9))
    line = ", ".join(titles)
    if text.width(line) > most:
        line = "\n".join(text.wrap(title, most, 2) for title in titles)
    text.label(ax, title=line or None)


def share_scale(panels: np.ndarray) -> None:
    limits = np.array([panel.get_ylim() for panel in panels])
    for panel in panels:
        panel.set_ylim(limits.min(), limits.max())


def hide_inner_y(panels: np.ndarray) -> None:
    for panel in panels:
        if not panel.get_subplotspec().is_first_col():
            panel.tick_params(axis="y", left=False, labelleft=False)
            panel.yaxis.label.set_visible(False)


def curve_panels(count: int, ax: Any) -> np.ndarray:
    if count == 1 and np.ndim(ax) == 0:
        return np.array([style.axes(ax)])
    panels = style.panels(count, ax, size=(2.4, 2.3) if count > 4 else (3.0, 2.7))
    if ax is None:
        hide_inner_y(panels)
    return panels


def _one_feature(effect: Effect, ax: Any, label: Any, color: Any) -> Any:
    curves.add(ax, curves_of(effect, label, color))
    curves.legend([ax], effect.output.noun if effect.classes and label is None else None)
    if label is None:
        titled(ax, sheets.held(effect))
    return ax


def _default_kind(effect: Effect) -> str:
    if len(effect.axes) == 3:
        return "panels"
    levels = [axis for axis in effect.axes if sheets.has_levels(axis)]
    if all(axis.kind == "category" for axis in effect.axes):
        return "heatmap"
    if levels:
        return (
            "lines" if len(effect.axes[_line_feature(effect)].values) <= MOST_LINES else "heatmap"
        )
    return "contour"


def _line_feature(effect: Effect) -> int:
    """Which of two features gets a line for each value: the one that is more like a category."""
    first, second = ((axis.kind != "category", not sheets.has_levels(axis)) for axis in effect.axes)
    return 0 if first < second else 1


def _lines(effect: Effect, ax: Any, kind: str, fade: bool) -> np.ndarray:
    which = _line_feature(effect)
    along, by = effect.axes[1 - which], effect.axes[which]
    points = sheets.some_points(by, MOST_LINES if sheets.has_levels(by) else 5)
    names = value_names(by.values[points].tolist())
    cut = sheets.cut(effect, fade, 1)
    panels = curve_panels(len(cut), ax)
    for panel, sheet in zip(panels, cut, strict=True):
        values, near = (np.moveaxis(a, which, 0) for a in (sheet.values, sheet.supported))
        about = (effect._quantity(), effect._centred)
        pairs = zip(points, names, strict=True)
        curves.add(panel, [Curve(along, values[i], *about, n, supported=near[i]) for i, n in pairs])
        titled(panel, sheet.titles + sheets.held(effect))
    share_scale(panels)
    part = f" ({len(points)} of {len(by.values):,})" * (len(points) < len(by.values))
    curves.legend(panels, f"{by.name}{part}", own_figure=ax is None)
    sheets.footnote(corner(panels), sheets.notes(effect, cut))
    return panels


def _maps(effect: Effect, ax: Any, kind: str, fade: bool) -> np.ndarray:
    is_category = effect.axes[-1].kind == "category"
    cut = sheets.cut(effect, fade, 4 if effect.classes else 12 if is_category else 6)
    if kind == "panels":
        kind = "heatmap" if any(map(sheets.has_levels, effect.axes[:2])) else "contour"
    panels = _map_panels(effect, cut, ax)
    colour_map, norm = sheets.colour_scale(effect)
    colours = ScalarMappable(norm, colour_map)
    colours = maps.banded(colours) if kind == "contour" else colours
    x, y = sheets.rulers(effect)[:2]
    for panel, sheet in zip(panels, cut, strict=True):
        (maps.contours if kind == "contour" else maps.heat_map)(panel, sheet, x, y, colours)
        titled(panel, sheet.titles + sheets.held(effect))
    if ax is None:
        hide_inner_y(panels)
        for panel in panels[: -panels[0].get_gridspec().ncols]:
            panel.xaxis.label.set_visible(False)
    _explain(effect, panels, colours, sheets.notes(effect, cut))
    return panels


def _map_panels(effect: Effect, cut: list[Sheet], ax: Any) -> np.ndarray:
    if len(cut) == 1 and np.ndim(ax) == 0:
        return np.array([style.axes(ax, size=(6.4, 4.6), grid=None)])
    has_rows = effect.classes and len(effect.axes) == 3
    columns = len(cut) // len(effect.classes or [0]) if has_rows else None
    size = (2.5, 2.3) if len(cut) > 3 else (2.9, 2.8)
    return style.panels(len(cut), ax, columns=columns, size=size, grid=None)


def _solids(effect: Effect, ax: Any, kind: str, fade: bool) -> np.ndarray:
    near, classes = sheets.supported(effect, fade), sheets.by_class(effect, effect.values)
    size = (5.4 if kind == "cube" else 5.0, 4.4) if len(classes) == 1 else (4.2, 3.8)
    panels = style.panels(len(classes), ax, size=size, projection="3d")
    colour_map, norm = sheets.colour_scale(effect)
    colours, rulers = ScalarMappable(norm, colour_map), sheets.rulers(effect)
    for panel, (titles, values) in zip(panels, classes, strict=True):
        if kind == "cube":
            solids.cube(panel, values, near, rulers, colours)
        else:
            sheet = Sheet(values, near, titles)
            solids.surface(panel, sheet, rulers[0], rulers[1], colours, effect._quantity())
        titled(panel, titles + sheets.held(effect))
    notes = [sheets.FADE_NOTE] * (not near.all())
    if kind == "cube":
        counts = [len(axis.values) for axis in effect.axes if axis.kind == "category"]
        if max(counts, default=0) > solids.MOST_ALONG_CUBE:
            notes.append(f"The {solids.MOST_ALONG_CUBE} commonest levels")
        _explain(effect, panels, colours, notes, shrink=0.6, pad=0.11)
    else:
        sheets.footnote(corner(panels), notes)
    return panels


def _explain(
    effect: Effect, panels: np.ndarray, colours: Any, notes: list[str], **bar: Any
) -> None:
    words = text.wrap(effect._quantity(), 44)
    text.colorbar(colours, panels if len(panels) > 1 else panels[0], words, **bar).minorticks_off()
    sheets.footnote(corner(panels), notes)


def corner(panels: np.ndarray) -> Any:
    """The panel at the bottom left."""
    return min(panels, key=lambda panel: (round(panel.get_position().y0, 2), panel.bbox.x0))
