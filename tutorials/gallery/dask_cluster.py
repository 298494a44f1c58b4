# %% [markdown] group="project" order=8 description="Spread the predictions of a slow model over the workers of a Dask cluster."
# # Run on a Dask cluster

# %% alt="Partial dependence of bike rentals on temperature and humidity for a nearest-neighbours model. Rentals rise with temperature and fall at high humidity."
import joblib
import matplotlib.pyplot as plt
from dask.distributed import Client, LocalCluster
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import interp_lib as il

X, y = il.datasets.load_bike()
X = X[["temp", "hum", "windspeed", "days_since_2011"]]
model = make_pipeline(StandardScaler(), KNeighborsRegressor(15)).fit(X, y)
features = ["temp", "hum"]

# Two workers inside this process stand in for your cluster.
local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
cluster = LocalCluster(n_workers=2, processes=False, **local)
with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
    effects = il.main_effects(model, X, features, engine="predict", n_jobs=-1)

effects.plot()
plt.show()

# %% tags=["check"]
import numpy as np

serial = il.main_effects(model, X, ["temp", "hum"])
for name in "temp", "hum":
    np.testing.assert_array_equal(effects[name].values, serial[name].values)

# %% [markdown]
# `n_jobs` goes through joblib, so choosing its Dask backend is all it takes: batches of rows are
# predicted on the workers, and the numbers are the same as on one core. The refits of
# `drop_column_importance` spread out in the same way.
#
# **Caveat.** The model and the rows have to travel, so a cluster pays only when predicting is slow.
# For forests and boosters, try the [tree engine](../../docs/en/speed.md) on one machine first.
#
# **For your own model**, replace `model`, `X`, `features` and `cluster`. The `with` block closes
# the cluster at its end. Every worker needs the same versions of interp_lib and of the model's
# library.
