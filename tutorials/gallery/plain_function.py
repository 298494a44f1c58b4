# %% [markdown] group="project" order=5 description="Explain anything that turns a table into numbers: a blend, a back-transformed target or a business rule."
# # Explain a plain function

# %% alt="Partial dependence of predicted rentals on temperature, in rentals. The curve rises and bends upwards."
import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LinearRegression

import interp_lib as il

X, y = il.datasets.load_bike()
columns = ["temp", "hum", "windspeed", "days_since_2011"]
log_model = LinearRegression().fit(X[columns], np.log(y))


def rentals(table):
    """Undo the logarithm, and apply a rule that the model does not know."""
    predicted = np.exp(log_model.predict(table[columns]))
    return np.where(table["weather"] == "rain or snow", predicted / 2, predicted)


result = il.partial_dependence(rentals, X, "temp")
result.plot()
plt.show()

# %% tags=["check"]
by_loop = [rentals(X.assign(temp=temp)).mean() for temp in result.grid["temp"]]
np.testing.assert_allclose(result.values, by_loop)
assert (np.diff(np.diff(result.values) / np.diff(result.grid["temp"])) > 0).all()

# %% [markdown]
# The function gets a table with the columns of `X`, and returns one number for each row. The plot
# therefore shows what you really deliver, in rentals and with the rule applied. A straight line in
# the logarithm becomes a curve that bends upwards.
#
# **Caveat.** The function is called on batches of altered rows, so each answer must depend on its
# own row alone. A function that takes a mean, a rank or a lag of `table` is refused: make those
# columns of `X`.
#
# **For your own model**, replace `rentals`, `X` and `"temp"`. The function can call a neural
# network just as well. See [partial dependence](../07_partial_dependence.py).
