"""The importance that trees record while they are fitted."""

from typing import Any

import numpy as np

from interp_lib.importance.result import Importance
from interp_lib.messages import message
from interp_lib.models.adapters import as_model
from interp_lib.models.pipeline import trace
from interp_lib.models.wrappers import recorded_importances, without_target_transform
from interp_lib.trees.ensemble import UnsupportedTrees
from interp_lib.trees.tree_model import reader_of

INSTEAD = "Call permutation_importance(model, X, y), which takes any model."


def impurity_importance(model: Any) -> Importance:
    """Each feature's share of the impurity that the trees' splits removed from the training rows.

    `I(j) = sum of the gains of the splits on column j / sum of the gains of all splits`. LightGBM
    and XGBoost give their total gain, not their default measure, and CatBoost its change in
    prediction values. For a forest, `std` is the spread over the trees.

    It costs nothing, but it favours columns with many distinct values, even pure noise.

    Parameters
    ----------
    model
        A fitted tree, forest or booster, bare or in a pipeline. Columns that a pipeline makes from
        one of yours, such as one-hot columns, are added up under its name.

    Returns
    -------
    Importance
        Each feature's share. The shares add up to 1.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> tree = DecisionTreeClassifier(random_state=42).fit(X, y)
    >>> il.impurity_importance(tree).table["mean"].round(4).head(2).to_dict()
    {'petal length': 0.5641, 'petal width': 0.4226}
    """
    read = as_model(without_target_transform(model))
    try:
        with reader_of(read) as reader:
            gains, measure = reader.gains(read.estimator), reader.GAIN
    except UnsupportedTrees as error:
        if (gains := recorded_importances(read.estimator)) is None:
            raise ValueError(f"{error} {INSTEAD}") from error
        measure = "impurity"
    traced = trace(read.given)
    sources = np.array([column.source for column in traced.columns])
    if not traced.has_sources or len(sources) != gains.shape[1]:
        raise ValueError(
            "The pipeline gives the trees inputs that cannot each be traced to one of your "
            f"columns, so their importance belongs to none. {INSTEAD}"
        )
    gains = gains / (gains.sum(axis=1).mean() or 1)
    shares = {name: gains[:, sources == at].sum(axis=1) for at, name in enumerate(traced.sources)}
    groups = {name: [name] for name in shares}
    return Importance.of(
        shares, groups, method="Impurity", quantity=message(f"importance.{measure}")
    )
