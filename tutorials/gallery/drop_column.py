# %% [markdown] group="importance" order=8 description="Refit the model without each column, in cross-validation, and see what is lost."
# # Find the columns you can do without

# %% alt="Bars of the drop in R squared when a bike-sharing model is refitted without each column. The number of days since 2011 is far ahead; season, holiday and working day are near zero."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
model = LGBMRegressor(n_estimators=60, num_leaves=8, verbose=-1)  # fitted or not

result = il.drop_column_importance(model, X, y)  # five shuffled folds
print(f"Cross-validated score with all columns: {result.baseline:.2f}")
result.plot()
plt.show()

# %% tags=["check"]
assert result.table.index[0] == "days_since_2011" and result.table["mean"].iloc[0] > 0.15
assert result.table["mean"][["season", "holiday", "workingday"]].abs().max() < 0.01

# %% [markdown]
# No other column can replace the date, which carries the growth of the scheme. The season can go at
# almost no cost, since the temperature and the date tell the same story. The whiskers are the
# spread between the folds, not an interval.
#
# **Caveat.** Two columns that stand in for each other both score zero. Remove one at a time, or
# test them as a group with `features=`.
#
# **For your own model**, replace `model`, `X` and `y`. The printed score is the one that the axis
# names: usually R² for a regressor, and for a classifier the Brier score, with a minus sign so that
# higher is better. `groups=` keeps related rows in one fold, `sample_weight=` weights the fits and
# the score, and `cv=TimeSeriesSplit()` suits a forecast. It takes a fit for each column and fold,
# so add `n_jobs=-1` if fitting is slow. See [the
# tutorial](../05_permutation_importance.py#refit-without-it-drop-column).
