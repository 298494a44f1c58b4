# %% [markdown] group="project" order=6 description="Draw any result in Chinese or Japanese, with no renamed columns, no refit and no font settings."
# # Label plots in Chinese or Japanese

# %% alt="The same partial dependence of bike rentals on the weather, drawn twice. Every label is in Chinese on the left, and in Japanese on the right."
import matplotlib.pyplot as plt
from sklearn.ensemble import HistGradientBoostingRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
model = HistGradientBoostingRegressor(max_iter=30, min_samples_leaf=5).fit(X, y)
result = il.partial_dependence(model, X, "weather")

# What to call a column and its levels.
chinese = {"weather": "天气", "good": "晴好", "misty": "薄雾", "rain or snow": "雨雪"}
japanese = {"weather": "天気", "good": "晴れ", "misty": "霧", "rain or snow": "雨・雪"}

_, (left, right) = plt.subplots(1, 2, figsize=(7, 3.4), layout="constrained")
result.plot(left, lang="zh", names=chinese)
result.plot(right, lang="ja", names=japanese)
plt.show()

# %% tags=["check"]
assert [left.get_xlabel(), right.get_xlabel()] == ["天气", "天気"]
assert [left.get_ylabel(), right.get_ylabel()] == ["预测值均值", "予測値の平均"]
assert [label.get_text() for label in left.get_xticklabels()] == ["晴好", "薄雾", "雨雪"]
assert "rain or snow" in result.table.to_string()

# %% [markdown]
# `lang=` translates the library's own words and `names=` gives yours, while the model and
# `result.table` stay as they were. Each label gets an installed font that has its characters.
# `il.options` takes the same two arguments for every plot and display, and also finds a font for
# text that you add through matplotlib; a plot's own arguments come first.
#
# **Caveat.** Servers and containers often have no Chinese or Japanese font. You then get boxes and
# one warning: run `pip install noto-cjk-sans-otc` and restart Python.
#
# **For your own model**, replace `model`, `X`, `"weather"`, `chinese` and `japanese`. Columns that
# are already named in Chinese or Japanese need no entry, and the key `"output"` names what the model
# predicts. See [languages, names and style](../../docs/en/figures.md), or [make a figure for a
# paper](figure_for_paper.py).
