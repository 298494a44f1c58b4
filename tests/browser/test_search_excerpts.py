"""The words that a search result shows and marks."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.built import LANGUAGES, SITE, code_of

EXCERPTS = """links => links.map(link => [...link.childNodes].slice(2)
    .map(node => node.textContent).join(''))"""


def search(page, query):
    page.fill(".search input", query)
    expect(page.locator(".results")).to_have_attribute("data-query", query)


@pytest.mark.parametrize("language", LANGUAGES, ids=code_of)
def test_an_excerpt_starts_and_ends_with_whole_words(visit, language):
    index = json.loads((SITE / language.prefix / "search.json").read_text("utf-8"))
    text = "\n".join(part["text"] for entry in index["pages"] for part in entry["sections"])
    page, excerpts = visit(language.prefix), []
    for query in ["X_test", "grid", "mean", "predict", "random_state", "fit", "copy", "score"]:
        search(page, query)
        excerpts += page.locator(".results a").evaluate_all(EXCERPTS)
    cut = [excerpt.strip("…") for excerpt in excerpts if "…" in excerpt]
    assert len(cut) > 5
    for excerpt in cut:
        assert re.search(rf"(\b|(?!\w)){re.escape(excerpt)}(\b|(?<!\w))", text, re.ASCII)


@pytest.mark.parametrize(
    ("query", "marked", "unmarked"),
    [("X_test", "x_test", "x"), ("no effect", "effect", "no"), ("X", "x", "x_test")],
)
def test_trivial_words_are_marked_only_if_the_query_has_no_others(visit, query, marked, unmarked):
    page = visit("")
    search(page, query)
    marks = {mark.lower() for mark in page.locator(".results mark").all_inner_texts()}
    assert marked in marks and unmarked not in marks
