"""What is timed: each public function, on which workloads, beside which peers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import interp_lib as il
from benchmarks import peers
from benchmarks.peers import Peer
from benchmarks.workloads import Workload

Call = Callable[[Workload], Any]

BOOSTERS = ["LightGBM", "CatBoost", "XGBoost", "HistGradientBoosting"]
CLASSIFIERS = ["LightGBM classifier", "forest classifier", "CatBoost classifier"]
UNTUNED = ["200 columns", "unpruned forest", "huge trees", "300 categories", "ten classes"]
OTHER_MODELS = ["pipeline", "linear", "MLP"]
TREES = ["forest", *BOOSTERS]
ALL = TREES + CLASSIFIERS + UNTUNED + OTHER_MODELS
THREE = ["LightGBM", "forest", "CatBoost"]
LARGE = 200_000


@dataclass(frozen=True)
class Race:
    work: str
    workload: str
    n_rows: int | None
    call: Call
    peers: list[Callable[[Workload, Any], Peer]]
    plotted: bool = False  # whether the peers draw too


def _first(work: Workload, count: int) -> list[str]:
    chosen = [name for name in ("MedInc", "AveOccup", "HouseAge", "Age", "Fare") if name in work.X]
    return [*chosen, *work.X.columns][:count]


CALLS: dict[str, Call] = {
    "main_effects": lambda w: il.main_effects(w.model, w.X),
    "two features": lambda w: il.partial_dependence(w.model, w.X, _first(w, 2)),
    "three features": lambda w: il.partial_dependence(w.model, w.X, _first(w, 3), grid=20),
    "ice": lambda w: il.ice(w.model, w.X, _first(w, 1)),
    "ale": lambda w: il.ale(w.model, w.X, _first(w, 1)),
    "interaction_strength": lambda w: il.interaction_strength(w.model, w.X),
    "permutation_importance": lambda w: il.permutation_importance(w.model, w.X, w.y),
    "oob_importance": lambda w: il.oob_importance(w.model, w.X, w.y),
    "drop_column_importance": lambda w: il.drop_column_importance(
        w.model, w.X, w.y, cv=peers.FOLDS
    ),
    "impurity_importance": lambda w: il.impurity_importance(w.model),
    "correlation": lambda w: il.correlation(w.X),
    "feature_dependence": lambda w: il.feature_dependence(w.X),
    "tree_rules": lambda w: il.tree_rules(w.model, w.X),
    "tree_contributions": lambda w: il.tree_contributions(w.model, w.X),
    "linear_summary": lambda w: il.linear_summary(w.model, w.X, w.y),
}
_SPECIALISTS = {"LightGBM": peers.woodelf, "XGBoost": peers.woodelf, "CatBoost": peers.catboost_own}


def _races(
    work: str, names: list[str], *rivals: Any, n_rows: int | None = None, plotted: bool = False
) -> list[Race]:
    races = []
    for name in names:
        has_specialist = work == "main_effects" and name in _SPECIALISTS and not plotted
        others = [*rivals, *[_SPECIALISTS[name] for _ in range(has_specialist)]]
        races.append(Race(work, name, n_rows, CALLS[work], others, plotted))
    return races


RACES = [
    *_races("main_effects", ALL, peers.sklearn_effects),
    *_races("main_effects", [*THREE, "linear"], peers.sklearn_effects, n_rows=LARGE),
    *_races("main_effects", THREE, peers.sklearn_effects, n_rows=100),
    *_races("two features", [*THREE, "pipeline"], peers.sklearn_effects),
    *_races("three features", [*TREES, *CLASSIFIERS, "unpruned forest"], peers.sklearn_effects),
    *_races("ice", ALL, peers.sklearn_ice),
    *_races("ice", ["LightGBM", "CatBoost"], peers.sklearn_ice, n_rows=LARGE),
    *_races("permutation_importance", ALL, peers.sklearn_permutation),
    *_races(
        "permutation_importance", ["LightGBM", "linear"], peers.sklearn_permutation, n_rows=LARGE
    ),
    *_races("ale", ["LightGBM", "forest", "linear"], peers.pyale),
    *_races("ale", ["LightGBM"], peers.pyale, n_rows=LARGE),
    *_races("interaction_strength", [*THREE, "LightGBM classifier", "pipeline"]),
    *_races("oob_importance", ["bagged forest"]),
    *_races("drop_column_importance", ["linear", "one tree"], peers.refits_by_hand),
    *_races("drop_column_importance", ["linear"], peers.refits_by_hand, n_rows=LARGE),
    *_races("impurity_importance", ["forest", "huge trees"], peers.sklearn_impurity),
    *_races("correlation", ["linear", "200 columns"], peers.pandas_spearman),
    *_races("correlation", ["linear"], peers.pandas_spearman, n_rows=LARGE),
    *_races("feature_dependence", ["pipeline", "linear"]),
    *_races("tree_rules", ["one tree"], peers.sklearn_text),
    *_races("tree_rules", ["unpruned forest"]),
    *_races("tree_contributions", ["forest", "unpruned forest"], peers.paths_by_hand),
    *_races("tree_contributions", ["LightGBM"], n_rows=LARGE),
    *_races("linear_summary", ["least squares"], peers.statsmodels_ols),
    *_races("linear_summary", ["large least squares"], peers.statsmodels_ols),
    *_races(
        "main_effects", ["LightGBM", "CatBoost", "linear"], peers.sklearn_display, plotted=True
    ),
    *_races("two features", ["LightGBM"], peers.sklearn_display, plotted=True),
    *_races("ice", ["LightGBM", "linear"], peers.sklearn_display, plotted=True),
    *_races("tree_rules", ["one tree"], peers.sklearn_drawing, plotted=True),
]
