"""A linear model's effects: a box plot for each feature, and a waterfall for one row."""

from typing import Any

import numpy as np

from interp_lib.linear.effects import LinearEffects, LinearExplanation
from interp_lib.plots import style, text
from interp_lib.plots.linear_weights import labelled, largest, rounded, row_panels
from interp_lib.plots.waterfall import waterfall, with_value

MOST_OUTLIERS = 200


def draw_effects(effects: LinearEffects, ax: Any, row: int | None) -> Any:
    values = np.atleast_3d(effects.values)
    shown = largest(np.abs(values).mean(axis=0))
    names = [effects.features[i] for i in shown]
    panels = row_panels(names, len(effects.features), effects.output, ax)
    for k, panel in enumerate(panels):
        panel.axvline(0, color=style.MUTED, lw=0.8, zorder=1)
        for place, feature in enumerate(shown):
            _box(panel, place, values[:, feature, k])
        if row is not None:
            look = {"marker": "D", "s": 42, "color": style.RED, "edgecolor": "white", "zorder": 4}
            marks = panel.scatter(values[row, shown, k], range(len(shown)), **look)
            total = effects.prediction.reshape(len(values), -1)[row, k]
            name = text.shorten(effects.row_labels[row], 20)
            words = f"row {name}, which adds up to {rounded(total)}"
            above = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
            text.legend(panel, [marks], [words], **above)
    words = f"Effect (weight × value) on the {effects.quantity}"
    return labelled(panels, text.wrap(words, 60), ax)


def draw_explanation(explanation: LinearExplanation, ax: Any) -> Any:
    pairs = zip(explanation.features, explanation.inputs, strict=True)
    labels = [str(name) if value is None else with_value(name, value) for name, value in pairs]
    output, chance = explanation.output, explanation.probability
    look: dict[str, Any] = {"quantity": explanation.quantity, "start_label": "intercept"}
    if output.labels is None:
        title = None if chance is None else f"Probability {chance:.3g}"
        start, amounts = explanation.intercept, explanation.values
        return waterfall(start, amounts, labels, title=title, ax=ax, **look)
    size = (5.2, 2.0 + 0.34 * min(len(labels), 12))
    panels = style.panels(len(output.labels), ax, columns=2, size=size, grid="x")
    for k, (panel, label) in enumerate(zip(panels, output.labels, strict=True)):
        start, amounts = explanation.intercept[k], explanation.values[:, k]
        waterfall(start, amounts, labels, title=f"{output.noun} {label}", ax=panel, **look)
    return panels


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
