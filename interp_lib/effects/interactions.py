"""Friedman's H: how much of a joint effect is more than the sum of its parts."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from itertools import chain, combinations
from typing import Any, Literal

import numpy as np
import pandas as pd

from interp_lib.engines.base import Engine, Group, in_lists
from interp_lib.engines.choice import EngineName, choose_engine
from interp_lib.inputs.checks import check_choice, check_count, check_limit, check_result_size
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import levels_of
from interp_lib.messages import say, with_facts
from interp_lib.models.adapters import as_model
from interp_lib.models.model import Predictor, Response
from interp_lib.models.tables import prepare
from interp_lib.result import Names, Output, Result

# Rows x columns that the model would be shown: hours of work for even a quick one.
MAX_PREDICTED_CELLS = 10**11
NUMBERS_AT_ONCE = 2**23
MOST_FEATURES = 200
RARE_SHARE = 0.1  # of the sample, for each rare value
FEW_VALUES = 50  # With more, a column of numbers can only be rare by being missing.


@dataclass(frozen=True, eq=False, repr=False)
class InteractionStrength(Result):
    """`table` has a row for each pair, and `overall` for each feature against all the others.

    Both are sorted by `strength`, and have a row for each class if there are several.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.ensemble import HistGradientBoostingRegressor
    >>> X, y = il.datasets.load_bike()
    >>> model = HistGradientBoostingRegressor(random_state=0).fit(X, y)
    >>> result = il.interaction_strength(model, X, ["temp", "hum", "windspeed"])
    >>> list(result.table)
    ['feature_1', 'feature_2', 'h2', 'strength']
    >>> ax = result.plot(overall=True)
    """

    table: pd.DataFrame
    overall: pd.DataFrame
    output: Output
    n_rows: int
    n_rows_given: int
    random_state: int | None
    engine: str
    engine_reason: str | None = None

    @property
    def _features(self) -> pd.Index:
        return self.overall.index.get_level_values("feature")

    def _heading(self) -> str:
        rows = say("fact.rows", count=self.n_rows)
        if self.n_rows < self.n_rows_given:
            sample = {"shown": self.n_rows, "count": self.n_rows_given, "seed": self.random_state}
            rows = say("interaction.sample", **sample)
        engine = say("fact.engine", engine=self.engine)
        return with_facts(say("interaction.heading"), [self.output, rows, engine])

    def plot(
        self,
        ax: Any = None,
        *,
        overall: bool = False,
        top: int = 12,
        color: Any = None,
        lang: str | None = None,
        names: Names = None,
    ) -> Any:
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
        with self._drawing(lang, names):
            return draw_interactions(strongest, keys, noun, self.output.said(), top, color, ax)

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
    response: Response | Literal["auto"] = "auto",
    sample_weight: Any = None,
    engine: EngineName = "auto",
    n_jobs: int | None = None,
) -> InteractionStrength:
    """Rank pairs of features by how far their joint effect is from the sum of their own effects.

    `strength = sqrt(mean((PD_jk - PD_j - PD_k)^2))` and `h2 = strength^2 / mean(PD_jk^2)`, where
    each partial dependence is centred and taken at the rows' own values. `h2` is the H squared of
    Friedman and Popescu (2008). It is a share, so it can be large for two features that hardly
    matter, and it can pass 1 for correlated ones. `strength` is in the units of the output.
    In `.overall`, `k` stands for all other features. What is within rounding error counts as 0.

    Parameters
    ----------
    features
        The columns to pair up. By default every column that the model takes.
    max_rows
        Of a longer table, a sample of this many rows is used, since the cost of the `predict`
        engine grows with their square. Rows with a rare value are likelier to be in it, and then
        count for less. `None` uses all.
    random_state
        The seed of that sample.
    response
        `"auto"` is the scale on which the model adds, so that a link is not taken for an
        interaction: its margin, or else its log-odds. A forest adds probabilities. A model that
        gives exactly 0 or 1, as after isotonic calibration, has no log-odds, so its probabilities
        are measured: pass the model from before the calibration. A function is measured as it is,
        so let it return log-odds. `"probability"` and `"raw"` are as in `partial_dependence`.
    model, X, target, sample_weight, engine, n_jobs
        As in `partial_dependence`.

    Returns
    -------
    InteractionStrength
        The pairs in `.table` and the features in `.overall`, the strongest first.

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
    check_choice("response", response, ("auto", "probability", "raw"))
    read = as_model(model)
    scale: Any = response if response != "auto" else "raw" if read.margin else "probability"
    predictor, table = prepare(model, X, target, scale, sample_weight)
    names = table.features if features is None else table.find_all(features)
    remedy = "Pass the ten or so most important columns as features="
    check_limit("interaction_strength", len(names), MOST_FEATURES, "features", remedy)
    if max_rows is not None:
        table = _sample(table, names, check_count("max_rows", max_rows, least=2), random_state)
    about = table, names, random_state, engine, n_jobs
    if response == "auto" and read.classes and not read.margin and read.link != "identity":
        with suppress(ValueError):  # A probability of 0 has no logarithm.
            return _measure(Predictor.of_log_probabilities(read, target), *about)
    return _measure(predictor, *about)


def _measure(
    predictor: Predictor,
    table: Table,
    names: Group,
    random_state: int | None,
    engine: EngineName,
    n_jobs: int | None,
) -> InteractionStrength:
    n_rows, n_groups = table.n_rows, len(names) * (len(names) + 3) // 2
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
        n_rows_given=(table.origin[0] if table.origin else table).n_rows,
        random_state=random_state,
        engine=chosen.name,
        engine_reason=chosen.reason,
    )


def _sample(table: Table, names: Group, count: int, seed: int | None) -> Table:
    """Priority sampling: rows of a large size are kept, and a small one stands in for others."""
    if table.n_rows <= count:
        return table
    extra = table.shares * reduce(np.maximum, (_rarity(table, name) for name in names))
    sizes = table.shares + extra / max(1, extra.sum())  # Rare values get half the rows at most.
    priority = sizes / (1 - np.random.default_rng(seed).random(table.n_rows))
    ranked = np.argpartition(-priority, count)
    sample = table.take(rows := np.sort(ranked[:count]))
    if table.weights is not None or extra.any():
        sample.weights = table.shares[rows] * np.maximum(
            1, priority[ranked[count]] / sizes[rows].clip(1e-300)
        )
    return sample


def _rarity(table: Table, name: Hashable) -> np.ndarray:
    """How many times more often each row must be drawn, for its value to be seen well."""
    column = table.column(name)
    has_levels = table.kind(name) == "category"
    has_levels = has_levels or len(levels_of(column.take(table.spread_rows(1000)))[1]) <= FEW_VALUES
    codes = levels_of(column)[0] + 1 if has_levels else column.isna().to_numpy(dtype=int)
    mass = np.bincount(codes, table.shares)
    wanted = min(RARE_SHARE, 1 / np.count_nonzero(mass))
    return np.where(mass < wanted / 2, wanted / mass.clip(1e-300) - 1, 0)[codes]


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
    check_result_size((table.n_rows * len(names) + 4 * len(pairs)) * outputs.shape[1])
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
