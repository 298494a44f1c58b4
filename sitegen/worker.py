"""The process that runs one page. It loads no numerical library before setting the environment."""

import os
import sys
from multiprocessing.connection import Connection
from pathlib import Path

from sitegen.processes import end_with_parent

# Pages run side by side, so each gets one thread.
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    # LightGBM starts a thread for each core all the same, and busy waiting would starve the others.
    "OMP_WAIT_POLICY": "passive",
    "OPENBLAS_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "POLARS_MAX_THREADS": "1",
    "TQDM_DISABLE": "1",
    # As a cluster closes, Dask sometimes logs a closed connection at the level of information.
    "DASK_DISTRIBUTED__LOGGING__DISTRIBUTED": "warning",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PLOTLY_RENDERER": "plotly_mimetype",
}


def serve(connection: Connection, private: Path, empty: Path) -> None:
    """Answer each cell's source with its outputs and its error, until this process is ended."""
    end_with_parent()
    os.environ.update(ENVIRONMENT)
    import numpy as np
    import pandas as pd

    from sitegen.shell import NotebookShell

    # Forks share their server's state, which would hide a page that forgot its seed.
    np.random.seed()  # noqa: NPY002
    # Its default in a notebook. Elsewhere pandas fits tables to the terminal.
    pd.options.display.max_columns = 20
    os.chdir(empty)
    sys.path.insert(0, "")
    shell = NotebookShell.instance(folder=private)
    while True:
        connection.send(shell.outputs_and_error(connection.recv()))
