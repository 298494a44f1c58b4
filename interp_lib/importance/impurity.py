"""The importance that trees record while they are fitted."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from interp_lib.importance.result import Importance
from interp_lib.inputs.columns import fitted_columns
from interp_lib.inputs.libraries import calls_of
from interp_lib.inputs.wrappers import library_of, unwrap

INSTEAD = "Call permutation_importance(model, X, y), which takes any model."
QUANTITIES = {
    "lightgbm": "share of the gain of all splits",
    "xgboost": "share of the gain of all splits",
    "catboost": "share of the change in predictions",
}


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

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> tree = DecisionTreeClassifier(random_state=42).fit(X, y)
    >>> il.impurity_importance(tree).table["mean"].round(4).head(2).to_dict()
    {'petal length': 0.5641, 'petal width': 0.4226}
    """
    steps, final = unwrap(model)
    final = getattr(final, "regressor_", final)
    if unwrap(final)[0]:
        raise ValueError(f"The trees are in a pipeline inside another estimator. {INSTEAD}")
    gains = _gains(final)
    fitted_names, count = fitted_columns(model)
    names: list[Any] = list(fitted_names or range(count or gains.shape[1]))
    sources = _sources(model, steps, names) if steps else np.arange(len(names))
    shares = {name: gains[:, sources == at].sum(axis=1) for at, name in enumerate(names)}
    quantity = QUANTITIES.get(library_of(final) or "", "share of the decrease in impurity")
    return Importance.of(
        shares, {name: [name] for name in names}, method="Impurity", quantity=quantity
    )


def _gains(estimator: Any) -> np.ndarray:
    """The share of each input: in each tree of a forest, or else in the whole model."""
    from interp_lib.trees.ensemble import UnsupportedTrees
    from interp_lib.trees.model import split_gains

    if not hasattr(estimator, "classes_"):
        calls_of(estimator)
    is_forest = hasattr(estimator, "bootstrap") and hasattr(type(estimator), "feature_importances_")
    trees = [tree for tree in estimator.estimators_ if tree.get_depth()] if is_forest else []
    if trees:
        gains = np.array([tree.feature_importances_ for tree in trees])
    elif library_of(estimator) == "sklearn" and hasattr(estimator, "feature_importances_"):
        gains = estimator.feature_importances_[None]
    else:
        try:
            gains = split_gains(estimator)[None]
        except UnsupportedTrees as error:
            raise ValueError(
                "impurity_importance needs a tree, a forest or boosted trees; got "
                f"{type(estimator).__name__}. {INSTEAD}"
            ) from error
    return gains / (gains.sum(axis=1).mean() or 1)


def _sources(model: Any, steps: list[Any], names: list[Hashable]) -> np.ndarray:
    """For each input of the trees, the position of the user's column that it was made from."""
    from interp_lib.inputs.pipeline import trace
    from interp_lib.inputs.pipeline_steps import UnsupportedStep

    try:
        return np.array([column.source for column in trace(model).columns])
    except UnsupportedStep:
        given = [name if isinstance(name, str) else f"x{name}" for name in names]
        return np.array([_source_by_name(made, given) for made in _names_made(steps, given)])


def _names_made(steps: list[Any], names: Any) -> list[str]:
    for step in steps:
        try:
            names = step.get_feature_names_out(names)
        except AttributeError as error:
            raise ValueError(
                f"The pipeline's {type(step).__name__} does not name its output, so the trees' "
                f"inputs cannot be traced to your columns. {INSTEAD}"
            ) from error
    return list(names)


def _source_by_name(made: str, names: list[str]) -> int:
    """scikit-learn names an output `step__column` or `step__column_level`."""
    parts = made.split("__")
    tails = ["__".join(parts[start:]) for start in range(len(parts))]
    exact = [names.index(tail) for tail in tails if tail in names]
    stems = [at for at, name in enumerate(names) if any(t.startswith(f"{name}_") for t in tails)]
    is_product = any(f" {name}" in made for name in names)
    if exact or (len(stems) == 1 and not is_product):
        return (exact or stems)[0]
    raise ValueError(
        f"The pipeline gives the trees {made!r}, which does not come from one column alone, so "
        f"its importance belongs to none. {INSTEAD}"
    )
