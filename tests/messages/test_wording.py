"""Languages and display names change every word that is shown, and nothing else."""

import io
import pickle
import re
import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor
from string import Formatter

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pypdfium2
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import interp_lib as il
from interp_lib import messages
from interp_lib.messages import current
from tests.plots.boxes import drawn_words
from tests.plots.gallery import NAMES, kinds, score, table

CATALOGUES = {
    path.stem: tomllib.loads(path.read_text("utf-8")) for path in current.FOLDER.glob("*.toml")
}
OTHERS = sorted(CATALOGUES.keys() - {"en"})
# Names of people, code, and terms that these languages write in Latin letters.
LATIN = (
    "ALE ICE Brier Spearman Out of bag out log scoring roc auc True False trees predict inf "
    "LogisticRegression alpha Training rows Held OOB"
)
USERS_WORDS = [*table()[0], "north", "south east", "west", "Midlands", "low", "medium", "high"]
EVERY_NAME = {name: f"名{at}" for at, name in enumerate([*USERS_WORDS, "band"])}


def words_of(drawn):
    return " ".join(words for words, _ in drawn_words(np.ravel(drawn)[0].figure))


def english_in(text):
    return set(re.findall("[A-Za-z]{3,}", text)) - set(LATIN.split())


@pytest.mark.parametrize("lang", OTHERS)
def test_a_language_has_every_message_and_only_the_slots_that_are_filled(lang):
    def slots(form):
        return {slot for _, slot, _, _ in Formatter().parse(form) if slot}

    assert {k: list(v) for k, v in CATALOGUES[lang].items()} == {
        k: list(v) for k, v in CATALOGUES["en"].items()
    }
    for section, forms in CATALOGUES["en"].items():
        for key, form in forms.items():
            if section != "axis" and key != "one_of":
                assert slots(CATALOGUES[lang][section][key]) == slots(form), (section, key)


@pytest.mark.parametrize("lang", OTHERS)
@pytest.mark.parametrize("name", kinds())
def test_no_english_is_left_in_a_plot_or_a_display_even_of_a_stored_result(name, lang):
    kind = kinds()[name]
    stored = kind._replace(result=pickle.loads(pickle.dumps(kind.result)))
    before = stored.result.table
    assert english_in(words_of(stored.draw(lang=lang, names=EVERY_NAME))) == set()
    with il.options(lang=lang, names=EVERY_NAME):
        shown, during = repr(stored.result), kind.result.table
        assert stored.result.describe() in shown
    pd.testing.assert_frame_equal(during, before)
    headings = " ".join(map(str, [*before.columns, *before.index.names, "step"]))
    assert english_in(shown) <= english_in(f"{headings} NaN")


def test_a_new_language_is_one_file(tmp_path, monkeypatch):
    shutil.copy(current.FOLDER / "en.toml", tmp_path)
    english = (tmp_path / "en.toml").read_text("utf-8")
    (tmp_path / "fr.toml").write_text(english.replace('"mean {', '"moyenne : {'), "utf-8")
    for module in (messages, current):
        monkeypatch.setattr(module, "FOLDER", tmp_path)
    assert kinds()["curve"].draw(lang="fr").get_ylabel() == "moyenne : prediction"


def test_options_last_as_a_call_or_to_the_end_of_a_block_and_a_plot_can_override_them():
    result, before = kinds()["curve"].result, dict(plt.rcParams)
    with il.options(names={"income": "Pay"}):
        il.options(lang="ja")
        assert result.plot().get_ylabel() == "予測値の平均"
        ax = result.plot(lang="zh", names={"output": "得分"})
        assert (ax.get_xlabel(), ax.get_ylabel()) == ("Pay", "得分均值")
        il.options(lang="en", names={})
        assert result.plot().get_xlabel() == "income"
    assert result.plot().get_ylabel() == "mean prediction" and dict(plt.rcParams) == before


def test_the_users_own_labels_get_the_languages_font():
    with il.options(lang="zh"):
        ax = plt.subplots()[1]
        ax.set_title("气温")
    ax.figure.canvas.draw()  # A missing glyph would warn.
    assert len(ax.title.get_fontfamily()) == 2


def test_one_threads_language_does_not_reach_another():
    rules, langs = kinds()["tree"].result, ["en", "zh", "ja"] * 30
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(rules.to_text, langs)) == [rules.to_text(lang) for lang in langs]


def test_code_and_errors_keep_the_users_columns_and_stay_english():
    rules = kinds()["tree"].result
    before = rules.to_sql(), rules.to_python()
    with il.options(lang="zh", names=EVERY_NAME):
        assert (rules.to_sql(), rules.to_python()) == before
        with pytest.raises(ValueError, match="X has no column 'agee'. Did you mean 'age'"):
            il.ice(score, table()[0], "agee")


