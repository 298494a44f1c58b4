# %% [markdown] group="project" order=7 description="Combine plots in one figure of the right size, label it your way, and save it as PDF and PNG."
# # Make a figure for a paper

# %% words=["Temperature (°C)", "Predicted rentals a day"] alt="A figure of two panels in a serif font. Panel a ranks the features by permutation importance, and panel b shows rentals rising with temperature."
import matplotlib.pyplot as plt
from lightgbm import LGBMRegressor
from sklearn.model_selection import train_test_split

import interp_lib as il

X, y = il.datasets.load_bike()
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = LGBMRegressor(verbose=-1).fit(X_train, y_train)
labels = {"xlabel": "Temperature (°C)", "ylabel": "Predicted rentals a day"}
fonts = ["serif", *plt.rcParams["font.family"][1:]]  # keep any fallback fonts

# Type 42 embeds TrueType fonts, which many journals ask for.
with plt.rc_context({"font.family": fonts, "pdf.fonttype": 42}):
    figure, (left, right) = plt.subplots(1, 2, figsize=(7, 3), layout="constrained")
    il.permutation_importance(model, X_test, y_test).plot(left)
    il.partial_dependence(model, X_test, "temp").plot(right)

    left.set_title("(a) Importance", loc="left")
    right.set_title("(b) Partial dependence", loc="left")
    right.set(**labels)
    figure.savefig("example_figure.pdf")
    figure.savefig("example_figure.png", dpi=300)
    plt.show()

# %% tags=["check"]
from pathlib import Path

assert plt.imread("example_figure.png").shape[:2] == (900, 2100)
assert b"/Type3" not in Path("example_figure.pdf").read_bytes()

# %% [markdown]
# Every plot draws on the Axes that you give it, so you can arrange and relabel it with ordinary
# matplotlib. The figure is 7 inches wide, about a full page of text. In the caption, state the
# model, its held-out score and which rows you used.
#
# **Caveat.** Set `figsize` to the printed size. A large figure that is shrunk on the page has text
# too small to read.
#
# **For your own model**, replace `model`, `X_test`, `y_test`, `labels` and `"temp"`. See
# [permutation importance](../05_permutation_importance.py) for what the first panel means.
