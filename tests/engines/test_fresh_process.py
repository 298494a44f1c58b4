"""What a new Python process loads, and what it needs."""

import os
import subprocess
import sys

import pytest

FIT = """
import sys
import interp_lib as il
from sklearn.ensemble import RandomForestRegressor
X, y = il.datasets.load_bike()
X = X[["temp", "hum"]]
model = RandomForestRegressor(5, random_state=0).fit(X, y)
"""
# A job that "auto" gives to the trees, whatever their start costs.
LARGE_JOB = """
from interp_lib.engines import choice
choice.SECONDS_TO_LOAD = choice.SECONDS_TO_COMPILE = choice.SECONDS_TO_CHECK = 0
result = il.partial_dependence(model, X, "temp")
means = [model.predict(X.assign(temp=value)).mean() for value in result.grid["temp"]]
assert abs(result.values - means).max() < 1e-8
print(result.engine, result.engine_reason)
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
print(add_trees.is_on_disk)
il.ale(model.set_params(max_depth=2).fit(X, y), X, "temp", engine="trees")
print(add_trees.is_on_disk)
"""
    assert run(code, NUMBA_CACHE_DIR=str(tmp_path)).split() == ["False", "True"]


def test_the_trees_work_where_no_folder_is_writable():
    # Permissions do not bind root, so the probe that numba makes of each folder is refused instead.
    code = f"""{FIT}
import tempfile
def refuse(*_, **__):
    raise PermissionError("read-only")
tempfile.TemporaryFile = refuse
{LARGE_JOB}"""
    assert run(code).startswith("trees numba's cache failed")


@pytest.mark.parametrize(
    "damage",
    [
        "import sys; sys.modules['numba'] = None",
        "import os; os.environ['NUMBA_DISABLE_JIT'] = '1'",
        "import numba; numba.core.dispatcher.Dispatcher.compile = lambda *_: 1 / 0",
    ],
    ids=["missing", "switched off", "cannot compile"],
)
def test_auto_answers_without_numba_and_says_why(damage):
    assert run(f"{damage}{FIT}{LARGE_JOB}").startswith("predict The tree engine needs numba")


def test_a_damaged_cache_is_passed_over_and_then_mended(tmp_path):
    code, folder = FIT + LARGE_JOB, {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert run(code, **folder) == "trees None"
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert run(code, **folder).startswith("trees numba's cache failed")
    assert run(code, **folder) == "trees None"
