import io
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest

from interp_lib.plots import fonts, labels, style, text
from interp_lib.plots.fitters import set_ticks


@pytest.fixture
def ax():
    yield style.axes()
    plt.close("all")


def test_dollars_cjk_and_underscores_are_drawn_as_typed_without_a_warning(ax):
    names = ["a$_$b", "_年龄", "価格です"]
    labels.label(ax, x=names[0], y=names[1], title=names[2])
    set_ticks(ax.xaxis, [0, 1, 2], names)
    legend = labels.legend(ax, ax.plot(np.eye(3)), names, "beside", title=names[0])
    ax.figure.savefig(io.BytesIO())
    assert [label.get_text() for label in legend.get_texts()] == names
    assert [label.get_text() for label in ax.get_xticklabels()] == names
    assert fonts.BOXES not in ax.yaxis.label.get_fontfamily()


def test_without_a_font_a_figure_gives_one_hint(ax, monkeypatch):
    monkeypatch.setattr(fonts, "_installed", frozenset)
    with pytest.warns(UserWarning, match="pip install noto-cjk-sans-otc") as caught:
        labels.label(ax, x="年龄", y="価格", title="年龄")
    assert len(caught) == 1


def test_the_wheels_font_is_used_when_the_system_has_none():
    pytest.importorskip("noto_cjk_sans_otc")
    code = """
import io
from matplotlib.font_manager import fontManager
fontManager.ttflist = [font for font in fontManager.ttflist if "DejaVu" in font.name]
from interp_lib.plots import labels, style
ax = style.axes()
labels.label(ax, x="年龄 価格です")
for form in ["png", "svg", "pdf"]:
    ax.figure.savefig(io.BytesIO(), format=form)
print(ax.xaxis.label.get_fontfamily()[-1])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("Noto Sans CJK JP", "")


@pytest.mark.parametrize("seed", range(5))
def test_wrapping_keeps_to_the_width_and_loses_nothing_if_there_is_room(seed):
    name = "".join(np.random.default_rng(seed).choice(list("abcdef_ 年"), 70))
    assert max(map(text.width, text.wrap(name, 16).split("\n"))) <= 16
    assert "".join(text.wrap(name, 16, lines=99).split()) == "".join(name.split())


def test_shortened_names_keep_both_ends():
    assert text.shorten("customer_lifetime_value_2024", 16) == "customer_l…_2024"
    assert text.shorten("short", 16) == "short"


def test_plotly_gets_no_markup():
    assert text.for_plotly("<b>$a$ %{x}") == "&lt;b&gt;&#36;a&#36; &#37;{x}"


def test_the_callers_axes_are_adopted_or_refused_with_a_reason(ax):
    assert style.axes(ax) is ax
    assert list(style.panels(1, [ax])) == [ax]
    with pytest.raises(TypeError, match="one matplotlib Axes"):
        style.axes([ax, ax])


@pytest.mark.parametrize("count", [1, 10, 30])
def test_colours_are_distinct(count):
    assert len(set(style.colours(count))) == count


@pytest.mark.parametrize("ending", ["= 130.2", "（mmHg）", "≤ −1,250"])
def test_shortening_cuts_no_number_or_unit_in_two(ending):
    assert text.shorten(f"首次就诊时的收缩压 {ending}", 14).endswith(f"…{ending}")
