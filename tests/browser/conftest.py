"""A real server and a real Chromium. `app` drives one browser session of the shared server."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode, urlparse

import numpy as np
import psutil
import pytest

ROOT = Path(__file__).resolve().parents[2]
#: The first start on a machine compiles, so waits are long; they end as soon as the page is ready.
TIMEOUT = int(os.environ.get("MFD_BROWSER_SECONDS", "180")) * 1000
LAUNCHER = (sys.executable, "-m", "mfd_core", "--no-browser")
WINDOW = {"width": 1280, "height": 720}
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
#: Painting through an emulated GPU is slower than painting directly. WebGL still works.
FLAGS += ["--disable-gpu-compositing"]
#: Defines `isBusy()`: whether the page is at work, or may be about to ask the server for some.
WATCH = """(() => {
    let asked = 0, held = 0, unanswered = 0, uploads = 0;
    const after = (ms) => performance.now() + ms;
    // Widgets tell the server of a change up to 300 ms later, and some input changes nothing.
    for (const kind of ['click', 'pointerup', 'keydown', 'input', 'change', 'focusout'])
        window.addEventListener(kind, ({target}) => {
            if (kind !== 'focusout' || target.matches?.('input, textarea')) asked = after(500);
            // These may speak to the server twice.
            if (target.closest?.('[class*=st-key-once], [type=file]')) held = after(400);
        }, true);
    const send = WebSocket.prototype.send, upload = XMLHttpRequest.prototype.send;
    WebSocket.prototype.send = function (data) {
        [asked, unanswered] = [0, after(3000)];
        this.addEventListener('message', () => (unanswered = 0), {once: true});
        send.call(this, data);
    };
    XMLHttpRequest.prototype.send = function (data) {
        uploads++;
        this.addEventListener('loadend', () => (uploads--, asked = after(500)));
        upload.call(this, data);
    };
    const all = (selector) => [...document.querySelectorAll(selector)];
    window.isBusy = () => uploads || performance.now() < Math.max(asked, held, unanswered)
        || all('[data-testid=stApp]')[0].dataset.testScriptState !== 'notRunning'
        || all('[data-testid=stSkeleton]').length
        || all('[data-testid=stBidiComponentRegular]').some(
            (place) => place.clientHeight > 1 && !place.querySelector('.chart, .explorer'))
        || all('.explorer[data-waiting]').length
        || all('.chart').some((plot) =>
            plot.clientWidth && (plot.dataset.waiting || !plot.querySelector('.main-svg')));
})()"""


@contextlib.contextmanager
def serving(*arguments, command=LAUNCHER, cwd=ROOT, port=None, link=False):
    """Start a server, yield its address, and kill it. It must log no traceback.

    With `link`, or on files, that is the link that it printed.
    """
    if port is None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
    flag = "--server.port" if "streamlit" in command else "--port"
    with tempfile.TemporaryFile("a+") as log:
        line = [*command, *map(str, arguments), flag, str(port)]
        process = subprocess.Popen(line, cwd=cwd, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 60
            while process.poll() is None and time.monotonic() < deadline:
                with contextlib.suppress(OSError), socket.create_connection(("localhost", port)):
                    break
                time.sleep(0.05)
            url, link = (
                f"http://localhost:{port}",
                link or any(isinstance(x, Path) for x in arguments),
            )
            while link and "token" not in url:
                assert process.poll() is None and time.monotonic() < deadline, "It printed no link."
                time.sleep(0.05)
                log.seek(0)
                url = next(iter(re.findall(r"(http://\S+token=\S+)\n", log.read())), url)
            yield url
        finally:
            ended = process.poll()
            process.kill()
            process.wait()
            log.seek(0)
            output = log.read()
            print(output)
        assert "Traceback" not in output, output
        assert ended is None or ended >= 0, f"The server was ended by signal {-ended}.\n{output}"


@contextlib.contextmanager
def paused(url):
    """Pause this test run's own server at that address."""
    port = str(urlparse(url).port)
    (server,) = [x for x in psutil.Process().children() if x.cmdline()[-2:] == ["--port", port]]
    server.suspend()
    try:
        yield
    finally:
        server.resume()


