"""The scale on which a model's trees add up."""

from dataclasses import replace

from interp_lib.inputs.model import Model, Scale
from interp_lib.trees.ensemble import Ensemble


def on_margin_scale(model: Model, ensemble: Ensemble) -> Model:
    """The adapter whose `select` picks from margins, and whose `scale` names them."""
    scale: Scale
    if model.classes is None:
        scale = "prediction" if ensemble.link == "identity" else "link"
    elif ensemble.link == "identity" and ensemble.own_value:
        scale = "probability"
    else:
        scale = "log-odds" if len(ensemble.bias) == 1 and ensemble.link_scale == 1 else "margin"
    return replace(model, scale=scale)
