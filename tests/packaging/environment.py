"""A reader's Python: the dependencies are there, and this checkout is not."""

import os
import shlex
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distribution, distributions
from pathlib import Path

from packaging.requirements import Requirement

FETCH = (
    "import sys; from urllib.request import ProxyHandler, build_opener; "
    "build_opener(ProxyHandler({})).open(sys.argv[1]).read()"
)


def brought_by(requirements):
    """The names in site-packages that pip would put there for these requirements."""
    names, seen = set(), set()
    waiting = [Requirement(text) for text in requirements]
    while waiting:
        wanted = waiting.pop()
        if (key := (wanted.name, *sorted(wanted.extras))) in seen:
            continue
        seen.add(key)
        # The lock file holds XGBoost's small build, under another name.
        is_small = wanted.name == "xgboost" and sys.platform != "darwin"
        found = distribution("xgboost-cpu" if is_small else wanted.name)
        names |= {file.parts[0] for file in found.files}
        for needed in map(Requirement, found.requires or []):
            extras = ["", *wanted.extras]
            if not needed.marker or any(needed.marker.evaluate({"extra": e}) for e in extras):
                waiting.append(needed)
    return names - {"..", "__pycache__"}


class Environment:
    def __init__(self, folder, requirement, *, only=None):
        """Of the dependencies there are all, or `only` the requirement's own and these others."""
        venv.create(folder, with_pip=True)
        self.folder = folder
        self.python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
        where = self.run(folder, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
        ours, theirs = Path(sysconfig.get_path("purelib")), Path(where.strip())
        # Python reads no .pth file in a folder added this way, so the editable install stays out.
        (theirs / "dependencies.pth").write_text(str(ours))
        offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
        self.run(folder, "-m", "pip", "install", *offline, requirement)
        if only is not None:
            (theirs / "dependencies.pth").unlink()
            [library] = distributions(name="interp_lib", path=[str(theirs)])
            needed = [text for text in library.requires if "extra ==" not in text]
            for name in brought_by([*needed, *only]) - {path.name for path in theirs.iterdir()}:
                (theirs / name).symlink_to(ours / name)

    def run(self, cwd, *arguments):
        # No window and no browser tab may open. plotly waits until its page is fetched.
        settings = {"MPLBACKEND": "agg", "PLOTLY_RENDERER": "browser", "PYTHONUTF8": "1"}
        settings["BROWSER"] = shlex.join([sys.executable, "-c", FETCH]) + " %s &"
        inherited = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        done = subprocess.run(
            [self.python, *arguments],
            cwd=cwd,
            env=inherited | settings,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
