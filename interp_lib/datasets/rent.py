"""New York rental listings, which each user downloads, and a simulation to stand in for them."""

import os
import warnings
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import check_choice

NAME = "rent.csv"
URL = (
    "https://raw.githubusercontent.com/parrt/random-forest-importances/"
    "92ef2de1cd47ce5fd8e654a01f7876fa246b8665/notebooks/data/rent.csv"
)
SHA256 = "f2e65900c40cac7d6469e774ae0f77f01d507dbde13e2206a9d5f2d1926d0084"
TIMEOUT_SECONDS = 4
LEVELS = {1: "low", 2: "medium", 3: "high"}
DISTINCT, COPIES = 36_000, 13_000
# Longitude, latitude, spread in degrees, and share of the listings.
DISTRICTS = np.array(
    [
        (-73.985, 40.750, 0.013, 0.42),
        (-74.000, 40.722, 0.010, 0.16),
        (-73.960, 40.780, 0.012, 0.18),
        (-73.940, 40.825, 0.018, 0.08),
        (-73.955, 40.680, 0.024, 0.11),
        (-73.890, 40.745, 0.028, 0.05),
    ]
)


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

    Returns
    -------
    X, y : DataFrame, Series
        The five features, and the level of interest.

    Examples
    --------
    >>> import interp_lib as il
    >>> X, y = il.datasets.load_rent()  # doctest: +SKIP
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


def simulate_rent() -> pd.DataFrame:
    """The same listings every time, with the columns of the real file.

    A flat's fair rent follows from its rooms and its distance from the centre. Its price strays
    from that, and interest rises with the discount; the rest is chance. Some listings repeat.
    """
    random = np.random.RandomState(0)  # Its stream is the same in every NumPy release.
    bedrooms = random.choice(6, DISTINCT, p=[0.19, 0.32, 0.3, 0.145, 0.04, 0.005])
    chance_of_more = np.array([0.005, 0.015, 0.13, 0.27, 0.5, 0.7])[bedrooms]
    bathrooms = 1.0 + random.binomial(2, chance_of_more)
    district = DISTRICTS[random.choice(len(DISTRICTS), DISTINCT, p=DISTRICTS[:, 3])]
    longitude, latitude = (district[:, :2] + district[:, 2:3] * random.randn(DISTINCT, 2)).T
    distance = np.hypot(0.76 * (longitude + 73.995), latitude - 40.74)
    fair = 2800 * np.exp(0.18 * bedrooms + 0.24 * (bathrooms - 1) - 6 * distance)
    discount = 0.2 * random.randn(DISTINCT)
    appeal = 6 * discount + random.logistic(size=DISTINCT)
    columns = {
        "bathrooms": bathrooms,
        "bedrooms": bedrooms.astype(np.int64),
        "price": (fair * np.exp(-discount) / 25).round().astype(np.int64) * 25,
        "longitude": longitude.round(4),
        "latitude": latitude.round(4),
        "interest_level": 1 + np.digitize(appeal, [1.05, 3.0]),
    }
    rows = np.concatenate([np.arange(DISTINCT), random.choice(DISTINCT // 4, COPIES)])
    return pd.DataFrame(columns).take(random.permutation(rows)).reset_index(drop=True)
