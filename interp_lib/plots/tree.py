"""A tree drawn from left to right: each leaf has a line, and each branch carries its condition."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgb

from interp_lib.plots import style, text

# In points, at full size.
FONT, LINE, GAP, ROOT, DOT_SIZE = 9.0, 27.0, 13.0, 10.0, 7.0
DOT = "\N{BLACK CIRCLE}"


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
    nodes: dict[int, Node], path: list[int], n_classes: int, is_boosted: bool, ax: Any
) -> Any:
    """`nodes` are in reading order, from the root 0. Those on the `path` are lit up."""
    ends = [number for number, node in nodes.items() if node.outcome is not None]
    heights = _heights(nodes, ends)
    is_ours, ax = ax is None, style.axes(ax, grid=None)
    ax.set_axis_off()
    labels = {at: _test(ax, nodes[at].test, at in path, bool(path)) for at in nodes if at}
    chips = _chips(ax, nodes, ends, path, n_classes)
    notes = [_write(ax, nodes[end].note, color=style.MUTED, va="center") for end in ends]

    # Each column is as wide as its longest words.
    columns = [ROOT]
    for depth in range(1, max(node.depth for node in nodes.values()) + 1):
        texts = [label for at, label in labels.items() if nodes[at].depth == depth]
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
        f"{DOT} missing values go this way": any(node.takes_missing for node in nodes.values()),
        "the dark line is the row's path": path,
        "leaves add to the margin": is_boosted,
    }
    key = _write(ax, ";  ".join(words for words in is_said if is_said[words]), color=style.MUTED)
    key.set_position((0, len(ends) * LINE))
    width = max(note_x + _width(notes), _width([key])) + 2
    bottom = len(ends) * LINE + (0 if key.get_text() else -LINE / 2) + 4
    _fit(ax, width, -LINE * 0.8, bottom, is_ours)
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
    colour, width = (style.INK, 1.6) if is_lit else (style.RULE, 0.8)
    ax.plot([start, start, end], [*ys, ys[1]], color=colour, lw=width + 3 * node.share, **look)
    if node.takes_missing:
        colour = style.INK if is_lit else style.MUTED
        ax.plot(start, ys[1], "o", color=colour, mec="white", markersize=DOT_SIZE, zorder=4)


def _test(ax: Any, words: str, is_lit: bool, has_path: bool) -> Any:
    colour = style.MUTED if has_path and not is_lit else style.INK
    look = {"fontweight": "bold" if is_lit else "normal", "linespacing": 1.0, "va": "bottom"}
    return _write(ax, text.wrap(words, 40, lines=2), color=colour, **look)


def _chips(
    ax: Any, nodes: dict[int, Node], ends: list[int], path: list[int], n_classes: int
) -> list[Any]:
    """The predictions, each on the colour of its class or its value."""
    shades = np.array([nodes[end].shade for end in ends])
    if n_classes:
        colours = np.array([to_rgb(colour) for colour in style.colours(n_classes)])[shades]
    else:
        colours = style.SEQUENTIAL((shades - shades.min()) / (np.ptp(shades) or 1))[:, :3]
    chips = []
    for end, colour in zip(ends, colours, strict=True):
        strength, edge = (0.16, "none") if path and end not in path else (0.4, colour)
        box = {"boxstyle": "round,pad=0.3", "fc": 1 - strength * (1 - colour), "ec": edge}
        chips.append(_write(ax, text.shorten(nodes[end].outcome), va="center", bbox=box))
    return chips


def _write(ax: Any, words: str, **look: Any) -> Any:
    return text.write(ax, 0, 0, words, fontsize=FONT, **look)


def _width(texts: Any) -> float:
    # A little is spare, since glyphs are wider at some resolutions.
    return 1.03 * max(item.get_window_extent().width * 72 / item.figure.dpi for item in texts)


def _fit(ax: Any, width: float, top: float, bottom: float, is_ours: bool) -> None:
    """Make our own figure fit the drawing, or shrink the drawing into the caller's Axes."""
    ax.set(xlim=(0, width), ylim=(bottom, top))
    for item in ax.texts:
        item.set_in_layout(False)
    if is_ours:
        ax.figure.set_size_inches(width / 72 + 0.1, (bottom - top) / 72 + 0.1)
        return
    room = ax.get_window_extent().size * 72 / ax.figure.dpi
    scale = min(1, *(room / (width, bottom - top)))
    for item in ax.texts:
        item.set_fontsize(FONT * scale)
    for line in ax.lines:
        line.set(linewidth=line.get_linewidth() * scale, markersize=DOT_SIZE * scale)
