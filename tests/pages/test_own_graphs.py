"""Opening, preparing, making and drawing graphs, and taking the results away."""

import functools
import html
import http.server
import io
import json
import re
import threading
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd
from mfd_core import Upload
from mfd_core.session import environment, workspace
from tests.driver import Page

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.mfdw"
ODD_NAMES = ["<b>x</b>", "**x**", "=1+1", "</script><i>x</i>"]


def points_of(page):
    """Each graph's place on the map, by its number."""
    if places := page.layers.get("map"):
        return dict(enumerate(zip(places["x"], places["y"], strict=True)))
    return {
        int(i): (x, y)
        for trace in page.charts["map"]
        for i, x, y in zip(trace.get("customdata", ()), trace["x"], trace["y"], strict=False)
    }


def exported(page, button="TU zip"):
    return mfd.read_graphs(Upload("back", page.download(button)))


def test_real_files_load_and_broken_ones_change_nothing(page, data_dir):
    page.open("data").upload(data_dir / "tu" / "MUTAG.zip")
    assert (page.fact("Graphs"), page.fact("Classes")) == ("188", "2")
    page.set("Show", "Adjacency")
    assert sum(trace["type"] == "heatmap" for trace in page.charts["gallery"]) == 15

    page.upload(("cut.zip", (data_dir / "tu" / "AIDS.zip").read_bytes()[:5000]))
    assert "cut.zip: the file is damaged" in page.text and page.fact("Graphs") == "188"
    page.upload(("cut.mfdw", VERSION_1.read_bytes()[:900]))
    assert "workspace is damaged" in page.text and page.fact("Graphs") == "188"

    names = "football.gml", "miserables.json", "yed_4_nodes.graphml", "hcp_strucMatrix_ctx.csv"
    good = [data_dir / "formats" / name for name in names]
    page.upload(*good, ("bad.graphml", "<graphml><graph><node"))
    assert re.search(r"Left out:\s+- bad\.graphml", page.text)
    assert [page.fact(x) for x in ("Graphs", "Nodes", "Arcs")] == ["4", "4 to 115", "3 to 1,394"]
    assert "Pairs listed more than once" in page.text and "edges go both ways: 3" in page.text

    page.upload(("who.csv", "name,a,b\nfootball,x,p\nmiserables,x,q\nyed_4_nodes,y,r\n"), box=1)
    assert page.fact("Classes") == "3"
    page.set("Role of b", "Class")
    assert page.fact("Classes") == "4"
    assert "4 graphs" in page.click("See the clusters").text and page.title == "Clusters"


def test_a_control_settles_ambiguous_tables(page):
    page.open("data").upload(*((f"t{i}.csv", f"1,2,5\n2,3,7\n4,5,{i}\n") for i in (2, 3)))
    assert "t2.csv: this table can be read in two ways" in page.text and "kind=" not in page.text
    assert "Four random families · 120 graphs" in page.text
    assert "1 graph, 3 nodes, 6 arcs" in page.text and "1 graph, 5 nodes, 3 edges" in page.text
    assert {"reading-1", "reading-2"} <= page.charts.keys()
    page.click(": a matrix")
    assert (page.fact("Graphs"), page.fact("Nodes")) == ("2", "3")
    assert page.is_unfolded("What was understood")
    page.set(r"Role of t2\.csv", "edge list")
    assert (page.fact("Nodes"), page.fact("Weights")) == ("5", "2 to 7")
    assert page.is_unfolded("What was understood")
    assert page.set("Role of column 3", "–").fact("Weights") == "none"


