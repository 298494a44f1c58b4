# %% [markdown] group="together" order=1 description="Map the mean prediction over two features at once, and see where the data support it."
# # Draw contours for two features

# %% alt="Contours of the mean prediction over bmi and s5. It is lowest at the bottom left and highest at the top right. The top left corner is hatched."
import matplotlib.pyplot as plt
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor

import interp_lib as il

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
model = RandomForestRegressor(30, min_samples_leaf=10, random_state=0).fit(X, y)

result = il.partial_dependence(model, X, ["bmi", "s5"], grid=20)
result.plot()
plt.show()

# %% tags=["sklearn"]
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import PartialDependenceDisplay

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
model = RandomForestRegressor(30, min_samples_leaf=10, random_state=0).fit(X, y)

grid = {}
for name in ["bmi", "s5"]:
    low, high = np.quantile(X[name], [0.05, 0.95], method="inverted_cdf")
    grid[X.columns.get_loc(name)] = np.linspace(low, high, 20)

shown = PartialDependenceDisplay.from_estimator(
    model, X, [("bmi", "s5")], custom_values=grid, method="brute"
)
by_sklearn = shown.pd_results[0]
plt.show()

# %% tags=["check"]
np.testing.assert_allclose(result.values, by_sklearn["average"][0], atol=1e-9)
assert result.values[-1, -1] > 0.98 * result.values.max()
assert result.share[:3, -3:].sum() == 0

# %% [markdown]
# Each band of colour is a range of the mean prediction, and narrow bands mean a steep change.
# Predicted progress of diabetes is highest where body mass index (`bmi`) and the blood measurement
# `s5` are both high. The hatched corner has no patients nearby.
#
# **Caveat.** Bent contours do not prove an interaction, since two effects that only add up can bend
# them too. [Measure it](rank_interactions.py).
#
# **For your own model**, replace `model`, `X`, `"bmi"` and `"s5"`. `plot(kind="heatmap")` shows the
# cells without smoothing. The scikit-learn script varies only columns of floats without gaps, and
# takes at most two classes. See [from 2D to 3D](../09_from_2d_to_3d.py).
