# %% [markdown] group="effects" order=8 description="Average over each group's own rows, to see whether a feature acts differently in each."
# # Compare subgroups

# %% words=["Female", "Male"] alt="Predicted survival against age for female and male passengers. The curve for females stays high. The curve for males falls steeply after childhood."
import matplotlib.pyplot as plt
from lightgbm import LGBMClassifier

import interp_lib as il

X, y = il.datasets.load_titanic()
y = y.map({0: "died", 1: "survived"})
model = LGBMClassifier(num_leaves=8, learning_rate=0.05, verbose=-1).fit(X, y)

labels = {"female": "Female", "male": "Male"}
fig, ax = plt.subplots(figsize=(7, 4), layout="constrained")
for group, rows in X.groupby("Sex", observed=True):
    il.partial_dependence(model, rows, "Age").plot(ax, label=labels.get(group, group))
plt.show()

# %% tags=["check"]
drops = {}
for sex, rows in X.groupby("Sex", observed=True):
    child, adult = il.partial_dependence(model, rows, "Age", grid={"Age": [5, 25]}).values
    drops[sex] = child - adult
assert drops["male"] > 0.3 and drops["male"] > 3 * abs(drops["female"])

# %% [markdown]
# The model is the same for both curves; only the rows differ. Leaving childhood lowers predicted
# survival sharply for males, and far less for females. Each group gets its own grid and its own
# strip of rows.
#
# **Caveat.** The groups differ in other ways too, such as class, so the gap between the curves is
# not the effect of sex alone. For that, [vary both features](number_with_category.py).
#
# **For your own model**, replace `model`, `X`, `"Sex"` and `"Age"`. You can group by something that
# is not one of the model's features. See [ICE](../08_ice.py).
