# %% [markdown] description="Read a decision tree as rules, draw it, follow one row's path, export it to SQL, and see where trees mislead." keywords="decision rules, decision path, tree to SQL, impurity importance, tree contributions, waterfall"
# # Decision trees
#
# Why was this flower called a versicolor? A decision tree can answer in full, because it makes each
# prediction by asking a few questions about the row. Here you will turn a fitted tree into rules,
# a drawing and SQL, follow one flower from the first question to the last, and learn which parts of
# a tree deserve your trust.

# %% [markdown]
# ## The data and the model
#
# The [iris data](../docs/en/datasets.md) hold four measurements, in centimetres, of 150 flowers: 50
# from each of three species. A tree looks for the feature and the **threshold** that best separate
# the species, splits the rows there, and does the same again on each side. A group that is not
# split further is a **leaf**, and predicts its commonest species.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import interp_lib as il

X, y = il.datasets.load_iris()
model = DecisionTreeClassifier(random_state=42).fit(X, y)
print(f"Accuracy on held-out flowers: {cross_val_score(model, X, y, cv=5).mean():.2f}")
print(f"{model.get_n_leaves()} leaves, depth {model.get_depth()}")

# %% tags=["check"]
assert y.value_counts().tolist() == [50, 50, 50] and model.score(X, y) == 1
assert round(cross_val_score(model, X, y, cv=5).mean(), 2) == 0.95

# %% [markdown]
# In [cross-validation](../docs/en/glossary.md#cross-validation), trees grown like this get 95% of
# unseen flowers right. On its own [training rows](../docs/en/glossary.md#training-rows) this one is
# perfect, which proves nothing: it kept splitting until every leaf held one species.
#
# ## By hand
#
# Take one flower, and start at the first split, the **root**. At each fork, or **node**, compare
# one measurement with the threshold and go left or right. On the way, watch the share of versicolor
# among the training flowers that came the same way.

# %%
flower, nodes = X.iloc[77], model.tree_
share = nodes.value[:, 0, list(model.classes_).index("versicolor")]

node, by_hand = 0, []
while nodes.children_left[node] != -1:
    name, threshold = X.columns[nodes.feature[node]], nodes.threshold[node]
    goes_left = flower[name] <= threshold
    child = nodes.children_left[node] if goes_left else nodes.children_right[node]
    by_hand.append(share[child] - share[node])
    sign = "<=" if goes_left else "> "
    print(f"{name:12} {sign} {threshold:.2f}   {by_hand[-1]:+.2f}")
    node = child
print(f"from {share[0]:.2f} to {share[node]:.2f}")

# %% [markdown]
# Each question moves the share up or down, and that move is its **contribution**. Write $v_k$ for
# the share after $k$ questions, so that $v_0$ is the share among all flowers. For a path of $d$
# questions, the prediction is the start plus the steps:
#
# $$
# \hat f(x) = v_0 + \sum_{k=1}^{d} (v_k - v_{k-1})
# $$
#
# ## One flower's path
#
# [`tree_rules`](../docs/en/api.md#tree_rules) reads the whole tree once. Its `explain` gives the
# same steps as our loop, with the number of training flowers that are left after each.

# %%
rules = il.tree_rules(model, X)
path = rules.explain(flower)
path

# %% tags=["check"]
np.testing.assert_allclose(path.table["contribution"][1:], by_hand)
assert path.table["total"].round(2).tolist() == [0.33, 0.5, 0.91, 0.33, 0.67, 1]
assert path.table["support"].tolist() == [150, 100, 54, 6, 3, 2]
assert flower["petal length"] == 5 and path.prediction == y[77] == "versicolor"

# %% [markdown]
# After two questions, 91% of the flowers on this path are versicolor. But this one has a petal
# 5 cm long, which is long for its species, and the third question sends it among virginicas. It
# takes two more questions to get it back. The drawing shows that detour in the whole tree.

# %% tags=["preview"] alt="The iris tree from left to right, with nine leaves. A dark line follows one flower through five conditions on petal length and width to a versicolor leaf of two rows."
rules.plot(row=flower)

