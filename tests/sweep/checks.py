"""What the sweep expects of a model, and the checks of each public function against that.

A `Case` says, for each function, which of the model's own methods it must equal and under which
label, or that it must be refused and in which words. The answers come from plain loops.
"""

import re
import warnings
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, logit
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il
from tests.promises import loops

N_ROWS = 60
CODES = [103, 117, 250, 251, 408, 777]


def table():
    """Two positive columns and one of counts, under an index that is not the rows' positions."""
    rng = np.random.default_rng(0)
    columns = {
        "a": rng.uniform(0.5, 3, N_ROWS),
        "b": rng.uniform(0.5, 3, N_ROWS),
        "c": rng.integers(1, 5, N_ROWS),
    }
    return pd.DataFrame(columns, rng.permutation(N_ROWS) * 3 + 100)


def shops():
    """A code for each row, from CODES."""
    return np.random.default_rng(1).permutation(np.resize(CODES, N_ROWS))


def outcome(kind):
    """An outcome for `table()` that depends on a (most) and on b."""
    X, rng = table(), np.random.default_rng(2)
    signal = X["a"] - 0.5 * X["b"] - 0.9 + rng.normal(0, 0.6, N_ROWS)
    other = X["b"] - 1.75 + rng.normal(0, 0.6, N_ROWS)
    third = pd.qcut(signal, 3, labels=False)
    made = {
        "number": lambda: 5 + signal,
        "count": lambda: rng.poisson(np.exp(0.6 + 0.8 * signal)),
        "wide count": lambda: rng.negative_binomial(2, 2 / (2 + np.exp(1 + 0.6 * signal))),
        "share": lambda: expit(signal),
        "0/1": lambda: (signal > 0).astype(int),
        "boolean": lambda: signal > 0,
        "no/yes": lambda: np.where(signal > 0, "yes", "no"),
        "0/1/2": lambda: third,
        "three words": lambda: np.array(["low", "mid", "high"])[third],
        "two numbers": lambda: np.column_stack([5 + signal, 5 + other]),
        "two labels": lambda: np.column_stack([signal > 0, other > 0]).astype(int),
        "three labels": lambda: np.column_stack([signal > 0, other > 0, X["c"] > 2]).astype(int),
    }[kind]()
    return (pd.Series if made.ndim == 1 else pd.DataFrame)(made, X.index)


@dataclass(frozen=True)
class Refused:
    """A TypeError or a ValueError of the library's own, whose message has both patterns."""

    cause: str
    remedy: str = ""


@dataclass(frozen=True)
class Gives:
    """The model's own method, and the true labels of what it returns."""

    method: Callable
    scale: str
    target: Any = None
    classes: tuple | None = None


@dataclass(frozen=True)
class Scores:
    name: str
    of_table: Callable
    of_labels: "Scores | None" = (
        None  # what scoring="accuracy" gives, where that is not the default
    )
    calls_model: bool = False  # so that the trees cannot serve it


@dataclass(frozen=True)
class Case:
    model: Any
    X: pd.DataFrame
    y: Any
    default: Gives | Refused
    raw: Gives | Refused
    score: Scores | Refused
    trees: Gives | None = None  # what the trees add up to, if they can be read
    linear: Gives | None = None  # what the terms add up to, if they can be read
    impurity: bool | None = None  # by default, whether the trees can be read
    has_link: bool = True  # whether the default output follows from the sum of the trees
    out_of_bag: bool = False
    has_own_score: bool = True  # False where the model's `score` fails by itself
    is_flat: bool = False  # whether the model ignores the first column
    categories: tuple = ()  # columns whose grid must be their levels
    condition: str = ""  # words that an effect's description must have
    by_name: bool = True  # whether the columns may come in any order
    tolerance: float = 1e-7
    own_warnings: set = field(default_factory=set)

    def but(self, **changes):
        return replace(self, **changes)

    @property
    def given(self):
        """The table that the library gets."""
        return self.X[self.X.columns[::-1]] if self.by_name else self.X

    def engines(self, is_raw=False):
        """The log-odds of a forest's probability are no sum of trees."""
        is_sum = self.trees and (self.trees.scale != "probability" if is_raw else self.has_link)
        return ["predict", "trees"] if is_sum else ["predict"]


