"""No work is lost: not to a reload, not to other data, not to a stray click."""

import errno
import gc
import json
import os
import shutil
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from cachetools import LRUCache
from streamlit.elements.widgets.file_uploader import FileUploaderSerde
from streamlit.runtime.uploaded_file_manager import DeletedFile

import mfd_core as mfd
from mfd_core.datasets import sketch
from mfd_core.io.write import to_bytes
from mfd_core.runtime import cache
from mfd_core.session import environment, kept, selection, workspace
from mfd_core.session.state import Session
from mfd_core.session.study import workspace_of
from pages.components.state import jobs
from pages.components.state import view as view_module
from tests.driver import ROOT, Page
from tests.shapes import random_graphs

GRAPHS = mfd.as_graphs(random_graphs(14, 5, 9, weighted=True))
MINE = "mine.zip", to_bytes(GRAPHS, "tu")
LABELS = "who.csv", "name,class\n" + "".join(f"G{i + 1},{'xy'[i % 2]}\n" for i in range(14))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MFD_KEEP_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def at_work(page):
    """An upload with a step, a K and a selection."""
    page.open("data", map="MDS").upload(MINE).go("prepare").set("Logarithm", True).click("Apply")
    return page.go("clusters").set("Clusters K", 6).set("Search by name", "1")


def entries(page):
    return kept.Shelf(page.cookies["mfd_explorer"]).entries()


def is_at_work(page):
    shown = {"mine · 14 graphs", "Undo: log", "Isolate 6 graphs"} <= set(page.text.split("\n"))
    return shown and page.control("Clusters K").value == 6


def test_a_reload_finds_it_all_and_another_browser_none_of_it(page):
    address = at_work(page).view
    assert is_at_work(page.reload("clusters"))
    assert "Logarithm" in page.click("Undo: log").go("prepare").text
    assert page.control("Logarithm").value, "The view before the step outlives the reload too."
    other = Page().open("data", **address)
    assert "not kept for this browser" in other.text and "mine" not in other.text
    assert "not kept for this browser" in other.go("inspection").text
    assert "not kept" not in other.click("Dismiss").text


def test_a_bare_address_offers_the_last_work(page):
    at_work(page)
    assert is_at_work(page.open("clusters").click("Back to mine"))


@pytest.mark.parametrize(
    "leave",
    [
        lambda page: page.go("synthesize").click("Use these"),
        lambda page: page.go("draw").click("Use as the dataset"),
        lambda page: page.go("sensitivity").set("View", "Bounds for two graphs").click("G5 and G6"),
        lambda page: page.go("data").set("Open", "Built-in").set("Collection", "toy-stars"),
        lambda page: page.go("data").upload(("other.txt", "a b\nb c")),
        lambda page: page.go("data").upload(
            ("w.mfdw", workspace.to_bytes(workspace_of(mfd.Study(GRAPHS[:2].replace(title="w")))))
        ),
    ],
    ids=["synthesize", "draw", "bounds", "built-in", "upload", "workspace"],
)
def test_opening_other_data_leaves_a_way_back(page, leave):
    leave(at_work(page))
    assert "mine · 14 graphs" not in page.text.split("\n") and "Undo" not in page.text
    address = page.view
    assert is_at_work(page.click("Back to mine").go("clusters"))
    page.open("data", **address)
    assert "mine · 14 graphs, 115 edges · log · 6 selected" in page.text
    assert is_at_work(page.click("Reopen"))


@pytest.mark.parametrize("reloaded", [False, True])
def test_a_table_of_labels_keeps_the_steps(page, reloaded):
    at_work(page).go("data")
    if reloaded:
        page.reload("data")
    page.upload(LABELS, box=1)
    assert page.fact("Classes") == "2" and is_at_work(page.go("clusters"))
    assert page.click("Undo: log").go("data").fact("Classes") == "2"


def test_a_new_reading_keeps_the_steps_that_still_make_sense(page):
    page.open("data").upload(("t.csv", "graph,source,target,weight\na,1,2,5\nb,1,2,7\nb,2,3,9\n"))
    page.go("prepare").set("Logarithm", True).click("Apply").go("data")
    page.set("Role of graph", "–")
    assert page.fact("Graphs") == "1" and "Undo: log" in page.text


