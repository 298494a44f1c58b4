# %% [markdown] description="Why partial dependence can mislead when features are correlated, how accumulated local effects (ALE) avoid it, and how to find interactions with Friedman's H." keywords="ALE, accumulated local effects, interaction, H-statistic, Friedman, log-odds, extrapolation, data support, causal"
# # When partial dependence misleads
#
# What is a house worth in the middle of the Pacific? Your model has an answer, and a
# [partial dependence plot](07_partial_dependence.py) (PDP) will average it in without a word. This
# tutorial shows how to see where a plot has left the data, how to measure an effect without
# leaving it, and how to find the pairs of features that deserve a plot of their own.

# %% [markdown]
# ## The data and the model
#
# Each row is a Californian district in 1990, and the target is its median house value, in units of
# \$100,000. Our model is LightGBM, which adds up trees by
# [gradient boosting](../docs/en/glossary.md#gradient-boosting), and we score it on
# [held-out rows](../docs/en/glossary.md#held-out-rows).

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_california()
split = train_test_split(X, y, test_size=0.2, random_state=42)
X_train, X_test, y_train, y_test = split
model = LGBMRegressor(random_state=0, verbose=-1).fit(X_train, y_train)
print(f"R² on held-out rows: {model.score(X_test, y_test):.2f}")

# %% tags=["check"]
assert round(model.score(X_test, y_test), 2) == 0.84

# %% [markdown]
# An [R²](../docs/en/glossary.md#r2) of 0.84 is good (1 would be perfect), but it was earned on real
# districts. It says nothing about any others.
#
# ## Rows that cannot exist
#
# Partial dependence overwrites one column and leaves the rest as they are. Here is what that does
# to the rooms and bedrooms per household, at the [grid](../docs/en/glossary.md#grid) point
# `AveRooms = 3.5`.

# %% alt="Bedrooms against rooms per household, on log scales. No real district lies above the diagonal. The overwritten rows form a vertical line at 3.5 rooms, whose top reaches into the shaded area with more bedrooms than rooms."
asked = X_test.assign(AveRooms=3.5)

fig, ax = plt.subplots(figsize=(6.4, 4), layout="constrained")
diagonal, rooms = [0.8, 50], ["AveRooms", "AveBedrms"]
ax.fill_between(diagonal, diagonal, 50, color="0.93", label="more bedrooms than rooms")
ax.scatter(*rooms, data=X_test, s=8, color="#0072b2", label="real districts")
ax.scatter(*rooms, data=asked, s=8, color="#d55e00", label="rows that a PDP makes")
ax.set(xscale="log", yscale="log", xlim=(0.8, 150), ylim=(0.4, 50))
ax.set(xlabel="AveRooms", ylabel="AveBedrms")
ax.xaxis.set_major_formatter("{x:g}")
ax.yaxis.set_major_formatter("{x:g}")
ax.legend(loc="lower right")
impossible = asked["AveBedrms"] > asked["AveRooms"]
print(impossible.sum(), "rows have more bedrooms than rooms")

# %% tags=["check"]
assert (X_test["AveBedrms"] <= X_test["AveRooms"]).all()
assert 0 < impossible.mean() < 0.01

# %% [markdown]
# The orange rows in the shaded area are impossible, and the model's answers for them are
# **extrapolation**: guesses that no data ever corrected. Here they are under 1% of the rows, so
# they do little harm.
#
# Latitude and longitude are another matter. California runs diagonally across the map, so most
# combinations of the two are somewhere else.

# %% tags=["preview"] alt="Two maps of partial dependence on longitude and latitude. The left one colours the whole rectangle, with the highest values along the western half of the southern edge, in the Pacific. The right one hatches the regions without data, leaving a diagonal band in the shape of California."
state = {
    "Longitude": np.linspace(-124.5, -114, 28),
    "Latitude": np.linspace(32.5, 42, 28),
}
place = il.partial_dependence(model, X_test, ["Longitude", "Latitude"], grid=state)

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
place.plot(ax=left, fade=False)
place.plot(ax=right)
right.scatter("Longitude", "Latitude", data=X_test, s=0.5, color="white")
print(f"{(place.table['share'] == 0).mean():.0%} of the cells hold no district")
place.table.nlargest(3, "prediction").round(2)

