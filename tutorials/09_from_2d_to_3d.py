# %% [markdown] description="Partial dependence on two and three features of a CatBoost model: contours, a surface, a cube, slices and a slider, and why filling the other columns with zeros is wrong." keywords="3D PDP, 2D PDP, two-way partial dependence, contour, surface, cube, slider, plotly, CatBoost, California housing"
# # From 2D to 3D
#
# [ICE curves](08_ice.py) can show that a feature's effect depends on something else. The next step
# is to vary two or three features together, and see how. This tutorial builds
# [partial dependence plots](07_partial_dependence.py) (PDPs) as contours, as a surface, as a cube
# and with a slider. It also tests a popular shortcut to a "3D PDP", which gives a handsome picture
# of the wrong thing.

# %% [markdown]
# ## The data and the model
#
# Each row is a Californian district in 1990, and the target is its median house value, in units of
# \$100,000. We will follow three features: `MedInc`, the median income in units of \$10,000;
# `AveOccup`, the people per household; and `HouseAge`, the median age of the houses in years.
#
# Our model is CatBoost, which adds up trees by
# [gradient boosting](../docs/en/glossary.md#gradient-boosting); its
# [learning rate](../docs/en/glossary.md#learning-rate) sets how much each tree may correct. We set
# aside a test set, and cut the rest into five folds for
# [cross-validation](../docs/en/glossary.md#cross-validation): each fold scores a model fitted on
# the other four. **Early stopping** ends a fit once 100 more trees have not improved that score.
# The score is the **RMSE**, or root mean squared error: the size of a typical miss.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from catboost import CatBoostRegressor
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.model_selection import KFold, train_test_split

import interp_lib as il

X, y = il.datasets.load_california()
split = train_test_split(X, y, test_size=0.2, random_state=42)
X_train, X_test, y_train, y_test = split

settings = {"iterations": 1000, "learning_rate": 0.02, "depth": 6, "random_seed": 42}
quiet = {"verbose": False, "allow_writing_files": False}
models, scores = [], []
for fit, held in KFold(5, shuffle=True, random_state=42).split(X_train):
    X_held, y_held = X_train.iloc[held], y_train.iloc[held]
    model = CatBoostRegressor(**settings, **quiet, early_stopping_rounds=100)
    model.fit(X_train.iloc[fit], y_train.iloc[fit], eval_set=(X_held, y_held))
    models.append(model)
    scores.append(rmse(y_held, model.predict(X_held)))

model = models[0]
print("RMSE by fold:", np.round(scores, 2), f"mean {np.mean(scores):.2f}")
print("Trees kept:", [each.tree_count_ for each in models])
print(f"Test RMSE of the first model: {rmse(y_test, model.predict(X_test)):.2f}")

# %% tags=["check"]
assert round(rmse(y_test, model.predict(X_test)), 2) == 0.48
assert min(each.tree_count_ for each in models) > 990

# %% [markdown]
# At this slow learning rate the models were still improving at the end, so early stopping was only
# a safety net. Report the mean over the folds and the test score, never the best fold, which is
# partly luck. We explain the first model, whose test error (RMSE) is 0.48, or \$48,000.
#
# ## By hand
#
# The method is that of [one feature](07_partial_dependence.py#by-hand), with one more loop.
# Overwrite two columns in every row, predict, and average.

# %% words=["income", "occupancy"]
incomes, occupancies = [2.0, 4.0, 6.0], [2.0, 3.0, 4.0]

by_hand = pd.DataFrame(index=incomes, columns=occupancies, dtype=float)
for income in incomes:
    for occupancy in occupancies:
        overwritten = X_test.assign(MedInc=income, AveOccup=occupancy)
        by_hand.loc[income, occupancy] = model.predict(overwritten).mean()

by_hand.rename_axis(index="income", columns="occupancy").round(2)

