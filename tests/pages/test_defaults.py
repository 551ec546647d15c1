"""What pages open on, and where a choice that leads nowhere ends."""

import networkx as nx
import numpy as np

import mfd_core as mfd
from mfd_core.session import filters, selection


def test_bounds_open_on_a_pair_that_has_them(page):
    page.open("sensitivity", vary="Bounds for two graphs")
    assert "No bound" not in page.text
    assert page.charts["noise-bound"][1]["name"] == page.charts["rank-bound"][1]["name"] == "bound"


def test_a_lasso_that_leaves_nothing_starts_afresh(page):
    triangle = ["pattern", "1-2-3-1"]
    holders = mfd.find(mfd.builtin_graphs("families"), triangle[1])
    others = np.setdiff1d(np.arange(120), holders)[:5]
    lasso = ["picked", selection.pack(others)]
    page.open(filters=filters.to_text([triangle, lasso]))
    assert page.view["selected"] == lasso[1] and "filters" not in page.view

    # One that leaves some still narrows, and so does a pattern that leaves none.
    wider = ["picked", selection.pack(np.r_[others, holders[:3]])]
    page.open(filters=filters.to_text([triangle, wider]))
    assert page.view["selected"] == selection.pack(holders[:3])
    assert "selected" not in page.open(filters=filters.to_text([lasso, triangle])).view


def test_a_few_graphs_open_on_their_dendrogram_and_any_number_export_newick(page):
    page.open(tab="Heatmap")
    assert page.charts["probe-mmfd"][-1]["name"] == "dendrogram"
    assert (
        page.download("Newick").decode()
        == mfd.Study(mfd.builtin_graphs("families")).tree().newick()
    )
    page.open(data="equal-density", tab="Heatmap", order="cluster")
    assert page.download("Newick").count(b",") == 299


def test_a_query_says_when_several_graphs_tie():
    study = mfd.Study([nx.cycle_graph(6)] * 3 + [nx.path_graph(n) for n in range(4, 10)])
    answer = study.place([nx.cycle_graph(6), nx.path_graph(5)], study.cluster(2), study.map("MDS"))
    assert "3 graphs, such as" in answer.in_words(0) and "tie as nearest at 0." in answer.in_words(
        0
    )
    assert "The nearest is" in answer.in_words(1)
