"""Builds the site: check, execute, then one strict MkDocs build for each language."""

import logging
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from sitegen import BuildError, execute, raise_any
from sitegen.authoring import check_translations
from sitegen.edition import Edition
from sitegen.form import form_problems
from sitegen.languages import ENGLISH, read_languages
from sitegen.links import link_problems
from sitegen.pages import Page, find_sources, read_page
from sitegen.scratch import scratch_folder


def build_site(root: Path, out: Path, site_url: str, *, real_data: bool = False) -> None:
    """Build everything, and replace `out` only if nothing is wrong."""
    _check_replaceable(out)
    check_translations(root, [])
    if real_data and execute.rent_is_simulated():
        raise BuildError(
            "Pages made from simulated data are not published, and the real rent file could not "
            "be downloaded. Put rent.csv in the folder that INTERP_LIB_DATA names."
        )
    pages, problems = _executed_pages(root, [], draft=False)
    raise_any(problems)
    _publish(root, pages, out, site_url, list(read_languages(root)), draft=False)


def build_draft(
    root: Path, out: Path, site_url: str, names: list[str], codes: list[str] | None
) -> None:
    """Build some pages to look at. Faults that would stop the whole build are only printed."""
    _check_replaceable(out)
    known = list(read_languages(root))
    raise_any([f"{code!r} is not one of {known}." for code in codes or [] if code not in known])
    pages, problems = _executed_pages(root, names, draft=True)
    for problem in problems:
        print(problem)
    _publish(root, pages, out, site_url, [c for c in known if c in (codes or known)], draft=True)


def english_edition(root: Path, site_url: str, shared: Path) -> Edition:
    """What plain `mkdocs serve` shows."""
    pages, problems = _executed_pages(root, [], draft=False)
    raise_any(problems)
    _write_shared(root, shared)
    english = read_languages(root)[ENGLISH]
    return Edition(root, english, [english], pages, site_url, shared)


def serve(site: Path, port: int) -> None:
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        print(f"Serving http://localhost:{port}/ until Ctrl-C.", flush=True)
        server.serve_forever()


def _check_replaceable(out: Path) -> None:
    is_site = (out / "assets" / "site.css").exists() and any(out.glob("*.whl"))
    if any(out.glob("*")) and not is_site:
        raise BuildError(f"{out} holds something other than a built site. Choose an empty folder.")


def _executed_pages(root: Path, names: list[str], *, draft: bool) -> tuple[list[Page], list[str]]:
    sources = find_sources(root, names)
    pages = execute.execute_all([read_page(source) for source in sources], any_version=draft)
    english = read_languages(root)[ENGLISH]
    return pages, [problem for page in pages for problem in form_problems(page, english)]


def _write_shared(root: Path, shared: Path) -> None:
    shutil.copytree(root / "docs" / "assets", shared / "assets")
    list(WheelBuilder(str(root)).build(directory=str(shared), versions=["standard"]))


def _publish(
    root: Path, pages: list[Page], out: Path, site_url: str, codes: list[str], *, draft: bool
) -> None:
    site_url = site_url.rstrip("/") + "/"
    languages = read_languages(root)
    out.parent.mkdir(parents=True, exist_ok=True)
    # Beside `out`, so that the last step is a rename.
    with scratch_folder(out.parent.resolve()) as scratch:
        site, shared = scratch / "site", scratch / "shared"
        _write_shared(root, shared)
        for code in codes:
            all_languages = list(languages.values())
            _run_mkdocs(
                Edition(root, languages[code], all_languages, pages, site_url, shared, draft), site
            )
        if not draft:
            raise_any(link_problems(site, site_url))
        if out.exists():
            out.rename(scratch / "previous")
        site.rename(out)
    print(f"Built {len(pages)} page(s) in {', '.join(codes)}: {out}")


def _run_mkdocs(edition: Edition, site: Path) -> None:
    logging.basicConfig(level=logging.WARNING)
    config = load_config(
        str(edition.root / "mkdocs.yml"),
        site_dir=str(site / edition.language.prefix),
        strict=not edition.draft,
        extra={"edition": edition},
    )
    try:
        mkdocs_build(config)
    except Abort as error:
        raise BuildError(f"MkDocs stopped on {edition.language.name}: {error}") from None
