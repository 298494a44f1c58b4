# %% [markdown] group="together" order=2 description="Show the joint effect of two features as a landscape, whose height is the mean prediction."
# # Draw a 3D surface

# %% alt="A surface of predicted bike rentals over temperature and humidity. It rises to a plateau on warm, dry days and falls away towards cold and towards humid ones. The hot, humid corner is a bare white mesh."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
model = LGBMRegressor(num_leaves=8, verbose=-1).fit(X, y)

result = il.partial_dependence(model, X, ["temp", "hum"])
result.plot(kind="surface")
plt.show()

# %% tags=["check"]
best = result.table.loc[result.table["prediction"].idxmax()]
assert 15 < best["temp"] < 26 and best["hum"] < 65
assert result.values[-1].mean() < result.values.mean(axis=1).max() - 100
assert result.share[-3:, -3:].sum() == 0

# %% [markdown]
# Predicted bike rentals form a plateau on warm, fairly dry days. They fall away in the cold, in
# high humidity and in the greatest heat. The hot, humid corner is a bare white mesh, because no
# days lie near it. The view is chosen so that the surface rises away from you, so check which way
# each axis runs.
#
# **Caveat.** Perspective makes heights hard to read, and a ridge can hide what lies behind it. Use
# [contours](contours.py) when the values matter.
#
# **For your own model**, replace `model`, `X`, `"temp"` and `"hum"`. `plot` returns the Axes, so
# `.view_init(elev=30, azim=45)` turns the view. With three or more classes it returns one for each.
# See [from 2D to 3D](../09_from_2d_to_3d.py).
