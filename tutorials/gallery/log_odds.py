# %% [markdown] group="effects" order=6 description="Draw a classifier's effect on both scales: probability for readers, log-odds for the model's own shape."
# # Compare log-odds with probability

# %% names=["many rentals"] alt="Two panels against temperature. The probability of many rentals follows an S-shaped curve. The log-odds follow a straight line."
import matplotlib.pyplot as plt
from sklearn.linear_model import LogisticRegression

import interp_lib as il

days, rentals = il.datasets.load_bike()
X = days[["temp", "hum", "windspeed"]]
y = (rentals > 4000).map({False: "few rentals", True: "many rentals"})
model = LogisticRegression().fit(X, y)

probability = il.partial_dependence(model, X, "temp")
log_odds = il.partial_dependence(model, X, "temp", response="raw")

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.6), layout="constrained")
probability.plot(left)
log_odds.plot(right)
plt.show()

# %% tags=["check"]
import numpy as np

slopes = np.diff(log_odds.values) / np.diff(log_odds.grid["temp"])
np.testing.assert_allclose(slopes, model.coef_[0, 0])
assert np.diff(probability.values)[-1] < np.diff(probability.values).max() / 3

# %% [markdown]
# The model predicts whether a day has more than 4,000 bike rentals. On the left, warmth seems to
# matter less on hot days. On the right, the same logistic regression is a straight line, whose
# slope is its weight for `temp`. The flattening comes only from probability having a ceiling of 1.
#
# **Caveat.** Each scale is averaged by itself, so converting the mean log-odds does not give the
# mean probability.
#
# **For your own model**, replace `model`, `X` and `"temp"`. It must be a classifier with
# probabilities. Logistic regression and boosted trees give their own raw score. A forest has none,
# so its probabilities are converted, and are refused if any is exactly 0 or 1. See [logistic
# regression](../03_logistic_regression.py).
