"""scikit-learn's HistGradientBoosting."""

from typing import Any

import numpy as np

from interp_lib.inputs.pipeline import Traced
from interp_lib.trees.ensemble import LEAF, Ensemble, Link, UnsupportedTrees
from interp_lib.trees.feature import Feature
from interp_lib.trees.readers.common import category_sets, set_bits, starts
from interp_lib.trees.readers.scikit_learn import coded_features

_LINKS: dict[str, Link] = {
    "IdentityLink": "identity",
    "LogLink": "exp",
    "LogitLink": "logistic",
    "MultinomialLogit": "softmax",
}


def is_fitted(model: Any) -> bool:
    return hasattr(model, "_predictors")


def outline(model: Any) -> tuple[int, float, float]:
    leaves = (len(model._predictors[0][0].nodes) + 1) / 2
    return model.n_iter_ * model.n_trees_per_iteration_, 1.4 * np.log2(leaves), leaves


def gains(model: Any) -> np.ndarray:
    nodes = _nodes(_trees(model))
    splits = nodes[nodes["is_leaf"] == 0]
    return np.bincount(_columns(model)[splits["feature_idx"]], splits["gain"], model.n_features_in_)


def read(traced: Traced) -> tuple[Ensemble, list[Feature]]:
    model = traced.estimator
    link = type(model._loss.link).__name__
    if link not in _LINKS:
        raise UnsupportedTrees(f"HistGradientBoosting with the link {link} is not read.")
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
    start, goes_left = category_sets(feature, features, splits, members, members_go_left=True)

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
        cover=nodes["count"].astype(float),
        bias=model._baseline_prediction.ravel().astype(float),
        link=_LINKS[link],
        count=[tree.nodes["count"] for tree in trees],
    ), features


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
