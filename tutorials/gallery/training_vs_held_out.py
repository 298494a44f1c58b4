# %% [markdown] group="importance" order=2 description="A feature that matters only on the training rows is one that the model overfits."
# # Compare training and held-out rows

# %% words=["Training rows", "Held out"] alt="Pairs of bars for ten features. On training rows every feature has some importance. Held out, only bmi and s5 keep much of it."
import matplotlib.pyplot as plt
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = load_diabetes(return_X_y=True, as_frame=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=42)
model = RandomForestRegressor(50, random_state=0).fit(X_train, y_train)

training = il.permutation_importance(model, X_train, y_train, n_repeats=5)
held_out = il.permutation_importance(model, X_test, y_test, n_repeats=5)
print(f"Training score: {training.baseline:.2f}")
print(f"Held-out score: {held_out.baseline:.2f}")

result = training.compare(held_out, labels=["Training rows", "Held out"])
result.plot()
plt.show()

# %% tags=["sklearn"]
import matplotlib.pyplot as plt
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import permutation_importance
from sklearn.model_selection import train_test_split

X, y = load_diabetes(return_X_y=True, as_frame=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=42)
model = RandomForestRegressor(50, random_state=0).fit(X_train, y_train)

training = permutation_importance(model, X_train, y_train, random_state=0)
testing = permutation_importance(model, X_test, y_test, random_state=0)
by_sklearn = pd.DataFrame(
    {"Training rows": training.importances_mean, "Held out": testing.importances_mean},
    index=X_test.columns,
)

by_sklearn.sort_values("Training rows").plot.barh(xlabel="Drop in score when shuffled")
plt.show()

# %% tags=["check"]
import numpy as np

np.testing.assert_allclose(result.table.loc[X.columns], by_sklearn, atol=1e-9)
seen, unseen = result.table["Training rows"], result.table["Held out"]
assert (
    (seen > 0).all()
    and (seen > unseen).sum() >= 9
    and set(unseen.index[unseen > 0.05]) == {"s5", "bmi"}
)
assert len(X_test) == 111 and held_out.table["ci_low"]["bp"] < 0
assert round(held_out.table["ci_high"]["bp"], 1) == 0.1

# %% [markdown]
# On the rows that it was fitted on, the forest seems to need every feature, because it used them
# all to memorise those rows. Held out, only `bmi` and `s5` keep much importance. The gap within
# each pair shows where the model overfits.
#
# **Caveat.** A short bar is no proof that a feature is useless. With only 111 held-out rows, the
# 95% interval for `bp` runs from below zero to 0.1.
#
# **For your own model**, replace `model`, `X_train`, `y_train`, `X_test` and `y_test`. The printed
# score is the one that the axis names: usually R² for a regressor, and for a classifier the Brier
# score, with a minus sign so that higher is better. The scikit-learn script scores a classifier by
# accuracy. See [how training rows
# mislead](../05_permutation_importance.py#how-it-misleads-the-training-rows).