def test_undo_restores_what_the_step_replaced_and_leaves_later_choices(page):
    before = at_work(page).view
    page.click("Isolate").set("Clusters K", 2).set("Method", "wl")
    assert "mine · 6 graphs" in page.text
    page.open("clusters", **page.view, colour="nodes")
    assert page.click("Undo").view == before | {"method": "wl", "colour": "nodes"}
    assert is_at_work(page)


def test_undo_leaves_later_drawings_alone(page):
    at_work(page).go("draw").click("New").click("Undo: log")
    assert len(page.control("Drawing").options) == 4


def test_looking_around_keeps_the_selection(page):
    chosen = at_work(page).view["selected"]
    assert "No graph's name" in page.set("Search by name", "nobody").text
    page.set("Search by name", "")
    assert len(page.go("distances").table()) == 6 and len(page.set("Show", "all").table()) == 14
    assert page.go("inspection").pick("oddest", 3).title == "Side by side"
    assert page.view["a"] == "3"
    page.go("prepare").set("Binarise", True).click("Apply")
    assert page.view["selected"] == chosen


def test_a_second_click_with_stale_arguments_does_nothing():
    session = Session({}, "browser")
    for _ in range(2):
        session.history.change(["keep", "1.2.3"], [])
    session.history.change(["sample", 2], [["keep", "1.2.3"]])
    for _ in range(2):
        session.history.undo([["keep", "1.2.3"], ["sample", 2]])
    assert session.view["steps"] == '[["keep","1.2.3"]]' and len(session.study().graphs) == 3


def test_a_step_that_does_not_fit_takes_no_earlier_one_with_it(page):
    page.open("inspection", steps=json.dumps([["sample", 9], ["keep", "77"]]))
    assert "does not fit" in page.text and "9 graphs" in page.text and "Undo: took" in page.text


def test_what_is_too_long_for_an_address_outlives_a_reload(page, monkeypatch):
    monkeypatch.setattr(view_module, "MAX_URL_VALUE", 40)
    page.open("clusters", map="MDS", selected=selection.pack(range(30))).click("Isolate")
    page.go("draw").click("New")
    assert not {"steps", "drawings"} & page.view.keys()
    page.reload("draw")
    assert "30 graphs" in page.text and len(page.control("Drawing").options) == 4


def test_files_given_to_one_page_outlive_a_reload(page):
    page.open("query", data="toy-cycles", query="Upload").upload(("ring.txt", "1 2\n2 3\n3 4\n4 1"))
    assert "ring belongs" in page.reload("query").text
    assert "ring belongs" in page.open("data").click("Reopen").text
    assert "ring.txt" in page.text and "ring.txt" not in page.click("Forget").text


def test_forgetting_deletes_the_copy(page, folder):
    at_work(page).go("data")
    assert str(folder) in page.text and "2,048 MiB" in page.text and "--no-keep" in page.text
    assert list(folder.rglob("mine.mfdw"))
    assert "mine" not in page.click("Delete it").text
    assert not [path for path in folder.rglob("*") if path.is_file()]


def test_without_keeping_nothing_is_written_and_the_way_back_stays(page, folder, monkeypatch):
    monkeypatch.setenv("MFD_KEEP_MB", "0")
    at_work(page).go("draw").click("Use as the dataset").click("Back to mine")
    assert is_at_work(page.go("clusters")) and "Nothing is kept on disk" in page.go("data").text
    assert "not kept for this browser" in page.reload("data").text and not folder.exists()


def test_a_folder_that_cannot_be_written_to_is_not_promised(page, folder):
    assert "are kept in" in page.open("data").text
    folder.touch()  # A file where the folder would go stops root too.
    assert "cannot be written to" in page.run().text and "are kept in" not in page.text
    assert page.upload(MINE).fact("Graphs") == "14"


def test_an_upload_past_the_bound_says_so(page, monkeypatch):
    monkeypatch.setenv("MFD_KEEP_MB", "0.001")
    page.open("data").upload(MINE)
    assert page.fact("Graphs") == "14" and "This work is not kept" in page.text


def test_the_app_starts_on_a_workspace(page, tmp_path, monkeypatch):
    mfd.Study(GRAPHS, "wl", rounds=1, steps=[["sample", 9]]).save(tmp_path / "w.mfdw")
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(tmp_path / "w.mfdw")]))
    page.open("inspection")
    assert "9 graphs" in page.text and page.control("Rounds").value == "1"
    assert "14 graphs" in page.click("Undo").reload("inspection").text


