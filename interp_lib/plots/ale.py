"""What an ALE plot needs beyond the drawing that all effects share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from interp_lib.effects.ale_steps import tail_ends
from interp_lib.inputs.grid import Axis
from interp_lib.plots import text
from interp_lib.plots.effects import names, sheets, still


def note_tails(panels: Any, axes: Sequence[Axis]) -> None:
    """Say under the plot how far the tails that were left out reach."""
    tails = [
        f"{text.shorten(axis.name, 16)} to {' and '.join(names.value_names(ends))}"
        for axis in axes
        if (ends := axis.values[tail_ends(axis)].tolist())
    ]
    if tails:
        ax = still.corner(np.ravel(panels))
        # Blank lines keep this below the notes that are there already.
        above = [note for note in ax.texts if note.get_verticalalignment() == "top"]
        blanks = [""] * max((note.get_text().count("\n") + 1 for note in above), default=0)
        sheets.footnote(ax, [*blanks, f"Tail not drawn: {', '.join(tails)}"])
