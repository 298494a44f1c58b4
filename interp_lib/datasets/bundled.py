"""The data sets that ship with the library."""

from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent / "data"


def load_california() -> tuple[pd.DataFrame, pd.Series]:
    """20,640 Californian census block groups of 1990, and their median house value in $100,000.

    `MedInc` is the median income in $10,000 and `HouseAge` the median age in years. `AveRooms`,
    `AveBedrms` and `AveOccup` are rooms, bedrooms and people per household.

    Pace and Barry (1997), Sparse Spatial Autoregressions; from the US census, through StatLib.

    Returns
    -------
    X, y : DataFrame, Series
        The eight features, and `MedHouseVal`.

    Examples
    --------
    >>> import interp_lib as il
    >>> X, y = il.datasets.load_california()
    >>> X.shape, y.name
    ((20640, 8), 'MedHouseVal')
    """
    X = pd.read_csv(FOLDER / "california.csv.gz", dtype=float)
    return X, X.pop("MedHouseVal")


def load_titanic() -> tuple[pd.DataFrame, pd.Series]:
    """891 passengers of the Titanic, and whether each survived (1) or not (0).

    `Age` is in years, and missing for 177. `Fare` is in pounds. `SibSp` counts siblings and
    spouses aboard, `Parch` parents and children. `Sex` and `Embarked` (missing for 2) are
    categories.

    The training file of Kaggle's Titanic competition, by way of the R package titanic (CC0).

    Returns
    -------
    X, y : DataFrame, Series
        The seven features, and `Survived`.

    Examples
    --------
    >>> import interp_lib as il
    >>> X, y = il.datasets.load_titanic()
    >>> list(X.columns)
    ['Pclass', 'Sex', 'Age', 'SibSp', 'Parch', 'Fare', 'Embarked']
    """
    X = pd.read_csv(FOLDER / "titanic.csv", dtype={"Sex": "category"})
    ports = {"C": "Cherbourg", "Q": "Queenstown", "S": "Southampton"}
    X["Embarked"] = _categories(X["Embarked"], ports)
    return X, X.pop("Survived")


def load_bike() -> tuple[pd.DataFrame, pd.Series]:
    """731 days of bike sharing in Washington, D.C. (2011 and 2012), and the rentals on each.

    `temp` is in degrees Celsius, `hum` in per cent and `windspeed` in km/h. `season`, `holiday`,
    `workingday` and `weather` are categories.

    Fanaee-T and Gama (2013), doi:10.1007/s13748-013-0040-3; UCI Machine Learning Repository,
    doi:10.24432/C5W894 (CC BY 4.0). Converted here to real units and named levels.

    Returns
    -------
    X, y : DataFrame, Series
        The features, and `cnt`, the rentals.

    Examples
    --------
    >>> import interp_lib as il
    >>> X, y = il.datasets.load_bike()
    >>> list(X["weather"].cat.categories)
    ['good', 'misty', 'rain or snow']
    """
    raw = pd.read_csv(FOLDER / "bike.csv")
    no_or_yes = {0: "no", 1: "yes"}
    columns = {
        "season": _categories(raw["season"], {1: "winter", 2: "spring", 3: "summer", 4: "fall"}),
        "holiday": _categories(raw["holiday"], no_or_yes),
        "workingday": _categories(raw["workingday"], no_or_yes),
        "weather": _categories(raw["weathersit"], {1: "good", 2: "misty", 3: "rain or snow"}),
        "temp": 47 * raw["temp"] - 8,
        "hum": 100 * raw["hum"],
        "windspeed": 67 * raw["windspeed"],
        "days_since_2011": raw["instant"] - 1,
    }
    return pd.DataFrame(columns), raw["cnt"]


def load_iris() -> tuple[pd.DataFrame, pd.Series]:
    """150 irises, measured in centimetres, and the species of each.

    Fisher (1936), from Edgar Anderson's measurements; the copy that comes with scikit-learn.

    Returns
    -------
    X, y : DataFrame, Series
        The four measurements, and the species.

    Examples
    --------
    >>> import interp_lib as il
    >>> X, y = il.datasets.load_iris()
    >>> list(X.columns)
    ['sepal length', 'sepal width', 'petal length', 'petal width']
    """
    from sklearn import datasets

    iris = datasets.load_iris()
    X = pd.DataFrame(iris.data, columns=[name.removesuffix(" (cm)") for name in iris.feature_names])
    return X, pd.Series(iris.target_names[iris.target], name="species")


def _categories(codes: pd.Series, labels: dict) -> pd.Categorical:
    return pd.Categorical(codes.map(labels), categories=list(labels.values()))