@pytest.mark.parametrize("stale", ["bookmark", "tab"])
def test_an_older_view_does_not_overwrite_newer_work(page, stale):
    address = page.open("data", map="MDS").upload(MINE).view
    old = Page(page.cookies)
    if stale == "tab":
        old.open("clusters", **address)
    page.go("prepare").set("Logarithm", True).click("Apply")
    page.go("clusters").set("Clusters K", 6).set("Search by name", "1")
    for _ in range(2):
        old.go("inspection") if stale == "tab" else old.open("inspection", **address)
    assert "mine · 14 graphs" in old.text and "Undo" not in old.text
    assert len(entries(page)) == 2
    assert is_at_work(old.click("Back to your earlier work").go("clusters"))


@pytest.mark.parametrize("others", [[], ["other.zip"]])
def test_work_on_launched_files_is_not_applied_to_others(page, tmp_path, monkeypatch, others):
    def launch(*names):
        monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(tmp_path / n) for n in names]))

    mfd.write_graphs(GRAPHS, tmp_path / "mine.zip")
    mfd.write_graphs(GRAPHS[1:], tmp_path / "other.zip")
    launch("mine.zip")
    address = page.open("inspection", steps='[["sample",9]]', selected="1.2").view
    launch(*others)
    page.open("inspection", **address)
    assert "for other graphs" in page.text and not {"steps", "selected"} & page.view.keys()
    assert len(entries(page)) == 1
    launch("mine.zip")
    assert "mine · 9 graphs" in page.open("inspection", **address).text


def test_forgetting_an_upload_leaves_the_drawings(page):
    at_work(page).go("draw").click("New").go("data").click("Delete it")
    assert len(page.go("draw").control("Drawing").options) == 4


def test_the_same_graphs_are_kept_once(page):
    page.open("data").upload(MINE).upload(MINE).upload(("no.csv", "name,class\nx,1\ny,2"), box=1)
    assert len(entries(page)) == 1 and "Back to mine" not in page.text


def test_a_new_tab_leaves_the_notebook_its_selection(page, tmp_path, monkeypatch):
    mfd.write_graphs(GRAPHS, tmp_path / "mine.zip")
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(tmp_path / "mine.zip")]))
    monkeypatch.setenv("MFD_EXPLORER_SELECTION", str(told := tmp_path / "told.json"))
    page.open("inspection", selected="1.2")
    Page(page.cookies).open("inspection")
    assert json.loads(told.read_text())["selected"] == "1.2"


def rows(page):
    """The rows of Recent, less their sizes and ages."""
    return [
        line.split(" KiB")[0].rpartition(" · ")[0]
        for line in page.text.split("\n")
        if " KiB · " in line
    ]


def test_the_releases_kept_work_opens_whole(folder):
    shutil.copytree(ROOT / "tests" / "fixtures" / "version-1-kept", folder)
    page = Page({"mfd_explorer": "c0" * 16}).open("data").click("Back to mine").go("clusters")
    assert {"mine · 6 graphs", "Undo: isolated a selection", "1 selected:"} <= set(
        page.text.split("\n")
    )
    assert is_at_work(page.click("Undo"))
    assert page.click("Undo: log").go("prepare").control("Logarithm").value
    assert len(page.go("draw").control("Drawing").options) == 4
    assert (
        page.go("clusters").code()["study"].opened.content_digest
        == mfd.read_graphs(mfd.Upload(*MINE)).content_digest
    )
    assert "ring belongs" in page.go("data").click("Reopen").text


def test_the_releases_work_on_launched_molecules_with_hydrogens_opens(page, tmp_path, monkeypatch):
    pytest.importorskip("rdkit")
    (path := tmp_path / "alcohols.smi").write_text("[H]OC\n[H]OCC\n[H]OCCC\n[H]OCCCC\n")
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(path)]))
    work = {"data": "launch", "launched": "ee3b2aa5", "steps": '[["sample",3]]', "selected": "1"}
    page.open("data")
    entry = kept.Entry(kept.new_id(), "alcohols", "4 graphs", work, paths=[str(path)], version=1)
    kept.Shelf(page.cookies["mfd_explorer"]).add(entry)
    page.open("data").click("Reopen")
    assert {"alcohols · 3 graphs", "1 selected:"} <= set(page.text.split("\n"))
    assert page.view["kept"] == entry.id
    assert "for other graphs" in page.open("inspection", **work | {"launched": "0" * 8}).text


