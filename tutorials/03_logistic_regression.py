# %% [markdown] description="Read a logistic regression through odds ratios and their intervals, and turn off the penalty that scikit-learn applies by default." keywords="odds ratio, log-odds, logit, regularisation, perfect separation"
# # Logistic regression
#
# How much worse were a man's chances on the Titanic than those of a woman of the same age and class?
# A logistic regression answers with one number for each feature, the **odds ratio**. It is easy to
# compute and easy to misread. Here you will learn what it says, how certain it is, and why
# scikit-learn's default settings give you a different one.

# %% [markdown]
# ## The data and the model
#
# We use the 714 [Titanic passengers](../docs/en/datasets.md) whose age is known, and five features:
# sex, ticket class, age, the number of siblings and spouses aboard (`SibSp`), and the fare in
# pounds. Sex and class are categories, with women and first class as their
# [references](02_linear_regression.py#the-reference-level-matters).
#
# One setting is unusual: we turn off the [penalty](../docs/en/glossary.md#penalty), which would
# shrink the model's [weights](../docs/en/glossary.md#weight). scikit-learn spells that `C=np.inf`
# up to version 1.9, and `alpha=0` from 1.10. You will see below why it matters.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import interp_lib as il

X, survived = il.datasets.load_titanic()
X = X[["Sex", "Pclass", "Age", "SibSp", "Fare"]].dropna()
y = survived[X.index].map({0: "died", 1: "survived"})

no_penalty = {"alpha": 0} if hasattr(LogisticRegression(), "alpha") else {"C": np.inf}


def logistic(categories, **settings):
    one_hot = OneHotEncoder(drop="first")
    columns = make_column_transformer((one_hot, categories), remainder=StandardScaler())
    classifier = LogisticRegression(tol=1e-8, max_iter=1000, **settings)
    return make_pipeline(columns, classifier)


model = logistic(["Sex", "Pclass"], **no_penalty).fit(X, y)
folds = StratifiedKFold(5, shuffle=True, random_state=0)
accuracy = cross_val_score(model, X, y, cv=folds).mean()
print(f"Accuracy on held-out passengers: {accuracy:.2f}")

# %% tags=["check"]
assert len(X) == 714 and round((y == "died").mean(), 2) == 0.59
assert round(accuracy, 2) == 0.80

# %% [markdown]
# In [cross-validation](../docs/en/glossary.md#cross-validation), the model is right for 80% of the
# passengers that it has not seen. Guessing that everyone died would be right for 59%.
#
# ## Odds by hand
#
# A probability compares the survivors with everyone. The **odds** compare them with those who died.
# A probability of 0.75 is odds of 3, or three survivors for each death; a probability of 0.5 is odds
# of 1. Count them for each sex, and divide one by the other.

# %% words=["Women", "Men", "Died", "Survived", "Probability", "Odds"]
counts = pd.crosstab(X["Sex"], y)
odds = counts["survived"] / counts["died"]
ratio = odds["male"] / odds["female"]

se = np.sqrt((1 / counts).to_numpy().sum())  # of the logarithm of the ratio
low, high = ratio * np.exp([-1.96 * se, 1.96 * se])

print(f"Odds ratio {ratio:.3f}, 95% interval {low:.3f} to {high:.3f}")
by_sex = counts.set_axis(["Died", "Survived"], axis=1)
by_sex["Probability"] = counts["survived"] / counts.sum(axis=1)
by_sex["Odds"] = odds
by_sex.set_axis(["Women", "Men"]).round(2)

# %% [markdown]
# Among women, 3.08 survived for each who died; among men, 0.26. A man's odds were 0.084 times a
# woman's. The [95% interval](../docs/en/glossary.md#confidence-interval) shows how far chance could
# have moved that ratio.
#
# Why use odds at all? A probability must stay between 0 and 1, and a weighted sum will not. The
# logarithm of the odds can be any number, so logistic regression makes *that* the sum:
#
# $$
# \log \frac{p}{1 - p} = \beta_0 + \beta_1 x_1 + \dots + \beta_k x_k
# $$
#
# One more unit of $x_1$ adds $\beta_1$ to the **log-odds**, and so multiplies the odds by
# $e^{\beta_1}$. That factor is the odds ratio. With sex as its only feature, the model should find
# the `ratio` that we counted, and [`linear_summary`](../docs/en/api.md#linear_summary) shows that it
# does, interval and all.

