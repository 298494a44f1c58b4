"""One tree as rules: a table, text, Python, SQL, a drawing, and the path of a row."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from interp_lib.inputs.checks import check_choice, check_count
from interp_lib.messages import message, say, with_facts
from interp_lib.messages.current import ENGLISH, worded, wording
from interp_lib.models.adapters import as_model
from interp_lib.models.model import ALL_CLASSES, Predictor
from interp_lib.models.tables import table_for
from interp_lib.result import Names, Output, Result
from interp_lib.rules import words
from interp_lib.rules.conditions import Numbers
from interp_lib.rules.explanation import PathExplanation, explain_path
from interp_lib.rules.python_code import as_python
from interp_lib.rules.reading import read_tree
from interp_lib.rules.sql_code import as_sql
from interp_lib.rules.tree import Tree
from interp_lib.trees.check import check_trees
from interp_lib.trees.tree_model import read_trees

MOST_LEAVES_DRAWN = 512


@dataclass(frozen=True, eq=False, repr=False)
class TreeRules(Result):
    """The rules of tree `number` out of `n_trees`.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> model = DecisionTreeClassifier(max_depth=1, random_state=42).fit(X, y)
    >>> rules = il.tree_rules(model, X)
    >>> print(rules.to_sql(target="setosa", dialect="postgresql"))
    CASE
      WHEN "petal length"::DOUBLE PRECISION <= 2.4499999284744263e0 THEN 1.0e0
      ELSE 0.0e0
    END::DOUBLE PRECISION
    >>> ax = rules.plot(row=X.iloc[0])
    """

    tree: Tree
    number: int
    n_trees: int
    output: Output
    support_is_of_x: bool

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each leaf, in the order of `to_text`.

        `rule` has the merged conditions, and `or_missing` those of its columns that may be
        missing instead. Then come `prediction`, `support` (the training rows), their `weight` if
        they were weighted or drawn with replacement, and each class's count, as `n_<class>`.
        """
        with worded(ENGLISH):
            return self._table()

    def _shown(self) -> pd.DataFrame:
        return self.table if wording().lang == "en" and not wording().names else self._table()

    def _table(self) -> pd.DataFrame:
        tree = self.tree
        leaves = [node for node, _ in tree.walk() if not tree.children[node]]
        rules = [words.rule_text(tree.rule(leaf)) for leaf in leaves]
        columns: dict[str, Any] = dict(pd.DataFrame(rules, columns=["rule", "or_missing"]))
        if tree.classes is None and self.output.labels:
            names = [f"prediction_{label}" for label in self.output.labels]
            columns.update(zip(names, tree.values[leaves].T, strict=True))
        else:
            columns["prediction"] = [tree.prediction(leaf) for leaf in leaves]
        if tree.rows is not None:
            columns["support"] = tree.rows[leaves]
        if tree.rows is None or not (tree.is_boosted or (tree.rows == tree.weights).all()):
            columns["weight"] = tree.weights[leaves]
        if tree.classes is not None:
            counts = tree.counts(leaves)
            counts = counts.astype(int) if (counts % 1 == 0).all() else counts
            columns.update(zip((f"n_{label}" for label in tree.classes), counts.T, strict=True))
        return pd.DataFrame(columns).rename_axis("leaf")

    @property
    def _features(self) -> list[Hashable]:
        return self.tree.columns

    def _heading(self) -> str:
        tree = self.tree
        facts = [say("tree.leaves", count=tree.leaves[0]), say("tree.depth", depth=tree.heights[0])]
        if tree.rows is not None:
            rows = "tree.rows_of_x" if self.support_is_of_x else "tree.training_rows"
            facts.append(say(rows, count=tree.rows[0]))
        if tree.is_boosted:
            facts.append(say("tree.adds", output=self.output))
        elif tree.classes is None and self.output.scale != "prediction":
            facts.append(say("tree.gives", output=self.output))
        form = "tree.heading" if self.n_trees == 1 else "tree.one_of_many"
        return with_facts(say(form, number=self.number, count=self.n_trees), facts, "short_facts")

    def to_text(self, lang: str | None = None, *, names: Names = None) -> str:
        """Nested if/else text. `lang` and `names` are as in `options`."""
        with self._wording(lang, names):
            return words.nested_text(self.tree)

    def to_python(self) -> str:
        """Source that defines `predict(row)` for a mapping, and gives exactly what the tree does.

        None, NaN and `pandas.NA` are missing. A missing value or a level that the model refuses
        raises ValueError.
        """
        return as_python(self.tree)

    def to_sql(self, *, target: Any = None, dialect: str = "sqlite") -> str:
        """One `CASE` expression, which gives exactly what the tree does.

        NULL and NaN are missing, and a missing value or a level that the model refuses gives NULL.
        A column that the table lacks, or text such as `''` among numbers, is an error there.

        Parameters
        ----------
        target
            Give this class's probability, or this one of several outputs.
        dialect
            `"sqlite"` (which DuckDB runs too), `"duckdb"`, `"postgresql"` or `"mysql"` (also for
            MariaDB). Categories are compared exactly, whatever the collation. For PostgreSQL's
            boolean columns, pass `X` to `tree_rules`. Dates stored as text must be in ISO form.
        """
        tree = self.tree
        if target is None and (tree.classes is not None or not self.output.labels):
            return as_sql(tree, tree.prediction, dialect)
        column = self._column(target)
        return as_sql(tree, lambda node: tree.values[node, column].item(), dialect)

    def to_dot(self, *, lang: str | None = None, names: Names = None) -> str:
        """The whole tree in Graphviz's DOT language."""
        with self._wording(lang, names):
            return words.as_dot(self.tree)

    def explain(self, row: Any, *, target: Any = None) -> PathExplanation:
        """Each test that one row met, the row's value, and what that step added.

        `row` is a Series, a mapping, a sequence or a one-row table. A classifier adds up the
        probability of `target`: by default the second of two classes, or else the predicted one.
        """
        values = self.tree.read_row(row)
        path = self.tree.path(values)
        labels, column, output = self.output.labels, 0, self.output
        if labels and target is None and output.is_classifier:
            target = labels[1 if len(labels) == 2 else self.tree.values[path[-1]].argmax()]
        if labels or target is not None:
            column, output = self._column(target), replace(output, target=target)
        totals, quantity = self.tree.values[path, column], message("word.as_is", words=output)
        with worded(ENGLISH):
            return explain_path(self.tree, values, path, totals, quantity)

    def plot(
        self,
        ax: Any = None,
        *,
        row: Any = None,
        max_depth: int = 5,
        cmap: Any = None,
        lang: str | None = None,
        names: Names = None,
    ) -> Any:
        """Draw the tree from left to right down to `max_depth`, with the path of `row` lit up.

        `cmap` colours the leaves of a regression tree.
        """
        from interp_lib.plots.tree import draw_tree

        tree = self.tree
        path = [] if row is None else tree.path(tree.read_row(row))
        depths = dict(tree.walk(check_count("max_depth", max_depth)))
        ends = {node for node in depths if depths[node] == max_depth or not tree.children[node]}
        if len(ends) > MOST_LEAVES_DRAWN:
            raise ValueError(
                f"At max_depth={max_depth} the drawing has {len(ends):,} leaves, and the limit is "
                f"{MOST_LEAVES_DRAWN}. Use a smaller max_depth, or to_text() or to_dot() for all."
            )
        with self._drawing(lang, names):
            nodes = {node: _drawn(tree, node, depths[node], node in ends) for node in depths}
            return draw_tree(nodes, path, len(tree.classes or ()), tree.is_boosted, cmap, ax)

    def _column(self, target: Any) -> int:
        allowed = self.output.labels or (self.output.target,)
        check_choice("target", target, allowed)
        return allowed.index(target)


