"""XGBoost, from the binary JSON that it saves."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.values import cast
from interp_lib.models.pipeline import Traced
from interp_lib.models.xgboost import IS_SINCE_3_4, OBJECTIVES, booster_of, settings_of
from interp_lib.trees.ensemble import LEAF, Ensemble, Feature, Outline, UnsupportedTrees
from interp_lib.trees.readers import common
from interp_lib.trees.readers.binary import read_ubjson

GAIN = "gain"


def outline(model: Any) -> Outline:
    outer = settings_of(model)["gradient_booster"]
    if "tree_train_param" not in (forest := outer.get("gbtree", outer)):
        raise UnsupportedTrees(f"XGBoost's {outer['name']} has no trees.")
    settings, count = forest["tree_train_param"], int(forest["gbtree_model_param"]["num_trees"])
    leaves = int(settings["max_leaves"]) or min(2 ** (int(settings["max_depth"]) or 10), 1024)
    return Outline(count, np.log2(leaves), leaves, ns_to_step=1.3, ns_to_read=300)


def gains(model: Any) -> np.ndarray:
    booster = booster_of(model)
    outline(model)  # refuses gblinear
    if (rounds := _rounds(model)) is not None:
        booster = booster[:rounds]
    gain = booster.get_score(importance_type="total_gain")
    names = booster.feature_names or [f"f{i}" for i in range(booster.num_features())]
    return np.array([[gain.get(name, 0.0) for name in names]])


def read(model: Any, traced: Traced) -> tuple[Ensemble, list[Feature]]:
    learner = read_ubjson(bytes(booster_of(model).save_raw("ubj")))["learner"]
    outer = learner["gradient_booster"]
    forest = outer.get("gbtree", outer)["model"]
    if not forest.get("trees"):
        raise UnsupportedTrees(f"This XGBoost model ({outer['name']}) has no trees.")
    rounds = _rounds(model)
    trees = forest["trees"][: None if rounds is None else forest["iteration_indptr"][rounds]]

    sizes = [len(tree["left_children"]) for tree in trees]
    roots = common.starts(sizes)
    root = np.repeat(roots[:-1], sizes)
    left, right = (_joined(trees, key) for key in ("left_children", "right_children"))
    feature = np.where(left < 0, LEAF, _joined(trees, "split_indices"))
    condition = _joined(trees, "split_conditions", float)
    value = _vector_leaves(trees, left, right) if _has_vectors(trees) else condition[:, None]
    if len(dart := outer.get("weight_drop", forest.get("weight_drop", ()))):
        value = value * np.repeat(dart[: len(trees)], sizes)[:, None]

    splits, owner, numbers = _category_members(trees, roots, feature)
    features = _features(model, traced, learner, feature[splits][owner], numbers)
    members = owner, common.compact_codes(features, feature[splits][owner], numbers)
    start, goes_left = common.category_sets(feature, features, splits, members, go_left=False)

    left, right = left + root, right + root
    kept, moved = _in_use(roots, feature, left, right)
    return Ensemble(
        roots=moved[roots],
        tree_output=np.array(forest["tree_info"][: len(trees)], dtype=np.int32),
        feature=feature[kept],
        threshold=common.below_float32(condition)[kept],
        missing_left=_joined(trees, "default_left", bool)[kept],
        category_start=start[kept],
        category_left=goes_left,
        left=moved[left[kept]],
        right=moved[np.where(feature == LEAF, 0, right)[kept]],
        value=value[kept],
        cover=_joined(trees, "sum_hessian", float)[kept],
        bias=_bias(learner),
        splits_at_values=True,
    ), features


def _rounds(model: Any) -> int | None:
    """The wrapper stops at the best iteration, while a bare booster uses all its trees."""
    best = booster_of(model).attr("best_iteration")
    return None if best is None or model is booster_of(model) else int(best) + 1


def _joined(trees: list[dict], key: str, dtype: Any = np.int32) -> np.ndarray:
    parts = [tree[key] for tree in trees]
    return np.frombuffer(b"".join(parts), parts[0].dtype).astype(dtype)


def _has_vectors(trees: list[dict]) -> bool:
    return int(trees[0]["tree_param"]["size_leaf_vector"]) > 1


def _vector_leaves(trees: list[dict], left: np.ndarray, right: np.ndarray) -> np.ndarray:
    width = int(trees[0]["tree_param"]["size_leaf_vector"])
    first = common.starts([len(tree["leaf_weights"]) // width for tree in trees])[:-1]
    # A leaf keeps the number of its vector in place of a right child.
    number = right + np.repeat(first, [len(tree["left_children"]) for tree in trees])
    return _joined(trees, "leaf_weights", float).reshape(-1, width)[np.where(left < 0, number, 0)]


def _in_use(
    roots: np.ndarray, feature: np.ndarray, left: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes that pruning has not cut off, and each node's place among them."""
    splits = np.flatnonzero(feature != LEAF)
    if (np.minimum(left, right)[splits] <= splits).any():
        raise UnsupportedTrees("These XGBoost trees were updated in place and are out of order.")
    kept = np.zeros(len(feature), dtype=bool)
    kept[roots[:-1]] = kept[left[splits]] = kept[right[splits]] = True
    return kept, common.starts(kept)


