"""A block of rows with many variants of it, such as shuffles."""

from typing import NamedTuple

import numpy as np


class Variants(NamedTuple):
    """Variant 0 is the rows as they are.

    Kernels add the trees to `margins[0]`, and each other variant's change from that to
    `margins[variant]`, so a change that no tree notices is exactly 0.
    """

    values: np.ndarray  # (encoded columns and then their replacements, rows)
    line_of: np.ndarray  # (variants, columns): the line of `values` that a variant reads
    margins: np.ndarray  # (variants, margin columns, rows)
