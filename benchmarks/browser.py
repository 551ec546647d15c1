"""The app in Chromium, as a multiple of a bare Streamlit page with one slider and one chart."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.document import DOCS, data_dir, multiple, seconds, section, table
from mfd_core.session import environment, warm_up

BARE = """
import plotly.graph_objects as go
import streamlit as st

power = st.slider("Power", 1, 30, 15)
x = list(range(100))
figure = go.Figure(go.Scatter(x=x, y=[(i / 100) ** power for i in x], mode="markers"))
st.plotly_chart(figure, key="chart")
"""
#: Resolves with the time from the next key press to the frame in which the charts have new data.
WATCH = """keys => {
    const held = key => key === 'line' ? mfdExploring.view.line.drawn
        : document.querySelector(`.st-key-${key} .js-plotly-plot`)?._fullData;
    const state = data => data &&
        JSON.stringify(data.dots ?? data.map(trace => [trace.x, trace.y, trace.text]));
    const old = keys.map(held), before = old.map(state);
    window.moved = new Promise(resolve => document.addEventListener('keydown', () => {
        const start = performance.now();
        const changed = (data, i) => data && data !== old[i] && state(data) !== before[i];
        const look = () => keys.map(held).every(changed)
            ? resolve((performance.now() - start) / 1000) : requestAnimationFrame(look);
        look();
    }, {once: true, capture: true}));
}"""
PLOTTED = "document.querySelector('.main-svg') || globalThis.mfdExploring?.view?.line.drawn"
IDLE = "document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'"
COUNT_BYTES = """{
    const Plain = WebSocket;
    window.WebSocket = class extends Plain {
        constructor(...given) {
            super(...given);
            this.addEventListener('message', ({data}) => (window.received += data.byteLength));
        }
    };
}"""
LAUNCHES, ROUNDS = 5, 3


def chromium(playwright: Any) -> Any:
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu-compositing"])


@contextlib.contextmanager
def launched(
    browser: Any, command: list[Any], path: str, picture: str = PLOTTED, **variables: str
) -> Iterator[tuple[Any, float]]:
    """A page on a new server, and the time from starting the process to its first `picture`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    page.set_default_timeout(300_000)
    page.add_init_script(COUNT_BYTES)
    start = time.perf_counter()
    line = [sys.executable, "-m", *command, str(port)]
    secret = secrets.token_hex(16)
    told = os.environ | {environment.SECRET: secret} | variables
    server = subprocess.Popen(
        line, cwd=DOCS.parent, env=told, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        while server.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("localhost", port)):
                break
            time.sleep(0.02)
        page.goto(f"http://localhost:{port}/{path}{'&' if '?' in path else '?'}token={secret}")
        page.wait_for_function(f"Boolean({picture})")
        yield page, time.perf_counter() - start
    finally:
        page.context.close()
        server.kill()
        server.wait()


@dataclass(frozen=True)
class Slider:
    path: str
    label: str
    charts: list[str]
    key: str
    steps: int
    on_proteins: bool = False


BARE_SLIDER = Slider("", "Power", ["chart"], "ArrowRight", 7)
TOY, LINE = "distances?data=toy-cycles&rank=7&beta=0.005", "clusters?method=mmfd&rank=20&k=2"
SLIDERS = {
    "β on the toy table": Slider(TOY, "Sharpness β", ["mfd"], "ArrowRight", 7),
    "d on the toy table": Slider(TOY, "Rank d", ["mmfd", "mfd"], "ArrowLeft", 5),
    "d on PROTEINS' line": Slider(LINE, "Rank d", ["line"], "ArrowLeft", 7, True),
    "K on PROTEINS' line": Slider(LINE, "Clusters K", ["line"], "ArrowRight", 7, True),
}


def move(page: Any, slider: Slider) -> float:
    """The time of a step to a value that the slider has not had. The page then comes to rest."""
    page.evaluate(WATCH, slider.charts)
    page.get_by_role("slider", name=slider.label).press(slider.key)
    taken = page.evaluate("window.moved")
    _rest(page)
    return taken


def _rest(page: Any) -> None:
    page.wait_for_timeout(300)
    page.wait_for_function(IDLE)
    page.wait_for_timeout(700)


@contextlib.contextmanager
def bare_command() -> Iterator[list[Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        (script := Path(scratch, "bare.py")).write_text(BARE)
        yield ["streamlit", "run", script, "--server.headless=true", "--server.port"]


def _in_turn(browser: Any, apps: list[tuple[list[Any], Slider]]) -> list[float]:
    """The median move in each app. They take turns, so that a slow minute slows them all."""
    times = []
    for _ in range(ROUNDS):
        with contextlib.ExitStack() as stack:
            pages = []
            for command, slider in apps:
                page, _ = stack.enter_context(launched(browser, command, slider.path))
                _rest(page)
                pages.append((page, slider))
            steps = min(slider.steps for _, slider in pages)
            times += [[move(*page) for page in pages] for _ in range(steps)]
    return [median(own) for own in zip(*times, strict=True)]


def app() -> str:
    from playwright.sync_api import sync_playwright

    warm_up.run()  # A first start would otherwise do this beside the first moves.
    ours = ["mfd_core", "--no-browser", "--port"]
    proteins = ["mfd_core", data_dir() / "tu" / "PROTEINS.zip", *ours[1:]]
    launches: dict[str, list[float]] = {}
    with sync_playwright() as playwright, bare_command() as bare:
        browser = chromium(playwright)
        moves = {}
        for name, slider in SLIDERS.items():
            command = proteins if slider.on_proteins else ours
            moves[name] = _in_turn(browser, [(command, slider), (bare, BARE_SLIDER)])
        for _ in range(LAUNCHES + 1):
            for name, command in (("bare", bare), ("ours", proteins)):
                with launched(browser, command, "") as (_, launch):
                    launches.setdefault(name, []).append(launch)
    times = {f"Moving {name}": pair for name, pair in moves.items()}
    times["Launch to first plot, PROTEINS"] = [median(launches[x][1:]) for x in ("ours", "bare")]
    rows = [[name, seconds(a), seconds(b), multiple(a / b)] for name, (a, b) in times.items()]
    return section(
        "The app",
        "In headless Chromium at 1280 × 720, beside a page with one slider and one chart of 100 "
        "points, under the same Streamlit settings. A move runs from the key press to the frame "
        "with the new values, and always goes to a value not seen before. For d and β it may have "
        "been sent ahead; the map and the explanations follow the line. "
        "A launch is timed from starting the process, with compiled "
        "code cached. All are medians, and the apps take turns.",
        table(["", "Ours", "Bare page", "Multiple"], rows),
    )
