# %% [markdown] group="rows" order=1 description="Print a decision tree as nested if/else rules, with class counts and the way that missing values go."
# # Print a tree's rules as text

# %%
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import interp_lib as il

X, y = il.datasets.load_titanic()
y = y.map({0: "died", 1: "survived"})
one_hot = (OneHotEncoder(), ["Sex", "Embarked"])
encode = make_column_transformer(one_hot, remainder="passthrough")
tree = DecisionTreeClassifier(max_leaf_nodes=5, random_state=0)
model = make_pipeline(encode, tree).fit(X, y)

rules = il.tree_rules(model, X)
print(rules.to_text())  # lang= chooses "en", "zh" or "ja"

# %% tags=["check"]
table = rules.table.set_index("rule")
assert table.loc["Sex = male and Age > 6.5 and Pclass <= 1.5", "or_missing"] == "Age"
assert table.loc["Sex = female and Pclass <= 2.5", ["support", "n_survived"]].tolist() == [170, 161]

# %% [markdown]
# The conditions name your own columns and categories, although the tree saw only zeros and ones
# for `Sex`. Each leaf shows its training rows: of 170 women in first and second class, 161 survived.
# Men of unknown age go with those older than 6.5.
#
# **Caveat.** Rules can change a lot between two samples of the same data. Trust those that have many
# rows and survive a refit.
#
# **For your own model**, replace `model` and `X`. It must be a tree, a forest or a booster. Of many
# trees it prints only the first, and `tree=3` reads another. `rules.table` has one merged rule for
# each leaf. See [the tutorial](../04_decision_trees.py#the-tree-as-rules).
