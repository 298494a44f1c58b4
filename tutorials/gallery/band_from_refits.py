# %% [markdown] group="effects" order=9 description="Refit the model on resampled rows, to see which parts of a curve are stable."
# # Add a band from refits

# %% alt="Predicted rentals against humidity, inside a shaded band. The curve is nearly level at low humidity and then falls by much more than the band is wide."
import matplotlib.pyplot as plt
import numpy as np
from lightgbm import LGBMRegressor
from sklearn.base import clone
from sklearn.utils import resample

import interp_lib as il

X, y = il.datasets.load_bike()
model = LGBMRegressor(n_estimators=50, num_leaves=8, verbose=-1).fit(X, y)
target = None  # or the label of a class
result = il.partial_dependence(model, X, "hum", grid=25, target=target)

curves = []
for seed in range(20):
    refit = clone(model).fit(*resample(X, y, random_state=seed))
    curve = il.partial_dependence(refit, X, "hum", grid=result.grid, target=target)
    curves.append(curve.values)
low, high = np.quantile(curves, [0.05, 0.95], axis=0)

ax = result.plot()
ax.fill_between(result.grid["hum"], low, high, alpha=0.2, linewidth=0)
plt.show()

# %% tags=["check"]
assert low[0] - high[-1] > 1.5 * (high - low).mean()
assert low[:8].max() < high[:8].min()

# %% [markdown]
# At each humidity, the band holds the middle 90% of the curves from 20 refits. The fall in rentals
# on humid days is much larger than the band is wide, so it is stable. The small wiggles along the
# way are narrower than the band, and deserve no story.
#
# **Caveat.** The band shows how the fit varies with the sample, and not any bias that all the
# refits share. Resampling single rows also treats them as independent, which neighbouring days are
# not, so this band is probably too narrow.
#
# **For your own model**, replace `model`, `X`, `y`, `target` and `"hum"`. The feature must be a
# number, and the model one that scikit-learn can `clone`. With three or more classes, `target` must
# be the label of one. A "missing" point gets no band. Use more refits for a report. See [how a
# curve misleads](../07_partial_dependence.py#how-it-misleads).
