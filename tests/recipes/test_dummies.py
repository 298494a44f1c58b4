"""The recipe for dummies, with a reader's own model and table in its named lines."""

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from xgboost import XGBClassifier

import interp_lib as il
from tests.recipes.editing import replaced, run, script_of

MODELS = [
    HistGradientBoostingClassifier(max_iter=20),
    RandomForestClassifier(10, max_depth=5, random_state=0),
    LGBMClassifier(n_estimators=20, verbose=-1),
    XGBClassifier(n_estimators=20),
]
OPTIONS = [
    {},
    {"drop_first": True},
    {"dummy_na": True, "dtype": float},
    {"columns": ["Embarked", "Pclass", "Sex"], "drop_first": True},
]


def passengers():
    """Text columns, with gaps in a category and in a number."""
    X, y = il.datasets.load_titanic()
    return X.astype({"Sex": object, "Embarked": object}), y


def follow_recipe(model, X, options, target=""):
    encoded = dict.fromkeys(options.get("columns", ["Sex", "Embarked"]), "category")
    script = replaced(script_of("dummies"), r"(?s)^rng = .*?^model = .*?$", "")
    script = replaced(script, r'\{"plan": "category"\}', repr(encoded))
    script = replaced(script, r"(?<=kw_args=)\{.*\}", "options")
    script = replaced(script, r'"plan_plus"\)', f'"Embarked_Queenstown"{target})')
    script = replaced(script, r'"plan"\)', f'"Embarked"{target})')
    return run(script, model=model, X=X, options=options)


def by_hand(model, X, options, place):
    """Set the port in every row, encode beside the real rows, and ask the model itself."""
    for port in ["Cherbourg", "Queenstown", "Southampton", np.nan]:
        changed = X.assign(Embarked=pd.Series(port, X.index, dtype=object))
        dummies = pd.get_dummies(pd.concat([changed, X]), **options)[: len(X)]
        yield model.predict_proba(dummies)[:, place].mean()


def heights(ax):
    return np.concatenate([line.get_ydata() for line in ax.lines if line.get_marker() != "None"])


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_the_right_panel_is_the_classifiers_answer_for_possible_rows(model, options):
    X, y = passengers()
    model.fit(pd.get_dummies(X, **options), y)
    names = follow_recipe(model, X, options)
    assert names["whole"][-1] is model
    wanted = list(by_hand(model, X, options, 1))
    np.testing.assert_allclose(heights(names["right"]), wanted, atol=1e-6)


def test_one_of_three_classes_is_chosen_with_target():
    X, _ = passengers()
    y = X.pop("Pclass").map({1: "first", 2: "second", 3: "third"})
    model = HistGradientBoostingClassifier(max_iter=20).fit(pd.get_dummies(X), y)
    names = follow_recipe(model, X, {}, target=', target="third"')
    np.testing.assert_allclose(heights(names["right"]), list(by_hand(model, X, {}, 2)))


def test_the_whole_model_has_the_importance_of_the_group():
    X, y = passengers()
    dummies = pd.get_dummies(X, drop_first=True)
    model = HistGradientBoostingClassifier(max_iter=20).fit(dummies, y)
    names = follow_recipe(model, X, {"drop_first": True})
    group = {"Embarked": ["Embarked_Queenstown", "Embarked_Southampton"]}
    grouped = il.permutation_importance(model, dummies, y, features=group)
    whole = il.permutation_importance(names["whole"], names["X"], y, features=["Embarked"])
    assert grouped.table["mean"].item() > 0
    np.testing.assert_allclose(whole.repeats, grouped.repeats)
