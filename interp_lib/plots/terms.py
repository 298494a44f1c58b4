"""A linear model's terms: weights with their intervals, sizes of t, and the spread of effects."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from interp_lib.plots import style, text

MOST_ROWS = 30
MOST_OUTLIERS = 200


class Weights(NamedTuple):
    """Each array is terms x outputs, but `spread`, which has each term's standard deviation."""

    names: list[str]
    numbers: dict[str, np.ndarray]  # the columns of the summary's table
    spread: np.ndarray
    reasons: np.ndarray  # why a weight or its interval is missing, or ""
    titles: list[str | None]
    quantity: str
    confidence: float


def draw_weights(weights: Weights, per_sd: bool, ax: Any) -> Any:
    is_odds, shown = "odds_ratio" in weights.numbers, _largest(weights.numbers["weight_per_sd"])
    numbers = np.array([weights.numbers[name] for name in ("weight", "ci_low", "ci_high")])
    numbers = (numbers * weights.spread[:, None] if per_sd else numbers)[:, shown]
    # The limit keeps odds ratios, and the margins around them, within floating point.
    numbers = np.exp(numbers.clip(-300, 300)) if is_odds else numbers
    panels = _row_panels(weights.names, shown, weights.titles, ax)
    for k, panel in enumerate(panels):
        _intervals(panel, numbers[:, :, k], weights.reasons[shown, k], is_odds)
    if len(panels) == 1:
        _write_numbers(panels[0], numbers[0, :, 0])
    words = ("Odds ratio" if is_odds else "Weight") + (" per standard deviation" if per_sd else "")
    if np.isfinite(weights.numbers["se"]).any():
        words += f", with {weights.confidence:.0%} interval"
    if weights.quantity != "prediction":
        words += f"\n({text.wrap(weights.quantity.replace('log-odds', 'odds', 1), 50)})"
    if reason := next(filter(None, weights.reasons[np.isfinite(weights.numbers["weight"])]), ""):
        words += f"\nNo intervals: {reason}"
    return _labelled(panels, words, ax)


def draw_statistics(weights: Weights, letter: str, ax: Any) -> Any:
    sizes = np.nan_to_num(np.abs(weights.numbers["statistic"]))
    shown = np.argsort(-sizes.max(axis=1), kind="stable")[:MOST_ROWS]
    panels = _row_panels(weights.names, shown, weights.titles, ax)
    holds_zero = (weights.numbers["p_value"] >= 1 - weights.confidence)[shown]
    for k, panel in enumerate(panels):
        colours = np.where(holds_zero[:, k], style.RULE, style.BLUE)
        bars = panel.barh(range(len(shown)), sizes[shown, k], 0.62, color=colours)
        notes = [weights.reasons[term, k] or f"{sizes[term, k]:.1f}" for term in shown]
        panel.bar_label(bars, notes, padding=4, color=style.MUTED, fontsize=style.SMALL_SIZE)
        panel.margins(x=0.12)
    grey = f"\nGrey: the {weights.confidence:.0%} interval holds 0" if holds_zero.any() else ""
    return _labelled(panels, f"|{letter}| = |weight| / standard error{grey}", ax)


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
        panel.axvline(0, color=style.MUTED, lw=0.8, zorder=1)
        for place, feature in enumerate(shown):
            _box(panel, place, values[:, feature, k])
        if marked is not None:
            row, label, intercept = marked
            look = {"marker": "D", "s": 42, "color": style.RED, "edgecolor": "white", "zorder": 4}
            marks = panel.scatter(values[row, shown, k], range(len(shown)), **look)
            words = _row_sum(label, intercept[k], values[row, :, k].sum())
            above = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
            text.legend(panel, [marks], [words], **above)
    return _labelled(panels, text.wrap(f"Effect (weight × value) on the {quantity}", 60), ax)


def _row_sum(label: Any, intercept: float, effects: float) -> str:
    start, added, total = (text.value_name(n, 3) for n in (intercept, effects, intercept + effects))
    row = text.shorten(label, 20)
    return (
        f"row {row}: its effects add up to {added},\nand with the intercept of {start} to {total}"
    )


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
    cut = f"The {len(shown)} largest of {len(names)}" if len(names) > len(shown) else None
    for k, (panel, title) in enumerate(zip(panels, titles, strict=True)):
        is_first = ax is not None or k % columns == 0
        text.name_rows(panel, [text.wrap(names[i], 40, 2) if is_first else "" for i in shown])
        lines = [None if k else cut, title and text.shorten(title, 36)]
        text.label(panel, title="\n".join(filter(None, lines)) or None)
        if k and ax is None:
            panel.sharex(panels[0])
    return panels


def _labelled(panels: np.ndarray, words: str, ax: Any) -> Any:
    """Name the value axis once, and give back the Axes, or the array of them."""
    if len(panels) > 1 and ax is None:
        text.literal(panels[0].figure.supxlabel(words, color=style.INK, size=style.LABEL_SIZE))
    else:
        for panel in panels:
            text.label(panel, x=words)
    return panels if len(panels) > 1 else panels[0]


def _intervals(panel: Any, numbers: np.ndarray, reasons: np.ndarray, is_odds: bool) -> None:
    middle, low, high = numbers
    neutral, places = float(is_odds), np.arange(len(middle))
    colours = np.where(middle > neutral, style.RED, style.BLUE)
    colours[((low <= neutral) & (neutral <= high)) | (middle == neutral)] = style.MUTED
    if is_odds:
        panel.set_xscale("log")
    panel.axvline(neutral, color=style.MUTED, lw=0.8)
    panel.hlines(places, low, high, colors=colours, lw=1.8)
    panel.scatter(middle, places, s=30, color=colours, zorder=3)
    for place in np.flatnonzero(np.isnan(middle)).tolist():
        reason = f" {reasons[place]}"
        text.write(panel, neutral, place, reason, va="center", color=style.MUTED, style="italic")
    if is_odds:
        _plain_log_ticks(panel)
    else:
        panel.locator_params("x", nbins=5)


def _write_numbers(panel: Any, numbers: np.ndarray) -> None:
    """In a column on the right, since a weight with a small unit is too near 0 to read off."""
    look: dict[str, Any] = {"xycoords": ("axes fraction", "data"), "textcoords": "offset points"}
    look |= {"ha": "right", "va": "center", "color": style.MUTED, "fontsize": style.SMALL_SIZE}
    for place, number in enumerate(numbers):
        if not np.isnan(number):
            panel.annotate(text.value_name(number, 3), (1, place), (44, 0), **look)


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
    panel.hlines(place, *ends, color=style.BLUE, lw=1, zorder=2)
    look = {"color": "#cfe4f2", "edgecolor": style.BLUE, "lw": 1, "zorder": 2.5}
    panel.barh(place, high - low, 0.56, left=low, **look)[0].sticky_edges.x.clear()
    panel.vlines(median, place - 0.28, place + 0.28, color=style.BLUE, lw=2, zorder=3)
    dots = {"s": 12, "facecolor": "none", "edgecolor": style.BLUE, "lw": 0.7}
    panel.scatter(outliers[kept], np.full(len(kept), place), **dots)