def test_launch_files_built_ins_and_tu_datasets_by_name(page, tmp_path, monkeypatch):
    def fetch(name):
        page.control("Dataset name").set_value(name)
        return page.click("Download and open")

    mfd.write_graphs(mfd.builtin_graphs("toy-stars"), tmp_path / "STARS.zip")
    (tmp_path / "mine.txt").write_text("a b\nb c\n")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("MFD_TU_URL", f"http://127.0.0.1:{site.server_port}")
        monkeypatch.setenv("MFD_TU_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv(environment.PATHS, json.dumps([str(tmp_path / "mine.txt")]))
        page.open("data", open="TUDataset")
        assert "not the name of a TU dataset" in fetch("stars!").text and page.fact("Graphs") == "1"
        assert fetch("STARS").fact("Graphs") == "4"
        site.shutdown()
    assert page.set("Open", "Built-in").choose("Collection", "Toy cycles").fact("Graphs") == "7"
    assert page.choose("Collection", "The files").fact("Graphs") == "1"


def test_names_are_exported_as_text(page):
    rows = [f"{name},{name},0,{j}" for i, name in enumerate(ODD_NAMES) for j in range(1, i + 3)]
    page.open("data").upload(("**t**.csv", "\n".join(["graph,label,source,target", *rows])))
    page.go("export")
    assert page.table("Table")["name"].tolist() == [name.replace("=", "'=") for name in ODD_NAMES]
    for button in "TU zip", "GraphML":
        assert exported(page, button).names.tolist() == ODD_NAMES


def test_prepare_previews_applies_and_undoes(page):
    weights = np.triu(np.random.default_rng(0).permutation(300).reshape(3, 10, 10) + 1000.0, 1)
    np.save(stream := io.BytesIO(), weights + weights.transpose(0, 2, 1))
    page.open("data").upload(("scans.npy", stream.getvalue())).go("prepare")
    assert "Hydrogens" not in page.text and "Absolute values" not in page.text
    page.choose("Normalise", "max").click("Apply")
    page.set("Threshold", True).set("Least weight kept", 0.97)
    dropped = int(re.search(r"less than 0.97, dropped: (\d+)", page.text)[1])
    scaled = weights / weights.max(axis=(1, 2), keepdims=True)
    assert dropped == np.count_nonzero((scaled > 0) & (scaled < 0.97))
    assert "Least weight kept" not in page.click("Apply").text
    assert exported(page.go("export")).n_edges.sum() == 135 - dropped
    page.click("Undo: threshold").click("Undo: normalize")
    assert exported(page).weights.min() >= 1000


def test_the_suggested_beta_ends_saturation(page):
    heavy = '[[[["a",9,9],["b",99,9],["c",9,99]],[[0,1,900],[1,2,500]]]]'
    page.open("draw", drawings=heavy).click("Use as the dataset")
    assert "saturated" in page.slide("Sharpness β", 99).go("prepare").text
    assert "saturated" not in page.click("Use β").text


def test_synthesized_graphs_reopen_from_their_address(page):
    page.open("synthesize").choose("Family 2", "Tree").click("Add a family")
    before = page.charts["family-1"][0]["text"]
    assert page.set("Graphs", 7).set("Seed", 5).charts["family-1"][0]["text"] != before
    assert "too much to make at once" in page.set("up to", 5000).text
    page.set("up to", 20).click("Use these 67 graphs")
    other = Page().open("clusters", **page.view)
    assert points_of(other) == points_of(page) and "67 graphs" in other.text
    assert other.go("synthesize").control("Graphs").value == 7
    other.set("Make", "Noisy copies").click("Use these 30 copies")
    assert "30 graphs" in other.text and "67 graphs" in other.click("Undo").text


def test_drawings_become_the_dataset(page):
    assert "Drawings · 4 graphs" in page.open("draw").click("New").click("Use as the dataset").text


def test_a_query_without_node_data_has_a_way_on(page):
    page.open("query", data="coloured", map="MDS")
    assert "nodes carry labels" in page.text and "belongs in" not in page.text
    assert "Your graph belongs in cluster" in page.click("Compare without that data").text
    assert "A belongs in cluster" in page.set("The new graph", "Drawing").text
    page.set("The new graph", "Upload").upload(("t.csv", "1,2,5\n2,3,7\n4,5,2\n"))
    assert "t belongs in cluster" in page.click(": edges").text


@pytest.mark.parametrize("copies", [1, 3])
def test_pages_cope_with_one_graph_and_with_identical_ones(page, copies):
    page.open("data").upload(*((f"g{i}.txt", "a b\nb c\n") for i in range(copies)))
    assert (page.fact("Graphs"), page.fact("Classes")) == (str(copies), "none")
    assert "After" in page.go("prepare").text
    assert "Use these 30" in page.go("synthesize").set("Make", "Noisy copies").text
    assert "belongs in cluster 1" in page.go("query").text
    assert b"2. The audit" in page.go("export").download("Report")
    assert len(workspace.load(page.download("Workspace")).graphs) == copies


def test_a_version_1_workspace_shows_its_own_map(page):
    page.open("data").upload(VERSION_1)
    assert points_of(page) == {0: (0, 1), 1: (2, 3), 2: (-4, 5)}
    assert "Isolate 2 graphs" in page.text and "Undo: isolated" in page.text


def test_take_it_with_me(page, tmp_path, monkeypatch):
    folder = tmp_path / "study"
    for kind, make in ("rings", nx.cycle_graph), ("cliques", nx.complete_graph):
        (folder / kind).mkdir(parents=True)
        for size in range(8, 20):
            nx.write_edgelist(make(size), folder / kind / f"{kind}-{size}.txt", data=False)
    files = [(f.relative_to(tmp_path).as_posix(), f.read_bytes()) for f in folder.rglob("*.txt")]
    page.open("data").set("Open", "Folder").upload(*files)
    assert "Opened study: 24 graphs" in page.text and page.fact("Classes") == "2"
    page.click("See the clusters").click("MMFD").slide("Rank d", -99).slide("Rank d", 4)
    places = points_of(page.set("Search by name", "rings"))

    page.go("query").set("The new graph", "Upload")
    page.upload(("newcomer.txt", "\n".join(f"n{i} n{(i + 1) % 13}" for i in range(13))))
    answer = page.table().iloc[0]
    assert (answer["neighbour 1"], answer["class of the nearest"]) == ("rings-13", "rings")
    assert answer["distance 1"] < 1e-6 and page.charts["map"][-1]["text"] == ["newcomer"]

    table = page.go("export").table("Table").set_index("name")
    assert len(table) == 12 and table.loc["rings-13", "cluster"] == answer["cluster"]
    assert set(exported(page).labels) == {"rings"}
    names = mfd.read_graphs(folder).names.tolist()
    assert exported(page.choose("Export", "All 24 graphs")).names.tolist() == names
    (tmp_path / "study.mfdw").write_bytes(page.download("Workspace"))

    script = re.findall(r"<pre>(.*?)</pre>", page.download("Report").decode(), re.DOTALL)[-1]
    monkeypatch.chdir(tmp_path)
    exec(html.unescape(script), variables := {})
    assert variables["graphs"].names.tolist() == names
    assert (variables["clusters"].labels[12:] + 1).tolist() == table["cluster"].tolist()

    later = Page().open("data").upload(tmp_path / "study.mfdw")
    assert points_of(later) == places
    assert "Isolate 12 graphs" in later.text and later.view["rank"] == "5"


def test_a_second_table_of_one_name_completes_the_first_or_takes_its_place(page):
    def table(numbers, years):
        return "participants.csv", "id,age\n" + "".join(f"s{k},{years + k}\n" for k in numbers)

    edges = "graph,source,target\n" + "".join(f"s{k},1,{k + 1}\n" for k in range(1, 7))
    page.open("data").upload(("edges.csv", edges))
    page.upload(table([1, 2, 3], 20), box=1).upload(table([4, 5, 6], 90), box=1)
    assert page.code()["graphs"].columns["age"].tolist() == [21, 22, 23, 94, 95, 96]
    columns = page.upload(table([4, 5, 6], 20), box=1).reload("data").code()["graphs"].columns
    assert list(columns) == ["age"] and columns["age"].tolist() == list(range(21, 27))
