"""Every page on the built-in collections, and on awkward ones."""

import json
import re

import networkx as nx
import pytest

import mfd_core as mfd
from mfd_core.session import environment
from pages.components.widgets.shell import PAGES
from tests.driver import Page, cells

NAMES = [name for section in PAGES.values() for name, *_ in section]


def test_it_opens_clustered_and_plotted(page):
    page.open()
    assert page.layers["clusters"]["names"] == [f"Cluster {k}" for k in range(1, 5)]
    assert len(page.layers["map"]["x"]) == 120
    assert "Size only" in page.text
    assert "confusion" in page.set("View", "Confusion").charts
    assert b"Tree,30,0,0,0" in page.download("CSV") and b"size only,0.29" in page.download("Scores")
    assert "Its nearest neighbours" in page.gesture([5]).text


def test_a_url_reopens_the_view(page):
    page.open().set("Method", "mfd").slide("Sharpness β").slide("Clusters K", -1)
    page.gesture(colour="class").set("Map", "MDS")
    other = Page().open("clusters", **page.view)
    assert (other.layers["map"]["x"] == page.layers["map"]["x"]).all()
    assert other.view["colour"] == "class"
    assert other.code()["clusters"].labels.max() == 2


def test_the_toy_table_agrees_with_the_paper_and_the_convergence_page(page):
    page.open("distances", data="toy-cycles")
    paper = cells(page.charts["mmfd"])
    assert paper[0, 1] == "0.0914<br>▼" and paper[0, 4] == "0.2528<br>▲"
    before = cells(page.charts["mfd"])[0, 6]
    after = cells(page.slide("Sharpness β").charts["mfd"])[0, 6][:6]
    assert after != before[:6] and f"{page.code()['distances_2'].iloc[0, 6]:.4f}" == after
    assert rb"\textbf{0.0914}" in page.download("LaTeX")
    page.go("convergence")
    assert re.search(rf"in the table\s+{after}", page.text)
    assert [len(page.charts[key]) for key in ("objective", "distance", "change")] == [3, 3, 3]
    assert f"{page.code()['fit'].distance:.4f}" == after


def test_the_code_follows_the_attribute_graph(page):
    page.open("convergence", data="coloured", attributes="append", bandwidth=0.3)
    assert re.search(rf"in the table\s+{page.code()['fit'].distance:.4f}", page.text)


@pytest.mark.parametrize(
    "graphs",
    [
        mfd.as_graphs([nx.empty_graph(1)]),
        mfd.as_graphs([nx.cycle_graph(5)] * 14).replace(
            names=[f"<b>x</b> **{i}**" for i in range(14)]
        ),
    ],
    ids=["one graph", "identical graphs"],
)
def test_every_page_copes_as_the_first_of_a_session(page, tmp_path, monkeypatch, graphs):
    mfd.write_graphs(graphs, tmp_path / "few.zip")
    monkeypatch.setenv(environment.PATHS, json.dumps([str(tmp_path / "few.zip")]))
    for name in NAMES:
        assert not page.open(name, k=20, a=99, rank="nonsense").app.error, name


def test_groups_sweeps_and_comparisons(page):
    page.open("groups")
    assert "p = 0.001" in page.text and page.code()["verdict"].p_value == 0.001
    page.open("compare", data="toy-cycles")
    assert "Rank agreement" in page.text and cells(page.charts["wl"])[0, 1].startswith("0.0000")
    assert page.code()["agreement"].shape == (4, 4)
    page.open("sensitivity", data="coloured", k=3)
    assert page.charts["sweep"][0]["x"][-1] == "full rank"
    assert page.code()["sweep"]["setting"].tolist() == page.charts["sweep"][0]["x"]
    assert len(page.set("View", "Sharpness β").charts["sweep"][0]["x"]) == 6
    assert "Gaussian" in page.set("View", "Node data").charts
    page.open("sensitivity", vary="Bounds for two graphs", a=0, b=119)
    assert "needs graphs of equal size" in page.text
    assert page.click("G5 and G6").charts["rank-bound"][1]["name"] == "bound"
    page.open("clusters", method="mfd", algorithm="mfd-kd", tab="Centres")
    assert "objective" in page.charts
