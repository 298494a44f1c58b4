"""Other tools doing the same work.

Each takes the workload and our result, and gives a `Peer`: what to time, and what it should return.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from catboost import Pool
from scipy.sparse import csr_matrix
from sklearn import inspection
from sklearn.base import clone
from sklearn.model_selection import KFold, cross_val_score
from sklearn.tree import export_text, plot_tree

import interp_lib as il
from benchmarks.measure import seconds
from benchmarks.workloads import Workload

# Where it would take longer, scikit-learn gets a part of the work and its time is scaled up.
MOST_SECONDS = 3
FOLDS = KFold(5, shuffle=True, random_state=0)


@dataclass(frozen=True)
class Peer:
    name: str
    run: Callable[[], Any]
    expected: Callable[[], Any] | None = None  # our numbers, to compare with its answer
    scale: float = 1.0


def _affordable_passes(work: Workload) -> float:
    return MOST_SECONDS / seconds(lambda: work.model.predict(work.X))[0]


def _brute(work: Workload, grid: dict, kind: str = "average") -> np.ndarray:
    levels = [name for name in grid if work.X[name].dtype == "category"]
    answer = inspection.partial_dependence(
        _KeepingDtypes(work) if levels else work.model,
        work.X,
        list(grid),
        custom_values={name: np.asarray(values) for name, values in grid.items()},
        method="brute",
        kind=kind,
    )
    return np.moveaxis(answer[kind], 0, -1).ravel()


class _KeepingDtypes:
    """scikit-learn drops the dtype of a category that it overwrites, which LightGBM refuses."""

    def __init__(self, work: Workload) -> None:
        self.work = work

    def __getattr__(self, name: str) -> Any:
        method = getattr(self.work.model, name)
        if name.startswith("predict"):
            return lambda X: method(X.astype(self.work.X.dtypes))
        return method


def sklearn_effects(work: Workload, ours: Any) -> Peer:
    effects = list(ours.values()) if callable(ours.values) else [ours]
    sizes = [[len(values) for values in effect.grid.values()] for effect in effects]
    n_cells = sum(map(prod, sizes))
    step = int(np.ceil((n_cells / _affordable_passes(work)) ** (1 / len(sizes[0]))))
    grids = [{name: values[::step] for name, values in e.grid.items()} for e in effects]
    part = (slice(None, None, step),) * len(sizes[0])
    return Peer(
        "scikit-learn",
        lambda: np.concatenate([_brute(work, grid) for grid in grids]),
        lambda: np.concatenate([effect.values[part].ravel() for effect in effects]),
        n_cells / sum(prod(map(len, grid.values())) for grid in grids),
    )


def sklearn_ice(work: Workload, ours: Any) -> Peer:
    return Peer(
        "scikit-learn", lambda: _brute(work, ours.grid, "individual"), lambda: ours.values.ravel()
    )


def sklearn_display(work: Workload, ours: Any) -> Peer:
    is_ice = hasattr(ours, "derivative")
    features = list(ours) if callable(ours.values) else [ours.features]
    points = 50 if len(features[0]) != 2 else 25

    def draw() -> None:
        inspection.PartialDependenceDisplay.from_estimator(
            work.model,
            work.X,
            features,
            method="brute",
            grid_resolution=points,
            kind="both" if is_ice else "average",
            subsample=200,
        ).figure_.canvas.draw()

    return Peer("scikit-learn", draw)


def sklearn_permutation(work: Workload, ours: Any) -> Peer:
    repeats = int(np.clip(2 * _affordable_passes(work) // work.X.shape[1], 1, 10))
    scoring = "neg_brier_score" if hasattr(work.model, "predict_proba") else None

    def run() -> np.ndarray:
        return inspection.permutation_importance(
            work.model, work.X, work.y, scoring=scoring, n_repeats=repeats, random_state=0
        ).importances

    expected = ours.repeats.loc[work.X.columns].to_numpy()[:, :repeats]
    return Peer("scikit-learn", run, lambda: expected, 10 / repeats)


def woodelf(work: Workload, ours: Any) -> Peer:
    from woodelf.pdp import woodelf_pdp

    points = {}

    def run() -> np.ndarray:
        values, grid = woodelf_pdp(work.model, work.X, k=50, centered=False, verbose=False)
        points.update(grid.items())
        return np.array([values[name] for name in work.X])

    def expected() -> Any:
        return [
            effect.values for effect in il.main_effects(work.model, work.X, grid=points).values()
        ]

    return Peer("woodelf-explainer", run, expected)


def catboost_own(work: Workload, ours: Any) -> Peer:
    borders = work.model.get_borders()

    def run() -> np.ndarray:
        pool, curves = Pool(work.X), []
        for position, name in enumerate(work.X):
            by_bin = work.model.plot_partial_dependence(pool, name, plot=False)[0]
            points = ours[name].grid[name].astype(np.float32)
            curves.append(by_bin[np.searchsorted(borders[position], points)])
        return np.concatenate(curves) + work.model.get_scale_and_bias()[1]

    return Peer("CatBoost", run, lambda: ours.table["prediction"])


def pyale(work: Workload, ours: Any) -> Peer:
    from PyALE import ale

    def run() -> None:
        ale(work.X, work.model, list(ours.features), grid_size=20, include_CI=False, plot=False)

    # Its bins and its centring differ from ours, so there are no numbers to compare.
    return Peer("PyALE", run)


def refits_by_hand(work: Workload, ours: Any) -> Peer:
    def run() -> np.ndarray:
        tables = [work.X, *(work.X.drop(columns=name) for name in work.X)]
        scores = [cross_val_score(clone(work.model), X, work.y, cv=FOLDS) for X in tables]
        return np.mean(scores[0]) - np.mean(scores[1:], axis=1)

    return Peer("scikit-learn", run, lambda: ours.table["mean"][work.X.columns])


def sklearn_impurity(work: Workload, ours: Any) -> Peer:
    expected = ours.table["mean"][work.X.columns]
    return Peer("scikit-learn", lambda: work.model.feature_importances_, lambda: expected)


def pandas_spearman(work: Workload, ours: Any) -> Peer:
    expected = ours.table.loc[work.X.columns, work.X.columns]
    return Peer("pandas", lambda: work.X.corr("spearman").to_numpy(), lambda: expected)


def sklearn_text(work: Workload, ours: Any) -> Peer:
    return Peer("scikit-learn", lambda: export_text(work.model, feature_names=work.X.columns))


def sklearn_drawing(work: Workload, ours: Any) -> Peer:
    def draw() -> None:
        plot_tree(work.model, feature_names=work.X.columns, filled=True)[0].figure.canvas.draw()

    return Peer("scikit-learn", draw)


def paths_by_hand(work: Workload, ours: Any) -> Peer:
    """Contributions from `decision_path` and one sparse product, the quickest plain way."""

    def steps(tree: Any) -> csr_matrix:
        splits = np.tile(np.flatnonzero(tree.children_left >= 0), 2)
        children = np.r_[tree.children_left, tree.children_right]
        children = children[children >= 0]
        change = tree.value[children, 0, 0] - tree.value[splits, 0, 0]
        return csr_matrix(
            (change, (children, tree.feature[splits])), (tree.node_count, tree.n_features)
        )

    def run() -> Any:
        X, trees = work.X.to_numpy(np.float32), work.model.estimators_
        return sum((t.decision_path(X) @ steps(t.tree_)).toarray() for t in trees) / len(trees)

    return Peer("scikit-learn", run, lambda: ours.values)


def statsmodels_ols(work: Workload, ours: Any) -> Peer:
    def run() -> pd.Series:
        fit = sm.OLS(work.y, sm.add_constant(work.X)).fit()
        fit.conf_int()
        return fit.bse

    return Peer("statsmodels", run, lambda: ours.table["se"])
