"""One row's path down one tree."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.result import Attribution
from interp_lib.rules.conditions import true_for
from interp_lib.rules.tree import Tree
from interp_lib.rules.words import outcome, phrase, without_missing


@dataclass(frozen=True, eq=False, repr=False)
class PathExplanation(Attribution):
    """`table` has a row for the start, then one for each test that the row met.

    Its `contribution` is what the step added, and `total` the mean of the training rows so far.
    So `bias` plus the contributions is `total`'s last value, the tree's `quantity` for this row.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> model = DecisionTreeClassifier(max_depth=2, random_state=42).fit(X, y)
    >>> path = il.tree_rules(model, X).explain(X.iloc[100])
    >>> path.prediction, path.table["total"].round(2).tolist()
    ('virginica', [0.33, 0.5, 0.98])
    >>> ax = path.plot()
    """

    table: pd.DataFrame
    bias: float
    prediction: Any  # a label or a number, as `to_python` gives it
    quantity: str
    verdict: str

    @property
    def values(self) -> np.ndarray:
        """What each test added."""
        return self.table["contribution"].to_numpy()[1:]

    def describe(self) -> str:
        return f"One row's path to {self.verdict}, adding up the {self.quantity}"

    def _shown(self) -> pd.DataFrame:
        values = [f"{v:.7g}" if isinstance(v, float) else v for v in self.table["value"]]
        return self.table.assign(value=["", *values[1:]]).drop(columns="feature")

    def plot(self, ax: Any = None) -> Any:
        """A waterfall with a bar for each test, in order."""
        ends = {"start_label": "all rows", "end_label": "this row's leaf"}
        words = ends | {"quantity": self.quantity, "sort": False, "noun": "tests"}
        labels = self.table["condition"].tolist()[1:]
        return self._waterfalls(self.values, labels, {0: None}, ax, **words)


def explain_path(
    tree: Tree, values: dict[Any, Any], path: list[int], totals: np.ndarray, quantity: str
) -> PathExplanation:
    conditions = [tree.branches[node].condition for node in path[1:]]
    tested = [values[condition.feature] for condition in conditions]
    phrases = [
        phrase(condition if pd.isna(value) else true_for(without_missing(condition), value))
        for condition, value in zip(conditions, tested, strict=True)
    ]
    table = pd.DataFrame(
        {
            "feature": pd.Series([None, *(c.feature for c in conditions)], dtype=object),
            "condition": ["all rows", *phrases],
            "value": pd.Series([None, *tested], dtype=object),
            "contribution": np.diff(totals, prepend=totals[0]),
            "total": totals,
        }
    ).rename_axis("step")
    if tree.rows is not None:
        table["support"] = tree.rows[path]
    prediction, verdict = tree.prediction(path[-1]), outcome(tree, path[-1])
    return PathExplanation(table, float(totals[0]), prediction, quantity, verdict)
