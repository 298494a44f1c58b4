"""The engine for any model: many overwritten rows to each call of its own predict."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.engines.base import Shuffle
from interp_lib.engines.batches import in_lists, length, positions, slices
from interp_lib.engines.workbench import Workbench, suits_workbench
from interp_lib.inputs.checks import check_result_size
from interp_lib.inputs.job import Job
from interp_lib.inputs.table import Columns, distinct_rows
from interp_lib.progress import progress

# Large enough to hide the cost of a call, small enough for memory and for Ctrl-C.
BATCH_ROWS = 2**18
BATCH_CELLS = 2**22
# Copies of a table are stacked only as far as the processor's cache holds them.
STACKED_ROWS = 2**16
STACKED_CELLS = 2**19
# Past the cache, a few grid points to a call still repay the copying.
FEWEST_POINTS = 4


@dataclass(frozen=True)
class _Points:
    """The settings to try: every crossing of the columns' values, or the values row by row."""

    columns: Columns
    crossed: bool = True

    @property
    def shape(self) -> tuple[int, ...]:
        sizes = tuple(len(values) for values in self.columns.values())
        return sizes if self.crossed else sizes[:1]

    def repeated(self, points: np.ndarray, times: int) -> Columns:
        picks = np.unravel_index(points, self.shape) * (1 if self.crossed else len(self.columns))
        return {
            name: _taken(values, pick, times)
            for (name, values), pick in zip(self.columns.items(), picks, strict=True)
        }


