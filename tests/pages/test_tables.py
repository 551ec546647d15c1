"""Tables about the graphs join at any time, and any column can become the class."""

import json

import pytest

import mfd_core as mfd
from mfd_core.io import read
from mfd_core.io.write import to_bytes
from mfd_core.session import workspace
from mfd_core.session.study import workspace_of

TOYS = mfd.builtin_graphs("toy-cycles")
MINE = "mine.zip", to_bytes(TOYS, "tu")
ROWS = [f"{name},{'xy'[i % 2]},{'pqr'[i % 3]}" for i, name in enumerate(TOYS.names)]
TABLE = "who.csv", "\n".join(["name,class,site", *ROWS, "nobody,x,p", "nobody,y,q"])
SAVED = "w.mfdw", workspace.to_bytes(workspace_of(mfd.Study(TOYS)))


@pytest.mark.parametrize("data", ["built-in", "launched", "workspace", "after a failure"])
def test_a_table_joins_whatever_is_open_and_nothing_later(page, data, tmp_path, monkeypatch):
    if data == "launched":
        (tmp_path / "mine.zip").write_bytes(MINE[1])
        monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(tmp_path / "mine.zip")]))
    page.open("data", **{"data": "toy-cycles"} if data == "built-in" else {})
    if data == "workspace":
        page.upload(SAVED).go("data")
    if data == "after a failure":
        page.upload(MINE).upload(("bad.graphml", "<graphml><gr"))
    assert page.upload(TABLE, box=1).fact("Classes") == "2" and "Joined who" in page.text
    assert page.upload(("other.zip", MINE[1])).fact("Classes") != "2"


def test_a_table_that_fits_nothing_changes_nothing(page):
    page.open("data").upload(TABLE, box=1)
    assert "no column holds the graphs' names" in page.text and page.fact("Classes") == "4"
    assert "Opened" not in page.text and page.upload(MINE).fact("Classes") != "2"


def test_a_second_table_adds_to_the_first(page):
    ages = "\n".join(["name,age", *(f"{name},{i}.5" for i, name in enumerate(TOYS.names))])
    page.open("data").upload(MINE).upload(TABLE, box=1).upload(("ages.csv", ages), box=1)
    table = page.set("Show", "Table").table(nth=-1)
    assert {"site", "age"} <= set(table) and page.fact("Classes") == "2"


def test_a_table_in_the_box_for_graphs_is_offered_for_joining(page):
    page.open("data").upload(MINE).upload(("who.csv", "\n".join(["name,class,site", *ROWS])))
    assert page.click("Join it to").fact("Classes") == "2"


def test_a_refused_file_that_is_no_table_is_not_read_again_as_one(page, monkeypatch):
    tried, load = [], read.load_any
    monkeypatch.setattr(read, "load_any", lambda table: tried.append(table) or load(table))
    page.open("data").upload(("bad.graphml", "<graphml><gr"))
    assert "the XML is faulty" in page.text and not tried


def test_any_column_becomes_the_class(page):
    page.open("data", selected="1.2", k=3).upload(MINE).upload(TABLE, box=1)
    page.open("data", **page.view | {"selected": "1.2"}).set("Use a column as the class", "site")
    assert page.fact("Classes") == "3" and page.view["selected"] == "1.2"
    graphs = page.go("inspection").code()["study"].graphs
    assert graphs.labels.tolist() == list("pqrpqrp")
    assert graphs.columns[f"class in {graphs.title}"].tolist() == list("xyxyxyx")
    assert page.click("Undo: site as the class").go("data").fact("Classes") == "2"


def test_files_without_a_graph_are_named_in_a_warning(page):
    files = ("a/g.txt", "1 2\n2 3"), ("a/empty.txt", ""), ("a/photo.dat", bytes(range(256)) * 4)
    page.open("data").upload(*files)
    warned = " ".join(warning.value for warning in page.app.warning)
    assert "empty" in warned and "photo" in warned and page.fact("Graphs") == "1"


def test_repeated_pairs_have_a_control(page):
    page.open("data").upload(("log.csv", "from,to,count\na,b,2\na,b,4\nb,c,1\n"))
    page.choose("Repeated pairs", "sum of weights")
    assert page.go("inspection").code()["study"].graphs.weights.max() == 6
