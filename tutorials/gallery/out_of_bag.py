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
one_hot = (OneHotEncoder(), ["Sex", "Embarked"])
encode = make_column_transformer(one_hot, remainder="passthrough")
forest = RandomForestClassifier(min_samples_leaf=3, random_state=0)
model = make_pipeline(encode, forest).fit(X, y)

result = il.oob_importance(model, X, y)
print(f"Out-of-bag score: {result.baseline:.3f}")
result.plot()
plt.show()

# %% tags=["check"]
forest.set_params(oob_score=True)
by_accuracy = il.oob_importance(model.fit(X, y), X, y, scoring="accuracy", n_repeats=1)
assert abs(by_accuracy.baseline - forest.oob_score_) < 1e-12
assert abs(result.baseline + ((forest.oob_decision_function_[:, 1] - y) ** 2).mean()) < 1e-9
assert list(result.table.index[:2]) == ["Sex", "Pclass"]

# %% [markdown]
# Each tree is fitted on a random draw that misses about a third of the rows, and those rows serve
# as its test set. So all 891 passengers are used both to fit and to judge. The bars are rises in
# the Brier score, with 95% intervals. With `scoring="accuracy"`, the printed score is the
# `oob_score_` that the forest would report.
#
# **Caveat.** Duplicate rows, or several rows from one person, make out-of-bag scores too
# optimistic.
#
# **For your own model**, replace `model`, `X` and `y`. It must be a bagged scikit-learn forest,
# with or without `oob_score=True`. Pass exactly the rows that it was fitted on, in their order; any
# others are refused. The printed score is the one that the axis names: usually R² for a regressor,
# and for a classifier the Brier score, with a minus sign so that higher is better. See [the
# tutorial](../05_permutation_importance.py#without-a-test-set-out-of-bag).
