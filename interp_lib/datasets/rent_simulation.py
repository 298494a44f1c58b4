"""Made-up rental listings whose truth is known, for when the real ones cannot be had."""

import numpy as np
import pandas as pd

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
