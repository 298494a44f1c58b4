"""Builds the site: check, execute, then one strict MkDocs build for each language."""

import gc
import logging
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from sitegen import BuildError, execute, raise_any
from sitegen.authoring import check_translations
from sitegen.edition import Edition
from sitegen.form import executed_problems
from sitegen.languages import ENGLISH, choose_languages, read_languages
from sitegen.links import link_problems
from sitegen.pages import Page, find_sources, read_page
from sitegen.processes import end_with_parent
from sitegen.scratch import scratch_folder
from sitegen.translations import translate

# The front door of a site that was built without English.
_REDIRECT = '<!doctype html><meta http-equiv="refresh" content="0; url={0}"><a href="{0}">{0}</a>'

Executed = dict[str, list[Page]]  # By language.


def build_site(
    root: Path, out: Path, site_url: str, codes: list[str] | None = None, *, real_data: bool = False
) -> None:
    """Build every page in these languages, or in all. Replace `out` only if nothing is wrong."""
    _check_replaceable(out)
    check_translations(root, [], codes)
    if real_data and execute.rent_is_simulated():
        raise BuildError(
            "Pages made from simulated data are not published, and the real rent file could not "
            "be downloaded. Put rent.csv in the folder that INTERP_LIB_DATA names."
        )
    originals = _read_pages(root, [])
    executed, problems = _execute(root, originals, codes, draft=False)
    raise_any(problems)
    _publish(root, originals, executed, out, site_url, draft=False)


def build_draft(
    root: Path, out: Path, site_url: str, names: list[str], codes: list[str] | None
) -> None:
    """Build some pages to look at. Faults that would stop the whole build are only printed."""
    _check_replaceable(out)
    originals = _read_pages(root, names)
    executed, problems = _execute(root, originals, codes, draft=True)
    for problem in problems:
        print(problem)
    _publish(root, originals, executed, out, site_url, draft=True)


def english_edition(root: Path, site_url: str, shared: Path) -> Edition:
    """What plain `mkdocs serve` shows."""
    originals = _read_pages(root, [])
    executed, problems = _execute(root, originals, [ENGLISH], draft=False)
    raise_any(problems)
    _write_shared(root, shared)
    english = read_languages(root)[ENGLISH]
    return Edition(root, english, [english], originals, executed[ENGLISH], site_url, shared)


def serve(site: Path, port: int) -> None:
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        print(f"Serving http://localhost:{port}/ until Ctrl-C.", flush=True)
        server.serve_forever()


def _check_replaceable(out: Path) -> None:
    is_site = (out / "assets" / "site.css").exists() and any(out.glob("*.whl"))
    if any(out.glob("*")) and not is_site:
        raise BuildError(f"{out} holds something other than a built site. Choose an empty folder.")


def _read_pages(root: Path, names: list[str]) -> list[Page]:
    return [read_page(source) for source in find_sources(root, names)]


def _execute(
    root: Path, originals: list[Page], codes: list[str] | None, *, draft: bool
) -> tuple[Executed, list[str]]:
    languages = choose_languages(root, codes)
    translated = [translate(page, language) for language in languages for page in originals]
    pages = execute.execute_all(translated, any_version=draft)
    executed = {each.code: [page for page in pages if page.lang == each.code] for each in languages}
    return executed, executed_problems(pages, read_languages(root)[ENGLISH])


def _write_shared(root: Path, shared: Path) -> None:
    shutil.copytree(root / "docs" / "assets", shared / "assets")
    list(WheelBuilder(str(root)).build(directory=str(shared), versions=["standard"]))


def _publish(
    root: Path, originals: list[Page], executed: Executed, out: Path, site_url: str, *, draft: bool
) -> None:
    site_url = site_url.rstrip("/") + "/"
    languages = choose_languages(root, list(executed))
    # A draft may link to what it lacks.
    linked = choose_languages(root, None) if draft else languages
    out.parent.mkdir(parents=True, exist_ok=True)
    # Beside `out`, so that the last step is a rename.
    with scratch_folder(out.parent.resolve()) as scratch:
        site, editions = scratch / "site", []
        for language in languages:
            pages, shared = executed[language.code], scratch / language.code / "shared"
            _write_shared(root, shared)
            editions.append(
                Edition(root, language, linked, originals, pages, site_url, shared, draft)
            )
        with ProcessPoolExecutor(len(editions), get_context("spawn"), end_with_parent) as pool:
            for part in pool.map(_run_mkdocs, editions):
                shutil.copytree(part, site, dirs_exist_ok=True)
        if prefix := languages[0].prefix:
            (site / "index.html").write_text(_REDIRECT.format(prefix), "utf-8")
            shutil.copy(site / prefix / "404.html", site)
        if not draft:
            raise_any(link_problems(site, site_url))
        if out.exists():
            out.rename(scratch / "previous")
        site.rename(out)
    print(f"Built {len(originals)} page(s) in {', '.join(executed)}: {out}")


def _run_mkdocs(edition: Edition) -> Path:
    """In a process of its own, build one language's part of the site. Give its folder."""
    gc.set_threshold(200_000)  # Parsed pages are many small objects, which it need not revisit.
    logging.basicConfig(level=logging.WARNING)
    site = edition.shared.with_name("site")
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
    return site
