"""“What is in this dataset?”, walked through on AIDS."""

import io
import re

import numpy as np
import pandas as pd

import mfd_core as mfd


def lasso(app, key, left, right):
    corners = [
        app.spot(key, x, y) for x, y in ((left, -0.1), (right, -0.1), (right, 1.1), (left, 1.1))
    ]
    app.page.mouse.move(*corners[0])
    app.page.mouse.down()
    for corner in [*corners[1:], corners[0]]:
        app.page.mouse.move(*corner, steps=6)
    app.page.mouse.up()
    app.page.wait_for_timeout(500)
    app.settle()


def test_what_is_in_this_dataset(visit, serve, data_dir, dataset):
    graphs = dataset("AIDS")
    with serve(data_dir / "tu" / "AIDS.zip") as url:
        app = visit(url).open()
        assert "2,000 graphs" in app.text and "because these nodes carry data" in app.text
        assert re.search(r"\d+% of each graph's neighbours on the map", app.text)
        assert "Cluster 1 · " in app.text and "typically" in app.text

        app.pick("Method", "MMFD").click("Choosing K").click("Use the suggested K = 2")
        assert re.search(r"Clusters\s+98\.[89]", app.text) and re.search(
            r"Size only\s+99\.[23]", app.text
        )
        table = pd.read_csv(io.BytesIO(app.download("Assignments")))
        assert (table["cluster"] - 1 == app.code()["labels"]).all()
        assert (table["cluster"] - 1 == mfd.cluster(graphs, 2).labels).all()

        # A lasso on the line: the other points turn grey, and the table follows.
        values = np.unique(mfd.mmfd_embedding(graphs))
        gaps = np.diff(values) * (values[1:] > 0.6) * (values[1:] < 0.8)
        cut = values[gaps.argmax()] + gaps.max() / 2
        lasso(app, "line", cut, values[-1] + 0.01)
        inside = mfd.mmfd_embedding(graphs) > cut
        assert f"Isolate {inside.sum()} graphs" in app.text
        assert len(app.traces("line")[0]["x"]) == (~inside).sum()
        shown = pd.read_csv(io.BytesIO(app.click("Table").download("CSV")), dtype=str)
        assert shown["name"].tolist() == graphs.names[inside].tolist()
        assert set(np.ravel(app.click("Gallery").traces("gallery")[1]["customdata"])) <= set(
            inside.nonzero()[0]
        )

        app.click("Isolate")
        assert sum(len(trace["x"]) for trace in app.traces("line")) == inside.sum()
        assert "2,000 graphs" in app.click("Undo").text

        # Search for one graph, and click one of its neighbours.
        app.page.get_by_role("textbox", name="Search by name").fill(graphs.names[41])
        app.page.keyboard.press("Enter")
        assert "Its nearest neighbours" in app.settle().text
        nearest = app.traces("neighbours")[1]["customdata"][0][0]
        assert mfd.pairwise_distances(graphs[41], graphs[nearest])[0, 0] < 1e-3
        assert f"selected={nearest}" in app.click_at("neighbours", 0, -0.1).page.url

        app.click("Clear").click("Filter").pick("Column", "class")
        app.page.get_by_test_id("stMultiSelect").locator("input").click()
        app.page.get_by_role("option", name="0", exact=True).click()
        app.page.get_by_test_id("stPopoverBody").get_by_text("Values").click()
        assert "Isolate 400 graphs" in app.settle().click("Select 400 graphs").text
        app.page.keyboard.press("Escape")

        # The heatmap has a dendrogram, and a cell opens its pair.
        app.click("Heatmap").click("dendrogram")
        assert app.traces("mmfd")[-1]["name"] == "dendrogram"
        app.click_at("mmfd", 90, 20).page.wait_for_url("**/pair?*")
        first, second = (
            int(re.search(rf"\b{side}=(\d+)", app.settle().page.url)[1]) for side in "ab"
        )
        assert first != second and graphs.labels[first] == graphs.labels[second] == 0

        app.go("Inspect")
        assert re.search(r"Class imbalance\s+4\.0 : 1", app.text)
        assert re.search(r"Classes explained by size\s+99\.\d%", app.text)
        duplicates = re.search(r"Duplicates\s+(\d+)", app.text)[1]
        app.click(f"Select {duplicates} graphs").page.wait_for_url("**/clusters?*")
        assert f"Isolate {duplicates} graphs" in app.settle().text