class App:
    def __init__(self, page, url):
        self.page, self.hosts = page, set()
        self.url, _, self.token = url.partition("/?token=")
        page.set_default_timeout(TIMEOUT)
        page.add_init_script(WATCH)
        page.on("request", lambda request: self.hosts.add(urlparse(request.url).hostname))

    def open(self, path="", **view):
        """The first visit is by the printed link, if the app was given one."""
        token, self.token = {"token": self.token} if self.token else {}, ""
        self.page.goto(f"{self.url}/{path}?{urlencode(view | token)}")
        self.page.locator("h1").first.wait_for()
        return self.settle()

    def settle(self):
        """Wait until the script has ended and its figures are drawn; no page may have failed."""
        self.page.wait_for_function(
            """() => {
                window.calm = isBusy() ? 0 : (window.calm || 0) + 1;
                return window.calm > 4 && !(window.calm = 0);
            }""",
            polling=25,
        )
        assert not self.page.get_by_test_id("stException").count()
        assert "Something went wrong" not in self.text
        return self

    @property
    def text(self):
        """The page's text, less the invisible joiners that keep users' text from being markup."""
        return self.page.locator("body").inner_text().replace("\u2060", "")

    def go(self, title, section=None):
        """Follow the navigation bar."""
        if section:
            self.page.get_by_test_id("stTopNavSection").filter(has_text=section).last.click()
        links = self.page.locator("[data-testid^=stTopNav] a, a[data-testid^=stTopNav]")
        links.filter(has_text=title, visible=True).last.click()
        return self.settle()

    def click(self, name):
        self.page.locator("button").filter(has_text=name, visible=True).first.click()
        return self.settle()

    def pick(self, label, option):
        box = self.page.get_by_test_id("stSelectbox").filter(
            has=self.page.get_by_text(label, exact=True)
        )
        box.locator("input").first.click()
        box.locator("input").first.fill(option)
        self.page.get_by_role("option").filter(has_text=option).first.click()
        return self.settle()

    def slide(self, label, key="ArrowRight", times=1):
        for _ in range(times):
            self.page.get_by_role("slider", name=label).first.press(key)
        return self.settle()

    def upload(self, *files, box=0):
        self.page.locator("input[type=file]").nth(box).set_input_files(list(files))
        return self.settle()

    def download(self, name, nth=0):
        with self.page.expect_download() as started:
            self.page.get_by_test_id("stDownloadButton").filter(has_text=name).nth(nth).click()
        return Path(started.value.path()).read_bytes()

    def chart(self, key):
        return self.page.locator(f".st-key-{key} .js-plotly-plot, .explorer .points.{key}")

    def chosen(self):
        """Which graphs the exploring component shows as selected."""
        return np.array(self.page.evaluate("[...(mfdExploring.view.selected ?? [])]"), bool)

    def traces(self, key):
        """A figure's traces as Plotly holds them, with plain lists for arrays."""
        return self.chart(key).evaluate(
            """plot => plot._fullData.map(trace => Object.fromEntries(
                ['type', 'name', 'x', 'y', 'text', 'customdata'].map(field => [field,
                    typeof trace[field] === 'object' ? Array.from(trace[field]) : trace[field]
                ])))"""
        )

    def places(self, key):
        """The x and y of every graph on the exploring component's "map" or "line"."""
        ask = "key => [mfdExploring.view[key].places.x, mfdExploring.view[key].y].map(a => [...a])"
        return np.array(self.page.evaluate(ask, key)).T

    def spot(self, key, x, y):
        """Where a figure's data point is on the screen."""
        if (points := self.page.locator(f".explorer .points.{key}")).count():
            points.scroll_into_view_if_needed()
            return points.evaluate(
                """(root, [key, x, y]) => {
                    const box = root.getBoundingClientRect(), at = mfdExploring.view[key].project();
                    return [box.x + x * at.sx + at.dx, box.y + y * at.sy + at.dy];
                }""",
                [key, x, y],
            )
        self.chart(key).scroll_into_view_if_needed()
        return self.chart(key).evaluate(
            """(plot, [x, y]) => {
                const box = plot.getBoundingClientRect(), {xaxis: h, yaxis: v} = plot._fullLayout;
                return [box.x + h._offset + h.d2p(x), box.y + v._offset + v.d2p(y)];
            }""",
            [x, y],
        )

    def click_at(self, key, x, y):
        self.page.mouse.move(*self.spot(key, x, y), steps=3)
        self.page.wait_for_timeout(200)
        self.page.mouse.click(*self.spot(key, x, y))
        return self.settle()

    def pin(self, note):
        self.page.locator(".st-key-pin-box button:visible").click()
        self.settle().page.get_by_role("textbox", name="Note").fill(note)
        return self.click("Pin to the report")

    def code(self):
        """Run the page's “Show the code”, and return its variables."""
        self.page.get_by_text("Show the code").click()
        self.settle()
        variables = {}
        exec(self.page.get_by_test_id("stCode").last.inner_text(), variables)
        return variables


def draw_around(app, key, left, right, low=0.0, high=1.0):
    corners = [
        app.spot(key, *at) for at in ((left, low), (right, low), (right, high), (left, high))
    ]
    app.page.mouse.move(*corners[0])
    app.page.mouse.down()
    for corner in [*corners[1:], corners[0]]:
        app.page.mouse.move(*corner, steps=2)
    app.page.mouse.up()


def lasso(app, key, *box):
    draw_around(app, key, *box)
    app.page.get_by_role("button", name="Isolate").first.wait_for()
    app.settle()


@pytest.fixture(scope="session")
def chromium():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    path = os.environ.get("MFD_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip(
            "needs Chromium: `apt install chromium`, or set MFD_CHROMIUM to a Chrome binary"
        )
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="session")
def server(chromium):
    with serving() as url:
        yield url


@pytest.fixture
def serve():
    return serving


@pytest.fixture
def visit(chromium):
    """`visit(url)` is a new session at 1280 × 720. It may contact no host but the server's."""
    sessions = []

    def start(url, **options):
        context = chromium.new_context(viewport=WINDOW, **options)
        sessions.append(App(context.new_page(), url))
        return sessions[-1]

    yield start
    for session in sessions:
        session.page.context.close()
        assert session.hosts <= {"localhost", None}


@pytest.fixture(scope="session")
def tab(chromium, server):
    return App(chromium.new_context(viewport=WINDOW).new_page(), server)


@pytest.fixture
def app(tab):
    """A newcomer to the shared server. Tests share the tab, which keeps its scripts compiled."""
    yield tab
    tab.page.goto("about:blank")
    tab.page.context.clear_cookies()
    tab.page.set_viewport_size(WINDOW)
    tab.page.emulate_media(color_scheme="light")
    hosts, tab.hosts = tab.hosts, set()
    assert hosts <= {"localhost", None}
