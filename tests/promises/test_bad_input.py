"""Each kind of bad input, given to each function that takes it."""

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xgboost
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import interp_lib as il

X = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 3)), columns=["age", "size", "rent"])
Y = X["age"] + np.random.default_rng(1).normal(size=80) > 0
FOREST = RandomForestClassifier(40, max_depth=2, random_state=0).fit(X, Y)
LINEAR = LogisticRegression().fit(X, Y)

EFFECTS = {
    function.__name__: lambda model, X, y, f=function, **options: f(
        model, X, ["age", "size"] if f is il.interaction_strength else "age", **options
    )
    for function in (
        il.partial_dependence,
        il.main_effects,
        il.ice,
        il.ale,
        il.interaction_strength,
    )
}
WITH_Y = {
    "permutation_importance": il.permutation_importance,
    "oob_importance": il.oob_importance,
    "drop_column_importance": il.drop_column_importance,
    "linear_summary": il.linear_summary,
}
OF_TREES = {
    "tree_rules": lambda model, X, y: il.tree_rules(model, X),
    "tree_contributions": lambda model, X, y, **options: il.tree_contributions(model, X, **options),
}
OF_TABLES = {
    "correlation": lambda model, X, y: il.correlation(X),
    "feature_dependence": lambda model, X, y: il.feature_dependence(X),
}
CALLS = EFFECTS | WITH_Y | OF_TREES | OF_TABLES
WITH_FITTED_MODEL = [name for name in CALLS if name not in [*OF_TABLES, "drop_column_importance"]]
WITH_ANY_MODEL = [*EFFECTS, "permutation_importance"]


def call(name, *, model=None, X=X, y=Y, **options):
    default = LINEAR if name == "linear_summary" else FOREST
    return CALLS[name](default if model is None else model, X, y, **options)


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    ("table", "message"),
    [
        (X[:0], "empty"),
        (pd.concat([X, X["rent"]], axis=1), "more than one column named 'rent'"),
        (X["age"], "got Series"),
    ],
)
def test_a_table_that_is_no_table_is_refused(name, table, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(name, X=table)


@pytest.mark.parametrize("name", WITH_FITTED_MODEL)
def test_an_absent_column_is_named(name):
    with pytest.raises(ValueError, match="'rent', which X lacks"):
        call(name, X=X.drop(columns="rent"))


@pytest.mark.parametrize("name", [*EFFECTS, *WITH_Y, "tree_rules"])
def test_columns_in_another_order_give_the_same_table(name):
    turned, straight = call(name, X=X.iloc[:, ::-1]), call(name)
    pd.testing.assert_frame_equal(turned.table, straight.table)


@pytest.mark.parametrize("name", WITH_Y)
def test_y_is_lined_up_by_index_or_refused(name):
    named, y = (part.rename(index="row {}".format) for part in (X, Y))
    pd.testing.assert_frame_equal(call(name, X=named, y=y[::-1]).table, call(name).table)
    with pytest.raises(ValueError, match=r"labels or positions.*y\.loc\[X\.index\]"):
        call(name, y=Y[::-1])
    with pytest.raises(ValueError, match="each of the 80 rows"):
        call(name, y=Y[1:])
    with pytest.raises(ValueError, match="index of y"):
        call(name, y=Y.set_axis(Y.index + 1))


@pytest.mark.parametrize("name", WITH_FITTED_MODEL)
def test_an_unfitted_model_is_named(name):
    model = LogisticRegression() if name == "linear_summary" else RandomForestClassifier()
    with pytest.raises(ValueError, match="not fitted"):
        call(name, model=model)


@pytest.mark.parametrize(
    "model",
    [
        lightgbm.LGBMRegressor(),
        xgboost.XGBClassifier(),
        catboost.CatBoostRegressor(),
        sm.OLS(Y * 1.0, X),
        make_pipeline(StandardScaler(), LogisticRegression()),
        GridSearchCV(LogisticRegression(), {"tol": [0.1]}),
    ],
)
@pytest.mark.parametrize("name", WITH_ANY_MODEL)
def test_an_unfitted_model_of_any_library_is_named(name, model):
    with pytest.raises(ValueError, match="not fitted"):
        call(name, model=model)


@pytest.mark.parametrize("name", WITH_ANY_MODEL)
def test_negative_weights_are_refused(name):
    with pytest.raises(ValueError, match="must not be negative"):
        call(name, sample_weight=X["size"])


@pytest.mark.parametrize("name", [*EFFECTS, "tree_contributions"])
def test_an_unknown_class_gets_the_known_ones(name):
    with pytest.raises(ValueError, match="False, True; got 'yes'"):
        call(name, target="yes")


@pytest.mark.parametrize("name", WITH_ANY_MODEL)
def test_a_model_that_returns_nan_or_raises_is_named(name):
    with pytest.raises(ValueError, match="model returned NaN"):
        call(name, model=lambda X: X["size"].where(X["size"] > 0))
    with pytest.raises(KeyError, match="(?s)height.*The model raised this"):
        call(name, model=lambda X: X["height"])
