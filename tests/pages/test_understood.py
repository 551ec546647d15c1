"""The screen that shows what was understood of files, and lets the user correct it."""

import io
import json
import re
import zipfile

import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.session import kept

VOLES = (
    "voles.csv",
    "from,to,season\n" + "".join(f"{p},{s}\n" for s in "uvw" for p in ("a,b", "b,c", "c,d", "a,c")),
)
EDGES = "edges.csv", "graph,source,target,km\ng,a,b,2\ng,b,c,3\nh,a,b,4\nh,a,d,5\n"
NODES = "nodes.csv", "graph,node,team\ng,a,x\ng,b,x\ng,c,y\ng,e,y\nh,a,x\nh,b,y\nh,d,y\n"
GRAPHS = "graphs.csv", "graph,class,site\ng,p,k\nh,q,k\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MFD_KEEP_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def role(name):
    return "Role of " + name.replace(".", r"\.")


def scripted(page):
    """The graphs of the page's script, which must be those that are open."""
    graphs, script = page.code()["graphs"], page.script()
    assert graphs.digest == page.app.session_state["session"].graphs.digest
    assert "mfd.read_graphs(" in script and "mfd_core.io" not in script
    return graphs


def names_no_argument(page):
    return not re.search(r"\w=", page.text)


def test_an_unclear_upload_waits_with_its_best_guess_through_a_reload(page):
    page.open("data").upload(VOLES).reload("data")
    assert page.control(role("season")).value == "Graph" and names_no_argument(page)
    assert "Or: one graph" in page.text and not page.app.error
    assert page.click("Accept").reload("data").fact("Graphs") == "3" == str(len(scripted(page)))
    assert page.set(role("season"), "–").fact("Graphs") == "1" and "1 graph, 4 nodes" in page.text
    assert len(kept.Shelf(page.cookies["mfd_explorer"]).entries()) == 1


def test_an_unclear_upload_can_be_discarded(page, folder):
    assert page.open("data").upload(VOLES).click("Discard").fact("Graphs") == "120"
    assert not [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("start", ["", "clusters", "data"])
def test_an_unclear_launched_file_lands_on_the_screen(page, tmp_path, monkeypatch, start):
    (path := tmp_path / VOLES[0]).write_text(VOLES[1])
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(path)]))
    assert page.open(start).title == "Open and browse" and "families" not in page.text
    assert page.reload("data").click("Accept").reload("data").fact("Graphs") == "3"
    assert len(scripted(page)) == 3 and str(path) in page.script()
    assert "voles · 3 graphs" in page.open("data").click("Reopen").text


def test_files_and_columns_take_other_roles(page):
    page.open("data").upload(EDGES, NODES, GRAPHS)
    assert "fits neither" not in page.text
    page.click("Accept")
    assert "7 of its 7 rows matched" in page.text and "'g' with 'g'" in page.text
    assert names_no_argument(page) and page.fact("Weights") == "2 to 5"
    page.click("nodes.csv").set(role("team"), "Node group").reload("data")
    assert page.control(role("team")).value == "Node group"
    assert set(scripted(page).node_groups) == {"x", "y"} and page.fact("Nodes") == "3 to 4"
    assert page.set(role("nodes.csv"), "not used").fact("Nodes") == "3"
    assert "Not used: as asked" in page.text and scripted(page).node_groups is None
    assert page.set(role("nodes.csv"), "table of nodes").fact("Nodes") == "3 to 4"


def test_the_ends_change_places(page):
    page.open("data").upload(("t.csv", "source,target\na,b\na,c\n")).set(role("target"), "Source")
    assert page.control(role("source")).value == "Target"
    assert set(scripted(page.set("Directed", True)).to_networkx(0).edges) == {
        ("b", "a"),
        ("c", "a"),
    }


def test_the_layout_of_a_table_can_be_stated(page):
    page.open("data").upload(("t.txt", "x:y:7\nq:r:9\na:b:1,5\nb:c:2,5\n"))
    page.set("Delimiter", "colon").set("Rows to skip", 2).set("First row", "data")
    page.set("Decimal mark", "comma").set(role("column 3"), "Weight")
    assert page.reload("data").fact("Weights") == "1.5 to 2.5" and scripted(page).n_edges[0] == 2


