# %% [markdown] group="effects" order=11 description="Start all curves at zero and colour them by another column, to find what a feature interacts with."
# # Centre and colour ICE curves

# %% alt="Centred curves of predicted house value against house age, coloured by people per household. All start at zero. The dark curves of small households rise most, while the bright ones stay near zero."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_california()
model = LGBMRegressor(verbose=-1).fit(X, y)

rows = X.sample(1000, random_state=0)
curves = il.ice(model, rows, "HouseAge").centered()
curves.plot(color_by=rows["AveOccup"])
plt.show()

# %% tags=["check"]
change = curves.values[:, -1]
assert change[rows["AveOccup"] < 2.3].mean() > 0.4
assert abs(change[rows["AveOccup"] > 3.3].mean()) < 0.1

# %% [markdown]
# Centring removes the differences in level, and leaves each district's change from the first grid
# point. Older houses raise the predicted value where households (`AveOccup`) are small, and hardly
# at all where they are large. Colours that sort themselves like this point to an interaction.
#
# **Caveat.** The colouring column may only be correlated with the one that really interacts.
# Confirm it by [plotting the pair](contours.py).
#
# **For your own model**, replace `model`, `rows`, `"HouseAge"` and `"AveOccup"`. `color_by` takes
# numbers or categories, with a value for each row. See [ICE](../08_ice.py).
