# %% [markdown] group="project" order=1 description="Read a CSV file into a checked table, ready for a model." keywords="CSV, read_csv, load data, encoding, GBK, Shift-JIS, UnicodeDecodeError, semicolon, decimal comma, dates, totals"
# # Start from your own file

# %%
import pandas as pd

import interp_lib as il

file = il.datasets.bundled.FOLDER / "bike.csv"  # a stand-in for "yours.csv"
numbers, categories, dates = ["cnt", "temp", "hum"], ["season"], ["dteday"]
layout = {"encoding": "utf-8", "sep": ",", "skiprows": 0, "nrows": None}
cells = {"thousands": None, "na_values": [""], "date_format": "ISO8601"}
cells["decimal"] = {",": ".", ";": ","}.get(layout["sep"], "?")  # or "." or ","

types = {"dtype": dict.fromkeys(categories, "string"), "parse_dates": dates}
options = layout | cells | types | {"index_col": False, "keep_default_na": False}
try:
    data = pd.read_csv(file, **options)[numbers + dates + categories]
except (KeyError, ValueError) as error:
    raise ValueError(f"{error}\nCheck your column names and {layout}") from None
for name, column in data[numbers + dates].items():
    forms = column.astype(str).replace(r"\d+", "0", regex=True).unique().tolist()
    assert column.dtype.kind in "ifM", f"{name} is text: {forms}. Check nrows, {cells}"
largest = data[numbers].abs().max().loc[lambda value: value > 9]
totals = largest[(data[numbers].sum().abs() / largest).round(1).isin([2, 3])]
assert totals.empty, f"Leave out the totals with nrows or skiprows: {totals.to_dict()}"
for name in categories:
    data[name] = data[name].str.normalize("NFKC").str.strip().str.lower()
print(data.agg(["count", "nunique", "min", "max"]).T.convert_dtypes())

# %% tags=["check"]
X, y = il.datasets.load_bike()
assert data["cnt"].tolist() == y.tolist() and data["season"].nunique() == 4
assert (data["dteday"] - pd.Timestamp("2011-01-01")).dt.days.tolist() == list(X["days_since_2011"])

# %% [markdown]
# You say what each column is and how the file was saved, and the script stops where the file
# disagrees. Categories lose their capitals, stray spaces and full-width forms, so `Misty` joins `misty`. Only an empty
# cell is missing, so a level named `NA` stays. Next,
# [fit a model to the table and explain it](own_file_model.py).
#
# | It stops with | The file has | Set |
# |---|---|---|
# | `codec can't decode` | Another encoding | `encoding`: `"gbk"` from Chinese Excel, `"cp932"` (Shift-JIS) from Japanese, `"cp1252"` from Western European, `"utf-16"` for “Unicode text” |
# | `Missing column`, `not in index`, `None of` | Another separator, lines above the header, or other names | `sep`: `";"` or `"\t"`. `skiprows`: the number of those lines. Type the names with their capitals and spaces |
# | `is text: ['0,0']`, where `0` stands for any digits | `1,250`, `1.250` or `12,5` | `thousands`, only if the file has such marks, and `decimal`. That starts as `"."` between commas, `","` between semicolons, and otherwise unknown |
# | `is text: ['NA']` | Marks for a missing value | `na_values`: `["", "NA", "#DIV/0!"]`. Units and currency signs must come out of the file |
# | `is text: ['0/0/0']` or `['0.0.0']`, with no word beside it | Dates in another form than `2026-01-05` or `2026/1/5` | `date_format`, as the file writes them: `"%d/%m/%Y"`, `"%m/%d/%Y"`, `"%d.%m.%Y"` |
# | `is text: ['0/0/0', 'Total']`, `Leave out the totals` | Totals, notes or a row of units | `nrows`: the number of rows above them. Or `skiprows`: a list of lines, counted from 0 |
#
# **Caveat.** A total is known by its size: a half of its column's sum, or a third if there are
# subtotals. If a real value is that large, delete `assert totals.empty`. A row of averages or a
# misspelt level looks like data, so compare `count` and `nunique` with what you expect.
#
# **For your own model**, change `file`, and list your columns, the target among them, in `numbers`,
# `categories` and `dates`. A list may be empty. A target of classes goes in `categories`, also when
# they are written as numbers. For a workbook, see [Excel files](own_file_excel.py).
