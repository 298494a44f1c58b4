"""Work on a cluster, its progress bar, and stopping it."""

import io
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import joblib
import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from sklearn.linear_model import Ridge

import interp_lib as il
from interp_lib import progress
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


class Terminal(io.StringIO):
    def isatty(self):
        return True


def closed():
    stream = io.StringIO()
    stream.close()
    return stream


@pytest.mark.parametrize("stream", [Terminal, io.StringIO, closed, lambda: None])
def test_only_a_terminal_gets_a_bar_and_no_thread_is_started(stream, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BEFORE_SHOWING", 0)
    monkeypatch.setattr(sys, "stderr", stderr := stream())
    before, during = set(threading.enumerate()), set()

    def model(table):
        during.update(threading.enumerate())
        return table["a"]

    assert il.partial_dependence(model, X, "a", grid={"a": [3.0]}).values == pytest.approx(3)
    assert during <= before
    if stream in (Terminal, io.StringIO):
        assert (" rows/s" in stderr.getvalue()) == (stream is Terminal)


# This runs each line of its input, prints "working" at the first step of the progress bar, and
# then reports. It counts the pieces of work that threads start, and the rows that `slow` is shown.
INTERRUPTED = """
import json, signal, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
import numpy as np, tqdm
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingClassifier
import interp_lib as il
from interp_lib import progress

signal.signal(signal.SIGINT, signal.default_int_handler)
X = np.random.default_rng(0).normal(size=(2_000_000, 3))
y = X[:, 0] * X[:, 1] + X[:, 2]
forest = ExtraTreesRegressor(150, random_state=0).fit(X[:500], y[:500])
booster = HistGradientBoostingClassifier(max_iter=150).fit(X[:500], y[:500] > 0)
trees = {"engine": "trees", "n_jobs": 2}

def slow(rows):
    seen["in_threads"] += threading.current_thread() is not threading.main_thread()
    seen["shown"] += len(rows)
    time.sleep(0.02)
    return rows[:, 0]

def update(bar, n=1):
    is_first = n and not seen["done"]
    seen.update(done=seen["done"] + n, total=bar.total)
    if is_first:
        print("working", flush=True)

def submit(pool, function, *arguments, submit=ThreadPoolExecutor.submit):
    def counted():
        seen["in_threads"] += 1
        return function(*arguments)
    return submit(pool, counted)

progress._is_watched = lambda: True
tqdm.tqdm.update, ThreadPoolExecutor.submit = update, submit
for job in sys.stdin:
    seen = {"ending": "finished", "done": 0, "shown": 0, "in_threads": 0}
    try:
        eval(job)
    except KeyboardInterrupt:
        seen["ending"] = "KeyboardInterrupt"
    for thread in threading.enumerate():
        if thread.name.startswith("ThreadPoolExecutor"):
            thread.join()
    print(json.dumps(seen), flush=True)
"""
# Each job, and the fewest pieces that the whole of it has for threads.
JOBS = {
    "grid": ("il.partial_dependence(forest, X, [0, 1], **trees)", 240),
    "grid behind a link": ("il.partial_dependence(booster, X, 0, **trees)", 240),
    "curves": ("il.ice(forest, X, 0, grid=5, **trees)", 240),
    "shuffles, large trees": ("il.permutation_importance(forest, X, y, n_repeats=2, **trees)", 900),
    "shuffles, small trees": (
        "il.permutation_importance(booster, X, y > 0, n_repeats=2, **trees)",
        900,
    ),
    "contributions": ("il.tree_contributions(forest, X)", 60),
    "predict, grid": ("il.partial_dependence(slow, X, 0, n_jobs=2)", 400),
    "predict, shuffles": ("il.permutation_importance(slow, X, y, scoring='r2', n_jobs=2)", 240),
}


@pytest.fixture(scope="module")
def worker():
    # Two cores, whatever the machine has, so that few pieces are under way at a time.
    settings = {"LOKY_MAX_CPU_COUNT": "2", "PYTHONPATH": str(Path(il.__file__).parents[1])}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", INTERRUPTED]
    with subprocess.Popen(command, env=os.environ | settings, **pipes) as process:
        watchdog = threading.Timer(600, process.kill)
        watchdog.start()
        yield process
        watchdog.cancel()
        process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process.")
@pytest.mark.parametrize("name", JOBS)
def test_a_real_ctrl_c_stops_threads_and_kernels_long_before_the_end(worker, name):
    job, n_pieces = JOBS[name]
    print(job, file=worker.stdin, flush=True)
    assert worker.stdout.readline() == "working\n"
    worker.send_signal(signal.SIGINT)
    seen = json.loads(worker.stdout.readline())
    assert seen["ending"] == "KeyboardInterrupt"
    assert max(seen["done"], seen["shown"]) < seen["total"] / 2
    # Nor were the other pieces queued, to be worked off before the error could get out.
    assert seen["in_threads"] < n_pieces / 2
    assert seen["in_threads"] or joblib.cpu_count() == 1
