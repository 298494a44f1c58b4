# %% [markdown] group="effects" order=3 description="Show the mean prediction for each level of a categorical feature, under its own name."
# # Compare the levels of a category

# %% alt="Three points, for good weather, mist, and rain or snow. Predicted rentals fall from each to the next. The bar of rows under rain or snow is very small."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
model = LGBMRegressor(num_leaves=8, verbose=-1).fit(X, y)

result = il.partial_dependence(model, X, "weather")
result.plot()
plt.show()
print(result.table.round(2))

# %% tags=["check"]
assert result.values[0] > result.values[1] > result.values[2]
assert round(result.share[2], 2) == 0.03

# %% [markdown]
# Each point is the mean predicted number of bike rentals if every day had that weather. Levels are
# drawn as separate points, since there is nothing between them. Text, boolean and category columns
# all work this way. Levels keep their own order; `plot(sort=True)` orders them by effect.
#
# **Caveat.** Only 3% of the days had rain or snow, so that point is the least certain. Each day
# also keeps its own humidity, so many of the rainy days in this average are oddly dry.
#
# **For your own model**, replace `model`, `X` and `"weather"`. If the model needs one-hot columns,
# put the encoder in a [pipeline](pipeline.py) and pass the original table. See
# [partial dependence](../07_partial_dependence.py).
