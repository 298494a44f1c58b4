# %% [markdown] group="rows" order=6 description="Get standard errors and confidence intervals for a scikit-learn linear regression, in your own units."
# # Plot weights with their intervals

# %% alt="Weights with 95% intervals for bike rentals. Rain or snow costs about 1,900 rentals. The intervals of summer and working day hold zero."
import matplotlib.pyplot as plt
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import interp_lib as il

X, y = il.datasets.load_bike()
one_hot = (OneHotEncoder(), ["season", "holiday", "workingday", "weather"])
columns = make_column_transformer(one_hot, remainder=StandardScaler())
model = make_pipeline(columns, LinearRegression()).fit(X, y)

summary = il.linear_summary(model, X, y)  # the rows that the model was fitted on
summary.plot()
plt.show()

# %% tags=["check"]
table = summary.table
assert round(table.loc["temp", "weight"]) == 111
assert round(table.loc["weather = rain or snow", "weight"], -2) == -1900
assert table.index[table["p_value"] > 0.05].tolist() == ["season = summer", "workingday = yes"]

# %% [markdown]
# Although the pipeline scales the numbers, the weights are in the original units: 111 more rentals
# for each degree. Each level of a category is compared with the reference named beside it, and grey
# intervals hold zero. `summary.table` has the standard errors, t statistics and p-values.
#
# **Caveat.** A weight's size depends on its unit, so a long way from zero does not mean important.
# Compare features with `summary.plot(per_sd=True)` or `summary.plot_importance()`.
#
# **For your own model**, replace `model`, `X` and `y`. It must be a linear model, and these the
# rows that it was fitted on. Pass `sample_weight=` if it was fitted with one. Ridge and lasso get
# weights but no intervals. See [linear
# regression](../02_linear_regression.py#the-table-of-weights).
