"""Exported SQL is right or an error, whatever the table's types and the server's settings."""

import datetime
import sys

import lightgbm
import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import interp_lib as il
from interp_lib.rules.sql_code import _double
from tests.rules.databases import ERRORS

LIGHTGBM = {"n_estimators": 1, "min_child_samples": 1, "min_data_in_bin": 1, "verbose": -1}
AWKWARD = ["back\\slash", "end\\", "\\'", "it's", '"x"', "`x`", "\\n", "\n", "100%", "", "東京🗼"]
UNSEEN = -1


def only(*names):
    return pytest.mark.parametrize("database", names, indirect=True)


def column(values, name="x"):
    return pd.DataFrame({name: values})


def number_rules(values, name="x"):
    """Rules that give the position of each of the values."""
    X = column(values, name)
    return il.tree_rules(DecisionTreeRegressor().fit(X, range(len(X))), X)


def level_rules(levels, name="x", labels=None):
    """Rules that give the position or label of each level, and UNSEEN for any other value."""
    X = column(levels, name)
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(X)
    encoded = np.r_[encoder.transform(X), np.zeros((1, len(X)))]
    tree = (DecisionTreeClassifier if labels else DecisionTreeRegressor)(random_state=0)
    tree.fit(encoded, labels or [*range(len(X)), UNSEEN])
    return il.tree_rules(make_pipeline(encoder, tree), X)


@pytest.mark.parametrize("name", ["age", "AGE", "年龄", "it's", "1st", 0, 7])
@pytest.mark.parametrize("values", [[1.0, 2.0], [False, True], ["a", "b"]], ids=str)
def test_an_absent_column_is_an_error(name, values, database):
    rules = (level_rules if values[0] == "a" else number_rules)(values, name)
    assert database.predict(rules, column(values, name)) == [0, 1]
    with pytest.raises(ERRORS, match="(?i)column"):
        database.predict(rules, column(values, "other"))


def test_a_name_that_is_also_a_level_is_read_from_the_table(database):
    levels = ["city", "CITY", "town"]
    rules = level_rules(levels, "city")
    assert database.predict(rules, column(levels, "city")) == [0, 1, 2]
    with pytest.raises(ERRORS, match="city"):
        database.predict(rules, column(levels, "other"))


@pytest.mark.parametrize("name", ["城市", "7"])
def test_sqlite_alone_takes_a_value_for_an_absent_column_if_the_name_has_no_case(name, database):
    rules, rows = level_rules([name, "town"], name), column([name, "town"], name)
    if database.name == "sqlite":
        with pytest.raises(ERRORS, match=f"no column {name}"):
            database.predict(rules, rows)
    else:
        assert database.predict(rules, rows) == [0, 1]


def test_lightgbms_rewritten_names_need_the_table(database):
    X, y = il.datasets.load_iris()
    model = lightgbm.LGBMRegressor(**LIGHTGBM).fit(X, pd.factorize(y)[0])
    assert database.predict(il.tree_rules(model, X), X) == model.predict(X).tolist()
    with pytest.raises(ERRORS, match="(petal|sepal)_(length|width)"):
        database.predict(il.tree_rules(model), X)


@pytest.mark.parametrize("text", ["", " ", "n/a", "12abc", "1,5", "1.2.3", "-", "1e"])
@pytest.mark.parametrize("rules_of", [number_rules, level_rules])
def test_other_text_in_a_column_of_numbers_is_an_error(text, rules_of, database):
    # SQLite keeps text in a column of any type.
    types = {"x": "REAL" if database.name == "sqlite" else "TEXT"}
    with pytest.raises(ERRORS, match="no column x of numbers|(?i:double)"):
        database.predict(rules_of([0, 1, 12]), column(["1", text]), types)


@pytest.mark.parametrize("rules_of", [number_rules, level_rules])
def test_numbers_stored_as_text_are_read_as_numbers(rules_of, database):
    rules, rows = rules_of([-3, 0.5, 9, 10]), column(["-3.0", ".5", "+9", "1e1", " 10 ", "09"])
    assert database.predict(rules, rows) == [0, 1, 2, 3, 3, 2]


@only("sqlite")
def test_a_numpy_integer_that_sqlite_stored_as_bytes_is_an_error(database):
    database.store(column([1]))
    database.cursor.execute("UPDATE data SET x = ?", [np.int64(49).tobytes()])
    with pytest.raises(ERRORS, match="no column x of numbers"):
        database.select(number_rules([0, 49]).to_sql())


