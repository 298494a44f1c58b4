"""The values that a feature is set to, with a summary of the data around them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from interp_lib.inputs.checks import check_count, check_grid_size, listed
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import Kind, as_numbers, kind_of, levels_of, like

GridOption = int | Mapping[Any, Any] | None

DEFAULT_POINTS = {1: 50, 2: 25, 3: 15}
# Beyond this a column is an identifier or free text, and only its commonest values are tried.
MAX_LEVELS = 1000
NOWHERE = -1
CENTRAL_RANGE = (0.05, 0.95)
SPIKE_SHARE = 0.5
OUTLIER_SHARE = 0.01
HISTOGRAM_BINS = 40


@dataclass(frozen=True)
class Axis:
    """One feature's grid. A "missing" point of ours comes last."""

    name: Hashable
    kind: Kind
    values: pd.Series  # in the column's dtype
    share: np.ndarray  # of the rows, nearest to each value
    discrete: bool  # the column has no values between these
    histogram: tuple[np.ndarray, np.ndarray] | None = None  # edges, and the share in each bin
    fingerprint: str = ""  # alike for any grids over the same rows

    @property
    def missing(self) -> np.ndarray:
        return self.values.isna().to_numpy()

    @property
    def numbers(self) -> np.ndarray:
        """Where the values lie on a line: dates as days since 1970, categories by position."""
        if self.kind == "category":
            return np.where(self.missing, np.nan, np.arange(len(self.values)))
        return as_numbers(self.values)

    @property
    def array(self) -> Any:
        is_plain = isinstance(self.values.dtype, np.dtype)
        return self.values.to_numpy() if is_plain else self.values.array

    def take(self, points: np.ndarray) -> "Axis":
        values = self.values.iloc[points].reset_index(drop=True)
        return replace(self, values=values, share=self.share[points])

    def nearest(self, column: pd.Series) -> np.ndarray:
        """For each row, the position of the value that it is near, or NOWHERE."""
        if self.kind == "category":
            positions = _level_positions(column, self.values)
        else:
            numbers = as_numbers(column)
            owners, edges = _cells(self.numbers)
            inside = (numbers >= edges[0]) & (numbers <= edges[-1])
            cells = np.searchsorted(edges[1:-1], numbers, side="right")
            positions = np.where(inside, np.append(owners, NOWHERE)[cells], NOWHERE)
        missing_point = self.missing.argmax() if self.missing.any() else NOWHERE
        return np.where(column.isna(), missing_point, positions)


