# %% [markdown] group="importance" order=4 description="The Brier score, recall or any scikit-learn scorer: the ranking depends on what you count as a mistake."
# # Measure importance by your own score

# %% alt="Two bar charts for a Titanic model, by the Brier score and by recall. Sex leads in both, and the order of the smaller features differs."
import matplotlib.pyplot as plt
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_titanic()
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.4, random_state=0)
model = HistGradientBoostingClassifier(max_iter=50, max_depth=3).fit(X_train, y_train)

default = il.permutation_importance(model, X_test, y_test)
chosen = il.permutation_importance(model, X_test, y_test, scoring="recall")
default.compare(chosen, labels=["Default score", "Chosen score"]).plot()
plt.show()

# %% tags=["check"]
assert list(default.table.index[:2]) == list(chosen.table.index[:2]) == ["Sex", "Pclass"]
assert list(default.table.index) != list(chosen.table.index)
assert default.table["ci_low"].notna().all() and chosen.table["ci_low"].isna().all()

# %% [markdown]
# The default, the Brier score, judges every predicted probability, while recall only counts how
# many survivors the model finds. Sex and class lead by both, but the smaller features change
# places. Recall has no 95% interval, so its whiskers are only the spread between shuffles.
#
# **Caveat.** Each score has its own unit, so compare the order of the bars across panels, not their
# length.
#
# **For your own model**, replace `model`, `X_test`, `y_test` and `"recall"`. The score is a
# scikit-learn scorer or its name, or a function `scorer(model, X, y)` for which higher is better.
# `"recall"` is for the labels 0 and 1: for others try `"recall_macro"`, and for a regressor
# `"neg_mean_absolute_error"`. See [choosing the
# score](../05_permutation_importance.py#choose-the-score).
