# %% [markdown] group="rows" order=5 description="Fit a small tree to any model's predictions, and measure how faithfully it copies them."
# # Summarise a model with a surrogate tree

# %% alt="A surrogate tree with eight leaves. It splits mostly on median income, and then on household size, the number of rooms and house age."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il

X, y = il.datasets.load_california()
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = LGBMRegressor(random_state=0, verbose=-1).fit(X_train, y_train)

surrogate = DecisionTreeRegressor(max_leaf_nodes=8, random_state=0)
surrogate.fit(X_train, model.predict(X_train))  # the model's answers, not the true values
fidelity = surrogate.score(X_test, model.predict(X_test))

ax = il.tree_rules(surrogate, X_train).plot()
ax.set_title(f"Fidelity on held-out rows: R² = {fidelity:.2f}", loc="left")
plt.show()

# %% tags=["check"]
assert round(fidelity, 2) == 0.66
assert set(il.tree_rules(surrogate).tree.features) == {"MedInc", "AveOccup", "AveRooms", "HouseAge"}
assert il.impurity_importance(model).table["mean"][["Latitude", "Longitude"]].sum() > 0.15

# %% [markdown]
# The tree learns from the model's predictions, so its rules describe the model, not the houses.
# Its **fidelity** is the R² against those predictions on held-out rows. Here eight rules reproduce
# about two thirds of their variance, mostly through income.
#
# **Caveat.** The remaining third is invisible. The model leans heavily on latitude and longitude,
# and this tree mentions neither. Never show a surrogate without its fidelity.
#
# **For your own model**, replace `model` and the data; any model with `predict` will do. For a
# classifier, fit the tree to one column of `predict_proba`. More leaves raise the fidelity, and are
# harder to read. See [the tutorial](../04_decision_trees.py).
