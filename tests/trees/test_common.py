import numpy as np

from interp_lib.trees.readers.common import below_float32, float32_threshold


def thresholds():
    rng = np.random.default_rng(0)
    spread = rng.choice([-1, 1], 4000) * 10 ** rng.uniform(-48, 38, 4000)
    powers = 2.0 ** np.arange(-150, 127)
    largest = float(np.finfo(np.float32).max)
    exact = np.concatenate([spread.astype(np.float32), powers, -powers, [0.0, -0.0, largest]])
    return np.concatenate([spread, exact, np.nextafter(exact, 1), np.nextafter(exact, -1)])


def rounded(values):
    with np.errstate(over="ignore"):
        return values.astype(np.float32).astype(float)


def test_a_moved_threshold_is_the_last_float64_whose_float32_passes():
    moved = float32_threshold(thresholds())
    assert (rounded(moved) <= thresholds()).all()
    assert (rounded(np.nextafter(moved, np.inf)) > thresholds()).all()


def test_a_strict_limit_becomes_the_last_float64_whose_float32_is_below_it():
    moved = below_float32(thresholds())
    assert (rounded(moved) < thresholds()).all()
    assert (rounded(np.nextafter(moved, np.inf)) >= thresholds()).all()


def test_infinite_thresholds_stay():
    assert float32_threshold(np.array([np.inf, -np.inf])).tolist() == [np.inf, -np.inf]
