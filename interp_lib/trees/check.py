"""Compare what was read with the model's own output.

A new release of a tree library can then make us slow, but not wrong.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Fill, Lookup, line_of
from interp_lib.inputs.table import Columns, Table, as_table
from interp_lib.inputs.values import as_numbers
from interp_lib.models.model import Predictor
from interp_lib.trees.ensemble import UnsupportedTrees
from interp_lib.trees.tree_model import EncodedTable, TreeModel

N_UNCHANGED = 8
N_CHANGED = 16
N_OVERWRITTEN = 8  # columns that have only plain numbers to try; each costs a few pandas calls
ODD_NUMBERS = (np.nan, np.inf, -np.inf)


def check_trees(
    trees: TreeModel,
    predictor: Predictor,
    table: Table | None = None,
    values: Columns | None = None,
    margins_of: Callable[[EncodedTable], np.ndarray] | None = None,
) -> None:
    """Raise UnsupportedTrees unless the trees give the model's own outputs, in one small call.

    Some rows are the table's own, with one for each level and each missing or infinite value of
    each column. Others are overwritten, with the grid `values` too. With no table, rows are made
    from the thresholds and the levels that the model knows.
    """
    from joblib import parallel_config

    random = np.random.default_rng(0)
    table = table or as_table(_rows_at_thresholds(trees, random))
    sample, replaced = _telling_rows(trees, table, values or {}, random)
    encoded = EncodedTable(trees, sample).replacing(replaced)
    margins = (margins_of or _walked)(encoded)
    try:
        # A forest's thread pool would take longer to start than these rows take to predict.
        with parallel_config(backend="sequential"):
            expected = predictor.outputs(sample.native(replaced=replaced))
        found = predictor.from_margins(margins)
    except Exception as error:  # whatever the model's library raises
        raise UnsupportedTrees(
            f"The trees could not be compared with the model's own output: {error}"
        ) from error
    size = np.abs([*margins, trees.ensemble.bias]).max(axis=0)
    check_agreement(trees, predictor, found, expected, size)


def check_agreement(
    trees: TreeModel,
    predictor: Predictor,
    found: np.ndarray,
    expected: np.ndarray,
    size: np.ndarray,
) -> None:
    """The model may round each addition of a tree, to margins of about this `size`."""
    model, ensemble = predictor.model, trees.ensemble
    if found.shape != expected.shape:
        raise UnsupportedTrees(
            f"The trees give {found.shape[1]} output(s), but the model gives {expected.shape[1]}."
        )
    if model.link != "identity" or model.scale == "probability" or len(size) != found.shape[1]:
        size = np.array([max(size.max(), 1)])
    allowed = np.maximum(model.rounding(size[None], ensemble.n_trees + 400), 1e-9 * size)
    slopes = {"exp": np.abs(found), "signed_square": 2 * size}
    slope = 1 if predictor.is_margin else slopes.get(model.link or "", model.link_scale)
    gaps = np.abs(found - expected)
    if not (gaps <= allowed * slope).all():
        raise UnsupportedTrees(
            f"The trees as read differ from the model's own output by {gaps.max():.3g}, so this "
            f"{model.name} has a setting or a version that is not understood. Methods with an "
            'engine still work with engine="predict".'
        )


def _walked(table: EncodedTable) -> np.ndarray:
    return np.concatenate([table.trees.ensemble.margin(block) for block in table.blocks()])


def _telling_rows(
    trees: TreeModel, table: Table, grids: Columns, random: np.random.Generator
) -> tuple[Table, Columns]:
    """Some of the table's rows, and new values for some of their columns."""
    places = {name: at for at, name in enumerate(table.features)}
    rare = {name: _rare(trees, at, table.column(name)) for name, at in places.items()}
    kept = np.unique(np.concatenate([table.spread_rows(N_UNCHANGED), *rare.values()]))
    new = {}  # Where each grid has a rare value that the table lacks.
    for name in filter(grids.__contains__, places):
        if len(at := _rare(trees, places[name], grids[name])):
            new[name] = at[~grids[name].iloc[at].isin(table.column(name).iloc[rare[name]])]
    n_changed = N_CHANGED + max(map(len, new.values()), default=0)
    sample = table.take(np.append(kept, random.integers(table.n_rows, size=n_changed)))
    order = sorted(random.permutation(len(places)), key=lambda at: table.features[at] not in grids)
    replaced = {}
    for name in dict.fromkeys([*(table.features[at] for at in order[:N_OVERWRITTEN]), *new]):
        pool = _pool(sample.column(name), grids.get(name))
        first = sample.n_rows if name in grids else 0
        picks = random.integers(first, len(pool), size=sample.n_rows)
        picks[: len(kept)] = np.arange(len(kept))
        rows, required = len(kept) + random.permutation(n_changed), new.get(name, kept[:0])
        picks[rows[: len(required)]] = first + required
        picked = pool.take(picks)
        for which, value in enumerate(_odd_values(trees, places[name], pool)):
            picked[rows[::-1][2 * which : 2 * which + 2]] = value
        replaced[name] = pd.Series(picked, dtype=pool.dtype, copy=False)
    return sample, replaced


