# %% [markdown] group="rows" order=3 description="Draw a decision tree without Graphviz, and light up the conditions that one row met."
# # Show one row's path on a tree

# %% alt="A tree of depth three for house values, from left to right. A dark line runs through two conditions on median income and one on household size, to a leaf that predicts 2.79."
import matplotlib.pyplot as plt
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il

X, y = il.datasets.load_california()
model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, y)
row = X.iloc[4]

rules = il.tree_rules(model, X)
rules.plot(row=row)
plt.show()
print(rules.explain(row))

# %% tags=["check"]
steps = rules.explain(row).table
assert steps["feature"].tolist()[1:] == ["MedInc", "MedInc", "AveOccup"]
assert steps["total"].round(2).tolist()[::3] == [2.07, 2.79]
assert steps["total"][3] == model.predict(X)[4]

# %% [markdown]
# The dark line is the whole reason for this district's prediction. Two conditions on income and one
# on the size of its households take it from the overall mean of 2.07 to 2.79, in units of \$100,000.
# The printed table shows what each step added.
#
# **Caveat.** A feature that is not on the path played no part for this row, but may decide others.
#
# **For your own model**, replace `model`, `X` and `row`. It must be a single decision tree. The
# drawing stops at depth 5 unless you pass another `max_depth`, and `rules.to_dot()` exports the
# whole tree for Graphviz. See [the tutorial](../04_decision_trees.py#one-flowers-path).
