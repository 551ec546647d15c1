"""Who may see what the server was started on, and whom it answers at all."""

import http.client
import signal
import socket
import sys
import time
from pathlib import Path
from urllib.parse import urlparse

import psutil
import pytest

import mfd_core as mfd
from tests.shapes import random_graphs

#: Runs a module as `python -m` does. A connection or a look-up of another machine is not made, and
#: leaves the traceback that fails the test.
WATCHED = """
import runpy, sys
def watch(event, given):
    if event not in ("socket.getaddrinfo", "socket.connect"):
        return
    host = given[0] if event == "socket.getaddrinfo" else given[1][0]
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        print("Traceback: it contacted", host, flush=True)
        raise OSError("refused by the test")
sys.addaudithook(watch)
sys.argv.pop(0)
runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
"""
COMMAND = sys.executable, "-c", WATCHED, "mfd_core"
STREAMLIT = sys.executable, "-c", WATCHED, "streamlit", "run", "app.py", "--server.headless=false"
UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
UPGRADE |= {"Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="}


@pytest.fixture
def patients(tmp_path, monkeypatch):
    monkeypatch.setenv("MFD_KEEP_DIR", str(tmp_path / "data"))
    mfd.write_graphs(mfd.as_graphs(random_graphs(14, 5, 9)), tmp_path / "patients.zip")
    return tmp_path / "patients.zip"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """A browser that only notes what it is asked to open. `opened()` waits for that."""
    browser, note = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{note}.new" && mv "{note}.new" "{note}"\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))

    def wait():
        deadline = time.monotonic() + 60
        while not note.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        return note.read_text().strip()

    return wait


def statuses(url, **headers):
    """The answers to a request for the page, and to one for a WebSocket."""
    answers = []
    for path, more in ("/", {}), ("/_stcore/stream", UPGRADE):
        connection = http.client.HTTPConnection("127.0.0.1", urlparse(url).port, timeout=60)
        connection.request("GET", path, headers=headers | more)
        answers.append(connection.getresponse().status)
        connection.close()
    return answers


def test_the_command_opens_a_browser_on_its_files_and_no_other_sees_them(
    serve, visit, patients, opened
):
    with serve(patients, command=COMMAND) as link:
        app, given = visit(link), opened()
        lines = [word for child in psutil.Process().children(True) for word in child.cmdline()]
        assert app.token and app.token not in " ".join([given, *lines])
        assert Path(urlparse(given).path).parent.stat().st_mode & 0o077 == 0

        app.page.goto(given)
        app.chart("map").wait_for()
        assert "patients · 14 graphs" in app.settle().text and app.token not in app.page.url
        assert app.token not in app.page.evaluate("document.cookie")
        app.page.reload()
        app.page.get_by_text("14 graphs").first.wait_for()

        other, received = visit(app.url), []
        other.page.on("websocket", lambda ws: ws.on("framereceived", received.append))
        other.page.goto(f"{app.page.url}&token=wrong")
        other.page.get_by_text("came through the link").wait_for()
        other.settle().open("data", data="launch", open="Built-in").open("export", data="launch")
        assert "Four random families" in other.text
        assert received and not [frame for frame in received if b"patients" in frame]


def test_a_frame_on_another_site_shows_the_files_even_without_cookies(serve, visit, patients):
    with serve(patients) as link:
        app = visit(link)
        app.page.goto(f"http://127.0.0.1:{urlparse(link).port}/_stcore/health")
        app.page.set_content(f'<iframe src="{link}" width="1200" height="700"></iframe>')
        app.page.context.clear_cookies()
        app.page.frame_locator("iframe").get_by_text("patients · 14 graphs").wait_for()
        app.hosts.discard("127.0.0.1")


@pytest.mark.parametrize("command", [COMMAND, STREAMLIT], ids=["command", "streamlit"])
def test_other_hosts_and_origins_are_refused_and_no_one_is_contacted(serve, opened, command):
    with serve(command=command) as url:
        assert opened()
        port = urlparse(url).port
        assert statuses(url, Host=f"localhost:{port}", Origin=url) == [200, 101]
        for origin in "http://other.test", f"http://localhost:{port + 1}", "null", "http://[":
            assert statuses(url, Host=f"localhost:{port}", Origin=origin) == [403, 403], origin
        for host in f"other.test:{port}", f"192.0.2.1:{port}", "localhost:x", "":
            assert statuses(url, Host=host, Origin=f"http://{host}") == [403, 403], host


def test_a_class_is_served_under_the_machines_own_names(serve):
    with serve("--no-browser", "--host", "0.0.0.0", command=COMMAND, link=True) as link:
        for name, answers in (
            (socket.gethostname(), [200, 101]),
            ("192.0.2.1", [200, 101]),
            ("other.test", [403, 403]),
        ):
            host = f"{name}:{urlparse(link).port}"
            assert statuses(link, Host=host, Origin=f"http://{host}") == answers, name


@pytest.mark.parametrize("host", ["localhost", "0.0.0.0"])
def test_only_on_localhost_does_the_link_outlast_a_lost_cookie(serve, visit, patients, host):
    with serve("--host", host, link=True) as link:
        app = visit(link).open("data").upload(patients)
        assert "patients" in app.open("data").text
        assert ("patients" in visit(link).open("data").text) == (host == "localhost")
        assert "patients" not in visit(app.url).open("data").text


def test_ctrl_c_stops_the_server_in_the_middle_of_a_job(serve, visit, data_dir):
    with serve(data_dir / "tu" / "PROTEINS.zip") as link:
        app = visit(link)
        app.page.goto(link.replace("/?", "/clusters?method=mfd&landmarks=300&"))
        app.page.get_by_role("button", name="Cancel").first.wait_for()
        port = str(urlparse(link).port)  # The shared server may be running too.
        (server,) = [x for x in psutil.Process().children() if port in x.cmdline()]
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