# %% tags=["check"]
assert (place.table["share"] == 0).mean() > 0.5
dearest = place.table.nlargest(3, "prediction")
assert (dearest["share"] == 0).all()
assert (dearest["Longitude"] < -119).all() and (dearest["Latitude"] < 33.3).all()

# %% [markdown]
# On the left, the dearest homes in California are far out at sea. The model has learnt that prices
# rise to the south and to the west, towards the coast, and nothing told it to stop at the beach.
#
# The plot on the right is the default, with a white dot added for each district. The column
# `share` holds the share of the rows that are nearest to each cell, and whole regions with no rows
# nearby are hatched. A stray empty cell is not, since its neighbours vouch for it. Read only what
# is left clear.
#
# A curve for latitude alone has the same fault, and cannot show it: each point is the average
# along a whole line of this map, ocean included.
#
# ## ALE by hand
#
# **Accumulated local effects** (ALE) never move a row far. Cut the feature into bins with equally
# many rows. Move each row to the two edges of its own bin, and take the difference between the two
# predictions. Average those differences in each bin, then add them up from left to right.

# %% words=["latitude", "effect"]
latitude = X_test["Latitude"]
edges = np.quantile(latitude, [0, 0.25, 0.5, 0.75, 1], method="inverted_cdf")
bin_of_row = pd.cut(latitude, edges, labels=False, include_lowest=True)

north = model.predict(X_test.assign(Latitude=edges[bin_of_row + 1]))
south = model.predict(X_test.assign(Latitude=edges[bin_of_row]))
local = [(north - south)[bin_of_row == k].mean() for k in range(4)]

curve = np.cumsum([0, *local])
by_hand = curve - np.interp(latitude, edges, curve).mean()
pd.DataFrame({"latitude": edges, "effect": by_hand})

# %% [markdown]
# With edges $z_0, \dots, z_K$, and the $n_b$ rows of bin $b$ in the set $B_b$:
#
# $$
# \mathrm{ALE}(z_k) = \sum_{b=1}^{k} \frac{1}{n_b} \sum_{i \in B_b} \left[ \hat f(z_b, x_i) - \hat f(z_{b-1}, x_i) \right] - c
# $$
#
# Here $x_i$ stands for the other features of row $i$. The bracket is `north - south`, the inner
# mean is `local`, and the outer sum is `np.cumsum`. The constant $c$ makes the curve average zero
# over the rows. Only latitude differs between the two predictions, so the effect of longitude does
# not leak in. The library gives the same numbers:

# %%
il.ale(model, X_test, "Latitude", bins=4)

# %% tags=["check"]
np.testing.assert_allclose(il.ale(model, X_test, "Latitude", bins=4).values, by_hand, atol=1e-9)

# %% [markdown]
# ## Reading an ALE plot
#
# Four bins are too few for the steps to be small; the default is 20. An ALE is centred on zero, and
# `uncentered()` adds the mean prediction, so that it can share a plot with a PDP. It is the longer
# curve, because its bins cover all the rows, while the PDP's grid leaves out the extremes. An outer
# bin that is very wide is shaded grey; we will see why below.

# %% alt="PDP and ALE against latitude. Both fall from south to north, but the ALE falls much further. Its last bin, north of 39°, is shaded grey."
pdp = il.partial_dependence(model, X_test, "Latitude")
ale = il.ale(model, X_test, "Latitude", n_bootstrap=200)

ax = pdp.plot(label="PDP")
ale.uncentered().plot(ax=ax, label="ALE")


# %% tags=["check"]
def fall(result):
    return -np.diff(np.interp([33, 39], result.grid["Latitude"], result.values))[0]


assert np.diff(np.interp([34.4, 34.6], ale.grid["Latitude"], ale.values)) < -0.1
assert [round(patch.get_x()) for patch in ax.patches] == [39]
assert round(fall(pdp), 1) == 1.8 and round(fall(ale), 1) == 3.0