def test_dates_in_a_column_of_numbers_are_an_error(database):
    with pytest.raises(ERRORS):
        database.predict(number_rules([0, 1]), column(["2024-01-01"]), {"x": "DATE"})


@pytest.mark.parametrize("kind", ["SMALLINT", "BIGINT", "NUMERIC(9, 2)", "FLOAT4", "FLOAT8"])
@pytest.mark.parametrize("rules_of", [number_rules, level_rules])
def test_any_type_of_number_will_do(kind, rules_of, database):
    assert database.predict(rules_of([-1, 0, 7]), column([-1, 0, 7]), {"x": kind}) == [0, 1, 2]


@pytest.mark.parametrize(("kind", "dtype"), [("FLOAT4", np.float32), ("NUMERIC(9, 2)", float)])
def test_narrow_types_are_exact_at_thresholds_and_as_levels(kind, dtype, database):
    X = column(np.array([0.1, 0.3, 0.7, 1.1], dtype))
    rows = column((np.arange(130) / 100).astype(dtype))
    model = DecisionTreeRegressor().fit(X, range(4))
    found = database.predict(il.tree_rules(model, X), rows, {"x": kind})
    assert found == model.predict(rows).tolist()
    assert database.predict(level_rules(X.x), X, {"x": kind}) == [0, 1, 2, 3]


def test_whole_levels_that_no_float_holds_are_told_apart(database):
    levels = [2**53, 2**53 + 1, 2**62 + 1]
    assert database.predict(level_rules(levels), column([*levels, 2**62])) == [0, 1, 2, UNSEEN]


@pytest.mark.parametrize("with_table", [True, False])
@pytest.mark.parametrize("dtype", [bool, int, float])
def test_booleans_are_zero_and_one_where_the_database_has_that_cast(with_table, dtype, database):
    X = column([False, True])
    rules = il.tree_rules(DecisionTreeRegressor().fit(X, [0, 1]), X if with_table else None)
    rows, types = X.astype(dtype), {"x": "INTEGER"} if dtype is int else None
    if database.name == "postgresql" and dtype is (float if with_table else bool):
        with pytest.raises(ERRORS, match="cannot cast type.*boolean"):
            database.predict(rules, rows, types)
    else:
        assert database.predict(rules, rows, types) == [0, 1]


@only("mysql")
def test_mysql_reads_a_bit_as_a_boolean(database):
    rules, rows = number_rules([False, True]), column([False, True])
    assert database.predict(rules, rows, {"x": "BIT(1)"}) == [0, 1]


@pytest.mark.parametrize("is_lenient", [False, True])
def test_levels_differ_by_case_accent_or_trailing_space(is_lenient, database):
    lenient = {
        "sqlite": "TEXT COLLATE NOCASE",
        "duckdb": "TEXT COLLATE NOCASE.NOACCENT",
        "postgresql": "TEXT COLLATE pg_temp.lenient",
        "mysql": "VARCHAR(9) CHARACTER SET latin1",
    }
    if database.name == "postgresql":
        database.execute(
            "CREATE COLLATION pg_temp.lenient "
            "(provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
        )
    levels = ["cafe", "Cafe", "café", "cafe ", "x"]
    rows, types = column([*levels, "CAFE", "cafè", "x "]), {"x": lenient[database.name]}
    found = database.predict(level_rules(levels), rows, types if is_lenient else None)
    assert found == [0, 1, 2, 3, 4, UNSEEN, UNSEEN, UNSEEN]


def store_as_enum(database, values):
    kind = f"ENUM({', '.join(map(repr, reversed(values)))})"
    if database.name == "postgresql":
        database.execute(f"CREATE TYPE pg_temp.choice AS {kind}")
        kind = "pg_temp.choice"
    database.store(column(values), {"x": kind})


@only("duckdb", "duckdb-sqlite", "postgresql", "mysql")
def test_an_enum_is_read_by_its_names_even_if_it_lacks_a_level(database):
    store_as_enum(database, ["a", "c", "d"])
    sql = level_rules(["a", "b", "c"]).to_sql(dialect=database.dialect)
    assert database.select(sql) == [0, 2, UNSEEN]


@only("duckdb", "duckdb-sqlite", "postgresql", "mysql")
@pytest.mark.parametrize("rules_of", [number_rules, level_rules])
def test_an_enum_of_numbers_is_never_read_by_its_positions(rules_of, database):
    store_as_enum(database, ["1", "2"])
    sql = rules_of([1, 2]).to_sql(dialect=database.dialect)
    if database.name == "duckdb":
        assert database.select(sql) == [0, 1]
    else:
        with pytest.raises(ERRORS):
            database.select(sql)


