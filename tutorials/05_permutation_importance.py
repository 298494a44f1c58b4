# %% [markdown] description="Measure which features a model relies on by shuffling them, and see why the importances built into a random forest cannot be trusted." keywords="feature importance, PFI, random forest, impurity, feature_importances_, out-of-bag, drop-column, noise column, Brier score, confidence interval"
# # Permutation importance
#
# Which features does a model rely on? A [random forest](../docs/en/glossary.md#random-forest), the
# average of many decision trees, comes with an answer, in `feature_importances_`, and that answer
# will happily rank a column of random numbers above a real feature. There is a better test, and it
# works for any model: shuffle one column, predict again, and see how much worse the predictions
# get. By the end you will have both rankings side by side, and know which to believe.

# %% [markdown]
# ## The data and the model
#
# Each row is a flat for rent in New York: its rooms, its monthly price and where it is. The task
# is to predict whether the listing drew low, medium or high interest. The file is downloaded on
# first use. Without a connection, `offline="simulate"` gives made-up listings with the same
# columns, and everything said below holds for those too.
#
# Two preparations matter. First, many listings were posted more than once. A random split would
# put copies on both sides, and the test would then reward memory, so we keep one of each. Second,
# we add a column of pure `noise`. It cannot say anything about a flat, which makes it a control:
# a method that finds it important is wrong.

# %% names=["noise"] words=["forest", "ignoring all features", "Accuracy", "Brier score"]
import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import StratifiedKFold, train_test_split

import interp_lib as il

X, y = il.datasets.load_rent(offline="simulate")
is_copy = X.duplicated()
print(f"{len(X):,} listings, of which {is_copy.mean():.0%} repeat an earlier one")

random = np.random.default_rng(0)
X, y = X[~is_copy], y[~is_copy]
X = X.assign(noise=random.normal(size=len(X)))

# A part of the listings is plenty, and keeps this page quick.
X_train, X_test, y_train, y_test = train_test_split(
    X, y, train_size=15_000, test_size=5_000, stratify=y, random_state=0
)
forest = RandomForestClassifier(80, min_samples_leaf=20, random_state=0)
forest.fit(X_train, y_train)
guess = DummyClassifier().fit(X_train, y_train)

scores = pd.DataFrame(index=["forest", "ignoring all features"])
scores["Accuracy"] = [m.score(X_test, y_test) for m in (forest, guess)]
chances = [m.predict_proba(X_test) for m in (forest, guess)]
scores["Brier score"] = [brier_score_loss(y_test, each) for each in chances]
scores.round(3)

# %% tags=["check"]
assert is_copy.mean() > 0.25
assert abs(scores["Accuracy"].diff().iloc[1]) < 0.03
assert scores["Brier score"].diff().iloc[1] > 0.04
assert (y_test == "low").mean() > 2 / 3

# %% [markdown]
# Look at the score on [held-out rows](../docs/en/glossary.md#held-out-rows) before explaining
# anything: the importances of a model that predicts nothing mean nothing. More than two thirds of
# the listings draw low interest, so always saying "low" is nearly as accurate as the forest. The
# **Brier score** is the mean squared error of the predicted probabilities, so lower is better. It
# shows that the forest has learned something real.
#
# ## What the forest says about itself
#
# `feature_importances_` is the [impurity importance](04_decision_trees.py#impurity-importance) of
# the previous tutorial, averaged over the trees: each feature's share of the
# [impurity](../docs/en/glossary.md#impurity), or mixing of classes, that the splits removed.

# %%
impurity = il.impurity_importance(forest)
impurity

# %% tags=["check"]
np.testing.assert_allclose(impurity.table["mean"][X.columns], forest.feature_importances_)
assert impurity.table["mean"]["noise"] > 2 * impurity.table["mean"]["bathrooms"]

