"""A reader's Python: the dependencies are there, and this checkout is not."""

import os
import subprocess
import sysconfig
import venv
from pathlib import Path


class Environment:
    def __init__(self, folder, requirement):
        venv.create(folder, with_pip=True)
        self.folder = folder
        self.python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
        packages = self.run(folder, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
        # Python reads no .pth file in a folder added this way, so the editable install stays out.
        Path(packages.strip(), "dependencies.pth").write_text(sysconfig.get_path("purelib"))
        offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
        self.run(folder, "-m", "pip", "install", *offline, requirement)

    def run(self, cwd, *arguments):
        # No window and no browser tab may open.
        settings = {"MPLBACKEND": "agg", "PLOTLY_RENDERER": "json", "PYTHONUTF8": "1"}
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
