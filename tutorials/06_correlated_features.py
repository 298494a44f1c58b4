# %% [markdown] description="Correlated features hide each other's importance. Find them with a heat map and with feature dependence, and measure them as groups." keywords="correlation, multicollinearity, collinear, Spearman, heat map, feature groups, grouped permutation importance, feature dependence, redundant features"
# # Correlated features
#
# A feature can be essential and still score an
# [importance](../docs/en/glossary.md#permutation-importance-pfi) of zero. All it takes is another
# column that carries the same information: shuffle one, and the model leans on the other. Which of
# your columns stand in for each other, and how much do they matter together? This tutorial finds
# such columns with the heat map below, and then shuffles them as one.

# %% [markdown]
# ## The data and the model
#
# We return to the New York listings of [permutation importance](05_permutation_importance.py), and
# again predict how much interest each one drew. This time we do what anyone would do to help a
# model, and derive a few columns:
#
# - `beds_baths`: bedrooms plus bathrooms.
# - `beds_per_price`: bedrooms divided by price.
# - `price_to_median_beds`: the price over the median price of flats with as many bedrooms.
#
# The medians come from the training rows alone, so that nothing leaks from the
# [held-out rows](../docs/en/glossary.md#held-out-rows). We fit one
# [random forest](../docs/en/glossary.md#random-forest) on the original columns, and one on all of
# them.

# %% names=["beds_baths", "beds_per_price", "price_to_median_beds"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_rent(offline="simulate")
is_first = ~X.duplicated()
raw_train, raw_test, y_train, y_test = train_test_split(
    X[is_first], y[is_first], train_size=15_000, test_size=5_000, random_state=0
)
medians = raw_train["price"].groupby(raw_train["bedrooms"].clip(upper=4)).median()


def derive(raw):
    return raw.assign(
        beds_baths=raw["bedrooms"] + raw["bathrooms"],
        beds_per_price=raw["bedrooms"] / raw["price"],
        price_to_median_beds=raw["price"] / raw["bedrooms"].clip(upper=4).map(medians),
    )


X_train, X_test = derive(raw_train), derive(raw_test)
settings = {"n_estimators": 80, "min_samples_leaf": 30, "random_state": 0}
plain = RandomForestClassifier(**settings).fit(raw_train, y_train)
forest = RandomForestClassifier(**settings).fit(X_train, y_train)

before = il.permutation_importance(plain, raw_test, y_test)
after = il.permutation_importance(forest, X_test, y_test)
print(f"Brier score: {-before.baseline:.3f} before, {-after.baseline:.3f} after")

# %% [markdown]
# The [Brier score](../docs/en/glossary.md#brier-score) is the squared error of the predicted
# probabilities, and by it the two forests do about equally well. That is no surprise, since the new
# columns hold nothing that the old ones did not. Yet their importances tell very different stories.

# %% alt="Importances with and without the derived columns. Price and bedrooms lead without them. With them, price shrinks to a fraction and bedrooms almost to zero."
before.compare(after, labels=["Original columns", "With derived columns"]).plot()
# %% tags=["check"]
was, now = before.table["mean"], after.table["mean"]
assert abs(before.baseline - after.baseline) < 0.02
assert list(was.index[:2]) == ["price", "bedrooms"]
assert now["price"] < 0.25 * was["price"] and now["bedrooms"] < 0.1 * was["bedrooms"]

# %% [markdown]
# Price has lost more than three quarters of its importance, and bedrooms nearly all. A reader of
# the second ranking alone would conclude that the number of bedrooms is irrelevant. In fact the
# forest now has several columns that reflect it, and spreads its splits over them. Shuffle one, and
# the others still tell the truth.
#
# ## Correlation by hand
#
# Call columns that stand in for each other **twins**. Here we made them ourselves. In a table from
# somebody else, you have to find them. The usual correlation measures how close two columns are to
# a straight line, and one absurd price can ruin it. A tree cares only about the order of a column's
# values. So we replace each value by its rank, and correlate the ranks.

# %%
a, b = X_train["bedrooms"].rank(), X_train["beds_baths"].rank()
a, b = a - a.mean(), b - b.mean()
by_hand = (a * b).sum() / np.sqrt((a**2).sum() * (b**2).sum())
print(f"{by_hand:.4f}")