def test_when_it_is_full_the_user_chooses_what_goes(page, monkeypatch):
    page.open("data").upload(MINE)
    monkeypatch.setenv(
        "MFD_KEEP_MB",
        str(1.5 * kept.Shelf(page.cookies["mfd_explorer"]).size(entries(page)[0]) / 2**20),
    )
    page.upload(("next.zip", to_bytes(GRAPHS[1:], "tu")))
    assert "Kept work is full" in page.text and page.fact("Graphs") == "13"
    assert [entry.title for entry in entries(page)] == ["mine"]
    assert "not kept" not in page.click("Delete it", 1).text
    assert page.reload("data").fact("Graphs") == "13"


def test_a_forget_that_fails_says_so_and_leaves_the_work(page):
    at_work(page).go("data")
    with mock.patch.object(Path, "unlink", side_effect=OSError(errno.EROFS, "Read-only")):
        assert "That was not forgotten" in page.click("Delete it").text
    assert is_at_work(page.reload("clusters"))


def test_on_a_full_disk_a_tab_keeps_its_link_to_the_graphs(page):
    address = page.open("data", map="MDS").upload(MINE).view
    page.go("prepare").set("Logarithm", True).click("Apply")
    with mock.patch.object(os, "fsync", side_effect=OSError(errno.ENOSPC, "No space left")):
        old = Page(page.cookies).open("inspection", **address)
        assert "No space left" in old.text and "mine · 14 graphs" in old.reload("data").text
        page.go("clusters").set("Search by name", "1").run()
    assert "not kept" not in page.run().text and len(entries(page)) == 1
    assert "Undo: log" in page.reload("clusters").text and "6 selected" in page.text


@pytest.mark.parametrize("personal", [True, False], ids=["localhost", "a class"])
def test_the_link_shows_all_kept_work_on_localhost_only(page, monkeypatch, personal):
    monkeypatch.setattr(environment, "personal", personal)
    address = at_work(page).view
    assert "mine" not in Page(stranger=True).open("data", **address).text
    without_cookie = Page().open("data")
    assert ("mine" in without_cookie.text) == personal
    if personal:
        assert is_at_work(without_cookie.click("Reopen"))
        without_cookie.go("data").click("Delete it")
        assert not entries(page)


@pytest.mark.parametrize("view", [{}, {"data": "launch"}, "copied"])
def test_launched_files_reach_no_browser_without_the_link(page, tmp_path, monkeypatch, view):
    mfd.write_graphs(GRAPHS, tmp_path / "patients.zip")
    (tmp_path / "patients.graphml").write_text("<broken")
    paths = [str(tmp_path / name) for name in ("patients.zip", "patients.graphml")]
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps(paths))
    monkeypatch.setenv("MFD_EXPLORER_SELECTION", str(told := tmp_path / "told.json"))
    page.open("data", selected="1.2", open="Built-in")
    assert "patients.graphml" in page.text and "14 graphs" in page.text
    view = page.view if view == "copied" else view | {"open": "Built-in", "selected": "3"}
    # Not even the same browser sees them once it holds the secret of another start.
    other = Page(page.cookies | {"mfd_link_8501": "é"}).open("data", **view)
    assert "came through the link" in other.text and "Four random families" in other.text
    assert "patients" not in other.text + str(other.control("Collection").options)
    assert "started on" not in str(other.control("Collection").options)
    assert json.loads(told.read_text())["selected"] == "1.2"


def test_undo_brings_back_what_another_window_cannot_keep(page):
    cut = ["split", {"by": "time", "window": "1D"}]
    done = json.dumps([cut, ["name", "early", "0.1.2"], ["keep", "0.1.2"]], separators=(",", ":"))
    log = "source,target,time\n" + "".join(
        f"{i % 5},{i % 3 + 5},2020-01-{i // 4 + 1:02}\n" for i in range(80)
    )
    page.open("data").upload(("log.csv", log))
    page.open("data", **page.view | {"steps": done, "selected": "1"})
    page.set("Window", page.control("Window").options[-1])
    assert "Undo brings them back" in page.text and "early" not in page.view["steps"]
    page.reload("data").click("Undo: changed the window")
    assert (page.view["steps"], page.view["selected"]) == (done, "1")
    assert "Undo: isolated a selection" in page.text