# %%
sex_only = logistic(["Sex"], **no_penalty).fit(X[["Sex"]], y)
simple = il.linear_summary(sex_only, X, y)
simple

# %% tags=["check"]
ODDS = ["odds_ratio", "odds_ratio_low", "odds_ratio_high"]
found = simple.table.loc["Sex = male", ODDS].to_numpy(float)
np.testing.assert_allclose(found, [ratio, low, high], rtol=1e-4)
assert counts.index.tolist() == ["female", "male"]
assert counts.columns.tolist() == ["died", "survived"]
assert odds.round(2).tolist() == [3.08, 0.26] and round(ratio, 3) == 0.084

# %% [markdown]
# The row of the [intercept](../docs/en/glossary.md#intercept), $\beta_0$, is not a ratio. It gives
# the odds of the reference group, the women. The statistic z is a weight divided by its
# [standard error](../docs/en/glossary.md#standard-error), like the t of a linear regression. A
# small [p-value](../docs/en/glossary.md#p-value) says that chance alone would rarely give a ratio
# so far from 1.
#
# ## Odds ratios and their intervals
#
# Counting stops working when there are several features, since few passengers share an exact age
# and fare. The model carries on. Although the [pipeline](../docs/en/glossary.md#pipeline) scales
# the numbers, the table gives them per year and per pound.

# %%
summary = il.linear_summary(model, X, y)
summary

# %% tags=["preview"] alt="Odds ratios with 95% intervals on a logarithmic axis. Being male and travelling third class are both below 0.1. Second class, siblings and age are also below 1, and fare sits on 1."
summary.plot()

# %% tags=["check"]
table = summary.table
np.testing.assert_allclose(table[ODDS].loc["Sex = male"], [0.073, 0.048, 0.11], rtol=0.02)
assert table.loc[["Pclass = 2", "Pclass = 3"], "odds_ratio"].round(2).tolist() == [0.27, 0.08]
assert round(table.loc["Age", "odds_ratio"], 3) == 0.957 and table.loc["SibSp", "odds_ratio"] < 1
assert round(table.loc["Age", "odds_ratio"] ** 10, 2) == 0.64
assert table.loc["Fare", "odds_ratio_low"] < 1 < table.loc["Fare", "odds_ratio_high"]
assert (table.loc["Fare", ODDS[1:]].astype(float) ** 100).round(1).tolist() == [0.7, 1.9]

# %% [markdown]
# A ratio of 1 means no change. The axis is logarithmic, so halving the odds and doubling them are
# equally far from that line. Second class multiplies the odds by 0.27 compared with first, and third
# class by 0.08.
#
# > **You may say:** with class, age, `SibSp` and fare held fixed, the model gives a man 0.073 times
# > the odds of survival of a woman (95% interval 0.048 to 0.11).
# >
# > **You may not say:** a man was 0.073 times as likely to survive.
#
# Mind the units. Age looks harmless at 0.957, but that is for a single year. Ratios multiply, so ten
# years give $0.957^{10} \approx 0.64$: a third off the odds.
#
# The interval for fare holds 1, so it is drawn in grey. Once class is known, these data do not show
# that the fare matters. Nor do they show that it does not: for £100 more, the interval runs from 0.7
# to 1.9.
#
# ## Odds are not probabilities
#
# The odds ratio is the same for every passenger. What it does to a probability depends on where that
# probability starts. Take each woman aboard, and ask the model about a man who is otherwise the same.

# %% alt="Predicted survival as a man against predicted survival as a woman. The points follow a curve that sags far below the diagonal, and lies above the straight line that multiplying the probability would give."
women = X[X["Sex"] == "female"]
as_woman = model.predict_proba(women)[:, 1]
as_man = model.predict_proba(women.assign(Sex="male"))[:, 1]
factor = summary.table.loc["Sex = male", "odds_ratio"]