# %% [markdown]
# The noise gets more than twice the importance of the number of bathrooms. A column with thousands
# of distinct values offers thousands of places to cut, and on the few rows deep in a tree, one of
# them always looks good by chance. A column with a handful of values has no such luck. The gains
# are counted on the training rows, so nothing ever checks whether a split was real.
#
# ## The shuffle by hand
#
# Instead, take away what a column knows and watch the held-out predictions. Shuffling does just
# that. The column keeps its values and their distribution, but each value now belongs to some other
# flat. The model is not refitted.


# %%
def loss(table):
    return brier_score_loss(y_test, forest.predict_proba(table))


intact = loss(X_test)
by_hand = {}
for name in X_test.columns:
    shuffled = X_test.copy()
    shuffled[name] = random.permutation(X_test[name].to_numpy())
    by_hand[name] = loss(shuffled) - intact
    print(f"{name:10} {by_hand[name]:7.4f}")

# %% [markdown]
# Another shuffle would give slightly different numbers, so we repeat it $K$ times and average. With
# $L$ for `loss`, and $X^{(j,k)}$ for the table with column $j$ shuffled for the $k$-th time, the
# importance of that column is
#
# $$
# I_j = \frac{1}{K} \sum_{k=1}^{K} L\bigl(X^{(j,k)}\bigr) - L(X)
# $$
#
# ## The library call
#
# `permutation_importance` does this with ten repeats. Its means agree with our single shuffles, up
# to the luck of the draw. It also scores a constant guess, as we did above, and the result says so
# if the model does worse.

# %%
importance = il.permutation_importance(forest, X_test, y_test)
importance

# %% tags=["preview"] alt="Two bar charts of the same forest. Impurity importance ranks the noise column above bathrooms. Permutation importance puts price first and the noise at zero."
impurity.compare(importance).plot()
# %% tags=["check"]
from sklearn.inspection import permutation_importance

means, spread = importance.table["mean"], importance.table["std"]
assert ((pd.Series(by_hand)[means.index] - means).abs() < 4 * spread + 0.003).all()
theirs = permutation_importance(
    forest, X_test, y_test, scoring="neg_brier_score", n_repeats=1, random_state=0
)
np.testing.assert_allclose(importance.repeats[0][X.columns], theirs.importances_mean, atol=1e-9)
assert list(means.index[:2]) == ["price", "bedrooms"] and means.index[-1] == "noise"
assert abs(means["noise"]) < 0.002 and means["price"] > 1.5 * means["bedrooms"]
assert impurity.table["mean"]["bedrooms"] < impurity.table["mean"][["latitude", "longitude"]].min()
assert list(means.index[importance.table["ci_low"] <= 0]) == ["noise"]
assert importance.table["ci_high"]["noise"] > 0
mismatched = il.permutation_importance(forest, X_test, y_test.to_numpy()[::-1], n_repeats=1)
assert "worse than guessing" in mismatched.describe() and "worse" not in importance.describe()

# %% [markdown]
# ## How to read it
#
# On the right, the noise has fallen to about zero. Price leads by far. Bedrooms, which impurity
# placed behind both coordinates, is second. Each bar is in the units of the score, so the bars need
# not add up to anything, and a small negative one only means that the shuffle happened to help.
#
# > **You may say:** "On new listings, this model relies on price more than on any other feature."
#
# > **You may not say:** "Cutting the price will raise interest the most." Importance has no
# > direction, and it describes the model, not cause and effect.
#
# The whiskers on the right run from `ci_low` to `ci_high`. They are a **95% interval**: how far
# this forest's importance might move on another sample of listings. Only the noise's holds zero.
# The interval takes the rows to be independent, and is for this one fitted model, so a refit can
# move a bar further. Do not take `std` for an uncertainty: it is only the spread between shuffles
# of the same rows.
#
# Impurity importance has no interval. Its whiskers are the spread between the trees, as the note
# under the plot says. For the direction of an effect, see [partial
# dependence](07_partial_dependence.py).
#
# ## Choose the score
#
# Importance is always importance for some score. The default is the Brier score for a classifier
# with probabilities, and [R²](../docs/en/glossary.md#r2) for a regressor. Why not **accuracy**, the
# share of correct answers? It notices a shuffle only when the predicted class changes, and a rare
# class is hardly ever predicted. To see that, ask only whether a listing draws high interest, as
# fewer than one in ten do.

