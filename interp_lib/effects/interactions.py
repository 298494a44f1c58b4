"""Friedman's H: how much of a joint effect is more than the sum of its parts."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.engines.base import Engine, Group, in_lists
from interp_lib.engines.choice import EngineName, choose_engine
from interp_lib.inputs.checks import check_count, check_result_size
from interp_lib.inputs.table import Table
from interp_lib.models.model import Predictor, Response
from interp_lib.models.tables import prepare
from interp_lib.result import Output, Result

# Rows x columns that the model would be shown: hours of work for even a quick one.
MAX_PREDICTED_CELLS = 10**11
NUMBERS_AT_ONCE = 2**23


@dataclass(frozen=True, eq=False, repr=False)
class InteractionStrength(Result):
    """`table` has a row for each pair, and `overall` for each feature against all the others.

    Both are sorted by `strength`, and have a row for each class if there are several.
    """

    table: pd.DataFrame
    overall: pd.DataFrame
    output: Output
    n_rows: int
    n_rows_given: int
    random_state: int | None
    engine: str
    engine_reason: str | None = None

    def describe(self) -> str:
        rows = f"{self.n_rows:,} rows"
        if self.n_rows < self.n_rows_given:
            rows = f"a sample of {self.n_rows:,} of {self.n_rows_given:,} rows"
            rows += f", seed {self.random_state}"
        return f"Interaction strength ({self.output}; {rows}; {self.engine} engine)"

    def plot(self, ax: Any = None, *, overall: bool = False, top: int = 12) -> Any:
        """Bars for the `top` strongest pairs, or features if `overall`, each with its H squared.

        Of several classes, each bar shows the one for which it is longest.
        """
        from interp_lib.plots.bars import draw_interactions

        overall = overall or self.table.empty
        table = self.overall.reset_index() if overall else self.table
        keys = ["feature"] if overall else ["feature_1", "feature_2"]
        noun = self.output.noun if self.output.labels else None
        # The table is sorted, so this keeps each one's strongest class.
        strongest, top = table.drop_duplicates(keys), check_count("top", top)
        return draw_interactions(strongest, keys, noun, str(self.output), top, ax)

    def _shown(self) -> pd.DataFrame:
        return self.table if len(self.table) else self.overall


def interaction_strength(
    model: Any,
    X: Any,
    features: Any = None,
    *,
    max_rows: int | None = 500,
    random_state: int | None = 0,
    target: Any = None,
    response: Response = "probability",
    sample_weight: Any = None,
    engine: EngineName = "auto",
    n_jobs: int | None = None,
) -> InteractionStrength:
    """Rank pairs of features by how far their joint effect is from the sum of their own effects.

    `strength = sqrt(mean((PD_jk - PD_j - PD_k)^2))` and `h2 = strength^2 / mean(PD_jk^2)`, where
    each partial dependence is centred and taken at the rows' own values. `h2` is the H squared of
    Friedman and Popescu (2008). It is a share, so it can be large for two features that hardly
    matter, and it can pass 1 for correlated ones. `strength` is in the units of the prediction.
    In `.overall`, `k` stands for all other features. What is within rounding error counts as 0.

    Parameters
    ----------
    features
        The columns to pair up. By default every column that the model takes.
    max_rows
        Of a longer table, a sample of this many rows is used, since the cost of the `predict`
        engine grows with their square. `None` uses all.
    random_state
        The seed of that sample.
    model, X, target, response, sample_weight, engine, n_jobs
        As in `partial_dependence`.

    Examples
    --------
    >>> import interp_lib as il, pandas as pd
    >>> X = pd.DataFrame({"a": [-1, -1, 1, 1], "b": [-1, 1, -1, 1], "c": [0, 1, 2, 3]})
    >>> il.interaction_strength(lambda X: 3 * X["a"] * X["b"] + X["c"], X).table
      feature_1 feature_2   h2  strength
    0         a         b  1.0       3.0
    1         a         c  0.0       0.0
    2         b         c  0.0       0.0
    """
    predictor, whole = prepare(model, X, target, response, sample_weight)
    names = whole.features if features is None else whole.find_all(features)
    table = whole
    if max_rows is not None:
        table = _sample(whole, check_count("max_rows", max_rows, least=2), random_state)
    n_rows, n_groups = table.n_rows, len(names) * (len(names) + 3) // 2
    check_result_size((n_rows * len(names) + 4 * n_groups) * predictor.n_outputs)
    chosen = choose_engine(predictor, table, engine, n_jobs, "averages_at_rows", n_rows * n_groups)
    if chosen.name == "predict":
        _check_cost(table, len(names), n_groups)
    pairs = list(combinations(names, 2))
    by_feature, by_pair = _statistics(predictor, table, chosen, names, pairs)
    output = predictor.output(by_feature.shape[-1])
    overall = _ranked([(name,) for name in names], ["feature"], by_feature, output)
    return InteractionStrength(
        table=_ranked(pairs, ["feature_1", "feature_2"], by_pair, output),
        overall=overall.set_index("feature"),
        output=output,
        n_rows=n_rows,
        n_rows_given=whole.n_rows,
        random_state=random_state,
        engine=chosen.name,
        engine_reason=chosen.reason,
    )


def _sample(table: Table, count: int, seed: int | None) -> Table:
    """Priority sampling: heavy rows are kept, and a light one stands in for those left out."""
    if table.n_rows <= count:
        return table
    priority = table.shares / (1 - np.random.default_rng(seed).random(table.n_rows))
    ranked = np.argpartition(-priority, count)
    rows = np.sort(ranked[:count])
    weights = np.maximum(table.shares[rows], priority[ranked[count]])
    sample = table.take(rows)
    sample.weights = None if table.weights is None else weights
    return sample


def _check_cost(table: Table, n_features: int, n_groups: int) -> None:
    n_rows, cells_per_row = table.n_rows, n_groups * len(table.features)
    if n_rows**2 * cells_per_row > MAX_PREDICTED_CELLS:
        raise ValueError(
            f"Pairing {n_features:,} features on {n_rows:,} rows would take "
            f"{n_rows**2 * n_groups:,} predictions from this model. Pass the ten or so most "
            "important columns as features=, or a smaller max_rows."
        )


def _statistics(
    predictor: Predictor, table: Table, engine: Engine, names: Group, pairs: Sequence[Group]
) -> tuple[np.ndarray, np.ndarray]:
    """For the features and for the pairs: an array of items x (h2, strength) x outputs."""
    shares, outputs = table.shares, engine.outputs(table, {})
    noise = predictor.model.rounding(outputs)

    def measure(joint: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        parts = np.array([joint - first - second, joint])
        strength, size = np.sqrt(shares @ (parts - (shares @ parts)[:, None]) ** 2)
        # Where the parts vary and the joint effect does not, there is no share to give.
        h2 = (strength / np.where(size > noise, size, np.nan)) ** 2
        return np.where(strength > noise, [h2, strength], 0.0)

    rests = [[other for other in table.features if other != name] for name in names]
    groups = chain(([name] for name in names), filter(None, rests), pairs)
    batches = in_lists(groups, NUMBERS_AT_ONCE // outputs.size)
    averages = chain.from_iterable(engine.averages_at_rows(table, batch) for batch in batches)
    alone = {name: next(averages) for name in names}
    by_feature = [
        measure(outputs, alone[name], next(averages) if rest else 0 * outputs)
        for name, rest in zip(names, rests, strict=True)
    ]
    by_pair = [measure(next(averages), alone[first], alone[second]) for first, second in pairs]
    return np.array(by_feature), np.reshape(by_pair, (len(pairs), 2, outputs.shape[-1]))


def _ranked(
    keys: Sequence[Sequence[Hashable]], columns: list[str], numbers: np.ndarray, output: Output
) -> pd.DataFrame:
    table = pd.DataFrame(keys, columns=columns, dtype=object)
    if output.labels:
        table = table.merge(pd.Series(output.labels, name=output.noun), how="cross")
    table = table.assign(h2=numbers[:, 0].ravel(), strength=numbers[:, 1].ravel())
    return table.sort_values("strength", ascending=False, kind="stable", ignore_index=True)
