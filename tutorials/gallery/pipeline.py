# %% [markdown] group="project" order=2 description="Pass the whole pipeline, and read the result in the columns and units that you started with."
# # Explain a pipeline

# %% alt="Partial dependence of survival on sex, age and port, each under its original name and in its original units. Survival is higher for women, and falls with age."
import matplotlib.pyplot as plt
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import interp_lib as il

X, y = il.datasets.load_titanic()
y = y.map({0: "died", 1: "survived"})
numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
categories = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder())
columns = make_column_transformer(
    (numbers, ["Age", "SibSp", "Fare"]),
    (categories, ["Sex", "Embarked"]),
    (OneHotEncoder(), ["Pclass"]),
)
model = make_pipeline(columns, LogisticRegression()).fit(X, y)

features = ["Sex", "Age", "Embarked"]
effects = il.main_effects(model, X, features)  # X before any preprocessing
effects.plot()
plt.show()

# %% tags=["check"]
import numpy as np

assert effects["Sex"].values[0] > effects["Sex"].values[1] + 0.4
assert (np.diff(effects["Age"].values[:-1]) < 0).all()
at_median = model.predict_proba(X.assign(Age=X["Age"].median()))[:, 1].mean()
assert np.isclose(effects["Age"].values[-1], at_median)

# %% [markdown]
# Values are changed before they enter the pipeline, so age is in years and the three ports share one
# panel. The "missing" point shows what the imputer does: an unknown age is treated as the median.
# A fitted `GridSearchCV` can be passed in the same way.
#
# **Caveat.** Do not explain the last step on the transformed table. Changing one of the one-hot
# columns alone makes passengers who boarded at two ports, or at none.
#
# **For your own model**, replace `model`, `X` and `features`. See [partial
# dependence](../07_partial_dependence.py).
