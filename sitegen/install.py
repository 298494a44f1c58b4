"""What a reader must install to run a page."""

import re

from sitegen.edition import Edition
from sitegen.pages import Page, has_tag

# Packages that the library does not bring, and the code that needs each of them.
_PACKAGES = {
    "lightgbm": r"\b(import|from) lightgbm\b",
    "xgboost": r"\b(import|from) xgboost\b",
    "catboost": r"\b(import|from) catboost\b",
    "statsmodels": r"\b(import|from) statsmodels\b",
    "plotly": r"\b(import|from) plotly\b|\.plot_interactive\(",
    "polars pyarrow": r"\b(import|from) polars\b",
    "openpyxl": r"_excel\(",
    '"dask[distributed]"': r"\bdistributed import\b",
    "noto-cjk-sans-otc": r'\bil\.options\(lang="(zh|ja)"|[\u3040-\u9fff]',
}
_NEED_LIBOMP = {"lightgbm", "xgboost"}


def install_command(edition: Edition, page: Page) -> str:
    """The line that installs the site's own wheel, and whatever else the page's code needs."""
    return " ".join(["pip install", edition.absolute(edition.wheel), *_packages(page)])


def install_notes(edition: Edition, page: Page) -> list[str]:
    """What pip cannot install."""
    needs_libomp = _NEED_LIBOMP.intersection(_packages(page))
    return [edition.language.labels["install_macos"]] if needs_libomp else []


def install_markdown(edition: Edition, page: Page) -> str:
    command = f"```bash\n{install_command(edition, page)}\n```"
    parts = [edition.language.labels["install_page"], command, *install_notes(edition, page)]
    return "\n\n".join(['<div class="install" markdown>', *parts, "</div>"])


def _packages(page: Page) -> list[str]:
    shown = (cell.source for cell in page.code_cells if not has_tag(cell, "check", "still"))
    code = "\n".join(shown)
    return [package for package, use in _PACKAGES.items() if re.search(use, code)]