def tree_rules(model: Any, X: Any = None, *, tree: int = 0) -> TreeRules:
    """Read a decision tree, or one tree of a forest or a booster, as rules.

    A row meets the conditions of exactly one leaf, and gets that leaf's prediction. In a
    pipeline, conditions are in the user's own columns and units, whatever imputers, scalers and
    encoders come between. A booster's tree predicts what it adds to the margin.

    `to_python()` and `to_sql()` hold thresholds exact to the last float. Text shows the shortest
    number within float32's precision of the threshold, with more digits or another sign
    wherever a whole number or a value of `X` would otherwise be on the wrong side. For a new
    value that close to a threshold, such as 2.45 itself below, trust the code or `explain`.

    Parameters
    ----------
    model
        A fitted tree model from scikit-learn, LightGBM, XGBoost or CatBoost, bare or in a
        pipeline or a search.
    X
        The table, if at hand. It gives the names that the model lacks or rewrote, and the dtypes:
        a scaler rounds differently on float32 columns. For XGBoost and CatBoost, which record no
        counts, the support is counted on it.
    tree
        Which tree of an ensemble, counted from 0.

    Returns
    -------
    TreeRules
        A rule for each leaf, as `.table`, `.plot()`, text, Python and SQL.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> model = DecisionTreeClassifier(max_depth=2, random_state=42).fit(X, y)
    >>> print(il.tree_rules(model, X).to_text())
    if petal length <= 2.45:
        predict setosa  (50 rows: 50 setosa)
    else (petal length > 2.45 or missing):
        if petal width <= 1.75 or missing:
            predict versicolor  (54 rows: 49 versicolor, 5 virginica)
        else (petal width > 1.75):
            predict virginica  (46 rows: 1 versicolor, 45 virginica)
    """
    read = as_model(model)
    table = None if X is None else table_for(read, X)
    trees, predictor = read_trees(read, table), Predictor.of_sum(read, ALL_CLASSES)
    check_trees(trees, predictor, table)
    ensemble, number = trees.ensemble, check_count("tree", tree, least=0)
    if number >= ensemble.n_trees:
        raise ValueError(f"tree={tree}, but the model has {ensemble.n_trees}, counted from 0.")
    one = read_tree(trees, number, table, None if predictor.is_margin else read.classes)
    output = predictor.output(one.values.shape[1])
    if not output.labels and (read.classes or len(ensemble.bias) > 1):
        labels = (read.classes or range(len(ensemble.bias)))[-len(ensemble.bias) :]
        output = replace(output, target=labels[ensemble.tree_output[number]])
    return TreeRules(one, number, ensemble.n_trees, output, ensemble.count is None)


