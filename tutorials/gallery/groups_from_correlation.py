# %% [markdown] group="importance" order=6 description="Let the data find the columns that stand in for each other, and shuffle them together."
# # Group features by their correlation

# %% names=["od280/od315"] alt="Bars for groups of wine measurements. The group of total_phenols, flavanoids and the other correlated columns is the most important."
import matplotlib.pyplot as plt
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = load_wine(return_X_y=True, as_frame=True)
X = X.rename(columns={"od280/od315_of_diluted_wines": "od280/od315"})
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.4, random_state=0)
model = RandomForestClassifier(random_state=0).fit(X_train, y_train)

groups = il.correlation(X_train).groups(threshold=0.7)
result = il.permutation_importance(model, X_test, y_test, features=groups)
result.plot()
plt.show()

# %% tags=["check"]
members = result.groups[result.table.index[0]]
alone = il.permutation_importance(model, X_test, y_test, features=members)
assert len(members) == 4 and {"total_phenols", "flavanoids"} < set(members)
assert result.table["mean"].iloc[0] > alone.table["mean"].sum()

# %% [markdown]
# Four measurements of these wines are strongly correlated, and so form one group. It is what the
# forest relies on most, and worth more than its members shuffled one at a time and added up.
# Columns without a strong partner stay alone.
#
# **Caveat.** Groups form chains: if A correlates with B, and B with C, all three are joined. Too
# low a threshold makes one group of everything.
#
# **For your own model**, replace `model`, `X_train`, `X_test` and `y_test`. Try a few values of
# `threshold`. See [the tutorial](../06_correlated_features.py#groups-from-the-heat-map).
