# %% [markdown] group="project" order=6 description="Draw Chinese or Japanese column names and categories, with no boxes and no font settings."
# # Label plots in Chinese or Japanese

# %% alt="Two partial dependence plots of bike rentals on the weather, the left labelled in Chinese and the right in Japanese."
import matplotlib.pyplot as plt
from sklearn.ensemble import HistGradientBoostingRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
languages = [
    ("天气", ["晴", "薄雾", "雨雪"], "预测租车量"),
    ("天気", ["晴れ", "もや", "雨または雪"], "予測レンタル台数"),
]

_, axes = plt.subplots(1, 2, figsize=(7.2, 3.4), layout="constrained")
for ax, (name, levels, quantity) in zip(axes, languages, strict=True):
    table = X.rename(columns={"weather": name})
    table[name] = table[name].cat.rename_categories(levels)
    model = HistGradientBoostingRegressor(max_iter=30, min_samples_leaf=5).fit(table, y)

    il.partial_dependence(model, table, name).plot(ax)
    ax.set_ylabel(quantity, fontfamily=ax.xaxis.label.get_fontfamily())  # reuse the font found
plt.show()

# %% tags=["check"]
assert [ax.get_xlabel() for ax in axes] == ["天气", "天気"]
assert [label.get_text() for label in axes[1].get_xticklabels()] == languages[1][1]

# %% [markdown]
# Names and levels come from your table, and each label is given an installed font that has its
# characters. Text that you add through matplotlib gets no such help, so the y label borrows the font
# of the x label.
#
# **Caveat.** Servers and containers often have no Chinese or Japanese font. You then get boxes and
# one warning: run `pip install noto-cjk-sans-otc` and restart Python.
#
# **For your own model**, keep the call that plots, with your own `model`, `table` and `name`. Next,
# [make a figure for a paper](figure_for_paper.py).
