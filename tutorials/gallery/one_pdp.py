# %% [markdown] group="effects" order=1 description="Draw a partial dependence plot: the mean prediction as one feature goes from low to high."
# # Plot the effect of one feature

# %% alt="The mean prediction rises with body mass index, in steps, from about 130 to about 200. A grey strip below shows where the patients are."
import matplotlib.pyplot as plt
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor

import interp_lib as il

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
model = RandomForestRegressor(30, min_samples_leaf=10, random_state=0).fit(X, y)

result = il.partial_dependence(model, X, "bmi")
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

low, high = np.quantile(X["bmi"], [0.05, 0.95], method="inverted_cdf")
grid = {X.columns.get_loc("bmi"): np.linspace(low, high, 50)}
shown = PartialDependenceDisplay.from_estimator(
    model, X, ["bmi"], custom_values=grid, method="brute"
)
by_sklearn = shown.pd_results[0]
plt.show()

# %% tags=["check"]
np.testing.assert_allclose(result.values, by_sklearn["average"][0], atol=1e-9)
assert result.values[-1] - result.values[0] > 50 and np.ptp(result.values[:10]) < 5

# %% [markdown]
# Each point is the mean prediction with every patient's body mass index (`bmi`) set to that value.
# The predicted progress of diabetes is level at first, and then climbs. The grey strip shows where
# the patients are, and `result.table` has the numbers.
#
# **Caveat.** The curve describes the model. It does not show what losing weight would do for a
# patient.
#
# **For your own model**, replace `model`, `X` and `"bmi"`. The scikit-learn script varies only
# columns of floats without gaps, and takes at most two classes. See [partial
# dependence](../07_partial_dependence.py).
