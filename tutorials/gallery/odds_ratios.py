# %% [markdown] group="rows" order=7 description="Turn the weights of a logistic regression into odds ratios with confidence intervals."
# # Plot odds ratios

# %% alt="Odds ratios for survival on the Titanic, on a logarithmic axis. Being male and travelling third class are both below 0.1, and fare sits on 1."
import matplotlib.pyplot as plt
import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import interp_lib as il

X, y = il.datasets.load_titanic()
X = X[["Sex", "Pclass", "Age", "SibSp", "Fare"]].dropna()
y = y[X.index].map({0: "died", 1: "survived"})

# No penalty is alpha=0 from scikit-learn 1.10, and C=np.inf before.
no_penalty = {"alpha": 0} if hasattr(LogisticRegression(), "alpha") else {"C": np.inf}
one_hot = (OneHotEncoder(drop="first"), ["Sex", "Pclass"])
columns = make_column_transformer(one_hot, remainder=StandardScaler())
model = make_pipeline(columns, LogisticRegression(**no_penalty)).fit(X, y)

summary = il.linear_summary(model, X, y)
summary.plot()
plt.show()

# %% tags=["check"]
table = summary.table
assert round(table.loc["Sex = male", "odds_ratio"], 2) == 0.07
assert round(table.loc["Age", "odds_ratio"], 2) == 0.96
assert table.loc["Fare", "odds_ratio_low"] < 1 < table.loc["Fare", "odds_ratio_high"]

# %% [markdown]
# With the other features held fixed, a man's odds of survival are 0.07 times a woman's, and each
# year of age multiplies the odds by 0.96. The interval for fare holds 1, so these data do not show
# whether it matters. The penalty is off because it pulls the ratios towards 1 and rules out
# textbook intervals.
#
# **Caveat.** An odds ratio multiplies the odds, not the probability. It does not mean "0.07 times as
# likely".
#
# **For your own model**, replace `model`, `X` and `y`. It must be a logistic regression, from
# scikit-learn or statsmodels, and these the rows that it was fitted on. With three or more classes,
# each is compared with the first. See [logistic
# regression](../03_logistic_regression.py#odds-ratios-and-their-intervals).
