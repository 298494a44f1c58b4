"""Work on a cluster, its progress bar, and stopping it."""

import os
import sys

import joblib
import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from sklearn.linear_model import Ridge

import interp_lib as il
from interp_lib.engines import predict

X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=list("abc"))
Y = X["a"] + X["b"] ** 2


def test_a_dask_cluster_gives_the_same_numbers_as_one_process(monkeypatch, tmp_path):
    monkeypatch.setattr(predict, "BATCH_ROWS", 500)
    model = Ridge().fit(X, Y)

    def traced(table, folder=tmp_path):
        (folder / str(os.getpid())).touch()
        return model.predict(table)

    def tables(n_jobs):
        return [
            il.partial_dependence(traced, X, ["a", "b"], grid=5, n_jobs=n_jobs).table,
            il.ice(model, X, "a", grid=5, n_jobs=n_jobs).table,
            il.permutation_importance(model, X, Y, n_jobs=n_jobs).table,
            il.drop_column_importance(model, X, Y, n_jobs=n_jobs).table,
        ]

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, processes=True, **options) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        on_cluster = tables(-1)
    workers = {int(path.name) for path in tmp_path.iterdir()}
    assert workers
    assert os.getpid() not in workers
    # The model's own predict can round its last bit differently on a worker.
    for ours, serial in zip(on_cluster, tables(1), strict=True):
        pd.testing.assert_frame_equal(ours, serial, rtol=0, atol=1e-13)


def test_ctrl_c_stops_the_work_at_the_next_batch(monkeypatch):
    monkeypatch.setattr(predict, "BATCH_ROWS", 100)
    calls = []

    def interrupted(table):
        calls.append(len(table))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        il.main_effects(interrupted, X)
    assert len(calls) == 1


SLOW_WORK = """
import time, numpy as np, interp_lib as il
from interp_lib import progress
progress.SECONDS_BEFORE_SHOWING = 0.1
def slow(table):
    time.sleep(0.2)
    return table[:, 0]
il.main_effects(slow, np.eye(2)); None
"""


@pytest.mark.parametrize(("disabled", "shown"), [("", True), ("1", False)])
def test_a_notebook_shows_a_bar_on_long_work_unless_it_is_turned_off(disabled, shown, monkeypatch):
    monkeypatch.setenv("TQDM_DISABLE", disabled)
    monkeypatch.setenv("PATH", os.pathsep.join([sys.exec_prefix + "/bin", os.environ["PATH"]]))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLOW_WORK)])
    outputs = nbclient.execute(notebook, kernel_name="python3").cells[0].outputs
    assert any("rows/s" in output.get("text", "") for output in outputs) == shown
