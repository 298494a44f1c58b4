import inspect
from typing import get_type_hints

import interp_lib as il
from sitegen import ROOT
from sitegen.pages import find_sources, read_page


def test_every_public_function_and_its_result_has_a_summary_and_a_docstring_on_the_page():
    cells = read_page(find_sources(ROOT, ["api"])[0]).cells
    summarised = {
        cell.source.removeprefix("::: ")
        for before, cell in zip(cells, cells[1:], strict=False)
        if before.source.startswith("### ") and "\n\n" in before.source
    }
    methods = dict(inspect.getmembers(il, inspect.isfunction))
    loaders = dict(inspect.getmembers(il.datasets, inspect.isfunction))
    results = [get_type_hints(method)["return"] for method in methods.values()]
    expected = {
        *(f"interp_lib.{name}" for name in methods),
        *(f"interp_lib.datasets.{name}" for name in loaders),
        *(f"{result.__module__}.{result.__name__}" for result in results),
    }
    assert expected - summarised == set()