NO_PROBABILITIES = Refused("no probabilities", 'response="raw"')
INFINITE_LOG_ODDS = Refused("exactly 0 or 1", 'response="probability"')
NO_MARGIN = Refused("no known margin", "Leave it out")
CALLS_MODEL = Refused("calls the model itself", "Leave engine out")
NO_TREES = Refused("tree|step|output|predict|function|constant|Boost|GBM|fit")
NO_WEIGHTS = Refused("linear_summary|weights|step|function|fit")
NO_DEFAULT_SCORE = Refused("not known to estimate y", "scoring=")


def r2(predict, y):
    return Scores("R²", lambda X: r2_score(y, predict(X)))


def accuracy(predict, y):
    """With several labels, a row is right if all of them are."""
    truth = np.asarray(y).reshape(len(y), -1)
    return Scores(
        "accuracy",
        lambda X: (np.asarray(predict(X)).reshape(truth.shape) == truth).all(1).mean(),
        calls_model=truth.shape[1] > 1,
    )


def brier(probability, predict, y, classes=None):
    """The default of a classifier with probabilities. `predict` gives its labels."""
    return Scores(
        "Brier score", lambda X: loops.brier(y, probability(X), classes), accuracy(predict, y)
    )


def own_score(model, y):
    return Scores("model score", lambda X: model.score(X, y), calls_model=True)


def then(method, convert):
    return lambda X: convert(np.asarray(method(X)))


def of_classes(method, scale, classes):
    """Of two classes the library shows the second, and otherwise all."""
    if len(classes) > 2:
        return Gives(method, scale, classes=tuple(classes))
    second = then(method, lambda answer: answer.reshape(len(answer), -1)[:, -1])
    return Gives(second, scale, target=classes[1])


def regressor(model, X, y, **facts):
    """A fitted regressor with no link."""
    gives = Gives(model.predict, "prediction", classes=(0, 1) if np.ndim(y) == 2 else None)
    return Case(model, X, y, gives, gives, r2(model.predict, y), **facts)


def classifier(model, X, y, margin="margin", **facts):
    """A fitted classifier. `margin` is the label of its decision function, if it has one."""
    classes, default, score = np.unique(y).tolist(), NO_PROBABILITIES, accuracy(model.predict, y)
    if hasattr(model, "predict_proba"):
        default = of_classes(model.predict_proba, "probability", classes)
        score = brier(model.predict_proba, model.predict, y)
    if hasattr(model, "decision_function"):
        raw = of_classes(model.decision_function, margin, classes)
    elif hasattr(model, "predict_proba"):
        raw = of_classes(then(model.predict_proba, logit), "log-odds", classes)
    else:
        default = raw = Refused("no probabilities", "function")
    return Case(model, X, y, default, raw, score, **facts)


def built_once(build):
    """Cache a builder of cases, and note the warnings that the model gives by itself.

    The checks let those pass. Any other warning is the library's doing, and fails the test.
    """

    @cache
    @wraps(build)
    def cached(*args):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            case = build(*args)
            for gives in (case.default, case.raw):
                if isinstance(gives, Gives):
                    gives.method(case.X)
        return case.but(own_warnings={(w.category, str(w.message)[:20]) for w in caught})

    return cached


@contextmanager
def without_own_warnings(case):
    with warnings.catch_warnings():
        for category, start in case.own_warnings:
            warnings.filterwarnings("ignore", re.escape(start), category)
        yield


def assert_refused(refused, call):
    with pytest.raises((TypeError, ValueError)) as caught:
        call()
    message, raised_in = str(caught.value), Path(caught.traceback[-1].path)
    assert raised_in.is_relative_to(Path(il.__file__).parent), f"{raised_in.name}: {message}"
    assert re.search(refused.cause, message), f"no cause {refused.cause!r} in: {message}"
    assert re.search(refused.remedy, message), f"no remedy {refused.remedy!r} in: {message}"


def assert_close(case, found, expected):
    assert np.shape(found) == np.shape(expected), f"{np.shape(found)} for {np.shape(expected)}"
    assert_allclose(found, expected, rtol=case.tolerance, atol=case.tolerance, equal_nan=False)


def assert_labels(result, gives):
    found, true = ((x.scale, x.target, x.classes) for x in (result, gives))
    assert found == true, f"labelled {found}, but it is {true}"


def curves(case, gives, name, values):
    """Rows x values, with a last axis for several classes or outputs."""
    found = loops.curves(gives.method, case.X, name, values).astype(float)
    return found if gives.classes else found.reshape(len(case.X), -1)


