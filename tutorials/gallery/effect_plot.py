# %% [markdown] group="rows" order=8 description="See how much each feature adds to a linear model's predictions, and where one row stands."
# # Mark one row on the effect plot

# %% alt="Box plots of weight times value for each feature, with one day marked. That day is far below the boxes of temperature and days since 2011."
import matplotlib.pyplot as plt
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import interp_lib as il

X, y = il.datasets.load_bike()
one_hot = (OneHotEncoder(), ["season", "holiday", "workingday", "weather"])
columns = make_column_transformer(one_hot, remainder="passthrough")
model = make_pipeline(columns, LinearRegression()).fit(X, y)

effects = il.linear_summary(model, X, y).effects(X)
effects.plot(row=5)  # the row's position in X
plt.show()

# %% tags=["check"]
assert round(effects.prediction[5]) == 1571 and round(effects.prediction.mean()) == 4504
below = effects.table.iloc[5] - effects.table.mean()
assert set(below.nsmallest(2).index) == {"temp", "days_since_2011"}

# %% [markdown]
# An effect is weight × value, so every feature is measured in rentals, and a wide box means that the
# feature moves the predictions a lot. The marked day is predicted at 1,571, against an average of
# 4,504. Its diamonds show why: it was cold, and the scheme was still small.
#
# **Caveat.** Compare a diamond with its box, not with zero. The whole box slides sideways if you
# change the reference level, or go from Celsius to Fahrenheit.
#
# **For your own model**, replace `model`, `X`, `y` and `row=5`. It must be a linear model; a
# logistic regression's effects are in log-odds. See [linear
# regression](../02_linear_regression.py#the-effect-plot).
