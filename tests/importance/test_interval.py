"""An importance's interval covers the sampling of rows, and its plot says what it draws."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.model_selection import GridSearchCV

import interp_lib as il
from interp_lib.importance.metrics import LOSSES, OF_LABELS, OF_PROBABILITIES
from tests import plain

SLOPES = np.array([1.0, 0.4, 0.1])


def sample(random, n_rows, offset=None):
    X = random.normal(size=(n_rows, 3))
    if offset is None:
        return X, X @ SLOPES + random.normal(size=n_rows)
    return X, (random.random(n_rows) < expit(X @ SLOPES + offset)).astype(int)


def words_on(ax):
    words = " ".join(text.get_text().replace("\n", " ") for a in np.ravel(ax) for text in a.texts)
    plt.close("all")
    return words


def assert_covers(results, truth):
    tables = [result.table.sort_index() for result in results]
    mean, low, high = (np.array([t[k] for t in tables]) for k in ("mean", "ci_low", "ci_high"))
    assert ((low <= truth) & (truth <= high)).mean(axis=0).min() > 0.88
    assert ((high - low).mean(axis=0) < 1.5 * 3.92 * mean.std(axis=0)).all()


@pytest.mark.parametrize(("n_repeats", "is_weighted"), [(1, False), (5, False), (5, True)])
def test_it_covers_the_closed_form(n_repeats, is_weighted):
    random, options = np.random.default_rng(0), {"n_repeats": n_repeats}
    model = LinearRegression().fit(np.eye(4)[:, 1:], [0, *SLOPES])
    results = (
        il.permutation_importance(
            model,
            *sample(random, 200),
            sample_weight=random.exponential(size=200) if is_weighted else None,
            random_state=seed,
            **options,
        )
        for seed in range(150)
    )
    assert_covers(results, 2 * SLOPES**2 / (1 + SLOPES @ SLOPES))


@pytest.mark.parametrize("scoring", [None, "roc_auc", "neg_log_loss"])
def test_it_covers_with_a_rare_class(scoring):
    random = np.random.default_rng(0)
    model = LogisticRegression().fit(*sample(random, 3000, -3.4))

    def measure(n_rows):
        rows = sample(random, n_rows, -3.4)
        return il.permutation_importance(model, *rows, scoring=scoring, n_repeats=3)

    assert_covers(
        (measure(800) for _ in range(150)), measure(200_000).table["mean"].sort_index().to_numpy()
    )


def test_out_of_bag_intervals_cover_the_forests_importance_on_new_rows():
    random, covered = np.random.default_rng(0), []
    for seed in range(20):
        X, y = sample(random, 300)
        forest = RandomForestRegressor(60, min_samples_leaf=10, random_state=seed).fit(X, y)
        table = il.oob_importance(forest, X, y).table.sort_index()
        new = il.permutation_importance(forest, *sample(random, 5000), n_repeats=1).table
        covered.append(new["mean"].sort_index().between(table["ci_low"], table["ci_high"]))
    assert np.mean(covered) > 0.8


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(
    "scoring",
    [*LOSSES, *OF_LABELS, *OF_PROBABILITIES],
)
def test_each_score_with_an_interval_is_scikit_learns(scoring, is_weighted):
    X, y = plain.table()
    is_number = scoring in LOSSES
    y = np.exp(y / 5) if is_number else y > 2
    model = (PoissonRegressor() if is_number else LogisticRegression(C=0.02)).fit(X, y)
    weights = np.arange(len(y)) % 4 if is_weighted else None
    result = il.permutation_importance(model, X, y, scoring=scoring, sample_weight=weights)
    plain.close(result.baseline, metrics.get_scorer(scoring)(model, X, y, sample_weight=weights))
    assert result.table.eval("ci_low <= mean <= ci_high").all()


def test_the_plot_names_the_interval_or_else_the_spread():
    X, y = plain.table()
    model = LinearRegression().fit(X, y)
    assert "95% interval" in words_on(il.permutation_importance(model, X, y).plot())
    other = il.permutation_importance(model, X, y, scoring="neg_median_absolute_error")
    assert other.table[["ci_low", "ci_high"]].isna().all(axis=None)
    assert "spread between shuffles" in words_on(other.plot())
    assert "spread between folds" in words_on(il.drop_column_importance(model, X, y).plot())


@pytest.mark.parametrize(
    "scoring",
    [None, "neg_mean_absolute_error", lambda model, X, y: -np.abs(model.predict(X) - y).mean()],
)
def test_a_model_that_is_worse_than_a_constant_says_so(scoring):
    X, y = plain.table()
    for sign in (1, -1):
        result = il.permutation_importance(
            LinearRegression().fit(X, sign * y), X, y, scoring=scoring
        )
        for words in (repr(result), result._repr_html_(), words_on(result.plot())):
            assert ("worse than guessing a constant" in words) == (sign < 0)


def test_a_classifier_is_compared_with_the_shares_of_the_classes():
    X, y = plain.table()
    result = il.permutation_importance(LogisticRegression().fit(X, y < 2), X, y > 2)
    plain.close(result.constant_score, -np.var(y > 2))
    assert "worse than guessing" in result.describe()


@pytest.mark.parametrize(("scoring", "name"), [(None, "Brier score"), ("accuracy", "accuracy")])
def test_a_search_keeps_a_scoring_that_it_was_given(scoring, name):
    X, y = plain.table()
    search = GridSearchCV(LogisticRegression(), {"tol": [1e-4]}, scoring=scoring).fit(X, y > 0)
    assert il.permutation_importance(search, X, y > 0).score == name
    assert il.drop_column_importance(search, X, y > 0, features=["c"], cv=2).score == name
