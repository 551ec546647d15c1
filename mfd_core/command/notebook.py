"""The app on graphs in memory, for a notebook or a script that goes on running."""

import contextlib
import html
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import weakref
from pathlib import Path
from typing import Any, Self

import numpy as np

from mfd_core.command import server
from mfd_core.errors import InputError
from mfd_core.session import environment, selection, steps, workspace
from mfd_core.session.study import Study, workspace_of

STARTUP_SECONDS = 120
#: The server ends when its input does, and so never outlives this process, however that ends.
#: On Windows, a waiting read of the standard input blocks whatever else touches it, such as loading
#: a library. So the pipe is read under another number, and the null device takes its place.
_SERVER = """
import os, sys, threading
sys.path.insert(0, sys.argv[1])
pipe = os.dup(0)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
threading.Thread(target=lambda: (os.read(pipe, 1), os._exit(0)), daemon=True).start()
from mfd_core.command.main import main
main(sys.argv[2:])
"""
#: A running app stays open when its variable is dropped or reused.
_running: set["App"] = set()


def explore(graphs_or_study: Any, browser: bool = True) -> "App":
    """Open the app on graphs or a `Study`, and return once it answers.

    Parameters:
        graphs_or_study: The graphs, or a `Study`, whose steps and method the app starts with.
        browser: Whether to show it at once: inline in Jupyter, and elsewhere in a new tab.

    Returns:
        The app, with `selection`, `close()` and `url`, the secret link that shows these graphs. As
        a cell's last line, it shows itself.

    Example:
        >>> with mfd.explore(graphs, browser=False) as app:
        ...     len(app.selection)
        0
    """
    given = graphs_or_study
    app = App(given if isinstance(given, Study) else Study(given))
    if browser and _cell() is not None:
        sys.modules["IPython.display"].display(app)
        app._shown_in = _cell()
    elif browser:
        server.open_link(app.url, str(app._selection_file.parent))
    return app


class App:
    """A server in a process of its own, on localhost. It works on a copy of the study."""

    def __init__(self, study: Study) -> None:
        self._study, self._view = study, workspace_of(study).view
        self._shown_in: int | None = None
        scratch = tempfile.TemporaryDirectory(prefix="mfd-explorer-")
        folder = Path(scratch.name)
        saved, log = folder / f"study{workspace.EXTENSION}", folder / "log.txt"
        self._selection_file = folder / "selection.json"
        study.save(saved)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        secret = secrets.token_urlsafe(24)
        self.url = server.link("localhost", port, secret)
        told = {environment.SELECTION_FILE: str(self._selection_file), environment.SECRET: secret}
        home = Path(__file__).resolve().parents[2]
        with log.open("wb") as output:
            self._server = subprocess.Popen(
                [sys.executable, "-c", _SERVER, home, saved, "--no-browser", f"--port={port}"],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                env=os.environ | told,
                start_new_session=True,  # Interrupting a cell must not stop it.
            )
        self._end = weakref.finalize(self, _end, self._server, scratch)
        if not self._answers(port):
            said = log.read_text(errors="replace")[-2000:]
            self.close()
            raise InputError(f"The app did not start.\n{said}")
        _running.add(self)

    @property
    def selection(self) -> np.ndarray:
        """The positions of the graphs that are selected in the app, among those that it was given.

        They stay right after isolating or sampling there. Other graphs are left out.
        """
        with contextlib.suppress(FileNotFoundError):
            self._view = json.loads(self._selection_file.read_bytes())
        opened = self._study.opened
        made, given = steps.trace(opened, self._study.steps)
        made_there, shown = steps.trace(opened, steps.parse(self._view.get("steps", "")))
        chosen = shown[selection.unpack(self._view.get("selected", ""), len(shown))]
        return np.flatnonzero(np.isin(given, chosen) & (made == made_there))

    def close(self) -> None:
        """Stop the server. `selection` stays as it was."""
        _ = self.selection
        self._end()
        _running.discard(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<MFD Explorer at {self.url}>" if self._end.alive else "<MFD Explorer, closed>"

    def _repr_html_(self) -> str:
        if not self._end.alive or (self._shown_in is not None and self._shown_in == _cell()):
            return html.escape(repr(self))
        return (
            f'<iframe src="{self.url}" title="MFD Explorer" allow="clipboard-write" '
            'style="width: 100%; height: 760px; border: 1px solid #8884"></iframe>'
            f'<a href="{self.url}" target="_blank">Open in a tab of its own</a>'
        )

    def _answers(self, port: int) -> bool:
        deadline = time.monotonic() + STARTUP_SECONDS
        while self._server.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), socket.create_connection(("localhost", port)):
                return True
            time.sleep(0.05)
        return False


def _end(process: subprocess.Popen[bytes], scratch: tempfile.TemporaryDirectory[str]) -> None:
    process.kill()
    process.communicate()
    scratch.cleanup()


def _cell() -> int | None:
    """The number of the running cell, inside a Jupyter kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell.execution_count if shell is not None and hasattr(shell, "kernel") else None
