"""From starting the app to its first picture, with nothing compiled and at a later launch."""

import tempfile
from statistics import median
from typing import Any

from benchmarks.browser import chromium, launched
from benchmarks.document import data_dir, multiple, seconds, section, table
from mfd_core.session import warm_up

LINE = "window.mfdExploring?.view?.line.drawn"
TABLES = "document.querySelectorAll('.chart .scatterlayer:has(text)').length >= 2"
ROUNDS = 3


def _launch(browser: Any, files: list[Any], path: str, picture: str, **variables: str) -> float:
    command = ["mfd_core", *files, "--no-browser", "--port"]
    with launched(browser, command, path, picture, **variables) as (_, taken):
        return taken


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
        "The opening example's line": ([], "", LINE),
        "The toy tables": ([], "distances?data=toy-cycles", TABLES),
        "PROTEINS' line": ([data_dir() / "tu" / "PROTEINS.zip"], "", LINE),
    }
    warm_up.run()  # The later launches need the compiled code on disk.
    with sync_playwright() as playwright:
        browser = chromium(playwright)
        times = {name: _in_turn(browser, *case) for name, case in cases.items()}
    rows = [[name, seconds(a), seconds(b), multiple(a / b)] for name, (a, b) in times.items()]
    return section(
        "The first start",
        "In headless Chromium, from starting the process to the first picture. The launches take "
        "turns, and a first one has an empty folder for compiled code.",
        table([f"Median of {ROUNDS}", "Nothing compiled", "Later launch", "Multiple"], rows),
    )
