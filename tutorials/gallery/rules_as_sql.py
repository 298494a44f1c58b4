# %% [markdown] group="rows" order=2 description="Export a decision tree as one CASE expression that gives exactly the model's predictions in a database."
# # Run a tree in SQL

# %%
import sqlite3

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import interp_lib as il

X, y = il.datasets.load_titanic()
X = X[["Pclass", "Age", "Fare"]]
model = DecisionTreeClassifier(max_leaf_nodes=4, random_state=0).fit(X, y)

sql = il.tree_rules(model, X).to_sql()
print(sql)

database = sqlite3.connect(":memory:")
X.to_sql("data", database, index=False)
scored = pd.read_sql(f"SELECT {sql} AS prediction FROM data", database)
database.close()

is_equal = scored["prediction"] == model.predict(X)
print(f"Equal to the model on {is_equal.sum()} of {len(X)} rows")

# %% tags=["check"]
assert is_equal.all()
assert len(X) == 891 and X["Age"].isna().sum() == 177 and '"Age"' in sql

# %% [markdown]
# The database agrees with the model on all 891 passengers, including the 177 whose age is missing.
# The thresholds look untidy because they are exact: the model rounds each value to 32 bits before it
# compares. Keep all their digits.
#
# **Caveat.** This SQL is for SQLite, and its first lines make an absent column an error. For another
# database, pass `dialect="duckdb"`, `"postgresql"` or `"mysql"`.
#
# **For your own model**, replace `model` and `X`. It must be a single decision tree. Imputers,
# scalers and encoders in a pipeline are folded into the conditions. `to_sql(target=1)` gives the
# probability of the class labelled 1, and `to_python()` a function with no imports. See [the
# tutorial](../04_decision_trees.py#export-to-sql).