# %% [markdown]
# This is Spearman's correlation. With $a_i$ and $b_i$ for the ranks of row $i$, less their means,
#
# $$
# \rho = \frac{\sum_i a_i b_i}{\sqrt{\sum_i a_i^2 \, \sum_i b_i^2}}
# $$
#
# It is 1 when one column always rises with the other, along any curve, and −1 when it always falls.
#
# ## The heat map
#
# `correlation` computes it for every pair. The plot puts related columns next to each other, so
# that families show up as blocks along the diagonal.

# %% tags=["preview"] alt="A clustered heat map of Spearman correlations between eight rent columns. Bedrooms, beds_baths and beds_per_price form one strong block, and price with price_to_median_beds another."
correlation = il.correlation(X_train)
print(f"{correlation.table.loc['bedrooms', 'beds_baths']:.4f}")
correlation.plot()
# %% tags=["check"]
rho = correlation.table
assert np.isclose(rho.loc["bedrooms", "beds_baths"], by_hand) and by_hand > 0.97
assert (
    rho.loc["bedrooms", "beds_per_price"] > 0.7 and rho.loc["price", "price_to_median_beds"] > 0.7
)
assert abs(rho.loc["bedrooms", "price_to_median_beds"]) < 0.1
assert abs(rho.loc["latitude", "longitude"]) < 0.55

# %% [markdown]
# The number is the one we got by hand. Bedrooms and `beds_baths` are almost the same column, and
# `beds_per_price` follows them. Price pairs with `price_to_median_beds`. The sign is of no
# concern: a column that always falls as another rises is just as good a substitute.
#
# ## How it misleads, when we know the truth
#
# To see the harm plainly, make a target whose formula we know. It is 1.5 times `strong`, plus
# `weak`, plus a little chance. Then give the forest three more measurements of `strong`, each with
# a little error, as if from three more sensors.

# %% names=["strong", "weak", "twin 1", "twin 2", "twin 3"] words=["strong and its twins"] alt="Two bar charts. Shuffled one at a time, weak ranks above strong and each of its three twins. Shuffled as a group, strong with its twins is more than twice as important as weak."
random = np.random.default_rng(0)
toy = pd.DataFrame(random.normal(size=(3_000, 2)), columns=["strong", "weak"])
target = 1.5 * toy["strong"] + toy["weak"] + random.normal(scale=0.3, size=len(toy))
twins = ["twin 1", "twin 2", "twin 3"]
for twin in twins:
    toy[twin] = toy["strong"] + random.normal(scale=0.05, size=len(toy))

model = RandomForestRegressor(50, max_features=2, random_state=0)
model.fit(toy[:2_000], target[:2_000])
unseen = toy[2_000:], target[2_000:]
alone = il.permutation_importance(model, *unseen)
families = {"strong and its twins": ["strong", *twins], "weak": "weak"}
grouped = il.permutation_importance(model, *unseen, features=families)

fig = plt.figure(figsize=(7.4, 2.6), layout="constrained")
left, right = fig.subplots(1, 2, sharex=True)
alone.plot(left).set_title("One at a time", loc="left")
grouped.plot(right).set_title("As a group", loc="left")
# %% tags=["check"]
assert alone.table.index[0] == "weak"
assert 2 < grouped.table["mean"].iloc[0] / grouped.table["mean"]["weak"] < 3
assert alone.table["mean"].drop("weak").sum() < 0.5 * grouped.table["mean"]["strong and its twins"]

# %% [markdown]
# One at a time, `weak` comes first, which is the wrong way round. Adding up the four small bars
# does not repair it, for their sum is less than half of what the four are worth together. The
# remedy is on the right: shuffle the twins **as a group**, so that none is left to cover for the
# others. The group is then more than twice as important as `weak`, as it should be, since
# squared error grows with the square of a weight.
#
# ## One shuffle for the whole group
#
# A group must move by the same shuffle, with each row handing all of the group's values to one
# other row. Latitude and longitude show why. They are only moderately correlated, but they are one
# fact: where the flat is.

# %% words=["One shuffle", "Two shuffles"] alt="Two density maps of the listings. Shuffled together, the coordinates keep the shape of the city. Shuffled separately, they smear into places that have no listings."
place = ["longitude", "latitude"]
first, second = random.permutation(len(X_test)), random.permutation(len(X_test))
together, apart = X_test.copy(), X_test.copy()
together[place] = X_test[place].to_numpy()[first]
apart["longitude"] = X_test["longitude"].to_numpy()[first]
apart["latitude"] = X_test["latitude"].to_numpy()[second]