def test_a_correction_that_fails_loses_nothing(page):
    page.open("data").upload(("t.csv", "source,target,note\na,b,x\nb,c,y\n"))
    page.set(role("note"), "Weight").reload("data")
    assert "still open" in page.text and page.control(role("note")).value == "Weight"
    assert page.fact("Edges") == "2" and scripted(page) and names_no_argument(page)
    assert page.click("Back to the last reading").control(role("note")).value == "–"


def test_a_selection_that_does_not_fit_another_reading_stays_behind(page):
    page.open("data").upload(VOLES).click("Accept")
    page.open("data", **page.view, selected="1.2").set(role("season"), "–")
    assert "selected" not in page.view
    assert page.click("Back to your earlier work").view["selected"] == "1.2"
    assert page.fact("Graphs") == "3"


def test_like_named_time_series_change_together(page):
    random = np.random.default_rng(0)
    series = [random.normal(size=(60, 5)).cumsum(axis=0) for _ in range(3)]
    texts = ["\n".join(",".join(map(str, row)) for row in each) for each in series]
    page.open("data").upload(*((f"study/sub-{i}/timeseries.csv", x) for i, x in enumerate(texts)))
    plain = scripted(page).weights
    assert scripted(page.set("Fisher's z", True)).weights == pytest.approx(np.arctanh(plain))
    page.set("Correlation", "partial").reload("data")
    assert "Fisher's z of the partial correlation" in page.text and "Pearson" not in page.text
    assert page.script().count("partial") == 1
    assert page.set("Each region is", "a row").fact("Nodes") == "60"
    page.set("Change all 3 together", False).set("Each region is", "a column")
    assert scripted(page).n_nodes.tolist() == [5, 60, 60]


@pytest.mark.parametrize("later", [False, True])
def test_a_join_that_may_be_off_by_one_asks_while_the_graphs_open(page, later):
    files = [(f"NET_{i}.csv", "source,target\na,b\nb,c\n") for i in range(1, 5)]
    table = "labels.csv", "idx,label\n0,p\n1,q\n2,q\n3,p\n"
    page.open("data").upload(*files, *[table] * (not later))
    (page.upload(table, box=1) if later else page).reload("data")
    assert (page.fact("Graphs"), page.fact("Classes")) == ("4", "none")
    assert "off by one" in page.text and names_no_argument(page) and scripted(page).labels is None
    assert scripted(page.click("Accept")).labels.tolist() == list("pqqp")
    assert page.control("Its numbers").value == "plus 1"


def test_the_script_leaves_out_what_the_screen_left_out(page):
    page.open("data").upload(
        ("a*.txt", "1 2\n2 3"), ("b.txt", "1 2"), ("bad.graphml", "<graphml><")
    )
    assert scripted(page.reload("data")).names.tolist() == ["a*", "b"]
    page.upload(("a.txt", "1 2\n2 3"), ("cut.zip", b"PK\x03\x04 and no more"))
    assert page.code()["graphs"].names.tolist() == ["a"]


def test_kept_graphs_are_those_of_the_last_reading_and_forget_takes_the_files(page, folder):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(*VOLES)
    page.open("data").upload(("voles.zip", stream.getvalue())).click("Accept")
    page.set(role("season"), "–")
    assert len(mfd.Study.open(next(folder.rglob("*.mfdw"))).opened) == 1
    assert next(folder.rglob("voles.zip")).read_bytes() == stream.getvalue()
    page.click("Delete it")
    assert not [path for path in folder.rglob("*") if path.is_file()]


def test_new_graphs_keep_their_reading(page):
    page.open("query", data="toy-cycles", query="Upload").upload(VOLES).click("Accept")
    assert len(page.reload("query").code()["new"]) == 3
    assert "voles belongs" in page.set(role("season"), "–").text


@pytest.mark.parametrize("text", ["1,2,3,4", "1, 2, 3, 4,", "1 2 3 4"])
def test_a_typed_list_of_nodes_gets_advice_for_users(page, text):
    page.open("draw").set("Or type its edges", text)
    assert "Join nodes with dashes" in page.text and "drawings" not in page.view
    page.set("Or type its edges", "a~b\nb-c\nc-a\nc d 2.5")
    assert "Type every edge in one way" in page.text and "drawings" not in page.view
    page.set("Or type its edges", "1-2-3-4-1")
    assert page.control("Or type its edges").value == "1 2\n1 4\n2 3\n3 4"
