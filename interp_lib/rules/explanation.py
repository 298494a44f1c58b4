"""One row's path down one tree."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.messages import label_name, said, say
from interp_lib.result import Attribution, Names
from interp_lib.rules.conditions import Condition, true_for
from interp_lib.rules.tree import Tree
from interp_lib.rules.words import level_of, outcome, phrase, without_missing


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
    tests: tuple[Condition, ...] = ()  # to put into words again

    @property
    def values(self) -> np.ndarray:
        """What each test added."""
        return self.table["contribution"].to_numpy()[1:]

    @property
    def _features(self) -> pd.Series:
        return self.table["feature"]

    def _heading(self) -> str:
        is_label = self.verdict == level_of(self.prediction)
        verdict = level_of(label_name(self.prediction)) if is_label else self.verdict
        return say("waterfall.path", outcome=verdict, quantity=self.quantity)

    def _tests(self) -> list[str]:
        return [phrase(test) for test in self.tests] or self.table["condition"].tolist()[1:]

    def _shown(self) -> pd.DataFrame:
        values = [f"{v:.7g}" if isinstance(v, float) else v for v in self.table["value"]]
        shown = self.table.assign(
            value=["", *values[1:]], condition=[say("waterfall.all_rows"), *self._tests()]
        )
        return shown.drop(columns="feature")

    def plot(self, ax: Any = None, *, lang: str | None = None, names: Names = None) -> Any:
        """A waterfall with a bar for each test, in order."""
        with self._drawing(lang, names):
            ends = say("waterfall.all_rows"), say("waterfall.this_leaf")
            words = {"quantity": said(self.quantity), "ends": ends, "are_tests": True}
            return self._waterfalls(self.values, self._tests(), {0: None}, ax, **words)


def explain_path(
    tree: Tree, values: dict[Any, Any], path: list[int], totals: np.ndarray, quantity: str
) -> PathExplanation:
    conditions = [tree.branches[node].condition for node in path[1:]]
    tested = [values[condition.feature] for condition in conditions]
    tests = tuple(
        condition if pd.isna(value) else true_for(without_missing(condition), value)
        for condition, value in zip(conditions, tested, strict=True)
    )
    table = pd.DataFrame(
        {
            "feature": pd.Series([None, *(c.feature for c in conditions)], dtype=object),
            "condition": [say("waterfall.all_rows"), *map(phrase, tests)],
            "value": pd.Series([None, *tested], dtype=object),
            "contribution": np.diff(totals, prepend=totals[0]),
            "total": totals,
        }
    ).rename_axis("step")
    if tree.rows is not None:
        table["support"] = tree.rows[path]
    prediction, verdict = tree.prediction(path[-1]), outcome(tree, path[-1])
    return PathExplanation(table, float(totals[0]), prediction, quantity, verdict, tests)
