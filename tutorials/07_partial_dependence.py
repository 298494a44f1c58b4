# %% [markdown] description="Partial dependence shows which way a feature moves a model's predictions, and where. Compute it by hand, then for every feature of a LightGBM model of the Titanic." keywords="PDP, partial dependence plot, feature effect, plot_partial_dependence, PartialDependenceDisplay, LightGBM, Titanic"
# # Partial dependence
#
# An [importance](../docs/en/glossary.md#feature-importance) score says that a model leans on age.
# It does not say whether older is better or worse, or at what age things change. A **partial
# dependence plot** (PDP) does: it shows how the average prediction moves as one feature goes from
# low to high. It needs only the model's predictions, so it works on any model.

# %% [markdown]
# ## The data and the model
#
# Each row is one of 891 passengers of the Titanic, and the target is whether they survived.
# `Pclass` is the ticket class, `SibSp` counts siblings and spouses aboard, and `Parch` parents and
# children.
#
# Our model is LightGBM, which adds up many trees by
# [gradient boosting](../docs/en/glossary.md#gradient-boosting). It takes categories and missing
# ages as they are, so there is nothing to prepare. The table is small, so we keep the trees small,
# and the [learning rate](../docs/en/glossary.md#learning-rate) too: each tree makes only a slight
# correction.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_titanic()
y = y.map({0: "died", 1: "survived"})
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

model = LGBMClassifier(
    n_estimators=150, learning_rate=0.03, num_leaves=8, min_child_samples=10, verbose=-1
).fit(X_train, y_train)
print(f"Accuracy on held-out rows: {model.score(X_test, y_test):.2f}")
print(f"Accuracy of always saying 'died': {(y_test == 'died').mean():.2f}")

# %% tags=["check"]
assert len(X) == 891
assert round(model.score(X_test, y_test), 2) == 0.81
assert round((y_test == "died").mean(), 2) == 0.61

# %% [markdown]
# The model is right for 81% of the [held-out](../docs/en/glossary.md#held-out-rows) passengers,
# whom it has not seen, against 61% for a blind guess. Always check this first: a model that has
# learnt nothing still draws a confident curve.
#
# ## By hand
#
# Take four passengers, and ask the model a what-if question. What would it predict if all four were
# 5 years old, with the same sex, class and fare as before? Then ask again for 15, 30 and 50.

# %% words=["if {age}", "woman", "man", "{sexes[p.Sex]}, class {p.Pclass}", "mean"]
four = X.iloc[[0, 1, 2, 6]]
ages = [5, 15, 30, 50]

answers = {}
for age in ages:
    overwritten = four.assign(Age=float(age))
    answers[f"if {age}"] = model.predict_proba(overwritten)[:, 1]

sexes = {"female": "woman", "male": "man"}
labels = [f"{sexes[p.Sex]}, class {p.Pclass}" for p in four.itertuples()]
answers = pd.DataFrame(answers, index=labels)
answers.loc["mean"] = answers.mean()
answers.round(2)

# %% [markdown]
# Each column is one what-if, and the last row averages it over the passengers. That row is the
# partial dependence on age. Overwrite, predict, average: there is no more to the method than that.
#
# $$
# \mathrm{PD}(v) = \frac{1}{n} \sum_{i=1}^{n} \hat f(v, x_i)
# $$
#
# Here $v$ is the `age` of the loop, $x_i$ is everything else about passenger $i$, and $\hat f$ is
# `predict_proba`. The values that $v$ runs through are called the **grid**.
#
# This is not the survival rate of the real five-year-olds. They differ from the adults in class and
# family size as well as in age. In a PDP the same people stand behind every point, so age is the
# only thing that changes along the curve.
#
# ## The library call
#
# On the same rows and the same grid, the library gives the same numbers.

# %%
small = il.partial_dependence(model, four, "Age", grid={"Age": ages})
np.allclose(small.values, answers.loc["mean"])

# %% tags=["check"]
np.testing.assert_allclose(small.values, answers.loc["mean"], atol=1e-9)

# %% [markdown]
# Now use everyone, and let the library choose the grid: 50 points from the 5th to the 95th
# [percentile](../docs/en/glossary.md#percentile), which keeps a few extreme values from taking over
# the plot. Partial dependence never looks at the true outcomes, so training rows and held-out rows
# serve equally well.