class PredictEngine:
    name = "predict"

    def __init__(self, job: Job, n_jobs: int | None = None) -> None:
        from joblib import effective_n_jobs

        self.job, self.table, self.n_jobs = job, job.table, n_jobs
        self.batch_rows = max(1, min(BATCH_ROWS, BATCH_CELLS // len(job.table.features)))
        stacked = min(self.batch_rows, STACKED_ROWS, STACKED_CELLS // len(job.table.features))
        self.copies = max(1, stacked // job.table.n_rows)
        self._is_serial = effective_n_jobs(n_jobs) == 1
        fits_one_batch = job.table.n_rows <= self.batch_rows
        self._reuses = self._is_serial and fits_one_batch and suits_workbench(job)
        self._workbench = lru_cache(2)(partial(Workbench, job.table))

    def averages(self, grids: Sequence[Columns]) -> list[np.ndarray]:
        return self._averages([_Points(grid) for grid in grids])

    def averages_at_rows(self, groups: Sequence[Sequence[Hashable]]) -> list[np.ndarray]:
        distinct = distinct_rows(self.table, groups)
        settings = [
            _Points({name: self.table.column(name).take(first) for name in group}, crossed=False)
            for group, (first, _) in zip(groups, distinct, strict=True)
        ]
        means = self._averages(settings)
        return [mean[of_row] for mean, (_, of_row) in zip(means, distinct, strict=True)]

    def curves(self, name: Hashable, values: pd.Series) -> np.ndarray:
        curves = np.empty(0)
        for _, rows, points, outputs in self._blocks([_Points({name: values})]):
            if curves.size == 0:
                shape = (self.table.n_rows, len(values), outputs.shape[-1])
                check_result_size(prod(shape))
                curves = np.empty(shape)
            curves[rows, points] = outputs
        return curves

    def outputs(self, replaced: Columns) -> np.ndarray:
        batches = (
            self.table.native(rows, {name: new.iloc[rows] for name, new in replaced.items()})
            for rows in slices(self.table.n_rows, self.batch_rows)
        )
        return np.concatenate(list(self._predict(batches, self.table.n_rows)))

    def shuffled(self, shuffles: Iterable[Shuffle], count: int) -> Iterator[np.ndarray]:
        n_rows = self.table.n_rows
        blocks = slices(n_rows, self.batch_rows)
        batches = (
            self._shuffled_batch(several, block)
            for several in in_lists(shuffles, self.copies)
            for block in blocks
        )
        for parts in in_lists(self._predict(batches, count * n_rows), len(blocks)):
            outputs = np.concatenate(parts)
            yield from outputs.reshape(n_rows, -1, outputs.shape[-1]).swapaxes(0, 1)

    def _shuffled_batch(self, shuffles: list[Shuffle], rows: slice) -> Any:
        replaced = {}
        for name in dict.fromkeys(name for names, _ in shuffles for name in names):
            donors = [
                order[rows] if name in names else positions(rows) for names, order in shuffles
            ]
            replaced[name] = _taken(self.table.column(name), np.column_stack(donors).ravel())
        return self._batch(rows, len(shuffles), replaced)

    def _averages(self, settings: list[_Points]) -> list[np.ndarray]:
        shares = self.job.shares
        sums: dict[int, np.ndarray] = {}
        for which, rows, points, outputs in self._blocks(settings):
            if which not in sums:
                sums[which] = np.zeros((prod(settings[which].shape), outputs.shape[-1]))
            # Unlike a matrix product, this sums every point alike, so a flat effect is flat.
            by_point = np.ascontiguousarray(np.moveaxis(outputs, 0, -1))
            sums[which][points] += np.einsum("pkr,r->pk", by_point, shares[rows])
        return [sums[which].reshape(*points.shape, -1) for which, points in enumerate(settings)]

    def _blocks(self, settings: list[_Points]) -> Iterator[tuple[int, slice, slice, np.ndarray]]:
        """Outputs as (rows, points, outputs) blocks.

        A row's copies stand together in a batch: they take like paths through a tree, which the
        processor's branch predictor rewards.
        """
        n_rows, sizes = self.table.n_rows, [prod(setting.shape) for setting in settings]
        fewest = 1 if self._reuses else min(FEWEST_POINTS, self.batch_rows // n_rows)

        def plan() -> Iterator[tuple[int, slice, slice]]:
            for which, size in enumerate(sizes):
                for points in slices(size, max(self.copies, fewest)):
                    for rows in slices(n_rows, self.batch_rows):
                        yield which, rows, points

        batches = (
            self._batch(
                rows,
                length(points),
                settings[which].repeated(positions(points), length(rows)),
            )
            for which, rows, points in plan()
        )
        answers = self._predict(batches, n_rows * sum(sizes))
        for (which, rows, points), outputs in zip(plan(), answers, strict=True):
            yield which, rows, points, outputs.reshape(length(rows), length(points), -1)

    def _batch(self, rows: slice, copies: int, replaced: Columns) -> Any:
        if self._reuses:
            return self._workbench(copies).batch(replaced)
        return self.table.native(rows if copies == 1 else positions(rows).repeat(copies), replaced)

    def _predict(self, batches: Iterator[Any], n_rows: int) -> Iterator[np.ndarray]:
        answers = map(self.job.model.outputs, batches) if self._is_serial else self._spread(batches)
        with progress(n_rows) as bar:
            for outputs in answers:
                bar.update(len(outputs))
                yield outputs

    def _spread(self, batches: Iterator[Any]) -> Iterator[np.ndarray]:
        from joblib import Parallel, delayed

        # Threads spare a copy of the model for each batch; a chosen backend, such as Dask, wins.
        parallel = Parallel(self.n_jobs, prefer="threads", return_as="generator", batch_size=1)
        return parallel(delayed(self.job.model.outputs)(batch) for batch in batches)


def _taken(values: pd.Series, picks: np.ndarray, times: int = 1) -> pd.Series:
    """`values.take(np.tile(picks, times))`, at a fraction of the cost."""
    if isinstance(values.dtype, np.dtype):
        array = values.to_numpy().take(picks)
        array = array.repeat(times) if len(picks) == 1 else np.tile(array, times)
    else:
        array = values.array.take(np.tile(picks, times))
    return pd.Series(array, dtype=values.dtype, name=values.name, copy=False)
