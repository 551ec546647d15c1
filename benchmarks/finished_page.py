"""From an action in Chromium to the finished page, with its map and explanations."""

import functools
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.browser import IDLE, chromium, launched
from benchmarks.document import data_dir, multiple, seconds, section, table
from mfd_core.session import warm_up

FINISHED = f"""{IDLE} && globalThis.mfdExploring?.view?.map.drawn
    && !document.querySelector('[data-waiting]')"""
COMMAND = ["mfd_core", "--no-browser", "--port"]
STARTS = 7


def _timed(page: Any, action: Callable[[], Any]) -> tuple[float, int]:
    """The seconds, and the bytes that the server sent."""
    page.wait_for_function(FINISHED)
    page.wait_for_timeout(700)
    page.evaluate("window.received = 0; window.before = location.search")
    start = time.perf_counter()
    action()
    page.wait_for_function("location.search !== window.before", polling=10)
    page.wait_for_function(FINISHED, polling=10)
    return time.perf_counter() - start, page.evaluate("window.received")


def _nci1(browser: Any) -> tuple[float, float]:
    """The seconds of an opening and of a move, on a new server."""
    with launched(browser, COMMAND, "") as (page, _):
        page.wait_for_function(FINISHED)
        page.goto(page.url.split("/clusters")[0] + "/data")
        page.locator("input[type=file]").first.wait_for(state="attached")
        start = time.perf_counter()
        page.locator("input[type=file]").first.set_input_files(data_dir() / "tu" / "NCI1.zip")
        page.get_by_role("button", name="See the clusters").click()
        page.wait_for_function(FINISHED, polling=10)
        opening = time.perf_counter() - start
        slider = page.get_by_role("slider", name="Weight of node data")
        return opening, _timed(page, functools.partial(slider.press, "ArrowRight"))[0]


def _actions(browser: Any, file: Path) -> dict[str, tuple[float, int]]:
    with launched(browser, ["mfd_core", file, *COMMAND[1:]], "clusters?k=2") as (page, _):

        def lasso(k: int) -> None:
            box = page.locator(".points.map").bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            page.mouse.move(x, y)
            page.mouse.down()
            for dx, dy in (90 + 9 * k, 0), (90, 90), (0, 90):
                page.mouse.move(x + dx, y + dy)
            page.mouse.up()

        actions: dict[str, Callable[[int], Any]] = {
            "A change of K": lambda k: page.get_by_role("slider", name="Clusters K").press(
                "ArrowRight"
            ),
            "A lasso, with its explanation": lasso,
        }
        found = {}
        for name, action in actions.items():
            times, sizes = zip(
                *(_timed(page, functools.partial(action, k)) for k in range(3)), strict=True
            )
            found[name] = median(times), max(sizes)
    return found


def report() -> str:
    from playwright.sync_api import sync_playwright

    files = (
        data_dir() / "tu" / "PROTEINS.zip",
        data_dir() / "mat" / "TWITTER-Real-Graph-Partial.mat",
    )
    warm_up.run()  # A first start would otherwise do this beside the measurements.
    with sync_playwright() as playwright:
        browser = chromium(playwright)
        rounds = [_nci1(browser) for _ in range(STARTS + 1)]
        medians = np.median(rounds[1:], axis=0)  # The first round may compile.
        small, large = (_actions(browser, file) for file in files)
    names = "Opening NCI1, from the upload", "Moving a weight on NCI1"
    on_nci1 = zip(names, map(seconds, medians), strict=True)
    at_scale = [
        [
            name,
            seconds(time),
            seconds(small[name][0]),
            multiple(time / small[name][0]),
            f"{size / 1e6:.2f} MB",
        ]
        for name, (time, size) in large.items()
    ]
    return section(
        "To the finished page",
        "In headless Chromium, from the action until the map and the explanations are drawn.",
        table([f"Median of {STARTS}", "Time"], on_nci1),
        table(["Median of three", "TWITTER", "PROTEINS", "Multiple", "Sent"], at_scale),
    )
