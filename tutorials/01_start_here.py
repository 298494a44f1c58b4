# %% [markdown] description="Explain one model in ten minutes: which features matter, which way they push, and why one row got its prediction. Then choose the method for your own question." keywords="introduction, getting started, overview, interpretability, explainability, model-agnostic, global, local, SHAP, LIME, choose a method"
# # Start here
#
# You have a model that predicts well, and someone asks how it works. Usually they mean one of
# three things: **which features** does it rely on, **which way** do they push it, and **why** did
# this row get this prediction? In ten minutes we will answer all three for one model, with one call
# each. The rest of the page is a map, to take you from your own question to the right method.

# %% [markdown]
# ## A model to explain
#
# A bike-sharing scheme in Washington, D.C. counted its rentals on every day of 2011 and 2012. We
# will predict that count from the weather and the calendar.
#
# The library labels its figures and results in English, with your columns' own names. One call of
# `il.options` after the imports sets [another language, or other names](../docs/en/figures.md),
# and changes no number.

# %%
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_bike()
X.assign(rentals=y).head(3).round(1)

# %% [markdown]
# Each row is a day. The columns that the model reads are its **features**, and the column that it
# predicts is the **target**. `temp` is in °C, `hum` is the humidity in per cent, and
# `days_since_2011` counts the days from the start.
#
# Our model is LightGBM, which uses [gradient boosting](../docs/en/glossary.md#gradient-boosting):
# it adds up many small decision trees, each correcting the errors of those before it. We keep a
# quarter of the days aside. Always score a model on such **held-out** rows before you explain it: a
# faithful explanation of a bad model tells you little about bicycles.

# %%
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=42)
model = LGBMRegressor(num_leaves=8, random_state=0, verbose=-1).fit(X_train, y_train)
print(f"R² on held-out days: {model.score(X_test, y_test):.2f}")

# %% tags=["check"]
assert 0.87 < model.score(X_test, y_test) < 0.92
assert model.booster_.num_trees() == 100 and round(len(X_test) / len(X), 2) == 0.25

# %% [markdown]
# The score **R²** is 1 for perfect predictions, and 0 for always guessing the mean. Our model
# accounts for about 90% of the [variance](../docs/en/glossary.md#variance) on days that it has not
# seen. It is also a sum of 100 trees, which nobody can read. So we will question it instead.
#
# ## Which features?
#
# If the model relies on a column, then spoiling that column should spoil its predictions. Shuffle
# one column, score the model again, and note how much worse it does. That is **permutation
# importance**.

# %% alt="Bars of permutation importance. The count of days is the longest by far, then temperature, then humidity. The other five features have short bars or none."
importance = il.permutation_importance(model, X_test, y_test)
importance.plot()

# %% tags=["check"]
ranked = importance.table["mean"].sort_values(ascending=False)
assert list(ranked.index[:3]) == ["days_since_2011", "temp", "hum"]
assert ranked["holiday"] == 0
assert ranked.iloc[:3].sum() > 0.9 * ranked.sum() and ranked.index[3] == "windspeed"

# %% [markdown]
# Three features do nearly all the work: the date, the temperature and the humidity. The model never
# uses `holiday` at all. Each thin whisker is a
# [95% interval](../docs/en/glossary.md#confidence-interval): how far the bar might move if we
# scored this model on other days. But a bar has no direction. Temperature matters; is warmer
# better?
#
# ## Which way?
#
# Pretend that every day had been 5 °C, leave everything else as it was, and average the
# predictions. Then do the same for other temperatures.

# %%
for temp in [5, 15, 25, 32]:
    predictions = model.predict(X_test.assign(temp=temp))
    print(f"{temp:>2} °C: {predictions.mean():,.0f} rentals")

# %% [markdown]
# Join such averages up and you have a **partial dependence plot** (PDP). Here is one for each of
# our three features, on a shared scale. The grey strips show where the data lie.

# %% tags=["preview"] alt="Three partial dependence curves. Predicted rentals climb with the date, rise with temperature until the low twenties and then fall, and fall with humidity."
effects = il.main_effects(model, X_test, ["days_since_2011", "temp", "hum"])
effects.plot()

# %% tags=["check"]
import numpy as np

