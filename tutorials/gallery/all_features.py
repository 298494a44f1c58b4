# %% [markdown] group="effects" order=2 description="Draw every feature's partial dependence in one figure, on one scale."
# # Plot all features at once

# %% alt="Ten small panels on one scale. The curves for bmi and s5 rise steeply, that for bp rises a little, and the others are nearly flat."
import matplotlib.pyplot as plt
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor

import interp_lib as il

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
model = RandomForestRegressor(30, min_samples_leaf=10, random_state=0).fit(X, y)

effects = il.main_effects(model, X)
effects.plot()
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
for place, (_, column) in enumerate(X.items()):
    low, high = np.quantile(column, [0.05, 0.95], method="inverted_cdf")
    values = np.unique(column)
    grid[place] = values if len(values) <= 50 else np.linspace(low, high, 50)

fig, ax = plt.subplots(figsize=(10, 7), layout="constrained")
shown = PartialDependenceDisplay.from_estimator(
    model, X, list(X), custom_values=grid, method="brute", n_cols=4, ax=ax
)
by_sklearn = shown.pd_results
plt.show()

# %% tags=["check"]
for name, other in zip(X, by_sklearn, strict=True):
    np.testing.assert_allclose(effects[name].values, other["average"][0], atol=1e-9)
spans = sorted(X, key=lambda name: -np.ptp(effects[name].values))
assert set(spans[:2]) == {"bmi", "s5"} and spans[2] == "bp"

# %% [markdown]
# The panels share one scale, so you can compare their heights. Body mass index (`bmi`) and the
# blood measurement `s5` move the prediction most, followed by blood pressure (`bp`).
# `effects["bmi"]` is the result for one feature.
#
# **Caveat.** A flat curve can hide effects that cancel between rows. Check its [ICE
# curves](ice_curves.py) before you drop a feature.
#
# **For your own model**, replace `model` and `X`. With more than 20 features, the plot keeps the 20
# whose curves vary most over the rows; `plot(top=None)` draws all. The scikit-learn script varies
# only columns of floats without gaps, and takes at most two classes. See [partial
# dependence](../07_partial_dependence.py).