# %% alt="Importance for high interest, by the Brier score and by accuracy. By the Brier score, all five real features stand clear of zero. By accuracy, bedrooms, bathrooms and both coordinates look like the noise."
rare = RandomForestClassifier(80, min_samples_leaf=20, random_state=0)
rare.fit(X_train, y_train == "high")

is_high = y_test == "high"
by_brier = il.permutation_importance(rare, X_test, is_high)
by_accuracy = il.permutation_importance(rare, X_test, is_high, scoring="accuracy")
by_brier.compare(by_accuracy, labels=["Brier score", "Accuracy"]).plot()
# %% tags=["check"]
assert (y_test == "high").mean() < 0.1 and rare.predict(X_test).mean() < 0.02
assert (by_brier.table["ci_low"].drop("noise") > 0).all()
blind = by_accuracy.table.drop("price")
assert (blind["ci_low"] <= 0).all() and (blind["ci_high"] >= 0).all()

# %% [markdown]
# By the Brier score, all five real features stand clear of zero. By accuracy, the rooms and the
# location cannot be told from the noise. A shuffle may cut a flat's chance from 30% to 3%, and the
# answer is "no" both times.
#
# If you choose your models by another score, pass its scikit-learn name, such as `"neg_log_loss"`
# for the [log loss](../docs/en/glossary.md#log-loss) or `"roc_auc"` for the
# [AUC](../docs/en/glossary.md#auc). Some scores, such as [recall](../docs/en/glossary.md#recall),
# have no interval. The plot then draws the spread between shuffles, and says so.
#
# ## Without a test set: out of bag
#
# Each tree of a random forest is fitted on a random draw of the rows, which misses about a third of
# them. For that tree those rows are **out of bag**, and as good as new. `oob_importance` predicts
# each training row from only the trees that missed it, so no data need be set aside.

# %% alt="Held-out and out-of-bag importances as pairs of bars. Both rank price first, bedrooms second and the noise near zero."
out_of_bag = il.oob_importance(forest, X_train, y_train, n_repeats=3)
importance.compare(out_of_bag, labels=["Held out", "Out of bag"]).plot()
# %% tags=["check"]
assert list(out_of_bag.table.index[:2]) == ["price", "bedrooms"]
assert abs(out_of_bag.table["mean"]["noise"]) < 0.005
assert (out_of_bag.table["mean"] - means).abs().max() < 0.025

# %% [markdown]
# The picture is nearly the same, and it cost no test rows. The function needs the training rows in
# their original order, and refuses any others. It cannot protect you from duplicates, though: a row
# is not new to a tree that has seen its copy.
#
# ## Refit without it: drop-column
#
# Shuffling asks what this fitted model relies on. To decide whether a column is worth collecting,
# ask something else: how good would a model be that never had it? `drop_column_importance` refits
# the model without each column, in [cross-validation](../docs/en/glossary.md#cross-validation): it
# shuffles the rows into parts, called folds, and scores each with a model fitted on the others. If
# several rows belong to one customer or one building, `groups=` keeps them in the same fold.

# %% alt="Permutation and drop-column importance side by side. Price and bedrooms lead in both, but the drop-column values are much smaller."
smaller = RandomForestClassifier(20, min_samples_leaf=40, random_state=0)
dropped = il.drop_column_importance(smaller, X_train, y_train, cv=3)
importance.compare(dropped).plot()
# %% tags=["check"]
assert list(dropped.table.index[:2]) == ["price", "bedrooms"]
assert dropped.table["mean"]["price"] < 0.5 * means["price"] and dropped.table["mean"]["noise"] < 0

