"""Pages that open on directed graphs show something that sees direction."""

import numpy as np

import mfd_core as mfd
from tests.driver import cells


def test_draw_tells_an_out_star_from_an_in_star(page):
    page.open("draw").set("Or type its edges", "1->2, 1->3, 1->4")
    page.set("Drawing", "1").set("Or type its edges", "2->1, 3->1, 4->1")
    blind, seeing = (cells(page.charts[name])[0, 1] for name in ("mmfd", "probe-mmfd"))
    assert "0.0000" in blind and "0.0000" not in seeing


def test_distances_opens_on_the_studys_method(page):
    assert page.open("distances", data="who-beats-whom").control("Right").value == "probe-mmfd"
    assert page.open("distances", data="families").control("Right").value == "mfd"


def test_triads_say_that_they_are_not_adjusted(page, tmp_path):
    graphs = mfd.builtin_graphs("who-beats-whom")[::5]
    site = np.where(np.arange(len(graphs)) % 2, "north", "south")
    mfd.Study(graphs.replace(columns={"site": site})).save(path := tmp_path / "sites.mfdw")
    assert "not adjusted" not in page.open("data").upload(path).go("groups").text
    assert "not adjusted" in page.set("Adjust for", ["site"]).text
