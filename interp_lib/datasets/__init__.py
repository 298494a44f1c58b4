"""Example data. Each loader returns the features `X` and the target `y`."""

from interp_lib.datasets.bundled import load_bike, load_california, load_iris, load_titanic
from interp_lib.datasets.rent import SimulatedDataWarning, load_rent

__all__ = [
    "SimulatedDataWarning",
    "load_bike",
    "load_california",
    "load_iris",
    "load_rent",
    "load_titanic",
]
