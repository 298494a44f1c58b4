# %% [markdown] group="project" order=1 description="Go from a CSV or Excel file to a fitted model and a plot of what matters."
# # Start from your own file

# %% alt="Permutation importance for bike rentals read from a CSV file. Days since 2011 and temperature lead by far."
import matplotlib.pyplot as plt
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

pd.concat(il.datasets.load_bike(), axis=1).to_csv("example_rentals.csv")  # a stand-in for yours

target = "cnt"
numbers = ["temp", "hum", "windspeed", "days_since_2011"]
categories = ["season", "weather"]
types = dict.fromkeys([target, *numbers], "float") | dict.fromkeys(categories, "category")
data = pd.read_csv("example_rentals.csv", dtype=types)  # or pd.read_excel("yours.xlsx", ...)
data = data[list(types)].dropna(subset=target)
print(data.describe(include="all").T[["count", "unique", "min", "max"]])

X, y = data[numbers + categories], data[target]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = HistGradientBoostingRegressor(max_iter=50, random_state=0).fit(X_train, y_train)
print(f"R² on held-out rows: {model.score(X_test, y_test):.2f}")

il.permutation_importance(model, X_test, y_test).plot()
plt.show()

# %% tags=["check"]
ranked = il.permutation_importance(model, X_test, y_test).table["mean"].nlargest(2)
assert ranked.index.tolist() == ["days_since_2011", "temp"] and model.score(X_test, y_test) > 0.8
data.head().to_excel("example_rentals.xlsx")
from_excel = pd.read_excel("example_rentals.xlsx", dtype=types)
assert from_excel[list(types)].dtypes.astype(str).equals(data[list(types)].dtypes.astype(str))

# %% [markdown]
# Saying which columns are numbers makes pandas stop at a cell such as `2,134` or `#DIV/0!` in a CSV
# file, instead of reading the whole column as text. Empty cells become missing values, which this
# model accepts. A `KeyError` means that the header was not found as you typed it: check its case and
# spaces, and try `sep=";"`, `skiprows=` for a title, or `sheet_name=` in Excel.
#
# **Caveat.** Two faults raise no error, so read the printed summary. A row of totals at the bottom is
# taken for data, and shows as a huge `max`. A stray capital or space (`Misty` for `misty`) makes a
# new category, and shows in `unique`.
#
# **For your own model**, delete the stand-in line, and change the file name, `target`, `numbers` and
# `categories`. Excel files need openpyxl; if the target is a class, read it as a category and use a
# classifier. See [start here](../01_start_here.py).
