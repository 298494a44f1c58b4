"""What a new Python process loads, and what it needs."""

import os
import subprocess
import sys

FIT = """
import sys
import interp_lib as il
from sklearn.ensemble import RandomForestRegressor
X, y = il.datasets.load_bike()
X = X[["temp", "hum"]]
model = RandomForestRegressor(5, random_state=0).fit(X, y)
"""


def run(code, **environment):
    options = {"capture_output": True, "text": True, "env": os.environ | environment}
    done = subprocess.run([sys.executable, "-W", "error", "-c", code], **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_importing_and_a_small_job_load_no_heavy_library():
    heavy = {"numba", "matplotlib", "statsmodels", "plotly", "lightgbm", "xgboost", "catboost"}
    assert run(f"{FIT}il.main_effects(model, X); print({heavy} & set(sys.modules))") == "set()"


def test_a_later_process_finds_the_kernel_on_disk(tmp_path):
    code = f"""{FIT}
from interp_lib.engines.kernels.small_trees import add_trees
from interp_lib.engines.threads import is_on_disk
print(is_on_disk(add_trees))
il.ale(model.set_params(max_depth=2).fit(X, y), X, "temp", engine="trees")
print(is_on_disk(add_trees))
"""
    assert run(code, NUMBA_CACHE_DIR=str(tmp_path)).split() == ["False", "True"]


def test_the_trees_work_where_no_folder_is_writable():
    # Permissions do not bind root, so the probe that numba makes of each folder is refused instead.
    code = f"""{FIT}
import tempfile
def refuse(*_, **__):
    raise PermissionError("read-only")
tempfile.TemporaryFile = refuse
from interp_lib.engines.kernels.boxes import add_trees
print(il.ice(model, X, "temp", engine="trees").engine, add_trees.stats.cache_path)
"""
    assert run(code) == "trees None"
