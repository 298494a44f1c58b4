"""scikit-learn's HistGradientBoosting."""

from typing import Any

import numpy as np

from interp_lib.models.pipeline import Traced
from interp_lib.trees.ensemble import LEAF, Ensemble, Feature, Outline
from interp_lib.trees.readers.common import category_sets, set_bits, starts
from interp_lib.trees.readers.scikit_learn import coded_features

GAIN = "impurity"


def outline(model: Any) -> Outline:
    leaves = (len(model._predictors[0][0].nodes) + 1) / 2
    return Outline(model.n_iter_ * model.n_trees_per_iteration_, 1.4 * np.log2(leaves), leaves)


def gains(model: Any) -> np.ndarray:
    nodes = _nodes(_trees(model))
    splits = nodes[nodes["is_leaf"] == 0]
    columns = _columns(model)[splits["feature_idx"]]
    return np.bincount(columns, splits["gain"], model.n_features_in_)[None]


def read(model: Any, traced: Traced) -> tuple[Ensemble, list[Feature]]:
    features = [Feature()] * model.n_features_in_
    if model.is_categorical_ is not None:
        encoder = model._preprocessor.named_transformers_["encoder"]
        features = coded_features(features, model.is_categorical_, encoder)

    trees = _trees(model)
    nodes, sizes = _nodes(trees), [len(tree.nodes) for tree in trees]
    roots = starts(sizes)
    root = np.repeat(roots[:-1], sizes)
    feature = np.where(nodes["is_leaf"], LEAF, _columns(model)[nodes["feature_idx"]])

    splits = np.flatnonzero(nodes["is_categorical"].astype(bool) & (feature != LEAF))
    sets = [tree.raw_left_cat_bitsets for tree in trees]
    first_set = np.repeat(starts([len(words) for words in sets])[:-1], sizes)
    words = np.concatenate(sets)[(first_set + nodes["bitset_idx"])[splits]]
    members = np.divmod(set_bits(words), 32 * words.shape[1])
    start, goes_left = category_sets(feature, features, splits, members, go_left=True)

    return Ensemble(
        roots=roots,
        tree_output=np.arange(len(trees), dtype=np.int32) % model.n_trees_per_iteration_,
        feature=feature.astype(np.int32),
        threshold=nodes["num_threshold"].copy(),
        missing_left=nodes["missing_go_to_left"].astype(bool),
        category_start=start,
        category_left=goes_left,
        left=nodes["left"].astype(np.int32) + root,
        right=nodes["right"].astype(np.int32) + root,
        value=nodes["value"].reshape(-1, 1).copy(),
        cover=_cover(model, nodes, roots, root),
        bias=model._baseline_prediction.ravel().astype(float),
        count=[tree.nodes["count"] for tree in trees],
    ), features


def _cover(model: Any, nodes: np.ndarray, roots: np.ndarray, root: np.ndarray) -> np.ndarray:
    """Nodes record their rows, not their weight. For squared error, the weight can be worked out.

    A node's value is -G / (H + l2), where H is its weight and G adds over its children. With the
    gain of a split, that makes two equations for the weights of its two children. A root's value
    is saved as 0, so its G is worked out from what the earlier trees added.
    """
    cover = nodes["count"].astype(float)
    if (
        model.loss != "squared_error"
        or model._loss.constant_hessian
        or model.monotonic_cst is not None
    ):
        return cover
    splits, l2 = np.flatnonzero(nodes["is_leaf"] == 0), model.l2_regularization
    values = nodes["value"] / np.where(nodes["is_leaf"], model.learning_rate, 1)
    children = np.array([nodes["left"], nodes["right"]])[:, splits] + root[splits]
    own, steps = values[splits], values[children] - values[splits]
    added = np.zeros(len(nodes))
    for _ in range(8 if l2 else 1):  # Without l2, the trees add nothing on average.
        numerator = nodes["gain"][splits] + l2 * own**2 + (l2 * own + added[splits]) * steps[::-1]
        with np.errstate(divide="ignore", invalid="ignore"):
            weights = numerator / (steps * (steps - steps[::-1])) - l2
        cover[children] = np.nan_to_num(weights, posinf=0, neginf=0).clip(min=0)
        added[roots[1:-1]] = np.cumsum(cover * nodes["value"] * nodes["is_leaf"])[roots[1:-1] - 1]
    return cover


def _trees(model: Any) -> list[Any]:
    return [tree for iteration in model._predictors for tree in iteration]


def _nodes(trees: list[Any]) -> np.ndarray:
    # Joining bytes is many times faster than concatenating records.
    return np.frombuffer(b"".join(tree.nodes.tobytes() for tree in trees), trees[0].nodes.dtype)


def _columns(model: Any) -> np.ndarray:
    """The input behind each of the nodes' feature numbers: categorical columns come first."""
    if model.is_categorical_ is None:
        return np.arange(model.n_features_in_)
    return np.argsort(~model.is_categorical_, kind="stable")
