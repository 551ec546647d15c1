"""One line says what was decided about direction, and one switch changes it."""

import json

import pytest

LIST = (
    "ties.csv",
    "graph,source,target\n" + "".join(f"g{i},a,b\ng{i},c,b\ng{i},c,n{i}\n" for i in range(4)),
)


@pytest.fixture
def launched(tmp_path, monkeypatch):
    (tmp_path / LIST[0]).write_text(LIST[1])
    monkeypatch.setenv("MFD_EXPLORER_PATHS", json.dumps([str(tmp_path / LIST[0])]))


def test_launched_files_are_read_again(page, launched):
    page.open("data", selected="1.2")
    assert page.text.count("Undirected: nothing names a direction") == 1
    assert "Directed: as asked" in page.set("Directed", True).text
    assert page.reload("data").control("Directed").value and page.view["selected"] == "1.2"
    assert "directed=True" in page.go("distances").script()
    graphs = page.code()["graphs"]
    assert graphs.directed and graphs.n_edges.tolist() == [3] * 4


def test_the_commands_flag_sets_the_switch(page, launched, monkeypatch):
    monkeypatch.setenv("MFD_EXPLORER_READING", '{"directed": true}')
    assert page.open("data").control("Directed").value
    assert not page.set("Directed", False).reload("data").control("Directed").value


def test_an_upload_is_read_again_and_kept_so(page):
    page.open("data").upload(LIST).set("Directed", True)
    assert page.fact("Arcs") == page.reload("data").fact("Arcs") == "3"
    assert "directed=True" in page.go("distances").script()
    assert page.go("data").set("Directed", False).reload("data").fact("Edges") == "3"
    assert not page.go("distances").code()["graphs"].directed
    assert page.go("data").set("Directed", True).fact("Arcs") == "3"


def test_an_upload_can_be_made_directed_after_a_reload(page):
    page.open("data").upload(LIST).reload("data").set("Directed", True)
    assert page.reload("data").fact("Arcs") == "3" and page.code()["graphs"].directed


def test_graphs_that_hold_no_direction_cannot_be_given_one(page):
    assert page.open("data").control("Directed").disabled


@pytest.mark.parametrize(
    "asked",
    [
        "[",
        "7",
        '{"files": {"ties.csv": {"labels": "absent.csv"}}}',
        '{"directed": [], "labels": "absent.csv"}',
    ],
)
def test_an_address_asks_for_nothing_else(page, launched, asked):
    assert page.open("data", reading=asked).fact("Edges") == "3" and "absent" not in page.text