def _rare(trees: TreeModel, position: int, column: pd.Series) -> np.ndarray:
    """Where each level, and each kind of missing or infinite value, first occurs."""
    if any(map(trees.reads_levels, trees.made_from(position))):
        return np.flatnonzero(~column.duplicated())
    if column.dtype.kind != "f":
        return np.flatnonzero(column.isna())[:1]
    numbers = column.to_numpy() if isinstance(column.dtype, np.dtype) else as_numbers(column)
    odd = np.flatnonzero(~np.isfinite(numbers))
    return odd[np.unique(numbers[odd], return_index=True)[1]] if len(odd) else odd


def _pool(column: pd.Series, grid: pd.Series | None) -> Any:
    """The column's values and then the grid's, in its dtype, which may be wider."""
    parts = [column] if grid is None else [column, grid]
    if all(isinstance(part.dtype, np.dtype) for part in parts):
        return np.concatenate([part.to_numpy() for part in parts])
    return pd.concat([part.astype(parts[-1].dtype) for part in parts], ignore_index=True).array


def _odd_values(trees: TreeModel, position: int, pool: Any) -> list[float]:
    """Those of NaN and infinity that keep the column's dtype, and draw no error or warning."""
    lookups = (trees.traced.columns[j].first(Lookup) for j in trees.made_from(position))
    if any(lookup and not pd.isna(lookup.levels[-1]) for lookup in lookups):
        return []
    if not isinstance(pool, np.ndarray):
        return [np.nan] if trees.takes(position, pool.take([-1], allow_fill=True)) else []
    odd = ODD_NUMBERS if pool.dtype.kind == "f" else ()
    return [value for value in odd if trees.takes(position, np.array([value]))]


def _rows_at_thresholds(trees: TreeModel, random: np.random.Generator) -> Any:
    sources = trees.traced.sources
    pools = [_telling_values(trees, at, random) for at in range(len(sources))]
    count = max(N_CHANGED, *map(len, pools))
    drawn = [pool.take(np.resize(random.permutation(len(pool)), count)) for pool in pools]
    frame = pd.concat([column.reset_index(drop=True) for column in drawn], axis=1, keys=sources)
    has_categories = any(isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes)
    return frame if has_categories or isinstance(sources[0], str) else frame.to_numpy()


def _telling_values(trees: TreeModel, source: int, random: np.random.Generator) -> pd.Series:
    """Values of one user's column: its known levels, or on and beside its thresholds."""
    made = trees.made_from(source)
    users = [trees.traced.columns[j] for j in made]
    users += [column for column in trees.traced.checks if column.source == source]
    if lookup := next(filter(None, (column.first(Lookup) for column in users)), None):
        # Objects stay objects: an encoder that saw them at fit fails on numbers.
        return pd.Series(lookup.levels, dtype=lookup.levels.dtype)
    for fill in (column.first(Fill) for column in users):
        if fill and isinstance(fill.value, str):
            return pd.Series([fill.value], dtype=object)
    if not made:
        return pd.Series([0.0])
    feature = trees.features[made[0]]
    if feature.hashed:
        return pd.Series(["0", "1", "2"], dtype=object)
    if feature.levels:
        levels = pd.Series(feature.levels, dtype=float if feature.key else object)
        is_category = feature.is_pandas_category
        return levels.astype(pd.CategoricalDtype(feature.levels)) if is_category else levels
    at = trees.ensemble.threshold[trees.ensemble.feature == made[0]]
    at = random.choice(np.append(at[np.abs(at) < 1e38], 0.0), N_CHANGED)
    at = np.where(random.random(N_CHANGED) < 0.5, at, np.nextafter(at, np.inf))
    slope, offset = line_of(users[0].steps)
    return pd.Series((at - offset) / slope)
