"""Messy tables, and a way to run exported rules on rows at every edge."""

from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from tests.rules.databases import Database


@pytest.fixture
def messy():
    random, n = np.random.default_rng(0), 400
    X = pd.DataFrame(
        {
            "age": random.normal(40, 12, n).round(1),
            "income": random.lognormal(10, 1, n),
            "visits": random.integers(-2, 6, n).astype(float),
            "member": random.random(n) < 0.4,
            "city": pd.Categorical(random.choice(["Oslo", "Lima", "東京", "it's"], n)),
        }
    )
    y = X.age / 12 + np.log(X.income) + X.visits % 3 + 2 * X.member + 1.5 * (X.city.cat.codes % 3)
    X.loc[::9, "age"] = np.nan
    y[::9] += 4
    return X, y + random.normal(0, 0.3, n)


@pytest.fixture
def edge_rows():
    """For each split, a row of X that reaches it, set to each value that is hard to get right."""

    def rows(rules, X):
        tree, made, done = rules.tree, [], set()
        for row in X.head(120).to_dict("records"):
            for node in set(tree.path(row)[1:]) - done:
                done.add(node)
                condition = tree.branches[node].condition
                made += [row | {condition.feature: v} for v in _hard_values(tree, condition, X)]
        return pd.DataFrame(X.to_dict("records") + made)

    return rows


def _hard_values(tree, condition, X):
    name = condition.feature
    refusal = next((r for r in tree.refusals if r.feature == name), None)
    values = [] if (refusal and refusal.missing) or X[name].dtype == bool else [np.nan]
    if hasattr(condition, "known"):
        return values + list(condition.known)
    kind = np.float32 if X[name].dtype == np.float32 else np.float64
    for cut in {cut for pair in condition.ranges for cut in pair if cut.shown}:
        at = kind(cut.last)
        values += [np.nextafter(at, kind("-inf")), at, np.nextafter(at, kind("inf"))]
        values += [kind(cut.shown), kind(0)]
    return values


@pytest.fixture(params=["sqlite", "duckdb", "duckdb-sqlite", "postgresql", "mysql"])
def database(request):
    """Each database with its own dialect, and DuckDB with the default one."""
    with closing(Database(*request.param.split("-"))) as opened:
        yield opened


@pytest.fixture
def run_exports(database):
    """What Python gives for the rows, and the database with NULL and, if it can, with NaN."""

    def run(rules, rows, **options):
        answers = {"NULL": database.predict(rules, rows, **options)}
        if database.holds_nan and rows.select_dtypes("floating").isna().any(axis=None):
            answers["NaN"] = database.predict(rules, rows, nan=True, **options)
        if not options:
            scope = {}
            exec(rules.to_python(), scope)
            answers["python"] = list(map(scope["predict"], rows.to_dict("records")))
        return answers

    return run
