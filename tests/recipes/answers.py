"""Checks of what an adapted recipe computed and showed, against the model's own calls.

Each takes `run`, which has the script's variables, `printed` and `words`, and the reader's `job`.
"""

import re
from pathlib import Path

import numpy as np
from matplotlib.image import imread
from scipy.special import logit
from sklearn.base import clone
from sklearn.metrics import get_scorer, r2_score
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score

from tests.plain import close, fitted
from tests.promises import loops
from tests.recipes.second_models import NUMBER, STATSMODELS, THREE_CLASSES, TWO_CLASSES


def check_corners(result, predict, X):
    """A partial dependence at both ends of each axis, of which the last may be "missing"."""
    ends = {name: [values[0], values[-1]] for name, values in result.grid.items()}
    corners = result.values[np.ix_(*[[0, -1]] * len(ends))]
    close(corners, loops.dependence(predict, X, ends), 1e-6)


def check_printed(run, *scores):
    shown = re.findall(r"-?\d+\.\d+", run.printed)
    np.testing.assert_allclose(np.array(shown, float), scores, atol=0.00501)


def score(model, X, y):
    """The default score, as the recipes' paragraphs describe it."""
    if hasattr(model, "predict_proba"):
        return loops.brier(y, model.predict_proba(X))
    return r2_score(y, model.predict(X))


def dependence(run, job):
    check_corners(run.result, job.predict, job.X)
    assert all(name in run.words for name in run.result.features)


def main_effects(run, job):
    assert list(run.effects) == list(getattr(run, "features", job.X))
    for effect in run.effects.values():
        check_corners(effect, job.predict, job.X)


def ale_beside_pdp(run, job):
    check_corners(run.pdp, job.predict, job.X_test)
    close(run.ale.mean_prediction, job.predict(job.X_test).mean(axis=0))


def band(run, job):
    check_corners(run.result, job.predict_one, job.X)
    [band] = [shape for shape in run.ax.collections if shape.get_gid() != "density"]
    close(band.get_paths()[0].vertices[:, 1].max(), run.high.max())
    assert run.low.shape == run.result.values.shape and (run.low < run.high).all()


def ice(run, job):
    ends = loops.curves(job.predict, job.X, "price", run.curves.grid["price"][[0, -1]])
    close(run.curves.values[:, [0, -1]], ends)


def centred_ice(run, job):
    ends = loops.curves(job.predict, job.X, "price", run.curves.grid["price"][[0, -1]])
    close(run.curves.values[:, -1], ends[:, 1] - ends[:, 0])
    assert "premium" in run.words


def cjk_labels(run, job):
    check_corners(run.result, job.predict, job.X)
    for ax, names, mean in (run.left, run.chinese, "均值"), (run.right, run.japanese, "平均"):
        assert ax.get_xlabel() == names["plan"] and names["basic"] in run.words
        assert ax.get_ylabel().endswith(mean)


def figure_for_paper(run, job):
    assert all(name in run.words for name in run.names.values())
    x, y = run.left.lines[-1].get_data()
    close(y[0], loops.dependence(job.predict, job.X, {"price": x[:1]}).flat[-1])
    for label in run.left.xaxis.label, run.left.yaxis.label, run.right.xaxis.label:
        assert label.get_fontsize() == 7 and label.get_fontfamily() == ["serif"]
    assert round(imread("example_figure.png").shape[1] / 600 * 2.54, 2) == 8
    assert b"/FontFile2" in Path("example_figure.pdf").read_bytes()  # TrueType


def log_odds(run, job):
    def margin(X):
        if hasattr(job.model, "booster_"):
            return job.model.predict(X, raw_score=True)
        if hasattr(job.model, "decision_function"):
            return job.model.decision_function(X)
        return logit(job.predict(X))

    check_corners(run.probability, job.predict, job.X)
    check_corners(run.log_odds, margin, job.X)


def missing_values(run, job):
    dependence(run, job)
    assert "missing" in run.words and "NaN" in run.printed


def plain_function(run, job):
    check_corners(run.result, job.predict_one, job.X)


def polars_table(run, job):
    dependence(run, job)
    assert run.numbers["plan"].drop_nulls().unique().sort().to_list() == [
        "basic",
        "plus",
        "premium",
    ]
    close(run.numbers["prediction"], run.result.values.ravel())


def several_models(run, job):
    ends = [line.get_ydata()[0] for line in run.ax.lines]
    low = run.ax.lines[0].get_xdata()[0]
    expected = [loops.dependence(job.predict, job.X, {"price": [low]})] * len(run.models)
    close(ends, np.ravel(expected))


def subgroups(run, job):
    premium = job.X[job.X["plan"] == "premium"]
    x, y = run.ax.lines[-1].get_data()
    close(y[0], loops.dependence(job.predict, premium, {"price": x[:1]}).flat[-1])
    assert all(plan in run.words for plan in ("basic", "plus", "premium"))


def panels(run, job):
    dependence(run, job)
    assert len(run.result.plot()) == (3 * 4 if job.outcome == THREE_CLASSES else 4)


