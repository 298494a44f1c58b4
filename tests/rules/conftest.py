"""Messy tables, and a way to run exported rules on rows at every edge."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest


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


@pytest.fixture
def run_exports():
    """What Python, SQLite, and DuckDB with NULL and with NaN each give for the rows."""

    def run(rules, rows, **options):
        scope = {}
        exec(rules.to_python(), scope)
        answers = (
            {} if options else {"python": list(map(scope["predict"], rows.to_dict("records")))}
        )
        query = f"SELECT {rules.to_sql(**options)} FROM data"
        with closing(sqlite3.connect(":memory:")) as database:
            rows.to_sql("data", database, index=False)
            answers["sqlite"] = [value for (value,) in database.execute(query)]
        with duckdb.connect(config={"threads": 1}) as database:
            database.register("given", rows.rename(columns=str))
            database.execute("CREATE TABLE data AS FROM given")
            answers["duckdb"] = [value for (value,) in database.execute(query).fetchall()]
            for name in rows.select_dtypes("floating"):
                column = '"' + str(name).replace('"', '""') + '"'
                database.execute(f"UPDATE data SET {column} = 'NaN' WHERE {column} IS NULL")
            nans = database.execute(f"{query} ORDER BY rowid").fetchall()
            answers["duckdb with NaN"] = [value for (value,) in nans]
        return answers

    return run