def assert_dependence(case, gives, name, **options):
    call = partial(il.partial_dependence, case.model, case.given, name, grid=3, **options)
    if isinstance(gives, Refused):
        return assert_refused(gives, call)
    engines = case.engines(is_raw="response" in options)
    results = [call(engine=engine) for engine in engines]
    if "trees" not in engines:
        assert_refused(NO_TREES, partial(call, engine="trees"))
    grid = results[0].grid[name]
    if name in case.categories:
        assert set(grid) == set(case.X[name]), f"the grid {grid} is not the levels of {name}"
    expected = curves(case, gives, name, grid).mean(axis=0)
    if name == case.X.columns[0]:
        # A flat curve would prove little, and can mean that the loop asks the model wrongly.
        assert np.ptp(expected, axis=0).any() != case.is_flat, "is_flat is wrong"
    for result in results:
        assert_labels(result, gives)
        assert_close(case, result.values, expected)
        assert case.condition in result.describe(), result.describe()
    return None


def dependence(case):
    for name in (case.X.columns[0], *case.categories):
        assert_dependence(case, case.default, name)


def raw_dependence(case):
    assert_dependence(case, case.raw, case.X.columns[0], response="raw")
    if isinstance(case.default, Gives) and isinstance(case.raw, Gives):
        is_claimed = (case.default.scale, case.raw.scale) == ("probability", "log-odds")
        if is_claimed:
            assert_close(case, expit(case.raw.method(case.X)), case.default.method(case.X))


def scorings(case):
    """Each `scoring=` to check, with what it must give."""
    return {None: case.score} | ({"accuracy": case.score.of_labels} if case.score.of_labels else {})


def importance(case):
    names = list(case.X.columns[:2])
    call = partial(il.permutation_importance, case.model, case.given, case.y, features=names)
    if isinstance(case.score, Refused):
        return assert_refused(case.score, call)
    # The first shuffle that scikit-learn draws for the seed 0.
    order = np.random.RandomState(np.random.RandomState(0).randint(2**31)).permutation(len(case.X))
    if case.has_own_score and hasattr(case.model, "score"):
        own = case.score.of_labels or case.score
        assert_close(case, own.of_table(case.X), case.model.score(case.X, case.y))
    for scoring, score in scorings(case).items():
        baseline = score.of_table(case.X)
        shuffled = [score.of_table(loops.with_rows_of(case.X, [name], order)) for name in names]
        for engine in case.engines():
            on_engine = partial(call, scoring=scoring, n_repeats=1, engine=engine)
            if engine == "trees" and score.calls_model:
                assert_refused(CALLS_MODEL, on_engine)
                continue
            result = on_engine()
            assert result.score == score.name, f"{result.score} for {score.name}"
            assert_close(case, result.baseline, baseline)
            assert_close(case, result.table["mean"][names], baseline - np.array(shuffled))
    return None


def other_effects(case):
    """ICE, main effects, ALE and interactions, on the raw scale if the default one is refused."""
    is_raw = isinstance(case.default, Refused) and case.raw != NO_MARGIN
    gives, names = case.raw if is_raw else case.default, list(case.X.columns[:2])
    name, given = names[0], (case.model, case.given)
    options = {"response": "raw"} if is_raw else {}
    calls = [
        partial(il.ice, *given, name, grid=2, **options),
        partial(il.main_effects, *given, [name], grid=2, **options),
        partial(il.ale, *given, name, bins=1, **options),
        partial(il.interaction_strength, *given, names, max_rows=4, **options),
    ]
    if isinstance(gives, Refused):
        for call in calls:
            assert_refused(gives, call)
        return
    ice, main, ale, interactions = (call() for call in calls)
    for result in (ice, main[name], ale):
        assert_labels(result, gives)
    expected = curves(case, gives, name, ice.grid[name])
    assert_close(case, ice.values, expected)
    assert_close(case, main[name].values, expected.mean(axis=0))
    if name not in case.categories:
        # Over a single bin, ALE rises as partial dependence does.
        ends = curves(case, gives, name, ale.grid[name]).mean(axis=0)
        assert_close(case, np.diff(ale.values, axis=0), np.diff(ends, axis=0))
    assert interactions.table.empty == (len(names) == 1)


def assert_adds_up(case, parts, gives):
    found, true = (parts.output.scale, parts.output.target), (gives.scale, gives.target)
    assert found == true, f"labelled {found}, but it is {true}"
    own = np.asarray(gives.method(case.X), dtype=float)
    assert_close(case, parts.bias + parts.values.sum(axis=1), own if gives.classes else own.ravel())


