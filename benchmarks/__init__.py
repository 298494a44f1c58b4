"""interp_lib beside its peers. Run `make bench`, or `python -m benchmarks [words]`."""

import os

# Set before any library reads them.
os.environ |= {"TQDM_DISABLE": "1", "MPLBACKEND": "agg"}
