import pandas as pd
import pytest
from bs4 import BeautifulSoup

from sitegen import polish


@pytest.mark.parametrize(
    ("columns_name", "header"),
    [(None, [["term", "weight"]]), ("fit", [["fit", "weight"], ["term", ""]])],
)
def test_the_name_of_an_index_joins_the_header_where_there_is_room(columns_name, header):
    frame = pd.DataFrame({"weight": [1]}).rename_axis(index="term", columns=columns_name)
    soup = BeautifulSoup(f'<div class="output">{frame._repr_html_()}</div>', "html.parser")
    polish.tidy_data_frames(soup)
    assert [[cell.text for cell in row("th") + row("td")] for row in soup.thead("tr")] == header
    assert not soup.style


def polished(frame):
    soup = BeautifulSoup(f'<div class="output">{frame._repr_html_()}</div>', "html.parser")
    polish.tidy_data_frames(soup)
    polish.make_scrollable(soup)
    return soup


def test_columns_of_text_are_told_from_columns_of_numbers():
    numbers = {"weight": [-1.5, float("nan")], "tiny": [1e-30, 1], "p": ["<0.001", ""]}
    soup = polished(pd.DataFrame({"rule": ["a <= 4.95", "2"], **numbers}))
    assert [cell.text for cell in soup.select(".words")] == ["rule", "a <= 4.95", "2"]


def test_only_the_outer_level_of_an_index_names_the_rows():
    index = pd.MultiIndex.from_product([["straight", "bent"], ["a", "b"]])
    soup = polished(pd.DataFrame({"weight": range(4)}, index))
    assert [cell.text for cell in soup.select(".row-name")] == ["", "straight", "bent"]


def test_emphasis_is_marked_in_chinese_and_japanese_only():
    soup = BeautifulSoup("<em>Biometrika</em><em>モデル</em><em>局部</em>", "html.parser")
    polish.mark_cjk_emphasis(soup)
    assert [emphasis.text for emphasis in soup.select(".cjk")] == ["モデル", "局部"]


@pytest.mark.parametrize(
    ("address", "relative"),
    [("/", "../../../"), ("/zh/api/#ice", "../../api/#ice"), ("/a.webp", "../../../a.webp")],
)
def test_addresses_from_the_root_become_relative(address, relative):
    soup = BeautifulSoup(f'<a href="{address}"></a>', "html.parser")
    polish.make_relative(soup, "/zh/gallery/slider/")
    assert soup.a["href"] == relative


def test_each_size_of_an_image_becomes_relative():
    soup = BeautifulSoup('<img srcset="/a.webp 280w, /b.webp 560w">', "html.parser")
    polish.make_relative(soup, "/api/")
    assert soup.img["srcset"] == "../a.webp 280w, ../b.webp 560w"
