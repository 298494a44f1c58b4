"""The numba kernels of the tree engine. Importing any of these modules imports numba."""
