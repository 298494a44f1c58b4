"""Runs a page's code in a process of its own, and tidies what it puts out."""

import multiprocessing
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any

import nbformat
from nbformat import NotebookNode

from sitegen import BuildError, worker
from sitegen.pages import Page, has_tag
from sitegen.processes import kill_descendants
from sitegen.scratch import scratch_folder

PLOTLY = "application/vnd.plotly.v1+json"
PIXEL_RATIO = 2
SECONDS_FOR_A_CELL = 600
# A fork of a server that has loaded the libraries starts at once. Only on Linux is that safe.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
_SIMULATED = re.compile(r"^SimulatedDataWarning: .*\n", re.MULTILINE)
_NO_GLYPH = re.compile("missing from (current )?font|not have a glyph|No installed font")
_LEFTOVER = re.compile(r"(array\(\[+|\[)?<(Axes|Figure|matplotlib|mpl_toolkits)|\[?Text\(")

Outputs = list[list[NotebookNode]]


def run_in_kernel(page: Page) -> tuple[Outputs, bool]:
    """The outputs of each code cell, and whether the page fell back on simulated data."""
    outputs, simulated = [], False
    with _new_process() as connection:
        for cell in page.code_cells:
            cell_outputs = _run_cell(connection, page, cell)
            for output in cell_outputs:
                if output.get("name") == "stderr":
                    output.text, count = _SIMULATED.subn("", output.text)
                    simulated |= count > 0
                    is_meant = has_tag(cell, "warns") and not _NO_GLYPH.search(output.text)
                    if output.text.strip() and not is_meant:
                        raise BuildError(f"{page.locate(cell)} warned:\n{output.text}")
            outputs.append([_plain(output) for output in cell_outputs if _is_shown(output)])
    return outputs, simulated


@contextmanager
def _new_process() -> Iterator[Connection]:
    context: Any = multiprocessing.get_context(START_METHOD)
    if START_METHOD == "forkserver":
        context.set_forkserver_preload(["sitegen.preload"])
    ours, theirs = context.Pipe()
    with scratch_folder() as private, scratch_folder() as empty, ours:
        process = context.Process(target=worker.serve, args=(theirs, private, empty))
        with theirs:
            process.start()
        try:
            yield ours
        finally:
            kill_descendants(process.pid)
            process.kill()
            process.join()


def _run_cell(connection: Connection, page: Page, cell: NotebookNode) -> list[NotebookNode]:
    try:
        connection.send(cell.source)
        is_done = connection.poll(SECONDS_FOR_A_CELL)
        outputs, error = connection.recv() if is_done else ([], "It took too long.")
    except (EOFError, OSError):
        outputs, error = [], "Its process died."
    if error:
        raise BuildError(f"{page.locate(cell)} failed:\n{error}")
    return nbformat.from_dict(outputs)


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