@dataclass(frozen=True)
class Distribution:
    """Where a column's numbers lie: the distinct finite values, rising, each with its weight.

    Everything derives from these two, so a weight acts exactly like repeating the row.
    """

    values: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, numbers: np.ndarray, weights: np.ndarray | None = None) -> "Distribution":
        if weights is None:
            values, counts = np.unique(numbers, return_counts=True)
        else:
            values, positions = np.unique(numbers, return_inverse=True)
            counts = np.bincount(positions, weights)
        keep = np.isfinite(values) & (counts > 0)
        return cls(values, counts) if keep.all() else cls(values[keep], counts[keep])

    def quantiles(self, levels: np.ndarray | tuple[float, ...]) -> np.ndarray:
        """The smallest values with at least these shares of the weight at or below them."""
        running = np.cumsum(self.weights)
        # The margin keeps rounding in the sums from moving a quantile that falls on a step.
        wanted = np.asarray(levels) * running[-1] * (1 - 1e-12)
        return self.values[np.searchsorted(running, wanted)]

    def weight_between(self, edges: np.ndarray) -> np.ndarray:
        """The weight in each interval. The last includes its upper edge."""
        cuts = np.searchsorted(self.values, edges)
        cuts[-1] = np.searchsorted(self.values, edges[-1], side="right")
        return np.diff(np.append(0, np.cumsum(self.weights))[cuts])

    def histogram(self, low: float, high: float, total: float) -> tuple[np.ndarray, np.ndarray]:
        """The edges of equal bins, and the share of `total` in each."""
        edges = np.linspace(low, high, HISTOGRAM_BINS + 1)
        weights = self.weights * (self.values != 0)
        if high - low > 5 and weights[self.values % 1 == 0].sum() > 0.8 * weights.sum():
            # Bins that hold unequal counts of whole numbers would look like a comb.
            width = max(1, round((high - low) / HISTOGRAM_BINS))
            edges = np.arange(np.ceil(low) - 0.5, high + width, width)
        return edges, self.weight_between(edges) / total

    def covering_points(self, count: int) -> np.ndarray:
        """At most `count` rising points over the bulk of the values."""
        if len(self.values) <= 2:
            return self.values
        heaviest = self.weights.argmax()
        if self.weights[heaviest] > SPIKE_SHARE * self.weights.sum():
            rest = Distribution(np.delete(self.values, heaviest), np.delete(self.weights, heaviest))
            return np.union1d(rest._spread_points(count - 1), self.values[heaviest])
        return self._spread_points(count)

    def _spread_points(self, count: int) -> np.ndarray:
        low, high = self.quantiles(CENTRAL_RANGE)
        is_common = self.weights > OUTLIER_SHARE * (1 + 1e-9) * self.weights.sum()
        if len(self.values) <= count:
            return self.values[is_common | ((low <= self.values) & (self.values <= high))]
        if count < 2 or low == high:
            return np.unique(self.quantiles(np.linspace(0, 1, count + 2)[1:-1]))
        even = np.linspace(low, high, count)
        crowded = max(1 / 3, 4 / count) * self.weights.sum()
        if self.weight_between(even).max() <= crowded:
            return even
        # A long tail crowds most rows into one step, so half the points follow the rows.
        by_rank = np.unique(self.quantiles(np.linspace(*CENTRAL_RANGE, count // 2 + 2)[1:-1]))
        return np.union1d(np.linspace(low, high, count - len(by_rank)), by_rank)


def make_axes(
    table: Table, names: Sequence[Hashable], grid: GridOption, *, joint: bool
) -> list[Axis]:
    """An axis for each name. Joint axes are crossed, so they get fewer points by default."""
    for crossed in [names] if joint else [[name] for name in names]:
        _check_requested_size(table, crossed, grid)
    count = DEFAULT_POINTS[len(names) if joint else 1]
    options = {}
    if isinstance(grid, Mapping):
        options = {table.find(name): option for name, option in grid.items()}
        if idle := [name for name in options if name not in names]:
            raise ValueError(
                f"grid has {listed(idle)}, but only {listed(names)} is varied. Leave it out, vary "
                "it too, or hold it at one value with partial_dependence(..., fixed=)."
            )
    elif is_list_like(grid):
        raise TypeError(
            f"grid must be a count or a mapping. For values, pass grid={{{names[0]!r}: values}}."
        )
    elif grid is not None:
        count = check_count("grid", grid, least=2)
    axes = [_make_axis(table, name, options.get(name), count) for name in names]
    if joint:
        check_grid_size(prod(len(axis.values) for axis in axes))
    return axes


def _check_requested_size(table: Table, names: Sequence[Hashable], grid: GridOption) -> None:
    """Refuse a huge request from its counts alone, before any value is worked out."""
    options: Mapping[Any, Any] = grid if isinstance(grid, Mapping) else dict.fromkeys(names, grid)
    sizes = []
    for name, option in options.items():
        if table.find(name) not in names:
            continue
        if is_list_like(option):
            sizes.append(len(option))
        elif isinstance(option, int | np.integer):
            is_category = table.kind(table.find(name)) == "category"
            sizes.append(1 if is_category else int(option))
    check_grid_size(prod(sizes))


def rows_near(table: Table, held: Mapping[Hashable, pd.Series]) -> np.ndarray:
    """Which rows have each of these levels, or numbers within a tenth of the central range."""
    near = np.ones(table.n_rows, dtype=bool)
    for name, value in held.items():
        column = table.column(name)
        if table.kind(name) == "category" or value.isna().all() or column.isna().all():
            near &= (column.isna() if value.isna().all() else column.isin(value)).to_numpy(bool)
        else:
            numbers = as_numbers(column)
            reach = np.ptp(np.nanquantile(numbers, CENTRAL_RANGE, method="nearest")) / 10
            near &= np.abs(numbers - as_numbers(value)) <= reach
    return near


def joint_share(table: Table, axes: Sequence[Axis], rows: np.ndarray | None = None) -> np.ndarray:
    """The share of rows in each cell of the crossed axes. `rows` marks the only ones to count."""
    if len(axes) == 1 and rows is None:
        return axes[0].share
    shape = tuple(len(axis.values) for axis in axes)
    positions = np.array([axis.nearest(table.column(axis.name)) for axis in axes])
    inside = (positions != NOWHERE).all(axis=0) & (True if rows is None else rows)
    cells = np.ravel_multi_index(tuple(positions[:, inside]), shape)
    return np.bincount(cells, table.shares[inside], prod(shape)).astype(float).reshape(shape)


def _make_axis(table: Table, name: Hashable, option: Any, count: int) -> Axis:
    column = table.column(name)
    given = None
    if is_list_like(option):
        if np.ndim(option) != 1 or len(option) == 0:
            raise ValueError(f"grid[{name!r}] must be a count or a flat list of values, not empty.")
        given = like(column, option)
    elif option is not None:
        count = check_count(f"grid[{name!r}]", option, least=2)
    if table.kind(name) == "category":
        return _category_axis(table, column, given, count, MAX_LEVELS if option is None else count)
    return _numeric_axis(table, column, given, count)


def _category_axis(
    table: Table, column: pd.Series, values: pd.Series | None, count: int, most: int
) -> Axis:
    codes, levels = levels_of(column)
    weights = np.bincount(codes + 1, table.weights, len(levels) + 1)
    if values is None:
        kept = np.flatnonzero(weights[1:])
        if len(kept) > most:
            kept = np.sort(np.argsort(-weights[1:], kind="stable")[: min(count, most)])
        values = _with_missing(levels.take(kept), column, weights[0])
    positions = _level_positions(values, levels)
    known = (positions != NOWHERE) | values.isna().to_numpy()
    share = np.where(known, weights[positions + 1], 0) / weights.sum()
    return Axis(column.name, "category", values, share, discrete=True)


def _numeric_axis(table: Table, column: pd.Series, values: pd.Series | None, count: int) -> Axis:
    kind, numbers = kind_of(column), as_numbers(column)
    data = Distribution.of(numbers, table.weights)
    is_missing = np.isnan(numbers)
    missing = is_missing.sum() if table.weights is None else table.weights[is_missing].sum()
    total = len(numbers) if table.weights is None else table.weights.sum()
    if values is None:
        values = _with_missing(_covering_values(column, numbers, data, count), column, missing)
    points = as_numbers(values)
    owners, edges = _cells(points)
    share = np.where(np.isnan(points), missing / total, 0.0)
    if len(owners) == 0:
        return Axis(column.name, kind, values, share, discrete=True)
    share[owners] = data.weight_between(edges) / total
    histogram = data.histogram(points[owners[0]], points[owners[-1]], total)
    between = data.values[(points[owners[0]] <= data.values) & (data.values <= points[owners[-1]])]
    discrete = 0 < len(between) <= len(points) and bool(np.isin(between, points).all())
    fingerprint = f"{len(data.values)} {data.values @ data.weights / total:.9g}"
    return Axis(column.name, kind, values, share, discrete, histogram, fingerprint)


def _covering_values(
    column: pd.Series, numbers: np.ndarray, data: Distribution, count: int
) -> pd.Series:
    kind, points = kind_of(column), data.covering_points(count)
    if kind != "float" or pd.api.types.is_object_dtype(column):
        # Values from the column keep their zone and type, and a whole number may be a code.
        points = np.round(points) if kind == "integer" else points
        observed = np.unique(data.values[np.searchsorted(data.values, points)])
        order = np.argsort(numbers)
        return column.take(order[np.searchsorted(numbers[order], observed)])
    return pd.Series(points, name=column.name).astype(column.dtype).drop_duplicates()


def _with_missing(values: pd.Series, column: pd.Series, missing_weight: float) -> pd.Series:
    if missing_weight > 0:
        # The column's own marker, since None and NaN are not the same to every model.
        marker = column.iloc[[column.isna().to_numpy().argmax()]]
        values = pd.concat([values, marker]) if len(values) else marker
    if len(values) == 0:
        raise ValueError(f"Column {column.name!r} has no finite values to make a grid from.")
    return values.reset_index(drop=True)


def _level_positions(values: pd.Series, levels: pd.Series) -> np.ndarray:
    codes, distinct = levels_of(values)
    lookup = {level: position for position, level in levels.dropna()[::-1].items()}
    return np.array([lookup.get(level, NOWHERE) for level in distinct] + [NOWHERE])[codes]


def _cells(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the finite points, rising, and the edges of the cell round each."""
    finite = np.flatnonzero(np.isfinite(points))
    rising, first = np.unique(points[finite], return_index=True)
    if len(rising) < 2:
        return finite[first], np.repeat(rising if len(rising) else np.nan, 2)
    middles = rising[:-1] + np.diff(rising) / 2
    edges = np.r_[2 * rising[0] - middles[0], middles, 2 * rising[-1] - middles[-1]]
    return finite[first], edges
