"""The exploring screen, and what stands around it."""

import numpy as np

import mfd_core as mfd
from mfd_core.datasets.synthesis import to_recipe
from mfd_core.session import warm_up
from pages.components.text import advice
from tests.driver import as_read, cells

FAMILIES = mfd.builtin_graphs("families")


def test_histograms_filter_each_other_and_columns_are_axes(page):
    classes = ["values", "class", ["Dense random", "Tree"]]
    page.open(map="MDS").gesture(filters=[classes])
    assert "60 selected" in page.text and "class: Dense random, Tree" in page.text
    both = np.isin(FAMILIES.labels, classes[2]) & (FAMILIES.n_nodes <= 22)
    page.gesture(filters=[classes, ["range", "nodes", 0, 22]])
    assert f"{both.sum()} selected" in page.text
    page.click("Clear").set("Across", "edges").set("Up", "the MMFD line")
    assert (page.layers["map"]["x"] == FAMILIES.n_edges).all()


def test_a_named_selection_is_a_column_and_can_be_the_class(page, tmp_path):
    page.open(map="MDS", selected="1.2.3").set("A name for the selection", "mine")
    assert "Undo: named a selection mine" in page.text and page.view["selected"] == "1.2.3"
    page.go("data").set("Use a column as the class", "mine").go("export")
    (tmp_path / "w.mfdw").write_bytes(page.download("Workspace"))
    assert np.flatnonzero(mfd.Study.open(tmp_path / "w.mfdw").graphs.labels == "yes").tolist() == [
        1,
        2,
        3,
    ]


def test_a_few_selected_graphs_open_as_the_table(page):
    page.open(map="MDS", selected="5.40.100").click("As a table")
    assert (
        cells(page.charts["mmfd"])[0, 1][:6]
        == f"{mfd.pairwise_distances(FAMILIES[[5, 40]])[0, 1]:.4f}"
    )
    assert page.go("distances").code()["distances_2"].shape == (3, 3)
    page.pick("mfd", [1, 2])
    assert [page.view[side] for side in "ab"] == ["40", "100"]


def test_both_heatmaps_have_one_order_and_the_clusters_of_the_map(page):
    page.open("distances", k=3)
    left, right = (page.charts[name] for name in ("mmfd", "mfd"))
    assert left[0]["customdata"] == right[0]["customdata"]
    labels = mfd.Study(FAMILIES).cluster(3).labels
    assert [len(trace["y"]) for trace in right[1:]] == np.bincount(labels).tolist()


def test_among_many_graphs_one_is_picked_by_its_name_or_its_place(page):
    page.open("convergence", data=to_recipe([mfd.Family("tree", 1501, (4, 6))]))
    assert page.set("First graph", "1234").control("First graph").value.endswith("1234")
    assert page.set("First graph", "#12").view["a"] == "11"
    assert "from #1 to #1501" in page.set("First graph", "#1502").text
    assert page.view["a"] == "11"


def test_messages_name_controls_and_not_arguments():
    said = as_read(
        advice("Give them labels, or set use_labels=False. Set weight=2 to weigh by it.")
    )
    assert (
        said
        == "Give them labels, or set “Node labels” to off. Set “Weight” to column 3 to weigh by it."
    )


def test_one_bad_molecule_among_new_graphs_blocks_no_other(page):
    page.open("data").upload(("m.smi", "CCO a\nCCN b\nCCC c\nc1ccccc1 d\n")).go("query")
    page.set("The new graph", "Upload").upload(("new.smi", "CCCO x\nC1CC y\nCCCN z\n"))
    assert "x belongs" in page.text and "Invalid molecules left out" in page.text


def test_the_warm_up_runs_through(tmp_path, monkeypatch):
    monkeypatch.setattr(warm_up, "cache_folder", lambda: tmp_path)
    warm_up.run()
    assert (tmp_path / warm_up.DONE).exists()
