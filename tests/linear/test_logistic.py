import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

import interp_lib as il

NO_PENALTY = {"alpha": 0} if hasattr(LogisticRegression(), "alpha") else {"C": np.inf}


def unpenalised(**options):
    return LogisticRegression(**NO_PENALTY | {"tol": 1e-10, "max_iter": 2000} | options)


def summarised(model, X, y):
    return il.linear_summary(model.fit(X, y), X, y)


def test_the_cervical_table_is_reproduced():
    path = Path(os.environ.get("INTERP_LIB_DATA", "")) / "cervical.csv"
    if not path.exists():
        pytest.skip("cervical.csv is not in the folder that INTERP_LIB_DATA names")
    X = pd.read_csv(path)
    X = X.fillna(X.mode().iloc[0])
    y = X.pop("Biopsy")
    expected = [
        [-2.9101, -0.1167, 0.2558, 0.0368, 0.8155, 0.6163],
        [0.3226, 0.2990, 0.3719, 0.0965, 0.3260, 0.3996],
        [0.0545, 0.8899, 1.2915, 1.0375, 2.2603, 1.8521],
    ]
    for model in unpenalised().fit(X, y), sm.Logit(y, sm.add_constant(X)).fit(disp=False):
        table = il.linear_summary(model, X, y).table
        np.testing.assert_allclose(table[["weight", "se", "odds_ratio"]].T, expected, 0, 5.1e-5)


@pytest.mark.parametrize("drop", [None, "first"])
def test_a_pipeline_agrees_with_statsmodels(titanic, encoded, drop, assert_same_table):
    X, y = titanic[0][["Sex", "Embarked", "Age", "Fare"]], titanic[1]
    summary = summarised(encoded(unpenalised(), drop=drop), X, y)
    results = smf.logit("y ~ Sex + Embarked + Age + Fare", X.assign(y=y)).fit(disp=False)
    assert_same_table(summary.table, results, rtol=1e-4)
    odds = summary.table[["odds_ratio_low", "odds_ratio_high"]]
    np.testing.assert_allclose(odds, np.exp(results.conf_int()), rtol=1e-4)
    assert (summary.statistic, summary.scale, summary.target) == ("z", "log-odds", 1)


@pytest.mark.parametrize("labels", [("died", "lived"), (False, True), (3, 7)])
def test_the_odds_ratio_of_a_two_by_two_table_has_its_closed_form(titanic, labels):
    X, y = (titanic[0][["Sex"]] == "male"), titanic[1]
    counts = pd.crosstab(X["Sex"], y).to_numpy()
    summary = summarised(unpenalised(), X, np.array(labels)[y])
    row = summary.table.loc["Sex"]
    ratio = counts[0, 0] * counts[1, 1] / (counts[0, 1] * counts[1, 0])
    assert row[["odds_ratio", "se"]].tolist() == pytest.approx([ratio, (1 / counts).sum() ** 0.5])
    assert ('of "lived"' if "lived" in labels else f"class {labels[1]}") in summary.describe()
    assert f"{row['odds_ratio_low']:#.4g} to {row['odds_ratio_high']:#.4g}" in repr(summary)


def test_the_default_tolerance_is_close_enough_for_errors(titanic, encoded):
    assert summarised(encoded(LogisticRegression(**NO_PENALTY)), *titanic).table["se"].notna().all()


def test_the_default_tolerance_is_close_enough_on_many_rows_too():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300_000, 4)) @ (np.eye(4) + 1)
    y = X @ rng.normal(size=4) / 3 + rng.logistic(size=len(X)) > 0
    model = LogisticRegression(**NO_PENALTY)
    assert summarised(model, X, y).table["se"].notna().all()
    assert il.linear_summary(model, X[:150_000], y[:150_000]).table["se"].isna().all()


def test_the_default_penalty_is_pointed_out(titanic, encoded):
    summary = summarised(encoded(LogisticRegression()), *titanic)
    assert summary.table["se"].isna().all() and summary.table["odds_ratio"].notna().all()
    advice = summary.table["note"].iloc[0].removeprefix("penalised: refit with ")
    assert advice in summary._repr_html_()
    assert summarised(encoded(eval(advice)), *titanic).table["se"].notna().all()


