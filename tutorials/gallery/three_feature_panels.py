# %% [markdown] group="together" order=4 description="Draw contours for two features at several values of a third, all on one colour scale."
# # Show three features as panels

# %% alt="Six contour panels of income against household size, for house ages from young to old. The bright corner of high income and small households grows with age."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_california()
model = LGBMRegressor(verbose=-1).fit(X, y)

features = ["MedInc", "AveOccup", "HouseAge"]
result = il.partial_dependence(model, X, features)
result.plot()
plt.show()

# %% tags=["check"]
ageing = result.values[:, :, -1] - result.values[:, :, 0]
assert ageing[:, 0].mean() > 2 * abs(ageing[:, -1].mean())
assert result.share[-2:, -2:, -4:].sum() == 0

# %% [markdown]
# The first two features are the axes, and the third changes from panel to panel. One colour means
# one predicted house value in all of them. Older houses gain most along the bottom edge, where
# households are small.
#
# **Caveat.** Three features spread the rows thinly. Read nothing into the hatched corners, which
# have no rows nearby.
#
# **For your own model**, replace `model`, `X` and `features`. Choose up to 6 panels yourself with
# `grid={"HouseAge": [10, 30, 50]}`. With three or more classes, each gets a row of up to 4. See
# [from 2D to 3D](../09_from_2d_to_3d.py).