_, ax = plt.subplots(figsize=(5.6, 4), layout="constrained")
ax.plot([0, 1], [0, 1], ":", color="grey", label="no difference")
times = f"× {factor:.3f}"
ax.scatter(as_woman, as_man, s=14, color="#0072b2", label=f"odds {times} (the model)")
ax.plot([0, 1], [0, factor], color="#d55e00", label=f"probability {times} (a mistake)")
ax.set_xlabel("Probability of survival as a woman")
ax.set_ylabel("Probability of survival as a man")
ax.spines[["top", "right"]].set_visible(False)
ax.legend(frameon=False)

# %% tags=["check"]
np.testing.assert_allclose(as_man / (1 - as_man), factor * as_woman / (1 - as_woman))
for before, after in {0.95: 0.58, 0.5: 0.07}.items():
    assert round(1 / (1 + (1 - before) / (factor * before)), 2) == after

# %% [markdown]
# A woman's 0.95 becomes a man's 0.58, while 0.50 becomes 0.07. The first is not even halved, and the
# second falls to a seventh, by one and the same odds ratio. Only when both probabilities are small
# does the odds ratio come close to their ratio. If your readers think in probabilities, show them a
# few typical cases, or the [partial dependence](07_partial_dependence.py).
#
# For one passenger, the terms add up on the log-odds scale, and only the total is turned into a
# probability. Here is the first in the table, a man of 22 in third class.

# %% alt="A waterfall from the intercept, 4.17, to log-odds of −2.32. Being male takes away 2.62, third class 2.53, age 0.97 and one sibling or spouse 0.39."
explanation = summary.explain(X.iloc[0])
explanation.plot()

# %% tags=["check"]
assert round(explanation.intercept, 2) == 4.17 and round(explanation.prediction, 2) == -2.32
assert explanation.table["effect"].nsmallest(4).round(2).to_dict() == {
    "Sex": -2.62,
    "Pclass": -2.53,
    "Age": -0.97,
    "SibSp": -0.39,
}
assert round(explanation.probability, 2) == 0.09
assert np.isclose(explanation.probability, model.predict_proba(X.head(1))[0, 1])

# %% [markdown]
# The intercept stands for a newborn girl in first class, with no siblings and a free ticket. From
# there, sex and class do most to bring this passenger's total down to −2.32, a probability of 0.09.
#
# ## The penalty that is on by default
#
# A plain `LogisticRegression()` is not the textbook model. It adds a penalty that pulls the weights
# towards 0, and so the odds ratios towards 1. That often helps prediction, but it changes the
# numbers that you report.

# %%
penalised = il.linear_summary(logistic(["Sex", "Pclass"]).fit(X, y), X, y)
penalised

# %% tags=["check"]
assert round(penalised.table.loc["Pclass = 2", "odds_ratio"], 2) == 0.36
assert penalised.table["se"].isna().all()

# %% [markdown]
# Second class has moved from 0.27 to 0.36. The intervals are gone, because the textbook formula does
# not hold for shrunken weights, and the table says how to refit.
#
# It can be far worse. The penalty acts on the size of a weight, and that depends on the feature's
# unit. In this invented trial, each milligram of a drug exactly doubles the odds of recovery. We
# record the dose once in milligrams and once in grams, without scaling.

# %% words=["milligrams", "grams", "default", "no penalty", "dose in {unit}"]
rng = np.random.default_rng(0)
milligrams = rng.uniform(0, 6, 2000)
true_odds = 2 ** (milligrams - 3)
recovered = rng.random(2000) < true_odds / (1 + true_odds)

per_milligram = pd.DataFrame(dtype=float)
for unit, size in {"milligrams": 1, "grams": 1000}.items():
    dose = pd.DataFrame({"dose": milligrams / size})
    for name, settings in {"default": {}, "no penalty": no_penalty}.items():
        fit = LogisticRegression(tol=1e-10, **settings).fit(dose, recovered)
        weight = il.linear_summary(fit, dose, recovered).table.loc["dose", "weight"]
        per_milligram.loc[f"dose in {unit}", name] = np.exp(weight / size)
per_milligram.round(2)

# %% tags=["check"]
assert round(per_milligram.loc["dose in grams", "default"], 2) == 1.00
assert (abs(per_milligram["no penalty"] - 2) < 0.1).all()
assert np.ptp(per_milligram["no penalty"]) < 1e-3

