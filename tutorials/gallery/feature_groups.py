# %% [markdown] group="importance" order=5 description="Shuffle columns that belong together as one, under a name of your own."
# # Measure features in groups

# %% words=["location", "income", "the houses", "the people"] alt="Bars for four groups of features in California housing. Income is first and location second, far ahead of the people and the houses."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_california()
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.1, random_state=0)
model = LGBMRegressor(verbose=-1).fit(X_train, y_train)

groups = {
    "location": ["Latitude", "Longitude"],
    "income": "MedInc",
    "the houses": ["HouseAge", "AveRooms", "AveBedrms"],
    "the people": ["Population", "AveOccup"],
}
result = il.permutation_importance(model, X_test, y_test, features=groups)
result.plot()
plt.show()

# %% tags=["check"]
assert list(result.table.index[:2]) == ["income", "location"]
assert result.table["mean"]["location"] > 2 * result.table["mean"].iloc[2]

# %% [markdown]
# This model of house values relies on what a district earns and on where it lies, far more than on
# its houses or its people. A group's columns move by one shuffle of the rows, so each district gets
# a real pair of coordinates, never one in the sea.
#
# **Caveat.** A group's importance is not the sum of its members', and a group of many columns has a
# head start.
#
# **For your own model**, replace `model`, `X_test`, `y_test` and `groups`. Groups may overlap, and
# the one-hot columns of a category should always form one. See [the
# tutorial](../06_correlated_features.py#one-shuffle-for-the-whole-group).