@pytest.mark.parametrize("saved", [[], ["1 2\n2 3"]])
def test_a_workspace_leaves_the_drawings(page, saved):
    theirs = [sketch.of_graph(sketch.typed_graph(text)) for text in saved]
    file = workspace.to_bytes(
        workspace.Workspace(GRAPHS, {"drawings": sketch.pack(theirs)} if saved else {})
    )
    mine = sketch.unpack(page.open("draw", map="MDS").click("New").view["drawings"])
    page.go("data").upload(("w.mfdw", file))
    assert "14 graphs" in page.text and sketch.unpack(page.view["drawings"]) == mine + theirs


def test_a_reload_keeps_the_form_of_synthesize(page):
    page.open("synthesize").set("Graphs", 7).click("Add a family").reload("synthesize")
    assert page.control("Graphs").value == 7 and "Use these 67 graphs" in page.text
    assert "Use these 60 graphs" in page.open("synthesize", recipe="[[],1]").text


def test_a_reload_keeps_the_list_of_files_that_were_left_out(page):
    page.open("data").upload(MINE, ("bad.graphml", "<broken"))
    assert "bad.graphml" in page.reload("data").text and "Left out" in page.text
    assert "bad.graphml" in page.upload(LABELS, box=1).reload("data").text


def test_recent_tells_uploads_apart_and_has_one_row_for_each(page, folder):
    page.open("data").upload(("a.txt", "1 2"), ("b.txt", "1 2\n2 3"))
    page.upload(("c.txt", "1 2"), ("d.txt", "1 2\n2 3"))
    page.upload(("x.csv", "name,class\nc,1\nd,2"), box=1).upload(
        ("y.csv", "name,age\nc,3\nd,4"), box=1
    )
    assert len(set(rows(page))) == len(entries(page)) == 2
    assert page.reload("data").fact("Classes") == "2"
    page.click("Delete it").click("Delete it")
    assert not [path for path in folder.rglob("*") if path.is_file()]


def test_forgetting_offers_to_take_the_copies_too(page, folder):
    address = page.open("data").upload(MINE).view
    page.go("prepare").set("Logarithm", True).click("Apply")
    page.open("data", **address).run()
    assert len(set(rows(page))) == 2
    page.click("Delete all 2")
    assert not [path for path in folder.rglob("*") if path.is_file()]


def test_a_file_that_an_earlier_server_was_receiving_is_passed_over(page):
    real = FileUploaderSerde.deserialize

    def with_lost_file(serde, value):
        files = real(serde, value)
        return [DeletedFile("lost"), *files] if files and isinstance(files, list) else files

    with mock.patch.object(FileUploaderSerde, "deserialize", with_lost_file):
        assert page.open("data").upload(MINE).fact("Graphs") == "14"


def test_graphs_that_were_left_do_not_stay_in_memory(page, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 0)  # Every job then shows its Cancel button.
    page.open("data")
    for i in range(6):
        page.upload((f"passing {i}.zip", to_bytes(GRAPHS[i:], "tu")))
    cache.clear()
    gc.collect()
    alive = {x.title for x in gc.get_objects() if type(x) is mfd.GraphSet}
    assert "passing 5" in alive and not alive & {f"passing {i}" for i in range(4)}


def test_opening_other_data_lets_older_results_go(monkeypatch):
    monkeypatch.setattr(cache, "_entries", LRUCache(100_000, cache._entries.getsizeof))
    for key in range(9):
        cache.remember(key, lambda: np.zeros(1000))
    Session({}, "browser").open_named("toy-stars")
    assert set(cache._entries) == {7, 8}


def test_recent_names_the_users_own_model(page):
    points = "".join(f"{k % 7}.5,{k % 5}.25\n" for k in range(120))
    page.open("data", open="Your own model").upload(("gnn.csv", points))
    assert "with your own model's points, of 2 coordinates, from gnn.csv" in entries(page)[0].detail
