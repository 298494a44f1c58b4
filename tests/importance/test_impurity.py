import numpy as np
import pytest
from catboost import CatBoostRegressor
from lightgbm import LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import (
    GradientBoostingRegressor,
    HistGradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    OneHotEncoder,
    PolynomialFeatures,
    PowerTransformer,
    StandardScaler,
)
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import interp_lib as il


@pytest.mark.parametrize(
    "model",
    [DecisionTreeRegressor(), RandomForestRegressor(5), GradientBoostingRegressor(n_estimators=5)],
    ids=str,
)
def test_it_is_scikit_learns_importance_by_name(data, model):
    X, y = data[0], data[1]["number"]
    result = il.impurity_importance(model.fit(X, y))
    np.testing.assert_allclose(result.table["mean"][X.columns], model.feature_importances_)
    assert (result.table["std"] > 0).all() == isinstance(model, RandomForestRegressor)
    assert il.impurity_importance(model.fit(X.to_numpy(), y)).table.index[0] == 0


def test_boosters_are_measured_by_gain_and_not_by_counting_splits(data):
    X, y = data[0], data[1]["number"]
    light = LGBMRegressor(n_estimators=5, verbose=-1, n_jobs=1).fit(X, y)
    extreme = XGBRegressor(n_estimators=5, n_jobs=1).fit(X, y)
    by_light = light.booster_.trees_to_dataframe().groupby("split_feature")["split_gain"].sum()
    by_extreme = extreme.get_booster().trees_to_dataframe().groupby("Feature")["Gain"].sum()
    for models, gains in [
        ((light, light.booster_), by_light),
        ((extreme, extreme.get_booster()), by_extreme),
    ]:
        gains = gains.reindex(X.columns, fill_value=0)
        for model in models:
            means = il.impurity_importance(model).table["mean"][X.columns]
            np.testing.assert_allclose(means, gains / gains.sum(), atol=1e-5)


def test_native_categories_keep_their_names(mixed):
    X, y = mixed[0].astype({"town": "category"}), mixed[1]
    for model in (
        HistGradientBoostingRegressor(max_iter=10),
        CatBoostRegressor(20, cat_features=["kind", "town"], verbose=0, allow_writing_files=False),
    ):
        means = il.impurity_importance(model.fit(X, y)).table["mean"]
        assert list(means.index[:2]) == ["kind", "x"] and means.sum() == pytest.approx(1)


@pytest.mark.parametrize("scaler", [StandardScaler(), PowerTransformer()], ids=str)
def test_one_hot_columns_are_added_up_under_the_users_name(mixed, scaler):
    encode = make_column_transformer((OneHotEncoder(), ["kind", "town"]), (scaler, ["x"]))
    model = make_pipeline(encode, RandomForestRegressor(3)).fit(*mixed)
    each = model[-1].feature_importances_
    expected = {"kind": each[:3].sum(), "town": each[3:5].sum(), "x": each[5], "count": 0}
    assert il.impurity_importance(model).table["mean"].to_dict() == pytest.approx(expected)


def test_a_tree_without_splits_has_no_important_feature(data):
    model = RandomForestRegressor(2).fit(data[0], np.ones(240))
    assert il.impurity_importance(model).table["mean"].tolist() == [0, 0, 0]


def test_what_has_no_answer_is_an_error(data):
    X, y = data[0], data[1]["number"]
    mixing = [
        make_pipeline(step, DecisionTreeRegressor()) for step in (PCA(), PolynomialFeatures())
    ]
    for model in (Ridge(), *mixing):
        with pytest.raises(ValueError, match="permutation_importance"):
            il.impurity_importance(model.fit(X, y))
    with pytest.raises(NotFittedError):
        il.impurity_importance(RandomForestRegressor())
