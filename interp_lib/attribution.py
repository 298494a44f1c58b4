"""What every answer to "why this row?" shares: a bias, values that add to it, and a waterfall."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from interp_lib.result import Result


class Attribution(Result):
    """`bias` plus a row's `values`, summed over its terms, is the model's output for that row.

    Both have a last axis if there are several classes or outputs.
    """

    def _waterfalls(
        self,
        values: np.ndarray,
        labels: Sequence[str],
        titles: Mapping[int, str | None],
        ax: Any,
        **words: Any,
    ) -> Any:
        """One row's `values`, with a panel for each output whose position is in `titles`."""
        from interp_lib.plots.waterfall import Waterfall, draw_waterfalls

        bias = np.atleast_1d(self.bias)  # type: ignore[attr-defined]
        amounts = np.reshape(values, (len(labels), len(bias)))
        each = [Waterfall(bias[k], amounts[:, k], labels, titles[k], **words) for k in titles]
        return draw_waterfalls(each, ax)
