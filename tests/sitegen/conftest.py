"""A small project of its own, with the real theme and languages."""

import shutil

import pytest

from sitegen import ROOT
from sitegen.languages import read_languages
from sitegen.pages import find_sources, read_page


class Project:
    def __init__(self, root):
        self.root = root
        for name in ["mkdocs.yml", "pyproject.toml", "requirements.lock", "README.md", "LICENSE"]:
            shutil.copy(ROOT / name, root)
        shutil.copytree(ROOT / "docs", root / "docs", ignore=shutil.ignore_patterns("*.md"))
        (root / "tutorials").mkdir()
        self.write("interp_lib/__init__.py", "")
        self.write("sitegen/mkdocs_hooks.py", "from sitegen.mkdocs_hooks import *")
        self.languages = read_languages(root)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")

    def edit(self, name, old, new):
        text = (self.root / name).read_text("utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def page(self, name):
        return read_page(find_sources(self.root, [name])[0])

    def tutorial(self, *cells):
        first = '# %% [markdown] description="About it."\n# # Title'
        self.write("tutorials/01_one.py", "\n\n".join([first, *cells]) + "\n")
        return self.page("01_one")


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    return lambda: Project(tmp_path_factory.mktemp("project"))


@pytest.fixture
def project(new_project):
    return new_project()
