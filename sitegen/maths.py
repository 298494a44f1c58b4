"""Typesets LaTeX as SVG during the build, so that formulas need no script and no font."""

from copy import deepcopy
from functools import cache
from html import escape
from xml.etree import ElementTree

import ziamath

_SIZE = 20  # Drawing units in the formula's em.
_SCALE = 1.12  # The maths font is smaller than the text's at the same size.


@cache
def formula_svg(latex: str, *, block: bool) -> tuple[str, dict[str, str]]:
    """A formula that scales with its text, and by id the glyphs that it refers to."""
    formula = ziamath.Latex(latex, size=_SIZE, inline=not block, color="currentColor")
    svg = deepcopy(formula.svgxml())
    glyphs = {}
    for symbol in svg.findall("symbol"):
        glyphs[symbol.attrib["id"]] = ElementTree.tostring(symbol, encoding="unicode")
        svg.remove(symbol)
    _, top, width, height = (float(n) * _SCALE / _SIZE for n in svg.attrib["viewBox"].split())
    style = f"width:{width:.2f}em;height:{height:.2f}em;vertical-align:{-top - height:.2f}em"
    body = "".join(ElementTree.tostring(child, encoding="unicode") for child in svg)
    return (
        f'<svg class="maths" role="img" aria-label="{escape(latex)}" style="{style}" '
        f'viewBox="{svg.attrib["viewBox"]}">{body}</svg>'
    ), glyphs