# %% tags=["preview"] alt="Mean predicted probability of survival against age. It is about 0.8 up to age 8, falls to under 0.4 by age 14, stays level until the mid-thirties and then drops to about 0.3. A separate point shows a missing age."
by_age = il.partial_dependence(model, X, "Age")
by_age.plot()

# %% tags=["check"]
ages_tried = [5, 8, 14, 20, 25, 30, 34, 40, 55]
at = il.partial_dependence(model, X, "Age", grid={"Age": ages_tried}).values
assert len(by_age.values) == 50 + 1
assert at[:2].round(1).tolist() == [0.8, 0.8] and at[-2:].round(1).tolist() == [0.3, 0.3]
assert ((at[2:7] > 0.35) & (at[2:7] < 0.4)).all()
assert round(at[0], 2) == 0.82 and round(at[4], 2) == 0.38
assert X["Age"].isna().sum() == 177 and abs(by_age.values[-1] - at[5]) < 0.03

# %% [markdown]
# ## How to read it
#
# Look for the **direction**, the **thresholds** and the **size**. Predicted survival falls with
# age, but not steadily. It stays near 0.8 up to the age of 8, drops below 0.4 by 14, and then
# hardly moves for twenty years. The model has found "children first", and where childhood ended.
#
# The grey strip shows where the passengers are. Trust the curve most where the strip is tall. The
# point on the right stands for a missing age, which 177 passengers have: the model treats them much
# like young adults.
#
# > **You may say:** "With all else about these passengers left as it is, the model predicts a mean
# > survival probability of 0.82 at age 5, and 0.38 at age 25."
#
# That is a statement about the model, and about an average.
#
# > **You may not say:** "Being 5 instead of 25 would have doubled anyone's chance of surviving."
#
# The model knows associations, not causes. And an average need not hold for any one person: in the
# table above, age matters greatly for some passengers and hardly at all for others.
#
# ## Every feature at once
#
# `main_effects` draws one PDP for each feature. The panels share their vertical scale, so a curve
# that looks flat really is flat. A feature with only a few values gets a dot at each, rare outliers
# aside. For a tree model such as ours, steps join the dots.

# %% alt="Seven panels on one scale. Age moves the prediction most, then Sex, then Fare, with a narrow peak just above 50, and then Pclass. SibSp takes a small step down between 2 and 3. Parch and Embarked are nearly flat."
effects = il.main_effects(model, X)
effects.plot()

# %% tags=["check"]
assert np.ptp(answers.iloc[0]) > 0.6 and np.ptp(answers.iloc[1]) < 0.05
ranges = pd.Series({name: np.ptp(effects[name].values) for name in X.columns})
assert ranges.nlargest(5).index.tolist() == ["Age", "Sex", "Fare", "Pclass", "SibSp"]
assert effects["Sex"].values.round(2).tolist() == [0.68, 0.21]
assert np.diff(effects["Pclass"].values)[1] < 4 * np.diff(effects["Pclass"].values)[0] < 0
assert np.diff(effects["SibSp"].values).argmin() == 2 and np.ptp(effects["SibSp"].values[3:]) == 0
assert np.ptp(effects["Parch"].values) < 0.01 and np.ptp(effects["Embarked"].values) < 0.04
assert 50 < effects["Fare"].grid["Fare"][effects["Fare"].values.argmax()] < 60
assert (X["SibSp"] >= 3).sum() == 46
assert effects["Parch"].grid["Parch"].tolist() == [0, 1, 2, 3, 4, 5] and X["Parch"].max() == 6

# %% [markdown]
# Women get 0.68 and men 0.21. First and second class are close, and third is far below. Siblings
# show a threshold: the prediction takes its largest step down between 2 and 3, and further siblings
# change nothing. Only 46 passengers lie beyond that step, as the low grey bars warn. `Parch` and
# `Embarked` barely matter. We will come back to the odd peak in `Fare`.
#
# Compare all that with what [permutation importance](05_permutation_importance.py) reports: how
# much the [log loss](../docs/en/glossary.md#log-loss), an error of the probabilities, grows when a
# column is shuffled.

