"""A linear model's terms: weights with their intervals, sizes of t, and the spread of effects."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from interp_lib.messages import say
from interp_lib.plots import labels, style, text
from interp_lib.plots.fitters import Inside
from interp_lib.plots.fonts import length

MOST_ROWS = 30
MOST_OUTLIERS = 200


class Weights(NamedTuple):
    """Each array is terms x outputs, but `spread`, which has each term's standard deviation."""

    names: list[str]
    numbers: dict[str, np.ndarray]  # the columns of the summary's table
    spread: np.ndarray
    reasons: np.ndarray  # why a weight or its interval is missing, or ""
    titles: list[str | None]
    quantity: str  # empty if it is just the prediction
    confidence: float


def draw_weights(weights: Weights, per_sd: bool, ax: Any) -> Any:
    is_odds, shown = "odds_ratio" in weights.numbers, _largest(weights.numbers["weight_per_sd"])
    numbers = np.array([weights.numbers[name] for name in ("weight", "ci_low", "ci_high")])
    numbers = (numbers * weights.spread[:, None] if per_sd else numbers)[:, shown]
    # The limit keeps odds ratios, and the margins around them, within floating point.
    numbers = np.exp(numbers.clip(-300, 300)) if is_odds else numbers
    panels = _row_panels(weights.names, shown, weights.titles, ax)
    notes = [
        _intervals(panel, numbers[:, :, k], weights.reasons[shown, k], is_odds)
        for k, panel in enumerate(panels)
    ]
    _keep_inside(panels, notes, ax)
    if len(panels) == 1:
        _write_numbers(panels[0], numbers[0, :, 0])
    words = say(f"linear.{'odds_ratio' if is_odds else 'weight'}{'_per_sd' * per_sd}")
    if np.isfinite(weights.numbers["se"]).any():
        words = say("linear.with_interval", words=words, confidence=weights.confidence)
    if weights.quantity:
        words += "\n" + say("word.aside", words="", facts=weights.quantity).strip()
    if reason := next(filter(None, weights.reasons[np.isfinite(weights.numbers["weight"])]), ""):
        words += "\n" + say("linear.no_intervals", reason=reason)
    return _labelled(panels, words, ax)


def draw_statistics(weights: Weights, letter: str, ax: Any) -> Any:
    sizes = np.nan_to_num(np.abs(weights.numbers["statistic"]))
    shown = np.argsort(-sizes.max(axis=1), kind="stable")[:MOST_ROWS]
    panels = _row_panels(weights.names, shown, weights.titles, ax)
    holds_zero = (weights.numbers["p_value"] >= 1 - weights.confidence)[shown]
    notes = []
    for k, panel in enumerate(panels):
        colours = np.where(holds_zero[:, k], style.rule(), style.palette()[0])
        panel.barh(range(len(shown)), sizes[shown, k], 0.62, color=colours)
        words = [weights.reasons[term, k] or f"{sizes[term, k]:.1f}" for term in shown]
        notes.append(_write_notes(panel, dict(enumerate(words)), sizes[shown, k]))
    _keep_inside(panels, notes, ax)
    grey = [say("linear.holds_zero", confidence=weights.confidence)] * bool(holds_zero.any())
    return _labelled(panels, "\n".join([say("linear.statistic", letter=letter), *grey]), ax)


def draw_boxes(
    values: np.ndarray,
    names: Sequence[Any],
    titles: list[str | None],
    quantity: str,
    marked: tuple[int, Any, np.ndarray] | None,
    ax: Any,
) -> Any:
    """`values` is rows x features x outputs. `marked` is a row's place, label and intercept."""
    shown = _largest(np.abs(values).mean(axis=0))
    panels = _row_panels(names, shown, titles, ax)
    for k, panel in enumerate(panels):
        panel.axvline(0, color=style.muted(), lw=0.8, zorder=1)
        for place, feature in enumerate(shown):
            _box(panel, place, values[:, feature, k])
        if marked is not None:
            row, label, intercept = marked
            look = {
                "marker": "D",
                "s": 42,
                "color": style.fall_and_rise()[1],
                "edgecolor": "white",
                "zorder": 4,
            }
            marks = panel.scatter(values[row, shown, k], range(len(shown)), **look)
            words = _row_sum(label, intercept[k], values[row, :, k].sum())
            if titles[k] or len(shown) < len(names):  # The place above the panel is taken.
                labels.footnote(panel, [f"◆ {words}"], look["color"])
            else:
                labels.legend(panel, [marks], [words], "above")
    return _labelled(panels, say("linear.effect", quantity=quantity), ax)


def _row_sum(label: Any, intercept: float, effects: float) -> str:
    amounts = {"intercept": intercept, "effects": effects, "total": intercept + effects}
    words = {key: text.value_name(amount, 3) for key, amount in amounts.items()}
    return say("linear.row_sum", name=text.shorten(label, 20), **words)


def _largest(sizes: np.ndarray) -> np.ndarray:
    """The places of as many rows as can be read, in their own order. `sizes` is rows x outputs."""
    order = np.argsort(-np.nan_to_num(np.abs(sizes)).max(axis=1), kind="stable")
    return np.sort(order[:MOST_ROWS])


