# %% [markdown] group="importance" order=3 description="Random numbers show what no importance looks like, and which method can be fooled."
# # Add a column of noise as a control

# %% names=["noise", "Sex_male"] alt="Two bar charts for Titanic. Impurity importance ranks the noise column among the top features. Held-out permutation importance puts it near zero."
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_titanic()
X = pd.get_dummies(X.drop(columns="Embarked"), drop_first=True)
model = RandomForestClassifier(random_state=0)

X["noise"] = np.random.default_rng(0).normal(size=len(X))
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.4, random_state=0)
model.fit(X_train, y_train)

impurity = il.impurity_importance(model)
permutation = il.permutation_importance(model, X_test, y_test)
impurity.compare(permutation).plot()
plt.show()

# %% tags=["check"]
assert impurity.table["mean"]["noise"] > 2 * impurity.table["mean"]["Pclass"]
low, high = permutation.table["ci_low"], permutation.table["ci_high"]
assert -0.02 < low["noise"] < 0 < high["noise"] < low["Pclass"]

# %% [markdown]
# The noise cannot say who survived, yet impurity importance gives it more than twice the share of
# the passenger's class. Shuffled on held-out rows, it scores about zero, and its 95% interval holds
# zero. Doubt any feature that does no better than the noise.
#
# **Caveat.** The intervals are for this one fitted forest. Refit with a few seeds before you delete
# a feature.
#
# **For your own model**, replace `model`, `X` and `y`. It must be a tree, a forest or a booster,
# and the script fits it. A pipeline must let the new `noise` column through. See [the
# tutorial](../05_permutation_importance.py#what-the-forest-says-about-itself).
