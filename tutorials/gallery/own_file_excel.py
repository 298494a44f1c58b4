# %% [markdown] group="project" order=1 description="Read a sheet of a workbook into a checked table, ready for a model." keywords="xlsx, read_excel, spreadsheet, load data"
# # Start from an Excel file

# %%
from io import BytesIO

import pandas as pd

import interp_lib as il

stand_in = BytesIO()
pd.concat(il.datasets.load_bike(), axis=1).to_excel(stand_in)
file = stand_in  # or "yours.xlsx"
numbers, categories, dates = ["cnt", "temp", "hum"], ["season", "weather"], []
layout = {"sheet_name": 0, "skiprows": 0, "nrows": None, "na_values": [""]}

types = dict.fromkeys(numbers + dates, object) | dict.fromkeys(categories, "string")
data = pd.read_excel(file, dtype=types, keep_default_na=False, **layout)
assert set(types) <= set(data), f"The header is {list(data)}. Check {layout}"
data = data[list(types)].infer_objects()
for name, column in data[numbers + dates].items():
    text = [cell for cell in column.unique() if isinstance(cell, str)]
    assert not text, f"{name} has text: {text[:5]}. Convert it, or check {layout}"
largest = data[numbers].abs().max().loc[lambda value: value > 9]
totals = largest[(data[numbers].sum().abs() / largest).round(1).isin([2, 3])]
assert totals.empty, f"Leave out the totals with nrows or skiprows: {totals.to_dict()}"
for name in categories:
    data[name] = data[name].str.normalize("NFKC").str.strip().str.lower()
print(data.agg(["count", "nunique", "min", "max"]).T.convert_dtypes())

# %% tags=["check"]
X, y = il.datasets.load_bike()
assert data["cnt"].tolist() == y.tolist() and data["weather"].tolist() == X["weather"].tolist()

# %% [markdown]
# A workbook knows which cells are numbers and dates, so there is no encoding or decimal mark to set.
# One that is stored as text stops the script: convert it in Excel, or add it to `na_values` if it
# means “missing”. Categories and totals are treated as in [a CSV file](own_file.py). Next,
# [fit a model to the table and explain it](own_file_model.py).
#
# **Caveat.** An error such as `#DIV/0!` is read as missing, and so is each cell of a merged range
# but the first. Both show as a low `count`. Rows that a filter hides are read like any others.
#
# **For your own model**, change `file`, and list your columns, the target among them, in `numbers`,
# `categories` and `dates`. A target of classes goes in `categories`. `sheet_name` is the sheet's
# name, `skiprows` the number of rows above the header, and `nrows` the number of rows of data.
