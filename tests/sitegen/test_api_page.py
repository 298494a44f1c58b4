import inspect
import re
from pkgutil import resolve_name
from typing import get_type_hints

import pytest
from bs4 import BeautifulSoup

import interp_lib as il
from sitegen import ROOT, BuildError, translations
from sitegen.build import build_site
from sitegen.pages import find_sources, read_page

LIBRARY = '''
def price(flat: str, *, rooms: int = 2, floor=None) -> "Quote":
    """What a flat costs, from $5 to 9$.

    Parameters
    ----------
    flat
        Its address.
    rooms, floor
        Its size and
        its height.

    Returns
    -------
    Quote
        The price.

    Examples
    --------
    >>> price("a")  # doctest: +SKIP
    """


class Quote:
    """The result of `price`."""

    @property
    def total(self):
        """The sum."""

    def plot(self, *, top=3):
        """Draw the `top` parts.

        Parameters
        ----------
        top
            How many.
        """

    def _round(self):
        """Private."""
'''
PAGE = """---
description: About it.
---

# API

## Prices

### price

::: interp_lib.price

### Quote

::: interp_lib.flats.Quote
"""
CHINESE = """<!-- description -->
简介。
<!-- text -->
# API
<!-- text -->
## 价格
<!-- text -->
### price
<!-- docstring -->
房价，从 5 到 9 美元。
<!-- docstring -->
参数：
<!-- docstring -->
`flat`

: 地址。
<!-- docstring -->
`rooms`, `floor`

: 大小和高度。
<!-- docstring -->
返回值：
<!-- docstring -->
`Quote`

: 价格。
<!-- docstring -->
例子：
<!-- text -->
### Quote
<!-- docstring -->
`price` 的结果。
<!-- docstring -->
总和。
<!-- docstring -->
画出前 `top` 项。
<!-- docstring -->
`top`

: 数量。
"""


@pytest.fixture
def translated(project):
    project.write("interp_lib/__init__.py", "from interp_lib.flats import price")
    project.write("interp_lib/flats.py", LIBRARY)
    project.write("docs/en/index.md", PAGE)
    project.write("docs/zh/index.md", CHINESE)
    translations.stamp(project.page("index"), project.languages["zh"])
    return project


def problems(project):
    english, chinese = project.languages["en"], project.languages["zh"]
    return translations.translation_problems(project.page("index"), english, chinese)


def texts(page, selector):
    return [element.text.strip() for element in page.select(selector)]


def test_a_built_page_has_the_code_of_the_library_and_the_words_of_its_language(translated):
    site = translated.root / "site"
    build_site(translated.root, site, "http://localhost/", ["en", "zh"])
    english, chinese = (
        BeautifulSoup((site / folder / "index.html").read_text("utf-8"), "html.parser").article
        for folder in ("", "zh")
    )
    for page in (english, chinese):
        signatures = ["price(flat, *, rooms=2, floor=None)", "total", "plot(*, top=3)"]
        assert texts(page, ".doc-signature") == signatures
        assert texts(page, "dt") == ["flat", "rooms, floor", "Quote", "top"]
        assert texts(page, ".highlight:not(.doc-signature)") == ['>>> price("a")']
        assert [link["href"] for link in page.select(".doc a")] == ["#quote", "#price"]
    assert english.text.count("What a flat costs, from $5 to 9$.") == 1
    assert texts(chinese, "dd") == ["地址。", "大小和高度。", "价格。", "数量。"]
    assert chinese.text.count("参数：") == 2
    assert chinese.select("[lang]") == chinese.select("pre > code")


def test_an_edited_description_alone_is_stale_and_stops_the_build(translated):
    translated.edit("interp_lib/flats.py", "Its size and\n       ", "Its size and")
    translated.edit("interp_lib/flats.py", "int = 2", "int = 3")
    assert problems(translated) == []
    translated.edit("interp_lib/flats.py", "Its address.", "Its postcode.")
    assert len(problems(translated)) == 1
    with pytest.raises(BuildError, match="stale .*`flat` : Its postcode"):
        build_site(translated.root, translated.root / "site", "http://localhost/", ["zh"])


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("interp_lib/flats.py", "rooms, floor", "rooms, storey", "stale"),
        ("interp_lib/flats.py", "    flat\n        Its address.\n", "", "orphaned"),
        ("docs/zh/index.md", "`rooms`, `floor`", "`rooms`", "must start with '`rooms`, `floor`"),
        ("docs/zh/index.md", "`flat`", "`房屋`", "must start with '`flat`"),
        ("docs/zh/index.md", "\n\n: 地址", "：地址", "must start with '`flat`"),
        ("docs/zh/index.md", "前 `top` 项", "前几项", "lacks the name `top`"),
    ],
)
def test_a_lost_or_renamed_parameter_is_found(translated, file, old, new, problem):
    translated.edit(file, old, new)
    (found,) = problems(translated)
    assert problem in found


@pytest.mark.parametrize("name", ["interp_lib.cost", "interp_lib.houses.price"])
def test_a_name_that_the_library_lacks_is_refused(translated, name):
    translated.edit("docs/en/index.md", "interp_lib.price", name)
    with pytest.raises(BuildError, match=f"{name}: there is no such"):
        translated.page("index")


@pytest.fixture(scope="module")
def cells():
    return [cell.source for cell in read_page(find_sources(ROOT, ["api"])[0]).cells]


def paths(cells):
    return {cell.removeprefix("::: ") for cell in cells if cell.startswith("::: ")}


def test_every_public_function_and_its_result_is_on_the_page(cells):
    methods = dict(inspect.getmembers(il, inspect.isfunction))
    loaders = dict(inspect.getmembers(il.datasets, inspect.isfunction))
    results = [get_type_hints(method)["return"] for method in methods.values()]
    expected = {
        *(f"interp_lib.{name}" for name in [*methods, "options"]),
        *(f"interp_lib.datasets.{name}" for name in loaders),
        *(f"{result.__module__}.{result.__name__}" for result in results),
    }
    assert expected - paths(cells) == set()


def test_options_has_a_signature_like_a_function(cells):
    assert any("\noptions(*, lang=None, names=None, math=None)\n" in cell for cell in cells)


def test_each_list_of_parameters_names_just_those_of_its_signature(cells):
    shown = [resolve_name(path) for path in paths(cells)]
    classes = filter(inspect.isclass, shown)
    methods = [method for each in classes for method in vars(each).values() if callable(method)]
    for function in shown + methods:
        section = r"Parameters\n-+\n(.*?)(?:\n\n\w|\Z)"
        if found := re.search(section, inspect.getdoc(function) or "", re.DOTALL):
            described = re.findall(r"\w+", " ".join(re.findall(r"^\S.*", found[1], re.MULTILINE)))
            taken = inspect.signature(function).parameters.keys() - {"self"}
            assert sorted(described) == sorted(taken), function
