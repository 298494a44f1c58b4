"""Example data. Each loader returns the features `X` and the target `y`."""

from interp_lib.datasets.bundled import load_bike, load_california, load_iris, load_titanic

__all__ = ["load_bike", "load_california", "load_iris", "load_titanic"]
