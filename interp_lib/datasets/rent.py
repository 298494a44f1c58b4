"""New York rental listings. They may not be redistributed, so each user downloads them."""

import os
import warnings
from pathlib import Path
from typing import Literal

import pandas as pd

from interp_lib.datasets.rent_simulation import simulate_rent
from interp_lib.inputs.checks import check_choice

NAME = "rent.csv"
URL = (
    "https://raw.githubusercontent.com/parrt/random-forest-importances/"
    "92ef2de1cd47ce5fd8e654a01f7876fa246b8665/notebooks/data/rent.csv"
)
SHA256 = "f2e65900c40cac7d6469e774ae0f77f01d507dbde13e2206a9d5f2d1926d0084"
TIMEOUT_SECONDS = 4
LEVELS = {1: "low", 2: "medium", 3: "high"}


class SimulatedDataWarning(UserWarning):
    """Simulated rows stand in for a data set that could not be downloaded."""


def load_rent(*, offline: Literal["raise", "simulate"] = "raise") -> tuple[pd.DataFrame, pd.Series]:
    """49,352 New York rental listings, and the interest in each: low, medium or high.

    `price` is the monthly rent in dollars. The rows are as published: 13,228 repeat an earlier
    one, and a few prices and coordinates are plainly wrong.

    The file is downloaded once, to the folder that `INTERP_LIB_DATA` names or else to your cache.

    Two Sigma and RentHop, Kaggle competition "Two Sigma Connect: Rental Listing Inquiries" (2017);
    this subset by Terence Parr.

    Parameters
    ----------
    offline
        What to do when the file cannot be had: `"raise"` a ConnectionError, or `"simulate"`
        seeded listings with the same columns, with a `SimulatedDataWarning`. Their interest
        depends only on how cheap a flat is for its rooms and its place.

    Examples
    --------
    >>> X, y = load_rent()  # doctest: +SKIP
    >>> list(X.columns)  # doctest: +SKIP
    ['bathrooms', 'bedrooms', 'price', 'longitude', 'latitude']
    """
    check_choice("offline", offline, ("raise", "simulate"))
    try:
        X = pd.read_csv(fetch_rent())
    except ConnectionError:
        if offline == "raise":
            raise
        warnings.warn(
            "The rent data could not be downloaded, so these listings are simulated. "
            "Call load_rent() to see where to put the real file.",
            SimulatedDataWarning,
            stacklevel=2,
        )
        X = simulate_rent()
    return X, X.pop("interest_level").map(LEVELS)


def fetch_rent() -> Path:
    """The path of the real file, with its hash checked; or a ConnectionError."""
    with warnings.catch_warnings():
        # In a notebook, pooch looks for a progress widget that we do not use.
        warnings.filterwarnings("ignore", "IProgress not found")
        import pooch

    folder = Path(os.environ.get("INTERP_LIB_DATA") or pooch.os_cache("interp_lib")).expanduser()
    # Unlike pooch.retrieve, this needs no write access while the file is there.
    store = pooch.create(folder, base_url="", registry={NAME: SHA256}, urls={NAME: URL})
    logger = pooch.get_logger()
    logger.addFilter(_silence)
    try:
        return Path(store.fetch(NAME, downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)))
    except (OSError, ValueError) as error:
        raise ConnectionError(
            f"The rent data could not be downloaded, or came damaged. Save {URL} as "
            f'{folder / NAME}, or call load_rent(offline="simulate"). The cause: {error}'
        ) from error
    finally:
        logger.removeFilter(_silence)


def _silence(record: object) -> bool:
    """Keeps pooch from announcing the download on stderr, with a local path, in a notebook."""
    return False