# %% [markdown]
# Read from left to right: each branch carries its condition, and grows thicker with the rows that
# took it. A dot marks where a missing value would go. This tree never saw one, so scikit-learn sends
# it with the majority. For a deeper tree, `max_depth` cuts the drawing short.
#
# ## The tree as rules
#
# The conditions on the way to a leaf make a **rule**. Conditions on one feature merge into a range,
# so the flower's five questions become two. Every row meets exactly one rule.

# %%
rules

# %% tags=["check"]
table = rules.table
assert table["support"].tolist() == [50, 47, 1, 3, 2, 1, 1, 2, 43]
assert table["rule"][0] == "petal length <= 2.45" and table["n_setosa"][0] == 50
assert table["rule"][4] == "4.95 < petal length <= 5.45 and 1.55 < petal width <= 1.75"
assert table["or_missing"][4] == "petal width"
assert model.apply(X.iloc[[77]].assign(**{"petal width": np.nan})) == model.apply(X.iloc[[77]])
assert (X["petal length"][y == "setosa"].max(), X["petal length"][y != "setosa"].min()) == (1.9, 3)

# %% [markdown]
# The `support` is the number of training rows in the leaf, and tells you how much a rule is worth.
# Three rules cover 140 of the 150 flowers. The other six exist to get the last ten right. The last
# columns count each species in each leaf, and `or_missing` names the features whose condition a
# missing value also meets. `rules.to_text()` prints the tree as nested text.
#
# > **You may say:** the tree calls every flower with a petal shorter than 2.45 cm a setosa, and all 50
# > such training flowers were.
# >
# > **You may not say:** our flower is certain to be a versicolor, since its probability is 1.
#
# That probability rests on two flowers, and ours is one of them. Do not read much into the exact
# thresholds either. The longest setosa petal is 1.9 cm and the shortest of the others 3.0 cm; 2.45
# is merely halfway across the gap.
#
# ## Impurity importance
#
# A node is **impure** when it mixes species. Each split is chosen to lower the impurity, and a
# feature's importance is its share of the total fall, with every split weighted by its rows. Many
# reports stop at this table. Before you do, fit again with another random
# [seed](../docs/en/glossary.md#seed).

# %% words=["seed 42", "seed 0"]
twin = DecisionTreeClassifier(random_state=0).fit(X, y)
fits = {"seed 42": model, "seed 0": twin}
first, second = (il.impurity_importance(fit) for fit in fits.values())
importance = first.compare(second, labels=list(fits))
importance

# %% tags=["check"]
assert importance.table.loc["petal length"].round(2).tolist() == [0.56, 0.06]
assert (twin.predict(X) == model.predict(X)).all()
assert ((X["petal width"] <= 0.8) == (y == "setosa")).all()
assert il.tree_rules(twin, X).table["rule"][0] == "petal width <= 0.8"

# %% [markdown]
# Petal length falls from 0.56 to 0.06, though the two trees agree on every flower in the table.
# Either petal measurement separates the setosas perfectly. The seed breaks the tie, and the winner
# takes all the credit. Impurity importance says what one tree happened to use, and a low value does
# not show that a feature is useless. [Permutation importance](05_permutation_importance.py) shows
# its other fault: a liking for columns with many distinct values.
#
# ## Export to SQL
#
# A tree needs no Python to run. For a regression, take the bike sharing data: daily rentals over
# two years. The [pipeline](../docs/en/glossary.md#pipeline) below encodes the categories and scales
# the numbers, but the rules come back in days and degrees Celsius. Each leaf predicts the mean of
# its training rows.

# %%
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

days, rentals = il.datasets.load_bike()
folds = KFold(5, shuffle=True, random_state=0)


def on_bikes(estimator):
    categories = (OneHotEncoder(), ["season", "holiday", "workingday", "weather"])
    prepare = make_column_transformer(categories, remainder=StandardScaler())
    return make_pipeline(prepare, estimator)


small = on_bikes(DecisionTreeRegressor(max_depth=2, random_state=0)).fit(days, rentals)
score = cross_val_score(small, days, rentals, cv=folds).mean()
print(f"R² on held-out days: {score:.2f}")
bike_rules = il.tree_rules(small, days)
bike_rules

# %% [markdown]
# Four rules account for 68% of the [variance](../docs/en/glossary.md#variance) on unseen days, a
# share that is called [R²](../docs/en/glossary.md#r2). Rentals grew over time, and late in the
# period warm days had about 2,200 more than cold ones. Temperature counts in only one branch, so
# its effect depends on the date. The tree has found this **interaction** without being told to. Now
# hand it to a database.

