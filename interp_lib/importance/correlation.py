"""Which columns rise and fall together?"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from interp_lib.engines.base import slices
from interp_lib.inputs.checks import check_choice, check_limit, listed
from interp_lib.inputs.table import as_table
from interp_lib.inputs.values import as_numbers, kind_of, levels_of
from interp_lib.messages import level_name, say, with_facts
from interp_lib.progress import counted_off
from interp_lib.result import Names, Result

LEAST_SHARED_ROWS = 10
MOST_COLUMNS = {"spearman": 3000, "pearson": 3000, "kendall": 300}
BLOCK_CELLS = 2**16
# The best order of the leaves takes cubic time, in a call that Ctrl-C cannot stop.
MOST_TO_ORDER = 300


@dataclass(frozen=True, eq=False, repr=False)
class Correlation(Result):
    """`table` is the square matrix, in the order of X. `skipped` columns have no order.

    Examples
    --------
    >>> import interp_lib as il
    >>> X, y = il.datasets.load_iris()
    >>> result = il.correlation(X, method="pearson")
    >>> print(result.table.loc["petal length", "petal width"].round(2))
    0.96
    >>> ax = result.plot()
    """

    table: pd.DataFrame
    method: str
    n_rows: int
    skipped: tuple[Hashable, ...]

    @property
    def clustered(self) -> pd.DataFrame:
        """The matrix with correlated columns next to each other."""
        from scipy.cluster.hierarchy import leaves_list, linkage

        distances = 1 - self._strengths()[np.triu_indices(len(self.table), 1)]
        order = leaves_list(
            linkage(distances, "average", optimal_ordering=len(self.table) <= MOST_TO_ORDER)
        )
        return self.table.iloc[order, order]

    def groups(self, threshold: float = 0.7) -> list[Any]:
        """Every column, alone or in a list with those it correlates with: pass it as `features=`.

        Columns are joined when their correlation, of either sign, is at least `threshold`. So no
        column has a twin that strong outside its own group.
        """
        from scipy.sparse.csgraph import connected_components

        if not 0 < threshold <= 1:
            raise ValueError(f"threshold must be above 0 and at most 1; got {threshold!r}.")
        count, group_of = connected_components(self._strengths() >= threshold - 1e-12)
        members = [self.table.index[group_of == group].tolist() for group in range(count)]
        return [names if len(names) > 1 else names[0] for names in members] + list(self.skipped)

    @property
    def _features(self) -> pd.Index:
        return self.table.index

    def _heading(self) -> str:
        facts = [say("fact.rows", count=self.n_rows)]
        if self.skipped:
            names = [level_name(name) for name in self.skipped]
            facts.append(say("correlation.left_out", names=listed(names)))
        return with_facts(say(f"correlation.{self.method}"), facts)

    def plot(
        self, ax: Any = None, *, cmap: Any = None, lang: str | None = None, names: Names = None
    ) -> Any:
        """A clustered heat map, with the numbers in it while they fit."""
        from interp_lib.plots.matrices import draw_correlation

        with self._drawing(lang, names):
            return draw_correlation(self.clustered, self.method, self.skipped, cmap, ax)

    def _strengths(self) -> np.ndarray:
        return np.nan_to_num(np.abs(self.table.to_numpy())).clip(max=1)


def correlation(
    X: Any, *, method: Literal["spearman", "pearson", "kendall"] = "spearman"
) -> Correlation:
    """The correlation of each pair of columns, as a matrix, a heat map and groups.

    Spearman's is `corr(rank(a), rank(b))`, over the rows where both are present. It is 1 or -1 for
    any monotone relation. It is NaN for a constant column, or if missing values leave a pair fewer
    than 10 rows. Dates, ordered categories and columns of two levels count by their order. Other
    text and categories have none, and are left out: `feature_dependence` covers them.

    Parameters
    ----------
    X
        A pandas or polars DataFrame, or a NumPy array.
    method
        `"spearman"`, `"pearson"` or `"kendall"`.

    Returns
    -------
    Correlation
        The matrix as `.table`, its heat map as `.plot()`, and `.groups()` of columns.

    Examples
    --------
    >>> import interp_lib as il
    >>> X, y = il.datasets.load_iris()
    >>> il.correlation(X).groups(0.9)
    ['sepal length', 'sepal width', ['petal length', 'petal width']]
    """
    check_choice("method", method, ("spearman", "pearson", "kendall"))
    table = as_table(X)
    check_limit("correlation", len(table.names), MOST_COLUMNS[method], "columns", "Pass fewer")
    columns = {name: in_order(table.column(name)) for name in table.names}
    ordered = {name: values for name, values in columns.items() if values is not None}
    if len(ordered) < 2 or table.n_rows < 2:
        raise ValueError(
            "correlation needs at least two rows, and two columns of numbers, dates or ordered "
            f"categories; X has {table.n_rows} and {len(ordered)}. For text and categories, call "
            "feature_dependence."
        )
    matrix = _matrix(list(ordered.values()), method)
    names = pd.Index(list(ordered), tupleize_cols=False)
    skipped = tuple(name for name in columns if name not in ordered)
    return Correlation(pd.DataFrame(matrix, names, names), method, table.n_rows, skipped)


def in_order(column: pd.Series) -> np.ndarray | None:
    """Numbers in the order of the column's values, NaN where missing; None if it has no order."""
    if kind_of(column) != "category":
        return as_numbers(column)
    codes, levels = levels_of(column)
    has_order = len(levels) <= 2 or getattr(column.dtype, "ordered", False)
    return np.where(codes < 0, np.nan, codes) if has_order else None


