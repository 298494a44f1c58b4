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

by_brier = il.permutation_importance(model, X_test, y_test)
by_recall = il.permutation_importance(model, X_test, y_test, scoring="recall")
by_brier.compare(by_recall, labels=["Good probabilities", "Finding the survivors"]).plot()
plt.show()

# %% tags=["check"]
assert list(by_brier.table.index[:2]) == list(by_recall.table.index[:2]) == ["Sex", "Pclass"]
assert list(by_brier.table.index) != list(by_recall.table.index)
assert by_brier.table["ci_low"].notna().all() and by_recall.table["ci_low"].isna().all()

# %% [markdown]
# The default, the Brier score, judges every predicted probability, while recall only counts how
# many survivors the model finds. Sex and class lead by both, but the smaller features change
# places. Recall has no 95% interval, so its whiskers are only the spread between shuffles.
#
# **Caveat.** Each score has its own unit, so compare the order of the bars across panels, not their
# length.
#
# **For your own model**, set `scoring` to a scikit-learn scorer's name, or to a function
# `scorer(model, X, y)` for which higher is better. See [choosing the
# score](../05_permutation_importance.py#choose-the-score).