@pytest.mark.parametrize(
    ("kind", "time"),
    [
        ("DATE", ""),
        ("TIMESTAMP", " 00:00:00"),
        ("TEXT", ""),
        ("TEXT", "T00:00:00"),
        ("TEXT", " 00:00:00.000000"),  # as SQLAlchemy writes to SQLite
    ],
)
@pytest.mark.parametrize("read", [pd.Timestamp, datetime.date.fromisoformat])
def test_a_date_is_a_level_however_it_is_stored(kind, time, read, database):
    days = ["2024-01-01", "2024-06-01", "2025-01-01"]
    rules, rows = level_rules([read(day) for day in days[:2]]), column([d + time for d in days])
    assert database.predict(rules, rows, {"x": kind}) == [0, 1, UNSEEN]


def test_times_of_one_day_are_told_apart(database):
    times = pd.to_datetime(["2024-01-01 00:00", "2024-01-01 09:30", "2024-01-01 10:00"])
    assert database.predict(level_rules(times[:2]), column(times)) == [0, 1, UNSEEN]


@pytest.mark.parametrize(
    ("database", "setting"),
    [
        ("mysql", "sql_mode = ''"),
        ("mysql", "sql_mode = 'NO_BACKSLASH_ESCAPES'"),
        ("mysql", "sql_mode = 'ANSI_QUOTES'"),
        ("mysql", "sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE,TRADITIONAL'"),
        ("mysql", "character_set_connection = latin1"),
        ("mysql", "collation_connection = utf8mb4_unicode_ci"),
        ("postgresql", "standard_conforming_strings = on"),
        ("postgresql", "standard_conforming_strings = off"),
    ],
    indirect=["database"],
)
def test_backslashes_and_quotes_mean_the_same_under_any_setting(database, setting):
    name, labels = "a\\'\"`b\\", [*reversed(AWKWARD), "unseen"]
    database.store(pd.DataFrame({name: [*AWKWARD, "backslash"], "x": "1.5", "empty": ""}))
    database.execute(f"SET {setting}")
    texts, numbers, blanks = (
        rules.to_sql(dialect=database.dialect)
        for rules in (
            level_rules(AWKWARD, name, labels),
            number_rules([0, 1.5, 2]),
            number_rules([0, 1], "empty"),
        )
    )
    assert database.select(texts) == labels
    assert set(database.select(numbers)) == {1}
    with pytest.raises(ERRORS, match="(?i)double"):
        database.select(blanks)


@only("mysql")
@pytest.mark.parametrize("encoding", ["latin1", "gbk", "utf8mb3"])
def test_levels_and_labels_do_not_depend_on_the_clients_encoding(encoding, database):
    levels, labels = ["café", "cafe"], ["plain", "été", "other"]
    database.store(column(levels))
    database.connection.set_character_set(encoding)
    assert database.select(level_rules(levels, labels=labels).to_sql(dialect="mysql")) == labels[:2]


@only("duckdb", "duckdb-sqlite", "postgresql")
@pytest.mark.parametrize("kind", ["FLOAT4", "FLOAT8", "TEXT"])
@pytest.mark.parametrize("like", [0, 1, 2])
def test_nan_is_missing_and_not_the_greatest_number(kind, like, database):
    X = column([0.0, 1.0, 2.0, np.nan])
    rules = il.tree_rules(DecisionTreeRegressor().fit(X, [0, 1, 2, like]))
    assert database.predict(rules, X, {"x": kind}, nan=True) == [0, 1, 2, like]
    assert database.predict(level_rules(X.x), X, {"x": kind}, nan=True) == [0, 1, 2, 3]


@pytest.mark.parametrize("special", [-np.inf, np.inf, np.nan])
def test_a_split_on_an_infinity_or_on_being_missing_is_exact(special, database):
    X = column([special, 1.0, 2.0] * 5)
    model = lightgbm.LGBMRegressor(**LIGHTGBM).fit(X, [9, 0, 1] * 5)
    rows = column([-np.inf, -1e308, -1e299, 0, 1, 2, 1e299, sys.float_info.max, np.inf, np.nan])
    if database.name == "mysql":  # It holds no infinity.
        rows = rows[~np.isinf(rows.x)]
    assert model.predict(column([special])) != model.predict(column([1.0]))
    assert database.predict(il.tree_rules(model, X), rows) == model.predict(rows).tolist()


def test_a_deep_tree_of_levels_is_exact(database):
    levels = [f"shop {number}" for number in range(300)]
    rules = level_rules(levels)
    assert rules.tree.heights[0] == 300
    assert database.predict(rules, column([*levels, "new"])) == [*range(300), UNSEEN]