def test_several_classes_are_compared_with_the_first(titanic, encoded, assert_same_table):
    X, y = titanic[0][["Sex", "Age", "SibSp"]], titanic[0]["Pclass"]
    summary = summarised(encoded(unpenalised()), X, y)
    results = smf.mnlogit("y ~ Sex + Age + SibSp", X.assign(y=y)).fit(disp=False)
    assert summary.table.index.unique("class").tolist() == [2, 3]
    assert "against class 1" in summary.describe()
    assert_same_table(summary.table, results, rtol=1e-4)


def test_a_fit_that_stopped_early_or_saw_other_rows_gets_no_errors(titanic):
    X, y = titanic[0][["Age", "Fare", "Pclass"]], titanic[1]
    with pytest.warns(ConvergenceWarning):
        early = unpenalised(max_iter=3).fit(X, y)
    weighted = unpenalised().fit(X, y, sample_weight=1 + 2 * y)
    for model in early, weighted, unpenalised().fit(X[:400], y[:400]):
        table = il.linear_summary(model, X, y).table
        assert table["se"].isna().all() and table["weight"].notna().all()
        assert table["note"].str.startswith("not the best fit").all()
    assert "class_weight" in summarised(unpenalised(class_weight="balanced"), X, y).notes[0]


def test_complete_separation_is_named_and_gives_no_weights():
    X = pd.DataFrame({"dose": np.arange(20.0)})
    summary = summarised(unpenalised(tol=1e-4), X, X["dose"] > 8)
    assert summary.table[["weight", "se", "odds_ratio"]].isna().all(axis=None)
    assert summary.notes[0].startswith("Perfect separation") and "'dose'" in summary.notes[0]


def test_quasi_separation_costs_only_the_level_that_has_it(titanic, encoded):
    X, y = titanic[0][["Embarked", "Age"]], titanic[1].mask(titanic[0].Embarked == "Queenstown", 0)
    table = summarised(encoded(unpenalised(), drop="first"), X, y).table
    assert table.index[table["weight"].isna()].tolist() == ["Embarked = Queenstown"]
    rest = X.assign(y=y, Embarked=X["Embarked"].astype(str)).query("Embarked != 'Queenstown'")
    expected = smf.logit("y ~ Embarked + Age", rest).fit(disp=False).bse
    np.testing.assert_allclose(table["se"].dropna(), expected, rtol=1e-5)


def test_a_separated_class_is_named_among_several():
    X, y = il.datasets.load_iris()
    assert "Perfect separation" in summarised(unpenalised(tol=1e-4), X, y).notes[0]
    table = summarised(unpenalised(), X, y.replace("setosa", "z")).table
    assert table.loc["z", "weight"].isna().all()
    pair = sm.Logit(y[50:] == "virginica", sm.add_constant(X[50:])).fit(disp=False)
    np.testing.assert_allclose(table.loc["virginica", "se"], pair.bse, rtol=1e-4)


@pytest.mark.parametrize("seed", range(40))
def test_separation_is_found_exactly_when_a_linear_programme_finds_it(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=(24, 2)), np.arange(24) < 4])
    y = X[:, 0] * rng.choice([1, 4]) + rng.logistic(size=24) > 0
    signed = sm.add_constant(X) * np.where(y, 1, -1)[:, None]
    separable = linprog(-signed.sum(axis=0), -signed, np.zeros(24), bounds=(-1, 1)).fun < -1e-7
    notes = summarised(unpenalised(tol=1e-6), X, y).notes
    assert [note.partition(":")[0] for note in notes] == ["Perfect separation"] * separable


def test_a_margin_is_not_passed_off_as_log_odds(titanic, encoded):
    summary = summarised(encoded(LinearSVC()), *titanic)
    assert summary.scale == "margin" and "odds_ratio" not in summary.table
    assert summary.table["se"].isna().all()


def test_outcomes_that_are_not_the_classes_are_refused(titanic):
    X, y = titanic[0][["Age"]], titanic[1]
    with pytest.raises(ValueError, match="'no', 'yes', but the model's classes are 0, 1"):
        il.linear_summary(unpenalised().fit(X, y), X, y.map({0: "no", 1: "yes"}))
