import pytest

from sitegen import prose


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("so $x_i$ and\n$$\na +\n b\n$$", ["x_i", "a + b"]),
        (r"from \$5 to \$6", []),
        ("from $5 to $6, or $5-$6", []),
        ("`$x$` and\n```\n$y$\n```", []),
        ("取$v$时", ["v"]),
    ],
)
def test_formulas_are_told_from_prices_and_code(text, expected):
    assert prose.formulas(text) == expected


def test_links_keep_their_brackets_and_are_not_sought_in_code_or_maths():
    text = "[a](b.py#c), [paper](https://doi.org/10.1/S0(99)1), `f[0](x)` and $E[f](x)$"
    assert prose.links(text) == ["b.py#c", "https://doi.org/10.1/S0(99)1"]


def test_anchors_are_unique_and_ignore_comments_in_code():
    text = "# What's `ice`?\n```python\n# comment\n```\n## By hand\n## By hand"
    assert prose.anchors(text) == ["whats-ice", "by-hand", "by-hand_1"]


@pytest.mark.parametrize(
    ("text", "stray"), [("**注意：**这里", True), ("**注意**：这里", False), ("`a ** 2`", False)]
)
def test_stars_that_jupyter_would_show_are_found(text, stray):
    assert prose.has_stray_stars(text) is stray