# %% [markdown]
# $$
# \mathrm{PD}(u, v) = \frac{1}{n} \sum_{i=1}^{n} \hat f(u, v, x_i)
# $$
#
# Here $u$ is `income`, $v$ is `occupancy`, and $x_i$ holds the other six features of district $i$,
# which keep their real values. Each of the nine cells is a mean over all 4,128 test districts. A
# third feature only adds a third loop.
#
# ## Two features: contours and a surface
#
# Give the library a list of features. On our [grid](../docs/en/glossary.md#grid) of values it
# returns our table.

# %%
two = ["MedInc", "AveOccup"]
our_grid = {"MedInc": incomes, "AveOccup": occupancies}
small = il.partial_dependence(model, X_test, two, grid=our_grid)
np.allclose(small.values, by_hand)

# %% tags=["check"]
np.testing.assert_allclose(small.values, by_hand, atol=1e-9)
assert X_test.shape == (4128, 8)

# %% [markdown]
# Left to itself, it takes 25 values of each feature, from the 5th to the 95th
# [percentile](../docs/en/glossary.md#percentile), and draws contours.

# %% alt="Contours of the mean prediction over MedInc and AveOccup. Values rise towards high income and small households, at the bottom right. The contours are nearly vertical for large households and bend for small ones."
pair = il.partial_dependence(model, X_test, two)
pair.plot()

# %% tags=["check"]
gaps = by_hand[2.0] - by_hand[4.0]
assert gaps[[2.0, 6.0]].round(1).tolist() == [0.5, 1.1]
assert pair.values.shape == (25, 25) and pair.values[-1, 0] > 0.98 * pair.values.max()
assert not pair.plot().findobj(lambda part: part.get_gid() == "faded")
plt.close()

# %% [markdown]
# Read it like a map of hills. Each line joins points with the same mean prediction, and lines close
# together mean a steep slope. Towards the top they are nearly vertical: among large households,
# income is almost all that matters. Lower down they bend, since small households raise the
# prediction too. A region with no districts nearby would be hatched, to warn that the model is
# guessing. This map has none.
#
# Bent contours alone do not prove an [interaction](../docs/en/glossary.md#interaction): two effects
# that merely add up can bend them too. The test is whether the effect of one feature changes with
# the other, and our table shows that it does.
#
# > **You may say:** "Going from 4 people per household to 2 raises the model's mean prediction by
# > about \$50,000 where the median income is \$20,000, and by about \$110,000 where it is \$60,000."
#
# That compares the model's answers for the same districts.
#
# > **You may not say:** "If people moved out, the houses would gain that much in value."
#
# Small households may simply mark a kind of neighbourhood that the table does not otherwise record.
#
# The same numbers can be drawn as a surface. This is often called a 3D plot, but it still has two
# features: the height is the prediction. A surface conveys the shape at a glance, while contours
# are better for reading off values. The view is turned so that the surface rises away from you, so
# check which way each axis runs.

# %% tags=["preview"] alt="The same partial dependence as a surface. It climbs with income, and rises to a peak where high income meets small households."
pair.plot(kind="surface")

# %% [markdown]
# ## Three features
#
# With `HouseAge` as well, all three axes are taken, and only colour is left for the prediction.
# Each dot of this cube is still a true average over all the test districts. The small dots in one
# corner have no districts nearby.

# %% alt="A cube of dots over MedInc, AveOccup and HouseAge, coloured by mean prediction. The colour changes most along income, and is brightest for high income, small households and old houses."
three = ["MedInc", "AveOccup", "HouseAge"]
cube = il.partial_dependence(model, X_test, three, grid=10)
cube.plot(kind="cube")

# %% [markdown]
# The cube shows where the extremes are, but its front hides its inside. For a closer look, cut it
# into slices. By default a result over three features is drawn as panels on one colour scale.

# %% alt="Six contour panels of MedInc against AveOccup, for house ages from young to old. The bright area at high income and small households grows with house age, while the top of each panel changes less. For older houses, the top right corner is hatched."
triple = il.partial_dependence(model, X_test, three)
triple.plot()

