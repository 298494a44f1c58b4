# %% [markdown] description="Individual conditional expectation (ICE) draws one curve for each row, and shows what an average hides. Plain, centred and derivative curves, by hand and with the library." keywords="ICE, individual conditional expectation, centred ICE, centered ICE, c-ICE, derivative ICE, heterogeneity, subgroups"
# # ICE: a curve for each row
#
# A [partial dependence plot](07_partial_dependence.py) (PDP) is an average, and an average can
# describe nobody. If a feature raises half of the predictions and lowers the other half, its PDP
# is flat. **Individual conditional expectation** (ICE) skips the averaging and draws one curve for
# each row. It answers the question: does this feature act in the same way on everyone?

# %% [markdown]
# ## The data and the model
#
# We keep the Titanic passengers and the model of the previous tutorial: LightGBM, which adds up
# small trees by [gradient boosting](../docs/en/glossary.md#gradient-boosting), at a low
# [learning rate](../docs/en/glossary.md#learning-rate). We score it on
# [held-out rows](../docs/en/glossary.md#held-out-rows). In that tutorial, predicted survival fell
# sharply, on average, between childhood and the teens. Now we ask for whom.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_titanic()
y = y.map({0: "died", 1: "survived"})
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

model = LGBMClassifier(
    n_estimators=150, learning_rate=0.03, num_leaves=8, min_child_samples=10, verbose=-1
).fit(X_train, y_train)
print(f"Accuracy on held-out rows: {model.score(X_test, y_test):.2f}")

# %% [markdown]
# ## By hand
#
# Take one passenger and make a copy of their row for each age from 1 to 60. Change nothing else.
# The predictions for those copies are that passenger's curve. Here are three.

# %% words=["woman", "man", "{sexes[passenger.Sex]}, class {passenger.Pclass}"] alt="Predicted survival against age for three passengers. A woman in first class stays near 1 at every age. A man in third class falls from about 0.8 to about 0.1 in his early teens. A woman in third class lies mostly between them."
ages = np.arange(1.0, 61)
three = X.iloc[:3]

sexes = {"female": "woman", "male": "man"}
by_hand = {}
for i, passenger in enumerate(three.itertuples()):
    copies = three.iloc[[i] * len(ages)].assign(Age=ages)
    label = f"{sexes[passenger.Sex]}, class {passenger.Pclass}"
    by_hand[label] = model.predict_proba(copies)[:, 1]

by_hand = pd.DataFrame(by_hand, index=ages)
colours = ["#0072b2", "#d55e00", "#009e73"]
by_hand.plot(xlabel="Age", ylabel="probability of survival", color=colours)

# %% tags=["check"]
assert by_hand["woman, class 1"].min() > 0.85
assert (by_hand.rank(axis=1)["woman, class 3"] == 2).mean() > 0.8
assert by_hand["man, class 3"][5] > 0.75 and by_hand["man, class 3"][15] < 0.15

# %% [markdown]
# One model gives three different stories. The woman in first class is predicted to survive at any
# age. For the man in third class, age decides almost everything. In symbols, the curve of row $i$ is
#
# $$
# \mathrm{ICE}_i(v) = \hat f(v, x_i)
# $$
#
# where $v$ runs through `ages`, $x_i$ is the rest of the row, and $\hat f$ is `predict_proba`.
# Average these curves over the rows, and you have the formula for partial dependence.
#
# ## The library call
#
# `il.ice` returns a row of numbers for each row of the table, equal to ours. The values to try are
# called the **grid**, and here `grid=` gives it our ages. For a single passenger you must pass it,
# since one row has no range to make a grid from.

# %%
same = il.ice(model, three, "Age", grid={"Age": ages})
np.allclose(same.values, by_hand.T)

# %% tags=["check"]
np.testing.assert_allclose(same.values, by_hand.T, atol=1e-9)

# %% [markdown]
# Now for all 891 passengers. So many lines would merge into a blot, so the plot draws a random
# sample of 200, the same each time. The numbers in `curves.values` stay whole, and the black line
# is the mean of all of them: exactly the PDP. The dashes on the right are the same passengers with
# their age missing.

# %% alt="Two hundred thin curves of predicted survival against age, with their mean in black. One bundle stays near 1. A larger bundle falls to about 0.1 between ages 8 and 14. The mean runs through the sparse space between them."
curves = il.ice(model, X, "Age")
curves.plot()

# %% tags=["check"]
np.testing.assert_allclose(curves.mean, il.partial_dependence(model, X, "Age").values, atol=1e-9)
at_25 = il.ice(model, X, "Age", grid={"Age": [25]}).values[:, 0]
assert len(curves.values) == 891 and round(at_25.mean(), 1) == 0.4
assert (at_25 < 0.2).mean() > 0.4 and (at_25 > 0.8).mean() > 0.15
assert (abs(at_25 - at_25.mean()) < 0.1).mean() < 0.2

