"""Typesets LaTeX as SVG during the build, so that formulas need no script and no font."""

import re
import warnings
from copy import deepcopy
from functools import cache
from html import escape
from xml.etree import ElementTree

# ziamath finds its font by a call that Python 3.11 and 3.12 deprecate.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    import ziamath

_SIZE = 20  # Drawing units in the formula's em.
_SCALE = 1.12  # The maths font is smaller than the text's at the same size.
_PLACEHOLDER = re.compile(r'<span data-(block|inline)="([0-9a-f]+)"></span>')


def placeholder(latex: str, block: bool) -> str:
    """A stand-in for a formula, with nothing in it that a Markdown parser would change."""
    return f'<span data-{"block" if block else "inline"}="{latex.encode().hex()}"></span>'


def typeset(html: str) -> str:
    """Fill in the placeholders. Each glyph is drawn once, however often the page uses it."""
    glyphs: dict[str, str] = {}

    def fill(match: re.Match[str]) -> str:
        block = match[1] == "block"
        svg, used = formula_svg(bytes.fromhex(match[2]).decode(), block=block)
        glyphs.update(used)
        return f'<span class="formula" tabindex="0">{svg}</span>' if block else svg

    html = _PLACEHOLDER.sub(fill, html)
    return f'{html}<svg class="glyphs" aria-hidden="true">{"".join(glyphs.values())}</svg>'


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