city = [(-74.04, -73.86), (40.64, 40.87)]
_, axes = plt.subplots(1, 2, figsize=(6.4, 3.9), sharey=True, layout="constrained")
maps = {"One shuffle": together, "Two shuffles": apart}
look = {"cmin": 1, "cmap": "Blues", "norm": "log", "vmin": 0.3, "vmax": 100}
for ax, (title, table) in zip(axes, maps.items(), strict=True):
    ax.hist2d(table["longitude"], table["latitude"], bins=30, range=city, **look)
    ax.set(title=title, xlabel="longitude", xticks=[-74.0, -73.9])
axes[0].set_ylabel("latitude")

location = il.permutation_importance(forest, X_test, y_test, features=[place])
rise = brier_score_loss(y_test, forest.predict_proba(together)) + location.baseline
by_library = location.table["mean"].item()
print(f"Brier score up: {rise:.3f} by hand, {by_library:.3f} by the library")

# %% tags=["check"]
real, kept, smeared = (
    np.histogram2d(t["longitude"], t["latitude"], 30, city)[0] for t in (X_test, together, apart)
)
assert (real == kept).all() and smeared[real == 0].sum() > 150
assert abs(rise - location.table["mean"].item()) < 4 * location.table["std"].item()
assert location.table["mean"].item() > now[place].max()

# %% [markdown]
# With one shuffle, every flat moves to an address that exists, and the map is unchanged. With two,
# flats land where there are no listings, and we would be scoring the model on places that it knows
# nothing about. A list inside `features=` is always shuffled the first way.
#
# ## Groups from the heat map
#
# `groups` joins the columns whose correlation reaches a threshold, and returns a list that
# `features=` accepts. No threshold is right for every table, so try a few, and believe what stays.

# %% alt="Importance of groups found by correlation. Price with price_to_median_beds is by far the most important."
groups = correlation.groups(0.72)
clustered = il.permutation_importance(forest, X_test, y_test, features=groups)
clustered.plot()
# %% tags=["check"]
assert ["price", "price_to_median_beds"] in groups and [
    "bedrooms",
    "beds_baths",
    "beds_per_price",
] in groups
assert clustered.table.index[0] == "price + price_to_median_beds"
assert clustered.table["mean"].iloc[0] > 2 * clustered.table["mean"].iloc[1]
assert clustered.table["mean"]["bedrooms + beds_baths + beds_per_price"] < 0.6 * was["bedrooms"]

# %% [markdown]
# Price is back on top. But the bedroom group still falls well short of the importance that
# bedrooms had at the start. Something outside the group must be covering for it.
#
# ## What correlation cannot see
#
# Correlation looks at two columns at a time, and only for a steady rise or fall. By that measure
# `price_to_median_beds` has nothing to do with bedrooms. Yet divide the price by it, and you have
# the median price for that many bedrooms, which gives the bedrooms away.
#
# A more searching question is how well each column can be predicted from all the others.
# `feature_dependence` fits a small forest for each column, and reports its
# [R²](../docs/en/glossary.md#r2) on the [out-of-bag](../docs/en/glossary.md#out-of-bag) rows, those
# that a tree did not see. It then shuffles the other columns, to see which of them the prediction
# rests on.

# %% alt="A heat map of feature dependence. Price, the rooms and the three derived columns are predicted almost perfectly from the others. Latitude and longitude are not, and rest mostly on each other."
dependence = il.feature_dependence(X_train[:4_000])
dependence.plot()
# %% tags=["check"]
assert dependence.scores.drop(place).min() > 0.95 and dependence.scores[place].max() < 0.75
assert set(dependence.matrix.loc["bathrooms"].nlargest(2).index) == {"beds_baths", "bedrooms"}
assert rho["bathrooms"].drop("bathrooms").abs().max() < 0.72
assert dependence.matrix.loc["latitude"].idxmax() == "longitude"
assert dependence.matrix.loc["longitude"].idxmax() == "latitude"

# %% [markdown]
# Read it row by row. The first column is the score, and near 1 it means that the feature is
# redundant. The other cells show how far that score drops when one predictor is shuffled. A drop can
# exceed 1, because a misled model does worse than guessing the mean.
#
# Every column but the two coordinates can be rebuilt almost perfectly. Bathrooms fell short of
# our threshold and so stayed out of every group, but it is simply `beds_baths` minus bedrooms, and
# its row points to those two.
#
# ## Overlapping groups
#
# The best groups come from knowing how the columns were made. `beds_per_price` belongs with the
# bedrooms and with the price, and we need not choose. Each group is shuffled in its own turn, so
# groups may overlap. A mapping gives them readable labels.

