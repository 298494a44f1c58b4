# %% [markdown] group="together" order=8 description="Score every pair of features with Friedman's H, to find the ones that deserve a joint plot."
# # Rank the interactions

# %% alt="Bars of interaction strength for the eight strongest pairs, each with its H squared. Temperature with the number of days since 2011 is first."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_bike()
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
model = LGBMRegressor(n_estimators=50, num_leaves=8, verbose=-1).fit(X_train, y_train)

result = il.interaction_strength(model, X_test)
result.plot(top=8)
plt.show()
print(result.overall.round(3))  # each feature with all the others

# %% tags=["check"]
assert result.table.iloc[0, :2].tolist() == ["temp", "days_since_2011"]
assert result.table["h2"].idxmax() != 0

# %% [markdown]
# A bar is the typical size, in rentals a day, of what a pair does beyond the sum of its two separate
# effects. Temperature with the date comes first, so that is the pair to [plot](contours.py). H² is
# the interaction's share of the pair's joint variance: it is higher for some weaker pairs, which is
# why the bars are not sorted by it.
#
# **Caveat.** A table of more than 500 rows is sampled, with extra care for rare values. If two bars
# are close, try another `random_state` or a larger `max_rows` before you rank them.
#
# **For your own model**, replace `model` and `X_test`. With many columns, pass the most important
# ones as `features=`. A classifier is measured [on the scale where it
# adds](../10_when_pdp_misleads.py#interactions-depend-on-the-scale), often log-odds. See [finding
# the interactions](../10_when_pdp_misleads.py#finding-the-interactions).
