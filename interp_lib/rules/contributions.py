"""What each column adds to each row's output, along the paths of all the trees."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.engines.predict import PredictEngine
from interp_lib.inputs.checks import check_choice, check_count, check_result_size
from interp_lib.messages import say, with_facts
from interp_lib.models.adapters import as_model
from interp_lib.models.model import Predictor
from interp_lib.models.tables import table_for
from interp_lib.progress import progress
from interp_lib.result import Attribution, Names, Output, tidy_table
from interp_lib.rules.words import name_of
from interp_lib.trees.check import check_agreement
from interp_lib.trees.tree_model import EncodedTable, read_trees


@dataclass(frozen=True, eq=False, repr=False)
class TreeContributions(Attribution):
    """`values` is rows x the columns of X, with a last axis for several classes or outputs.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> model = DecisionTreeClassifier(max_depth=2, random_state=42).fit(X, y)
    >>> result = il.tree_contributions(model, X, target="virginica")
    >>> result.values.shape, result.values[100].round(2).tolist()
    ((150, 4), [0.0, 0.0, 0.17, 0.48])
    >>> ax = result.plot(row=100)
    """

    bias: Any  # a number, or one for each class or output
    values: np.ndarray
    features: tuple[Hashable, ...]
    rows: pd.Index
    output: Output
    data: pd.DataFrame  # a copy of X, for the labels of the waterfall
    engine: str = "trees"

    @property
    def prediction(self) -> np.ndarray:
        """The bias plus each row's contributions: the model's output, on the stated scale."""
        return self.bias + self.values.sum(axis=1)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each `row` of X and each `feature` (and class), with its `contribution`."""
        keys = {"row": self.rows.to_flat_index(), "feature": self.features}
        keys |= {self.output.noun: self.output.labels} if self.output.labels else {}
        named = [pd.Series(values, name=name) for name, values in keys.items()]
        return tidy_table(named, {"contribution": self.values})

    def _heading(self) -> str:
        bias = ", ".join(f"{value:.5g}" for value in np.atleast_1d(self.bias))
        facts = [say("fact.rows", count=len(self.rows)), say("waterfall.bias", bias=bias)]
        facts.append(say("fact.engine", engine=self.engine))
        return with_facts(say("waterfall.contributions", output=self.output), facts, "short_facts")

    def _shown(self) -> pd.DataFrame:
        return replace(self, values=self.values[:5], rows=self.rows[:5]).table

    def plot(
        self,
        ax: Any = None,
        *,
        row: int = 0,
        target: Any = None,
        lang: str | None = None,
        names: Names = None,
    ) -> Any:
        """A waterfall for the row at position `row`, from the bias to its output.

        Among several classes it shows `target`, by default the one predicted for the row.
        """
        from interp_lib.plots.waterfall import with_value

        if check_count("row", row, least=0) >= len(self.rows):
            raise ValueError(f"row is a position from 0 to {len(self.rows) - 1}; got {row}.")
        values, output, place = self.values[row], self.output, 0
        if target is not None:
            check_choice("target", target, output.labels or [output.target])
        if output.labels:
            default = (self.bias + values.sum(axis=0)).argmax() if output.is_classifier else 0
            place = default if target is None else output.labels.index(target)
            output = replace(output, target=output.labels[place])
        with self._drawing(lang, names):
            labels = [with_value(name_of(k), column.iloc[row]) for k, column in self.data.items()]
            titles = {place: say("waterfall.row", name=str(self.rows[row]))}
            ends = say("waterfall.from_bias"), say("waterfall.this_row")
            return self._waterfalls(values, labels, titles, ax, quantity=output.said(), ends=ends)


def tree_contributions(model: Any, X: Any, *, target: Any = None) -> TreeContributions:
    """Split each row's output among the columns, by following its path down every tree.

    A node's value is the mean of the leaves below it. Each step adds `value(child) - value(parent)`
    to the column that was tested, and the bias holds the roots' values. So `bias + sum of a row's
    contributions = output`, which is checked on every row. This is Saabas's method, not SHAP.

    Leaves are weighted as in training, so the bias is the weighted mean output of the training
    rows. Two libraries keep sample weights only for some losses, and otherwise count rows:
    HistGradientBoosting for squared error without monotonic constraints, and LightGBM for squared,
    absolute, Huber and quantile loss. XGBoost weighs by the loss's second derivative, which for
    squared error is the weight.

    The output is the prediction or the probability for a tree or a forest. For a booster it is
    the margin: log-odds for two classes, and the link scale for a loss such as Poisson's.

    Parameters
    ----------
    model
        As in `tree_rules`. An encoded column's contributions go to the column that it came from.
    X
        The rows to explain. A column that the model ignores contributes 0.
    target
        A class label. By default the second of two classes, or else all, as a last axis.

    Returns
    -------
    TreeContributions
        `.bias`, each row's parts as `.values` and `.table`, and a waterfall as `.plot(row=)`.

    Examples
    --------
    >>> import interp_lib as il, pandas as pd
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X = pd.DataFrame({"rooms": [1, 1, 2, 2], "garden": [0, 1, 0, 1]})
    >>> model = DecisionTreeRegressor().fit(X, [10, 12, 20, 22])
    >>> result = il.tree_contributions(model, X.tail(1))
    >>> float(result.bias), result.values
    (16.0, array([[5., 1.]]))
    """
    from interp_lib.engines.kernels.paths import Paths

    read = as_model(model)
    table = table_for(read, X)
    trees, predictor = read_trees(read, table), Predictor.of_sum(read, target)
    paths = Paths(trees)
    bias = predictor.select(paths.bias)
    shape = (table.n_rows, len(table.names), len(bias))
    check_result_size(int(np.prod(shape)))
    values, places = np.zeros(shape), [table.names.index(name) for name in table.features]
    with progress(table.n_rows) as advance:
        for rows, totals in paths.blocks(EncodedTable(trees, table)):
            values[rows, places] = predictor.select(totals)
            advance(len(totals))
    found, own = bias + values.sum(axis=1), PredictEngine(predictor).outputs(table, {})
    size = np.maximum(np.abs(found).max(axis=0), np.abs(predictor.select(trees.ensemble.bias)))
    check_agreement(trees, predictor, found, own, size)
    data = pd.DataFrame({name: table.column(name).copy() for name in table.names}, copy=False)
    output = predictor.output(len(bias))
    bias, values = output.squeezed(bias)[()], output.squeezed(values)
    return TreeContributions(bias, values, tuple(table.names), table.row_labels, output, data)
