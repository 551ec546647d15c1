"""The pages on two graphs: what they show is what their code gives."""

import json

import networkx as nx
import pytest

import mfd_core as mfd
from mfd_core.session import environment


def test_a_pair_and_its_matching(page):
    page.open("pair", data="toy-cycles", a=0, b=3)
    distances = page.table(nth=1).set_index("method")["distance"]
    assert distances["MMFD"] == pytest.approx(0.2097, abs=1e-4)
    assert page.charts["spectra"][0]["y"] == pytest.approx([3, 1, 1, 1])
    ran = page.code()
    assert [
        row["distance"] for name, row in ran.items() if name.startswith("pair")
    ] == pytest.approx(distances.tolist(), abs=1e-4)
    assert f"MFD of {ran['fit'].distance:.4f}" in page.text

    page.open("matching", data="toy-cycles", a=3, b=6)
    matches, cells = page.table(), len(page.charts["learned"])
    assert len(page.set("Level", 0).charts["learned"]) == 3 < cells
    found = page.code()["matching"]
    assert (matches[["first node", "second node"]].to_numpy() == found.pairs + 1).all()
    assert f"Similarity {found.similarity:.3f}" in page.text
    assert sum(page.charts["histograms"][2]["y"]) == pytest.approx(2 * found.total)
    assert "uses the grid" in page.choose("Match by", "Pyramid").text
    assert page.choose("Match by", "transport").table()["share moved"].sum() == pytest.approx(1)


def test_awkward_graphs(page, tmp_path, monkeypatch):
    shapes = [nx.empty_graph(1), nx.empty_graph(1), nx.barabasi_albert_graph(3000, 2, seed=0)]
    graphs = mfd.as_graphs(shapes).replace(names=["<b>x</b>", "**x**", "large"])
    mfd.write_graphs(graphs, tmp_path / "odd.zip")
    monkeypatch.setenv(environment.PATHS, json.dumps([str(tmp_path / "odd.zip")]))
    for path in ("pair", "matching"):
        for view in ({"b": 1}, {"b": 2}, {"steps": '[["keep","0"]]'}):
            assert "Similarity" in page.open(path, **view).text
            figure = repr(page.figures["matching"])
            assert "&lt;b&gt;x&lt;/b&gt;" in figure and "<b>x</b>" not in figure
    assert "nothing to predict" in page.open("predict").text