def _matrix(columns: list[np.ndarray], method: Any) -> np.ndarray:
    # Infinity has a rank, but pandas would take it for missing.
    numbers = np.array(columns if method == "pearson" else [*map(_ranks, columns)], float)
    least = min(LEAST_SHARED_ROWS, numbers.shape[1])
    if method == "kendall":
        return pd.DataFrame(numbers.T).corr(method, least).to_numpy()
    if not np.isfinite(numbers).all():
        return _over_shared_rows(numbers, method == "spearman", least)
    # With nothing missing, all pairs share their rows, and one matrix product does.
    varies = np.ptp(numbers, axis=1) > 0
    numbers -= numbers.mean(axis=1, keepdims=True)
    products = numbers @ numbers.T
    lengths = np.where(varies, np.sqrt(products.diagonal()), np.nan)
    matrix = (products / np.outer(lengths, lengths)).clip(-1, 1)
    np.fill_diagonal(matrix, lengths / lengths)
    return matrix


def _over_shared_rows(numbers: np.ndarray, are_ranks: bool, least: int) -> np.ndarray:
    """Pair by pair. pandas would do the same, in one call that Ctrl-C cannot stop."""
    present, (count, n_rows) = np.isfinite(numbers), numbers.shape
    values = np.where(present, np.ceil(numbers) if are_ranks else numbers, 0)
    matrix = np.empty((count, count))
    for first in counted_off(range(count), count, "columns"):
        for others in slices(first + 1, BLOCK_CELLS // n_rows):
            shared = present[others] & present[first]
            a, b = (_centred(values[at], shared, are_ranks) for at in (first, others))
            lengths = np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
            lengths[(lengths == 0) | (shared.sum(axis=1) < least)] = np.nan
            matrix[first, others] = matrix[others, first] = (a * b).sum(axis=1) / lengths
    return matrix.clip(-1, 1)


def _centred(values: np.ndarray, shared: np.ndarray, are_ranks: bool) -> np.ndarray:
    """For each pair, the values less their mean over its rows, and 0 in the other rows."""
    pairs = np.arange(len(shared))[:, None]
    if are_ranks:  # They are ranked anew, among these rows.
        places = values.astype(np.intp) + pairs * (shared.shape[1] + 1)
        counts = np.bincount(places.ravel(), shared.ravel())
        values = (counts.cumsum() - counts / 2)[places]
    # Starting from one of its own values keeps a constant exactly 0.
    values = np.broadcast_to(values, shared.shape)
    values = (values - values[pairs, shared.argmax(axis=1)[:, None]]) * shared
    means = values.sum(axis=1) / shared.sum(axis=1).clip(1)
    return values - means[:, None] * shared


def _ranks(numbers: np.ndarray) -> np.ndarray:
    """Ties share their mean rank. NumPy's sort makes this several times quicker than pandas."""
    _, which, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    return np.where(np.isnan(numbers), np.nan, (counts.cumsum() - (counts - 1) / 2)[which])
