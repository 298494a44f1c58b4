"""What the search box finds. `test_search_box.py` tests how it behaves."""

import inspect
import json
import pkgutil
import traceback
from pathlib import Path

import pandas as pd
import pytest
import yaml
from opencc import OpenCC
from sklearn.ensemble import RandomForestRegressor

import interp_lib as il
from sitegen import ROOT
from sitegen.library_messages import messages_by_place
from tests.browser.built import LANGUAGES, SITE, SOURCES, code_of, html

URLS = {source.name: source.url for source in SOURCES}
QUERY_FILES = sorted(Path(__file__).with_name("search_queries").glob("*.txt"))
# A little is left for changes of prose, which move a page by a place or two.
LEAST_SHARE_FOUND = 0.95
# One call to the browser for each query, since there are many.
TYPE_AND_READ = """query => new Promise(resolve => {
    const [input, results] = document.querySelectorAll('.search input, .results');
    new MutationObserver((_, observer) => {
        observer.disconnect();
        resolve([...results.querySelectorAll('a')].map(link => link.href));
    }).observe(results, {attributes: true, childList: true});
    input.value = query;
    input.dispatchEvent(new Event('input'));
})"""

X = pd.DataFrame({"年龄": [1.0, 2.0, 3.0, 4.0], "net income": [4.0, 1.0, 3.0, 2.0]})
Y = X["年龄"]
WRONG_CALLS = [
    (lambda model: il.ice(model, X, "net incom"), "supported/#tables"),
    (lambda model: il.ice(model, X[["年龄"]], "年龄"), "supported/#tables"),
    (lambda model: il.permutation_importance(model, X, Y.where(Y > 1)), "supported/#tables"),
    (lambda model: il.partial_dependence(model, X, list(X), grid=10**4), "supported/#limits"),
    (lambda model: il.oob_importance(model, X, Y), "api/#oob_importance"),
    (lambda model: il.linear_summary(model, X, Y), "api/#linear_summary"),
    (lambda model: il.ale(model, X, "年龄", n_bootstrap=-1), "api/#ale"),
]


@pytest.fixture
def searcher(visit, base):
    """Open a page in a language, and give a function from a query to the addresses found."""

    def open_search(prefix=""):
        page = visit(f"{prefix}gallery/one_pdp/")

        def search(query):
            # A paste turns line breaks into spaces.
            links = page.evaluate(TYPE_AND_READ, query.replace("\n", " "))
            return [link.removeprefix(base + prefix) for link in links]

        return search

    return open_search


def leads_to(urls, place):
    """Whether one of the addresses is `place`: a page's name, with or without an anchor."""
    name, _, anchor = place.partition("#")
    if anchor:
        return f"{URLS[name]}#{anchor}" in urls
    return URLS[name] in [url.partition("#")[0] for url in urls]


def index_of(language):
    return json.loads((SITE / language.prefix / "search.json").read_text("utf-8"))


@pytest.mark.parametrize("path", QUERY_FILES, ids=lambda path: path.stem)
def test_readers_queries_find_their_page_among_the_first_three(searcher, path):
    search = searcher(next(each.prefix for each in LANGUAGES if each.code == path.stem))
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    missed = {}
    for query, places in (line.split(" => ") for line in lines):
        found = search(query)[:3]
        if not any(leads_to(found, place) for place in places.split()):
            missed[query] = found
    assert len(missed) <= (1 - LEAST_SHARE_FOUND) * len(lines), missed


@pytest.mark.parametrize("language", LANGUAGES, ids=code_of)
def test_each_title_finds_its_page_in_the_language_and_in_english(searcher, language):
    search = searcher(language.prefix)
    pages = index_of(language)["pages"] + index_of(LANGUAGES[0])["pages"]
    missed = [
        title
        for title, url in {page["title"]: page["url"] for page in pages}.items()
        if url not in [found.partition("#")[0] for found in search(title)[:3]]
    ]
    assert missed == []


