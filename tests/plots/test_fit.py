"""At 8 cm wide, no words of any plot overlap or are cut off, in any language."""

import io
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest

from tests.plots.boxes import drawn_words, faults
from tests.plots.gallery import NAMES, kinds

WIDTH = 8 / 2.54
PAPER = {"font.size": 7, "font.family": "serif", "figure.figsize": (WIDTH, 2.4)}


def alone(kind, **words):
    return np.ravel(kind.draw(**words))[0].figure


def for_a_paper(kind, **words):
    with plt.rc_context(PAPER):
        return alone(kind, **words)


def resized(kind, **words):
    figure = alone(kind, **words)
    figure.set_size_inches(WIDTH, 2.6)
    return figure


def in_a_grid(kind, columns=2, layout="constrained", **words):
    figure, grid = plt.subplots(
        kind.n_panels,
        columns,
        figsize=(WIDTH * columns, 2.5 * kind.n_panels),
        squeeze=False,
        layout=layout,
        subplot_kw={"projection": kind.projection},
    )
    for panels in grid.T:
        kind.draw(panels if kind.n_panels > 1 else panels[0], **words)
    return figure


def in_a_plain_script(kind, **words):
    return in_a_grid(kind, columns=1, layout=None, **words)


@pytest.mark.parametrize(
    ("make", "lang"),
    [
        *((make, lang) for make in (for_a_paper, in_a_plain_script) for lang in NAMES),
        (alone, "en"),
        (resized, "ja"),
        (in_a_grid, "zh"),
    ],
)
@pytest.mark.parametrize("name", kinds())
def test_no_words_overlap_or_are_cut_off(name, make, lang):
    assert faults(make(kinds()[name], lang=lang, names=NAMES[lang])) == []


def test_the_search_for_faults_finds_them():
    ax = plt.figure(figsize=(2, 2)).add_subplot(xticks=[], yticks=[])
    ax.text(0.5, 0.5, "one", rotation=40)
    ax.text(0.55, 0.55, "two")
    ax.set_xlabel("far too long to fit into so small a figure")
    assert [fault[:7] for fault in faults(ax.figure)] == ["cut off", "overlap"]


def test_a_figure_that_grows_again_gets_its_whole_text_back():
    figure = alone(kinds()["poor importance"])
    size, before = figure.get_size_inches(), [words for words, _ in drawn_words(figure)]
    figure.set_size_inches(2, 1.5)
    assert [words for words, _ in drawn_words(figure)] != before
    figure.set_size_inches(size)
    assert [words for words, _ in drawn_words(figure)] == before


def test_what_the_user_sets_afterwards_is_kept():
    ax = kinds()["contributions"].draw(plt.subplots()[1])
    ax.set(xlabel="Mine " * 30, xlim=(-9, 9), xticks=[-3, 3])
    ax.set_yticks([0, 1], ["a", "b"])
    ax.figure.subplots_adjust(left=0.5)
    drawn = [words for words, _ in drawn_words(ax.figure)]
    assert {"Mine " * 30, "a", "b", "−3", "3"} <= set(drawn)
    assert ax.get_xlim() == (-9, 9) and ax.get_position().x0 == 0.5


@pytest.mark.parametrize("name", ["curve", "contour", "panels", "poor importance", "tree"])
def test_a_plain_script_may_still_call_tight_layout(name):
    figure = in_a_plain_script(kinds()[name])
    figure.tight_layout()
    assert faults(figure) == []


@pytest.mark.parametrize("name", ["overview", "cube", "correlation", "tree", "linear row"])
def test_a_figure_survives_pickling_and_every_format(name):
    figure = pickle.loads(pickle.dumps(resized(kinds()[name], lang="zh", names=NAMES["zh"])))
    for form in ("pdf", "svg", "png"):
        figure.savefig(io.BytesIO(), format=form, bbox_inches="tight")
    assert faults(figure) == []


@pytest.mark.parametrize(
    "name", ["ale", "overview", "panels", "surface", "poor importance", "tree"]
)
@pytest.mark.parametrize(
    "change",
    [
        lambda axes: [note.remove() for note in axes[0].texts[:1]],
        lambda axes: axes[0].clear(),
        lambda axes: axes[0].remove(),
        lambda axes: [ax for ax in axes if ax.get_subplotspec()][-1].remove(),
    ],
    ids=["a note", "cleared", "first", "last"],
)
def test_a_figure_still_draws_after_the_user_takes_part_of_it_away(name, change):
    figure = alone(kinds()[name])
    figure.suptitle("Mine")
    figure.canvas.draw()
    change(figure.axes)
    assert "Mine" in [words for words, _ in drawn_words(figure)]


@pytest.mark.parametrize("name", ["curve", "contour", "importance"])
def test_a_plot_goes_into_a_subfigure_an_inset_or_axes_placed_by_hand(name):
    left, right = plt.figure(figsize=(9, 3), layout="constrained").subfigures(1, 2)
    kinds()[name].draw(left.add_subplot())
    kinds()[name].draw(right.add_subplot(xticks=[], yticks=[]).inset_axes((0.4, 0.4, 0.5, 0.5)))
    assert faults(left.figure) == []
    ax = plt.figure().add_axes((0.4, 0.3, 0.45, 0.6))
    assert faults(kinds()[name].draw(ax).figure) == [] and ax.get_position().x0 == 0.4
