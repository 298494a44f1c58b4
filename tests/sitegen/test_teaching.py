"""A reader who arrives in the middle can follow any tutorial, and look its terms up."""

import re

import pytest

from sitegen import ROOT, prose
from sitegen.languages import ENGLISH, read_languages
from sitegen.pages import find_sources, has_tag, read_page

LANGUAGES = read_languages(ROOT)
TUTORIALS = [read_page(source) for source in find_sources(ROOT) if source.kind == "tutorial"]
each_tutorial = pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.source.name)

# For a term of the glossary: how prose names it, and the code that puts it before the reader.
JARGON = {
    "AUC": ("AUC", "roc_auc"),
    "Brier score": ("Brier score", "brier_score"),
    "cross-validation": ("cross-validation", "cross_val_score"),
    "early stopping": ("early stopping", "early_stopping"),
    "extrapolation": ("extrapolation", None),
    "generalised additive model (GAM)": ("generalised additive|GAM", None),
    "gradient boosting": ("gradient boosting|boosted", "LGBM|CatBoost"),
    "interaction": ("interact(?:ions?)?", None),
    "intercept": ("intercept", None),
    "learning rate": ("learning rate", "learning_rate"),
    "log loss": ("log loss", "log_loss"),
    "log-odds": ("log-odds", None),
    "out-of-bag": ("out.of.bag", "oob_"),
    "overfitting": ("overfit(?:s|ting)?", None),
    "p-value": ("p-value", "linear_summary"),
    "penalty": ("penalty", None),
    "percentile": ("percentile", None),
    "pipeline": ("pipeline", None),
    "R²": ("R²", "R²"),
    "random forest": ("random forest", "RandomForest"),
    "recall": ("recall", None),
    "resampling": ("resampl(?:es?|ing)", None),
    "RMSE": ("RMSE", "rmse"),
    "SHAP": ("SHAP", None),
    "standard deviation": ("standard deviation", None),
    "standard error": ("standard error", None),
    "variance": ("variance", None),
}
# Bold text is a term that its sentence defines.
EXPLAINED = re.compile(r"\*\*.+?\*\*|\[[^\]]+\]\(")


def shown_cells(page):
    return [cell for cell in page.cells if not has_tag(cell, "check", "still")]


def sentences(cell):
    """A cell's prose on one line, without its headings, its code and the titles of papers."""
    if cell.cell_type != "markdown":
        return ""
    return " ".join(re.sub(r'(?m)^#.*|`[^`]+`|\(\d{4}\), "[^"]+"', "", cell.source).split())


def is_explained_in_time(cells, name, code):
    """Whether the first mention is bold or a link, no later than the prose after its code."""
    is_due = False
    for cell in cells:
        text = sentences(cell)
        if first := re.search(rf"\b(?:{name})\b", text, re.IGNORECASE):
            marks = EXPLAINED.finditer(text)
            return any(mark.start() < first.start() < mark.end() for mark in marks)
        if text and is_due:
            return False
        if code and cell.cell_type == "code":
            is_due |= bool(re.search(code, re.sub(r"(?m)^from .*", "", cell.source)))
    return not is_due


@each_tutorial
def test_jargon_is_explained_where_it_first_appears(page):
    cells = shown_cells(page)
    assert [term for term, uses in JARGON.items() if not is_explained_in_time(cells, *uses)] == []


@each_tutorial
def test_a_tutorial_links_to_rows_that_the_glossary_has(page):
    linked = set(re.findall(r"glossary\.md#([^)]+)", page.text))
    assert linked
    assert linked <= {prose.anchor(term) for term in LANGUAGES[ENGLISH].terms}


@each_tutorial
def test_shown_code_fits_the_page(page):
    code = [cell.source for cell in shown_cells(page) if cell.cell_type == "code"]
    assert [line for line in "\n".join(code).splitlines() if len(line) > 100] == []


def test_the_glossary_has_the_jargon_in_alphabetical_order_with_an_anchor_each():
    terms = list(LANGUAGES[ENGLISH].terms)
    assert JARGON.keys() <= set(terms)
    assert terms == sorted(terms, key=str.casefold)
    assert len({prose.anchor(term) for term in terms}) == len(terms)