@pytest.mark.parametrize(
    ("prefix", "spellings"),
    [
        ("", ["permutation", "permuation", "permutaiton", "permutattion", "permutetion", "permu"]),
        ("", ["decision tree", "decisiontree", "Decision-Trees", "what is a decision tree?"]),
        ("zh/", ["决策树", "決策樹", "什么是决策树", "決策樹是什麼？", "decision tree"]),
        ("zh/", ["ALE", "ALE是什么", "ＡＬＥ", "累積局部效應"]),
        (
            "ja/",
            ["順列", "パーミュテーション", "パーミテーション", "ﾊﾟｰﾐｭﾃｰｼｮﾝ", "ぱーみゅてーしょん"],
        ),
    ],
)
def test_other_spellings_find_the_same(searcher, prefix, spellings):
    search = searcher(prefix)
    expected = search(spellings[0])[0]
    assert {query: search(query)[0] for query in spellings} == dict.fromkeys(spellings, expected)


def test_any_traditional_title_finds_what_the_simplified_one_does(searcher):
    search, to_traditional = searcher("zh/"), OpenCC("s2t").convert
    chinese = next(language for language in LANGUAGES if language.code == "zh")
    for page in index_of(chinese)["pages"]:
        assert search(to_traditional(page["title"])) == search(page["title"]), page["title"]


def test_each_option_leads_to_a_function_that_has_it(searcher):
    search, owners = searcher("ja/"), {}
    for name, function in inspect.getmembers(il, inspect.isfunction):
        for option in inspect.signature(function).parameters.values():
            if option.kind is option.KEYWORD_ONLY:
                owners.setdefault(option.name, []).append(f"api/#{name}")
    for option, urls in owners.items():
        assert search(f"{option}=")[0] in urls, option
        assert set(search(option)[:2]) & set(urls), option
    assert search("n_repeats")[0] == "api/#permutation_importance"
    assert search("oob n_repeats")[0] == "api/#oob_importance"


@pytest.mark.parametrize("language", LANGUAGES, ids=code_of)
def test_a_real_error_finds_its_help_whole_or_in_a_traceback(searcher, language):
    search = searcher(language.prefix)
    model = RandomForestRegressor(2, bootstrap=False).fit(X, Y)
    for call, url in WRONG_CALLS:
        with pytest.raises((ValueError, TypeError)) as caught:
            call(model)
        assert url in search(str(caught.value))[:2], caught.value
        assert url in search("".join(traceback.format_exception(caught.value)))[:3], caught.value


def test_the_start_of_each_message_finds_its_help(searcher):
    search, messages = searcher(), index_of(LANGUAGES[0])["messages"]
    starts = {}
    for url, texts in messages.items():
        for words in (text.split() for text in texts if len(text.split()) > 10):
            start = " ".join(words[:10]).replace("…", "'my column'")
            starts.setdefault(start, []).append(url.partition("#")[0])
    found = {start: [url.partition("#")[0] for url in search(start)[:3]] for start in starts}
    assert len(starts) > 100
    assert [start for start, urls in starts.items() if not set(urls) & set(found[start])] == []


def test_the_search_files_name_pages_and_modules_that_exist():
    files = {
        path.parent.name: yaml.safe_load(path.read_text("utf-8"))
        for path in ROOT.glob("docs/*/search.yml")
    }
    assert {name for file in files.values() for name in file.get("pages", {})} <= URLS.keys()
    places = {f"{place}." for place, _ in messages_by_place(ROOT)}
    for key, url in files["en"]["messages"].items():
        address, _, anchor = url.partition("#")
        assert pkgutil.resolve_name(f"interp_lib.{key}")
        assert html(address).find(id=anchor or "content"), url
    keys = tuple(f"{key}." for key in files["en"]["messages"])
    assert {place for place in places if not place.startswith(keys)} == set()
