"""Fills pages with their outputs, and runs only those that the cache does not hold."""

import functools
import json
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import nbformat
from joblib import cpu_count

from sitegen import BuildError, cache, kernel
from sitegen.pages import Page, has_tag


def execute_all(pages: list[Page], *, any_version: bool = False) -> list[Page]:
    """Run the pages side by side, one on each core. The first failure stops the rest."""
    if any(_uses_rent(page) for page in pages):
        rent_is_simulated()  # Download once, before the pages all try to.
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(lambda page: execute(page, any_version=any_version), pages))


def execute(page: Page, *, any_version: bool = False) -> Page:
    """The page with its outputs. `any_version` accepts those of an older library, for drafts."""
    if not page.code_cells:
        return page
    entry = _cache_folder(page, _uses_rent(page) and rent_is_simulated()) / _cache_name(page)
    if any_version and not entry.exists():
        entry = next(entry.parent.glob(f"{entry.name.split('-')[0]}-*"), entry)
    if not (data := cache.load(entry)):
        return run(page)
    stored = nbformat.from_dict(json.loads(data))
    return _with_outputs(page, stored.outputs, stored.simulated)


def run(page: Page) -> Page:
    """Run the page whatever the cache holds, and store its outputs."""
    start, name = time.perf_counter(), _cache_name(page)
    outputs, simulated = kernel.run_in_kernel(page)
    print(f"Ran {page.source} ({page.lang}) in {time.perf_counter() - start:.1f} s", flush=True)
    entry = _cache_folder(page, simulated) / name
    for old in entry.parent.glob("*"):
        old.unlink(missing_ok=True)
    cache.store(entry, json.dumps({"outputs": outputs, "simulated": simulated}).encode())
    return _with_outputs(page, outputs, simulated)


@functools.cache
def rent_is_simulated() -> bool:
    from interp_lib import datasets

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        datasets.load_rent(offline="simulate")
    return any(warning.category is datasets.SimulatedDataWarning for warning in caught)


def _uses_rent(page: Page) -> bool:
    return any("load_rent" in cell.source for cell in page.code_cells)


def _cache_folder(page: Page, simulated: bool) -> Path:
    source, data = page.source, "simulated" if simulated else "real"
    return source.root / ".cache" / "outputs" / data / page.lang / source.kind / source.name


def _cache_name(page: Page) -> str:
    """A hash of the code, and one of all else that the outputs depend on. Prose plays no part."""
    root = page.source.root
    code = json.dumps([[cell.source, has_tag(cell, "warns")] for cell in page.code_cells])
    library = [
        path
        for path in sorted((root / "interp_lib").rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    ]
    runner = [Path(__file__).with_name(f"{name}.py") for name in ("kernel", "shell", "worker")]
    files = [*library, root / "requirements.lock", *runner]
    version = cache.digest([path.read_bytes() for path in files])
    return f"{cache.digest([code.encode()])}-{version}.gz"


def _with_outputs(page: Page, outputs: kernel.Outputs, simulated: bool) -> Page:
    page = replace(page, cells=deepcopy(page.cells), simulated=simulated)
    cells = page.code_cells
    for cell, cell_outputs in zip(cells, outputs, strict=True):
        cell.outputs = cell_outputs
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        _attach_stills(page, cell, following)
    return page


def _attach_stills(
    page: Page, cell: nbformat.NotebookNode, following: nbformat.NotebookNode | None
) -> None:
    """Give each plotly output an image, for the site and for notebook viewers without plotly."""
    interactive = [out for out in cell.outputs if kernel.PLOTLY in out.get("data", {})]
    offered = following.outputs if following and has_tag(following, "still") else []
    stills = [out for out in offered if "image/png" in out.get("data", {})]
    if len(stills) != len(interactive):
        raise BuildError(
            f"{page.locate(cell)} shows {len(interactive)} plotly figure(s), but "
            f'{len(stills)} still(s) follow. Draw one for each, in a cell with tags=["still"].'
        )
    for output, still in zip(interactive, stills, strict=True):
        output.data["image/png"] = still.data["image/png"]
        output.metadata = still.metadata