def _row_panels(
    names: Sequence[Any], shown: np.ndarray, titles: list[str | None], ax: Any
) -> np.ndarray:
    """A panel for each class or output, with a named row for each term that is shown."""
    if not names:
        raise ValueError("The model has only an intercept, so there is nothing to plot.")
    height, columns = 1.2 + 0.3 * len(shown), style.panel_columns(len(titles))
    if len(titles) == 1:
        panels = np.array([style.axes(ax, size=(6.8, height + 0.2), grid="x")])
    else:
        panels = style.panels(len(titles), ax, size=(3.2 + 1.4 / columns, height), grid="x")
    cut = say("linear.largest", shown=len(shown), count=len(names)) * (len(names) > len(shown))
    for k, (panel, title) in enumerate(zip(panels, titles, strict=True)):
        is_first = ax is not None or panel.get_subplotspec().is_first_col()
        labels.name_rows(panel, [names[i] if is_first else "" for i in shown])
        lines = [None if k else cut, title]
        labels.label(panel, title="\n".join(filter(None, lines)) or None)
        if k and ax is None:
            panel.sharex(panels[0])
    return panels


def _labelled(panels: np.ndarray, words: str, ax: Any) -> Any:
    """Name the value axis once, and give back the Axes, or the array of them."""
    for panel in panels:
        labels.space_numbers(panel.xaxis)
    if len(panels) > 1 and ax is None:
        labels.label_figure(panels, words, is_title=False)
    else:
        for panel in panels:
            labels.label(panel, x=words)
    return panels if len(panels) > 1 else panels[0]


def _intervals(panel: Any, numbers: np.ndarray, reasons: np.ndarray, is_odds: bool) -> list[Any]:
    middle, low, high = numbers
    neutral, places = float(is_odds), np.arange(len(middle))
    colours = np.take(style.fall_and_rise(), middle > neutral)
    colours[((low <= neutral) & (neutral <= high)) | (middle == neutral)] = style.muted()
    if is_odds:
        panel.set_xscale("log")
    panel.axvline(neutral, color=style.muted(), lw=0.8)
    panel.hlines(places, low, high, colors=colours, lw=1.8)
    panel.scatter(middle, places, s=30, color=colours, zorder=3)
    if is_odds:
        _plain_log_ticks(panel)
    else:
        panel.locator_params("x", nbins=5)
    absent = {place: reasons[place] for place in np.flatnonzero(np.isnan(middle))}
    return _write_notes(panel, absent, np.full(len(middle), neutral))


def _write_notes(panel: Any, words: dict[Any, str], ends: np.ndarray) -> list[Any]:
    look = {"shift": (4, 0), "color": style.muted()}
    return [labels.write(panel, words[row], (ends[row], row), **look) for row in words]


def _keep_inside(panels: np.ndarray, notes: list[list[Any]], ax: Any) -> None:
    if ax is None:  # Our own panels share their scale.
        panels, notes = panels[:1], [sum(notes, [])]
    for panel, each in zip(panels, notes, strict=True):
        Inside(panel, each)


def _write_numbers(panel: Any, numbers: np.ndarray) -> None:
    """In a column on the right, since a weight with a small unit is too near 0 to read off."""
    look = {"xycoords": ("axes fraction", "data"), "ha": "right", "color": style.muted()}
    rows = np.flatnonzero(~np.isnan(numbers))
    notes = [labels.write(panel, _three_digits(numbers[k]), (1, k), (6, 0), **look) for k in rows]
    widest = max((length(note.get_text(), note) for note in notes), default=0)
    for note in notes:
        note.set_x(widest + 6)


def _three_digits(number: float) -> str:
    """With its trailing zeros, so that a column of them looks even."""
    is_short = 0 < abs(number) < 99.95
    return (
        f"{number:#.3g}".replace("-", "\N{MINUS SIGN}") if is_short else text.value_name(number, 3)
    )


def _plain_log_ticks(panel: Any) -> None:
    decades = np.ptp(np.log10(panel.get_xlim()))
    marks = (1, 2, 5) if decades < 3 else (1,)
    panel.xaxis.set_major_locator(LogLocator(subs=marks if decades > 0.8 else "all"))
    panel.xaxis.set_minor_locator(NullLocator())
    panel.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))


def _box(panel: Any, place: int, values: np.ndarray) -> None:
    """The quartiles, whiskers to the last value within 1.5 IQR of them, and dots beyond."""
    low, median, high = np.percentile(values, [25, 50, 75])
    inside = (low - 1.5 * (high - low) <= values) & (values <= high + 1.5 * (high - low))
    ends = values[inside].min(initial=low), values[inside].max(initial=high)
    outliers = np.unique(values[~inside])
    kept = np.linspace(0, len(outliers) - 1, min(len(outliers), MOST_OUTLIERS)).astype(int)
    colour = style.palette()[0]
    panel.hlines(place, *ends, color=colour, lw=1, zorder=2)
    pale = np.average([to_rgb(colour), to_rgb(style.paper())], axis=0, weights=[1, 4])
    look = {"color": pale, "edgecolor": colour, "lw": 1, "zorder": 2.5}
    panel.barh(place, high - low, 0.56, left=low, **look)[0].sticky_edges.x.clear()
    panel.vlines(median, place - 0.28, place + 0.28, color=colour, lw=2, zorder=3)
    dots = {"s": 12, "facecolor": "none", "edgecolor": colour, "lw": 0.7}
    panel.scatter(outliers[kept], np.full(len(kept), place), **dots)
