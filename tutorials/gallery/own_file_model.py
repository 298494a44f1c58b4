# %% [markdown] group="project" order=1 description="Go from the table that you have read to a scored model and a plot of what matters." keywords="own data, first model, classification, regression"
# # Fit and explain your own table

# %% words=["Accuracy"] alt="Permutation importance for bike rentals. Days since 2011 and temperature lead by far."
import matplotlib.pyplot as plt
import pandas as pd
from sklearn import ensemble
from sklearn.model_selection import train_test_split

import interp_lib as il

data = pd.concat(il.datasets.load_bike(), axis=1)  # a stand-in for your table
target = "cnt"

X = data.replace("", None).dropna(subset=target)
y = X.pop(target)
for name in X.select_dtypes(["datetime", "datetimetz"]):
    X[name] = (X[name] - X[name].min()) / pd.Timedelta(days=1)
for name in X.select_dtypes(exclude="number"):
    X[name] = X[name].astype(object).astype("category")
Model, score = ensemble.HistGradientBoostingRegressor, "R²"
if y.dtype.kind not in "iuf":
    Model, score = ensemble.HistGradientBoostingClassifier, "Accuracy"
    assert y.value_counts().min() >= 5, f"Mend the rare classes: {y.value_counts()}"
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = Model(max_iter=50, random_state=0).fit(X_train, y_train)
print(f"{score} on {len(y_test)} held-out rows: {model.score(X_test, y_test):.2f}")
il.permutation_importance(model, X_test, y_test).plot()
plt.show()

# %% tags=["check"]
ranked = il.permutation_importance(model, X_test, y_test).table["mean"].nlargest(2)
assert ranked.index.tolist() == ["days_since_2011", "temp"] and model.score(X_test, y_test) > 0.8

# %% [markdown]
# A target of numbers gets a regressor and R². Any other gets a classifier and its accuracy, and the
# bars then use the [Brier score](../05_permutation_importance.py#choose-the-score). Rows without a
# target are left out; other gaps stay, since this model accepts them. A date becomes a count of days.
#
# **Caveat.** A score near 1 often means that a column gives the answer away, as the parts of a total
# do. Leave out such columns, and names and IDs too: a category may have at most 255 levels here.
#
# **For your own model**, put this script below the one that reads your [CSV](own_file.py) or
# [Excel](own_file_excel.py) file, delete the stand-in line, and change `target`. See
# [start here](../01_start_here.py).
