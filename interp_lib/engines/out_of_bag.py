"""Predict each training row of a bagged forest from the trees that never saw it."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from interp_lib.engines.base import Shuffle
from interp_lib.engines.choice import trees_if_quicker
from interp_lib.inputs.job import Job
from interp_lib.inputs.table import Columns
from interp_lib.inputs.wrappers import unwrap
from interp_lib.progress import progress


class OutOfBagEngine:
    """`left_out` (trees x rows) says which rows each tree did not draw.

    Outputs are a regressor's predictions, or the probabilities of all classes. They are 0 for a
    row that every tree drew.
    """

    def __init__(self, job: Job, left_out: np.ndarray, passes: int) -> None:
        self.job, self.left_out = job, left_out
        self.forest = unwrap(job.model.estimator)[1]
        self.trees = trees_if_quicker(job, "shuffled", round(passes * left_out.mean()))
        self.name = "trees" if self.trees else "predict"

    def shuffled(self, shuffles: Iterable[Shuffle], count: int) -> Iterator[np.ndarray]:
        if self.trees:
            return self.trees.shuffled(shuffles, count, counted=self.left_out)
        return self._tree_by_tree(shuffles, count)

    def _tree_by_tree(self, shuffles: Iterable[Shuffle], count: int) -> Iterator[np.ndarray]:
        table = self.job.table
        votes = self.left_out.sum(axis=0).clip(min=1)[:, None]
        with progress(count * table.n_rows) as bar:
            for names, order in shuffles:
                replaced = {name: table.column(name).take(order) for name in names}
                yield self._sums(forest_input(self.job, replaced)) / votes
                bar.update(table.n_rows)

    def _sums(self, matrix: Any) -> np.ndarray:
        sums = np.zeros((self.job.table.n_rows, self.forest.estimators_[0].tree_.value[0].size))
        for which, left_out in enumerate(self.left_out):
            tree, rows = self.forest.estimators_[which], np.flatnonzero(left_out)
            leaves = leaves_of(self.forest, which, matrix, rows)
            values = tree.tree_.value.reshape(-1, sums.shape[1])
            sums[rows] = sums.take(rows, axis=0) + values.take(leaves, axis=0)
        return sums


def forest_input(job: Job, replaced: Columns | None = None) -> Any:
    """What `leaves_of` needs: the table past the pipeline's steps, in float32."""
    from sklearn.utils import check_array

    batch = job.table.native(None, replaced)
    for step in job.model.steps:
        batch = step.transform(batch)
    forest = unwrap(job.model.estimator)[1]
    if _has_categories(forest):
        # Only the forest knows its codes, so it finds the leaves of every row in every tree.
        return forest.apply(batch)
    return check_array(
        batch, accept_sparse="csr", dtype=np.float32, order="C", ensure_all_finite="allow-nan"
    )


def leaves_of(forest: Any, which: int, matrix: Any, rows: np.ndarray) -> np.ndarray:
    """The leaf of one tree that each of these rows reaches."""
    if _has_categories(forest):
        return matrix[rows, which]
    part = matrix.take(rows, axis=0) if isinstance(matrix, np.ndarray) else matrix[rows]
    if hasattr(forest, "estimators_features_"):
        part = part[:, forest.estimators_features_[which]]
    return forest.estimators_[which].apply(part, check_input=False)


def _has_categories(forest: Any) -> bool:
    return getattr(forest, "is_categorical_", None) is not None