# %% alt="Bars of permutation importance. Sex is first, Pclass and Age follow with similar lengths, and the other four features are small."
importance = il.permutation_importance(model, X_test, y_test, scoring="neg_log_loss")
importance.plot()

# %% tags=["check"]
assert set(importance.table.index[1:3]) == {"Pclass", "Age"} and importance.table.index[0] == "Sex"
assert importance.table["mean"].iloc[3] < importance.table["mean"].iloc[2] / 3
assert abs(importance.table["mean"]["Age"] / importance.table["mean"]["Pclass"] - 1) < 0.2

# %% [markdown]
# `Pclass` and `Age` get nearly the same score, for quite different behaviour. Class makes a
# moderate difference to many passengers; age makes a huge one to the few who are children. `Fare`
# moves its curve further than class does, yet scores less, for few passengers paid the fares at its
# peak. One number cannot tell these apart, or give a direction. Use importance to choose which
# features to look at, and partial dependence to see what they do.
#
# ## The same in scikit-learn
#
# If `from sklearn.inspection import plot_partial_dependence` fails for you, that is because the
# function was removed in scikit-learn 1.2. This is its successor.

# %% alt="scikit-learn's plot of partial dependence on SibSp, which falls most between 2 and 3 and is flat afterwards."
from sklearn.inspection import PartialDependenceDisplay

data = X.astype({"SibSp": float})
shown = PartialDependenceDisplay.from_estimator(model, data, ["SibSp"], method="brute")
shown.axes_[0, 0].set(xlabel="SibSp", ylabel="mean probability of survival")
np.allclose(shown.pd_results[0]["average"][0], effects["SibSp"].values)

# %% tags=["check"]
np.testing.assert_allclose(shown.pd_results[0]["average"][0], effects["SibSp"].values, atol=1e-9)

# %% [markdown]
# The numbers are those of our `SibSp` panel. The step looks larger only because this axis is
# stretched to fit it.
#
# Two details matter. Recent versions refuse integer columns, hence the conversion to floats. And
# `method="brute"` asks for the definition above. Without it, some of scikit-learn's own tree models
# take a shortcut that ignores the rows you pass, and for boosted classifiers reports
# [log-odds](../docs/en/glossary.md#log-odds) instead of probabilities.
#
# ## How it misleads
#
# Did a fare of just over £50 really save lives? A PDP draws whatever the model has learnt,
# accidents included. To see how convincing an accident can look, invent outcomes in which the fare
# plays no part at all: survival depends on sex and class, and otherwise on luck. The true curve for
# `Fare` is then perfectly flat.
#
# We fit the same model to these outcomes. Then we apply the remedy: refit it on 20
# [resamples](../docs/en/glossary.md#resampling), random draws of the rows in which a row may come
# twice, and plot every curve.

# %% words=["One model", "Twenty refits"] alt="Two panels of partial dependence on Fare for invented outcomes. On the left, one model's curve has clear bumps around the flat truth. On the right, twenty refitted curves scatter widely on both sides of the truth."
from sklearn.base import clone

rng = np.random.default_rng(1)
chance = 0.15 + 0.5 * (X["Sex"] == "female") + 0.2 * (X["Pclass"] < 3)
invented = (rng.random(len(X)) < chance).map({False: "died", True: "survived"})

fig = plt.figure(figsize=(9, 3.6), layout="constrained")
left, right = fig.subplots(1, 2, sharey=True)
one_fit = il.partial_dependence(clone(model).fit(X, invented), X, "Fare")
one_fit.plot(left)

refits = []
for _ in range(20):
    rows = rng.integers(len(X), size=len(X))
    refit = clone(model).fit(X.iloc[rows], invented.iloc[rows])
    refits.append(il.partial_dependence(refit, X, "Fare"))
    refits[-1].plot(right, color="#0072b255")

for ax, title in [(left, "One model"), (right, "Twenty refits")]:
    ax.axhline(chance.mean(), color="#d55e00", linestyle="--", zorder=4)
    ax.set_title(f"{title} (dashed: the truth)", loc="left")

