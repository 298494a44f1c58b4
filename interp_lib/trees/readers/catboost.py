"""CatBoost, from the flat buffer that it pickles, which is ten times quicker than its JSON."""

from typing import Any

import numpy as np

from interp_lib.models.pipeline import Traced
from interp_lib.trees.ensemble import LEAF, Ensemble, Feature, Outline, UnsupportedTrees
from interp_lib.trees.readers.catboost_hash import category_hashes
from interp_lib.trees.readers.common import (
    LARGEST_FLOAT32,
    category_sets,
    float32_threshold,
    starts,
)
from interp_lib.trees.readers.flatbuffer import Record

GAIN = "change in predictions"
# Field numbers in CatBoost's schema: of the model, of its trees, and of their features.
_TREES = 1
_WIDTH, _SPLITS, _SIZES = 0, 1, 2
_CATEGORIES, _NUMBERS, _ONE_HOTS = 4, 5, 6
_VALUES, _WEIGHTS, _STEPS, _VALUE_OFFSETS = 8, 9, 10, 11
_HAS_NAN, _NUMBER_COLUMN, _BORDERS, _NAN_TREATMENT = 0, 2, 3, 5
_CATEGORY_RANK, _CATEGORY_COLUMN, _HASHES = 0, 1, 1
_NAN_GOES_RIGHT = 2


def outline(model: Any) -> Outline:
    leaves = float(model.get_tree_leaf_counts().mean())
    return Outline(model.tree_count_, np.log2(leaves), leaves, ns_to_step=0.1, is_symmetric=True)


def gains(model: Any) -> np.ndarray:
    return model.get_feature_importance(type="PredictionValuesChange", thread_count=1)[None]


def read(model: Any, traced: Traced) -> tuple[Ensemble, list[Feature]]:
    if model.get_text_feature_indices() or model.get_embedding_feature_indices():
        raise UnsupportedTrees("CatBoost's text and embedding features are not read.")
    data = bytes(model._serialize_model())
    if data[:4] != b"CBM1":
        raise UnsupportedTrees("This CatBoost release saves its models in an unknown format.")
    trees = Record.pointed_to(data, 8).record(_TREES)
    width = trees.number(_WIDTH, "<i")
    lay_out = _lay_out_uneven if len(trees.array(_STEPS, "<u4")) else _lay_out_symmetric
    roots, test, left, right, leaf = lay_out(trees, width)

    features, tests = _tests(trees, len(traced.columns))
    if test.max() >= len(tests["feature"]) - 1:
        raise UnsupportedTrees(
            "This CatBoost model splits on target statistics of categories, which are not read. "
            "A one_hot_max_size at least as large as the number of levels avoids them."
        )
    scale, bias = model.get_scale_and_bias()
    values, weights = trees.array(_VALUES, "<f8"), trees.array(_WEIGHTS, "<f8")
    return Ensemble(
        roots=roots,
        tree_output=np.zeros(len(roots) - 1, dtype=np.int32),
        feature=tests["feature"][test],
        threshold=tests["threshold"][test],
        missing_left=tests["missing_left"][test],
        category_start=tests["category_start"][test],
        category_left=tests["category_left"],
        left=left,
        right=right,
        value=(scale * values).reshape(-1, width).take(leaf, axis=0),
        cover=weights[leaf] if len(weights) else np.ones(len(leaf)),
        bias=np.zeros(width) + bias,
    ), features


def _lay_out_symmetric(trees: Record, width: int) -> tuple[np.ndarray, ...]:
    """Roots, and each node's test (-1 at a leaf), children and leaf number.

    Each tree is a heap. Its last test is at the root, which puts its leaves in their own order.
    """
    depths = trees.array(_SIZES, "<i4")
    sizes = (2 << depths) - 1
    roots = starts(sizes)
    node = np.arange(roots[-1], dtype=np.int32)
    left = 2 * node - np.repeat(roots[:-1] - 1, sizes)

    # One entry for each level of each tree, the leaves' level included.
    ends = starts(depths + 1)
    level = np.arange(ends[-1]) - np.repeat(ends[:-1], depths + 1)
    above_leaves = level < np.repeat(depths, depths + 1)
    position = np.repeat(starts(depths)[1:] - 1, depths + 1) - level
    test = np.full(len(level), -1, dtype=np.intp)
    test[above_leaves] = trees.array(_SPLITS, "<i4")[position[above_leaves]]
    test = np.repeat(test, 1 << level)
    leaf = np.zeros(len(node), dtype=np.intp)
    leaf[test < 0] = np.arange((1 << depths).sum())
    return roots, test, left, left + 1, leaf


