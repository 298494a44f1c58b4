# %% [markdown] group="project" order=7 description="Fit two plots side by side into one column of a journal, with its font and your units, and save them as PDF and PNG."
# # Make a figure for a paper

# %% words=["temperature (°C)", "humidity (%)", "predicted rentals"] alt="A small figure of two panels on one scale, in a serif font. Panel a shows rentals rising with temperature, and panel b shows them falling at high humidity."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor

import interp_lib as il

X, y = il.datasets.load_bike()
model = LGBMRegressor(num_leaves=8, verbose=-1).fit(X, y)
names = {"temp": "temperature (°C)", "hum": "humidity (%)", "output": "predicted rentals"}

size = (8 / 2.54, 5 / 2.54)  # 8 cm by 5 cm, in inches
# Type 42 embeds TrueType fonts, which many journals ask for.
with plt.rc_context({"font.family": "serif", "font.size": 7, "pdf.fonttype": 42}):
    figure = plt.figure(figsize=size, dpi=180, layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    il.partial_dependence(model, X, "temp").plot(left, names=names)
    il.partial_dependence(model, X, "hum").plot(right, names=names)

    left.set_title("(a)", loc="left")
    right.set_title("(b)", loc="left")
    right.set_ylabel("")
    figure.savefig("example_figure.pdf")
    figure.savefig("example_figure.png", dpi=600)
    plt.show()

# %% tags=["check"]
from pathlib import Path

assert round(plt.imread("example_figure.png").shape[1] / 600 * 2.54, 2) == 8
assert b"/Type3" not in Path("example_figure.pdf").read_bytes()
for text in left.xaxis.label, left.yaxis.label, *left.get_xticklabels():
    assert text.get_fontsize() == 7 and text.get_fontfamily() == ["serif"]

# %% [markdown]
# The figure is 8 cm wide, about one column of a journal, and its labels are 7 pt. Plots follow
# matplotlib's settings and draw on the Axes that you give them, while `names=` adds the units. In
# the caption, state the model, its held-out score and which rows you used.
#
# **Caveat.** Place the figure at its own size, or the text is no longer 7 pt. Chinese and Japanese
# get a serif font only if one is installed, such as Noto Serif CJK.
#
# **For your own model**, replace `model`, `X`, `names`, `"temp"` and `"hum"`. In `names`, `"output"`
# is what the model predicts; leave it out for a classifier. See [languages, names and
# style](../../docs/en/figures.md) for colours, and for mathematics in a label.