# %% words=["all from price", "all from bedrooms", "all from bathrooms", "location"] alt="Importance of four named groups. Everything made from price is first, everything made from bedrooms second, location third and bathrooms last."
from_both = ["beds_per_price", "price_to_median_beds"]
by_meaning = {
    "all from price": ["price", *from_both],
    "all from bedrooms": ["bedrooms", "beds_baths", *from_both],
    "all from bathrooms": ["bathrooms", "beds_baths"],
    "location": ["latitude", "longitude"],
}
named = il.permutation_importance(forest, X_test, y_test, features=by_meaning)
named.plot()
# %% tags=["check"]
assert list(named.table.index) == [
    "all from price",
    "all from bedrooms",
    "location",
    "all from bathrooms",
]
assert named.table["mean"]["all from bedrooms"] > 0.8 * was["bedrooms"]

# %% [markdown]
# This is the story that the first forest told: price, then bedrooms. Overlapping bars count their
# shared columns twice, so compare them but do not add them.
#
# > **You may say:** "The model relies heavily on the columns made from bedrooms, though hardly at
# > all on any one copy of that count."
#
# > **You may not say:** "Bedrooms has an importance near zero, so the number of bedrooms does not
# > matter."
#
# ## When to use it
#
# Look at the heat map before you report any ranking; it costs almost nothing. Run
# `feature_dependence` when the table has derived columns or unordered categories, or when an
# importance is suspiciously low. It fits one forest for each column, so give it a few thousand rows.
# A group costs no more to shuffle than a single column.
#
# Groups do not tell you which member deserves the credit. When columns are near copies, the data
# cannot tell either. And never delete all the low scorers at once: remove one, refit, and look
# again. Correlation also troubles plots of effects, as
# [a later tutorial](10_when_pdp_misleads.py) shows. First, though, comes
# [partial dependence](07_partial_dependence.py).
#
# ## Exercises
#
# **Exercise 1.** Does
# [drop-column importance](05_permutation_importance.py#refit-without-it-drop-column), which refits
# without the column, escape the problem? Try it on the made-up data, for `strong` alone and for its
# group.

# %% tags=["solution"]
small = RandomForestRegressor(20, min_samples_leaf=3, max_features=0.5, random_state=0)
refits = il.drop_column_importance(
    small, toy, target, features=["strong", "weak", ["strong", *twins]], cv=3
)
refits

# %% [markdown] tags=["solution"]
# No. Without `strong`, the refitted forest uses the twins and loses nothing. That is the right
# answer to "can I delete this column?", and the wrong one to "does this quantity matter?".

# %% tags=["check"]
assert refits.table["mean"]["strong"] < 0.01 and refits.table["mean"].iloc[0] > 0.6

# %% [markdown]
# **Exercise 2.** Shuffling bedrooms alone makes impossible rows, in which `beds_baths` is no longer
# the sum. Avoid that by shuffling the original columns, and deriving the others afterwards.


# %% tags=["solution"] alt="Importances of the five original columns in the plain forest, and in the forest with derived columns when they are derived after the shuffle. Both rank price first and bedrooms second."
def from_raw(raw):
    return forest.predict_proba(derive(raw))


upstream = il.permutation_importance(from_raw, raw_test, y_test, n_repeats=5)
before.compare(upstream, labels=["Original columns", "Derived after shuffling"]).plot()
# %% [markdown] tags=["solution"]
# Price and bedrooms lead again, and no groups were needed. If you derive columns inside a
# [pipeline](../docs/en/glossary.md#pipeline) and explain the whole pipeline, you get this for free.

# %% tags=["check"]
assert list(upstream.table.index[:2]) == ["price", "bedrooms"]

# %% [markdown]
# ## Further reading
#
# Recipes: [the heat map](gallery/correlation_heat_map.py), [named groups](gallery/feature_groups.py),
# [groups from correlation](gallery/groups_from_correlation.py) and
# [feature dependence](gallery/feature_dependence.py).
#
# - Gregorutti, Michel and Saint-Pierre (2015), "Grouped Variable Importance with Random Forests and
#   Application to Multiple Functional Data Analysis", *Computational Statistics & Data Analysis*.
# - Hooker, Mentch and Zhou (2021), "Unrestricted Permutation Forces Extrapolation", *Statistics and
#   Computing*. Why impossible rows distort importances.
# - Parr, Turgutlu, Csiszar and Howard (2018), "Beware Default Random Forest Importances". The source
#   of the derived rent columns, and of the idea of the dependence matrix.
