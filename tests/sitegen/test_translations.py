import pytest

from sitegen import BuildError, translations
from sitegen.languages import read_languages

ENGLISH = "tutorials/01_one.py"
CHINESE = "tutorials/translations/zh/01_one.md"


@pytest.fixture
def translated(project):
    project.tutorial('# %% alt="A line."\nx = 1', "# %% [markdown]\n# The very end.")
    project.write(
        CHINESE,
        "<!-- description -->\n简介\n<!-- text -->\n# 标题\n<!-- alt -->\n线\n<!-- text -->\n结尾",
    )
    stamp(project)
    return project


def stamp(project):
    translations.stamp(project.page("01_one"), project.languages["zh"])


def problems(project):
    english, chinese = project.languages["en"], project.languages["zh"]
    return translations.translation_problems(project.page("01_one"), english, chinese)


def test_a_stamped_translation_replaces_the_prose_and_keeps_the_code(translated):
    page = translations.translate(translated.page("01_one"), translated.languages["zh"])
    assert problems(translated) == []
    assert [cell.source for cell in page.cells] == ["# 标题", "x = 1", "结尾"]
    assert (page.options.description, page.cells[1].metadata.alt) == ("简介", ["线"])


def test_new_code_and_new_line_breaks_leave_a_translation_fresh(translated):
    translated.edit(ENGLISH, "x = 1", "x = 2")
    translated.edit(ENGLISH, "very end", "very\n# end")
    assert problems(translated) == []


def test_an_edited_piece_is_stale_until_its_translator_removes_the_stamp(translated):
    old = translations.read_pieces(translated.root / CHINESE)[2].stamp
    translated.edit(ENGLISH, "A line.", "A curve.")
    stamp(translated)
    assert problems(translated) == [f"{CHINESE}: stale ({old}): alt 'A curve.'"]
    translated.edit(CHINESE, f" {old}", "")
    assert problems(translated) == [f"{CHINESE}: not stamped: alt 'A curve.'"]
    stamp(translated)
    assert problems(translated) == []


def test_a_new_cell_is_missing_and_the_others_stay_fresh(translated):
    translated.edit(ENGLISH, "x = 1", "x = 1\n\n# %% [markdown]\n# New.")
    assert problems(translated) == [f"{CHINESE}: missing: text 'New.'"]
    with pytest.raises(BuildError, match="piece 5 is absent"):
        stamp(translated)


def test_the_translation_of_a_removed_cell_or_page_is_orphaned(translated):
    translated.edit(ENGLISH, "# %% [markdown]\n# The very end.", "")
    assert problems(translated) == [f"{CHINESE}: orphaned: text '结尾'"]
    (translated.root / ENGLISH).unlink()
    [problem] = translations.orphaned_files(translated.root, translated.languages["zh"])
    assert problem.startswith(f"{CHINESE}: orphaned")


def test_a_reference_page_is_cut_at_headings_and_keeps_its_code_out_of_the_pieces(project):
    project.write(
        "docs/en/a.md",
        "---\ndescription: D.\n---\n# A\n\n```python\n## code\n```\n\nB\n\n## C\n\n{{ gallery }}\n",
    )
    pieces = translations.english_pieces(project.page("a"))
    assert [piece.text for piece in pieces] == ["D.", "# A", "B", "## C"]


def test_a_language_that_lacks_a_label_is_refused(project):
    project.edit("docs/ja/language.yml", "  solution:", "  answer:")
    with pytest.raises(BuildError, match="docs/ja/: the labels .* 'solution'"):
        read_languages(project.root)
