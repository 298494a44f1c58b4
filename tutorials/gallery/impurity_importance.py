# %% [markdown] group="importance" order=9 description="See where a tree, forest or booster made its splits, by column name and with no data."
# # Read the importances built into trees

# %% alt="Sorted bars of impurity importance for 13 wine measurements, with long whiskers. Proline is first."
import matplotlib.pyplot as plt
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier

import interp_lib as il

X, y = load_wine(return_X_y=True, as_frame=True)
model = RandomForestClassifier(random_state=0).fit(X, y)

result = il.impurity_importance(model)
result.plot()
plt.show()

# %% tags=["sklearn"]
import matplotlib.pyplot as plt
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier

X, y = load_wine(return_X_y=True, as_frame=True)
model = RandomForestClassifier(random_state=0).fit(X, y)

by_sklearn = pd.Series(model.feature_importances_, index=model.feature_names_in_)
_, ax = plt.subplots(figsize=(8, 4.5), layout="constrained")
by_sklearn.sort_values().plot.barh(ax=ax, xlabel="Share of the decrease in impurity")
plt.show()

# %% tags=["check"]
import numpy as np

np.testing.assert_allclose(result.table["mean"][X.columns], by_sklearn, atol=1e-12)
assert result.table.index[0] == "proline" and np.isclose(result.table["mean"].sum(), 1)
assert (result.table["std"] > 0.7 * result.table["mean"]).all()

# %% [markdown]
# Each bar is a feature's share of the impurity that the splits removed, so the bars add up to one.
# Proline comes first. The long whiskers are the spread over the trees, each of which sees other
# rows and other candidate features.
#
# **Caveat.** This is measured on the training rows, and favours columns with many distinct values,
# [even pure noise](noise_column.py). Use it for a first look only.
#
# **For your own model**, replace `model`. It must be a tree, a forest or a booster: LightGBM,
# XGBoost, CatBoost and pipelines work too. The scikit-learn script needs a model of its own
# library, with `feature_importances_` and no pipeline. See [the
# tutorial](../05_permutation_importance.py#what-the-forest-says-about-itself).
