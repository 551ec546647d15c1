"""`fetch_tu` against a local server that fails as real ones do."""

import functools
import http.server
import socket
import threading
from types import SimpleNamespace

import pytest

import mfd_core as mfd
from mfd_core.io import limits
from mfd_core.io.write import to_bytes

GRAPHS = mfd.builtin_graphs("toy-stars")
ZIP = to_bytes(GRAPHS, "tu")
#: The status, the length that is announced, and the body.
ANSWERS = {
    "whole": (200, len(ZIP), ZIP),
    "dropped": (200, len(ZIP), ZIP[:200]),
    "cut": (200, 200, ZIP[:200]),
    "page": (200, 17, b"<html>Busy</html>"),
    "busy": (503, 17, b"<html>Busy</html>"),
    "missing": (404, 0, b""),
}


@pytest.fixture(autouse=True)
def _local_and_without_pauses(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.fixture
def site(tmp_path):
    """The server uses up `site.answers`, one for each request."""
    answers = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if (answer := answers.pop(0)) != "silent":
                status, length, body = ANSWERS[answer]
                self.send_response(status)
                self.send_header("Content-Length", str(length))
                self.end_headers()
                self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        fetch = functools.partial(mfd.fetch_tu, base_url=url, cache_dir=tmp_path)
        yield SimpleNamespace(answers=answers, fetch=fetch)
        server.shutdown()


@pytest.mark.parametrize("failure", ["dropped", "silent", "cut", "page", "busy"])
def test_a_failure_is_tried_again_and_the_result_is_kept(site, tmp_path, failure):
    site.answers += [failure, failure, "whole", "missing"]
    assert site.fetch("SET").digest == site.fetch("SET").digest == GRAPHS.digest
    assert site.answers == ["missing"]
    assert [path.name for path in tmp_path.iterdir()] == ["SET.zip"]


@pytest.mark.parametrize(
    ("failure", "tries", "message"),
    [
        ("dropped", 3, "cannot be reached"),
        ("cut", 3, "damaged"),
        ("page", 3, "other than a zip"),
        ("busy", 3, "answered 503"),
        ("missing", 1, "no TU dataset"),
    ],
)
def test_a_lasting_failure_is_named_and_leaves_no_file(site, tmp_path, failure, tries, message):
    site.answers += [failure] * tries + ["whole"]
    with pytest.raises(mfd.InputError, match=message):
        site.fetch("SET")
    assert site.answers == ["whole"] and not any(tmp_path.iterdir())


def test_a_download_stops_at_the_size_limit(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    site.answers += ["whole", "whole"]
    with pytest.raises(mfd.InputError, match="passes the limit of 100 bytes"):
        site.fetch("SET")
    assert site.answers == ["whole"]


def test_a_name_is_no_path(site):
    with pytest.raises(mfd.InputError, match="not the name"):
        site.fetch("../x")


def test_offline(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(mfd.InputError, match="offline"):
            mfd.fetch_tu("MUTAG", base_url=url, cache_dir=tmp_path, timeout=2)