def test_a_number_names_a_class_unless_the_features_are_numbered():
    X, y = table()
    X, y = X[["age", "debt_to_income"]], (y > y.median()).astype(int)
    named = il.partial_dependence(LogisticRegression().fit(X, y), X, "age")
    assert named.plot(names={1: "default"}).get_ylabel() == 'mean probability of "default"'
    numbered = il.partial_dependence(LogisticRegression().fit(X.values, y), X.values, 0)
    ax = numbered.plot(names={0: "Age", 1: "Debt"})
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Age", "mean probability of class 1")
    assert '"default"' in numbered.plot(names={"class 1": "default"}).get_ylabel()
    rules = il.tree_rules(DecisionTreeClassifier(max_depth=1).fit(X.values, y))
    assert rules.to_text(names={0: "Age", 1: "Debt"}).startswith("if Age <=")


def test_names_that_trade_places_are_each_used_once():
    ax = kinds()["lines"].draw(names={"income": "region", "region": "income", "north": "west"})
    assert (ax.get_xlabel(), ax.get_legend().get_title().get_text()) == ("region", "income")


def test_mathematics_is_drawn_only_in_names_and_only_when_asked_for():
    X = pd.DataFrame({"area": [1.0, 2, 3], "a$_$b": [0.0, 1, 5]})
    result = il.partial_dependence(lambda X: X["area"], X, "area", fixed={"a$_$b": 1})
    names = {"area": "面积 (m$^2$), in $", "output": r"$\hat y$"}
    assert not result.plot(names=names).xaxis.label.get_parse_math()
    with il.options(math=True):
        ax = result.plot(names=names)
        bars = kinds()["importance"].draw(names={"age": r"$\alpha$"})
    assert ax.get_xlabel() == r"面积 (m$^2$), in \$" and ax.xaxis.label.get_parse_math()
    assert "a$_$b = 1" in words_of(ax) and r"$\alpha$" in words_of(bars)
    assert bars.get_yticklabels()[0].get_parse_math()


@pytest.mark.parametrize("names", [["a"], {"age": 3}, "age"])
def test_names_of_another_form_are_refused(names):
    with pytest.raises(TypeError, match="names must map"):
        il.options(lang="zh", names=names)
    assert current.wording().lang == "en"


def test_an_unknown_language_is_told_the_known_ones():
    with pytest.raises(ValueError, match="'en', 'ja', 'zh'"):
        kinds()["curve"].draw(lang="cn")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("band", "band = (59, 80] (vs (17, 59])"),
        ("C(region, Treatment('west'))", "region = north (vs west)"),
        ("np.log(income)", "log(Pay)"),
        ("I(income ** 2)", "Pay ** 2"),
        ("bs(income, df=3)", "spline of Pay, part 3"),
        ("region * income", "region = north × Pay (vs Midlands)"),
        ("region * band", "region = north × band = (59, 80] (vs Midlands, (17, 59])"),
        ("Q('debt to income')", "debt to income"),
    ],
)
def test_a_formulas_terms_are_drawn_readably(formula, expected):
    X, y = table()
    X = X.assign(y=y, band=pd.cut(X["age"], [17, 59, 80]), income=X["income"] / 1e4)
    X = X.rename(columns={"debt_to_income": "debt to income"})
    ax = il.linear_summary(smf.ols(f"y ~ {formula}", X).fit(), X).plot(names={"income": "Pay"})
    assert expected in [" ".join(name.get_text().split()) for name in ax.get_yticklabels()]


@pytest.mark.parametrize("lang", OTHERS)
def test_svg_keeps_the_text_or_its_outlines(lang):
    figure = kinds()["curve"].draw(lang=lang, names=NAMES[lang]).figure
    for fonts in ("path", "none"):
        with plt.rc_context({"svg.fonttype": fonts}):
            figure.savefig(saved := io.StringIO(), format="svg")
        assert NAMES[lang]["income"] in saved.getvalue() and "LastResort" not in saved.getvalue()


@pytest.mark.skipif(matplotlib.__version_info__ < (3, 11), reason="It drew CJK only as outlines.")
@pytest.mark.parametrize("fonts", [3, 42])
@pytest.mark.parametrize("lang", OTHERS)
def test_a_pdf_reader_finds_the_text(lang, fonts):
    ax = kinds()["curve"].draw(lang=lang, names=NAMES[lang])
    with plt.rc_context({"pdf.fonttype": fonts}):
        ax.figure.savefig(saved := io.BytesIO(), format="pdf")
    found = pypdfium2.PdfDocument(saved.getvalue())[0].get_textpage().get_text_range()
    assert NAMES[lang]["income"] in found and ax.get_ylabel() in found


def test_a_unit_stays_at_the_end_of_a_label():
    ax = kinds()["curve"].draw(lang="ja", names={"output": "価格（万円）"})
    assert ax.get_ylabel() == "価格の平均（万円）"


def test_a_name_for_the_output_does_not_hide_that_the_values_are_log_odds():
    kind = kinds()["contributions"]
    assert kind.draw(names={"output": "risk"}).get_xlabel() == "risk (log-odds)"
    assert kind.draw(names={"log-odds": "logit of risk"}).get_xlabel() == "logit of risk"


@pytest.mark.parametrize("name", kinds())
def test_mathematics_in_a_name_reaches_every_kind_of_plot_whole(name):
    with il.options(math=True, names=dict.fromkeys(["age", "income"], "Area (m$^2$)")):
        words = words_of(kinds()[name].draw())
    assert words.count("$") == 2 * words.count("$^2$") and "fdd0" not in ascii(words)
