import pytest
from playwright.sync_api import expect

from tests.browser.built import LANGUAGES

PREFIXES = ["", "zh/", "ja/"]
# A page, and an ordinary query for it in English, Chinese and Japanese.
QUERIES = {
    "tutorials/02_linear_regression/": ["linear regression", "线性回归", "線形回帰"],
    "tutorials/03_logistic_regression/": ["odds ratio", "几率比", "オッズ比"],
    "tutorials/04_decision_trees/": ["decision trees", "决策树", "決定木"],
    "tutorials/05_permutation_importance/": ["feature importance", "置换", "特徴量重要度"],
    "tutorials/06_correlated_features/": ["correlated features", "特征相关", "相関のある特徴量"],
    "tutorials/07_partial_dependence/": ["partial dependence", "部分依赖", "部分依存プロット"],
    "tutorials/08_ice/": ["ICE", "个体条件期望", "個別条件付き期待値"],
    "tutorials/10_when_pdp_misleads/": ["extrapolation", "累积局部效应", "外挿"],
    "gallery/rules_as_sql/": ["export to SQL", "导出SQL", "SQLに変換"],
    "gallery/missing_values/": ["missing values", "缺失值", "欠損値"],
    "gallery/surrogate_tree/": ["surrogate", "代理模型", "サロゲートモデル"],
    "gallery/contours/": ["contour plot", "等高线", "等高線"],
    "glossary/": ["glossary", "术语", "用語集"],
    "": ["install", "安装", "インストール"],
}


def search(page, query):
    page.fill(".search input", query)
    expect(page.locator(".results")).to_have_attribute("data-query", query)
    return page.locator(".results a").evaluate_all("links => links.map(a => a.href.split('#')[0])")


@pytest.mark.parametrize("prefix", PREFIXES)
def test_ordinary_queries_find_their_page_among_the_first_three(visit, base, prefix):
    page = visit(f"{prefix}gallery/one_pdp/")
    missed = {}
    for url, queries in QUERIES.items():
        query = queries[PREFIXES.index(prefix)]
        if base + prefix + url not in (found := search(page, query)[:3]):
            missed[query] = found
    assert missed == {}


def test_enter_opens_the_first_result_on_a_phone(visit):
    page = visit("zh/", width=375)
    first = search(page, "部分依赖")[0]
    expect(page.locator(".results a").first).to_be_in_viewport(ratio=1)
    page.keyboard.press("Enter")
    expect(page).to_have_url(first)


@pytest.mark.parametrize("query", ["zzzqqq", "(*[\\", "<zzzqqq>"])
def test_a_query_with_no_match_says_so(visit, query):
    page = visit("")
    assert search(page, query) == []
    expect(page.locator(".results")).to_have_text(LANGUAGES[0].labels["no_results"])
