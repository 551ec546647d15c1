"""The first pictures need no compiled code: here the compiler never finishes."""

import sys

import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.datasets.built_in import builtin_graphs

pytestmark = pytest.mark.browser
STALLED = """
import runpy, threading
from numba.core.dispatcher import Dispatcher
Dispatcher.compile = lambda *_: threading.Event().wait()
runpy.run_module("mfd_core", run_name="__main__")
"""


def test_the_line_and_the_toy_tables_come_before_any_kernel(serve, visit, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with serve(command=(sys.executable, "-c", STALLED, "--no-browser")) as url:
        app = visit(url)
        app.page.goto(url)
        app.page.wait_for_function("Boolean(window.mfdExploring?.view?.line.drawn)")
        line = app.places("line")[:, 0]
        app.page.get_by_role("slider", name="Rank d").press("Home")
        app.page.wait_for_function(f"mfdExploring.view.line.places.x[0] !== {line[0]}")
        lowest = app.places("line")[:, 0]
        app.page.goto(f"{url}/distances?data=toy-cycles")
        app.page.wait_for_function(
            "document.querySelectorAll('.scatterlayer:has(text)').length > 1"
        )
        tables = app.page.locator(".scatterlayer").all_text_contents()
    assert not list(tmp_path.rglob("*.nbi"))
    for rank, shown in (30, line), (1, lowest):
        np.testing.assert_allclose(
            shown, mfd.mmfd_embedding(builtin_graphs("families"), rank), 1e-6
        )
    for method, text in zip(("mmfd", "mfd"), tables, strict=True):
        distances = mfd.Study(builtin_graphs("toy-cycles"), method).distances().to_numpy()
        assert all(f"{x:.4f}" in text for x in distances[np.triu_indices(7, 1)])
