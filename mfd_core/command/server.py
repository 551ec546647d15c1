"""Starting the app's server."""

import atexit
import gc
import importlib
import json
import os
import threading
from pathlib import Path

from mfd_core.errors import InputError
from mfd_core.session import environment


def app_script() -> Path:
    """`app.py` inside an installed package, or beside the package in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def serve(paths: list[str], host: str, port: int | None, browser: bool, keep: bool) -> None:
    """Serve the app until interrupted."""
    if paths:
        os.environ[environment.PATHS] = json.dumps([os.path.abspath(path) for path in paths])
    if not keep:
        os.environ[environment.KEEP_MB] = "0"
    # OpenBLAS's idle threads would spin on cores that the browser needs. It reads this as it loads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    atexit.register(gc.freeze)  # Python's last search for garbage would only delay Ctrl-C.
    from streamlit.web import cli

    threading.Thread(target=_get_ready, args=(bool(paths),), daemon=True).start()
    options = [f"--server.address={host}", f"--server.headless={not browser}"]
    options.append("--browser.gatherUsageStats=false")
    if port is not None:
        options.append(f"--server.port={port}")
    if host in ("0.0.0.0", "::"):
        # Otherwise Streamlit asks a web service for this machine's public address.
        options.append("--browser.serverAddress=localhost")
    cli.main(["run", str(app_script()), *options], prog_name="mfd-explorer")


def _get_ready(has_paths: bool) -> None:
    """Use the time in which the browser starts."""
    from mfd_core.runtime.compiled import compiling_in_words, on_first_compile
    from mfd_core.session import source

    on_first_compile(lambda: print(compiling_in_words(), flush=True))
    try:
        for problem in source.named("launch").problems if has_paths else ():
            print(problem, flush=True)
    except InputError as error:
        print(error, flush=True)
    importlib.import_module("mfd_core.api")