def _drawn(tree: Tree, node: int, depth: int, is_end: bool) -> Any:
    """What the drawing says of one node, and of the branch into it."""
    from interp_lib.plots.text import shorten
    from interp_lib.plots.tree import Node

    sizes, values = tree.weights if tree.rows is None else tree.rows, tree.values[node]
    drawn = Node(depth, sizes[node] / (sizes[0] or 1))
    if is_end:
        shade = values[0] if tree.classes is None else values.argmax()
        drawn = drawn._replace(
            outcome=words.outcome(tree, node), shade=shade, note=_note(tree, node)
        )
    if not node:
        return drawn
    branch = tree.branches[node]
    condition = words.without_missing(branch.condition)
    test, is_number = words.phrase(condition, "@"), isinstance(condition, Numbers)
    test = test.replace("<=", "≤").replace(">=", "≥") if is_number else test
    test = test.replace("@", shorten(words.name_of(condition.feature), 32), -1 if is_number else 1)
    return drawn._replace(parent=branch.parent, test=test, takes_missing=branch.condition.missing)


def _note(tree: Tree, node: int) -> str:
    leaves = tree.leaves[node]
    if tree.rows is None:
        return say("tree.leaves", count=leaves) if tree.children[node] else ""
    rows = say("fact.rows", count=tree.rows[node])
    is_counted = tree.classes is not None and tree.weights[node] == tree.rows[node]
    if is_counted and tree.values[node].max() < 1:
        rows = say("tree.majority", most=tree.counts(node).max(), count=tree.rows[node])
    return say("tree.below", rows=rows, count=leaves) if tree.children[node] else rows
