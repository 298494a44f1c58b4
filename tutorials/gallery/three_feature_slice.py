# %% [markdown] group="together" order=6 description="Draw a surface over two features, with a third set to one value in every row."
# # Hold a third feature at a value

# %% alt="Two surfaces of predicted house value over income and household size, for houses aged 10 and 50 years. The second is higher where households are small."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_california()
model = LGBMRegressor(verbose=-1).fit(X, y)
features = ["MedInc", "AveOccup"]
slices = [{"HouseAge": 10}, {"HouseAge": 50}]
target = None  # or the label of a class

_, axes = plt.subplots(1, len(slices), figsize=(9, 4), subplot_kw={"projection": "3d"})
for ax, fixed in zip(axes, slices, strict=True):
    result = il.partial_dependence(model, X, features, fixed=fixed, target=target)
    result.plot(ax, kind="surface")

# Each surface chooses its own heights and view, so make them the same.
heights = [limit for ax in axes for limit in ax.get_zlim()]
for ax in axes:
    ax.set_zlim(min(heights), max(heights))
    ax.view_init(axes[0].elev, axes[0].azim)
plt.show()

# %% tags=["check"]
young = il.partial_dependence(model, X, ["MedInc", "AveOccup"], fixed={"HouseAge": 10})
gain = result.values - young.values
assert gain[:, 0].mean() > 2 * abs(gain[:, -1].mean())
assert result.share_near_fixed[-4:, -4:].sum() == 0 < young.share_near_fixed[-4:, -4:].sum()
assert [[text.get_text() for text in ax.texts] for ax in axes] == [
    [],
    ["Bare mesh: no rows nearby"],
]

# %% [markdown]
# `fixed=` gives every district the same house age, while the remaining features keep their real
# values and are averaged over. With old houses, the surface is higher along the edge of small
# households. Compare heights here, since each surface has its own colours.
#
# **Caveat.** A surface turns to bare mesh where no rows lie nearby, counting only the rows that are
# close to the fixed value. Districts with old houses hardly ever have both high incomes and large
# households, so that corner of the second surface is the model's guess.
#
# **For your own model**, replace `model`, `X`, `features`, `slices` and `target`. Give two or more
# slices; each can hold several columns, categories included. With three or more classes, `target`
# must be the label of one. See [from 2D to 3D](../09_from_2d_to_3d.py).
