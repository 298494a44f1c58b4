# %% [markdown] group="effects" order=12 description="Draw accumulated local effects over the partial dependence, to see whether correlated features distort it."
# # Check a PDP against ALE

# %% alt="PDP and ALE against longitude. Both fall from west to east, but the ALE falls much further."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_california()
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.1, random_state=0)
model = LGBMRegressor(n_estimators=50, random_state=0, verbose=-1).fit(X_train, y_train)

pdp = il.partial_dependence(model, X_test, "Longitude")
ale = il.ale(model, X_test, "Longitude", n_bootstrap=200)

ax = pdp.plot(label="PDP")
ale.uncentered().plot(ax=ax, label="ALE")  # on the PDP's level
plt.show()

# %% tags=["check"]
assert ale.values[1] - ale.values[-2] > 1.5 * (pdp.values[0] - pdp.values[-1]) > 0
assert len(ax.patches) == 2
assert X["Longitude"].corr(X["Latitude"]) < -0.9

# %% [markdown]
# The curves part because longitude is strongly correlated with latitude. The PDP moves every
# district across the whole map, into the sea if need be. ALE moves each one only a little, and
# finds that near real districts the prediction falls much faster towards the east. The two grey
# stretches are ALE's outermost bins. Districts are sparse there, so each bin is wide and moves its
# rows a long way: trust the curve less in them.
#
# **Caveat.** Read an ALE by its slope. Each step is measured on different rows, so the distance
# between two far-apart points is not the change for any one district.
#
# **For your own model**, replace `model`, `X_test` and `"Longitude"`. See
# [when partial dependence misleads](../10_when_pdp_misleads.py#ale-by-hand).