# %% [markdown]
# From 33° to 39° north, the PDP falls by about \$180,000 and the ALE by about \$300,000. Near a real
# district, a step north is often a step away from the coast, and the model reacts sharply. The PDP
# dilutes that with places where there is nothing to react to.
#
# > **You may say:** "For districts near 34.5° north, moving a little further north lowers the
# > prediction, on average."
# >
# > **You may not say:** "Moving a district from 33° to 39° lowers its prediction by \$300,000." Each
# > step was measured on different districts, and none made the whole journey.
#
# The band round the ALE [resamples](../docs/en/glossary.md#resampling) the rows and, as its note
# says, holds the model fixed. It shows how precisely this model's curve is measured, not how much
# [a refitted model](gallery/band_from_refits.py) would differ.
#
# ## A test with a known answer
#
# To see which curve to believe, we need data whose truth we know. Let `a` and `b` have a
# correlation of 0.95, and let the target be `a + b` plus noise, so that the true effect of `a` is a
# line of slope 1. We fit a polynomial, a sum of powers and products of the features, which goes
# wild away from its data.

# %% alt="The true effect of a is a straight rising line, and the ALE follows it closely except in its two outer bins, which are shaded grey. In the last one it turns downwards. The PDP is a wave that strays far from it at both ends."
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

rng = np.random.default_rng(0)
draws = rng.multivariate_normal([0, 0], cov=[[1, 0.95], [0.95, 1]], size=4000)
twins = pd.DataFrame(draws, columns=["a", "b"])
total = twins["a"] + twins["b"] + rng.normal(0, 0.3, 4000)
polynomial = make_pipeline(PolynomialFeatures(5), LinearRegression())
polynomial.fit(twins[:2000], total[:2000])
unseen = twins[2000:]
print(f"R² on held-out rows: {polynomial.score(unseen, total[2000:]):.2f}")

twin_pdp = il.partial_dependence(polynomial, unseen, "a")
twin_ale = il.ale(polynomial, unseen, "a").uncentered()
ax = twin_pdp.plot(label="PDP")
twin_ale.plot(ax=ax, label="ALE")
ax.axline((0, 0), slope=1, color="black", linestyle=":")
ax.set_title("The dotted line is the truth", loc="left", fontsize=11)

# %% tags=["check"]
assert polynomial.score(unseen, total[2000:]) > 0.97
assert np.abs(twin_ale.values - twin_ale.grid["a"])[1:-1].max() < 0.15
assert twin_ale.values[-1] < twin_ale.values[-2]
shaded = [[patch.get_x(), patch.get_x() + patch.get_width()] for patch in ax.patches]
np.testing.assert_allclose(shaded, [twin_ale.grid["a"][:2], twin_ale.grid["a"][-2:]])
assert np.abs(twin_pdp.values - twin_pdp.grid["a"]).max() > 1.5

# %% [markdown]
# The model is nearly perfect wherever there are data, and the ALE recovers the true line. The PDP
# is computed correctly too, but much of what it averages is the model's behaviour at high `a` with
# low `b`, or the reverse, where no row has ever been.
#
# Notice the last segment of the ALE, though: it falls where the truth rises. The outermost bins
# reach to the extreme values, so they are wide, and a step across them is no longer small. That is
# why the plot shades them grey. Distrust the grey ends, or ask for more bins.
#
# ## Finding the interactions
#
# Any single curve, PDP or ALE, also hides **interactions**: cases where the effect of one feature
# depends on another. Eight features make 28 pairs, and twenty make 190. Which are worth plotting?
#
# If features $j$ and $k$ do not interact, their joint partial dependence is the sum of their
# separate ones. Friedman's H measures what is left over, with each function centred and taken at
# the rows' own values:
#
# $$
# H^2_{jk} = \frac{\sum_i \left[ \mathrm{PD}_{jk}(i) - \mathrm{PD}_j(i) - \mathrm{PD}_k(i) \right]^2}{\sum_i \mathrm{PD}_{jk}(i)^2}
# $$
#
# That is a share of the pair's joint effect, so two features that hardly matter can score highly.
# The library therefore ranks by `strength`: the root mean square of the bracket, in the units of
# the prediction. By default it samples 500 rows, favouring those with rare values and weighting
# them down to match, so that a small group is not missed. For trees we can afford all the rows.

# %% alt="Bars of interaction strength for the twelve strongest pairs. Latitude with longitude is far ahead, and median income with occupancy is second."
pairs = il.interaction_strength(model, X_test, max_rows=None)
pairs.plot()

