import pytest
from nbformat.v4 import new_output

from sitegen import BuildError
from sitegen.form import form_problems

FIRST = '# %% [markdown] group="effects" description="D."\n# # Title\n\n'
SCRIPT = '# %% alt="A line."\nx = 1\n\n'


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (FIRST + SCRIPT, None),
        (FIRST + "# %%\nx = 1", "draws 1 figure(s), but has 0 alt text(s)"),
        (FIRST.replace("effects", "other") + SCRIPT, "group must be one of"),
        (FIRST.replace(' description="D."', "") + SCRIPT, "needs a description"),
        (FIRST + SCRIPT + "x = 1\n" * 24, "has 26 lines"),
        (FIRST + SCRIPT + '# %% tags=["sklearn"]\ny = 1', "a check cell must compare"),
        (FIRST + SCRIPT + '# %% tags=["hidden", "check"]\ny = 1', "unknown tag 'hidden'"),
        (FIRST + SCRIPT + "# %% [markdown]\n# $x^1^2$", "cannot typeset"),
    ],
)
def test_a_recipe_that_breaks_the_form_is_told_how(project, text, problem):
    project.write("tutorials/gallery/a.py", text)
    page = project.page("a")
    page.code_cells[0].outputs = [new_output("display_data", {"image/png": ""})]
    found = form_problems(page, project.languages["en"])
    assert [problem in line for line in found] == ([True] if problem else [])


def test_a_mistyped_page_gets_the_nearest_names(project):
    project.tutorial()
    with pytest.raises(BuildError, match="The nearest are: 01_one"):
        project.page("01_once")