# %% [markdown]
# ## How to read it
#
# Ask first whether the curves are **parallel**. If they are, age does the same to everyone, and the
# PDP tells the whole story. If they fan out or cross, the effect of age depends on other features.
# That is what an **interaction** is. For a classifier, [the scale matters
# too](10_when_pdp_misleads.py#interactions-depend-on-the-scale).
#
# These are far from parallel. One bundle runs along the top, and a larger one plunges to the
# bottom. At age 25 the mean is about 0.4, yet fewer than one passenger in five is within 0.1 of it.
#
# ### Centre the curves, and colour them
#
# Curves that start at different heights are hard to compare. **Centred ICE** subtracts each curve's
# first value, so all start at zero and show only the change from there. ICE does not say which
# feature is behind the differences, but you can test a suspect by colouring the curves with it.

# %% alt="The same curves, all starting at zero and coloured by sex. Most curves of males fall by 0.6 to 0.8. Many curves of females stay near zero, and most of the rest fall by less than those of males."
curves.centered().plot(color_by=X["Sex"])

# %% [markdown]
# The colours separate well, though not perfectly. To put numbers on it, take each passenger's
# change between two ages, and average it within groups.

# %% words=["sex", "class"]
pair = il.ice(model, X, "Age", grid={"Age": [5, 25]}).centered()
change = pd.Series(pair.values[:, 1], index=X.index)
groups = [X["Sex"].map(sexes).rename("sex"), X["Pclass"].rename("class")]
change.groupby(groups, observed=True).mean().unstack().round(2)

# %% tags=["check"]
table = change.groupby([X["Sex"], X["Pclass"]], observed=True).mean().unstack()
assert abs(table.loc["female", 1]) < 0.02
assert table.loc["male", [2, 3]].round(1).tolist() == [-0.7, -0.7]
assert round(change.mean(), 1) == -0.4
males = (X["Sex"] == "male").to_numpy()
assert change[males].between(-0.8, -0.6).mean() > 0.5
assert (change[~males].abs() < 0.1).mean() > 0.4 and change[~males].min() > change[males].median()

# %% [markdown]
# > **You may say:** "Between the ages of 5 and 25, the model's prediction falls by about 0.7 on
# > average for males in second and third class. For females in first class it hardly moves."
#
# The PDP alone, with its fall of about 0.4, would have suggested the same loss for everyone.
#
# > **You may not say:** "This curve shows what would have happened to this passenger at another
# > age."
#
# It shows what the model says about an edited row. Nobody was observed at two ages, and a real
# child would have had another fare and other companions.
#
# ### Find where the change happens
#
# **Derivative ICE** draws the slope of each curve instead of its height. Where age does nothing,
# all the slopes are zero. Where it does the same to everyone, they coincide. Where they spread out,
# age is interacting with something.

# %% alt="Slopes of the curves against age. They lie near zero at most ages, with deep downward spikes between 8 and 14 and smaller ones in the thirties and near 50."
slopes = curves.derivative()
slopes.plot()

# %% tags=["check"]
assert 8 < slopes.grid["Age"][slopes.values.std(axis=0).argmax()] < 14
assert 8 < slopes.grid["Age"][slopes.mean.argmin()] < 14

# %% [markdown]
# The strongest action, and the widest disagreement, lie between 8 and 14. The slopes come in spikes
# because trees predict in steps. A spike's position marks a threshold, but its height depends on
# how fine the grid is, so do not quote it as a rate.
#
# ## When the average hides everything
#
# On the Titanic the average at least pointed the right way. It can be worse. Here is an invented
# drug trial whose truth we know: each extra unit of dose adds 2 points to a patient's recovery
# score, unless they carry a certain gene. Then it takes 2 points away. Half of the patients are
# carriers.

# %% names=["dose", "age", "gene"] words=["carrier", "non-carrier"]
rng = np.random.default_rng(0)
trial = pd.DataFrame({"dose": rng.uniform(0, 10, 2000)})
trial["age"] = rng.uniform(20, 80, 2000)
trial["gene"] = pd.Categorical(["carrier", "non-carrier"] * 1000)
per_unit = np.where(trial["gene"] == "carrier", -2, 2)
recovery = 70 + per_unit * trial["dose"] - 0.2 * trial["age"] + rng.normal(0, 1, 2000)

trial_model = LGBMRegressor(verbose=-1).fit(trial[:1500], recovery[:1500])
patients = trial[1500:]
print(f"R² on held-out rows: {trial_model.score(patients, recovery[1500:]):.2f}")

# %% tags=["preview"] alt="Two panels on one scale. On the left, the partial dependence on dose is a flat line. On the right, the ICE curves split into two bundles: one rises with dose and the other, the carriers, falls. Their mean is the same flat line."
doses = il.ice(trial_model, patients, "dose")

fig = plt.figure(figsize=(9, 3.8), layout="constrained")
left, right = fig.subplots(1, 2, sharey=True)
il.partial_dependence(trial_model, patients, "dose").plot(left, color="#22272e")
doses.plot(right, color_by=patients["gene"])
left.set_title("The average: no effect", loc="left")
right.set_title("Each patient: a strong effect", loc="left")

