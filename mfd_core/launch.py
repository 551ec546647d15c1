"""Starting the app's server, and reading the files that it was started on."""

import functools
import importlib
import json
import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from mfd_core.errors import InputError

if TYPE_CHECKING:
    from mfd_core.graphs.graphset import GraphSet

#: The paths given on the command line, as JSON. A browser has no way to name a path.
PATHS_VARIABLE = "MFD_EXPLORER_PATHS"
_reading = threading.Lock()


def app_script() -> Path:
    """`app.py` inside an installed package, or beside the package in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def launch(paths: list[str], host: str, port: int | None, browser: bool) -> None:
    """Serve the app until interrupted."""
    if paths:
        os.environ[PATHS_VARIABLE] = json.dumps([os.path.abspath(path) for path in paths])
    from streamlit.web import cli

    threading.Thread(target=_get_ready, args=(bool(paths),), daemon=True).start()
    options = [f"--server.address={host}", f"--server.headless={not browser}"]
    options += ["--browser.gatherUsageStats=false", *[f"--server.port={port}"] * (port is not None)]
    if host in ("0.0.0.0", "::"):
        # Otherwise Streamlit asks a web service for this machine's public address.
        options.append("--browser.serverAddress=localhost")
    cli.main(["run", str(app_script()), *options], prog_name="mfd-explorer")


def given_paths() -> list[str]:
    return json.loads(os.environ.get(PATHS_VARIABLE, "[]"))


def read_paths() -> tuple["GraphSet", tuple[str, ...]]:
    """The graphs in those paths, read once, and a message for each file that could not be read."""
    with _reading:
        return _read(tuple(given_paths()))


@functools.cache
def _read(paths: tuple[str, ...]) -> tuple["GraphSet", tuple[str, ...]]:
    from mfd_core.io.read import read_report

    report = read_report(list(paths))
    if report.graphs is None:
        raise InputError("\n".join(report.problems[:5]))
    return report.graphs, report.problems


def _get_ready(has_paths: bool) -> None:
    """Use the time in which the browser starts."""
    from mfd_core.runtime.compiled import COMPILING, on_first_compile

    on_first_compile(lambda: print(COMPILING, flush=True))
    try:
        for problem in read_paths()[1] if has_paths else ():
            print(problem, flush=True)
    except InputError as error:
        print(error, flush=True)
    importlib.import_module("mfd_core.api")
