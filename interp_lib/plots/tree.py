"""A tree drawn from left to right: each leaf has a line, and each branch carries its condition."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb

from interp_lib.plots import style, text
from interp_lib.rules.conditions import Numbers
from interp_lib.rules.tree import Tree
from interp_lib.rules.words import name_of, outcome, phrase, without_missing

MOST_LEAVES = 512
# In points, at full size.
FONT, LINE, GAP, ROOT, DOT_SIZE = 9.0, 27.0, 13.0, 10.0, 7.0
DOT = "\N{BLACK CIRCLE}"


@dataclass(frozen=True)
class _Place:
    depth: int
    y: float
    is_end: bool


def draw_tree(tree: Tree, path: list[int], max_depth: int, ax: Any = None) -> Any:
    places = _places(tree, max_depth)
    ends = [node for node, place in places.items() if place.is_end]
    is_ours, ax = ax is None, style.axes(ax, grid=None)
    ax.set_axis_off()
    faded = set(places) - set(path) if path else set()
    labels = {node: _condition(ax, tree, node, path) for node in places if node}
    chips = dict(zip(ends, _chips(ax, tree, ends, faded), strict=True))
    notes = {node: _write(ax, _note(tree, node), color=style.MUTED, va="center") for node in ends}

    # Each column is as wide as its longest words.
    columns = [ROOT]
    for depth in range(1, max(place.depth for place in places.values()) + 1):
        texts = [label for node, label in labels.items() if places[node].depth == depth]
        columns.append(columns[-1] + _width(texts) + GAP)
    chip_x = columns[-1] + GAP / 2
    note_x = chip_x + _width(chips.values()) + GAP
    for node, label in labels.items():
        label.set_position((columns[places[node].depth - 1] + GAP / 2, places[node].y - 4))
    for node in ends:
        chips[node].set_position((chip_x, places[node].y))
        notes[node].set_position((note_x, places[node].y))
    _branches(ax, tree, places, columns, path)

    key = _key(ax, tree, places, path)
    key.set_position((0, len(ends) * LINE))
    width = max(note_x + _width(notes.values()), _width([key])) + 2
    bottom = len(ends) * LINE + (0 if key.get_text() else -LINE / 2) + 4
    _fit(ax, width, -LINE * 0.8, bottom, is_ours)
    return ax


def _places(tree: Tree, max_depth: int) -> dict[int, _Place]:
    depths = dict(tree.walk(max_depth))
    ends = [node for node, depth in depths.items() if depth == max_depth or not tree.children[node]]
    if len(ends) > MOST_LEAVES:
        raise ValueError(
            f"At max_depth={max_depth} the drawing has {len(ends):,} leaves, and the limit is "
            f"{MOST_LEAVES}. Use a smaller max_depth, or to_text() or to_dot() for the whole tree."
        )
    places = {node: _Place(depths[node], line * LINE, True) for line, node in enumerate(ends)}
    for node in reversed(depths):
        if node not in places:
            middle = sum(places[child].y for child in tree.children[node]) / 2
            places[node] = _Place(depths[node], middle, False)
    return places


def _branches(
    ax: Any, tree: Tree, places: dict[int, _Place], columns: list[float], path: list[int]
) -> None:
    sizes = tree.weights if tree.rows is None else tree.rows
    for node, place in places.items():
        end = columns[-1] if place.is_end else columns[place.depth]
        start = columns[place.depth - 1] if node else 0
        parent = places[tree.branches[node].parent] if node else place
        is_lit = node in path
        ax.plot(
            [start, start, end],
            [parent.y, place.y, place.y],
            color=style.INK if is_lit else style.RULE,
            linewidth=(1.6 if is_lit else 0.8) + 3 * sizes[node] / (sizes[0] or 1),
            solid_capstyle="butt",
            solid_joinstyle="round",
            zorder=2 + is_lit,
        )
        if node and tree.branches[node].condition.missing:
            colour = style.INK if is_lit else style.MUTED
            ax.plot(start, place.y, "o", color=colour, mec="white", markersize=DOT_SIZE, zorder=4)


def _condition(ax: Any, tree: Tree, node: int, path: list[int]) -> Any:
    condition = without_missing(tree.branches[node].condition)
    words = phrase(replace(condition, feature="@"))
    if isinstance(condition, Numbers):
        words = words.replace("<=", "≤").replace(">=", "≥")
    name = text.shorten(name_of(condition.feature), 24)
    words = words.replace("@", name, -1 if isinstance(condition, Numbers) else 1)
    return _write(
        ax,
        text.wrap(words, 40, lines=2),
        color=style.MUTED if path and node not in path else style.INK,
        fontweight="bold" if node in path else "normal",
        linespacing=1.0,
        va="bottom",
    )


def _chips(ax: Any, tree: Tree, ends: list[int], faded: set[int]) -> list[Any]:
    """The predictions, each on the colour of its class or its value."""
    values = tree.values[ends]
    if tree.classes is not None:
        palette = np.array([to_rgb(colour) for colour in style.colours(len(tree.classes))])
        colours = palette[values.argmax(axis=1)]
    else:
        shares = (values[:, 0] - values[:, 0].min()) / (np.ptp(values[:, 0]) or 1)
        colours = style.SEQUENTIAL(shares)[:, :3]
    chips = []
    for node, colour in zip(ends, colours, strict=True):
        strength = 0.16 if node in faded else 0.4
        box = {"boxstyle": "round,pad=0.3", "fc": 1 - strength * (1 - colour)}
        box["ec"] = "none" if node in faded else colour
        chips.append(_write(ax, text.shorten(outcome(tree, node)), va="center", bbox=box))
    return chips


def _note(tree: Tree, node: int) -> str:
    notes = []
    if tree.rows is not None:
        rows = f"{tree.rows[node]:,} row{'s' * int(tree.rows[node] != 1)}"
        is_counted = tree.classes is not None and tree.weights[node] == tree.rows[node]
        is_mixed = is_counted and tree.values[node].max() < 1
        notes.append(f"{tree.counts(node).max():,.0f} of {rows}" if is_mixed else rows)
    if tree.children[node]:
        notes.append(f"{tree.leaves[node]:,} leaves")
    return " in ".join(notes)


def _key(ax: Any, tree: Tree, places: dict[int, _Place], path: list[int]) -> Any:
    has_missing = any(tree.branches[node].condition.missing for node in places if node)
    parts = [f"{DOT} missing values go this way"] * has_missing
    parts += ["the dark line is the row's path"] * bool(path)
    parts += ["leaves add to the margin"] * tree.is_boosted
    return _write(ax, ";  ".join(parts), color=style.MUTED)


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