# %% tags=["check"]
ageing = triple.values[:, :, -1] - triple.values[:, :, 0]
assert ageing[:, 0].mean() > 2 * abs(ageing[:, -1].mean())
assert triple.share[-4:, -4:, -4:].sum() == 0 < triple.share[-4:, -4:, :4].sum()
assert cube.values[-1, 0, -1] > 0.98 * cube.values.max()
assert np.argmax([np.ptp(cube.values, axis=axis).mean() for axis in range(3)]) == 0

# %% [markdown]
# Follow one spot from panel to panel. Along the bottom, where households are small, older houses
# get clearly higher predictions. Along the top, age makes far less difference. The hatched corner
# grows with age: hardly any district has old houses, high incomes and large households at once.
#
# To draw a single slice, hold the third feature at a value with `fixed=`. Here it is at its mean.

# %% alt="A surface over MedInc and AveOccup with HouseAge held at its mean, about 29 years. It looks much like the two-feature surface, but two patches at high incomes are bare mesh."
mean_age = X_test["HouseAge"].mean()
at_mean = il.partial_dependence(model, X_test, two, fixed={"HouseAge": mean_age})
at_mean.plot(kind="surface")

# %% tags=["check"]
assert round(X_test["HouseAge"].mean()) == 29
assert any("Bare mesh" in note.get_text() for note in at_mean.plot(kind="surface").texts)
plt.close()
assert 0.001 < abs(at_mean.values - pair.values).mean() < 0.1

# %% [markdown]
# It resembles the earlier surface, but answers another question. There, each district kept its own
# house age. Here, all have houses about 29 years old. The five remaining features are averaged over
# in both. Bare mesh marks the parts with no districts of about that age nearby.
#
# Finally, `plot_interactive()` puts all the slices in one figure. Drag the surface to turn it, and
# move the slider to change the age of the houses. The empty corner turns pale. This figure needs
# plotly.

# %% alt="An interactive surface over MedInc and AveOccup, with a slider for HouseAge. The peak at high income and small households grows as the houses get older."
triple.plot_interactive().show()

# %% tags=["still"]
middle = triple.grid["HouseAge"][7]
grid = {name: triple.grid[name] for name in two}
il.partial_dependence(model, X_test, two, grid=grid, fixed={"HouseAge": middle}).plot(
    kind="surface"
)

# %% [markdown]
# ## The zero-filled shortcut
#
# A true cube takes many predictions, so a shortcut circulates: make one row for each cell, fill the
# other columns with zeros, and predict once. Try it on a function whose truth we know. Let a price
# be a rate times a floor area, for three homes of 50, 100 and 150 square metres. The mean area is
# 100, so the partial dependence on the rate must be 100 times the rate.


# %%
def price(homes):
    return homes["rate"] * homes["area"]


homes = pd.DataFrame({"rate": [1.0, 2.0, 3.0], "area": [50.0, 100.0, 150.0]})
print("By the definition:", il.partial_dependence(price, homes, "rate").values)
print("Filled with zeros:", price(homes.assign(area=0.0)).to_numpy())

# %% tags=["check"]
np.testing.assert_allclose(il.partial_dependence(price, homes, "rate").values, [100, 200, 300])

# %% [markdown]
# The shortcut finds no effect at all, because it asks about a home with no floor. In California it
# asks about a district with no rooms and no people, at latitude 0 and longitude 0, in the Atlantic
# off Africa. We can reproduce it by passing that one row as the whole table.

# %% words=["True", "Filled with zeros"] alt="Two cubes on one colour scale. The true partial dependence runs from dark to bright. The zero-filled one is much darker throughout, and has no bright corner."
zeros = pd.DataFrame(0.0, index=[0], columns=X.columns)
shortcut = il.partial_dependence(model, zeros, three, grid=cube.grid)

fig = plt.figure(figsize=(9.5, 4.2), layout="constrained")
cubes = {"True": cube, "Filled with zeros": shortcut}
look = {"s": 50, "vmin": 0.5, "vmax": 4.2, "depthshade": False}
for place, (title, result) in enumerate(cubes.items(), 1):
    ax = fig.add_subplot(1, 2, place, projection="3d", title=title)
    cells = result.table
    dots = ax.scatter(*cells[three].T.values, c=cells["prediction"], **look)
    ax.set(xlabel="MedInc", ylabel="AveOccup", zlabel="HouseAge", yticks=[2, 3, 4])
    ax.set_box_aspect(None, zoom=0.88)
