"""What the fork server does once, so that no page has to. It fits no model and draws no figure."""

import gc
import os
from importlib import import_module

from sitegen.worker import ENVIRONMENT

# Not interp_lib, which may be edited while `mkdocs serve` runs.
MODULES = """
    lightgbm matplotlib.pyplot matplotlib.backends.backend_agg mpl_toolkits.mplot3d narwhals
    pandas.io.formats.html pandas.plotting._matplotlib scipy.stats sitegen.shell sklearn.compose
    sklearn.datasets sklearn.ensemble sklearn.impute sklearn.inspection sklearn.pipeline
"""

# The libraries read it as they load.
os.environ.update(ENVIRONMENT)
for name in MODULES.split():
    import_module(name)
# numba sets itself up at its first use, which takes longer than loading the library's kernels.
import_module("numba").njit(lambda: None)()
# A page's garbage collector then skips all this, and so does not copy its memory.
gc.freeze()