def trees(case):
    """Rules, contributions, impurity and out-of-bag importance."""
    model, X, refused = case.model, case.given, NO_TREES
    if case.trees:
        assert_adds_up(case, il.tree_contributions(model, X), case.trees)
        assert len(il.tree_rules(model, X).table)
    else:
        assert_refused(refused, lambda: il.tree_contributions(model, X))
        assert_refused(refused, lambda: il.tree_rules(model, X))

    if bool(case.trees) if case.impurity is None else case.impurity:
        shares = il.impurity_importance(model).table["mean"]
        assert set(shares.index) <= set(X.columns), list(shares.index)
        assert_close(case, shares.sum(), 1)
        # A column that gets no share must be one that the model does not read.
        known = (g.method for g in (case.default, case.raw) if isinstance(g, Gives))
        method = next(known, None) or model.predict
        unused = [name for name in X.columns if not shares.get(name)]
        upside_down = loops.with_rows_of(case.X, unused, np.arange(len(X))[::-1])
        is_whole = case.X.notna().all(axis=1)  # An imputer may read any column to fill a gap.
        assert_close(case, method(upside_down)[is_whole], method(case.X)[is_whole])
    else:
        assert_refused(refused, lambda: il.impurity_importance(model))

    out_of_bag = partial(il.oob_importance, model, X, case.y, n_repeats=1)
    if case.out_of_bag and case.score.of_labels:
        assert_close(case, out_of_bag().baseline, loops.brier(case.y, model.oob_decision_function_))
        assert_close(case, out_of_bag(scoring="accuracy").baseline, model.oob_score_)
    elif case.out_of_bag:
        assert_close(case, out_of_bag().baseline, model.oob_score_)
    else:
        assert_refused(refused, out_of_bag)


def linear(case):
    call = partial(il.linear_summary, case.model, case.given, case.y)
    if case.linear:
        assert_adds_up(case, call().effects(case.given), case.linear)
    else:
        assert_refused(NO_WEIGHTS, call)


def assert_refits(case, is_held=False, probability=lambda model, X: model.predict_proba(X)):
    """Drop-column importance equals two fits by hand: with a, and without it or with it held."""
    model, X, y = case.model, case.X, case.y
    train, test = np.arange(len(X))[15:], np.arange(len(X))[:15]

    def score(X, is_brier):
        fitted = clone(model).fit(X.iloc[train], y.iloc[train])
        if is_brier:
            return loops.brier(y.iloc[test], probability(fitted, X.iloc[test]), fitted.classes_)
        return fitted.score(X.iloc[test], y.iloc[test])

    without = X.assign(a=X["a"].iloc[0]) if is_held else X.drop(columns="a")
    for scoring, expected in scorings(case).items():
        with without_own_warnings(case):
            baseline, dropped = (score(each, bool(expected.of_labels)) for each in (X, without))
            result = il.drop_column_importance(
                model, case.given, y, features=["a"], scoring=scoring, cv=[(train, test)]
            )
        found = [result.baseline, result.table["mean"]["a"]]
        assert_close(case, found, [baseline, baseline - dropped])


def run(check, case):
    with without_own_warnings(case):
        check(case)


# The other effects ask the model in the same way as partial dependence, and take the longest. So a
# model gets them once, and its close variants get only these.
MAIN = (dependence, raw_dependence, importance, trees, linear)
EVERY = (*MAIN, other_effects)


def checks(*chosen):
    """Run a test once for each of these checks, by default all. It calls `check(case)`."""
    each = [pytest.param(partial(run, check), id=check.__name__) for check in chosen or EVERY]
    return pytest.mark.parametrize("check", each)


def checks_of_forms(first, second):
    """The same for two forms of a model, of which the second is a close variant."""
    each = [
        pytest.param(form, partial(run, check), id=f"{form}-{check.__name__}")
        for form, chosen in ((first, EVERY), (second, MAIN))
        for check in chosen
    ]
    return pytest.mark.parametrize(("form", "check"), each)


def behind_steps(model, X, y, is_readable=False, **facts):
    """A pipeline that ends in a small tree or in a line, which is fitted here."""
    case = regressor(model.fit(X, y), X, y, **facts)
    reader = "linear" if isinstance(model.steps[-1][1], Ridge) else "trees"
    return case.but(**{reader: case.default}) if is_readable else case


def last_step(name):
    if name == "line":
        return Ridge()
    return DecisionTreeRegressor(max_depth=3, min_samples_leaf=5, random_state=0)
