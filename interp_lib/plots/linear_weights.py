"""A linear model's weights with their intervals, and its terms by |t|."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from interp_lib.linear.summary import CONFIDENCE, LinearSummary
from interp_lib.linear.terms import Term
from interp_lib.plots import style, text
from interp_lib.result import Output

MOST_ROWS = 30


def draw_weights(summary: LinearSummary, ax: Any, per_sd: bool) -> Any:
    inference, is_odds = summary.inference, summary.scale == "log-odds"
    numbers = np.array([_column(summary, name) for name in ("weight", "ci_low", "ci_high")])
    shown, count = _shown_terms(summary, np.abs(_column(summary, "weight_per_sd")))
    numbers = (numbers * inference.spread[:, None] if per_sd else numbers)[:, shown]
    # The limit keeps odds ratios, and the margins around them, within floating point.
    numbers = np.exp(numbers.clip(-300, 300)) if is_odds else numbers
    names = [_name(inference.terms[i]) for i in shown]
    panels = row_panels(names, count, summary.equation.output, ax)
    for k, panel in enumerate(panels):
        _intervals(panel, numbers[:, :, k], inference.reasons[shown, k], is_odds)
    if len(panels) == 1:
        _write_numbers(panels[0], numbers[0, :, 0])
    kind = "Odds ratio" if is_odds else "Weight"
    unit = " per standard deviation" if per_sd else ""
    interval = f", with {CONFIDENCE:.0%} interval" if np.isfinite(inference.se).any() else ""
    reasons = inference.reasons[np.isfinite(inference.weights) & ~inference.is_open]
    why = f"\nNo intervals: {reasons[0].partition(':')[0]}" if len(reasons) else ""
    about = summary.equation.quantity.replace("log-odds", "odds", 1)
    about = "" if about == "prediction" else f"\n({text.wrap(about, 50)})"
    return labelled(panels, f"{kind}{unit}{interval}{about}{why}", ax)


def draw_importance(summary: LinearSummary, ax: Any) -> Any:
    sizes = np.abs(_column(summary, "statistic"))
    shown, count = _shown_terms(summary, sizes)
    shown = shown[np.argsort(-np.nan_to_num(sizes[shown]).max(axis=1), kind="stable")]
    names = [_name(summary.inference.terms[i]) for i in shown]
    panels = row_panels(names, count, summary.equation.output, ax)
    holds_zero = (_column(summary, "p_value") >= 1 - CONFIDENCE)[shown]
    for k, panel in enumerate(panels):
        colours = np.where(holds_zero[:, k], style.RULE, style.BLUE)
        bars = panel.barh(range(len(shown)), np.nan_to_num(sizes[shown, k]), 0.62, color=colours)
        reasons = [reason.partition(":")[0] for reason in summary.inference.reasons[shown, k]]
        words = [why or f"{size:.1f}" for why, size in zip(reasons, sizes[shown, k], strict=True)]
        panel.bar_label(bars, words, padding=4, color=style.MUTED, fontsize=style.SMALL_SIZE)
        panel.margins(x=0.12)
    grey = f"\nGrey: the {CONFIDENCE:.0%} interval holds 0" if holds_zero.any() else ""
    return labelled(panels, f"|{summary.statistic}| = |weight| / standard error{grey}", ax)


def rounded(number: float) -> str:
    words = f"{number:,.0f}" if 100 <= abs(number) < 1e6 else f"{number:z#.3g}" if number else "0"
    return words.replace("-", "\N{MINUS SIGN}", 1) if number < 0 else words


def largest(sizes: np.ndarray) -> np.ndarray:
    """The places of as many rows as can be read, in their own order. `sizes` is rows x outputs."""
    return np.sort(np.argsort(-np.nan_to_num(sizes).max(axis=1), kind="stable")[:MOST_ROWS])


def row_panels(names: Sequence[Any], count: int, output: Output, ax: Any) -> np.ndarray:
    """A panel for each class or output, with a named row for each of the `count` that is shown."""
    if not names:
        raise ValueError("The model has only an intercept, so there is nothing to plot.")
    labels, height = output.labels or [None], 1.2 + 0.3 * len(names)
    columns = style.panel_columns(len(labels))
    if output.labels is None:
        panels = np.array([style.axes(ax, size=(6.8, height + 0.2), grid="x")])
    else:
        panels = style.panels(len(labels), ax, size=(3.2 + 1.4 / columns, height), grid="x")
    cut = f"The {len(names)} largest of {count}" if count > len(names) else None
    for k, (panel, label) in enumerate(zip(panels, labels, strict=True)):
        is_first = ax is not None or k % columns == 0
        words = [text.wrap(name, 40, lines=2) if is_first else "" for name in names]
        text.ticks(panel.yaxis, range(len(names)), words)
        panel.tick_params(axis="y", length=0, labelcolor=style.INK)
        panel.spines["left"].set_visible(False)
        panel.set_ylim(len(names) - 0.4, -0.6)
        heading = None if label is None else f"{output.noun} {text.shorten(label)}"
        text.label(panel, title="\n".join(filter(None, [None if k else cut, heading])) or None)
        if k and ax is None:
            panel.sharex(panels[0])
    return panels


def labelled(panels: np.ndarray, words: str, ax: Any) -> Any:
    """Name the value axis once, and give back the Axes, or the array of them."""
    if len(panels) > 1 and ax is None:
        text.literal(panels[0].figure.supxlabel(words, color=style.INK, size=style.LABEL_SIZE))
    else:
        for panel in panels:
            text.label(panel, x=words)
    return panels if len(panels) > 1 else panels[0]


def _column(summary: LinearSummary, name: str) -> np.ndarray:
    """One column of the table, as terms x outputs."""
    return summary.table[name].to_numpy().reshape(-1, len(summary.inference.terms)).T


def _shown_terms(summary: LinearSummary, sizes: np.ndarray) -> tuple[np.ndarray, int]:
    """The intercept is left out: it is on another scale, and is no feature's weight."""
    places = np.flatnonzero([bool(term.columns) for term in summary.inference.terms])
    return places[largest(sizes[places])], len(places)


def _name(term: Term) -> str:
    return f"{term.name} (vs {term.reference})" if term.reference else str(term.name)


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
        reason = f" {reasons[place].partition(':')[0]}"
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
            panel.annotate(rounded(number), (1, place), (44, 0), **look)


def _plain_log_ticks(panel: Any) -> None:
    decades = np.ptp(np.log10(panel.get_xlim()))
    marks = (1, 2, 5) if decades < 3 else (1,)
    panel.xaxis.set_major_locator(LogLocator(subs=marks if decades > 0.8 else "all"))
    panel.xaxis.set_minor_locator(NullLocator())
    panel.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
