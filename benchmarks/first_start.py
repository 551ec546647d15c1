"""From starting the app to its first picture, with nothing compiled and at a later launch."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from statistics import median
from typing import Any

from benchmarks.document import DOCS, data_dir, multiple, seconds, section, table
from mfd_core.session import environment, warm_up

LINE = "window.mfdExploring?.view?.line.drawn"
TABLES = "document.querySelectorAll('.chart .scatterlayer:has(text)').length >= 2"
SECRET, ROUNDS = os.urandom(16).hex(), 3


def _launch(browser: Any, files: list[Any], path: str, picture: str, **variables: str) -> float:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    line = [sys.executable, "-m", "mfd_core", *files, "--no-browser", "--port", str(port)]
    told = os.environ | {environment.SECRET: SECRET, environment.KEEP_MB: "0"} | variables
    start = time.perf_counter()
    server = subprocess.Popen(
        line, cwd=DOCS.parent, env=told, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        while server.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("localhost", port)):
                break
            time.sleep(0.02)
        page.goto(f"http://localhost:{port}/{path}token={SECRET}")
        page.wait_for_function(f"Boolean({picture})", polling=25, timeout=300_000)
        return time.perf_counter() - start
    finally:
        page.context.close()
        server.kill()
        server.wait()


def _in_turn(browser: Any, *case: Any) -> tuple[float, float]:
    first, later = [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as empty:
            first.append(_launch(browser, *case, NUMBA_CACHE_DIR=empty))
        later.append(_launch(browser, *case))
    return median(first), median(later)


def report() -> str:
    from playwright.sync_api import sync_playwright

    cases = {
        "The opening example's line": ([], "?", LINE),
        "The toy tables": ([], "distances?data=toy-cycles&", TABLES),
        "PROTEINS' line": ([data_dir() / "tu" / "PROTEINS.zip"], "?", LINE),
    }
    warm_up.run()  # The later launches need the compiled code on disk.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu-compositing"]
        )
        times = {name: _in_turn(browser, *case) for name, case in cases.items()}
    rows = [[name, seconds(a), seconds(b), multiple(a / b)] for name, (a, b) in times.items()]
    return section(
        "The first start",
        "In headless Chromium, from starting the process to the first picture. The launches take "
        "turns, and a first one has an empty folder for compiled code.",
        table([f"Median of {ROUNDS}", "Nothing compiled", "Later launch", "Multiple"], rows),
    )
