import pytest

from sitegen import BuildError, code_words, execute, translations
from sitegen.install import _packages
from sitegen.numbers import number_problems

CHINESE = "tutorials/translations/zh/01_one.md"
BIKE = """# %%
import interp_lib as il

X, y = il.datasets.load_bike()
il.ice(model, X, "season")"""


def translated(project, page, pieces=""):
    project.write(CHINESE, pieces)
    return translations.translate(page, project.languages["zh"])


def test_a_label_is_translated_but_not_the_column_that_it_spells():
    code = 'plot("°", X["Age"], kind="bar", xlabel="Age")  # by age'
    words = {"Age": "年龄", "bar": "条", "# by age": "按年龄"}
    expected = 'plot("°", X["Age"], kind="bar", xlabel="年龄")  # 按年龄'
    assert code_words.reword(code, set(), words) == expected


def test_a_named_string_is_translated_everywhere_so_that_keys_match():
    code = code_words.reword('d = {"bent": 1}\nd["bent"]', {"bent"}, {"bent": "弯"})
    assert code == 'd = {"弯": 1}\nd["弯"]'


def test_a_named_string_that_the_code_lacks_is_refused(project):
    with pytest.raises(BuildError, match="gone"):
        translations.english_pieces(project.tutorial('# %% words=["gone"]\nx = 1'))


@pytest.mark.parametrize("text", ['"); x = ("', "{x} }{", "a\\", "'''", '"""'])
def test_a_translation_is_only_ever_text_and_may_move_its_fields(text, capsys):
    code = 'print("one")\nprint(f"{a} of {b:.1f}")'
    words = {"one": text, "{a} of {b:.1f}": "{b:.1f}" + text + "{a}"}
    exec(code_words.reword(code, set(), words), {"a": 1, "b": 2})
    assert capsys.readouterr().out == f"{text}\n2.0{text}1\n"


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("{n} of 20 rows =>", "lacks '{n} of 20 rows'"),
        ("{n} of 20 rows => 20 行", "must keep {n}"),
        ("{n} of 20 rows => {n} 行", "lacks the number 20"),
        ("{n} of 20 rows => 20 行中的 {n} 行\nrows => 行", "which the English lacks"),
    ],
)
def test_a_faulty_line_is_named(project, line, problem):
    page = project.tutorial('# %%\nprint(f"{n} of 20 rows")')
    project.write(
        CHINESE, f"<!-- description -->\n简介\n<!-- text -->\n# 题\n<!-- code -->\n{line}"
    )
    translations.stamp(page, project.languages["zh"])
    [found] = translations.translation_problems(page, *map(project.languages.get, ["en", "zh"]))
    assert problem in found


def test_a_page_gets_the_names_that_it_needs_and_the_font_in_its_install_line(project):
    page = translated(project, project.tutorial(BIKE), "<!-- names -->\noutput => 租车量")
    code = page.code_cells[0].source
    assert code.startswith('import interp_lib as il\n\nil.options(lang="zh", names={')
    assert '"winter": "冬"' in code and '"output": "租车量"' in code and "temp" not in code
    assert _packages(page) == ["noto-cjk-sans-otc"]


def test_a_column_is_paired_once_unless_its_sentence_names_it(project):
    text = "# %% [markdown]\n# 看 `temp` 和 `temp`。湿度是 `hum`。"
    page = translated(project, project.tutorial(BIKE, text))
    assert page.cells[-1].source == "看 `temp`（气温）和 `temp`。湿度是 `hum`。"


def test_a_translation_that_changes_a_printed_number_is_reported(project):
    page = project.tutorial('# %% words=["word"]\nprint(len("word") / 8)')
    chinese = translated(project, page, "<!-- code -->\nword => 词")
    [problem] = number_problems(execute.execute(page), execute.execute(chinese))
    assert "in zh) prints ['0.125'], where the English prints ['0.5']" in problem


def test_a_missing_glyph_fails_even_in_a_cell_that_is_meant_to_warn(project):
    page = project.tutorial('# %% tags=["warns"]\nimport matplotlib.pyplot as p\np.title("气温")')
    with pytest.raises(BuildError, match="missing from font"):
        execute.execute(page)
