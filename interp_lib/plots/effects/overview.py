"""All features' effects in one figure."""

from typing import Any

import numpy as np

from interp_lib.effects.main_effects import MainEffects
from interp_lib.inputs.checks import check_count
from interp_lib.plots import style, text
from interp_lib.plots.effects import curves, still


def plot(effects: MainEffects, ax: Any, top: int | None) -> np.ndarray:
    shown = list(effects.values())
    if top is not None and len(shown) > check_count("top", top):
        shown = sorted(shown, key=lambda effect: -np.ptp(effect.values, axis=0).max())[:top]
    panels = still.curve_panels(len(shown), ax)
    for panel, effect in zip(panels, shown, strict=True):
        curves.add(panel, still.curves_of(effect))
    still.share_scale(panels)
    curves.legend(panels, effects.output.noun, own_figure=ax is None)
    if len(shown) < len(effects):
        words = f"The {len(shown)} of {len(effects):,} features that move the prediction most"
        text.literal(panels[0].figure.suptitle(words, color=style.INK, fontsize=style.TITLE_SIZE))
    return panels
