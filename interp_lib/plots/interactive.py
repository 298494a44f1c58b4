"""A plotly surface to rotate, with a slider over the third feature and the classes."""

from typing import Any

import numpy as np
from matplotlib.colors import to_hex

from interp_lib.messages import joined, say
from interp_lib.plots import slices, style, surfaces
from interp_lib.plots.feature_axis import FeatureAxis
from interp_lib.plots.slices import EffectRecord
from interp_lib.plots.text import for_plotly, shorten, value_name, value_names, wrap

try:
    from plotly import graph_objects
except ImportError as error:
    raise ImportError(
        "plot_interactive() needs plotly. Run `pip install plotly`, or use plot() for a still."
    ) from error

MOST_STEPS = 60
MOST_NAMED = 10
# From this far, the whole box and its labels fit the width of a phone.
CAMERA_DISTANCE = 2.55
CORNER = {
    "x": 0.02,
    "y": 0.99,
    "xref": "paper",
    "yref": "paper",
    "align": "left",
    "showarrow": False,
}


def draw_interactive(effect: EffectRecord, fade: bool, cmap: Any) -> Any:
    cut = slices.cut(effect, fade, MOST_STEPS)
    x, y = slices.sides(effect)[:2]
    layers = [_layers(part, x, y, effect.quantity) for part in cut]
    start = len(cut) // len(effect.classes or [0]) // 2
    shared = _surface(effect, x, y, cmap) | {"text": np.array(layers[start]["text"][0])}
    whole, solid = layers[start]["z"]
    figure = graph_objects.Figure()
    figure.add_surface(z=whole, opacity=0.25, name="all cells", **shared)
    figure.add_surface(z=solid, name="rows nearby", **shared)
    # The heights are named here, since a phone has no room for a title beside their axis.
    title = joined(
        [say("note.height", quantity=effect.quantity), *slices.held(effect)], "short_facts"
    )
    notes = [wrap(title, 50, 2), *slices.notes(effect, cut, "faded")]
    figure.update_layout(
        template="none",
        height=470 if len(cut) > 1 else 400,
        paper_bgcolor="white",
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        font={"color": style.INK, "size": 12},
        annotations=[{"text": for_plotly("\n".join(notes)), **CORNER}],
        scene=_scene(effect, x, y, surfaces.facing(cut[start].values, x, y)),
        sliders=[_slider(cut, layers, start)] if len(cut) > 1 else [],
    )
    return figure


def _layers(part: slices.Slice2D, x: FeatureAxis, y: FeatureAxis, quantity: str) -> dict[str, Any]:
    """The whole surface, drawn pale; the part with rows nearby, drawn over it; and their labels."""
    near = np.where(part.supported, part.values, np.nan)
    z = [slices.laid_out(each, x.mesh()[1], y.mesh()[1]).tolist() for each in (part.values, near)]
    across, up = _hover_names(x), _hover_names(y)
    height = for_plotly(say("word.about", name=quantity, words=""))
    labels = [
        [f"{a}<br>{b}<br>{height}{value_name(v)}" for a, v in zip(across, row, strict=True)]
        for b, row in zip(up, z[0], strict=True)
    ]
    return {"z": z, "text": [labels]}


def _surface(effect: EffectRecord, x: FeatureAxis, y: FeatureAxis, cmap: Any) -> dict[str, Any]:
    colour_map, norm = slices.colour_scale(effect, cmap)
    return {
        "x": x.warp.transform(x.mesh()[0]).tolist(),
        "y": y.warp.transform(y.mesh()[0]).tolist(),
        # Not a hovertemplate: on a surface, plotly fills that from the transposed cell.
        "hoverinfo": "text",
        "colorscale": [to_hex(colour) for colour in colour_map(np.linspace(0, 1, 17))],
        "cmin": norm.vmin,
        "cmax": norm.vmax,
        "showscale": False,
        "contours": {letter: {"highlight": False} for letter in "xyz"},
        "lighting": {"ambient": 0.85, "diffuse": 0.3, "specular": 0},
    }


def _hover_names(side: FeatureAxis) -> list[str]:
    names = value_names(side.axis.values.tolist())
    return [for_plotly(slices.equals(side.axis.name, names[point])) for point in side.mesh()[1]]


def _scene(effect: EffectRecord, x: FeatureAxis, y: FeatureAxis, azimuth: float) -> dict[str, Any]:
    _, norm = slices.colour_scale(effect, None)
    wall = {"gridcolor": "#d8dde3", "zeroline": False, "tickfont_size": 11, "showspikes": False}
    heights = {"title": "", "nticks": 6}
    east, north = np.cos(np.radians(azimuth)), np.sin(np.radians(azimuth))
    return {
        "xaxis": wall | _side(x),
        "yaxis": wall | _side(y),
        "zaxis": wall | heights | {"range": [norm.vmin, norm.vmax]},
        "aspectmode": "manual",
        "aspectratio": {"x": 1, "y": 1, "z": 0.8},
        "camera": {
            "eye": {"x": CAMERA_DISTANCE * east, "y": CAMERA_DISTANCE * north, "z": 1.05},
            "center": {"x": 0, "y": 0, "z": -0.12},
        },
    }


def _side(side: FeatureAxis) -> dict[str, Any]:
    positions, labels = side.ticks(6, MOST_NAMED)
    return {
        "title": {
            "text": _for_scene(wrap(side.title(len(side.slots) <= MOST_NAMED), 24)),
            "font": {"size": 13},
        },
        "tickvals": side.warp.transform(positions).tolist(),
        "ticktext": [_for_scene(shorten(words, 16)) for words in labels],
    }


def _for_scene(words: str) -> str:
    """The 3D scene reads a few tags but no entities, so an unseen space breaks up each tag."""
    return words.replace("<", "<\N{ZERO WIDTH SPACE}").replace("\n", "<br>")


def _slider(cut: list[slices.Slice2D], layers: list[Any], start: int) -> dict[str, Any]:
    steps = [
        {"label": for_plotly(", ".join(part.titles)), "method": "restyle", "args": [layer]}
        for part, layer in zip(cut, layers, strict=True)
    ]
    return {
        "steps": steps,
        "active": start,
        "x": 0.06,
        "len": 0.88,
        "pad": {"t": 0, "b": 0},
        "currentvalue": {"font": {"size": 13, "color": style.INK}},
        # The chosen value is named above the slider; a name at each step would not fit.
        "font": {"color": "rgba(0,0,0,0)", "size": 1},
        "bgcolor": style.FAINT,
        "activebgcolor": style.BLUE,
        "bordercolor": style.MUTED,
        "tickcolor": style.RULE,
    }