# %% [markdown]
# Mind the two scales: dropping price costs less than half of what shuffling it does. A shuffled
# column actively misleads the model, while a refitted model knows that the column is gone and makes
# do with the rest. A bar below zero, such as the noise's, means that this forest does better
# without the column. The whiskers on the right are the spread between the folds, not an interval.
# This took 21 fits, which is why we used a smaller forest.
#
# ## A regression
#
# Nothing here is special to classification. Let us predict the price itself, on a log scale so that
# a few enormous rents do not decide the score.

# %% alt="Permutation importance for a model of log price. Rooms and both coordinates all lower R squared clearly when shuffled. The noise does not."
regressor = RandomForestRegressor(30, min_samples_leaf=10, random_state=0)
regressor.fit(X_train.drop(columns="price"), np.log(X_train["price"]))

for_price = il.permutation_importance(
    regressor, X_test.drop(columns="price"), np.log(X_test["price"])
)
print(f"Held-out R²: {for_price.baseline:.2f}")
for_price.plot()
# %% tags=["check"]
assert (
    for_price.table["mean"].drop("noise").min() > 0.1
    and abs(for_price.table["mean"]["noise"]) < 0.005
)

# %% [markdown]
# Bathrooms mattered little for interest, but matters a good deal for price. Importance belongs to a
# model and its target, never to a column alone.
#
# ## How it misleads: the training rows
#
# Shuffling is no cure if you score the rows that the model was fitted on. A flexible model
# memorises those rows, and a shuffle spoils the memory whether or not the column is of any use.
# Here is LightGBM, a [gradient boosting](../docs/en/glossary.md#gradient-boosting) model, on the
# passengers of the Titanic, again with a column of noise. The data are small, so we fit five models
# and let each passenger be predicted by the one that never saw them. A plain function can stand in
# for a model: ours reads a `fold` column to pick the right one, and `features=` keeps that column
# from being shuffled.

# %% alt="Importance on Titanic. On training rows, noise, age and fare all look important. Held out, the noise falls to about zero, and class draws level with age, behind sex."
from lightgbm import LGBMClassifier

people, survived = il.datasets.load_titanic()
people = people.assign(noise=np.random.default_rng(0).normal(size=len(people)))
names = list(people.columns)

fold, models = np.empty(len(people), dtype=int), []
folds = StratifiedKFold(5, shuffle=True, random_state=0)
for train, test in folds.split(people, survived):
    fold[test] = len(models)
    model = LGBMClassifier(verbose=-1).fit(people.iloc[train], survived.iloc[train])
    models.append(model)


def predict_unseen(table):
    chances = [model.predict_proba(table[names])[:, 1] for model in models]
    return np.choose(table["fold"], chances)


on_all_rows = LGBMClassifier(verbose=-1).fit(people, survived)
training = il.permutation_importance(on_all_rows, people, survived)
held_out = il.permutation_importance(
    predict_unseen, people.assign(fold=fold), survived, features=names
)
print(f"Brier score on training rows: {-training.baseline:.2f}")
print(f"Brier score on held-out rows: {-held_out.baseline:.2f}")
training.compare(held_out, labels=["Training rows", "Held out"]).plot()
# %% tags=["check"]
seen, unseen = training.table["mean"], held_out.table["mean"]
assert training.baseline > held_out.baseline + 0.1
assert training.score == held_out.score == "Brier score"
assert seen["noise"] > seen["Pclass"] and training.table["ci_low"]["noise"] > 0.05
assert held_out.table["ci_low"]["noise"] < 0 < held_out.table["ci_high"]["noise"] < 0.015
assert seen["Pclass"] < seen[["Age", "Fare"]].min() and unseen.index[0] == "Sex"
assert set(unseen.index[1:3]) == {"Pclass", "Age"}
assert abs(unseen["Pclass"] - unseen["Age"]) < 0.015 and unseen["Pclass"] > 2 * unseen["Fare"]
assert unseen["Age"] < 0.5 * seen["Age"] and unseen["Fare"] < 0.5 * seen["Fare"]

