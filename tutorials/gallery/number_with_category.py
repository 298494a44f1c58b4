# %% [markdown] group="together" order=3 description="Draw one line for each level of a category, to see whether it changes a numeric feature's effect."
# # Cross a number with a category

# %% alt="Predicted rentals against humidity, with a line for each kind of weather. All three fall, and the line for rain or snow lies far below the others. It is dotted at low humidity."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
model = LGBMRegressor(num_leaves=8, verbose=-1).fit(X, y)

result = il.partial_dependence(model, X, ["hum", "weather"])
result.plot()
plt.show()

# %% tags=["check"]
assert (result.values.argmin(axis=1) == 2).all()
assert result.share[:10, 2].sum() == 0
assert (result.values[-1] < result.values[0] - 500).all()
falls = result.values[0] - result.values[-1]
assert falls.max() < 1.25 * falls.min()

# %% [markdown]
# Each line gives every day one kind of weather, and then varies its humidity. Predicted bike
# rentals fall with humidity in any weather, and rain or snow lies lowest throughout. The lines are
# nearly parallel, so the two features hardly interact. A line is dotted where there are no such
# days: it hardly ever rains in dry air.
#
# **Caveat.** Compare two lines only where both are solid. Elsewhere, at least one of them is the
# model's guess.
#
# **For your own model**, replace `model`, `X`, `"hum"` and `"weather"`. With more than 10 levels,
# or with two categories, the plot becomes a heat map. See [from 2D to 3D](../09_from_2d_to_3d.py).
