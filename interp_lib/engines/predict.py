"""The engine for any model: many overwritten rows to each call of its own predict."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.engines.base import Group, Shuffle, in_lists, length, positions, slices
from interp_lib.inputs.checks import check_result_size
from interp_lib.inputs.table import Columns, Table, distinct_rows
from interp_lib.models.model import Predictor
from interp_lib.models.row_check import takes_any_batch
from interp_lib.models.tables import takes_reused_batch
from interp_lib.progress import progress

# Large enough to hide the cost of a call, small enough for memory and for Ctrl-C.
BATCH_ROWS = 2**18
BATCH_CELLS = 2**22
# Copies of a table are stacked only as far as the processor's cache holds them.
STACKED_ROWS = 2**16
STACKED_CELLS = 2**19
# Past the cache, a few grid points to a call still repay the copying.
FEWEST_POINTS = 4


class PredictEngine:
    """A question raises ValueError if the model's answer for a row depends on the other rows."""

    name = "predict"

    def __init__(
        self, predictor: Predictor, n_jobs: int | None = None, reason: str | None = None
    ) -> None:
        from joblib import effective_n_jobs

        self.predictor, self.n_jobs, self.reason = predictor, n_jobs, reason
        self._is_serial = effective_n_jobs(n_jobs) == 1
        self._n_outputs = len(predictor.model.classes or ())  # as far as is known
        self._takes_any_batch = lru_cache(2)(partial(takes_any_batch, self._one))

    def averages(self, table: Table, grids: Sequence[Columns]) -> list[np.ndarray]:
        return self._averages(table, [_Settings(grid) for grid in grids])

    def averages_at_rows(self, table: Table, groups: Sequence[Group]) -> list[np.ndarray]:
        distinct = distinct_rows(table, groups)
        settings = [
            _Settings({name: table.column(name).take(first) for name in group}, crossed=False)
            for group, (first, _) in zip(groups, distinct, strict=True)
        ]
        means = self._averages(table, settings)
        return [mean[of_row] for mean, (_, of_row) in zip(means, distinct, strict=True)]

    def curves(self, table: Table, name: Hashable, values: pd.Series) -> np.ndarray:
        curves = np.empty(0)
        for _, rows, points, outputs in self._blocks(table, [_Settings({name: values})]):
            if curves.size == 0:
                shape = (table.n_rows, len(values), outputs.shape[-1])
                check_result_size(prod(shape))
                curves = np.empty(shape)
            curves[rows, points] = outputs
        return curves

    def outputs(self, table: Table, replaced: Columns) -> np.ndarray:
        batches = (
            table.native(rows, {name: new.iloc[rows] for name, new in replaced.items()})
            for rows in slices(table.n_rows, self._most_rows(table))
        )
        return np.concatenate(list(self._predict(batches, table.n_rows)))

    def shuffled(
        self, table: Table, shuffles: Iterable[Shuffle], count: int, counted: np.ndarray | None
    ) -> Iterator[np.ndarray]:
        if counted is not None:
            yield from self._tree_by_tree(table, shuffles, count, counted)
            return
        maker = self._maker(table)
        batches = (
            maker.shuffled(rows, several)
            for several in in_lists(shuffles, maker.copies)
            for rows in maker.blocks
        )
        for parts in in_lists(self._predict(batches, count * table.n_rows), len(maker.blocks)):
            outputs = np.concatenate(parts)
            yield from outputs.reshape(table.n_rows, -1, outputs.shape[-1]).swapaxes(0, 1)

    def _tree_by_tree(
        self, table: Table, shuffles: Iterable[Shuffle], count: int, counted: np.ndarray
    ) -> Iterator[np.ndarray]:
        from interp_lib.models.bagging import mean_of_trees

        with progress(count * table.n_rows) as advance:
            for shuffle in shuffles:
                means = mean_of_trees(self.predictor.model, shuffled_table(table, shuffle), counted)
                yield self.predictor.select(means)
                advance(table.n_rows)

    def _averages(self, table: Table, settings: list["_Settings"]) -> list[np.ndarray]:
        shares = table.shares
        sums: dict[int, np.ndarray] = {}
        for which, rows, points, outputs in self._blocks(table, settings):
            if not sums:  # Only an answer shows how many outputs a regressor has.
                check_result_size(sum(prod(each.shape) for each in settings) * outputs.shape[-1])
            if which not in sums:
                sums[which] = np.zeros((prod(settings[which].shape), outputs.shape[-1]))
            # Unlike a matrix product, this sums every point alike, so a flat effect is flat.
            by_point = np.ascontiguousarray(np.moveaxis(outputs, 0, -1))
            sums[which][points] += np.einsum("pkr,r->pk", by_point, shares[rows])
        return [sums[which].reshape(*points.shape, -1) for which, points in enumerate(settings)]

    def _blocks(
        self, table: Table, settings: list["_Settings"]
    ) -> Iterator[tuple[int, slice, slice, np.ndarray]]:
        """Which setting, which rows, which points, and their outputs as (rows, points, outputs)."""
        maker, sizes = self._maker(table), [prod(setting.shape) for setting in settings]

        def plan() -> Iterator[tuple[int, slice, slice]]:
            for which, size in enumerate(sizes):
                for points in slices(size, maker.most_points):
                    for rows in maker.blocks:
                        yield which, rows, points

        batches = (
            maker.stacked(rows, length(points), settings[which].repeated(points, length(rows)))
            for which, rows, points in plan()
        )
        answers = self._predict(batches, table.n_rows * sum(sizes))
        for (which, rows, points), outputs in zip(plan(), answers, strict=True):
            yield which, rows, points, outputs.reshape(length(rows), length(points), -1)

    def _most_rows(self, table: Table) -> int:
        if self.predictor.model.runs_user_code and not self._takes_any_batch(table):
            return table.n_rows
        return max(1, min(BATCH_ROWS, BATCH_CELLS // max(len(table.features), self._n_outputs)))

    def _maker(self, table: Table) -> "_BatchMaker":
        most = self._most_rows(table)
        reuses = self._is_serial and takes_reused_batch(self.predictor.model, table)
        return _BatchMaker(table, most, reuses and table.n_rows <= most)

    def _predict(self, batches: Iterator[Any], n_rows: int) -> Iterator[np.ndarray]:
        with progress(n_rows) as advance:
            for outputs in self._answers(batches):
                advance(len(outputs))
                yield outputs

    def _one(self, batch: Any) -> np.ndarray:
        outputs = np.concatenate(list(self._answers([batch])))
        self._n_outputs = max(self._n_outputs, outputs.shape[1])
        return outputs

    def _answers(self, batches: Iterable[Any]) -> Iterator[np.ndarray]:
        from joblib import Parallel, delayed

        if self._is_serial:
            return map(self.predictor.outputs, batches)
        # Threads spare a copy of the model for each batch. A chosen backend, such as Dask, wins.
        parallel = Parallel(self.n_jobs, prefer="threads", return_as="generator", batch_size=1)
        return parallel(delayed(self.predictor.outputs)(batch) for batch in batches)


def shuffled_table(table: Table, shuffle: Shuffle) -> Any:
    """The whole table as the model takes it, under one shuffle."""
    names, order = shuffle
    return table.native(None, {name: table.column(name).take(order) for name in names})


@dataclass(frozen=True)
class _Settings:
    """The settings to try: every crossing of the columns' values, or the values row by row."""

    columns: Columns
    crossed: bool = True

    @property
    def shape(self) -> tuple[int, ...]:
        sizes = tuple(len(values) for values in self.columns.values())
        return sizes if self.crossed else sizes[:1]

    def repeated(self, points: slice, times: int) -> Columns:
        picks = np.unravel_index(positions(points), self.shape)
        picks *= 1 if self.crossed else len(self.columns)
        return {
            name: _taken(values, pick, times)
            for (name, values), pick in zip(self.columns.items(), picks, strict=True)
        }


class _BatchMaker:
    """Stacks copies of a table's rows, up to `most_rows` in a batch.

    A row's copies stand together: they take like paths through a tree, which the processor's
    branch predictor rewards.
    """

    def __init__(self, table: Table, most_rows: int, reuses: bool) -> None:
        self.table, self.blocks = table, slices(table.n_rows, most_rows)
        stacked = min(most_rows, STACKED_ROWS, STACKED_CELLS // len(table.features))
        self.copies = max(1, stacked // table.n_rows)
        fewest = 1 if reuses else min(FEWEST_POINTS, most_rows // table.n_rows)
        self.most_points = max(self.copies, fewest)
        self._reusable = lru_cache(2)(partial(_ReusableBatch, table)) if reuses else None

    def stacked(self, rows: slice, copies: int, replaced: Columns) -> Any:
        if self._reusable is not None:
            return self._reusable(copies).batch(replaced)
        return self.table.native(rows if copies == 1 else positions(rows).repeat(copies), replaced)

    def shuffled(self, rows: slice, shuffles: list[Shuffle]) -> Any:
        replaced, own = {}, positions(rows)
        for name in dict.fromkeys(name for names, _ in shuffles for name in names):
            donors = [order[rows] if name in moved else own for moved, order in shuffles]
            replaced[name] = _taken(self.table.column(name), np.column_stack(donors).ravel())
        return self.stacked(rows, len(shuffles), replaced)


class _ReusableBatch:
    """One batch, overwritten again and again, for models that predict as fast as a table is copied.

    It has each row `copies` times, and is valid until the next one is made.
    """

    def __init__(self, table: Table, copies: int) -> None:
        self.table, self.copies = table, copies
        self.places = {name: place for place, name in enumerate(table.features)}
        self.numbers = np.empty((len(self.places), table.n_rows * copies))
        self.changed = set(self.places)
        names = getattr(table.native(slice(0, 1)), "columns", None)
        rows = self.numbers.T
        self._batch = rows if names is None else pd.DataFrame(rows, columns=names, copy=False)

    def batch(self, replaced: Columns) -> Any:
        for name in self.changed - replaced.keys():
            own = self.table.column(name).to_numpy()
            self.numbers[self.places[name]] = own if self.copies == 1 else own.repeat(self.copies)
        self.changed = self.places.keys() & replaced.keys()
        for name in self.changed:
            self.numbers[self.places[name]] = replaced[name].to_numpy()
        return self._batch


def _taken(values: pd.Series, picks: np.ndarray, times: int = 1) -> pd.Series:
    """`values.take(np.tile(picks, times))`, at a fraction of the cost."""
    if isinstance(values.dtype, np.dtype):
        array = values.to_numpy().take(picks)
        array = array.repeat(times) if len(picks) == 1 else np.tile(array, times)
    else:
        array = values.array.take(np.tile(picks, times))
    return pd.Series(array, dtype=values.dtype, name=values.name, copy=False)