# %% [markdown]
# Each cell is the odds ratio for one milligram, and should be near 2. In grams the weight would have
# to be huge, the penalty forbids it, and the default model reports a drug that does nothing. To
# estimate odds ratios, turn the penalty off. To predict, keep it and scale the features.
#
# ## When no weight is large enough
#
# Without a penalty, a weight can run off to infinity. Treat `SibSp` as a category, and you meet a level in
# which everyone died: the five passengers with five siblings or spouses aboard. Their odds are 0,
# whose logarithm is minus infinity. This is called **perfect separation**.

# %%
by_level = logistic(["Sex", "Pclass", "SibSp"], **no_penalty).fit(X, y)
separated = il.linear_summary(by_level, X, y)
separated

# %% tags=["check"]
assert y[X["SibSp"] == 5].tolist() == ["died"] * 5
assert separated.table.index[separated.table["se"].isna()].tolist() == ["SibSp = 5"]

# %% [markdown]
# The fit stops at some large negative weight, which says only when it gave up. The table names the
# term and leaves it blank; the others are still valid. Merge the rare level with its neighbour. If
# a whole column separates the classes, suspect that it was recorded after the outcome.
#
# ## When to use it
#
# Use a logistic regression when the outcome is a class and you need effects with intervals, or a
# fast baseline that gives probabilities. With more than two classes, `linear_summary` compares each
# class with the first.
#
# It has the limits of [linear regression](02_linear_regression.py#how-it-misleads): each number
# acts as a straight line on the log-odds, and features do not
# [interact](../docs/en/glossary.md#interaction) unless you say so. An odds ratio also depends on
# which other features are in the model, so do not compare it between models that hold different
# ones. None of it is proof of a cause.
#
# ## Exercises
#
# **Exercise 1.** "A woman had so many times the odds of a man" is easier to say. Find that ratio and
# its interval without refitting.

# %% tags=["solution"]
inverse = 1 / summary.table.filter(like="odds_ratio").loc["Sex = male"]
middle, upper, lower = inverse
print(f"{middle:.1f} times, 95% interval {lower:.1f} to {upper:.1f}")

# %% [markdown] tags=["solution"]
# Swapping the reference changes the sign of the weight, which inverts the ratio: 13.7. The two ends
# of the interval swap places.

# %% tags=["check"]
assert round(inverse["odds_ratio"], 1) == 13.7

# %% [markdown]
# **Exercise 2.** Our model gives sex the same odds ratio in every class. Test that assumption with an
# interaction, using a statsmodels formula.

# %% tags=["solution"] alt="Odds ratios with an interaction of sex and class. Being male is at 0.024. The term for a man in third class is at 8.9, and its whole interval lies above 1."
import statsmodels.formula.api as smf

formula = "survived ~ Sex * C(Pclass) + Age + SibSp + Fare"
fit = smf.logit(formula, X.assign(survived=survived)).fit(disp=False)
crossed = il.linear_summary(fit, X)
crossed.plot()

# %% [markdown] tags=["solution"]
# It fails. The ratio for men, 0.024, is now that within first class. In third class it is 8.9 times
# that, or 0.22, and the interval of that factor lies well above 1. Being a woman helped much less in
# third class.

# %% tags=["check"]
first, third = crossed.table.loc["Sex[T.male]"], crossed.table.loc["Sex[T.male]:C(Pclass)[T.3]"]
assert round(first["odds_ratio"], 3) == 0.024 and round(third["odds_ratio"], 1) == 8.9
assert round(first["odds_ratio"] * third["odds_ratio"], 2) == 0.22 and third["odds_ratio_low"] > 2

# %% [markdown]
# ## Further reading
#
# - Recipes: [odds ratios](gallery/odds_ratios.py) and
#   [log-odds against probability](gallery/log_odds.py).
# - Tutorials: [linear regression](02_linear_regression.py) introduces weights and standard errors.
#   Next, [decision trees](04_decision_trees.py) find interactions by themselves.
# - Cox (1958), "The regression analysis of binary sequences", *Journal of the Royal Statistical
#   Society, Series B*.
# - Albert and Anderson (1984), "On the existence of maximum likelihood estimates in logistic
#   regression models", *Biometrika*.