# %% tags=["check"]
assert np.ptp(one_fit.values) > 0.1 and X["Fare"].between(50, 60).sum() == 39
spread = np.array([refit.values for refit in refits])
assert 0.5 < np.ptp(spread, axis=0).mean() / np.ptp(one_fit.values) < 1.5
assert ((spread.min(axis=0) < chance.mean()) & (chance.mean() < spread.max(axis=0))).mean() > 0.75

# %% [markdown]
# The single curve moves by more than 0.1, and it would be easy to make up a story for each bump.
# The refits show how little the bumps are worth: they scatter by about as much as the bumps are
# tall, and at most fares they fall on both sides of the truth. They are drawn from the same
# passengers, so they still echo the same accidents; it is their spread that counts. Before you
# report a detail of a curve, see whether it stands well clear of that spread. The peak in the real
# curve needs this test too, for only 39 passengers paid £50 to £60.
#
# There are two more traps, and each has its own tutorial. An average can hide opposite effects in
# different rows, which [ICE curves](08_ice.py) reveal. And overwriting one column can create rows
# that cannot exist, such as a five-year-old with six children: see
# [when partial dependence misleads](10_when_pdp_misleads.py).
#
# ## When to use it
#
# Use a PDP to check that a model behaves as you would expect, to find thresholds and plateaus, and
# to explain an effect to people who do not build models. Prefer another method when the feature is
# [strongly correlated](06_correlated_features.py) with others, or when the question is about one
# row.
#
# The cost is one prediction for each row and grid point. For large tree models the library reads
# the trees instead, and gets the same numbers much sooner. For a slow model of another kind, pass a
# sample of the rows: a few thousand is usually plenty for an average.
#
# ## Exercises
#
# **Exercise 1.** The default grid for age runs from 4 to 56. Extend it to the whole range, from 0
# to 80. Would you report what you see at the old end?

# %% tags=["solution"] alt="Partial dependence on age from 0 to 80. The curve is low and flat from the early fifties, while the strip of rows dwindles to almost nothing."
il.partial_dependence(model, X, "Age", grid={"Age": range(81)}).plot()

# %% [markdown] tags=["solution"]
# Better not. Only 8 passengers are older than 65, so the curve there rests on almost nothing. Trees
# simply carry their last value onwards, which looks like a finding and is not one.

# %% tags=["check"]
assert np.ptp(il.partial_dependence(model, X, "Age", grid={"Age": range(53, 81)}).values) < 0.005
assert by_age.grid["Age"][[0, -2]].tolist() == [4, 56] and (X["Age"] > 65).sum() == 8

# %% [markdown]
# **Exercise 2.** Does being a child matter equally for both sexes? Draw the partial dependence on
# age for each, in one plot.

# %% tags=["solution"] alt="Two curves against age. Both start near 0.8. The curve for females stays high until the thirties and then falls to about 0.5, while the curve for males falls to about 0.2 by age 15."
by_both = il.partial_dependence(model, X, ["Age", "Sex"])
by_both.plot()

# %% [markdown] tags=["solution"]
# No. Small boys and girls get similar predictions, but growing up costs a boy far more. The single
# curve was a blend of these two, and the [next tutorial](08_ice.py) starts from there.

# %% tags=["check"]
assert round(by_both.values[18, 0], 1) == 0.5
assert round(by_both.grid["Age"][5]) == 15 and round(by_both.values[5, 1], 1) == 0.2
girls, boys = by_both.values[0] - by_both.values[12]
assert np.ptp(by_both.values[0]) < 0.1 and boys > 2.5 * girls > 0

# %% [markdown]
# ## Further reading
#
# Recipes: [one feature](gallery/one_pdp.py), [all features](gallery/all_features.py),
# [categories](gallery/categories.py), [missing values](gallery/missing_values.py),
# [several classes](gallery/multiclass.py), [log-odds](gallery/log_odds.py) and
# [a band from refits](gallery/band_from_refits.py).
#
# - Friedman (2001), "Greedy function approximation: a gradient boosting machine", *The Annals of
#   Statistics*, introduced the method.
# - Zhao and Hastie (2021), "Causal interpretations of black-box models", *Journal of Business &
#   Economic Statistics*, gives the conditions under which a PDP can be read causally.
