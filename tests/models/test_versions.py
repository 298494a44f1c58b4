import tomllib
from importlib import import_module
from pathlib import Path

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xgboost
from packaging.requirements import Requirement
from packaging.version import Version
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import interp_lib as il
from tests.promises.zoo import QUIET_CATBOOST, SMALL_LIGHTGBM

X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["a", "b"])
Y = X @ [1.0, 2.0]
FITS = {
    "catboost": lambda: catboost.CatBoostRegressor(2, **QUIET_CATBOOST).fit(X, Y),
    "lightgbm": lambda: lightgbm.LGBMRegressor(n_estimators=2, **SMALL_LIGHTGBM).fit(X, Y),
    "statsmodels": lambda: sm.OLS(Y, X).fit(),
    "xgboost": lambda: xgboost.XGBRegressor(n_estimators=2).fit(X, Y),
}


def declared_floor(library):
    """The major and minor number that pyproject.toml asks for, the same on every platform."""
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    wanted = map(Requirement, project["dependency-groups"]["models"])
    own = [each for each in wanted if each.name.removesuffix("-cpu") == library]
    [floor] = {Version(bound.version).release[:2] for each in own for bound in each.specifier}
    return floor


def oldest_read(library):
    return import_module(f"interp_lib.models.{library}").OLDEST


@pytest.mark.parametrize("library", FITS)
def test_the_oldest_release_that_is_read_is_the_floor_that_is_tested(library):
    assert oldest_read(library) == declared_floor(library)


@pytest.mark.parametrize("library", FITS)
def test_an_older_release_is_refused_by_name(library, monkeypatch):
    model, (major, minor) = FITS[library](), oldest_read(library)
    old = f"{major}.{minor - 1}.9" if minor else f"{major - 1}.9.9"
    monkeypatch.setattr(f"{library}.__version__", old)
    refusal = f"{library} {old} is too old.*Install {library}>={major}.{minor}"
    for call in (
        lambda: il.partial_dependence(model, X, "a"),
        lambda: il.permutation_importance(model, X, Y),
        lambda: (il.linear_summary if library == "statsmodels" else il.tree_rules)(model, X),
    ):
        with pytest.raises(ValueError, match=refusal):
            call()


def test_an_older_release_is_refused_inside_a_pipeline(monkeypatch):
    model = make_pipeline(StandardScaler(), xgboost.XGBRegressor(n_estimators=2)).fit(X, Y)
    monkeypatch.setattr("xgboost.__version__", "2.1.4")
    with pytest.raises(ValueError, match="xgboost 2.1.4 is too old"):
        il.partial_dependence(model, X, "a")


@pytest.mark.parametrize("library", FITS)
@pytest.mark.parametrize("form", ["{}.{}.0", "{}.{}.0rc1", "{}.100.0.dev0", "100.0.0"])
def test_the_floor_and_any_later_release_are_read(library, form, monkeypatch):
    model = FITS[library]()
    expected = il.partial_dependence(model, X, "a").values
    monkeypatch.setattr(f"{library}.__version__", form.format(*oldest_read(library)))
    np.testing.assert_array_equal(il.partial_dependence(model, X, "a").values, expected)