# %%
import sqlite3

sql = bike_rules.to_sql()
print(sql)

database = sqlite3.connect(":memory:")
days.to_sql("days", database)
from_sql = pd.read_sql(f"SELECT {sql} AS rentals FROM days", database)["rentals"]
database.close()
print("Equal to the model on every day:", (from_sql == small.predict(days)).all())

# %% tags=["check"]
assert round(score, 2) == 0.68
assert round(bike_rules.table["prediction"].diff()[3], -2) == 2200
assert bike_rules.table["rule"].str.contains("temp").tolist() == [False, False, True, True]
assert (from_sql == small.predict(days)).all()

# %% [markdown]
# The long numbers are deliberate. The model scales each value and rounds it to 32 bits before it
# compares, so the true boundary lies a hair from the tidy one. Rules copied by hand from a rounded
# printout can send a row on the boundary the wrong way, and say nothing of missing values. The
# export is exact for both, and its first lines make an absent column an error. `dialect=` writes it
# for DuckDB, PostgreSQL or MySQL, and `to_python()` does the same for Python.
#
# ## Where trees mislead
#
# ### Steps for a line
#
# A tree predicts one constant in each leaf, so it can only draw steps. Give it data in which the
# truth is a straight line.

# %% alt="Noisy points along a straight line from 0 to 10. The tree follows them in eight steps, then stays flat from 10 to 14 while the true line keeps rising."
random = np.random.default_rng(0)
x = random.uniform(0, 10, (200, 1))
noisy = 2 * x[:, 0] + random.normal(0, 1, 200)
steps = DecisionTreeRegressor(max_depth=3).fit(x, noisy)

grid = np.linspace(0, 14, 500)[:, None]
_, ax = plt.subplots(figsize=(6.4, 3.6), layout="constrained")
ax.scatter(x, noisy, s=8, color="#b9c0c8", label="training rows")
ax.plot(grid, 2 * grid, "--", color="#22272e", linewidth=1, label="truth")
ax.plot(grid, steps.predict(grid), color="#d55e00", linewidth=2, label="tree")
ax.set(xlabel="x", ylabel="y")
ax.spines[["top", "right"]].set_visible(False)
ax.legend(frameon=False)

# %% tags=["check"]
assert steps.get_n_leaves() == 8 and np.ptp(steps.predict(grid[grid[:, 0] > 10])) == 0

# %% [markdown]
# The tree reports seven thresholds, and the truth has none. Beyond the data it stays flat for ever.
# The bike tree's two jumps in time call for the same caution, and it would predict no more growth
# in a third year. Where you expect a steady trend, use a [linear model](02_linear_regression.py).
#
# ### Instability
#
# Each split decides which rows the later splits see, so one close call changes everything below it.
# [Resample](../docs/en/glossary.md#resampling) the days, so that some come twice and others not at
# all. Refit, and print the rule for the quietest leaf.

# %%
quietest = []
for seed in range(6):
    drawn = days.sample(frac=1, replace=True, random_state=seed)
    refit = on_bikes(DecisionTreeRegressor(max_depth=2, random_state=0))
    leaves = il.tree_rules(refit.fit(drawn, rentals[drawn.index]), days).table
    quietest.append(leaves["rule"][leaves["prediction"].idxmin()])
print(*quietest, sep="\n")

# %% tags=["check"]
assert sum("temp" in rule for rule in quietest) == 4
assert {"days_since_2011 <= 105.5", "days_since_2011 <= 106"} < set(quietest)

# %% [markdown]
# Four trees say that the quiet days are cold ones. Two say that they are simply the first hundred
# or so, whatever the temperature. The data support both stories, because the records begin in
# January. Before you build on a rule, check that it survives such refits.
#
# ### The remedy, and its price
#
# A **random forest** averages many trees, which smooths the steps and steadies the predictions.
# Nobody can read a hundred trees, but the sum along a path still works.
# [`tree_contributions`](../docs/en/api.md#tree_contributions) credits each step to the feature that
# was asked about, and averages over the trees. The starting value is called the **bias**. Here is
# the sixth day, 6 January 2011, which [the linear model](02_linear_regression.py#the-effect-plot)
# also explained.