# %% [markdown]
# On the training rows, age, fare and even the noise outrank class. The noise's interval is far from
# zero, for an interval cannot know that the model has seen these rows. Held out, the noise is worth
# next to nothing, age and fare lose more than half, and class shares second place with age. The
# remedy is simply to use held-out rows. The gap between the two bars is useful in itself: it shows
# which columns the model [overfits](../docs/en/glossary.md#overfitting).
#
# ## When to use it
#
# | Method | The question it answers | Cost |
# |---|---|---|
# | Permutation | What does this model rely on, for new rows? | One prediction of the table for each feature and repeat |
# | Out of bag | The same, for a forest with no test set | About the same, on the training rows |
# | Drop-column | What would I lose without this column? | One fit for each feature and fold |
# | Impurity | Where did the trees split? | Free, but biased |
#
# Start with permutation on held-out rows. It needs the true outcomes, and it has one serious blind
# spot: when two columns carry the same information, each can hide the other. That is the subject
# of the [next tutorial](06_correlated_features.py).
#
# ## Exercises
#
# **Exercise 1.** Replace the noise by a coin toss, which has only two values and is just as
# useless. What does impurity importance make of it?

# %% names=["coin"] tags=["solution"]
with_coin = X_train.assign(coin=X_train["noise"] > 0).drop(columns="noise")
coin_forest = RandomForestClassifier(30, min_samples_leaf=20, random_state=0).fit(
    with_coin, y_train
)
il.impurity_importance(coin_forest)

# %% [markdown] tags=["solution"]
# The coin gets a fraction of what the noise got. Neither holds any information, so the difference
# comes only from the number of places to cut.

# %% tags=["check"]
assert (
    il.impurity_importance(coin_forest).table["mean"]["coin"]
    < 0.3 * impurity.table["mean"]["noise"]
)

# %% [markdown]
# **Exercise 2.** Suppose that you only care whether the first forest ranks the listings with high
# interest above the rest. The AUC measures just that: 1 for a perfect order, and 0.5 for a random
# one. Write a scoring function for it, and rank the features by it.

# %% tags=["solution"]
from sklearn.metrics import roc_auc_score


def auc(model, X, y):
    high = model.predict_proba(X)[:, list(model.classes_).index("high")]
    return roc_auc_score(y == "high", high)


for_high = il.permutation_importance(forest, X_test, y_test, scoring=auc, n_repeats=3)
for_high

# %% [markdown] tags=["solution"]
# Any function of the model, the table and the outcomes will do, as long as higher is better, though
# it gets no interval. Price still leads, and the noise stays near zero.

# %% tags=["check"]
assert for_high.table.index[0] == "price" and abs(for_high.table["mean"]["noise"]) < 0.01
assert for_high.table["ci_low"].isna().all()

# %% [markdown]
# ## Further reading
#
# Recipes: [permutation importance](gallery/permutation_importance.py),
# [a noise column](gallery/noise_column.py), [a chosen score](gallery/chosen_score.py),
# [training against held out](gallery/training_vs_held_out.py), [out of bag](gallery/out_of_bag.py),
# [drop-column](gallery/drop_column.py) and [impurity](gallery/impurity_importance.py).
#
# - Breiman (2001), "Random Forests", *Machine Learning*. Introduces the shuffle, on out-of-bag rows.
# - Strobl, Boulesteix, Zeileis and Hothorn (2007), "Bias in Random Forest Variable Importance
#   Measures", *BMC Bioinformatics*. Shows the bias of impurity importance.
# - Fisher, Rudin and Dominici (2019), "All Models are Wrong, but Many are Useful", *Journal of Machine
#   Learning Research*. Permutation importance for any model.
# - Parr, Turgutlu, Csiszar and Howard (2018), "Beware Default Random Forest Importances". The source
#   of the rent example and its column of noise. The listings are from Two Sigma and RentHop.