# %% tags=["check"]
assert trial_model.score(patients, recovery[1500:]) > 0.98
assert np.ptp(doses.mean) < 1 and (abs(doses.values[:, -1] - doses.values[:, 0]) > 15).all()

# %% [markdown]
# With an [R²](../docs/en/glossary.md#r2) close to 1, the model is nearly perfect, and its PDP is
# correct too: on average the dose does nothing. Yet it moves the prediction of every single patient
# by more than 15 points. Anyone who dropped `dose` because of the left panel would be making a
# serious mistake.
#
# The remedy is to report the groups separately. On a coarse grid, which smooths over the trees'
# steps, the slopes come close to the true ones.

# %% words=["slope"]
rates = il.ice(trial_model, patients, "dose", grid=5).derivative()
each = pd.DataFrame({"slope": rates.values.mean(axis=1)})
by_gene = each.groupby(patients["gene"].to_numpy()).mean()
by_gene.round(1)

# %% tags=["check"]
np.testing.assert_allclose(by_gene["slope"][["carrier", "non-carrier"]], [-2, 2], atol=0.1)

# %% [markdown]
# ### If you have no suspect
#
# We coloured by `gene` because we wrote the truth ourselves. With real data, the curves may split
# into bundles for no reason that you know. Then give each row one number, its change from the first
# grid point to the last, and fit a small [decision tree](04_decision_trees.py) that predicts this
# number from the other columns. Its first split is your suspect. Or let
# [Friedman's H](10_when_pdp_misleads.py#finding-the-interactions) rank the pairs for you.
#
# Either way, the answer is among the model's own features. If the gene had never been recorded, the
# model could not have told the patients apart, and no ICE plot would show the two groups.
#
# ## When to use it
#
# Look at the ICE curves before you report any PDP, and above all before you call a feature
# irrelevant because its PDP is flat. They cost the same predictions as the PDP. The result is
# larger, though, with a number for each row and grid point, so pass a sample of a very large table.
#
# ICE has limits of its own:
#
# - It shares the PDP's habit of asking about rows that cannot exist. Each curve touches reality at
#   one point only, the row's own value. See
#   [when partial dependence misleads](10_when_pdp_misleads.py).
# - The spread of the curves is not a confidence band. It shows how rows differ under one model, not
#   how sure that model is. For that, [refit the model](gallery/band_from_refits.py).
# - Probabilities are squeezed near 0 and 1, so their curves can fan out even when the model has no
#   interaction in it. The second exercise shows this.
#
# ## Exercises
#
# **Exercise 1.** In the trial, `age` acts in the same way on everyone. What should its centred
# curves look like? Check your answer.

# %% tags=["solution"] alt="Centred curves for age in the trial. Carriers and others fall together in one narrow bundle, by about 11 points."
aged = il.ice(trial_model, patients, "age").centered()
aged.plot(color_by=patients["gene"])

# %% [markdown] tags=["solution"]
# They form one bundle, whatever the colour. In the truth they would coincide exactly. The width
# that remains is noise that the model has learnt, and a useful yardstick: a fan this narrow is no
# evidence of an interaction.

# %% tags=["check"]
assert round(aged.mean[-1]) == -11 and aged.values[:, -1].std() < 1

# %% [markdown]
# **Exercise 2.** Fit a Titanic model whose trees have one split each (`num_leaves=2`), so that no
# tree can combine two features. Draw its centred curves for age as probabilities, and with
# `response="raw"` as [log-odds](../docs/en/glossary.md#log-odds), the scale on which the trees add
# up.

# %% tags=["solution"] alt="Two panels of centred curves for a model without interactions. As probabilities they fan out. As log-odds they all lie on one line."
stumps = LGBMClassifier(num_leaves=2, n_estimators=200, verbose=-1)
stumps.fit(X_train, y_train)

fig, axes = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
for ax, response in zip(axes, ["probability", "raw"], strict=True):
    il.ice(stumps, X, "Age", response=response).centered().plot(ax)

# %% [markdown] tags=["solution"]
# In log-odds all the curves coincide, since the model only adds up one term for each feature. As
# probabilities they still fan out. To judge whether a classifier has learnt an interaction, look at
# the log-odds.

# %% tags=["check"]
assert np.ptp(il.ice(stumps, X, "Age", response="raw").centered().values, axis=0).max() < 1e-9
assert np.ptp(il.ice(stumps, X, "Age").centered().values, axis=0).max() > 0.2

# %% [markdown]
# ## Further reading
#
# Once you know which features interact, plot them together: [from 2D to 3D](09_from_2d_to_3d.py).
# Recipes: [ICE curves](gallery/ice_curves.py), [centred and coloured ICE](gallery/centred_ice.py),
# [subgroups](gallery/subgroups.py) and [ranking interactions](gallery/rank_interactions.py).
#
# - Goldstein, Kapelner, Bleich and Pitkin (2015), "Peeking inside the black box: visualizing
#   statistical learning with plots of individual conditional expectation", *Journal of
#   Computational and Graphical Statistics*, introduced all three kinds of curve.
