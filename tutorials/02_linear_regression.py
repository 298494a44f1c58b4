# %% [markdown] description="Read a linear regression: weights, reference levels, t statistics, the effect plot and the lasso, on bike rentals." keywords="coefficients, standard error, confidence interval, least squares, lasso"
# # Linear regression
#
# How many more bikes are rented on a warmer day, and why did the model expect so few on 6 January
# 2011? A linear regression can answer both by itself, because its prediction is a plain sum. Here
# you will learn to read the terms of that sum, to judge how certain they are, and to draw this plot.

# %% [markdown]
# ## The data and the model
#
# The [bike sharing data](../docs/en/datasets.md) count the rentals in Washington, D.C. on 731 days.
# Four features are numbers: temperature in °C, humidity in per cent, wind speed in km/h and the days
# since the start of 2011. The other four are categories. Each category becomes a set of columns of
# zeros and ones, with one level left out. That level is the **reference**.

# %%
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import interp_lib as il

X, y = il.datasets.load_bike()


def encoder(season="winter"):
    categories = ["season", "holiday", "workingday", "weather"]
    one_hot = OneHotEncoder(drop=[season, "no", "no", "good"])  # the references
    return make_column_transformer((one_hot, categories), remainder="passthrough")


model = make_pipeline(encoder(), LinearRegression()).fit(X, y)
folds = KFold(5, shuffle=True, random_state=0)
print(f"R² on held-out days: {cross_val_score(model, X, y, cv=folds).mean():.2f}")

# %% tags=["check"]
assert len(X) == 731 and round(cross_val_score(model, X, y, cv=folds).mean(), 2) == 0.78

# %% [markdown]
# The score comes from **cross-validation**: the days are cut into five folds, and each is predicted
# by a model fitted on the others. On such **held-out** days, the model accounts for 78% of the
# [variance](../docs/en/glossary.md#variance) in rentals, a share that is called **R²**. That is
# good enough to be worth reading. The [weights](../docs/en/glossary.md#weight) of a model that
# predicts badly describe only the model.
#
# ## By hand
#
# Put a column of ones beside the features, and find the weights that make the squared errors
# smallest. The size of the errors that remain tells us how far each weight might move if we had
# observed other days: this is its **standard error**.

# %% words=["Weight", "Standard error"]
dummies = pd.get_dummies(X, drop_first=True, dtype=float).assign(intercept=1.0)
A = dummies.to_numpy()

weights = np.linalg.lstsq(A, y)[0]
residuals = y - A @ weights
noise = (residuals**2).sum() / (A.shape[0] - A.shape[1])
se = np.sqrt(noise * np.diag(np.linalg.inv(A.T @ A)))

by_hand = pd.DataFrame({"Weight": weights, "Standard error": se}, index=dummies.columns)
by_hand.head(4).round(2)

# %% [markdown]
# The product `A @ weights` is the whole model. For a row with values $x_1, \dots, x_p$, it is a
# constant $\beta_0$, the **intercept**, plus each weight times its value:
#
# $$
# \hat y = \beta_0 + \beta_1 x_1 + \dots + \beta_p x_p
# $$
#
# ## The table of weights
#
# [`linear_summary`](../docs/en/api.md#linear_summary) gives the same numbers for the fitted
# [pipeline](../docs/en/glossary.md#pipeline), and names each reference. If the pipeline scales its
# columns, the table is still in your own units. Pass it the rows that the model was fitted on.

# %%
summary = il.linear_summary(model, X, y)
summary

# %% tags=["check"]
table = summary.table
same_names = table.rename(index=lambda name: name.replace(" = ", "_"))
np.testing.assert_allclose(same_names.loc[by_hand.index, ["weight", "se"]], by_hand)
assert table.loc["temp", ["weight", "ci_low", "ci_high"]].round().tolist() == [111, 97, 125]
assert round(table.loc["weather = rain or snow", "weight"]) == -1902
assert round(table.loc["season = summer", "weight"]) == 138
assert round(table.loc["intercept", "weight"]) == 2399
assert ((table["p_value"] < 0.05) == (table["ci_low"] * table["ci_high"] > 0)).all()
assert round(y[X["season"] == "summer"].mean() - y[X["season"] == "winter"].mean(), -3) == 3000

