# %% [markdown] group="project" order=3 description="Vary the original column, not one of its dummies, with no need to refit." keywords="get_dummies, one-hot, dummy variables, drop_first, indicator columns"
# # Explain a model fitted on dummies

# %% names=["plan", "basic", "plus", "pro", "plan_plus"] alt="Two panels of partial dependence on one scale. On the left, the dummy plan_plus seems to change nothing. On the right, the original column shows that plus and pro are both 3 above basic."
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import interp_lib as il

rng = np.random.default_rng(0)
X = pd.DataFrame({"plan": rng.choice(["basic", "plus", "pro"], 2000)})
y = 3 * (X["plan"] != "basic") + rng.normal(0, 0.2, 2000)  # plus and pro both add 3
model = GradientBoostingRegressor(random_state=0).fit(pd.get_dummies(X), y)

X = X.astype({"plan": "category"})  # so that any rows give all the dummies
encoder = FunctionTransformer(pd.get_dummies, kw_args={"drop_first": False})
whole = make_pipeline(encoder, model)  # the fitted model, as it is

_, (left, right) = plt.subplots(1, 2, sharey=True, figsize=(8, 3), layout="constrained")
il.partial_dependence(model, encoder.transform(X), "plan_plus").plot(left)
il.partial_dependence(whole, X, "plan").plot(right)
left.set_title("Wrong: one dummy")
right.set_title("Right: the original column")
plt.show()

# %% tags=["check"]
dummies = pd.get_dummies(X)
off, on = il.partial_dependence(model, dummies, "plan_plus").values
basic, plus, pro = il.partial_dependence(whole, X, "plan").values
assert round(on - off, 1) == 0 and round(plus - basic, 1) == round(pro - basic, 1) == 3
assert (dummies.assign(plan_plus=True).sum(axis=1) == 2).mean() > 0.6

grouped = il.permutation_importance(model, dummies, y, features={"plan": dummies.columns})
np.testing.assert_allclose(grouped.repeats, il.permutation_importance(whole, X, y).repeats)

fewer = pd.get_dummies(X, drop_first=True)
refitted = GradientBoostingRegressor(random_state=0).fit(fewer, y)
off, on = il.partial_dependence(refitted, fewer, "plan_plus").values
assert round(on - off) == 2

# %% [markdown]
# The plus plan adds 3, yet its dummy shows an effect of 0. Switching `plan_plus` on leaves
# `plan_basic` as it was, so the model is asked about customers who have two plans at once. With the
# encoding in front of the same fitted model, all three dummies change together, and the 3 is back.
#
# **Caveat.** `drop_first=True` is no cure: the effect here would be 2. Shuffling one dummy makes the
# same impossible rows, so for importance pass `whole` too, or make the dummies
# [one group](feature_groups.py).
#
# **For your own model**, replace `model`, and `X` with the table from before `get_dummies`. Name each
# encoded column in `astype`, give `kw_args` the options that you gave `get_dummies`, and change the
# two names that are plotted. With more than two classes, choose one with `target=`. Next time, fit
# [a pipeline](pipeline.py).
