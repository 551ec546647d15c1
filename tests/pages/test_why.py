"""Explanations and searches on the pages."""

import json

import numpy as np

import mfd_core as mfd
from mfd_core.analysis.why.explanation import NOTHING
from tests.driver import Page


def test_filters_combine_and_come_off_one_by_one(page):
    graphs = mfd.builtin_graphs("families")
    triangles = set(mfd.find(graphs, "1-2-3-1").tolist())
    page.open(map="MDS").set("Search by structure", "1-2-3-1")
    assert f"{len(triangles)} selected" in page.text and "What these 90 graphs" in page.text
    page.gesture(range(20, 50))
    both = f"{len(triangles & set(range(20, 50)))} selected"
    assert both in page.text and both in Page().open("clusters", **page.view).text
    assert "30 selected" in page.click("contains 1-2-3-1").text and "filters" not in page.view


def test_a_faulty_or_fruitless_search_keeps_the_selection_within_reach(page):
    page.open(map="MDS", selected="0.1.2")
    assert "holds no edge" in page.set("Search by structure", "nonsense").text
    assert page.view["selected"] == "0.1.2"
    assert "No graph passes" in page.set("Search by structure", "1-2-3-1").text
    assert page.click("contains").view["selected"] == "0.1.2"
    assert not page.open(filters=json.dumps([["range", 1], 7, ["name", ""]])).app.error


def test_a_drawing_is_searched_for(page):
    assert "contains star of 7" in page.open("draw").click("Find it in the dataset").text


def test_a_pattern_leads_from_the_groups_to_its_graphs(page):
    page.open("groups", first="class: Geometric", map="MDS")
    assert page.control("The other").value == "all the rest"
    top = page.code()["why"].patterns.iloc[0]
    assert page.click(top["name"]).title != "How do groups differ?"
    assert f"{len(top.members)} selected" in page.text


def test_a_group_with_nothing_in_common_is_told_so(page):
    drawn = np.sort(np.random.default_rng(0).permutation(120)[:30])
    assert NOTHING in page.open("groups", selected=".".join(map(str, drawn))).text