fig.colorbar(dots, ax=fig.axes, shrink=0.6, label="prediction")
error = abs(shortcut.values - cube.values).mean()
print(f"Mean error of the shortcut: ${error * 100_000:,.0f}")

# %% tags=["check"]
assert shortcut.values.max() < 0.7 * cube.values.max()
assert round(error, 1) == 0.8

# %% [markdown]
# The model raises no error, and the right-hand cube would look plausible if you saw it alone.
# The shortcut is off by about \$80,000 on average, more than the model's own test error. Filling
# with means is less absurd, but still describes one invented district. The remedy is the
# definition: keep the real rows, and average.
#
# ## When to use it
#
# Plot two features together when ICE curves, your own knowledge or a
# [ranking of interactions](gallery/rank_interactions.py) suggests that they interact. Add a third
# only to ask how that picture changes. If the features do not interact, separate curves say the
# same and are easier to read. If they are strongly correlated, much of the map will be hatched: see
# [when partial dependence misleads](10_when_pdp_misleads.py).
#
# The cost multiplies with each feature. Our panels come from 3,375 cells times 4,128 rows: nearly
# 14 million predictions by the plain method. For tree models the library
# [works from the trees](../docs/en/speed.md) and gets the same numbers without making them. For
# other models, use a coarser grid or a sample of the rows.
#
# ## Exercises
#
# **Exercise 1.** Another common mistake is a grid from the minimum to the maximum. Draw `MedInc`
# and `AveOccup` that way. What happens to the effect of household size?

# %% tags=["solution"] alt="Contours on a grid where AveOccup runs to over 1,200. The lines are vertical and nearly the whole plot is hatched. All the data lie along the bottom edge."
whole = {name: np.linspace(X[name].min(), X[name].max(), 25) for name in two}
il.partial_dependence(model, X_test, two, grid=whole).plot()

# %% [markdown] tags=["solution"]
# It vanishes into the bottom edge. A few districts have hundreds of people per household, so over
# 99% of the rows fall within the first step of the grid. The hatching shows how empty the rest is.

# %% tags=["check"]
assert (X_test["AveOccup"] < whole["AveOccup"][1]).mean() > 0.99 and X["AveOccup"].max() > 1200

# %% [markdown]
# **Exercise 2.** We explained one of five models. Do the other four agree about the interaction?
# For each, compute the gain from 4 people per household to 2, at a low and at a high income.

# %% words=["fold", "MedInc = 2", "MedInc = 6"] tags=["solution"]
corners = {"MedInc": [2, 6], "AveOccup": [4, 2]}
results = [il.partial_dependence(m, X_test, two, grid=corners) for m in models]
gains = [np.diff(result.values)[:, 0] for result in results]
pd.DataFrame(gains, columns=["MedInc = 2", "MedInc = 6"]).rename_axis("fold").round(2)

# %% [markdown] tags=["solution"]
# They do: in every fold the gain is about twice as large at the high income. The folds share
# most of their rows, so this shows that the pattern is stable, not that it is true of the world.

# %% tags=["check"]
assert all(1.8 < high / low < 2.4 for low, high in gains)
assert triple.values.size == 3375 and 13.5e6 < 3375 * len(X_test) < 14e6

# %% [markdown]
# ## Further reading
#
# Recipes: [contours](gallery/contours.py), [a surface](gallery/surface.py),
# [a number with a category](gallery/number_with_category.py),
# [panels](gallery/three_feature_panels.py), [a cube](gallery/three_feature_cube.py),
# [a slice](gallery/three_feature_slice.py) and [the slider](gallery/slider.py).
#
# - Friedman (2001), "Greedy function approximation: a gradient boosting machine", *The Annals of
#   Statistics*, defines partial dependence for any set of features.
# - Hastie, Tibshirani and Friedman (2009), *The Elements of Statistical Learning*, chapter 10,
#   draws such surfaces for the same California data.
