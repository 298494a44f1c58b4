"""Bars for the strongest interactions."""

from typing import TYPE_CHECKING, Any

import numpy as np

from interp_lib.plots import style, text

if TYPE_CHECKING:
    from interp_lib.effects.interactions import InteractionStrength


def draw_interactions(result: "InteractionStrength", ax: Any, overall: bool, top: int) -> Any:
    table = result.overall.reset_index() if overall else result.table
    keys = ["feature"] if overall else ["feature_1", "feature_2"]
    # The table is sorted, so this keeps each one's strongest class.
    strongest = table.drop_duplicates(keys)
    shown = strongest.head(top)
    places = np.arange(len(shown))
    ax = style.axes(ax, size=(6.4, 1.2 + 0.3 * max(len(shown), 2)), grid="x")
    bars = ax.barh(places, shown["strength"], height=0.68, color=style.BLUE)

    notes = ["H² undefined" if np.isnan(h2) else f"H² = {_rounded(h2)}" for h2 in shown["h2"]]
    if result.output.labels:
        noun = result.output.noun
        labels = [text.shorten(label, 14) for label in shown[noun]]
        notes = [f"{note}, {noun} {label}" for note, label in zip(notes, labels, strict=True)]
    text.literal(*ax.bar_label(bars, notes, padding=4, color=style.MUTED, size=style.SMALL_SIZE))
    room = 1.9 if result.output.labels else 1.25
    ax.set(xlim=(0, room * shown["strength"].max() or 1), ylim=(len(shown) - 0.4, -0.6))

    names = [" × ".join(text.shorten(name, 18) for name in row) for row in shown[keys].to_numpy()]
    text.ticks(ax.yaxis, places, names, color=style.INK)
    ax.tick_params(axis="y", length=0)
    title = "Each feature with all the others" if overall else "Pairs of features"
    if len(shown) < len(strongest):
        title += f": strongest {len(shown)} of {len(strongest):,}"
    text.label(ax, x=text.wrap(f"Interaction strength ({result.output})", 55), title=title)
    return ax


def _rounded(h2: float) -> str:
    return f"{h2:.2f}" if h2 >= 0.01 else f"{h2:.1g}"