# %% tags=["check"]
assert pairs.table.iloc[:2, :2].to_numpy().tolist() == [
    ["Latitude", "Longitude"],
    ["MedInc", "AveOccup"],
]
assert round(pairs.table["strength"][0], 1) == 0.3
assert pairs.table.iloc[11, :2].tolist() == ["AveRooms", "AveBedrms"]
assert pairs.table["h2"][11] > pairs.table["h2"][1]
assert pairs.table["strength"][1] < 1.1 * pairs.table["strength"][2]
assert pairs.table["strength"][0] > 2 * pairs.table["strength"][1]

# %% [markdown]
# Latitude with longitude is far ahead, at about \$30,000: a place takes both to name. We have
# already drawn that pair, and seen the catch. H is built from partial dependence, so for correlated
# features it includes some extrapolation too.
#
# Second, narrowly, comes income with household size, the pair of
# [the previous tutorial](09_from_2d_to_3d.py). H² alone would have put it behind rooms with
# bedrooms, the shortest bar here. For two features, ALE removes each one's separate effect and
# shows the interaction alone.

# %% alt="Left: partial dependence on income and occupancy, highest for high income and small households. Right: the interaction alone, which is positive for high income with small households and negative for high income with large ones."
pair = ["MedInc", "AveOccup"]
extra = il.ale(model, X_test, pair, bins=12)

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
il.partial_dependence(model, X_test, pair, grid=12).plot(ax=left)
extra.plot(ax=right)

# %% tags=["check"]
assert extra.values[-2, 1] > 0 > extra.values[-2, -2]
assert extra.values[1, 1] < 0 < extra.values[1, -2]

# %% [markdown]
# The left plot is the whole effect. The right one is the correction to adding the two separate
# curves: where households are small, income counts for more than its own curve suggests, and where
# they are large, for less.
#
# ## Interactions depend on the scale
#
# A plain [logistic regression](03_logistic_regression.py) adds up one term for each feature, so it
# should have no interactions. Let one predict whether a district's value is above \$200,000, and
# measure their strength twice.

# %% words=["in probability", "in log-odds", "feature", "paired with"]
from sklearn.linear_model import LogisticRegression

columns = ["MedInc", "Latitude", "Longitude"]
logistic = LogisticRegression(max_iter=1000).fit(X_train[columns], y_train > 2)

strengths = {}
for scale, response in {"in probability": "probability", "in log-odds": "auto"}.items():
    found = il.interaction_strength(logistic, X_test[columns], response=response)
    by_pair = found.table.set_index(["feature_1", "feature_2"])
    strengths[scale] = by_pair["strength"]
pd.DataFrame(strengths).rename_axis(["feature", "paired with"]).round(2)

# %% tags=["check"]
assert (strengths["in probability"].round(1) == 0.1).all()
assert found.output.scale == "log-odds" and not strengths["in log-odds"].any()
for response, is_parallel in {"probability": False, "raw": True}.items():
    curves = il.ice(logistic, X_test[columns], "MedInc", response=response).centered()
    assert (np.ptp(curves.values, axis=0).max() < 1e-9) == is_parallel

# %% [markdown]
# In probabilities, every pair interacts by about 0.1. In
# [log-odds](../docs/en/glossary.md#log-odds), which stretch a probability so that it can be any
# number, none does. The model adds in log-odds, and an S-shaped curve then squeezes the sum between
# 0 and 1. More income can lift a borderline district a long way, but hardly one whose location has
# already put it near 1.
#
# That is true of the probabilities, but the model has learnt nothing about any pair. So the
# default, `response="auto"`, measures H on the scale where the model adds: log-odds for logistic
# regression and boosted classifiers, and probability for a
# [random forest](../docs/en/glossary.md#random-forest), which averages its trees' probabilities.
# The plot's axis names the scale. Compare strengths only on the same one.
#
# [ICE curves](08_ice.py) show probabilities by default, so they can fan out where H is 0. Before you
# call a fan a learnt interaction, draw it with `response="raw"`: this model's curves are then
# exactly parallel.
#
# ## None of this is causal
#
# These methods describe a model, and a model uses whatever predicts. In this simulation, heat
# drives both ice-cream sales and sunburn. Ice cream does nothing, but the model is not given the
# heat.

