import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import interp_lib as il


def test_california_is_all_floats():
    X, y = il.datasets.load_california()
    assert (X.dtypes == "float64").all()
    assert (X["MedInc"][0], y[0]) == (8.3252, 4.526)


def test_titanic_has_named_levels_and_its_known_gaps():
    X, y = il.datasets.load_titanic()
    assert X.isna().sum()[lambda gaps: gaps > 0].to_dict() == {"Age": 177, "Embarked": 2}
    assert X.loc[0, ["Sex", "Embarked"]].tolist() == ["male", "Southampton"]
    assert y.sum() == 342


def test_bike_units_give_the_published_least_squares_fit():
    X, y = il.datasets.load_bike()
    design = pd.get_dummies(X, drop_first=True)
    weights = pd.Series(LinearRegression().fit(design, y).coef_, design.columns)
    published = {"temp": 110.7096, "hum": -17.3772, "season_spring": 899.3182}
    assert weights[list(published)].to_dict() == pytest.approx(published, abs=1e-4)


def test_iris_names_its_species():
    X, y = il.datasets.load_iris()
    assert set(y[X["petal length"] < 2.45]) == {"setosa"}
