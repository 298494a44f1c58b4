"""Runs a page's code in a real Jupyter kernel, and tidies what it puts out."""

import asyncio
import os
import re
from pathlib import Path

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from sitegen import BuildError
from sitegen.pages import Page, has_tag
from sitegen.scratch import scratch_folder

PLOTLY = "application/vnd.plotly.v1+json"
PIXEL_RATIO = 2
# Pages run side by side, so each gets one thread.
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    # LightGBM starts a thread for each core all the same, and busy waiting would starve the others.
    "OMP_WAIT_POLICY": "passive",
    "OPENBLAS_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "POLARS_MAX_THREADS": "1",
    "TQDM_DISABLE": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PLOTLY_RENDERER": "plotly_mimetype",
}
_SETUP = """
%config InlineBackend.figure_formats = ["retina"]
def _set_up():
    import warnings

    # One line, and no path of the machine that built the site.
    warnings.formatwarning = lambda message, category, *_, **__: (
        f"{category.__name__}: {' '.join(str(message).split())}\\n"
    )
_set_up()
"""
_SIMULATED = re.compile(r"^SimulatedDataWarning: .*\n", re.MULTILINE)
_NO_GLYPH = re.compile("missing from (current )?font|not have a glyph|No installed font")
_LEFTOVER = re.compile(r"(array\(\[+|\[)?<(Axes|Figure|matplotlib|mpl_toolkits)|\[?Text\(")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")

Outputs = list[list[NotebookNode]]


def run_in_kernel(page: Page) -> tuple[Outputs, bool]:
    """The outputs of each code cell, and whether the page fell back on simulated data."""
    cells = [new_code_cell(cell.source) for cell in page.code_cells]
    _execute(page, cells)
    simulated = False
    for cell, original in zip(cells, page.code_cells, strict=True):
        for output in cell.outputs:
            if output.get("name") == "stderr":
                output.text, count = _SIMULATED.subn("", output.text)
                simulated |= count > 0
                is_meant = has_tag(original, "warns") and not _NO_GLYPH.search(output.text)
                if output.text.strip() and not is_meant:
                    raise BuildError(f"{page.locate(original)} warned:\n{output.text}")
    return [[_plain(out) for out in cell.outputs if _is_shown(out)] for cell in cells], simulated


def _execute(page: Page, cells: list[NotebookNode]) -> None:
    started: list[int] = []
    with scratch_folder() as private, scratch_folder() as empty:
        client = NotebookClient(
            new_notebook(cells=[new_code_cell(_SETUP), *cells]),
            km=_kernel_manager(private),
            timeout=600,
            coalesce_streams=True,
            on_cell_start=lambda cell, cell_index: started.append(cell_index),
        )
        environment = {**os.environ, **ENVIRONMENT, "IPYTHONDIR": str(private)}
        try:
            # pyzmq cannot use the loop that Windows has by default.
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(client.async_execute(cwd=empty, env=environment, cleanup_kc=True))
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            where = page.locate(page.code_cells[max(started[-1] - 1, 0)])
            raise BuildError(f"{where} failed:\n{_COLOUR.sub('', str(error))}") from None


def _kernel_manager(folder: Path) -> AsyncKernelManager:
    # With no folders to search, "python3" is this interpreter and never a user's own kernel.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if os.name == "posix":
        # Kernels that start together can pick the same TCP port.
        manager.transport, manager.ip = "ipc", str(folder / "kernel")
    return manager


def _is_shown(output: NotebookNode) -> bool:
    if output.output_type == "stream":
        return bool(output.text.strip())
    is_text = set(output.data) == {"text/plain"}
    return not (is_text and _LEFTOVER.match(output.data["text/plain"]))


def _plain(output: NotebookNode) -> NotebookNode:
    """Drop the diagram of a fitted estimator: it brings its own styles and scripts."""
    if "sk-top-container" in output.get("data", {}).get("text/html", ""):
        del output.data["text/html"]
    return output


def is_figure(output: NotebookNode) -> bool:
    return "image/png" in output.get("data", {}) or PLOTLY in output.get("data", {})


def output_text(output: NotebookNode) -> str:
    return (output.get("text") or output.data.get("text/plain", "")).rstrip()
