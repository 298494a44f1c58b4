"""Finds the words of a figure that overlap or are cut off, by their own turned boxes."""

from itertools import combinations
from unittest.mock import patch

import numpy as np
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D


def drawn_words(figure):
    """Each piece of text that is really drawn, with the corners of its box."""
    found, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip() and renderer is figure.canvas.renderer:
            found[text] = text.get_text(), _corners(text, renderer)

    with patch.object(Text, "draw", record):
        figure.canvas.draw()
    return list(found.values())


def _corners(text, renderer):
    box, angle = Text.get_window_extent(text, renderer), text.get_rotation()
    text.set_rotation(0)
    size = Text.get_window_extent(text, renderer).size - 2  # Boxes may touch.
    text.set_rotation(angle)
    upright = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * size / 2
    return Affine2D().rotate_deg(angle).transform(upright) + box.p0 + box.size / 2


def faults(figure):
    words, page = drawn_words(figure), figure.bbox.padded(1)
    assert words
    cut = [f"cut off: {text!r}" for text, box in words if not all(page.contains(*p) for p in box)]
    return cut + [
        f"overlap: {a!r} and {b!r}"
        for (a, first), (b, second) in combinations(words, 2)
        # The test of paths alone takes edges on one line for a crossing.
        if Path(first).get_extents().overlaps(Path(second).get_extents())
        and Path(first).intersects_path(Path(second))
    ]
