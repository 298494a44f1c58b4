"""A file as people save it gives the clean file's table, or stops and names the setting."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import interp_lib as il
from tests.recipes.editing import replaced, run, script_of

COLUMNS = (["sales", "temp"], ["weather", "region"], ["day"])
NAMES = {
    "gbk": {"good": "晴", "misty": "雾", "rain or snow": "雨雪"},
    "cp932": {"good": "ハレ", "misty": "霧", "rain or snow": "雨①"},
    "cp1252": {"good": "schön", "misty": "trüb", "rain or snow": "nass"},
}


def shop():
    X, y = il.datasets.load_bike()
    columns = {
        "day": pd.date_range("2011-01-01", periods=len(X)),
        "weather": X["weather"].astype(str),
        "region": np.resize(["EU", "NA", "None"], len(X)),
        "temp": X["temp"].round(1),
        "sales": y,
    }
    return pd.DataFrame(columns)[::5].reset_index(drop=True)


SHOP = shop()
ROWS, SUM = len(SHOP), SHOP["sales"].sum()


def csv(table=SHOP, **options):
    return table.to_csv(index=False, lineterminator="\n", **options)


def with_cell(column, value, row=3):
    table = SHOP.astype({column: object})
    table.loc[row, column] = value
    return table


def with_rows(*rows):
    return pd.concat([SHOP.astype(object), pd.DataFrame(list(rows), dtype=object)])


def grouped(mark):
    return SHOP.assign(sales=[f"{value:,}".replace(",", mark) for value in SHOP["sales"]])


def read(path, columns=COLUMNS, **settings):
    """The table from the recipe for this kind of file, with only its settings changed."""
    script = script_of("own_file_excel" if path.suffix == ".xlsx" else "own_file")
    script = replaced(script, r"^file = .*", f"file = {str(path)!r}")
    script = replaced(script, r"(?<=^numbers, categories, dates = ).*", repr(columns))
    for name, value in settings.items():
        place = (
            r'(?<="decimal"\] = ).*' if name == "decimal" else rf'(?<="{name}": )(".*?"|[^,}}]+)'
        )
        script = replaced(script, place, repr(value))
    return run(script)["data"]


def explain(data, target):
    script = replaced(script_of("own_file_model"), r"^data = .*", "")
    return run(replaced(script, r"^target = .*", f"target = {target!r}"), data=data)


def assert_same(data, table=SHOP):
    found = data.dropna(how="all")
    assert len(found) == len(table)
    for name, column in found.items():
        wanted = table[name].str.lower() if column.dtype == "string" else table[name]
        assert column.dropna().tolist() == wanted.dropna().tolist()
        assert column.isna().tolist() == wanted.isna().tolist()


@pytest.fixture
def save(tmp_path):
    def saved(content):
        path = tmp_path / "yours.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def workbook(tmp_path):
    def saved(table, **options):
        table.to_excel(tmp_path / "yours.xlsx", index=False, **options)
        return tmp_path / "yours.xlsx"

    return saved


NEED_NO_SETTING = {
    "clean": csv(),
    "byte-order mark": csv().encode("utf-8-sig"),
    "Windows lines": csv().replace("\n", "\r\n"),
    "all quoted": csv(quoting=1),
    "row numbers": SHOP.to_csv(),
    "empty rows": csv() + ",,,,\n\n,,,,\n",
    "comma after each row": re.sub(r"(?<=\d)\n", ",\n", csv()),
    "dates with slashes": csv(date_format="%Y/%m/%d").replace("/0", "/"),
    "dates as digits": csv(date_format="%Y%m%d"),
    "dates with times": csv(date_format="%Y-%m-%d %H:%M"),
    "capitals": csv().replace("misty", "Misty", 5).replace("good", "GOOD", 5),
    "spaces": csv().replace("misty", " misty  ", 5).replace("good", "good\u00a0", 5),
    "full-width spaces": csv().replace("misty", "\u3000misty\u3000", 5),
    "full-width letters": csv().replace("EU", "ＥＵ", 5),
}


@pytest.mark.parametrize("case", NEED_NO_SETTING)
def test_a_file_gives_the_clean_table(save, case):
    assert_same(read(save(NEED_NO_SETTING[case])))


NOT_FOUND = "Missing column|not in index|None of"
HEADER, BODY = csv().split("\n", 1)
FIRST_HALF, SECOND_HALF = SHOP[:70], SHOP[70:]
SUBTOTALS = "".join(
    csv(half, header=False) + f",,,,{half['sales'].sum()}\n" for half in [FIRST_HALF, SECOND_HALF]
)
# The file, the cause that the message must give, and the settings that it must name.
NEED_SETTINGS = {
    "semicolons": (csv(sep=";", decimal=","), NOT_FOUND, {"sep": ";"}),
    "Unicode text": (csv().encode("utf-16"), "codec can't decode", {"encoding": "utf-16"}),
    "title": ("Sales\nby day\n\n" + csv(), NOT_FOUND, {"skiprows": 3}),
    "title from Excel": ("Sales,,,,\n,,,,\n" + csv(), NOT_FOUND, {"skiprows": 2}),
    "thousands": (csv(grouped(",")), "sales is text: .*'0,0'", {"thousands": ","}),
    "spaced thousands": (csv(grouped(" ")), "sales is text: .*'0 0'", {"thousands": " "}),
    "quoted decimal commas": (csv(decimal=","), "temp is text: .*'0,0'", {"decimal": ","}),
    "day first": (csv(date_format="%d/%m/%Y"), "day is text", {"date_format": "%d/%m/%Y"}),
    "month first": (csv(date_format="%m/%d/%Y"), "day is text", {"date_format": "%m/%d/%Y"}),
    "note": (csv() + "Source: the till\n", "day is text: .*Source", {"nrows": ROWS}),
    "total under dates": (csv() + f"Total,,,,{SUM}\n", "is text: .*Total", {"nrows": ROWS}),
    "total under levels": (csv() + f",合計,,,{SUM}\n", "totals.*sales", {"nrows": ROWS}),
    "bare total": (csv() + f",,,,{SUM}\n", f"totals.*{SUM}", {"nrows": ROWS}),
    "rounded total": (csv() + f",,,,{round(SUM, -3)}\n", "totals", {"nrows": ROWS}),
    "total and mean": (csv() + f",,,,{SUM}\n,,,,{SUM / ROWS}\n", "totals", {"nrows": ROWS}),
    "total first": (f"{HEADER}\n,all,,,{SUM}\n{BODY}", "totals", {"skiprows": [1]}),
    "subtotals": (
        f"{HEADER}\n{SUBTOTALS},,,,{SUM}\n",
        "totals",
        {"skiprows": [71, ROWS + 2, ROWS + 3]},
    ),
}


@pytest.mark.parametrize("case", NEED_SETTINGS)
def test_the_message_names_the_cause_and_the_setting_that_mends_it(save, case):
    content, cause, settings = NEED_SETTINGS[case]
    with pytest.raises((ValueError, AssertionError), match=cause) as stop:
        read(save(content))
    assert all(name in str(stop.value) for name in settings)
    assert_same(read(save(content), **settings))


@pytest.mark.parametrize("encoding", NAMES)
def test_another_encoding_stops_until_it_is_named(save, encoding):
    table = SHOP.replace(NAMES[encoding])
    path = save(csv(table).replace("ハレ", "ﾊﾚ", 5).encode(encoding))
    with pytest.raises(ValueError, match=r"(?s)codec can't decode.*encoding"):
        read(path)
    assert_same(read(path, encoding=encoding), table.replace("雨①", "雨1"))


# With the wrong separator, pandas warns of long rows before the script stops.
@pytest.mark.filterwarnings("ignore::pandas.errors.ParserWarning")
@pytest.mark.parametrize("columns", [COLUMNS, (["sales"], ["weather"], [])], ids=["all", "whole"])
def test_no_part_of_a_german_files_settings_gives_a_wrong_table(save, columns):
    body = csv(grouped(".").replace(NAMES["cp1252"]), sep=";", decimal=",", date_format="%d.%m.%Y")
    path = save(f"Umsätze;;;;\n{body};Summe;;;{SUM}\n".encode("cp1252"))
    settings = {"encoding": "cp1252", "sep": ";", "skiprows": 1, "nrows": ROWS, "thousands": "."}
    settings |= {"date_format": "%d.%m.%Y"} if columns[2] else {}
    for fewer in combinations(settings, len(settings) - 1):
        [left_out] = settings.keys() - fewer
        with pytest.raises((ValueError, AssertionError), match=left_out):
            read(path, columns, **{name: settings[name] for name in fewer})
    assert_same(read(path, columns, **settings), SHOP.replace(NAMES["cp1252"]))


@pytest.mark.parametrize("mark", [".", ","])
def test_between_tabs_no_mark_is_taken_for_a_decimal_one(save, mark):
    path, columns = save(csv(grouped(mark), sep="\t")), (["sales"], [], [])
    with pytest.raises(AssertionError, match=r"sales is text.*thousands.*decimal"):
        read(path, columns, sep="\t")
    assert_same(read(path, columns, sep="\t", thousands=mark))


def test_semicolons_with_decimal_points_stop_until_decimal_is_set(save):
    with pytest.raises(AssertionError, match=r"temp is text: .*'0\.0'.*decimal"):
        read(save(csv(sep=";")), sep=";")
    assert_same(read(save(csv(sep=";")), sep=";", decimal="."))


@pytest.mark.parametrize("mark", ["NA", "#DIV/0!", "-", " ", "欠測"])
def test_a_mark_for_missing_stops_until_it_is_listed(save, mark):
    path, columns = save(csv(with_cell("temp", mark))), (["sales", "temp"], ["weather"], [])
    with pytest.raises(AssertionError, match=f"temp is text: .*'{mark}'.*na_values"):
        read(path, columns)
    assert_same(read(path, columns, na_values=["", mark]), with_cell("temp", None))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (csv().replace("sales", "Sales "), r"(?s)\['sales'\] not in index.*column names"),
        (csv(with_cell("sales", "$985")), r"sales is text: .*'\$0'"),
        (csv().replace("rain or snow", "rain, snow"), r"Expected 5 fields in line \d+"),
    ],
    ids=["other name", "currency", "unquoted comma"],
)
def test_a_fault_that_no_setting_mends_is_named(save, content, cause):
    with pytest.raises((ValueError, AssertionError), match=cause):
        read(save(content))


def test_codes_keep_their_zeros_and_a_rare_flag_is_no_total(save):
    table = SHOP.assign(region=np.resize(["01", "1", "1.10"], ROWS), temp=1 * (SHOP.index < 2))
    assert_same(read(save(csv(table))), table)


def test_a_row_of_units_stops_until_it_is_skipped(save):
    path = save(f"{HEADER}\n,,,°C,bikes\n{BODY}")
    with pytest.raises(AssertionError, match=r"sales is text: .*bikes"):
        read(path)
    assert_same(read(path, skiprows=[1]))


def test_a_total_of_losses_is_found(save):
    with pytest.raises(AssertionError, match="totals"):
        read(save(csv(SHOP.assign(sales=-SHOP["sales"])) + f",,,,{-SUM}\n"))


def test_a_workbook_gives_the_clean_table(workbook):
    untidy = with_cell("weather", f"\u3000{SHOP['weather'][3].upper()} ")
    assert_same(read(workbook(untidy)))
    assert_same(read(workbook(with_cell("temp", "#DIV/0!"))), with_cell("temp", None))


WORKBOOKS = {
    "title": (SHOP, {"startrow": 2}, "The header is", {"skiprows": 2}),
    "total": (with_rows({"day": "Total", "sales": SUM}), {}, "text: .*Total", {"nrows": ROWS}),
    "bare total": (with_rows({"sales": SUM}), {}, "totals", {"nrows": ROWS}),
}


@pytest.mark.parametrize("case", WORKBOOKS)
def test_a_workbooks_message_names_the_cause_and_the_setting(workbook, case):
    table, options, cause, settings = WORKBOOKS[case]
    with pytest.raises(AssertionError, match=cause) as stop:
        read(workbook(table, **options))
    assert all(name in str(stop.value) for name in settings)
    assert_same(read(workbook(table, **options), **settings))


def test_a_cover_sheet_stops_until_the_sheet_is_named(tmp_path):
    path = tmp_path / "yours.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["by day"]}).to_excel(book, sheet_name="Cover", index=False)
        SHOP.to_excel(book, sheet_name="売上", index=False)
    with pytest.raises(AssertionError, match=r"\['Notes'\].*sheet_name"):
        read(path)
    assert_same(read(path, sheet_name="売上"))


@pytest.mark.parametrize(("name", "cell"), [("sales", "1.250"), ("day", "01/02/2011")])
def test_a_workbooks_text_is_not_guessed_at(workbook, name, cell):
    path = workbook(with_cell(name, cell))
    with pytest.raises(AssertionError, match=f"{name} has text: .*{cell}.*na_values"):
        read(path)
    assert_same(read(path, na_values=["", cell]), with_cell(name, None))


def test_a_merged_range_is_missing_below_its_first_cell(workbook):
    import openpyxl

    book = openpyxl.load_workbook(path := workbook(SHOP))
    book.active.merge_cells("B4:B5")
    book.active.row_dimensions[9].hidden = True
    book.save(path)
    assert_same(read(path), with_cell("weather", None))


def test_reading_writes_no_file(save, workbook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = {path: path.read_bytes() for path in [save(csv()), workbook(SHOP)]}
    for path in before:
        read(path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_csv_file_and_a_workbook_give_one_model(save, workbook, capsys):
    fits = [explain(read(path), "sales") for path in [save(csv()), workbook(SHOP)]]
    assert list(fits[0]["X"]) == ["temp", "day", "weather", "region"]
    assert fits[0]["X"]["day"].tolist() == list(range(0, 5 * ROWS, 5))
    [score] = {fit["model"].score(fit["X_test"], fit["y_test"]) for fit in fits}
    assert 0.5 < score < 0.95
    assert capsys.readouterr().out.count(f"R² on 37 held-out rows: {score:.2f}") == 2


@pytest.mark.parametrize("labels", [["no", "yes"], [0, 1], [False, True], ["低", "NA", "高"]])
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_target_of_classes_gets_accuracy_and_does_not_leak(save, workbook, capsys, labels, kind):
    table = SHOP.assign(sales=pd.qcut(SHOP["sales"], len(labels), labels).astype(object))
    table.loc[[3, 4], "sales"] = [None, " "]
    path = save(csv(table)) if kind == "csv" else workbook(table)
    fit = explain(read(path, (["temp"], ["sales", "weather"], ["day"])), "sales")
    assert "sales" not in fit["X"] and len(fit["y"]) == ROWS - 2
    assert len(fit["model"].classes_) == len(labels)
    accuracy = np.mean(fit["model"].predict(fit["X_test"]) == fit["y_test"])
    assert 0.6 < accuracy < 1
    assert f"Accuracy on 37 held-out rows: {accuracy:.2f}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "columns", [(["sales", "temp"], [], []), ([], ["weather", "region"], [])], ids=str
)
def test_a_table_of_one_kind_of_column_is_explained(save, columns):
    target, feature = columns[0] + columns[1]
    fit = explain(read(save(csv(SHOP[SHOP["weather"] != "rain or snow"])), columns), target)
    assert list(fit["model"].feature_names_in_) == [feature]


@pytest.mark.parametrize("name", ["sales", "temp", "weather", "day"])
def test_only_a_blank_target_loses_its_row(save, name):
    fit = explain(read(save(csv(with_cell(name, None)))), "sales")
    assert len(fit["X"]) == ROWS - (name == "sales")
    assert fit["X"].isna().sum().sum() == (name != "sales")


@pytest.mark.parametrize("last", ["Total", "74"])
def test_a_total_among_the_classes_stops_the_fit(save, last):
    path = save(csv(SHOP.assign(sales=SHOP.index % 2)) + f",,,,{last}\n")
    with pytest.raises(AssertionError, match=f"(?s)rare classes.*{last.lower()}"):
        explain(read(path, (["temp"], ["sales"], [])), "sales")


def test_a_column_of_ids_stops_the_fit():
    with pytest.raises(ValueError, match=r"'id'.*255"):
        explain(pd.DataFrame({"id": map(str, range(400)), "y": range(400)}), "y")


@pytest.mark.parametrize("recipe", ["own_file", "own_file_excel"])
def test_the_scripts_run_one_below_the_other(recipe):
    fit = explain(run(script_of(recipe))["data"], "cnt")
    assert fit["model"].score(fit["X_test"], fit["y_test"]) > 0.5
