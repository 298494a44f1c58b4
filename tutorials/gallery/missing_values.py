# %% [markdown] group="effects" order=4 description="Find out what the model predicts when a feature is missing, beside its known values."
# # See what a missing value does

# %% alt="Predicted survival against age, high for children and lower for adults. A separate point labelled missing lies at the level of the adults."
import matplotlib.pyplot as plt
from lightgbm import LGBMClassifier

import interp_lib as il

X, y = il.datasets.load_titanic()
y = y.map({0: "died", 1: "survived"})
model = LGBMClassifier(num_leaves=8, learning_rate=0.05, verbose=-1).fit(X, y)

result = il.partial_dependence(model, X, "Age")
result.plot()
plt.show()
print(result.table.tail(3).round(2))

# %% tags=["check"]
assert round(result.share[-1], 1) == 0.2
assert (
    abs(result.values[-1] - result.values[25]) < 0.06 and result.values[0] > result.values[-1] + 0.2
)

# %% [markdown]
# A fifth of the Titanic's passengers in this table have no recorded age, so the grid gets one more
# point, "missing". It is the mean prediction with every age blanked out. This model treats an
# unknown age much like that of an adult.
#
# **Caveat.** The point shows how the model handles a gap, not why the gap is there. If values go
# missing for other reasons in production, the model will still treat them in this way.
#
# **For your own model**, replace `model`, `X` and `"Age"`. Pass the table with its gaps, and keep
# any imputer inside a [pipeline](pipeline.py). With a grid of your own, add `np.nan` to get the
# point. See [partial dependence](../07_partial_dependence.py).