# %%
heat = rng.normal(size=2000)
days = pd.DataFrame({"ice_cream": heat + rng.normal(0, 0.3, 2000)})
sunburn = heat + rng.normal(0, 0.3, 2000)
naive = LinearRegression().fit(days, sunburn)

for method in (il.partial_dependence, il.ale):
    result = method(naive, days, "ice_cream")
    slope = np.polyfit(result.grid["ice_cream"], result.values, 1)[0]
    print(f"{method.__name__}: slope {slope:.1f}")

# %% tags=["check"]
assert round(naive.coef_[0], 1) == 0.9

# %% [markdown]
# Both report a slope of 0.9. Both are right about the model, and banning ice cream would prevent no
# sunburn. To learn what an action would do, you need an experiment, or assumptions about cause that
# no plot can supply.
#
# ## Which to use
#
# | Method | Use it when | Mind that | Predictions per row |
# |---|---|---|---|
# | PDP | The feature is only weakly related to the others | It extrapolates when it is not | One for each grid point |
# | ALE | Features are correlated, or the model is slow | It depends on the bins, and has no curve for a single row | Three for a numerical feature, however many bins |
# | Friedman's H | You need to choose pairs to plot | It gives a size but no shape, and varies with the sample | One for each sampled row, for each pair |
#
# A good habit is to draw the PDP and the ALE together. If they agree, show the PDP, which is easier
# to explain. If they part, look for the correlated feature.
#
# ## Exercises
#
# **Exercise 1.** `AveOccup` is only weakly correlated with the other features. Do its PDP and its ALE
# agree?

# %% tags=["solution"] alt="PDP and ALE against occupancy. The two falling curves lie almost on top of each other. Further left, the ALE alone rises across a grey outer bin."
occupancy_pdp = il.partial_dependence(model, X_test, "AveOccup")
occupancy_ale = il.ale(model, X_test, "AveOccup").uncentered()
occupancy_ale.plot(ax=occupancy_pdp.plot(label="PDP"), label="ALE")

# %% [markdown] tags=["solution"]
# They nearly coincide wherever both are drawn. Overwriting this column makes rows that are still
# plausible, so there is little extrapolation to avoid.

# %% tags=["check"]
between = np.interp(
    occupancy_pdp.grid["AveOccup"], occupancy_ale.grid["AveOccup"], occupancy_ale.values
)
assert np.abs(between - occupancy_pdp.values).max() < 0.1 * np.ptp(occupancy_pdp.values)
assert occupancy_ale.values[0] < occupancy_ale.values[1]
assert X_test.corr("spearman")["AveOccup"].drop("AveOccup").abs().max() < 0.3

# %% [markdown]
# **Exercise 2.** Fit the model again with `max_depth=1`, so that each tree looks at one feature. What
# happens to the interactions, and to the score?

# %% tags=["solution"]
stumps = LGBMRegressor(max_depth=1, n_estimators=300, verbose=-1).fit(X_train, y_train)
print(f"R² on held-out rows: {stumps.score(X_test, y_test):.2f}")
strongest = il.interaction_strength(stumps, X_test).table["strength"].max()
print(f"Strength of the strongest pair: {strongest:.2f}")

# %% [markdown] tags=["solution"]
# A sum of one-feature trees only adds separate effects, so even the strongest pair scores 0. The
# score falls too: the interactions were doing real work.

# %% tags=["check"]
assert strongest == 0
assert stumps.score(X_test, y_test) < model.score(X_test, y_test) - 0.05

# %% [markdown]
# ## Further reading
#
# - Recipes: [ALE beside the PDP](gallery/ale_beside_pdp.py),
#   [rank the interactions](gallery/rank_interactions.py) and [contours](gallery/contours.py).
# - Tutorials: [from 2D to 3D](09_from_2d_to_3d.py) draws the pairs that you find, and
#   [correlated features](06_correlated_features.py) meets the same trouble in importance. This is
#   the last tutorial; the [chooser](01_start_here.py#choose-a-method) and the
#   [common mistakes](../docs/en/mistakes.md) sum up all ten.
# - Apley and Zhu (2020), "Visualizing the effects of predictor variables in black box supervised
#   learning models", *Journal of the Royal Statistical Society, Series B*.
# - Friedman and Popescu (2008), "Predictive learning via rule ensembles", *The Annals of Applied
#   Statistics*.
