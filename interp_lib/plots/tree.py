"""A tree drawn from left to right: each leaf has a line, and each branch carries its condition."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.pyplot import get_cmap

from interp_lib.messages import say
from interp_lib.plots import style, text
from interp_lib.plots.fonts import literal
from interp_lib.plots.layout import cell, fitters_of, room

# In points, at full size.
FONT, LINE, GAP, ROOT, DOT_SIZE = 9.0, 27.0, 13.0, 10.0, 7.0


class Node(NamedTuple):
    """A node, and the branch that leads into it."""

    depth: int
    share: float  # of the rows
    parent: int = 0
    test: str = ""
    takes_missing: bool = False
    outcome: str | None = None  # only where the drawing ends
    shade: Any = None  # the position of its class, or its value
    note: str = ""


def draw_tree(
    nodes: dict[int, Node], path: list[int], n_classes: int, is_boosted: bool, cmap: Any, ax: Any
) -> Any:
    """`nodes` are in reading order, from the root 0. Those on the `path` are lit up."""
    if n_classes and cmap is not None:
        raise ValueError("cmap would do nothing here: each class has a colour of its own.")
    ends = [number for number, node in nodes.items() if node.outcome is not None]
    heights = _heights(nodes, ends)
    is_ours, ax = ax is None, style.axes(ax, grid=None)
    ax.set_axis_off()
    has_size = not is_ours or style.is_set("figure.figsize")
    depth = max(node.depth for node in nodes.values())
    # In a narrow figure each test takes two lines, so that the whole needs less shrinking.
    is_narrow = has_size and cell(ax)[0] / style.small() < 12 * depth + 16
    labels = {
        at: _test(ax, nodes[at].test, at in path, bool(path), is_narrow) for at in nodes if at
    }
    chips = _chips(ax, nodes, ends, path, n_classes, cmap)
    notes = [_write(ax, nodes[end].note, color=style.muted(), va="center") for end in ends]

    # Each column is as wide as its longest words.
    columns = [ROOT]
    for level in range(1, depth + 1):
        texts = [label for at, label in labels.items() if nodes[at].depth == level]
        columns.append(columns[-1] + _width(texts) + GAP)
    chip_x = columns[-1] + GAP / 2
    note_x = chip_x + _width(chips) + GAP
    for at, label in labels.items():
        label.set_position((columns[nodes[at].depth - 1] + GAP / 2, heights[at] - 4))
    for end, chip, note in zip(ends, chips, notes, strict=True):
        chip.set_position((chip_x, heights[end]))
        note.set_position((note_x, heights[end]))
    for at, node in nodes.items():
        _branch(ax, node, columns, [heights[node.parent], heights[at]], at in path)

    is_said = {
        "missing": any(node.takes_missing for node in nodes.values()),
        "path": path,
        "margin": is_boosted,
    }
    said = [say(f"tree.key_{name}") for name in is_said if is_said[name]]
    key = _write(ax, ("\n" if is_narrow else "    ").join(said), color=style.muted(), va="top")
    key.set_position((0, len(ends) * LINE - FONT))
    width = max(note_x + _width(notes), _width([key])) + 2
    bottom = (len(ends) - 0.35) * LINE + 1.4 * FONT * len(key.get_text().splitlines())
    _fit(ax, width, -LINE * (1.1 if is_narrow else 0.8), bottom, is_ours)
    return ax


def _heights(nodes: dict[int, Node], ends: list[int]) -> dict[int, float]:
    """Each end has a line, and any other node is halfway between its two children."""
    heights = dict.fromkeys(nodes, 0.0) | {end: line * LINE for line, end in enumerate(ends)}
    for at in reversed(list(nodes)[1:]):
        heights[nodes[at].parent] += heights[at] / 2
    return heights


def _branch(ax: Any, node: Node, columns: list[float], ys: list[float], is_lit: bool) -> None:
    start = columns[node.depth - 1] if node.depth else 0
    end = columns[node.depth if node.outcome is None else -1]
    look = {"solid_capstyle": "butt", "solid_joinstyle": "round", "zorder": 2 + is_lit}
    colour, width = (style.ink(), 1.6) if is_lit else (style.rule(), 0.8)
    ax.plot([start, start, end], [*ys, ys[1]], color=colour, lw=width + 3 * node.share, **look)
    if node.takes_missing:
        colour = style.ink() if is_lit else style.muted()
        ax.plot(start, ys[1], "o", color=colour, mec=style.paper(), markersize=DOT_SIZE, zorder=4)


def _test(ax: Any, words: str, is_lit: bool, has_path: bool, is_narrow: bool) -> Any:
    colour = style.muted() if has_path and not is_lit else style.ink()
    look = {"fontweight": "bold" if is_lit else "normal", "linespacing": 1.0, "va": "bottom"}
    most = int(np.clip(0.75 * text.width(words), 14, 48)) if is_narrow else 48
    return _write(ax, text.balanced(words, most, lines=2), color=colour, **look)


def _chips(
    ax: Any, nodes: dict[int, Node], ends: list[int], path: list[int], n_classes: int, cmap: Any
) -> list[Any]:
    """The predictions, each on the colour of its class or its value."""
    shades = np.array([nodes[end].shade for end in ends])
    if n_classes:
        colours = np.array([to_rgb(colour) for colour in style.colours(n_classes)])[shades]
    else:
        colours = get_cmap(cmap)((shades - shades.min()) / (np.ptp(shades) or 1))[:, :3]
    chips = []
    for end, colour in zip(ends, colours, strict=True):
        strength, edge = (0.16, "none") if path and end not in path else (0.4, colour)
        box = {"boxstyle": "round,pad=0.3", "fc": (*colour, strength), "ec": edge}
        chips.append(_write(ax, text.shorten(nodes[end].outcome), va="center", bbox=box))
    return chips


def _write(ax: Any, words: str, **look: Any) -> Any:
    artist = ax.text(0, 0, words, **{"color": style.ink(), "fontsize": FONT} | look)
    literal(artist)
    return artist


def _width(texts: Any) -> float:
    # A little is spare, since glyphs are wider at some resolutions.
    return 1.04 * max(item.get_window_extent().width * 72 / item.figure.dpi for item in texts)


def _fit(ax: Any, width: float, top: float, bottom: float, is_ours: bool) -> None:
    """Make our own figure fit the drawing, and the drawing fit whatever room it gets."""
    ax.set(xlim=(0, width), ylim=(bottom, top))
    for item in ax.texts:
        item.set_in_layout(False)
    size, largest = np.array([width, bottom - top]), style.small() / FONT
    if is_ours:
        inches = size * largest / 72 + 0.1
        if style.is_set("figure.figsize"):
            inches *= ax.figure.get_figwidth() / inches[0]
            inches[1] = min(inches[1], size[1] * largest / 72 + 0.1)
        ax.figure.set_size_inches(inches)
    lines = {line: line.get_linewidth() for line in ax.lines}
    fitters_of(ax)[ax] = partial(_scale, ax, list(ax.texts), lines, size, largest)


def _scale(ax: Any, texts: list[Any], lines: dict[Any, float], size: Any, largest: float) -> None:
    scale = min(largest, room(ax, "x") / size[0], room(ax, "y") / size[1])
    for item in texts:
        item.set_fontsize(FONT * scale)
    for line, thickness in lines.items():
        line.set(linewidth=thickness * scale, markersize=DOT_SIZE * scale)
