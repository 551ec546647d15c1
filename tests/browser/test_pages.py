"""Charts, controls and layout as the browser shows them, cold deep links, and long work."""

import re
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlparse

import networkx as nx
import pytest

import mfd_core as mfd
from mfd_core.datasets.synthesis import to_recipe
from pages.components.widgets.shell import PAGES


def test_the_home_page_is_plotted_and_a_point_can_be_clicked(app):
    app.open()
    assert app.page.locator(".legend button").all_inner_texts() == [f"Cluster {k}" for k in "1234"]
    assert len(app.places("map")) == len(app.places("line")) == 120
    assert "Its nearest neighbours" in app.click_at("map", *app.places("map")[0]).text


def test_figures_download_as_svg_and_png_and_the_clouds_move(app):
    app.open("distances", data="toy-stars").chart("mmfd").hover()
    for kind, mark in (("SVG", b"0.0205"), ("PNG", b"\x89PNG")):
        with app.page.expect_download() as started:
            app.chart("mmfd").locator(f"[data-title='Save as {kind}']").click()
        assert mark in Path(started.value.path()).read_bytes()

    start = app.open("convergence", data="toy-cycles", beta=0.2, start=0).traces("clouds")[1]["x"]
    app.chart("clouds").locator(".updatemenu-button").first.click()
    app.page.get_by_text(re.compile(r"step [3-9] · distance")).first.wait_for()
    assert app.traces("clouds")[1]["x"] != start


def test_controls_show_their_values_on_the_next_page(app):
    app.open(
        "clusters", data=to_recipe([mfd.Family("tree", 20, (8, 16))]), method="mfd", k=4, beta=0.1
    )
    app.slide("Clusters K").slide("Sharpness β").go("Distances", "What is alike?")
    assert "k=5" in app.page.url and "beta=0.2" in app.page.url
    sidebar = app.page.get_by_test_id("stSidebar").inner_text()
    assert re.search(r"Sharpness β\s+0\.2\s", sidebar) and re.search(r"Clusters K\s+5\s", sidebar)
    assert len([trace for trace in app.traces("mfd") if trace["type"] == "bar"]) == 5


@pytest.mark.parametrize(
    "command",
    [
        (sys.executable, "-m", "mfd_core", "--no-browser"),
        (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"),
    ],
    ids=["launcher", "streamlit"],
)
def test_a_deep_link_on_a_cold_server(visit, serve, command):
    with serve(command=command) as url:
        app = visit(url).open("convergence", data="toy-stars")
        assert (
            "Toy stars" in app.text and "What is alike?" in app.text and "not found" not in app.text
        )
        assert not app.page.get_by_test_id("stSidebarNav").count()
        assert app.chart("clouds").count() == 1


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
def test_every_page_copes(app, tmp_path, graphs):
    mfd.write_graphs(graphs, tmp_path / "few.zip")
    app.page.emulate_media(color_scheme="dark")
    app.open("data").upload(tmp_path / "few.zip")
    view = dict(parse_qsl(urlparse(app.page.url).query))
    app.open("clusters", **view | {"k": 20, "a": 99, "rank": "nonsense"})
    assert f"few · {len(graphs)} graph" in app.text
    for section, pages in PAGES.items():
        for name, title, _ in pages:
            if name != "clusters":
                app.go(title, section)
            assert urlparse(app.page.url).path == f"/{name}"
            assert not app.page.get_by_test_id("stAlertContentError").count(), name
            assert not app.page.locator("b", has_text="x").count(), name
            overflow = "main => main.scrollWidth > main.clientWidth"
            assert not app.page.get_by_test_id("stMain").evaluate(overflow), name
            if name in ("pair", "matching"):
                assert graphs.names[0] in app.chart("matching").text_content()


def test_long_work_asks_first_shows_itself_and_can_be_cancelled(app, visit, server):
    recipe = to_recipe([mfd.Family("tree", 140, (40, 50))])
    app.open("clusters", data=recipe, method="ged", k=2)
    assert re.search(r"This would take about \d+ (minutes|hours)", app.text)
    app.page.get_by_role("button", name="Run it anyway").click()
    app.page.get_by_text("Comparing pairs").wait_for()

    # Another session computes meanwhile, on its own data.
    assert "Four random families" in visit(server).open().text

    app.page.get_by_text("The distances so far").wait_for()
    assert "Cancelled" in app.click("Cancel").text
    assert app.pick("Method", "MMFD").chart("line").count() == 1


def test_the_offered_sample_is_taken_and_undone(app):
    app.open("distances", data="equal-density", right="ged", k=2, landmarks="None")
    size = re.search(r"Use a sample of (\d+) graphs", app.text)[1]
    app.page.get_by_role("button", name="Use a sample").click()
    app.page.get_by_text(f"· {size} graphs").wait_for()
    app.page.get_by_role("button", name="Undo").click()
    app.page.get_by_text("This would take about").wait_for()
    assert "300 graphs" in app.text


@pytest.mark.parametrize("path", ["groups", "clusters"])
def test_a_substructure_is_drawn_beside_its_words(app, path):
    app.open(path, data="equal-density", method="probe-mmfd")
    gaps = """cards => cards.map(card => {
        const words = document.createRange();
        words.selectNodeContents(card.querySelector('strong'));
        const picture = card.querySelector('img').getBoundingClientRect();
        return words.getBoundingClientRect().left - picture.right;
    })"""
    for width in 1280, 1920:
        app.page.set_viewport_size({"width": width, "height": 720})
        found = app.settle().page.locator("button:has(p > img):visible").evaluate_all(gaps)
        assert found and min(found) >= 0
