# %% [markdown] group="together" order=5 description="Draw a 3D grid of dots, each coloured by the true mean prediction for its three values."
# # Show three features as a cube

# %% alt="A cube of dots over temperature, humidity and wind speed. The brightest dots are at warm, dry and calm days, and the darkest at cold, humid and windy ones."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
model = LGBMRegressor(num_leaves=8, verbose=-1).fit(X, y)

features = ["temp", "hum", "windspeed"]
result = il.partial_dependence(model, X, features, grid=8)
result.plot(kind="cube")
plt.show()

# %% tags=["check"]
import numpy as np

warm, humid, windy = np.unravel_index(result.values.argmax(), result.values.shape)
assert warm >= 4 and humid < 4 and windy < 4
assert result.values[0, -1, -1] < 1.05 * result.values.min()
assert result.share[-1, -1].sum() == 0
assert "Small dots: no rows nearby" in [text.get_text() for text in result.plot(kind="cube").texts]

# %% [markdown]
# Each dot is the mean prediction over all days, with the three weather columns set to its position.
# Predicted bike rentals are highest when it is warm, dry and calm, and lowest when it is cold,
# humid and windy. The hot, humid and windy corner has small dots, because no days lie near it.
#
# **Caveat.** The front of the cube hides its inside, so keep the grid coarse.
# [Panels](three_feature_panels.py) are easier to read exactly.
#
# **For your own model**, replace `model`, `X` and `features`. See [from 2D to
# 3D](../09_from_2d_to_3d.py).
