"""Results pickled by release 0.1.0 (commit 485c971) open whole. Never write these files again."""

import pickle
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from interp_lib.result import Result
from tests.stored.views import views

FILES = sorted((Path(__file__).parent / "version_1").glob("*.pkl"))


def load(path):
    with path.open("rb") as file:
        return pickle.load(file)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_stored_result_gives_what_it_gave_then(path):
    result, then = load(path)
    now = views(pickle.loads(pickle.dumps(result)))
    assert now.keys() == then.keys()
    for name, expected in then.items():
        if isinstance(expected, pd.DataFrame):
            pd.testing.assert_frame_equal(now[name], expected, rtol=1e-12)
        elif isinstance(expected, str):
            # Japanese rule text has a sign where the release had an English word.
            assert now[name] == (expected.replace(" in {", " ∈ {") if name == "text" else expected)
        else:
            np.testing.assert_allclose(now[name], expected, rtol=1e-12)
    assert getattr(result, "engine_reason", None) is None
    ax = np.ravel(result.plot())[0]
    ax.figure.canvas.draw()
    assert ax.has_data()
    plt.close(ax.figure)


def test_every_public_kind_of_result_is_stored():
    def leaves(kind):
        return {leaf for child in kind.__subclasses__() for leaf in leaves(child)} or {kind}

    assert {type(load(path)[0]) for path in FILES} == leaves(Result)
