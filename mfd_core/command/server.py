"""Starting the app's server."""

import atexit
import contextlib
import gc
import html
import importlib
import json
import logging
import os
import socket
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from mfd_core.errors import InputError
from mfd_core.session import environment

#: What the command asks of the server. `streamlit run` asks for neither.
_asked = {"link": False, "browser": False}


def app_script() -> Path:
    """`app.py` inside an installed package, or beside the package in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def serve(
    paths: list[str],
    host: str,
    port: int | None,
    browser: bool,
    keep: bool,
    reading: dict[str, Any],
) -> None:
    """Serve the app until interrupted."""
    if paths:
        os.environ[environment.PATHS] = json.dumps([os.path.abspath(path) for path in paths])
        os.environ[environment.READING] = json.dumps(reading) if reading else ""
    if not keep:
        os.environ[environment.KEEP_MB] = "0"
    # OpenBLAS's idle threads would spin on cores that the browser needs. It reads this as it loads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    atexit.register(gc.freeze)  # Python's last search for garbage would only delay Ctrl-C.
    from click import Abort
    from streamlit.web import cli

    threading.Thread(target=_get_ready, daemon=True).start()
    _asked.update(link=True, browser=browser)
    # Streamlit's own greeting has no secret, and may ask a web service for this machine's address.
    options = ["--server.headless=true", "--logger.hideWelcomeMessage=true"]
    options += [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    options += [] if port is None else [f"--server.port={port}"]
    with contextlib.suppress(Abort):  # Ctrl-C is the ordinary way to stop.
        cli.main(["run", str(app_script()), *options], "mfd-explorer", standalone_mode=False)


def link(host: str, port: int, secret: str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/?{environment.TOKEN}={secret}"


def open_link(url: str, folder: str) -> None:
    """Every user can read a browser's command line, so the link goes by way of a private file."""
    page, text = Path(folder) / "mfd-explorer.html", html.escape(url)
    page.write_text(f'<meta http-equiv="refresh" content="0;url={text}"><a href="{text}">Open</a>')
    _open(page.as_uri())


def _open(url: str) -> None:
    """Some browsers return only when they are closed."""
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


@contextlib.asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Once the server listens, print the link and open it."""
    from streamlit import config
    from streamlit.web.server import server_util

    from mfd_core.command.gate import LOCAL

    address, port = config.get_option("server.address"), config.get_option("server.port")
    host = server_util.get_display_address(address or "localhost")
    logging.getLogger("uvicorn.error").setLevel(logging.WARNING)
    environment.personal = address in LOCAL
    with contextlib.ExitStack() as stack:
        if _asked["link"]:
            url = link(host, port, environment.secret)
            print(f"MFD Explorer is at {url}", flush=True)
            if host != address:
                print(
                    f"From other machines: {link(socket.gethostname(), port, environment.secret)}"
                )
            print("Whoever has this link sees your files. Ctrl-C stops the app.", flush=True)
            if _asked["browser"]:
                open_link(url, stack.enter_context(tempfile.TemporaryDirectory()))
        elif not config.get_option("server.headless"):
            _open(server_util.get_url(host))
        yield


def _get_ready() -> None:
    """Use the time in which the browser starts."""
    from mfd_core.runtime.compiled import compiling_in_words, on_first_compile
    from mfd_core.session import source

    on_first_compile(lambda: print(compiling_in_words(), flush=True))
    paths = environment.launch_paths()
    try:
        for problem in (
            source.launched(paths, environment.launch_reading()).problems if paths else ()
        ):
            print(problem, flush=True)
    except InputError as error:
        print(error, flush=True)
    importlib.import_module("mfd_core.api")
