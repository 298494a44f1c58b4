# %% [markdown] group="project" order=6 description="Draw Chinese or Japanese column names and categories, with no boxes and no font settings."
# # Label plots in Chinese or Japanese

# %% alt="Two partial dependence plots of bike rentals: on the weather, labelled in Chinese, and on the wind speed, labelled in Japanese."
import matplotlib.pyplot as plt
from sklearn.ensemble import HistGradientBoostingRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
X = X.assign(weather=X["weather"].cat.rename_categories(["晴", "薄雾", "雨雪"]))
X = X.rename(columns={"weather": "天气", "windspeed": "風の強さ"})
model = HistGradientBoostingRegressor(max_iter=30, min_samples_leaf=5).fit(X, y)

y_labels = {"天气": "预测租车量", "風の強さ": "予測レンタル台数"}  # for each feature

figure = plt.figure(figsize=(7.2, 3.4), layout="constrained")
for place, (feature, y_label) in enumerate(y_labels.items(), start=1):
    ax = figure.add_subplot(1, len(y_labels), place)
    il.partial_dependence(model, X, feature).plot(ax)
    ax.set_ylabel(y_label, fontfamily=ax.xaxis.label.get_fontfamily())  # the font found
plt.show()

# %% tags=["check"]
left, right = figure.axes
assert [left.get_xlabel(), right.get_xlabel()] == ["天气", "風の強さ"]
assert [label.get_text() for label in left.get_xticklabels()] == ["晴", "薄雾", "雨雪"]

# %% [markdown]
# Names and levels come from your table, and each label is given an installed font that has its
# characters. Text that you add through matplotlib gets no such help, so the y label borrows the font
# of the x label.
#
# **Caveat.** Servers and containers often have no Chinese or Japanese font. You then get boxes and
# one warning: run `pip install noto-cjk-sans-otc` and restart Python.
#
# **For your own model**, replace `model`, `X` and `y_labels`. Write each y label in the language of
# its feature's name, whose font it borrows. Next, [make a figure for a paper](figure_for_paper.py).
