"""Work outlives the server, and a hasty hand loses none of it."""

from urllib.parse import urlparse

import numpy as np

import mfd_core as mfd
from tests.shapes import random_graphs


def test_work_outlives_a_killed_server_for_its_own_browser(serve, visit, tmp_path):
    graphs = mfd.as_graphs(random_graphs(14, 5, 9, weighted=True))
    mfd.write_graphs(graphs, tmp_path / "scans.zip")
    work = "scans · 14 graphs", "Undo: threshold", "Isolate 6 graphs"
    with serve() as url:
        app = visit(url).open("data", map="MDS")
        assert "Four random families" in app.text
        app.upload(tmp_path / "scans.zip")
        closer = app.page.get_by_test_id("stSelectbox").filter(has_text="A closer look")
        assert closer.locator("input").input_value() == "G1"

        # A value is typed, and Apply is tapped within the same instant.
        app.go("Prepare", "Data").page.get_by_text("Threshold", exact=True).click()
        button = app.settle().page.get_by_role("button", name="Apply").first.bounding_box()
        app.page.get_by_label("Least weight kept", exact=True).fill("0.45")
        app.page.mouse.click(button["x"] + 20, button["y"] + 10)
        app.page.get_by_text("Undo: threshold").first.wait_for()
        app.settle().go("Clusters").page.get_by_label("Search by name", exact=True).fill("1")
        app.page.keyboard.press("Enter")
        assert all(words in app.settle().text for words in work)
        line = app.places("line").tolist()

    with serve(port=urlparse(url).port):
        # The tab that was left open reconnects by itself, and its next click works.
        app.page.wait_for_function(
            "document.querySelector('[data-testid=stApp]').dataset.testConnectionState=='CONNECTED'"
        )
        assert "scans · 6 graphs" in app.settle().click("Isolate").text
        study = app.click("Undo").code()["study"]
        assert all(words in app.text for words in work) and app.places("line").tolist() == line
        assert study.steps == [["prepare", {"threshold": 0.45}]]
        assert np.array_equal(study.opened.weights, graphs.weights)

        other = visit(url)
        other.page.goto(app.page.url.replace("/clusters", "/data"))
        other.page.get_by_text("not kept for this browser").wait_for()
        assert "scans" not in other.settle().text and "Reopen" not in other.text

        app.open("data").click("Reopen")
        assert all(words in app.text for words in work)


def test_a_double_click_counts_once_and_a_click_after_typing_counts(app):
    app.open("inspection", steps='[["sample",60],["sample",40]]', selected="1.5.9.20.30", map="MDS")
    app.page.get_by_role("button", name="Undo").first.dblclick(delay=100)
    assert "60 graphs" in app.settle().text
    app.open("clusters", selected="1.2.3.4.50.60", map="MDS")
    app.page.get_by_role("button", name="Isolate").first.dblclick()
    app.page.get_by_role("button", name="Undo").first.wait_for()
    assert "· 6 graphs" in app.settle().text

    app.go("Synthesize", "Data")
    button = app.page.get_by_role("button", name="Use these").first.bounding_box()
    app.page.get_by_label("Graphs", exact=True).first.fill("7")
    app.page.mouse.click(button["x"] + 40, button["y"] + 10)
    app.page.get_by_text("Synthetic graphs").wait_for()
    assert "37 graphs" in app.text
