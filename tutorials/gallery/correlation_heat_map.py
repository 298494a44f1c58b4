# %% [markdown] group="importance" order=10 description="See which columns rise and fall together, with related ones side by side."
# # Draw a correlation heat map

# %% alt="A clustered heat map of Spearman correlations for ten features of the diabetes data. s1 with s2 is strongly positive, and s3 with s4 strongly negative."
import matplotlib.pyplot as plt
from sklearn.datasets import load_diabetes

import interp_lib as il

X, _ = load_diabetes(return_X_y=True, as_frame=True)

result = il.correlation(X)
result.plot()
plt.show()
print(result.groups(threshold=0.7))

# %% tags=["sklearn"]
import matplotlib.pyplot as plt
from sklearn.datasets import load_diabetes

X, _ = load_diabetes(return_X_y=True, as_frame=True)
by_sklearn = X.corr(method="spearman", numeric_only=True)

figure, ax = plt.subplots(figsize=(7, 6), layout="constrained")
image = ax.imshow(by_sklearn, cmap="coolwarm", vmin=-1, vmax=1)
ax.set_xticks(range(len(by_sklearn)), by_sklearn.columns)
ax.set_yticks(range(len(by_sklearn)), by_sklearn.columns)
for row, values in enumerate(by_sklearn.to_numpy()):
    for column, value in enumerate(values):
        ax.text(column, row, f"{value:.2f}", ha="center", va="center", fontsize=8)
figure.colorbar(image, label="Spearman correlation")
plt.show()

# %% tags=["check"]
import numpy as np

np.testing.assert_allclose(result.table, by_sklearn, atol=1e-12)
assert result.table.loc["s1", "s2"] > 0.85 and result.table.loc["s3", "s4"] < -0.75
assert [g for g in result.groups(0.7) if isinstance(g, list)] == [["s1", "s2"], ["s3", "s4"]]

# %% [markdown]
# The blood measurements `s1` and `s2` rise together, and `s4` falls as `s3` rises. Either kind of
# pair can hide each other's importance. Spearman's correlation uses ranks, so outliers and curved
# relations do not upset it.
#
# **Caveat.** It misses U-shaped relations, and leaves out unordered categories. [Feature
# dependence](feature_dependence.py) finds both.
#
# **For your own table**, replace `X`; no model is needed. See [the
# tutorial](../06_correlated_features.py#the-heat-map).
