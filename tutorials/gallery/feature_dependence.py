# %% [markdown] group="importance" order=11 description="Predict each column from the others, to find what correlation misses."
# # Find the redundant columns

# %% alt="A heat map of how well each bike-sharing column is predicted from the others. Season and temperature are the most predictable, and the season rests on the date and the temperature."
import matplotlib.pyplot as plt

import interp_lib as il

X, _ = il.datasets.load_bike()

result = il.feature_dependence(X)
result.plot()
plt.show()

# %% tags=["check"]
assert set(result.scores.index[:2]) == {"season", "temp"} and result.scores.iloc[1] > 0.85
assert result.matrix.loc["temp"].idxmax() in ("season", "days_since_2011")
assert set(result.matrix.loc["season"].nlargest(2).index) == {"days_since_2011", "temp"}
assert result.scores[["holiday", "workingday"]].max() < 0.1

# %% [markdown]
# The first column is how well each row's feature is predicted from all the others, and the rest of
# the row shows by which. Season and temperature are nearly redundant: the season follows from the
# date and the temperature. Holidays and working days can hardly be predicted at all.
#
# **Caveat.** Two near copies are each predictable from the other, so remove one and run it again
# before you remove the next.
#
# **For your own table**, replace `X`. It fits a forest for each column, so a few thousand rows are
# enough. See [the tutorial](../06_correlated_features.py#what-correlation-cannot-see).
