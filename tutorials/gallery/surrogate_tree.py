# %% [markdown] group="rows" order=5 description="Fit a small tree to any model's predictions, and measure how faithfully it copies them."
# # Summarise a model with a surrogate tree

# %% alt="A surrogate tree with eight leaves. It splits mostly on median income, and then on household size, the number of rooms and house age."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il

X, y = il.datasets.load_california()
model = LGBMRegressor(random_state=0, verbose=-1).fit(X, y)
answers = model.predict(X)  # the tree learns these, not the true values

categories = X.select_dtypes(exclude="number").columns
one_hot = (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories)
encode = make_column_transformer(one_hot, remainder="passthrough")
tree = make_pipeline(encode, DecisionTreeRegressor(max_leaf_nodes=8, random_state=0))
tree.set_output(transform="pandas")  # for columns that hold pd.NA

X_train, X_test, seen, held_out = train_test_split(X, answers, random_state=0)
fidelity = tree.fit(X_train, seen).score(X_test, held_out)
ax = il.tree_rules(tree, X_train).plot()
ax.set_title(f"Fidelity on held-out rows: R² = {fidelity:.2f}", loc="left")
plt.show()

# %% tags=["check"]
assert round(fidelity, 2) == 0.64
assert set(il.tree_rules(tree).tree.features) == {"MedInc", "AveOccup", "AveRooms", "HouseAge"}
assert il.impurity_importance(model).table["mean"][["Latitude", "Longitude"]].sum() > 0.15

# %% [markdown]
# The tree learns from the model's predictions, so its rules describe the model, not the houses.
# Its **fidelity** is the R² against those predictions on held-out rows. Here eight rules reproduce
# about two thirds of their variance, mostly through income.
#
# **Caveat.** The remaining third is invisible. The model leans heavily on latitude and longitude,
# and this tree mentions neither. Never show a surrogate without its fidelity.
#
# **For your own model**, replace `model`, `X` and `answers`. The answers are one number for each
# row, from any model: for a classifier, one class's probability, such as
# `model.predict_proba(X)[:, 1]`. More leaves raise the fidelity, and are harder to read. See [the
# tutorial](../04_decision_trees.py).
