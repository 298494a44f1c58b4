"""Turns a cell's outputs into HTML. Figures become files, named by their content."""

import hashlib
import json
import shutil
from base64 import b64decode
from html import escape
from importlib.resources import files
from io import BytesIO

from nbformat import NotebookNode
from PIL import Image, ImageOps

from sitegen import cache
from sitegen.edition import Edition
from sitegen.kernel import PIXEL_RATIO, PLOTLY, is_figure, output_text
from sitegen.pages import Page, has_tag

_MARGIN = 12
_FIGURE_WIDTH = 2400
# A figure wider than this, fitted to a phone, would be about half its size or less.
_BROAD = 700
_THUMBNAIL_WIDTH = 560
_THUMBNAIL_LINES = 12
_LINE_LENGTH = 100


def outputs_html(edition: Edition, cell: NotebookNode) -> list[str]:
    alts = iter(cell.metadata.get("alt", []))
    return [
        _figure(edition, output, next(alts, ""))
        if is_figure(output)
        else _text_or_table(output, edition.language.code)
        for output in cell.outputs
    ]


def lead_figure(page: Page) -> tuple[NotebookNode, str] | None:
    """The figure that stands for a page, and its alt text: the preview, or else the first."""
    cells = [cell for cell in page.code_cells if not has_tag(cell, "check", "still", "sklearn")]
    for cell in sorted(cells, key=lambda cell: not has_tag(cell, "preview")):
        for output in filter(is_figure, cell.outputs):
            return output, cell.metadata.get("alt", [""])[0]
    return None


def preview_html(edition: Edition, page: Page) -> str:
    lead = lead_figure(page)
    if lead and any(has_tag(cell, "preview") for cell in page.cells):
        return _figure(edition, *lead)
    return ""


def thumbnail_html(edition: Edition, page: Page) -> str:
    if lead := lead_figure(page):
        url, width, height = _webp(edition, lead[0], _THUMBNAIL_WIDTH)
        # The API page has dozens of small cards, which the browser fills from the smaller file.
        small, small_width, _ = _webp(edition, lead[0], _THUMBNAIL_WIDTH // 2)
        choices = f' srcset="{small} {small_width}w, {url} {width}w" sizes="auto, {small_width}px"'
        return _image(url, lead[1], width, height, choices)
    text = "\n".join(output_text(output) for cell in page.code_cells[:1] for output in cell.outputs)
    lines = "&#10;".join(escape(line) for line in text.splitlines()[:_THUMBNAIL_LINES])
    return f'<samp aria-hidden="true">{lines}</samp>'


def _text_or_table(output: NotebookNode, lang: str) -> str:
    if html := output.get("data", {}).get("text/html"):
        return f'<div class="output" lang="{lang}">{html}</div>'
    text = output_text(output)
    # Short lines may be laid out in columns, which wrapping would break.
    is_long = any(len(line) > _LINE_LENGTH for line in text.splitlines())
    style = ' class="wrapped"' if is_long else ""
    return f'<div class="output" lang="{lang}"><pre{style}>{escape(text)}</pre></div>'


def _figure(edition: Edition, output: NotebookNode, alt: str) -> str:
    url, width, height = _webp(edition, output, _FIGURE_WIDTH)
    width, height = width // PIXEL_RATIO, height // PIXEL_RATIO
    label = escape(edition.language.labels["enlarge"])
    parts = [
        f'<a href="{url}">{_image(url, alt, width, height)}</a>',
        f'<button class="plain-button enlarge">{label}</button>',
        _plotly_button(edition, output) if PLOTLY in output.data else "",
    ]
    style = "figure broad" if width > _BROAD else "figure"
    return f'<figure class="{style}" style="--width: {width}px">{"".join(parts)}</figure>'


def _image(url: str, alt: str, width: int, height: int, attributes: str = "") -> str:
    size = f'width="{width}" height="{height}"'
    return f'<img src="{url}" alt="{escape(alt)}" {size} loading="lazy"{attributes}>'


def _plotly_button(edition: Edition, output: NotebookNode) -> str:
    text = json.dumps(output.data[PLOTLY], separators=(",", ":"))
    name = f"figures/{_digest(text)}.json"
    (edition.shared / name).write_text(text, "utf-8")
    shutil.copy(str(files("plotly") / "package_data" / "plotly.min.js"), edition.shared)
    label = escape(edition.language.labels["interactive"])
    return f'<button class="button" data-figure="/{name}">{label}</button><p role="status"></p>'


def _webp(edition: Edition, output: NotebookNode, max_width: int) -> tuple[str, int, int]:
    """Publish a PNG output as WebP, at about a third of its weight. Give its address and size."""
    png = output.data["image/png"]
    name = f"figures/{_digest(png)}-{max_width}.webp"
    entry = edition.root / ".cache" / f"{name}.gz"
    if not (webp := cache.load(entry)):
        webp = _as_webp(b64decode(png), max_width)
        cache.store(entry, webp)
    (edition.shared / "figures").mkdir(exist_ok=True)
    (edition.shared / name).write_bytes(webp)
    return f"/{name}", *Image.open(BytesIO(webp)).size


def _as_webp(png: bytes, max_width: int) -> bytes:
    image = Image.open(BytesIO(png)).convert("RGBA")
    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    # A 3D figure comes with wide empty margins.
    image = ImageOps.expand(image.crop(ImageOps.invert(image).getbbox()), _MARGIN, "white")
    image.thumbnail((max_width, 4 * max_width), Image.Resampling.LANCZOS)
    webp = BytesIO()
    image.save(webp, "webp", quality=85)
    return webp.getvalue()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