# %% [markdown]
# The weight of a **number** is the change in the prediction for one more unit. The weight of a
# **category** is the change from its reference: rain or snow lowers the prediction by 1,902 rentals
# compared with good weather. The intercept, 2,399, is the prediction when every number is zero and
# every category is at its reference. No such day occurred, so it means little by itself.
#
# The **95% interval**, from `ci_low` to `ci_high`, reaches about two standard errors (`se`) to
# either side of a weight. The **p-value** (`p_value`) says how often chance alone would give a
# weight this far from zero, if the true weight were zero. It is below 0.05 when the interval leaves
# zero out.
#
# > **You may say:** with the other features held fixed, one more degree raises the predicted
# > rentals by 111.
# >
# > **You may not say:** summer brings only 138 more rentals than winter.
#
# Summer days really have about 3,000 more. The weight compares a summer day with a winter day *of
# the same temperature*, and the warmth has already been credited to `temp`. Every weight depends on
# which other features are in the model, and none shows by itself what would happen if you intervened.
#
# ## The reference level matters
#
# Summer's interval holds zero, which is often read as "summer makes no difference". Refit with
# spring as the reference.

# %%
from_spring = make_pipeline(encoder("spring"), LinearRegression()).fit(X, y)
against_spring = il.linear_summary(from_spring, X, y)
against_spring

# %% tags=["check"]
seasons = against_spring.table.filter(like="season", axis=0)
np.testing.assert_allclose(from_spring.predict(X), model.predict(X), atol=1e-6)
assert table.loc["season = summer", "ci_low"] < 0 < table.loc["season = summer", "ci_high"]
assert round(seasons.loc["season = summer", "weight"]) == -761 and (seasons["ci_high"] < 0).all()

# %% [markdown]
# Not one prediction has changed, yet summer's weight is now −761 and clearly below zero. Both tables
# are right: they make different comparisons. Always report a category's weight with its reference.
#
# ## Units and t statistics

# %% alt="Weights with 95% intervals. Rain or snow is the most negative, and spring the most positive. The four numerical features lie close to zero."
summary.plot()

# %% [markdown]
# Grey intervals hold zero. The four numerical features at the bottom look negligible, but only
# because their units are small: `days_since_2011` adds 4.9 rentals *a day*, for two years. Count in
# years, and the same weight becomes about 1,800. The size of a raw weight is no measure of
# importance.
#
# Two measures are free of units. `weight_per_sd` is the change for one
# [standard deviation](../docs/en/glossary.md#standard-deviation) of the feature;
# `summary.plot(per_sd=True)` draws it. The **t statistic** is the weight divided by its standard
# error. Beyond about 2 in size, the 95% interval no longer holds zero.

# %% alt="Terms sorted by the size of their t statistic. The count of days leads with 28.5, then temperature with 15.7. Working day and summer are last, in grey."
summary.plot_importance()

# %% tags=["check"]
terms = table.drop("intercept")
assert terms["weight"].idxmin() == "weather = rain or snow"
assert terms["weight"].idxmax() == "season = spring"
assert terms["weight"].abs().idxmin() == "days_since_2011"
grey = terms.index[terms["p_value"] > 0.05].tolist()
assert terms["statistic"].abs().nsmallest(2).index.tolist() == grey
assert grey == ["season = summer", "workingday = yes"]
days = table.loc["days_since_2011"]
assert round(days["weight"], 1) == 4.9 and round(365 * days["weight"], -2) == 1800
assert table["statistic"].abs().nlargest(2).round(1).to_dict() == {
    "days_since_2011": 28.5,
    "temp": 15.7,
}
assert table["weight_per_sd"].abs().nlargest(2).index.tolist() == ["days_since_2011", "temp"]

# %% [markdown]
# The smallest weight now comes first. Bear in mind that t measures evidence, not size: with enough
# rows, a trivial weight has a large t. And a standard error is the uncertainty of a weight. It is
# not the spread of the predictions, nor their error.
#
# ## The effect plot
#
# To see what a feature does to actual predictions, multiply its weight by its value in each row.
# That product is the feature's **effect**, in rentals. Each box below holds the middle half of the
# days, with a line at the median. Its whiskers reach the last day within 1.5 box lengths of it, and
# circles mark those beyond.

# %% tags=["preview"] alt="Box plots of each feature's effect, with the sixth day marked. Temperature and the count of days have the widest boxes, and the sixth day lies well to the left of both. A note adds that day's effects to the intercept, which gives its prediction."
effects = summary.effects(X)
effects.plot(row=5)

