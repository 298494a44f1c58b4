"""How well can each column be predicted from the others?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.importance.correlation import in_order
from interp_lib.importance.permutation import oob_importance
from interp_lib.inputs.checks import as_seed, check_count, check_limit
from interp_lib.inputs.table import as_table
from interp_lib.inputs.values import levels_of
from interp_lib.messages import say, with_facts
from interp_lib.progress import counted_off
from interp_lib.result import Names, Result, free_name

# With this many trees, a row that all of them drew is a one-in-a-million event.
TREES = 32
ROWS_IN_A_TREE = 2000
COLUMNS_IN_A_SPLIT = 32
LEVELS_PREDICTED = 20
LEAST_ROWS = 10
MOST_COLUMNS = 500


@dataclass(frozen=True, eq=False, repr=False)
class FeatureDependence(Result):
    """`scores` is each column's out-of-bag R², the most predictable first.

    `matrix.loc[a, b]` is the drop in the score of `a` when `b` is shuffled.

    Examples
    --------
    >>> import interp_lib as il
    >>> X, y = il.datasets.load_iris()
    >>> result = il.feature_dependence(X)
    >>> result.scores.index[-1]
    'sepal width'
    >>> ax = result.plot()
    """

    scores: pd.Series
    matrix: pd.DataFrame
    n_rows: int
    random_state: int

    @property
    def table(self) -> pd.DataFrame:
        """A row for each column: its score as `dependence`, then its row of the matrix."""
        table = self.matrix.copy()
        table.insert(0, free_name("dependence", table.columns), self.scores)
        return table

    @property
    def _features(self) -> pd.Index:
        return self.scores.index

    def _heading(self) -> str:
        facts = [say("fact.rows", count=self.n_rows), say("fact.seed", seed=self.random_state)]
        return with_facts(say("dependence.heading"), facts, "short_facts")

    def plot(
        self,
        ax: Any = None,
        *,
        top: int = 25,
        cmap: Any = None,
        lang: str | None = None,
        names: Names = None,
    ) -> Any:
        """A heat map of the `top` most predictable columns: their score, and what it rests on."""
        from interp_lib.plots.matrices import draw_dependence

        with self._drawing(lang, names):
            return draw_dependence(self.matrix, self.scores, check_count("top", top), cmap, ax)


def feature_dependence(X: Any, *, random_state: int | None = 0) -> FeatureDependence:
    """How well each column is predicted from the others, and by which of them.

    `dependence(j) = out-of-bag R² of a random forest that predicts column j from the rest`. Near 1
    the column is redundant; near 0, or below, it stands alone. Unlike correlation, this finds
    relations that are not monotone, that take several columns, or that involve categories.

    Numbers are predicted as ranks, so outliers do not decide the score, and a category as an
    indicator of each of its 20 most common levels. Each of 32 trees draws at most 2,000 rows.
    A column that is constant, or has fewer than 10 values, gets NaN.

    Parameters
    ----------
    X
        A pandas or polars DataFrame, or a NumPy array.
    random_state
        The seed of the forests and the shuffles.

    Returns
    -------
    FeatureDependence
        Each column's R² in `.scores`, and the columns that it rests on in `.matrix`.

    Examples
    --------
    >>> import interp_lib as il, numpy as np, pandas as pd
    >>> a, b = np.random.default_rng(0).normal(size=(2, 500))
    >>> result = il.feature_dependence(pd.DataFrame({"a": a, "b": b, "square": a**2}))
    >>> result.scores.index[0], result.matrix.loc["square"].idxmax()
    ('square', 'a')
    """
    table, seed = as_table(X), as_seed(random_state)
    count = len(table.names)
    if count < 2 or table.n_rows < LEAST_ROWS:
        raise ValueError(
            f"feature_dependence needs at least 2 columns and {LEAST_ROWS} rows; X has {count} "
            f"and {table.n_rows}."
        )
    check_limit(
        "feature_dependence", count, MOST_COLUMNS, "columns", "Pass fewer, or call correlation"
    )
    inputs, has_order = zip(*(_encoded(table.column(name)) for name in table.names), strict=True)
    encoded = np.column_stack(inputs).astype(np.float32)
    scores, matrix = np.full(count, np.nan), np.full((count, count), np.nan)
    for at, values in counted_off(enumerate(inputs), count, "columns"):
        present, others = ~np.isnan(values), np.arange(count) != at
        if present.sum() >= LEAST_ROWS and np.ptp(values[present]) > 0:
            target = values[present] if has_order[at] else _indicators(values[present])
            scores[at], matrix[at, others] = _explain(encoded[present][:, others], target, seed)
    order = np.argsort(-scores, kind="stable")
    names = pd.Index(table.names, tupleize_cols=False)[order]
    return FeatureDependence(
        pd.Series(scores[order], names.rename("feature"), name="dependence"),
        pd.DataFrame(matrix[np.ix_(order, order)], names.rename("feature"), names),
        table.n_rows,
        seed,
    )


def _encoded(column: pd.Series) -> tuple[np.ndarray, bool]:
    """Ranks, or level numbers from the most common on, and whether they are ranks."""
    numbers = in_order(column)
    if numbers is not None:
        return pd.Series(numbers).rank().to_numpy(), True
    codes = levels_of(column)[0] + 1  # Missing is one more level.
    by_count = np.argsort(-np.bincount(codes), kind="stable")
    return np.argsort(by_count)[codes].astype(float), False


def _indicators(codes: np.ndarray) -> np.ndarray:
    return (codes[:, None] == np.arange(min(codes.max() + 1, LEVELS_PREDICTED))).astype(float)


def _explain(others: np.ndarray, target: np.ndarray, seed: int) -> tuple[float, np.ndarray]:
    """The out-of-bag R², pooled over the target's columns, and its drop for each input."""
    from sklearn.ensemble import RandomForestRegressor

    forest = RandomForestRegressor(
        TREES,
        min_samples_leaf=3,
        max_features=min(others.shape[1], COLUMNS_IN_A_SPLIT),
        max_samples=min(len(target), ROWS_IN_A_TREE),
        random_state=seed,
    ).fit(others, target)
    result = oob_importance(
        forest, others, target, scoring="neg_mean_squared_error", n_repeats=2, random_state=seed
    )
    variance = target.var(axis=0).mean()
    return 1 + result.baseline / variance, result.table["mean"].sort_index().to_numpy() / variance
