"""Check that a forest was given the very rows it was fitted on, by what its leaves remember."""

from typing import Any

import numpy as np

from interp_lib.engines.out_of_bag import forest_input, leaves_of
from interp_lib.importance.labels import true_positions
from interp_lib.inputs.job import Job

# Each tree notices two swapped rows with a chance of about two in three.
TREES_CHECKED = 12
INSTEAD = "For any other rows, call permutation_importance(model, X, y)."


def rows_left_out(forest: Any, job: Job, y: np.ndarray) -> np.ndarray:
    """Which rows each tree did not draw (trees x rows), or an error if X or y is not the same."""
    draws, n_rows = forest.estimators_samples_, job.table.n_rows
    if not _could_be_drawn_from(forest, draws, n_rows):
        raise ValueError(
            f"oob_importance needs the training rows in their order, and the forest was not "
            f"fitted on {n_rows:,} rows. {INSTEAD}"
        )
    matrix, targets = forest_input(job), _as_leaf_targets(job, y)
    for which, drawn in enumerate(draws[:TREES_CHECKED]):
        tree = forest.estimators_[which]
        leaves = leaves_of(forest, which, matrix, drawn)
        if not _fills_the_leaves(tree.tree_, leaves, drawn):
            raise ValueError(
                "oob_importance needs the training rows in their order, but these rows do not "
                "fall in the leaves where the training rows fell. They are other rows, or in "
                "another order, or a step of the pipeline treats them differently while fitting. "
                f"{INSTEAD}"
            )
        weights = _weights_of_draws(forest, y, drawn)
        if not _gives_the_values(tree, leaves, targets[drawn], weights):
            raise ValueError(
                "oob_importance needs the training rows in their order. X matches them, but y is "
                f"not the y that the forest was fitted on. {INSTEAD}"
            )
    left_out = np.ones((len(draws), n_rows), dtype=bool)
    for of_tree, drawn in zip(left_out, draws, strict=True):
        of_tree[drawn] = False
    return left_out


def _could_be_drawn_from(forest: Any, draws: list[np.ndarray], n_rows: int) -> bool:
    reached = 1 + max(int(drawn.max()) for drawn in draws)
    for name in ("oob_prediction_", "oob_decision_function_"):
        if hasattr(forest, name):
            return len(getattr(forest, name)) == n_rows
    if forest.max_samples is None:
        return len(draws[0]) == n_rows
    chance_to_miss_the_rest = min(1, reached / n_rows) ** sum(map(len, draws))
    return reached <= n_rows and chance_to_miss_the_rest > 1e-12


def _as_leaf_targets(job: Job, y: np.ndarray) -> np.ndarray:
    """The columns whose means a leaf stores: the outputs, or an indicator of each class."""
    classes = job.model.classes
    if classes is None:
        return y.astype(float).reshape(len(y), -1)
    return true_positions(classes, y, all_known=True)[:, None] == np.arange(len(classes))


def _fills_the_leaves(nodes: Any, leaves: np.ndarray, drawn: np.ndarray) -> bool:
    leaf_of_row = np.full(drawn.max() + 1, nodes.node_count)
    leaf_of_row[drawn] = leaves
    counts = np.bincount(leaf_of_row, minlength=nodes.node_count)[: nodes.node_count]
    # No fewer, rather than as many: a tree does not count the rows of zero weight that it drew.
    return bool((counts >= nodes.n_node_samples)[nodes.children_left < 0].all())


def _weights_of_draws(forest: Any, y: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    from sklearn.utils.class_weight import compute_sample_weight

    if getattr(forest, "class_weight", None) == "balanced_subsample":
        return compute_sample_weight("balanced", y[drawn])
    return np.ones(len(drawn))


def _gives_the_values(tree: Any, leaves: np.ndarray, y: np.ndarray, weights: np.ndarray) -> bool:
    nodes = tree.tree_
    is_leaf, size = nodes.children_left < 0, nodes.node_count
    values = nodes.value.reshape(size, -1)[is_leaf]
    if values.shape[1] != y.shape[1]:
        return False
    if tree.monotonic_cst is not None:
        return True  # The constraints have moved the values away from y.
    slack = 1e-9 * np.abs(values).max()
    totals = np.bincount(leaves, weights, size)[is_leaf]
    knows_weights = np.allclose(totals, nodes.weighted_n_node_samples[is_leaf])
    if knows_weights and tree.criterion != "absolute_error":
        sums = np.column_stack([np.bincount(leaves, weights * column, size) for column in y.T])
        return bool((np.abs(sums[is_leaf] / totals[:, None] - values) <= slack).all())
    # A median, or a mean with weights that are gone, still lies among the leaf's own targets.
    low, high = np.full((2, size, y.shape[1]), np.nan)
    np.fmin.at(low, leaves, y)
    np.fmax.at(high, leaves, y)
    return bool(((low[is_leaf] - slack <= values) & (values <= high[is_leaf] + slack)).all())
