"""A fitted tree model with its preprocessing: from the user's columns to the Ensemble."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.model import Model
from interp_lib.inputs.pipeline import Traced, trace
from interp_lib.inputs.pipeline_steps import Column, RefusedValue, UnsupportedStep, apply_columns
from interp_lib.inputs.wrappers import unwrap
from interp_lib.trees.ensemble import Ensemble, UnsupportedTrees
from interp_lib.trees.feature import Feature

# A class, by its package and name, and the file in readers/ that reads it and its subclasses.
READERS = {
    ("sklearn", "DecisionTreeRegressor"): "scikit_learn",
    ("sklearn", "DecisionTreeClassifier"): "scikit_learn",
    ("sklearn", "ForestRegressor"): "scikit_learn",
    ("sklearn", "ForestClassifier"): "scikit_learn",
    ("sklearn", "BaseGradientBoosting"): "scikit_learn",
    ("sklearn", "BaggingRegressor"): "scikit_learn",
    ("sklearn", "BaggingClassifier"): "scikit_learn",
    ("sklearn", "BaseHistGradientBoosting"): "hist_gradient_boosting",
    ("lightgbm", "LGBMModel"): "lightgbm",
    ("lightgbm", "Booster"): "lightgbm",
    ("xgboost", "XGBModel"): "xgboost",
    ("xgboost", "Booster"): "xgboost",
    ("catboost", "CatBoost"): "catboost",
}


@dataclass(frozen=True)
class Outline:
    """The rough size of a tree model, known without reading it."""

    library: str  # the name of its reader
    trees: int
    depth: float  # of a typical leaf
    leaves: float  # in a typical tree


@dataclass(frozen=True)
class TreeModel:
    """The trees, and how the user's columns become the encoded matrix that they split.

    Encoded column j is input j of the final estimator: the pipeline makes it as
    `traced.columns[j]` says, and the library then reads it as `features[j]` says.
    """

    library: str
    ensemble: Ensemble
    features: Sequence[Feature]
    traced: Traced

    @cached_property
    def sources(self) -> np.ndarray:
        """For each encoded column, the position of the user's column that it comes from."""
        return np.array([column.source for column in self.traced.columns], dtype=np.intp)

    @property
    def tolerance(self) -> float:
        """How closely the model's own output is matched. XGBoost adds up in float32."""
        return 1e-5 if self.library == "xgboost" else 1e-9

    def encode(self, position: int, values: Any) -> np.ndarray:
        """Encode values of one user's column, as (values, encoded columns from that source).

        Raises UnsupportedTrees for a value that the model itself would refuse.
        """
        dtype = getattr(values, "dtype", None)
        if isinstance(dtype, pd.CategoricalDtype | pd.StringDtype):
            rows, distinct = pd.factorize(values, use_na_sentinel=False)
            return self._encode(position, distinct)[rows]
        return self._encode(position, values)

    def encode_all(self, columns: Iterable[Any]) -> np.ndarray:
        """The encoded matrix for all the user's columns, given in the model's order."""
        parts = [self.encode(position, values) for position, values in enumerate(columns)]
        encoded = np.empty((len(parts[0]), len(self.sources)))
        encoded[:, np.argsort(self.sources, kind="stable")] = np.hstack(parts)
        return encoded

    def outputs(self, margin: np.ndarray, model: Model) -> np.ndarray:
        """What `model.outputs` gives for rows with these margins. Columns are the last axis."""
        return model.select(margin if model.is_raw else self.ensemble.apply_link(margin))

    def _encode(self, position: int, values: Any) -> np.ndarray:
        made = np.flatnonzero(self.sources == position).tolist()
        columns = [self.traced.columns[j] for j in made] + self._checks.get(position, [])
        encoded = np.empty((len(made), len(values)))
        try:
            results = apply_columns(columns, values) if columns else []
            for row, j in enumerate(made):
                encoded[row] = self.features[j].encode(results[row])
        except RefusedValue as error:
            name = position if self.traced.names is None else self.traced.names[position]
            raise UnsupportedTrees(f"Column {name!r} cannot be used: {error}.") from error
        return encoded.T

    @cached_property
    def _checks(self) -> dict[int, list[Column]]:
        by_source: dict[int, list[Column]] = {}
        for column in self.traced.checks:
            by_source.setdefault(column.source, []).append(column)
        return by_source


def read_trees(model: Any, X: Any = None) -> TreeModel:
    """Read a fitted tree model, bare or behind search wrappers and column-wise preprocessing.

    `X` is the table as the model takes it, or any rows of it. Only its dtypes are used: they
    decide the precision of scalers, and which columns a booster reads as categories.
    """
    library, reader = _reader(unwrap(model)[1])
    with _or_unsupported(library):
        traced = trace(model, X)
        ensemble, features = reader.read(traced)
    return TreeModel(library, ensemble, features, traced)


def describe(model: Any) -> Outline | None:
    """The model's rough size at almost no cost, or None if it is not a fitted tree model."""
    estimator = unwrap(model)[1]
    try:
        library, reader = _reader(estimator)
        with _or_unsupported(library):
            trees, depth, leaves = reader.outline(estimator)
        return Outline(library, int(trees), float(depth), float(leaves))
    except UnsupportedTrees:
        return None


def split_gains(estimator: Any) -> np.ndarray:
    """The library's own importance of each input of a final estimator, on any scale.

    This is the total fall in impurity or loss; for CatBoost, the change in prediction. It needs
    no reading, so it also works for linear leaves and target statistics.
    """
    return np.asarray(_reader(estimator)[1].gains(estimator), dtype=float)


@contextmanager
def _or_unsupported(library: str) -> Iterator[None]:
    """Readers rely on private layouts. If a release changes one, `predict` must still work."""
    try:
        yield
    except UnsupportedTrees:
        raise
    except UnsupportedStep as error:
        raise UnsupportedTrees(str(error)) from error
    except Exception as error:
        raise UnsupportedTrees(f"The {library} reader failed on this model: {error!r}") from error


def _reader(estimator: Any) -> tuple[str, ModuleType]:
    kind = type(estimator)
    for base in kind.__mro__:
        package = base.__module__.partition(".")[0]
        if library := READERS.get((package, base.__name__)):
            break
    else:
        raise UnsupportedTrees(
            "Expected a tree model from scikit-learn, LightGBM, XGBoost or CatBoost, "
            f"but got {kind.__name__}."
        )
    for method in ("predict", "predict_proba", "decision_function"):
        if hasattr(kind, method) and not getattr(kind, method).__module__.startswith(package):
            raise UnsupportedTrees(f"{kind.__name__} has a {method} of its own, beyond its trees.")
    reader = import_module(f"interp_lib.trees.readers.{library}")
    if not reader.is_fitted(estimator):
        raise UnsupportedTrees(f"This {kind.__name__} is not fitted. Call its fit method first.")
    return library, reader