# %% alt="A waterfall for the sixth day. From a bias of about 4,500 rentals, the early date takes away about 2,900 and the cold about 300. The other features matter little."
from sklearn.ensemble import RandomForestRegressor

forest = on_bikes(RandomForestRegressor(100, random_state=0)).fit(days, rentals)
score = cross_val_score(forest, days, rentals, cv=folds).mean()
print(f"R² on held-out days: {score:.2f}")
contributions = il.tree_contributions(forest, days)
contributions.plot(row=5)

# %% tags=["check"]
np.testing.assert_allclose(contributions.prediction, forest.predict(days), atol=1e-9, rtol=0)
sixth = pd.Series(contributions.values[5], days.columns)
assert sixth[["days_since_2011", "temp"]].round(-2).tolist() == [-2900, -300]
assert round(score, 2) == 0.88
assert round(contributions.bias, -2) == 4500
assert sixth.abs().nlargest(2).index.tolist() == ["days_since_2011", "temp"]

# %% [markdown]
# The forest predicts much better than the four rules, and gives both stories a part: the sixth day
# is low mostly because it is early, and also because it is cold. The bars add up to the prediction
# exactly. How they share it depends on the order of the questions, so they are not
# [SHAP](../docs/en/glossary.md#shap) values, and they do not say what would happen if a feature
# changed. For that, use [ICE](08_ice.py).
#
# ## When to use a tree
#
# Use a small tree when someone must check the model line by line, apply it on paper or run it in a
# database, and when thresholds and interactions matter more than trends. Keep it to three or four
# levels, with enough rows in each leaf: every level can double the number of rules.
#
# When accuracy matters more, use a forest or
# [boosted trees](../docs/en/glossary.md#gradient-boosting), and explain them with contributions and
# with the methods of the next tutorials. Reading trees costs little: rules come straight from the
# fitted tree, and contributions take one walk down each tree for each row.
#
# ## Exercises
#
# **Exercise 1.** Allow the iris tree only three leaves. What are its rules, and how much accuracy
# does it lose on held-out flowers?

# %% tags=["solution"]
pruned = DecisionTreeClassifier(max_leaf_nodes=3, random_state=42).fit(X, y)
print(il.tree_rules(pruned, X).to_text())
print(f"Accuracy on held-out flowers: {cross_val_score(pruned, X, y, cv=5).mean():.2f}")

# %% [markdown] tags=["solution"]
# Two questions give 93% against 95%, a difference of three flowers in 150. Every rule now rests on
# at least 46 rows.

# %% tags=["check"]
gap = cross_val_score(model, X, y, cv=5) - cross_val_score(pruned, X, y, cv=5)
assert round(150 * gap.mean()) == 3 and il.tree_rules(pruned).table["support"].min() == 46

# %% [markdown]
# **Exercise 2.** Find a flower on which the trees from seeds 42 and 0 disagree. Their first rules
# tell you where to look.

# %% words=["{name}: {path.describe()}"] tags=["solution"]
odd = X.head(1).assign(**{"petal length": 4.0, "petal width": 0.5})
for name, fit in fits.items():
    path = il.tree_rules(fit).explain(odd)
    print(f"{name}: {path.describe()}")

# %% [markdown] tags=["solution"]
# A long, narrow petal is a versicolor to one tree and a setosa to the other. No training flower
# looks like this, so the data never chose between them. A rule covers far more ground than the rows
# that it was learned from.

# %% tags=["check"]
assert (model.predict(odd)[0], twin.predict(odd)[0]) == ("versicolor", "setosa")
assert not ((X["petal length"] > 2.45) & (X["petal width"] <= 0.8)).any()

# %% [markdown]
# ## Further reading
#
# - Recipes: [rules as text](gallery/rules_as_text.py), [rules as SQL](gallery/rules_as_sql.py),
#   [a path on the drawing](gallery/path_on_tree.py), [a waterfall](gallery/waterfall.py) and
#   [a surrogate tree](gallery/surrogate_tree.py).
# - Tutorials: [logistic regression](03_logistic_regression.py) is the other readable classifier.
#   Next, [permutation importance](05_permutation_importance.py) works on any model.
# - Breiman, Friedman, Olshen and Stone (1984), *Classification and Regression Trees*.
# - Contributions along paths are known as Saabas's method, after the author of the treeinterpreter
#   package.
