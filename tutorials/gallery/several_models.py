# %% [markdown] group="effects" order=7 description="Draw the same feature's effect for several models in one plot, to see where they agree."
# # Compare several models

# %% words=["linear", "forest", "boosting"] alt="Predicted rentals against temperature for three models. The linear model rises throughout. The forest and the boosted trees rise, level off and fall on the hottest days."
import matplotlib.pyplot as plt
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression

import interp_lib as il

X, y = il.datasets.load_bike()
X = pd.get_dummies(X, drop_first=True)
models = {
    "linear": LinearRegression(),
    "forest": RandomForestRegressor(50, min_samples_leaf=3, random_state=0),
    "boosting": LGBMRegressor(num_leaves=8, verbose=-1),
}

fig, ax = plt.subplots(figsize=(7, 4), layout="constrained")
for name, model in models.items():
    il.partial_dependence(model.fit(X, y), X, "temp").plot(ax, label=name)
plt.show()

# %% tags=["check"]
for name, model in models.items():
    values = il.partial_dependence(model, X, "temp").values
    assert values[25] > values[0] + 1000
    assert (values[-1] < values.max() - 100) == (name != "linear")
first, second = (il.main_effects(models[name], X, ["temp", "hum"]) for name in ["linear", "forest"])
panels = second.plot(first.plot(label="linear"), label="forest")
for panel in panels.flat:
    assert {"linear", "forest"} <= {line.get_label() for line in panel.lines}

# %% [markdown]
# All three models agree that warmth brings more bike rentals. Both tree models also find that
# rentals fall again on the hottest days, which a straight line cannot express. A shape that
# different kinds of model share is less likely to be a quirk of one.
#
# **Caveat.** The plot does not say which model is right. Compare their held-out scores as well.
#
# **For your own model**, replace `models`, `X`, `y` and `"temp"`. Drop `.fit(X, y)` if they are
# fitted already, and use the same rows for all. `il.main_effects` overlays a second model in the
# same way: pass its `plot` the panels that the first one returned. See [partial
# dependence](../07_partial_dependence.py).