def _bias(learner: dict) -> np.ndarray:
    """The base score is saved as a prediction, and XGBoost takes it to the margin in float32."""
    name, settings = learner["objective"]["name"], learner["learner_model_param"]
    link = next((link for (link, _), names in OBJECTIVES.items() if name in names.split()), None)
    base = np.array(settings["base_score"].strip("[]").split(","), dtype=np.float32)
    if link == "logistic":
        base = -np.log(1 / np.clip(base, 1e-6, 1 - 1e-6) - 1)
    width = max(int(settings["num_class"]), int(settings["num_target"]))
    return np.zeros(width) + (np.log(base) if link == "exp" else base)


def _category_members(
    trees: list[dict], roots: np.ndarray, feature: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The categorical nodes, and for each member of their sets its node's rank and its number."""
    counts = [len(tree["categories_nodes"]) for tree in trees]
    nodes = _joined(trees, "categories_nodes") + np.repeat(roots[:-1], counts)
    sizes, unpruned = _joined(trees, "categories_sizes"), feature[nodes] != LEAF
    numbers = _joined(trees, "categories")[np.repeat(unpruned, sizes)]
    return nodes[unpruned], np.repeat(np.arange(unpruned.sum()), sizes[unpruned]), numbers


def _features(
    model: Any, traced: Traced, learner: dict, tested: np.ndarray, numbers: np.ndarray
) -> list[Feature]:
    """`numbers` are the members of all the splits' sets, and `tested` their columns."""
    hidden, outer = _as_missing(model, traced), learner["gradient_booster"]
    forest = outer.get("gbtree", outer)["model"]
    # A bare booster predicts from a DMatrix, which refuses infinity.
    largest = np.inf if hasattr(model, "fit") else common.LARGEST_FLOAT32
    saved = forest.get("cats", {}).get("enc") or [{"values": ()}] * len(traced.columns)
    types = learner["feature_types"] or [""] * len(saved)

    features = []
    for i, dtype in enumerate(column.dtype for column in traced.columns):
        given = dtype.categories.tolist() if isinstance(dtype, pd.CategoricalDtype) else None
        if given is not None or (len(saved[i]["values"]) and traced.frame and dtype is None):
            features.append(_named_categories(saved[i], given, hidden))
        elif types[i] == "c" or i in tested:
            levels = np.unique(numbers[tested == i]).tolist()
            features.append(Feature(levels, len(levels), _category_number, as_missing=hidden))
        else:
            features.append(Feature(as_missing=hidden, largest=largest))
    return features


def _as_missing(model: Any, traced: Traced) -> tuple[tuple[float, float], ...]:
    """A sparse matrix's zeros, and whatever rounds to the wrapper's `missing=` in float32."""
    ranges = [(0.0, 0.0)] if traced.sparse else []
    if not pd.isna(missing := getattr(model, "missing", None)):
        marker = np.array(missing, dtype=np.float32)
        low = np.nextafter(common.below_float32(marker)[0], np.inf)
        ranges.append((low, common.float32_threshold(marker)[0]))
    return tuple(ranges)


def _named_categories(saved: dict, given: list | None, hidden: tuple) -> Feature:
    """`given` are the table's levels. With none saved, XGBoost trusts the table's own codes."""
    levels = _saved_levels(saved, given) if len(saved["values"]) else given or []
    hides_a_code = any(low <= code <= high for low, high in hidden for code in range(len(levels)))
    if hides_a_code and given not in (None, levels):
        raise UnsupportedTrees(
            "XGBoost's missing= is also a category code, and X lists its categories in another "
            "order than at fit, so another category counts as missing."
        )
    return Feature(levels, None, is_pandas_category=True, as_missing=hidden)


def _category_number(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.floor(cast(values, np.float32)), nan=np.nan, posinf=-1, neginf=-1)


def _saved_levels(saved: dict, given: list | None) -> list:
    if "offsets" not in saved:
        return np.asarray(saved["values"]).tolist()
    text = np.asarray(saved["values"]).astype(np.uint8).tobytes()
    offsets = np.asarray(saved["offsets"]).tolist()
    names = [text[start:stop] for start, stop in pairwise(offsets)]
    if text.isascii() or IS_SINCE_3_4:
        return [name.decode() for name in names]
    # The names are cut in the wrong places. The table has the true ones, if it is as at fit.
    levels = [str(level) for level in given or ()]
    is_cut_alike = offsets == common.starts([len(level) for level in levels]).tolist()
    if (
        is_cut_alike
        and "".join(levels).encode().startswith(text)
        and len(set(names)) == len(levels)
    ):
        return levels
    raise UnsupportedTrees(
        "This XGBoost release garbles category names that are not ASCII. Upgrade it and refit."
    )
