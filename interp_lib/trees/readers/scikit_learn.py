"""scikit-learn's single trees, forests, extra trees, bagged trees and GradientBoosting."""

from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.utils import get_tags

from interp_lib.models.pipeline import Traced
from interp_lib.trees.ensemble import LEAF, NUMERIC, Ensemble, Feature, Outline, UnsupportedTrees
from interp_lib.trees.readers import common

GAIN = "impurity"
_BY_SET, _BY_HASH = 1, 2  # kinds of categorical split, from scikit-learn 1.10


def outline(model: Any) -> Outline:
    trees = _trees(model)
    leaves = (trees[0].node_count + 1) / 2
    return Outline(len(trees), (np.log2(leaves) + trees[0].max_depth) / 2, leaves)


def gains(model: Any) -> np.ndarray:
    if hasattr(model, "estimators_features_"):
        each = [tree.compute_feature_importances() for tree in _trees(model)]
        columns = np.concatenate(model.estimators_features_)
        return np.bincount(columns, np.concatenate(each), model.n_features_in_)[None]
    trees = _trees(model) if hasattr(model, "bootstrap") else []
    each = [tree.compute_feature_importances() for tree in trees if tree.max_depth]
    return np.array(each or [model.feature_importances_])


def read(model: Any, traced: Traced) -> tuple[Ensemble, list[Feature]]:
    trees = _trees(model)
    if is_classifier(model) and trees[0].n_outputs > 1:
        raise UnsupportedTrees("A classifier with several outputs has no single set of classes.")
    boosted = hasattr(model, "init_")
    nodes = _nodes(trees, model.learning_rate if boosted else 1 / len(trees))
    if hasattr(model, "estimators_features_"):
        _restore_bagged_columns(model, nodes)
    features = _features(model, traced.sparse)
    nodes["category_start"], nodes["category_left"] = _categories(trees, nodes["feature"], features)

    bias = _initial_margin(model) if boosted else np.zeros(nodes["value"].shape[1])
    tree_output = np.arange(len(trees), dtype=np.int32) % (len(bias) if boosted else 1)
    if boosted:
        nodes["own_value"] = None
    return Ensemble(**nodes, tree_output=tree_output, bias=bias), features


def coded_features(features: list[Feature], is_categorical: Any, encoder: Any) -> list[Feature]:
    """Give the categorical columns the levels of the estimator's inner OrdinalEncoder."""
    coded = list(features)
    for column, levels in zip(np.flatnonzero(is_categorical), encoder.categories_, strict=True):
        coded[column] = Feature(levels=[level for level in levels.tolist() if level == level])
    return coded


def _trees(model: Any) -> list[Any]:
    members = getattr(model, "estimators_", [model])
    members = members.ravel() if isinstance(members, np.ndarray) else members
    return [member.tree_ for member in members]


def _nodes(trees: list[Any], weight: float) -> dict[str, Any]:
    roots = common.starts([tree.node_count for tree in trees])
    width = trees[0].value[0].size
    feature, left, right = np.empty((3, roots[-1]), dtype=np.int32)
    threshold, cover = np.empty((2, roots[-1]))
    missing_left, value = np.empty(roots[-1], dtype=bool), np.empty((roots[-1], width))
    own_value, count = [], []
    # A tree at a time, so that its records stay in cache while each field is copied out.
    for tree, start, stop in zip(trees, roots[:-1].tolist(), roots[1:].tolist(), strict=True):
        state = tree.__getstate__()
        nodes, own = state["nodes"], slice(start, stop)
        if state["values"][0].size != width:
            raise UnsupportedTrees("Some of the bagged trees have not seen every class.")
        feature[own], missing_left[own] = nodes["feature"], nodes["missing_go_to_left"]
        left[own], right[own] = nodes["left_child"], nodes["right_child"]
        left[own] += start
        right[own] += start
        threshold[own] = common.float32_threshold(nodes["threshold"])
        cover[own] = nodes["weighted_n_node_samples"]
        count.append(nodes["n_node_samples"])
        own_value.append(state["values"].reshape(-1, width))
        np.multiply(own_value[-1], weight, out=value[own])
    np.maximum(feature, LEAF, out=feature)
    return {
        "roots": roots,
        "feature": feature,
        "threshold": threshold,
        "missing_left": missing_left,
        "left": left,
        "right": right,
        "value": value,
        "cover": cover,
        "own_value": own_value,
        "count": count,
    }


def _restore_bagged_columns(model: Any, nodes: dict[str, Any]) -> None:
    if getattr(model.estimators_[0], "is_categorical_", None) is not None:
        raise UnsupportedTrees("Bagged trees that each encode their own categories are not read.")
    pieces = common.by_tree(nodes["feature"], nodes["roots"])
    for feature, columns in zip(pieces, model.estimators_features_, strict=True):
        feature[:] = np.append(columns, LEAF)[feature]


def _features(model: Any, sparse: bool) -> list[Feature]:
    takes_missing = get_tags(model).input_tags.allow_nan and not sparse
    features = [Feature(takes_missing=takes_missing, largest=common.LARGEST_FLOAT32)]
    features *= model.n_features_in_
    if getattr(model, "is_categorical_", None) is None:
        return features
    return coded_features(features, model.is_categorical_, model._categorical_encoder)


def _categories(
    trees: list[Any], feature: np.ndarray, features: list[Feature]
) -> tuple[np.ndarray, np.ndarray]:
    n_codes = max(column.n_codes for column in features)
    if not n_codes:
        return np.full(len(feature), NUMERIC, dtype=np.int32), np.zeros(0, dtype=bool)
    nodes = np.concatenate([tree.__getstate__()["nodes"] for tree in trees])
    splits = np.flatnonzero((nodes["split_kind"] > 0) & (feature != LEAF))
    kind, words = nodes["split_kind"][splits], nodes["left_cat_bitset"][splits]
    if (kind == _BY_SET).all():
        members = np.divmod(common.set_bits(words), 32 * words.shape[1])
    elif (kind == _BY_HASH).all():
        owner, code = np.nonzero(_coin(words[:, :1] ^ np.arange(n_codes, dtype=np.uint32)))
        members = owner, code
    else:
        raise UnsupportedTrees("These trees have an unknown kind of categorical split.")
    return common.category_sets(feature, features, splits, members, go_left=True)


def _coin(seeded: np.ndarray) -> np.ndarray:
    """Extra trees send a category left by one bit of the "lowbias32" hash of seed and code."""
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        seeded = (seeded ^ (seeded >> shift)) * np.uint32(factor)
    return (seeded ^ (seeded >> 16)) & 1


def _initial_margin(model: Any) -> np.ndarray:
    start = model.init_
    constant = type(start) in (str, DummyRegressor, DummyClassifier)
    if not constant or getattr(start, "strategy", None) == "stratified":
        raise UnsupportedTrees(f"GradientBoosting starts from {start!r}, which is no constant.")
    return model._raw_predict_init(np.zeros((1, model.n_features_in_), dtype=np.float32))[0]