by_hand = [model.predict(X_test.assign(temp=t)).mean() for t in effects["temp"].grid["temp"]]
np.testing.assert_allclose(effects["temp"].values, by_hand)
assert 17 < effects["temp"].grid["temp"][effects["temp"].values.argmax()] < 26
assert effects["temp"].values[-1] < effects["temp"].values.max() - 200
assert effects["days_since_2011"].values[-1] > effects["days_since_2011"].values[0] + 2000
dry, middling, damp = np.interp([45, 70, 85], effects["hum"].grid["hum"], effects["hum"].values)
assert dry > middling > damp

# %% [markdown]
# Now there is a story. The scheme grew over its two years. Warmer days bring more riders, until it
# gets too hot. Damp air keeps them away. Nobody told the model
# any of this, and it agrees with common sense, which is a reason to trust it a little more.
#
# > **You may say:** "On average, the model predicts more rentals at 25 °C than at 5 °C."
# >
# > **You may not say:** "The warmth is what causes those extra rentals." An explanation describes
# > the model, and a model learns associations. Warm days are also long days.
#
# ## Why this row?
#
# Averages do not explain a particular day. Take 29 October 2012, when Hurricane Sandy reached the
# east coast. We follow that row down every tree, and credit each change in the prediction to the
# feature that the tree asked about.

# %% alt="A waterfall from the average prediction to the prediction for 29 October 2012. The date adds rentals, while humidity, wind and weather take more away."
sandy = X_test.loc[[667]]
why = il.tree_contributions(model, sandy)
why.plot()
print(f"predicted {model.predict(sandy)[0]:,.0f} rentals; there were {y[667]}")

# %% tags=["check"]
import pandas as pd

assert pd.Timestamp("2011-01-01") + pd.Timedelta(days=667) == pd.Timestamp("2012-10-29")
parts = dict(zip(X.columns, why.values[0], strict=True))
np.testing.assert_allclose(why.bias + why.values.sum(), model.predict(sandy)[0])
assert parts["days_since_2011"] > 0 > max(parts["hum"], parts["windspeed"], parts["weather"])
assert parts["days_since_2011"] + parts["hum"] + parts["windspeed"] + parts["weather"] < 0
assert y[667] == 22 and 1500 < model.predict(sandy)[0] < y.mean()

# %% [markdown]
# The bars of this **waterfall** lead from the average prediction, called the bias, to this day's,
# and add up exactly. The late date counts in its favour; the damp, the wind and the rain count
# against it.
#
# The prediction is still far too high, for there were only 22 rentals. The explanation shows why:
# the model saw a wet and windy autumn day. It has no column for hurricanes. Finding out what a model
# does not know is one of the best reasons to look inside it.
#
# ## A map of the methods
#
# Two distinctions place every method on this site.
#
# **Global or local.** Importance and partial dependence are *global*: they sum up the model over
# many rows. The waterfall is *local*: it explains one prediction, and the next row may have quite
# other reasons.
#
# **Read the model, or probe it.** An *interpretable model*, such as a linear regression or a small
# tree, is simple enough to be its own explanation. A *model-agnostic* method only changes the inputs
# and watches the outputs, so it works on anything that predicts, but it gives a summary and not the
# whole truth.
#
# | Approach | Global | Local |
# |---|---|---|
# | Read the model | [Weights](../docs/en/glossary.md#weight), [odds ratios](../docs/en/glossary.md#odds-ratio), [tree rules](../docs/en/glossary.md#decision-rule) | One row's effects, or its path through the trees |
# | Probe any model | Permutation importance, partial dependence, [ALE](../docs/en/glossary.md#accumulated-local-effects-ale) | [ICE curves](../docs/en/glossary.md#individual-conditional-expectation-ice), [SHAP](../docs/en/glossary.md#shap), [LIME](../docs/en/glossary.md#lime) |
#
# Accumulated local effects (ALE) are an alternative to partial dependence for correlated features.
# ICE, SHAP and LIME follow below.
#
# ### What makes a model easy to read
#
# Three properties decide how much there is to explain.
#
# - **Linearity**: one more degree changes the prediction by the same amount at any temperature.
# - **Monotonicity**: warmer never means fewer rentals, or never means more.
# - **Interaction**: the effect of temperature depends on the other features.
#
# You can see all three by drawing a curve for each day instead of their average. These are
# individual conditional expectation curves, or [ICE curves](08_ice.py), here for three models of
# the same data.

