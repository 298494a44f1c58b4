# %% [markdown] group="rows" order=4 description="Split one prediction of a forest or a booster into a contribution for each feature."
# # Explain one prediction with a waterfall

# %% alt="A waterfall of log-odds for one passenger. Being a woman and travelling in first class are the largest bars, and both raise the odds of survival."
import matplotlib.pyplot as plt
from lightgbm import LGBMClassifier

import interp_lib as il

X, y = il.datasets.load_titanic()
y = y.map({0: "died", 1: "survived"})
model = LGBMClassifier(n_estimators=50, num_leaves=8, verbose=-1).fit(X, y)

contributions = il.tree_contributions(model, X)
contributions.plot(row=1)
plt.show()

# %% tags=["check"]
import numpy as np

np.testing.assert_allclose(contributions.prediction, model.predict(X, raw_score=True), atol=1e-9)
assert X.columns[np.argsort(-contributions.values[1])[:2]].tolist() == ["Sex", "Pclass"]
assert round(model.predict_proba(X)[1, 1], 2) == 0.97

# %% [markdown]
# The bars lead from the bias, where every row starts, exactly to this passenger's output. Most of
# the way is due to her sex and her first-class ticket. A booster's trees add up in log-odds, so the
# axis is in log-odds; the end point is a probability of 0.97.
#
# **Caveat.** These are not SHAP values. The credit follows the order of the splits in each tree, so
# two models with the same predictions can share it differently.
#
# **For your own model**, replace `model`, `X` and `row=1`. It must be a tree, a forest or a
# booster. `row` is a position, and `target=` chooses the class. A forest's contributions are in
# probability, or in the target's units. See [the
# tutorial](../04_decision_trees.py#the-remedy-and-its-price).
