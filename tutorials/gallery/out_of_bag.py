# %% [markdown] group="importance" order=7 description="Judge each training row by the trees that never saw it."
# # Rank a forest's features without a test set

# %% alt="Out-of-bag importance for a Titanic forest. Sex is far ahead, and class is second."
import matplotlib.pyplot as plt
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import interp_lib as il

X, y = il.datasets.load_titanic()
encode = make_column_transformer((OneHotEncoder(), ["Sex", "Embarked"]), remainder="passthrough")
forest = RandomForestClassifier(min_samples_leaf=3, oob_score=True, random_state=0)
model = make_pipeline(encode, forest).fit(X, y)

result = il.oob_importance(model, X, y)
print(f"Baseline {result.baseline:.3f}, and the forest's oob_score_ {forest.oob_score_:.3f}")
result.plot()
plt.show()

# %% tags=["check"]
assert abs(result.baseline - forest.oob_score_) < 1e-12
assert list(result.table.index[:2]) == ["Sex", "Pclass"]

# %% [markdown]
# Each tree is fitted on a random draw that misses about a third of the rows, and those rows serve
# as its test set. So all 891 passengers are used both to fit and to judge. The baseline is the
# forest's own `oob_score_`.
#
# **Caveat.** Duplicate rows, or several rows from one person, make out-of-bag scores too
# optimistic.
#
# **For your own model**, pass a bagged forest with exactly the rows that it was fitted on, in their
# order; any others are refused. See [the
# tutorial](../05_permutation_importance.py#without-a-test-set-out-of-bag).
