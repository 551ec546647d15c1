"""Gestures on the exploring screen, beside a bare Streamlit page's round trip."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.browser import BARE_SLIDER, bare_command, chromium, launched, move
from benchmarks.document import data_dir, multiple, seconds, section, table
from benchmarks.finished_page import COMMAND, FINISHED
from benchmarks.reading import write_folder
from mfd_core.session import warm_up

#: Resolves with the time from the event that ends a gesture until the next frame is painted.
WATCH = """kind => {
    const before = mfdExploring.view.map.drawn;
    window.answered = new Promise((resolve, reject) => document.addEventListener(kind, () => {
        const start = performance.now(), channel = new MessageChannel();
        channel.port1.onmessage = () => mfdExploring.view.map.drawn === before
            ? reject('The map is as it was.') : resolve((performance.now() - start) / 1000);
        requestAnimationFrame(() => channel.port2.postMessage(0));
    }, {once: true, capture: true}) ?? setTimeout(reject, 30000, 'No gesture came.'));
}"""
TIMES = 5


def _drag(page: Any, selector: str, corners: list[tuple[float, float]]) -> None:
    target = page.locator(selector).first
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    for k, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if not k:
            page.mouse.down()
    page.evaluate(WATCH, "pointerup")
    page.mouse.up()


def _lasso(page: Any, k: int) -> None:
    right = 0.5 + 0.04 * k
    _drag(page, ".points.map", [(0.2, 0.05), (right, 0.05), (right, 0.85), (0.2, 0.85)])


def _brush(page: Any, k: int) -> None:
    _drag(page, "[aria-label^='Histogram of edges.']", [(0.01, 0.5), (0.9 - 0.15 * k, 0.5)])


def _colour(page: Any, k: int) -> None:
    page.evaluate(WATCH, "change")
    page.get_by_label("Colour by").select_option(("nodes", "edges", "density")[k % 3])


GESTURES = {"Lasso": _lasso, "Brush": _brush, "Colour": _colour}


def _beside(page: Any, bare: Any, gesture: Callable[[Any, int], None]) -> tuple[float, float]:
    """The medians of the gesture and of the bare page's move, which take turns."""
    ours, theirs = [], []
    bare.reload()
    bare.wait_for_selector(".main-svg")
    for k in range(TIMES):
        gesture(page, k)
        ours.append(page.evaluate("window.answered"))
        page.wait_for_timeout(500)
        page.wait_for_function(FINISHED)
        theirs.append(move(bare, BARE_SLIDER))
    return median(ours), median(theirs)


def report() -> str:
    from playwright.sync_api import sync_playwright

    warm_up.run()  # A first start would otherwise do this beside the measurements.
    rows = []
    with (
        sync_playwright() as playwright,
        bare_command() as command,
        tempfile.TemporaryDirectory() as scratch,
    ):
        million = write_folder(Path(scratch, "million"), 10**6)
        sets = {
            "PROTEINS": (data_dir() / "tu" / "PROTEINS.zip", ""),
            "TWITTER": (data_dir() / "mat" / "TWITTER-Real-Graph-Partial.mat", ""),
            "A million graphs": (million, "&method=mmfd&x=the+MMFD+line&y=class"),
        }
        browser = chromium(playwright)
        for name, (path, view) in sets.items():
            ours = ["mfd_core", path, *COMMAND[1:]]
            with (
                launched(browser, command, "") as (bare, _),
                launched(browser, ours, f"clusters?k=2{view}") as (page, _),
            ):
                page.wait_for_function(FINISHED)
                # The synthetic graphs are all of one size, so there is nothing to brush.
                for title, gesture in ({"Lasso": _lasso} if view else GESTURES).items():
                    own, plain = _beside(page, bare, gesture)
                    rows.append([name, title, seconds(own), seconds(plain), multiple(own / plain)])
    return section(
        "Gestures",
        "In headless Chromium, from the end of the gesture until the map, the line, the histograms "
        f"and the count are painted. Medians of {TIMES}, in turn with a move on the bare page. The "
        "million synthetic graphs are plotted by MMFD and class.",
        table(["Set", "Gesture", "Ours", "Bare page", "Multiple"], rows),
    )
