"""One connection to a database, and a temporary table on which to run exported SQL.

`.ci/with-databases` starts the two servers, and gives their ports in the environment.
"""

import os
import sqlite3

import duckdb
import pandas as pd
import pg8000.dbapi
import pymysql
import pytest

ERRORS = (sqlite3.Error, duckdb.Error, pg8000.dbapi.Error, pymysql.Error)
# By the kind of a dtype. Any other is TEXT.
TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP"}


class Database:
    """`dialect` is that of the SQL that it is given, by default its own."""

    def __init__(self, name, dialect=None):
        self.name, self.dialect = name, dialect or name
        self.connection = _connect(name)
        self.cursor = self.connection.cursor()
        self.holds_nan = name in ("duckdb", "postgresql")
        if name == "mysql":
            self.execute("CREATE DATABASE IF NOT EXISTS interp_lib CHARACTER SET utf8mb4")
            self.execute("USE interp_lib")

    def close(self):
        self.connection.close()

    def execute(self, statement):
        self.cursor.execute(statement)

    def fetch(self, query):
        self.execute(query)
        return [row[0] for row in self.cursor.fetchall()]

    def store(self, rows, types=None, *, nan=False):
        """Replace the table. A missing value is NULL, unless `nan` keeps it in a float column."""
        kinds = {name: _type_of(column) for name, column in rows.items()} | (types or {})
        if self.name == "mysql":
            kinds = {name: kind.replace("TIMESTAMP", "DATETIME") for name, kind in kinds.items()}
        columns = ", ".join(f"{self._quoted(name)} {kinds[name]}" for name in rows)
        self.execute("DROP TABLE IF EXISTS data")
        self.execute(f"CREATE TEMPORARY TABLE data (position INTEGER, {columns})")
        values = [_values(column, nan) for _, column in rows.items()]
        self._insert(list(zip(range(len(rows)), *values, strict=True)))

    def select(self, sql):
        return self.fetch(f"SELECT {sql} FROM data ORDER BY position")

    def predict(self, rules, rows, types=None, *, nan=False, **options):
        self.store(rows, types, nan=nan)
        return self.select(rules.to_sql(dialect=self.dialect, **options))

    def _insert(self, records):
        mark = "?" if self.name in ("sqlite", "duckdb") else "%s"
        for start in range(0, len(records), 500):
            batch = records[start : start + 500]
            marks = ", ".join(f"({', '.join([mark] * len(record))})" for record in batch)
            values = [value for record in batch for value in record]
            if self.name == "duckdb":
                # As text, since it would otherwise give a column's values one type first.
                values = [value if value is None else str(value) for value in values]
            self.cursor.execute(f"INSERT INTO data VALUES {marks}", values)

    def _quoted(self, name):
        quote = "`" if self.name == "mysql" else '"'
        return quote + str(name).replace(quote, quote * 2) + quote


def _connect(name):
    if name == "sqlite":
        return sqlite3.connect(":memory:")
    if name == "duckdb":
        return duckdb.connect(config={"threads": 1})
    variable = f"TEST_{name.upper()}_PORT"
    if variable not in os.environ:
        stop = pytest.fail if os.environ.get("REQUIRE_DATABASES") else pytest.skip
        stop(f"{variable} is not set. Run the tests under .ci/with-databases.")
    address = {"host": "127.0.0.1", "port": int(os.environ[variable])}
    if name == "mysql":
        return pymysql.connect(user="root", autocommit=True, ssl_disabled=True, **address)
    connection = pg8000.dbapi.connect("postgres", **address)
    connection.autocommit = True
    return connection


def _type_of(column):
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    return TYPES.get((column.cat.categories if is_category else column).dtype.kind, "TEXT")


def _values(column, nan):
    blank = float("nan") if nan and column.dtype.kind == "f" else None
    values = [blank if pd.isna(value) else value for value in column.tolist()]
    return [str(value) if isinstance(value, pd.Timestamp) else value for value in values]
