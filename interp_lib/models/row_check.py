"""Ask a model that runs a user's own code whether it treats each row by itself."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from interp_lib.inputs.table import Table
from interp_lib.models.model import Call

MOST_ROWS = 2**18
TRIED_ROWS = 100
MOST_SINGLE_ROWS = 6


def takes_any_batch(predict: Call, table: Table) -> bool:
    """Whether rows may be split, reordered and repeated. If not, only the whole table will do.

    Raises ValueError if the answer for a row depends on the values in the other rows.
    """
    gaps = (table.column(name).isna().to_numpy() for name in table.features)
    with_gaps = np.array([gap.argmax() for gap in gaps if gap.any()], dtype=int)
    rows = np.union1d(table.spread_rows(MOST_ROWS), with_gaps)
    is_taken = False
    with suppress(Exception):  # A true fault comes again below, on the whole table.
        outputs = predict(table.native(rows))
        subsets = _subsets(table.take(rows), outputs, np.searchsorted(rows, with_gaps))
        answers = [(predict(table.native(rows[at])), at) for at in subsets]
        is_taken = table.n_rows > 1  # One row cannot show what the others do.
        if not any(_differ(found, outputs, at) for found, at in answers):
            return is_taken
    if table.origin is not None:
        _check_part(predict, table, *table.origin)

    # Now every row keeps its place and label, and only the values in the other rows change.
    outputs = predict(table.native())
    for kept in _subsets(table, outputs, with_gaps):
        donors = np.resize(kept, table.n_rows)
        donors[kept] = kept
        replaced = {name: table.column(name).take(donors) for name in table.features}
        with suppress(Exception):
            found = predict(table.native(None, replaced))
            if not _differ(found[kept], outputs, kept):
                continue
            repeats = [({}, outputs), (replaced, found)] * 4
            if any(_differ(predict(table.native(None, new)), was) for new, was in repeats):
                return is_taken  # It draws at random, so there is no telling.
        raise ValueError(
            "The model's answer for a row depends on the other rows that it is given, so a change "
            "to one row has no effect of its own. That comes from a mean, a rank, a lag or "
            "category codes worked out while predicting. Learn those when fitting, as a pipeline "
            "step or a formula's center() does, or make them columns of X."
        )
    return False


def _check_part(predict: Call, part: Table, whole: Table, rows: np.ndarray) -> None:
    if takes_any_batch(predict, whole):
        return
    with suppress(Exception):
        if not _differ(predict(part.native()), predict(whole.native()), rows):
            return
    raise ValueError(
        "The model knows each row by its place in X, so it cannot be asked about some rows alone. "
        "Make what it looks up a column of X, or pass max_rows=None and no weights of zero."
    )


def _subsets(table: Table, outputs: np.ndarray, with_gaps: np.ndarray) -> Iterator[np.ndarray]:
    """Rows that would make another mean, order or set of levels than the whole table does."""
    rows = table.spread_rows(TRIED_ROWS)
    rows = rows[np.argsort(outputs[rows, -1], kind="stable")]
    yield np.union1d(rows[: len(rows) // 2 + 1], with_gaps)[::-1]
    # By itself, a row's level is the first of its column. That tells only where it was not so.
    coded = (name for name in table.features if table.kind(name) in ("category", "integer"))
    texts = [table.column(name).take(rows).map(str).to_numpy(dtype=str) for name in coded]
    untried = np.array([text != min(text) for text in texts], dtype=bool).reshape(-1, len(rows))
    single = len(rows) - 1
    for _ in range(MOST_SINGLE_ROWS):
        yield rows[[single, single]]
        untried = untried[~untried[:, single]]
        if not untried.any():
            return
        single = untried.sum(axis=0).argmax()


def _differ(found: np.ndarray, outputs: np.ndarray, at: Any = slice(None)) -> bool:
    """A network rounds differently in another batch, even if float64 work follows its float32."""
    is_narrow = not (np.frexp(outputs)[0] * 2**24 % 1).any()
    low, high = np.percentile(outputs, [10, 90], axis=0)
    allowed = (1e-3 if is_narrow else 1e-5) * (high - low + np.abs(outputs[at] - low))
    allowed += (2e-6 if is_narrow else 1e-12) * np.abs(outputs).max(axis=0)
    return bool((np.abs(found - outputs[at]) > allowed).any())