# %% words=["Linear", "Monotone, no interactions", "Our boosted trees"] alt="ICE curves for temperature from three models. The linear model gives parallel straight lines. The monotone additive model gives parallel staircases that only rise. The boosted trees give curves that rise and fall, some much more than others."
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

one_hot = (OneHotEncoder(drop="first"), make_column_selector(dtype_include="category"))
encode = make_column_transformer(one_hot, remainder="passthrough")
rising = [int(name == "temp") for name in X.columns]
models = {
    "Linear": make_pipeline(encode, LinearRegression()).fit(X_train, y_train),
    "Monotone, no interactions": LGBMRegressor(
        max_depth=1, n_estimators=300, monotone_constraints=rising, verbose=-1
    ).fit(X_train, y_train),
    "Our boosted trees": model,
}

fig, axes = plt.subplots(1, 3, figsize=(10, 3.8), sharey=True, layout="constrained")
for ax, (name, fitted) in zip(axes, models.items(), strict=True):
    il.ice(fitted, X_test, "temp").plot(ax=ax, max_curves=30)
    ax.label_outer()
    score = fitted.score(X_test, y_test)
    ax.set_title(f"{name}\nR² = {score:.2f}", loc="left", fontsize=11)

# %% tags=["check"]
straight, stairs, free = (
    il.ice(m, X_test[:30], "temp").derivative().values for m in models.values()
)
assert np.ptp(straight) < 1e-6
assert stairs.min() > -1e-6 and np.ptp(stairs, axis=0).max() < 1e-6
assert free.min() < -1 and np.ptp(free, axis=0).max() > 10
scores = [m.score(X_test, y_test) for m in models.values()]
assert scores == sorted(scores)

# %% [markdown]
# Straight lines are linear, lines that only rise are monotone, and parallel lines mean no
# interaction. On the left, one number tells the whole effect; in the middle, one curve does. On the
# right each day has a curve of its own, and that freedom buys a better score. If a simple model
# scores nearly as well on your data, use it.
#
# The middle model, a sum of one curve for each feature, is a **generalised additive model** (GAM).
# Logistic regression adds its terms up too, but in [log-odds](../docs/en/glossary.md#log-odds): a
# probability, stretched so that it can be any number.
#
# | Model | Linear | Monotone | Interactions | Task |
# |---|---|---|---|---|
# | [Linear regression](02_linear_regression.py) | Yes | Yes | Only those that you add | Regression |
# | [Logistic regression](03_logistic_regression.py) | In the log-odds | Yes, with two classes | Only those that you add, in the log-odds | Classification |
# | [Decision tree](04_decision_trees.py) | No | If constrained | Yes | Both |
# | Generalised additive model | No | If constrained | Only those that you add | Both |
# | [Random forest](../docs/en/glossary.md#random-forest), boosted trees | No | If constrained | Yes | Both |
# | Neural network, nearest neighbours | No | Not in general | Yes | Both |
#
# ### Where SHAP and LIME fit
#
# Both are local. **SHAP** splits a prediction among the features, as our waterfall does, but it
# averages over every order in which the features could be revealed. That makes it fairer to features
# that interact: our waterfall follows the one order in which the trees happen to ask. **LIME** fits
# a simple model to the predictions around one row, and reads that. We leave both to their own
# libraries, [shap](https://github.com/shap/shap) and [lime](https://github.com/marcotcr/lime).
#
# ## Choose a method
#
# A tutorial teaches a method and its traps. A recipe is one short script to copy.
#
# | Your question | Method and tutorial | Recipes |
# |---|---|---|
# | How much does one more unit add? | [Linear regression](02_linear_regression.py) | [Weights](gallery/weights_with_intervals.py), [effect plot](gallery/effect_plot.py) |
# | How do the odds change? | [Logistic regression](03_logistic_regression.py) | [Odds ratios](gallery/odds_ratios.py) |
# | Can I have it as rules? | [Decision trees](04_decision_trees.py) | [As text](gallery/rules_as_text.py), [as SQL](gallery/rules_as_sql.py), [a surrogate tree](gallery/surrogate_tree.py) |
# | Why this prediction? | [Paths through trees](04_decision_trees.py#one-flowers-path) | [Waterfall](gallery/waterfall.py), [one row's path](gallery/path_on_tree.py) |
# | Which features matter? | [Permutation importance](05_permutation_importance.py) | [Ranking](gallery/permutation_importance.py), [a noise column](gallery/noise_column.py), [drop a column](gallery/drop_column.py) |
# | What if features overlap? | [Correlated features](06_correlated_features.py) | [Heat map](gallery/correlation_heat_map.py), [groups](gallery/feature_groups.py) |
# | Which way does a feature push? | [Partial dependence](07_partial_dependence.py) | [One feature](gallery/one_pdp.py), [all features](gallery/all_features.py), [categories](gallery/categories.py) |
# | Is it the same for every row? | [ICE](08_ice.py) | [ICE curves](gallery/ice_curves.py), [subgroups](gallery/subgroups.py) |
# | How do features act together? | [From 2D to 3D](09_from_2d_to_3d.py) | [Contours](gallery/contours.py), [surface](gallery/surface.py), [slider](gallery/slider.py) |
# | Can I trust this curve? | [ALE](10_when_pdp_misleads.py#ale-by-hand) | [ALE beside the PDP](gallery/ale_beside_pdp.py) |
# | Which pairs interact? | [Friedman's H](10_when_pdp_misleads.py#finding-the-interactions) | [Rank the interactions](gallery/rank_interactions.py) |
#
# To bring your own data, begin with [your own file](gallery/own_file.py) or
# [a pipeline](gallery/pipeline.py). The [gallery](../docs/en/gallery.md) has all the recipes.
#
# ## Exercises
#
# **Exercise 1.** Wind has a short bar in the ranking, but it counted on the day of the hurricane.
# Draw its partial dependence. How can both be true?