# %% [markdown]
# Temperature and time have by far the widest boxes: they do most to tell one day from another. The
# diamonds mark the sixth day, 6 January 2011, which is row 5. Together they come to −829. The
# intercept, 2,399, is the same every day and has no box. Add it, and you have the prediction:
# 1,571, rounding aside. `explain` draws that sum step by step.

# %% alt="A waterfall from the intercept, 2,399, to the prediction, 1,571. Humidity takes away 901 and wind 255. Temperature adds 178, working day 125 and time 25."
summary.explain(X.iloc[5]).plot()

# %% tags=["check"]
sixth, usual = effects.table.iloc[5], effects.table.mean()
widths = effects.table.quantile(0.75) - effects.table.quantile(0.25)
assert set(widths.nlargest(2).index) == {"temp", "days_since_2011"}
assert round(effects.prediction[5]) == 1571 and round(effects.prediction.mean()) == 4504
assert round(sixth.sum()) == -829
assert np.isclose(sixth.sum() + table.loc["intercept", "weight"], model.predict(X)[5])
assert (sixth < effects.table.quantile(0.25) - 500)[["temp", "days_since_2011"]].all()
assert sixth.abs().idxmax() == "hum"
assert sixth[["windspeed", "workingday"]].round().tolist() == [-255, 125]
assert round(sixth["hum"]) == -901 and sixth["hum"] > usual["hum"]
assert round(X["temp"][5], 1) == 1.6 and X["days_since_2011"][5] == 5
assert sixth[["temp", "days_since_2011"]].round().tolist() == [178, 25]
assert usual[["temp", "days_since_2011"]].round().tolist() == [1692, 1798]

# %% [markdown]
# The prediction is 1,571, against an average of 4,504. Why so low? The longest bar is humidity, at
# −901, but that is the wrong answer. Each bar is measured from a value of zero, and the effect plot
# shows that humidity takes away even more on an ordinary day.
#
# Compare the diamonds with the boxes instead. At 1.6 °C, temperature adds 178 where it adds 1,692 on
# average. Only five days into the data, time adds 25 instead of 1,798. The day is predicted low
# because it was cold, and because the scheme had yet to grow.
#
# ## How it misleads
#
# A weight is the slope of a straight line, even when the truth is bent. Here is an invented city
# where rentals depend on temperature alone, and peak at 15 °C.

# %%
rng = np.random.default_rng(0)
city = pd.DataFrame({"temp": np.linspace(0, 30, 500)})
rentals = 5000 - 15 * (city["temp"] - 15) ** 2 + rng.normal(0, 300, 500)

straight = il.linear_summary(LinearRegression().fit(city, rentals), city, rentals)
straight

# %% [markdown]
# The straight line finds no effect of the only feature that matters, because the rise and the fall
# cancel. Give the model a squared term as well.

# %% names=["(temp - 15)²"]
city["(temp - 15)²"] = (city["temp"] - 15) ** 2
bent = il.linear_summary(LinearRegression().fit(city, rentals), city, rentals)
bent

# %% tags=["check"]
assert straight.table.loc["temp", "p_value"] > 0.5
assert bent.table.loc["(temp - 15)²", "ci_low"] < -15 < bent.table.loc["(temp - 15)²", "ci_high"]

# %% [markdown]
# With that term, the model recovers the true −15. To find such bends, look at the
# [partial dependence](07_partial_dependence.py) of a more flexible model.
#
# The intervals also assume independent errors of equal spread. Neighbouring days are not
# independent, so ours are too narrow. statsmodels can allow for that with `cov_type="HAC"`, and
# `linear_summary` reads its results too.

# %%
import statsmodels.formula.api as smf

formula = "rentals ~ " + " + ".join(X.columns)
ols = smf.ols(formula, X.assign(rentals=y))
robust = ols.fit(cov_type="HAC", cov_kwds={"maxlags": 14})
wider = il.linear_summary(robust, X).table.loc["temp"]
print(f"Temperature: weight {wider.weight:.1f}, standard error {wider.se:.1f}")
print(f"95% interval {wider.ci_low:.0f} to {wider.ci_high:.0f}")

# %% tags=["check"]
assert residuals.autocorr() > 0.5
assert robust.bse["temp"] > 2 * table.loc["temp", "se"]
assert robust.conf_int().loc["temp"].round().tolist() == [78, 143]

