# %% [markdown] group="importance" order=1 description="Shuffle each column on held-out rows, and see how far the score falls."
# # Rank the features

# %% alt="Sorted bars of the drop in R squared for ten features of the diabetes data. bmi and s5 are far ahead of the rest."
import matplotlib.pyplot as plt
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = load_diabetes(return_X_y=True, as_frame=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=42)
forest = RandomForestRegressor(50, min_samples_leaf=5, random_state=0)
model = forest.fit(X_train, y_train)

result = il.permutation_importance(model, X_test, y_test)
print(f"Held-out score: {result.baseline:.2f}")
result.plot()
plt.show()

# %% words=["Drop in score when shuffled (whiskers: spread between shuffles)"] tags=["sklearn"]
import matplotlib.pyplot as plt
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import permutation_importance
from sklearn.model_selection import train_test_split

X, y = load_diabetes(return_X_y=True, as_frame=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=42)
forest = RandomForestRegressor(50, min_samples_leaf=5, random_state=0)
model = forest.fit(X_train, y_train)

by_sklearn = permutation_importance(model, X_test, y_test, n_repeats=10, random_state=0)
columns = {"mean": by_sklearn.importances_mean, "std": by_sklearn.importances_std}
table = pd.DataFrame(columns, index=X_test.columns).sort_values("mean")
label = "Drop in score when shuffled (whiskers: spread between shuffles)"
table.plot.barh(y="mean", xerr="std", legend=False, xlabel=label)
plt.show()

# %% tags=["check"]
import numpy as np

np.testing.assert_allclose(result.table["mean"][X.columns], by_sklearn.importances_mean, atol=1e-9)
np.testing.assert_allclose(result.table["std"][X.columns], by_sklearn.importances_std, atol=1e-9)
assert set(result.table.index[:2]) == {"s5", "bmi"}
assert result.table["mean"].iloc[1] > 4 * result.table["mean"].iloc[2]
assert result.table.index[2] == "bp" and result.table["ci_low"]["bp"] < 0

# %% [markdown]
# To predict how diabetes progresses, this forest relies on the body mass index and on the blood
# measurement `s5`, and hardly on the rest. Each whisker is a 95% interval: how far the bar might
# move on another sample of patients. Where it holds zero, as for `bp`, these rows do not show that
# the feature helps.
#
# **Caveat.** Correlated columns can hide each other. Look at [the heat
# map](correlation_heat_map.py) before you call a feature useless.
#
# **For your own model**, replace `model`, `X_test` and `y_test`. Use rows that it was not fitted
# on. The printed score is the one that the axis names: usually R² for a regressor, and for a
# classifier the Brier score, with a minus sign so that higher is better. The scikit-learn script
# scores a classifier by accuracy. See [the tutorial](../05_permutation_importance.py).