def slices(run, job):
    check_corners(run.result, job.predict_one, loops.with_value(job.X, "plan", "premium"))
    assert len({(ax.elev, ax.azim, ax.get_zlim()) for ax in run.axes}) == 1
    low, high = run.axes[0].get_zlim()
    assert low <= run.result.values.min() <= run.result.values.max() <= high


def interactions(run, job):
    assert set(run.result.table.iloc[:, :2].to_numpy().ravel()) >= {"price", "plan"}
    assert all(name in run.printed for name in job.X)


def importance(run, job):
    close(run.result.baseline, score(job.model, job.X_test, job.y_test))
    assert {name for group in run.result.groups.values() for name in group} == set(job.X)


def held_out_importance(run, job):
    importance(run, job)
    check_printed(run, score(job.model, job.X_test, job.y_test))


def training_and_held_out(run, job):
    check_printed(run, score(job.model, job.X, job.y), score(job.model, job.X_test, job.y_test))


def chosen_score(run, job):
    scoring = "neg_mean_absolute_error" if job.outcome == NUMBER else "recall_macro"
    close(run.chosen.baseline, get_scorer(scoring)(job.model, job.X_test, job.y_test))
    close(run.default.baseline, score(job.model, job.X_test, job.y_test))


def drop_column(run, job):
    kind = KFold if job.outcome == NUMBER else StratifiedKFold
    folds = kind(5, shuffle=True, random_state=0)
    check_printed(run, cross_val_score(job.model, job.X, job.y, cv=folds, scoring=score).mean())


def out_of_bag(run, job):
    assert not job.model[-1].oob_score
    twin = clone(job.model)
    twin[-1].set_params(oob_score=True)
    forest = fitted(twin, job.X, job.y)[-1]
    if job.outcome == NUMBER:
        check_printed(run, forest.oob_score_)
    else:
        check_printed(run, loops.brier(job.y, forest.oob_decision_function_))


def impurity(run, job):
    shares = run.result.table["mean"]
    assert set(shares.index) == set(job.X) and np.isclose(shares.sum(), 1)


def noise_column(run, job):
    assert set(run.impurity.table.index) == set(run.permutation.table.index) == {*job.X, "noise"}
    close(run.permutation.baseline, score(run.model, run.X_test, run.y_test))


def correlation(run, job):
    close(run.result.table, job.X.corr(method="spearman", numeric_only=True))
    assert all(name in run.printed for name in job.X)


def feature_dependence(run, job):
    assert set(run.result.scores.index) == set(job.X)


def path_on_tree(run, job):
    outputs = job.predict(job.X)[7]
    close(run.rules.explain(run.row).table["total"].iloc[-1], np.max(outputs))


def rules_as_sql(run, job):
    assert run.scored["prediction"].tolist() == job.model.predict(job.X).tolist()
    assert f"on {len(job.X)} of {len(job.X)} rows" in run.printed


def rules_as_text(run, job):
    assert "price" in run.printed and run.rules.table["rule"].size == run.printed.count(" row")


def surrogate_tree(run, job):
    fidelity = r2_score(job.predict_one(run.X_test), run.tree.predict(run.X_test))
    assert f"R² = {fidelity:.2f}" in run.words
    assert set(run.il.tree_rules(run.tree).tree.features) <= set(job.X)


def waterfall(run, job):
    is_booster = hasattr(job.model, "booster_")
    outputs = job.model.predict(job.X, raw_score=True) if is_booster else job.predict(job.X)
    close(run.contributions.prediction, outputs)
    assert f"Row {job.X.index[7]}" in run.words


def linear_outputs(job, X):
    """The prediction, or the log-odds against the first class."""
    if job.outcome == NUMBER:
        return job.model.predict(X)
    if job is STATSMODELS:
        return np.asarray(job.model.predict(X, which="linear"))
    margins = job.model.decision_function(X)
    return margins if job.outcome == TWO_CLASSES else margins[:, 1:] - margins[:, :1]


def effect_plot(run, job):
    close(run.effects.prediction, linear_outputs(job, job.X))
    assert job.X.index[7] in run.words


def weights(run, job):
    row = job.X.head(1)
    step = linear_outputs(job, row.assign(price=row["price"] + 1)) - linear_outputs(job, row)
    table = run.summary.table
    close(table["weight"][table.index.get_level_values("term") == "price"], step.ravel())
    assert ("odds ratio" in run.words.lower()) == (job.outcome != NUMBER)


def sklearn_dependence(run, job):
    found = run.by_sklearn[0] if isinstance(run.by_sklearn, list) else run.by_sklearn
    first = [values[:1] for values in found["grid_values"]]
    grid = dict(zip(["price", "rating"], first, strict=False))
    close(found["average"].flat[0], loops.dependence(job.predict, job.X, grid).item())


def sklearn_correlation(run, job):
    [ax, _] = run.figure.axes
    assert [label.get_text() for label in ax.get_xticklabels()] == list(
        job.X.select_dtypes("number")
    )


def sklearn_bars(run, job):
    assert all(name in run.words for name in job.X)
