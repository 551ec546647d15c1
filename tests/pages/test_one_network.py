"""From one log or network to a collection, in the app."""

import re

from mfd_core.datasets.logs import office_log
from tests.driver import Page

EVENTS = office_log(30, 18, 100).events
TIMES = EVENTS.columns["time"].cells().to_pylist()
LOG = "from,to,when\n" + "".join(
    f"p{u},p{v},{t}\n" for (u, v), t in zip(EVENTS.ends, TIMES, strict=True)
)


def test_the_cut_is_changed_kept_repeated_and_undone(page):
    page.open("data").upload(("log.csv", LOG)).go("clusters")
    assert {"preview-1", "preview-2"} <= set(page.charts) and "map" not in page.layers
    page.set("Window", "1D").click("Cut into 30 graphs").go("timeline")
    assert "One change comes at 2024-01-19" in page.text and "change" in page.charts
    assert "No node came or left." in page.text and "weaker after" in page.text
    assert not re.search(r"\b(here|elsewhere|later|earlier|inside|outside)\b|p = ", page.text)
    assert page.table().columns.tolist() == ["node", "status", "before", "after", "change"]
    assert page.code()["timeline"].changes.tolist() == [18]
    assert "One change comes at" in Page(page.cookies).open("timeline", **page.view).text
    assert {"in-order", "path"} <= set(page.set("View", "Matrix and path").charts)
    assert len(page.set("View", "Play").figures["film"]["frames"]) == 30
    assert "change" in page.pick("timeline", -1).charts
    assert page.pick("timeline", 3, 4, 5).view["selected"] == "3.4.5"
    assert "5 graphs" in page.set("Window", "1W").text and "selected" not in page.view
    assert "is one network" in page.click("Undo: changed the window").click("Undo: cut").text


def test_dates_that_could_be_either_are_asked_about(page):
    rows = [f"p{k % 7},p{k % 5 + 7},{k % 12 + 1:02}/03/2020" for k in range(200)]
    page.open("data").upload(("log.csv", "\n".join(["from,to,date", *rows]))).go("timeline")
    assert "day-first or month-first" in page.text
    assert "12 graphs" in page.set("The dates are", "day first").click("Cut into 12").text


def test_roles_are_painted_and_exported(page):
    page.open(data="les-miserables", map="MDS", k=3)
    assert sum(len(trace.get("customdata", ())) for trace in page.charts["roles"]) == 77
    assert page.table().columns.tolist()[:3] == ["node", "cluster", "role"]