# %% tags=["solution"] alt="Predicted rentals fall gently as the wind rises, then sharply beyond about 20 km/h, where there are few days."
wind = il.partial_dependence(model, X_test, "windspeed")
wind.plot()

# %% [markdown] tags=["solution"]
# The curve falls sharply only beyond about 20 km/h, and few days are that windy. A feature
# can matter little overall, and still matter for an unusual row.

# %% tags=["check"]
calm, breezy, stormy = np.interp([8, 20, 23], wind.grid["windspeed"], wind.values)
assert (breezy - stormy) / 3 > 2 * (calm - breezy) / 12 > 0
assert (X["windspeed"] > 20).mean() < 0.12 and sandy["windspeed"].item() > 20

# %% [markdown]
# **Exercise 2.** What does the model expect as the scheme keeps growing? Draw the partial dependence
# on `days_since_2011` out to day 1,500.

# %% tags=["solution"] alt="The curve climbs over the first two years, dips in their last weeks, and is dotted and perfectly flat from the end of the data to day 1,500."
days = {"days_since_2011": range(0, 1501, 10)}
future = il.partial_dependence(model, X_test, "days_since_2011", grid=days)
future.plot()

# %% [markdown] tags=["solution"]
# Nothing more happens: trees are flat beyond their data. Our test days were scattered among the
# training days, so the good score could not reveal this. To judge a forecast, hold out the last
# months instead.

# %% tags=["check"]
assert np.ptp(future.values[73:]) < 1e-6
assert any("Dotted" in note.get_text() for note in future.plot().texts)
plt.close()
assert future.values[0] + 2000 < future.values[73] < future.values[65] - 200

# %% [markdown]
# ## Where next
#
# The tutorials can be read in order: three on models that you can read, two on importance, and four
# on effects. The next is [linear regression](02_linear_regression.py), on these same bicycles. If
# you already have a model to explain, go straight to
# [permutation importance](05_permutation_importance.py), and glance at the
# [common mistakes](../docs/en/mistakes.md) before you present the result. The
# [glossary](../docs/en/glossary.md) has every term in one place.
#
# - Molnar, [*Interpretable Machine Learning*](https://christophm.github.io/interpretable-ml-book/),
#   is the standard book on the subject, and made this data set a favourite example.
# - Lundberg and Lee (2017), "A unified approach to interpreting model predictions", introduces SHAP.
# - Ribeiro, Singh and Guestrin (2016), "'Why should I trust you?': Explaining the predictions of any
#   classifier", introduces LIME.
