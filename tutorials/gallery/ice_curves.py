# %% [markdown] group="effects" order=10 description="Use ICE curves to see whether a feature acts in the same way on every row."
# # Draw a curve for each row

# %% alt="Two hundred thin curves of the prediction against body mass index, with their mean in black. They start at very different heights, and all rise."
import matplotlib.pyplot as plt
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor

import interp_lib as il

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
model = RandomForestRegressor(30, min_samples_leaf=10, random_state=0).fit(X, y)

curves = il.ice(model, X, "bmi")
curves.plot()
plt.show()

# %% tags=["sklearn"]
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import PartialDependenceDisplay

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
model = RandomForestRegressor(30, min_samples_leaf=10, random_state=0).fit(X, y)

low, high = np.quantile(X["bmi"], [0.05, 0.95], method="inverted_cdf")
grid = {X.columns.get_loc("bmi"): np.linspace(low, high, 50)}
shown = PartialDependenceDisplay.from_estimator(
    model, X, ["bmi"], custom_values=grid, kind="both", random_state=0
)
by_sklearn = shown.pd_results[0]
plt.show()

# %% tags=["check"]
np.testing.assert_allclose(curves.values, by_sklearn["individual"][0], atol=1e-9)
assert (curves.values[:, -1] > curves.values[:, 0]).all() and len(curves.values) == 442

# %% [markdown]
# Each thin line is one patient's prediction as their body mass index (`bmi`) is varied, and the
# black line is the mean: the partial dependence. All the curves end higher than they start, so the
# mean gives the right direction for everyone. The plot draws 200 curves, while `curves.values`
# holds all 442.
#
# **Caveat.** The spread shows how the rows differ, not how uncertain the model is. For that, use [a
# band from refits](band_from_refits.py).
#
# **For your own model**, replace `model`, `X` and `"bmi"`. `plot(max_curves=50)` draws fewer lines.
# The scikit-learn script varies only columns of floats without gaps, and takes at most two classes.
# See [ICE](../08_ice.py).
