# %% [markdown] group="effects" order=5 description="For a model with several classes, see which class gains as a feature grows, and which loses."
# # Plot a curve for each class

# %% alt="Three curves of probability against petal length. Setosa leads for short petals, versicolor in the middle and virginica for long petals."
import matplotlib.pyplot as plt
from sklearn.linear_model import LogisticRegression

import interp_lib as il

X, y = il.datasets.load_iris()
model = LogisticRegression(max_iter=1000).fit(X, y)

result = il.partial_dependence(model, X, "petal length")
result.plot()
plt.show()

# %% tags=["check"]
import numpy as np

np.testing.assert_allclose(result.values.sum(axis=1), 1)
assert list(dict.fromkeys(result.values.argmax(axis=1))) == [0, 1, 2]

# %% [markdown]
# As the petals get longer, the likeliest species changes from setosa to versicolor, and then to
# virginica. At each length the three probabilities add up to 1, so one class can gain only what the
# others lose.
#
# **Caveat.** Petal length and width grow together, so many of the flowers in these averages could
# not exist. [ALE](ale_beside_pdp.py) avoids that.
#
# **For your own model**, replace `model`, `X` and `"petal length"`. Only a classifier with three or
# more classes gets a curve for each. For a single class, pass its label, as in
# `target="virginica"`. See [partial dependence](../07_partial_dependence.py).