def test_each_literal_is_read_as_the_same_float(database):
    random = np.random.default_rng(0)
    numbers = (random.normal(size=20_000) * 10.0 ** random.integers(-45, 39, 20_000)).tolist()
    numbers += [0.0, 0.1, 1e22, 1e23, 2.0**53, 5e-324, sys.float_info.max, -sys.float_info.max]
    cast = "::DOUBLE PRECISION" if database.name == "postgresql" else ""
    for start in range(0, len(numbers), 1000):
        batch = numbers[start : start + 1000]
        database.execute(f"SELECT {', '.join(_double(number) + cast for number in batch)}")
        assert list(database.cursor.fetchone()) == batch


@pytest.mark.parametrize("labels", [[0.1, 1 / 3], [1.0, 2.0], [-3, 2**40], ["a", "東京"]], ids=str)
def test_a_prediction_comes_back_in_its_own_python_type(labels, database):
    X, is_float = column([0.0, 1.0]), isinstance(labels[0], float)
    model = (DecisionTreeRegressor if is_float else DecisionTreeClassifier)().fit(X, labels)
    found = database.predict(il.tree_rules(model), X)
    assert [(type(value), value) for value in found] == [(type(v), v) for v in labels]


def test_boolean_labels_are_integers_where_there_is_no_such_type(database):
    X = column([0.0, 1.0])
    rules = il.tree_rules(DecisionTreeClassifier().fit(X, [False, True]))
    kind = int if database.name in ("sqlite", "mysql") else bool
    assert [(type(v), v) for v in database.predict(rules, X)] == [(kind, 0), (kind, 1)]
    assert [type(v) for v in database.predict(rules, X, target=True)] == [float, float]


@only("postgresql", "mysql")
@pytest.mark.parametrize("values", [[1.0, 2.0], [False, True], ["a", "b"]], ids=str)
def test_the_default_dialect_is_an_error_on_a_server(values, database):
    rules = (level_rules if values[0] == "a" else number_rules)(values)
    database.store(column(values))
    with pytest.raises(ERRORS, match="syntax|does not exist"):
        database.select(rules.to_sql())


@only("sqlite", "duckdb", "postgresql", "mysql")
@pytest.mark.parametrize("dialect", ["sqlite", "duckdb", "postgresql", "mysql"])
@pytest.mark.parametrize("values", [[1.0, 2.0], [False, True], ["a", "b"]], ids=str)
def test_any_dialect_on_any_database_is_right_or_an_error(values, dialect, database):
    # With whole labels, no cast of the result can give the dialect away.
    rules = level_rules(values, labels=[1, 2, 3])
    database.store(column(values))
    try:
        assert database.select(rules.to_sql(dialect=dialect)) == [1, 2]
    except ERRORS:
        assert dialect != database.name


def test_an_unknown_dialect_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match="'sqlite', 'duckdb', 'postgresql', 'mysql'.*'oracle'"):
        number_rules([0, 1]).to_sql(dialect="oracle")


@pytest.mark.parametrize(
    ("dialect", "names"),
    [
        ("sqlite", ["a", "A"]),
        ("duckdb", ["a", "A"]),
        ("mysql", ["é", "É"]),
        ("postgresql", ["年" * 21 + "a", "年" * 21 + "b"]),
    ],
)
def test_names_that_the_database_would_confuse_are_refused(dialect, names):
    X = pd.DataFrame([[0, 0], [0, 1], [1, 0], [1, 1]], columns=names)
    with pytest.raises(ValueError, match=f"cannot tell the columns '{names[0]}', '{names[1]}'"):
        il.tree_rules(DecisionTreeRegressor().fit(X, range(4))).to_sql(dialect=dialect)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE data SET result = {}",
        "UPDATE data SET result = 1 WHERE {} > 0.5",
        "CREATE TEMPORARY TABLE scores AS SELECT {} AS result FROM data",
    ],
)
def test_the_checks_hold_in_statements_that_write(statement, database):
    statement = statement.format(number_rules([0, 1]).to_sql(dialect=database.dialect))
    database.store(pd.DataFrame({"x": ["1", ""], "result": 0.0}))
    with pytest.raises(ERRORS, match="no column x of numbers|(?i:double)"):
        database.execute(statement)
    database.store(pd.DataFrame({"x": [-1e30, 1e30], "result": 0.0}))
    database.execute(statement)
    table = "scores" if "scores" in statement else "data"
    assert database.fetch(f"SELECT result FROM {table} ORDER BY result") == [0, 1]