# %% [markdown]
# The weight is the same, but its standard error more than doubles. The interval to publish is 78 to
# 143, not the 97 to 125 of our first table.
#
# ## Fewer weights with the lasso
#
# Eleven weights are easy to read; a thousand are not. The **lasso** adds a
# [penalty](../docs/en/glossary.md#penalty) on the size of the weights, which sets the least useful
# to exactly zero. A larger `alpha` leaves fewer. Scale the columns first, or the penalty will
# depend on their units.

# %%
lasso = make_pipeline(encoder(), StandardScaler(), Lasso(alpha=300)).fit(X, y)
print(f"R² on held-out days: {cross_val_score(lasso, X, y, cv=folds).mean():.2f}")
shrunken = il.linear_summary(lasso, X, y)
shrunken

# %% tags=["check"]
sparse = shrunken.table
assert len(table) == 12 and (sparse["weight"] != 0).sum() == 4 and sparse["se"].isna().all()
assert round(cross_val_score(lasso, X, y, cv=folds).mean(), 2) == 0.66
assert round(sparse.loc["weather = rain or snow", "weight"]) == -594

# %% [markdown]
# Three features keep an R² of 0.66. The price is that the survivors shrink too: rain or snow is now
# −594 instead of −1,902. Textbook standard errors do not hold for such weights, so the table gives
# none.
#
# ## When to use it
#
# Use a linear regression when you need numbers with intervals, or a model that someone can check
# with a calculator. It costs almost nothing to fit or to read. It finds no bends or
# [interactions](../docs/en/glossary.md#interaction) unless you add them, and
# [correlated features](06_correlated_features.py) get uncertain weights. If a
# [random forest](../docs/en/glossary.md#random-forest) predicts much better, explain the forest
# instead.
#
# ## Exercises
#
# **Exercise 1.** Give the temperature in Fahrenheit. Which of its weight, its t statistic and its
# effect on the sixth day change?

# %% words=["t statistic", "Effect on the sixth day"] tags=["solution"]
answers = pd.DataFrame(index=["Weight", "t statistic", "Effect on the sixth day"])
for unit, temp in {"°C": X["temp"], "°F": 1.8 * X["temp"] + 32}.items():
    data = X.assign(temp=temp)
    refit = make_pipeline(encoder(), LinearRegression()).fit(data, y)
    fit = il.linear_summary(refit, data, y)
    weight, t = fit.table.loc["temp", ["weight", "statistic"]]
    effect = fit.explain(data.iloc[5]).table.loc["temp", "effect"]
    answers[unit] = [weight, t, effect]
answers.round(1)

# %% [markdown] tags=["solution"]
# The weight is divided by 1.8, and t stays. The effect would survive a mere change of unit, but
# Fahrenheit also moves the zero, so it jumps from 178 to 2,146. The intercept falls to make up for it.

# %% tags=["check"]
celsius, fahrenheit = answers["°C"], answers["°F"]
assert np.isclose(celsius["Weight"], 1.8 * fahrenheit["Weight"])
assert np.isclose(celsius["t statistic"], fahrenheit["t statistic"])
assert round(fahrenheit["Effect on the sixth day"]) == 2146

# %% [markdown]
# **Exercise 2.** Can it be too hot to cycle in Washington? Add a squared temperature to the formula.

# %% tags=["solution"]
curved = smf.ols(formula + " + I(temp**2)", X.assign(rentals=y)).fit()
terms = il.linear_summary(curved, X).table["weight"]
peak = -terms["temp"] / (2 * terms["I(temp ** 2)"])
print(f"Predicted rentals peak at {peak:.0f} °C")

# %% [markdown] tags=["solution"]
# Yes: the prediction falls again above 24 °C. The 111 rentals a degree were an average over a curve.

# %% tags=["check"]
assert round(peak) == 24 and terms["I(temp ** 2)"] < 0

# %% [markdown]
# ## Further reading
#
# - Recipes: [weights with intervals](gallery/weights_with_intervals.py) and
#   [the effect plot](gallery/effect_plot.py).
# - Tutorials: [start here](01_start_here.py) compares the kinds of model. Next,
#   [logistic regression](03_logistic_regression.py) uses the same sum for a yes or no.
# - Christoph Molnar's *Interpretable Machine Learning* made this example and its effect plot known.
# - Tibshirani (1996), "Regression shrinkage and selection via the lasso", *Journal of the Royal
#   Statistical Society, Series B*.
