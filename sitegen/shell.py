"""Runs cells in this process with IPython, and collects the outputs that a notebook would hold."""

import os
import sys
import warnings
from base64 import b64encode
from pathlib import Path
from typing import Any, TextIO

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

Output = dict[str, Any]


class _Results(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.show("execute_result", format_dict, md_dict, execution_count=self.prompt_count)


class _Displays(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **__: Any) -> None:
        self.shell.show("display_data", data, metadata)


class NotebookShell(InteractiveShell):
    """It takes over the process: its streams, its warnings and its `__main__`."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            ipython_dir=str(folder),
            config=Config(
                HistoryManager={"enabled": False}, InlineBackend={"figure_formats": {"retina"}}
            ),
            colors="nocolor",
            displayhook_class=_Results,
            display_pub_class=_Displays,
        )
        self._outputs: list[Output] = []
        self._error = ""
        self._streams = {name: _redirect(name, folder / name) for name in ("stdout", "stderr")}
        warnings.formatwarning = _one_line

    def outputs_and_error(self, source: str) -> tuple[list[Output], str]:
        self._outputs, self._error = [], ""
        self.run_cell(source, store_history=True)
        self._collect_text()
        return self._outputs, self._error

    def show(self, kind: str, data: Output, metadata: Output | None, **more: Any) -> None:
        self._collect_text()
        data = {
            mime: b64encode(value).decode() if isinstance(value, bytes) else value
            for mime, value in data.items()
        }
        self._outputs.append(
            {"output_type": kind, "data": data, "metadata": metadata or {}, **more}
        )

    def enable_gui(self, gui: Any = None) -> None:
        """matplotlib asks for an event loop, which inline figures do without."""

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        """Also called when a figure fails to draw, after the cell's own code has succeeded."""
        self._error += "\n".join(stb)

    def _collect_text(self) -> None:
        for name, stream in self._streams.items():
            getattr(sys, name).flush()
            if text := stream.read():
                self._outputs.append({"output_type": "stream", "name": name, "text": text})


def _redirect(name: str, path: Path) -> TextIO:
    """Send a stream to a file, with what compiled code writes to it. Give the file, to read."""
    writer = path.open("a", encoding="utf-8", buffering=1)
    os.dup2(writer.fileno(), {"stdout": 1, "stderr": 2}[name])
    setattr(sys, name, writer)
    return path.open(encoding="utf-8", errors="replace")


def _one_line(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> str:
    """A warning with no path of the machine that built the site."""
    return f"{category.__name__}: {' '.join(str(message).split())}\n"
