"""“What is in this dataset?”, walked through on AIDS."""

import json
import re

import numpy as np

import mfd_core as mfd
from mfd_core.session import environment


def test_what_is_in_this_dataset(page, data_dir, dataset, monkeypatch):
    graphs = dataset("AIDS")
    monkeypatch.setenv(environment.PATHS, json.dumps([str(data_dir / "tu" / "AIDS.zip")]))
    page.open()
    assert "2,000 graphs" in page.text and "because these nodes carry data" in page.text
    assert re.search(r"\d+% of each graph's neighbours here", page.text)
    assert "Cluster 1 (a slice)" in page.text and "typically" in page.text

    page.set("Map", "MDS").set("Method", "mmfd")
    page.set("View", "Choosing K").click("Use the suggested K = 2")
    assert re.search(r"Clusters \| 98\.[89]", page.text)
    assert re.search(r"Size only \| 99\.[23]", page.text)
    table = page.table("Assignments")
    assert (table["cluster"] - 1 == page.code()["clusters"].labels).all()
    assert (table["cluster"] - 1 == mfd.cluster(graphs, 2, "mmfd").labels).all()

    # A lasso on the line: the table follows.
    inside = mfd.mmfd_embedding(graphs) > 0.7
    page.gesture(inside.nonzero()[0])
    assert f"Isolate {inside.sum()} graphs" in page.text
    shown = page.set("View", "Table").table()
    assert shown["name"].astype(str).tolist() == graphs.names[inside].tolist()
    drawn = np.ravel(page.set("View", "Gallery").charts["gallery"][1]["customdata"])
    assert len(drawn) and set(drawn) <= set(inside.nonzero()[0])

    page.click("Isolate")
    assert len(page.layers["line"]["x"]) == inside.sum()
    assert "2,000 graphs" in page.click("Undo").text

    # Search for one graph, and click one of its neighbours.
    assert "Its nearest neighbours" in page.set("Search by name", graphs.names[41]).text
    nearest = page.charts["neighbours"][1]["customdata"][0][0]
    assert mfd.pairwise_distances(graphs[41], graphs[nearest])[0, 0] < 1e-3
    assert page.pick("neighbours", nearest).view["selected"] == str(nearest)

    page.click("Clear")
    for label, value in ("View", "Heatmap"), ("Column", "class"), ("Values", ["0"]):
        page.app.session_state["filter"] = True
        page.set(label, value)
    assert "Isolate 400 graphs" in page.click("Apply").text

    # The heatmap has a dendrogram, and a cell opens its pair.
    traces = page.set("Order by", "dendrogram").charts["mmfd"]
    assert traces[-1]["name"] == "dendrogram"
    assert page.pick("mmfd", traces[0]["customdata"][20][90]).title == "Side by side"
    first, second = (int(page.view[side]) for side in "ab")
    assert first != second and graphs.labels[first] == graphs.labels[second] == 0

    page.go("inspection")
    assert "Class imbalance: 4.0 : 1" in page.text
    assert re.search(r"Classes explained by size: 99\.\d%", page.text)
    duplicates = re.search(r"Duplicates: (\d+)", page.text)[1]
    assert page.click(f"Select {duplicates} graphs").title == "Clusters"
    assert f"Isolate {duplicates} graphs" in page.text
