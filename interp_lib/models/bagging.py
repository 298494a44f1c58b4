"""scikit-learn's bagged forests: which rows each tree left out, and what it says of them."""

from typing import Any

import numpy as np
from sklearn.metrics import make_scorer
from sklearn.utils import check_array
from sklearn.utils.class_weight import compute_sample_weight

from interp_lib.inputs.rows import true_positions
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import find_levels
from interp_lib.models.model import Model

# Each tree notices two swapped rows with a chance of about two in three.
TREES_CHECKED = 12


def check_bagged(model: Model, instead: str) -> None:
    forest = model.estimator
    if model.tree_reader is None or model.predict is None or not hasattr(forest, "oob_score"):
        raise ValueError(
            f"oob_importance needs a scikit-learn forest of bagged trees, with one target if it "
            f"has classes; got {model.name}. "
            f"For any other model, {instead}."
        )
    if not type(forest).fit.__module__.startswith("sklearn"):
        raise ValueError(
            f"This {model.name} draws its trees' rows in its own way. Instead, {instead}."
        )
    if not forest.bootstrap:
        raise ValueError(
            f"This {model.name} was fitted without bootstrap, so no row is out of bag. "
            f"Refit it with bootstrap=True, or {instead}."
        )


def out_of_bag_scoring(model: Model, y: np.ndarray) -> Any:
    """The default, or the forest's own `oob_score`. How that rates y tells a loss from a score."""
    metric = model.estimator.oob_score
    if not callable(metric):
        return "r2" if model.classes is None else "neg_brier_score"

    def rate(*pair: np.ndarray) -> float:  # The forest hands it each class's position.
        return metric(*(find_levels(model.classes, v) if model.classes else v for v in pair))

    rate.__name__ = getattr(metric, "__name__", "score")
    jumbled = y[np.random.default_rng(0).permutation(len(y))]
    return make_scorer(rate, greater_is_better=bool(rate(y, y) >= rate(y, jumbled)))


def rows_left_out(model: Model, table: Table, y: np.ndarray) -> np.ndarray:
    """Which rows each tree did not draw (trees x rows), or an error if X or y is not the same.

    The leaves remember how many rows they held, and the mean of their y.
    """
    forest, draws = model.estimator, model.estimator.estimators_samples_

    def refusal(cause: str) -> ValueError:
        return ValueError(
            f"oob_importance needs the training rows in their order, but {cause}. For any other "
            "rows, call permutation_importance(model, X, y)."
        )

    if not _could_be_drawn_from(forest, draws, table.n_rows):
        raise refusal(
            f"the forest was not fitted on {table.n_rows:,} rows, or a sampler chose them"
        )
    matrix, targets = _input_of_trees(model, table.native()), _as_leaf_targets(model, y)
    balanced = getattr(forest, "class_weight", None) == "balanced_subsample"
    for which, drawn in enumerate(draws[:TREES_CHECKED]):
        tree, leaves = forest.estimators_[which], _leaves(forest, which, matrix, drawn)
        if not _fills_the_leaves(tree.tree_, leaves, drawn):
            raise refusal(
                "these rows do not fall in the leaves where the training rows fell. They are other "
                "rows, or a step of the pipeline treats them differently while fitting"
            )
        weights = compute_sample_weight("balanced", y[drawn]) if balanced else np.ones(len(drawn))
        if not _gives_the_values(tree, leaves, targets[drawn], weights):
            raise refusal("y is not the y that the forest was fitted on")
    left_out = np.ones((len(draws), table.n_rows), dtype=bool)
    for of_tree, drawn in zip(left_out, draws, strict=True):
        of_tree[drawn] = False
    return left_out


def mean_of_trees(model: Model, batch: Any, counted: np.ndarray) -> np.ndarray:
    """Each row's mean over the trees that `counted` (trees x rows) marks for it; 0 if none does."""
    forest, matrix = model.estimator, _input_of_trees(model, batch)
    sums = np.zeros((len(batch), forest.estimators_[0].tree_.value[0].size))
    for which, tree in enumerate(forest.estimators_):
        rows, values = np.flatnonzero(counted[which]), tree.tree_.value.reshape(-1, sums.shape[1])
        leaves = _leaves(forest, which, matrix, rows)
        sums[rows] = sums.take(rows, axis=0) + values.take(leaves, axis=0)
    return sums / counted.sum(axis=0).clip(min=1)[:, None]


def _input_of_trees(model: Model, batch: Any) -> Any:
    if _has_categories(model.estimator):
        # Only the forest knows its codes, so it finds the leaves of every row in every tree.
        return model.ask(model.estimator.apply, batch)
    options = {"accept_sparse": "csr", "order": "C", "ensure_all_finite": "allow-nan"}
    return model.ask(lambda inner: check_array(inner, dtype=np.float32, **options), batch)


def _leaves(forest: Any, which: int, matrix: Any, rows: np.ndarray) -> np.ndarray:
    """The leaf of one tree that each of these rows reaches."""
    if _has_categories(forest):
        return matrix[rows, which]
    part = matrix.take(rows, axis=0) if isinstance(matrix, np.ndarray) else matrix[rows]
    if hasattr(forest, "estimators_features_"):
        part = part[:, forest.estimators_features_[which]]
    return forest.estimators_[which].apply(part, check_input=False)


def _has_categories(forest: Any) -> bool:
    return getattr(forest, "is_categorical_", None) is not None


def _could_be_drawn_from(forest: Any, draws: list[np.ndarray], n_rows: int) -> bool:
    reached = 1 + max(int(drawn.max()) for drawn in draws)
    for name in ("oob_prediction_", "oob_decision_function_"):
        if hasattr(forest, name):
            return len(getattr(forest, name)) == n_rows
    if forest.max_samples is None:
        return len(draws[0]) == n_rows
    chance_to_miss_the_rest = min(1, reached / n_rows) ** sum(map(len, draws))
    return reached <= n_rows and chance_to_miss_the_rest > 1e-12


def _as_leaf_targets(model: Model, y: np.ndarray) -> np.ndarray:
    """The columns whose means a leaf stores: the outputs, or an indicator of each class."""
    if model.classes is None:
        return y.astype(float).reshape(len(y), -1)
    positions = true_positions(model.classes, y)
    return positions[:, None] == np.arange(len(model.classes))


def _fills_the_leaves(nodes: Any, leaves: np.ndarray, drawn: np.ndarray) -> bool:
    leaf_of_row = np.full(drawn.max() + 1, nodes.node_count)
    leaf_of_row[drawn] = leaves
    counts = np.bincount(leaf_of_row, minlength=nodes.node_count)[: nodes.node_count]
    # No fewer, rather than as many: a tree does not count the rows of zero weight that it drew.
    return bool((counts >= nodes.n_node_samples)[nodes.children_left < 0].all())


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
