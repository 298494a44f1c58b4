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


@pytest.mark.parametrize(
    ("address", "relative"),
    [("/", "../../../"), ("/zh/api/#ice", "../../api/#ice"), ("/a.webp", "../../../a.webp")],
)
def test_addresses_from_the_root_become_relative(address, relative):
    soup = BeautifulSoup(f'<a href="{address}"></a>', "html.parser")
    polish.make_relative(soup, "/zh/gallery/slider/")
    assert soup.a["href"] == relative
