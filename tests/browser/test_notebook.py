"""`explore`, in a real Jupyter kernel."""

import json
import os
import re
import socket
import sys
import time
from urllib.parse import urlparse

import pytest
from jupyter_client.manager import start_new_kernel

import mfd_core as mfd
from tests.driver import ROOT

LINUX = sys.platform == "linux"
START = """
import mfd_core as mfd
graphs = mfd.builtin_graphs("families").replace(title="In memory")
study = mfd.Study(graphs, "wl", steps=[["keep", "119.3.2.1.0.60.61.62.63.64"]])
app = mfd.explore(study)
app
"""


@pytest.fixture
def kernel():
    manager, client = start_new_kernel()

    def run(cell):
        """What the cell displays."""
        shown = []
        reply = client.execute_interactive(cell, timeout=120, output_hook=shown.append)
        assert reply["content"]["status"] == "ok", reply["content"]
        return [message["content"]["data"] for message in shown if "data" in message["content"]]

    yield manager, run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def answers(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlparse(url).port)) == 0


def test_the_app_shows_inline_and_gives_its_selection_back(kernel, visit):
    manager, run = kernel
    page = "".join(data["text/html"] for data in run(START))
    (url,) = re.findall(r'<iframe src="([^"]+)"', page)
    assert run("app.selection.tolist()")[0]["text/plain"] == "[]"
    assert "<table>" in run("study.cluster(2)")[0]["text/html"]

    def search(text):
        app.page.get_by_label("Search by name", exact=True).fill(text)
        app.page.keyboard.press("Enter")
        return app.settle()

    app = visit(url).open()
    assert "In memory · 10 graphs" in app.text and "method=wl" in app.page.url
    search("Tree").click("Isolate")
    search("Tree 2")
    assert run("app.selection.tolist()")[0]["text/plain"] == "[3]"
    assert run("study.graphs[app.selection].names[0]")[0]["text/plain"] == "'Tree 2'"

    # On Windows, a read that waits on the standard input would block the whole server.
    given = run("import os; os.readlink(f'/proc/{app._server.pid}/fd/0')") if LINUX else None
    assert not LINUX or given[0]["text/plain"] == "'/dev/null'"

    manager.interrupt_kernel()
    second = run("other = mfd.explore(graphs[:2], browser=False); other.url")
    assert len(second) == 1 and answers(url)
    assert run("app.close(); app.selection.tolist()")[0]["text/plain"] == "[3]" and not answers(url)

    left_open = second[0]["text/plain"].strip("'")
    assert answers(left_open)
    manager.provisioner.process.kill()
    deadline = time.monotonic() + 30
    while answers(left_open) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not answers(left_open), "The server must not outlive its kernel."


def test_the_example_notebook_runs(kernel):
    _, run = kernel
    cells = json.loads((ROOT / "examples" / "roles.ipynb").read_text("utf-8"))["cells"]
    shown = [
        data
        for cell in cells
        if cell["cell_type"] == "code"
        for data in run("".join(cell["source"]))
    ]
    assert "Napoleon" in shown[0]["text/html"] and "<iframe" in shown[2]["text/html"]


@pytest.mark.skipif(not LINUX, reason="reads /proc")
def test_the_server_does_not_wait_on_its_standard_input():
    """On Windows, such a wait would block the loading of libraries."""
    with mfd.explore(mfd.builtin_graphs("toy-stars"), browser=False) as app:
        assert os.readlink(f"/proc/{app._server.pid}/fd/0") == os.devnull
