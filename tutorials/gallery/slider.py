# %% [markdown] group="together" order=7 description="Make a surface that you can turn, with a slider that moves through a third feature."
# # Explore with a slider

# %% alt="An interactive surface of predicted house value over income and household size, with a slider for the age of the houses."
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_california()
model = LGBMRegressor(verbose=-1).fit(X, y)

features = ["MedInc", "AveOccup", "HouseAge"]
result = il.partial_dependence(model, X, features)
figure = result.plot_interactive()
figure.show()

# %% tags=["still"]
grid = {name: result.grid[name] for name in features[:2]}
middle = {"HouseAge": result.grid["HouseAge"][7]}
il.partial_dependence(model, X, features[:2], grid=grid, fixed=middle).plot(kind="surface")

# %% tags=["check"]
ageing = result.values[:, :, -1] - result.values[:, :, 0]
assert ageing[:, 0].mean() > 2 * abs(ageing[:, -1].mean())
assert len(figure.layout.sliders[0].steps) == len(result.grid["HouseAge"])

# %% [markdown]
# Drag the surface to turn it, and point at it to read a value. As you slide towards older houses,
# the edge of small households lifts. Heights and colours keep one scale at every step, so any
# movement is a real change in the prediction. Pale regions have no districts nearby.
#
# **Caveat.** This needs plotly and a browser. For print, use [panels](three_feature_panels.py).
#
# **For your own model**, replace `model`, `X` and `features`; the last one goes on the slider.
# `figure.write_html("effect.html")` saves a page that works offline. See [from 2D to
# 3D](../09_from_2d_to_3d.py).
