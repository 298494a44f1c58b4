# %% [markdown] group="project" order=3 description="Explain a booster that takes categories as they are, with no one-hot encoding."
# # Use a booster's native categories

# %% alt="Partial dependence of bike rentals on season and weather, with each level named. The seasons are level, while rain or snow is far below good weather."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
X = X.astype({"season": "category", "weather": "category"})  # what LightGBM looks for
model = LGBMRegressor(min_child_samples=5, min_data_per_group=5, verbose=-1).fit(X, y)

features = ["season", "weather"]
effects = il.main_effects(model, X, features)
effects.plot()
plt.show()

# %% tags=["check"]
import numpy as np

assert np.ptp(effects["season"].values) < 100
good, misty, rain = effects["weather"].values
assert good - rain > 3 * (good - misty) > 0
assert (X["weather"] == "rain or snow").sum() == 21
reordered = X.assign(weather=X["weather"].cat.reorder_categories(["rain or snow", "misty", "good"]))
backwards = il.partial_dependence(model, reordered, "weather")
np.testing.assert_allclose(backwards.values[::-1], effects["weather"].values)

# %% [markdown]
# Each level appears under its own name, in the order that the column lists them, and the model gets
# the column with its type intact. Rain or snow costs far more than mist. Season hardly matters to this
# model, which also has the temperature and the date.
#
# **Caveat.** A rare level's value rests on few rows: only 21 days had rain or snow. Look at the bars
# under each panel before you trust a point.
#
# **For your own model**, replace `model`, `X` and `features`. Fit XGBoost with
# `enable_categorical=True`, or CatBoost with `cat_features`; the call stays the same. See the
# [supported models](../../docs/en/supported.md).
