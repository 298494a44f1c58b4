# %% [markdown] group="project" order=4 description="Pass a polars DataFrame wherever a table is expected."
# # Work with a polars table

# %% alt="Partial dependence of bike rentals on temperature. Rentals rise up to about 22 degrees and fall on the hottest days."
import matplotlib.pyplot as plt
import polars as pl
from sklearn.ensemble import HistGradientBoostingRegressor

import interp_lib as il

days, y = il.datasets.load_bike()
X = pl.DataFrame(days.to_dict("list"))  # or pl.read_parquet("yours.parquet")
X = X.with_columns(pl.col(pl.String).cast(pl.Categorical))
model = HistGradientBoostingRegressor(max_iter=50, random_state=0).fit(X, y)

result = il.partial_dependence(model, X, "temp")
result.plot()
plt.show()

numbers = pl.from_pandas(result.table)  # back in polars

# %% tags=["check"]
import numpy as np

first = X.with_columns(temp=pl.lit(result.grid["temp"][0]))
assert np.isclose(result.values[0], model.predict(first).mean())
assert 18 < result.grid["temp"][result.values.argmax()] < 27
assert result.values[-1] < result.values.max() - 300 and len(numbers) == len(result.values)

# %% [markdown]
# Nothing changes in the call. The model is given polars tables, with the same column types as when
# it was fitted. A result's `.table` is always a pandas DataFrame, and the last line brings it back.
#
# **Caveat.** polars has no index, so `y` and `sample_weight` are matched to the rows by position.
# Take them from the same table after any sort, filter or join.
#
# **For your own model**, replace `model`, `X` and `"temp"`. Call `.collect()` on a LazyFrame first.
# See the [supported tables](../../docs/en/supported.md).
