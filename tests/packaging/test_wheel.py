import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.packaging.environment import Environment

ROOT = Path(__file__).resolve().parents[2]
USE = """
import interp_lib as il
for name in ["california", "titanic", "iris", "bike"]:
    X, y = getattr(il.datasets, f"load_{name}")()
    print(len(X))
print(*il.partial_dependence(lambda X: 2 * X["temp"], X, "temp", grid={"temp": [1, 3]}).values)
print(il.__file__)
"""


@pytest.fixture
def wheel(tmp_path):
    [path] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    return path


@pytest.fixture
def git_url():
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("This is not a git checkout.")
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    return f"git+{ROOT.as_uri()}@{commit}"


def test_the_wheel_holds_the_library_and_its_data_and_nothing_else(wheel):
    with ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = (path for path in (ROOT / "interp_lib").rglob("*") if path.is_file())
    expected = {p.relative_to(ROOT).as_posix() for p in files if "__pycache__" not in p.parts}
    assert packed == expected
    assert not any(Path(name).name in ("rent.csv", "cervical.csv") for name in packed)


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_the_installed_library_works_outside_the_checkout(source, request, tmp_path):
    environment = Environment(tmp_path / "environment", request.getfixturevalue(source))
    *printed, location = environment.run(tmp_path, "-c", USE).splitlines()
    assert printed[:4] == ["20640", "891", "150", "731"]
    assert [float(value) for value in printed[4].split()] == pytest.approx([2, 6])
    assert Path(location).is_relative_to(environment.folder)
