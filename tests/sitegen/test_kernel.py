"""A page's process: like a notebook, apart from other pages, and gone with the build."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from nbformat import reads, writes
from nbformat.v4 import new_code_cell, new_notebook

from sitegen import ROOT, BuildError, kernel, worker

CELLS = [
    "import pandas as pd\nprint('表', end='')\nprint(1)\npd.DataFrame([range(1000, 1030)] * 70)",
    "from IPython.display import display\nprint('before')\ndisplay([1])\nprint('after')\n2;",
    "import matplotlib.pyplot as plt\nplt.plot([1, 3])\nplt.show()\nplt.bar([1], [2]);",
    "import plotly.graph_objects as go\ngo.Figure(go.Scatter(y=[1, 2])).show()",
    "def double(x):\n    return 2 * x\nimport pickle\npickle.loads(pickle.dumps(double))(2)",
]
JUPYTER = """
import sys, nbclient, nbformat
notebook = nbclient.execute(nbformat.reads(sys.stdin.read(), 4), coalesce_streams=False)
print(nbformat.writes(notebook, ensure_ascii=True))
"""


@pytest.fixture(params=sorted({kernel.START_METHOD, "spawn"}))
def each_start_method(request, monkeypatch):
    monkeypatch.setattr(kernel, "START_METHOD", request.param)


def run(project, *sources):
    return kernel.run_in_kernel(project.tutorial(*(f"# %%\n{each}" for each in sources)))[0]


def shown(outputs):
    """Jupyter may send one run of text in several parts."""
    found = []
    for output in outputs:
        if output.output_type != "stream":
            found.append((output.output_type, output.data, output.metadata))
        elif found and isinstance(found[-1], str):
            found[-1] += output.text
        else:
            found.append(output.text)
    return found


@pytest.fixture(scope="module")
def in_jupyter():
    retina = '%config InlineBackend.figure_formats = ["retina"]'
    notebook = new_notebook(cells=[new_code_cell(source) for source in [retina, *CELLS]])
    text = subprocess.check_output(
        [sys.executable, "-c", JUPYTER],
        input=writes(notebook, ensure_ascii=True),
        env=os.environ | worker.ENVIRONMENT,
        text=True,
    )
    return [shown(cell.outputs) for cell in reads(text, 4).cells[1:]]


def test_the_outputs_are_those_of_a_real_jupyter_kernel(project, each_start_method, in_jupyter):
    assert [shown(outputs) for outputs in run(project, *CELLS)] == in_jupyter


def test_a_page_sees_nothing_of_the_one_before_and_draws_its_own_random_numbers(project):
    look = (
        "import os, matplotlib, numpy as np\n"
        "print('left' in globals(), matplotlib.rcParams['font.size'], os.listdir())"
    )
    change = "left = matplotlib.rcParams['font.size'] = 20\nos.mkdir('left')\nnp.random.rand()"
    first, second = (run(project, look, change) for _ in range(2))
    assert first[0][0].text == second[0][0].text == "False 10.0 []\n"
    assert first[1][0].data != second[1][0].data


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("import os\nos.write(2, b'from C')", "warned:\nfrom C"),
        ("import logging\nlogging.warning('logged')", "warned:\nWARNING:root:logged"),
        ("x = (", "failed:.*SyntaxError"),
        ("raise SystemExit(3)", "failed:.*SystemExit"),
        ("import os\nos._exit(0)", "failed:\nIts process died"),
        ("import matplotlib.pyplot as plt\nplt.title(r'$\\nosuch$');", "failed:.*nosuch"),
    ],
)
def test_each_kind_of_fault_names_its_cell(project, source, problem):
    with pytest.raises(BuildError, match=rf"(?s)\(cell 3\) {problem}"):
        run(project, "x = 1", source, "x = 2")


def test_a_cell_that_never_ends_is_stopped(project, monkeypatch):
    monkeypatch.setattr(kernel, "SECONDS_FOR_A_CELL", 0.1)
    with pytest.raises(BuildError, match=r"\(cell 2\) failed:\nIt took too long"):
        run(project, "while True: pass")


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_killed_build_leaves_no_process(project):
    started = project.root / "started"
    project.tutorial(
        "# %%\nimport pathlib, subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
        f"pathlib.Path({str(started)!r}).touch()\nchild.wait()"
    )
    script = (
        "import pathlib, sys; from sitegen import authoring\n"
        "root = pathlib.Path(sys.argv[1]); authoring.run_pages(root, ['01_one'], root / 'out')"
    )
    with psutil.Popen([sys.executable, "-c", script, project.root], cwd=ROOT) as build:
        while not started.exists():
            assert build.poll() is None
            time.sleep(0.1)
        processes = build.children(recursive=True)
        build.kill()
    assert len(processes) >= 2
    for _ in range(600):
        if all(map(has_ended, processes)):
            return
        time.sleep(0.1)
    pytest.fail(f"Still running: {processes}")
