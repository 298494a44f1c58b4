import hashlib
import os
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from interp_lib.datasets import SimulatedDataWarning, load_rent, rent
from interp_lib.datasets.rent import simulate_rent

COLUMNS = ["bathrooms", "bedrooms", "price", "longitude", "latitude"]
FILE = (
    ",".join([*COLUMNS, "interest_level"]) + "\n1.0,2,900,-1.5,2.5,3\n1.5,0,700,-1,2,1\n"
).encode()
REAL = Path(os.environ.get("INTERP_LIB_DATA", ""), rent.NAME)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache, and an address on this machine at which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(rent, "URL", f"http://127.0.0.1:{closed.getsockname()[1]}/rent.csv")
        monkeypatch.setenv("INTERP_LIB_DATA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path / "cache"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file that a local server offers in place of the real one."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(rent, "URL", f"http://127.0.0.1:{server.server_port}/served.csv")
        monkeypatch.setattr(rent, "SHA256", hashlib.sha256(FILE).hexdigest())
        yield tmp_path / "served.csv"
        server.shutdown()


def test_the_file_is_downloaded_once_and_quietly(served, cache, capfd):
    served.write_bytes(FILE)
    X, y = load_rent(offline="simulate")
    assert list(X) == COLUMNS and y.tolist() == ["high", "low"]
    served.unlink()
    assert load_rent()[0].equals(X) and rent.fetch_rent() == cache / "rent.csv"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("content", [FILE[:-9], FILE.replace(b"900", b"901")], ids=["cut", "wrong"])
def test_a_damaged_download_is_refused_and_not_kept(served, cache, content):
    served.write_bytes(content)
    with pytest.raises(ConnectionError, match="does not match the known hash"):
        load_rent()
    assert not list(cache.iterdir())


def test_a_damaged_file_in_the_cache_is_replaced(served, cache):
    served.write_bytes(FILE)
    cache.mkdir()
    (cache / "rent.csv").write_bytes(FILE[:-9])
    assert len(load_rent()[0]) == 2


def test_offline_it_says_where_to_put_the_file(cache):
    with pytest.raises(ConnectionError) as raised:
        load_rent()
    assert f"Save {rent.URL} as {cache / 'rent.csv'}" in str(raised.value)


def test_a_server_that_never_answers_is_given_up_on(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(rent, "URL", f"http://127.0.0.1:{silent.getsockname()[1]}/rent.csv")
        monkeypatch.setattr(rent, "TIMEOUT_SECONDS", 0.05)
        with pytest.raises(ConnectionError, match="timed out"):
            load_rent()


def test_simulated_listings_warn_repeat_and_are_never_cached(cache):
    with pytest.warns(SimulatedDataWarning, match="simulated"):
        (X, y), (again, _) = load_rent(offline="simulate"), load_rent(offline="simulate")
    pd.testing.assert_frame_equal(X, again)
    assert list(X) == COLUMNS and list(y.value_counts().index) == ["low", "medium", "high"]
    assert X.duplicated().mean() > 0.2 and not list(cache.iterdir())


def test_simulated_interest_is_higher_in_the_cheaper_of_like_flats():
    alike = simulate_rent().query("bedrooms == 1 and bathrooms == 1 and 40.73 < latitude < 40.76")
    by_price = alike.groupby(pd.qcut(alike["price"], 4), observed=True)["interest_level"].mean()
    assert (np.diff(by_price) < 0).all()


@pytest.mark.skipif(not REAL.is_file(), reason="INTERP_LIB_DATA does not hold rent.csv")
def test_the_real_file_has_its_known_counts_and_the_simulation_has_its_dtypes(monkeypatch):
    monkeypatch.setenv("INTERP_LIB_DATA", str(REAL.parent))
    X, y = load_rent()
    assert y.value_counts().to_dict() == {"low": 34_284, "medium": 11_229, "high": 3_839}
    assert simulate_rent()[COLUMNS].dtypes.equals(X.dtypes)