def _lay_out_uneven(trees: Record, width: int) -> tuple[np.ndarray, ...]:
    """The same for Depthwise and Lossguide trees, whose nodes say how far on their children are.

    A step of 0 ends at the node's own value. A split with one such side gets a leaf after it.
    """
    steps = trees.array(_STEPS, "<u4").view("<u2").reshape(-1, 2).astype(np.intp)
    ends = steps == 0
    place = starts(1 + (ends[:, 0] != ends[:, 1]))
    own, sizes = place[:-1], np.diff(place)
    children = np.where(ends, own[:, None] + 1, own[np.arange(len(own))[:, None] + steps])
    test = np.full(place[-1], -1, dtype=np.intp)
    test[own] = np.where(ends.all(axis=1), -1, trees.array(_SPLITS, "<i4"))
    leaf = np.repeat(trees.array(_VALUE_OFFSETS, "<u4").astype(np.intp) // width, sizes)
    left, right = (np.repeat(side, sizes) for side in children.T)
    return place[starts(trees.array(_SIZES, "<i4"))], test, left, right, np.where(test < 0, leaf, 0)


def _tests(trees: Record, n_columns: int) -> tuple[list[Feature], dict[str, np.ndarray]]:
    """The numbered tests that the trees share: borders, one-hot levels, and last a leaf's."""
    features = [Feature()] * n_columns
    columns, borders, nan_values = [], [], []
    for number in trees.records(_NUMBERS):
        columns.append(number.number(_NUMBER_COLUMN, "<i", -1))
        borders.append(number.array(_BORDERS, "<f4"))
        goes_right = number.number(_NAN_TREATMENT, "<b") == _NAN_GOES_RIGHT
        nan_values.append(np.inf if number.number(_HAS_NAN, "<?") and goes_right else -np.inf)
    n_borders = sum(map(len, borders))

    column_of = {}
    for category in trees.records(_CATEGORIES):
        column = category.number(_CATEGORY_COLUMN, "<i", -1)
        column_of[category.number(_CATEGORY_RANK, "<i", -1)] = column
        features[column] = _hashed([])
    codes: list[int] = []
    for one_hot in trees.records(_ONE_HOTS):
        hashes = one_hot.array(_HASHES, "<u4")
        columns.append(column_of[one_hot.number(_CATEGORY_RANK, "<i", -1)])
        features[columns[-1]] = _hashed(hashes.tolist())
        borders.append(np.zeros(len(hashes), dtype=np.float32))
        nan_values.append(-np.inf)
        codes += range(len(hashes))

    counts = [*map(len, borders), 1]
    feature = np.repeat(np.array([*columns, LEAF], dtype=np.int32), counts)
    owner = np.arange(len(codes))
    members = owner, np.array(codes, dtype=np.intp)
    start, left = category_sets(
        feature, features, n_borders + owner, members, members_go_left=False
    )
    border = np.concatenate([*borders, [0.0]])
    # Every number below the range of float32 is minus infinity to CatBoost.
    lowest = np.nextafter(-LARGEST_FLOAT32, -np.inf)
    return features, {
        "feature": feature,
        "threshold": np.maximum(float32_threshold(border), lowest),
        "missing_left": np.repeat([*nan_values, -np.inf], counts) <= border,
        "category_start": start,
        "category_left": left,
    }


def _hashed(hashes: list[int]) -> Feature:
    return Feature(hashes, len(hashes), category_hashes, hashed=True, takes_missing=False)
