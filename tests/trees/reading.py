"""Read and check a user's model in one call, as the library's methods do in several."""

import numpy as np

from interp_lib.models.adapters import as_model
from interp_lib.models.model import ALL_CLASSES, Predictor
from interp_lib.models.tables import table_for
from interp_lib.trees import tree_model
from interp_lib.trees.check import check_trees


def read_trees(model, X=None):
    read = as_model(model)
    return tree_model.read_trees(read, None if X is None else table_for(read, X))


def read_checked(model, X=None):
    read, trees = as_model(model), read_trees(model, X)
    check_trees(trees, Predictor.of(read, ALL_CLASSES), None if X is None else table_for(read, X))
    return trees


def margins(trees, table):
    blocks = tree_model.EncodedTable(trees, table).blocks()
    return np.concatenate([trees.ensemble.margin(block) for block in blocks])


def tolerance(model):
    return 1e-5 if as_model(model).precision is np.float32 else 1e-9
