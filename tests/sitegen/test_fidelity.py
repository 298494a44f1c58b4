import pytest

from sitegen import ROOT
from sitegen.fidelity import differences
from sitegen.languages import read_languages

LANGUAGES = read_languages(ROOT)


def compare(english, chinese):
    return differences(english, chinese, LANGUAGES["en"], LANGUAGES["zh"])


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (r"It costs \$100,000.", "价格为 10 万美元。"),
        ("Two of twenty rows, in 3D.", "20 个样本中的 2 个，三维。"),
        ("1.5 million rows", "150 万个样本"),
        ("It is -0.5, over 10-20 rows.", "它是−0.5，共 10 到 20 行。"),
        (r"A loss of −\$500.", "损失为 -500 美元。"),
        ("At 30, 120 die.", "在 30，120 人死亡。"),
        ("From 0.5 to 7, $x$ [rises](a.py).", "$x$ 到 7 为止都在[上升](a.py)，起点是 0.5。"),
    ],
)
def test_a_faithful_translation_may_reorder_and_respell(english, chinese):
    assert compare(english, chinese) == []


@pytest.mark.parametrize(
    ("english", "chinese", "problem"),
    [
        ("It is 0.82.", "它是 0.28。", "lacks the number 0.82"),
        ("It is -0.5.", "它是 0.5。", "lacks the number -0.5"),
        ("From −3 to 3.", "从 3 到 3。", "lacks the number -3"),
        (r"It is −\$500.", "它是 500 美元。", "lacks the number -500"),
        ("It is 2.", "它是−2。", "adds the number -2"),
        ("It is high.", "它是 95。", "adds the number 95"),
        ("Take $x_i$.", "取 $x_j$。", "lacks the formula x_i"),
        ("See [it](a.py).", "见[此](b.py)。", "adds the link b.py"),
        ("## Title", "### 标题", "has headings of levels [3], not [2]"),
        ("Impurity", "杂质", "uses the banned term 杂质: write 不纯度"),
        (
            "**Note:** this",
            "**注意：**这里",
            "shows a stray **: keep punctuation outside the stars",
        ),
    ],
)
def test_an_unfaithful_translation_is_told_what_differs(english, chinese, problem):
    assert problem in compare(english, chinese)
