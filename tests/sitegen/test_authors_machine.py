"""The builder on a contributor's machine: other editors, other consoles, and killed builds."""

import os
import subprocess
import sys

import pytest

from sitegen import ROOT, BuildError, translations
from sitegen.authoring import check_translations
from sitegen.pages import find_sources, read_page
from sitegen.scratch import scratch_folder

FILES = [
    "tutorials/01_one.py",
    "tutorials/translations/ja/01_one.md",
    "docs/en/index.md",
    "docs/ja/index.md",
    "docs/ja/language.yml",
    "docs/ja/glossary.yml",
]


@pytest.fixture
def translated(project):
    project.tutorial()
    project.write("docs/en/index.md", "---\ndescription: D.\n---\n# Home\n")
    for source in find_sources(project.root):
        text = translations.format_pieces(translations.english_pieces(read_page(source)))
        for code in project.languages.keys() - {"en"}:
            project.write(source.translation(code), text)
    return project


@pytest.mark.parametrize("name", FILES)
def test_a_file_from_notepad_is_read_as_the_clean_one(translated, name, capsys):
    path = translated.root / name
    path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    check_translations(translated.root, [])
    assert "2 page(s) are up to date" in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["utf-16", "cp932", "gbk"])
@pytest.mark.parametrize("name", FILES)
def test_a_file_in_another_encoding_is_named(translated, name, encoding):
    path = translated.root / name
    path.write_text(path.read_text("utf-8") + "# 日本語\n", encoding, errors="replace")
    with pytest.raises(BuildError, match=f"{path.name}: save this file as UTF-8"):
        check_translations(translated.root, [])


def test_pieces_are_printed_whole_under_a_western_code_page():
    command = [sys.executable, "-m", "sitegen", "pieces", "02_linear_regression"]
    settings = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output(command, cwd=ROOT, env=settings, encoding="utf-8")
    page = read_page(find_sources(ROOT, ["02_linear_regression"])[0])
    assert not page.text.isascii()
    assert all(piece.text in printed for piece in translations.english_pieces(page))


def test_what_a_killed_build_left_goes_with_the_next_and_a_running_one_is_left_alone(tmp_path):
    killed = (
        "import os, pathlib, sys; from sitegen.scratch import scratch_folder\n"
        "with scratch_folder(pathlib.Path(sys.argv[1])) as folder:\n"
        "    (folder / 'half.html').touch(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", killed, tmp_path], cwd=ROOT, check=True)
    assert len(list(tmp_path.iterdir())) == 1
    notes = tmp_path / ".sitegen-notes"
    notes.mkdir()
    with scratch_folder(tmp_path) as running, scratch_folder(tmp_path) as other:
        assert set(tmp_path.iterdir()) == {notes, running, other}
    assert list(tmp_path.iterdir()) == [notes]
