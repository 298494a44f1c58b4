"""What the built site should hold, according to the sources."""

import os
from pathlib import Path

from bs4 import BeautifulSoup

from sitegen import ROOT
from sitegen.languages import read_languages
from sitegen.pages import find_sources

SITE = Path(os.environ.get("SITE_DIR", ROOT / "site"))
LANGUAGES = list(read_languages(ROOT).values())
SOURCES = find_sources(ROOT)
TUTORIALS = [source for source in SOURCES if source.kind == "tutorial"]
RECIPES = [source for source in SOURCES if source.kind == "recipe"]


def code_of(language):
    return language.code


def name_of(source):
    return source.name


def html(url):
    return BeautifulSoup((SITE / url / "index.html").read_text("utf-8"), "html.parser")


def site_url():
    return html("").select_one("link[rel=canonical]")["href"]
