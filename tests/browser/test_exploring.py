"""The mouse on the exploring screen."""

import re

import numpy as np

import mfd_core as mfd
from tests.browser.conftest import ROOT, lasso


def test_a_lasso_a_neighbour_and_a_cell(visit, serve, data_dir, dataset):
    graphs = dataset("AIDS")
    with serve(data_dir / "tu" / "AIDS.zip") as url:
        app = visit(url).open(method="mmfd", k=2, map="MDS", tab="Heatmap", order="dendrogram")
        assert "2,000 graphs" in app.text

        # A lasso on the line: the other points turn grey.
        values = np.unique(mfd.mmfd_embedding(graphs))
        gaps = np.diff(values) * (values[1:] > 0.6) * (values[1:] < 0.8)
        cut = values[gaps.argmax()] + gaps.max() / 2
        lasso(app, "line", cut, values[-1] + 0.01)
        inside = mfd.mmfd_embedding(graphs) > cut
        assert f"Isolate {inside.sum()} graphs" in app.text
        assert (app.chosen() == inside).all()

        # Search for one graph, and click one of its neighbours.
        app.page.get_by_role("textbox", name="Search by name").fill(graphs.names[41])
        app.page.keyboard.press("Enter")
        nearest = app.settle().traces("neighbours")[1]["customdata"][0][0]
        assert f"selected={nearest}" in app.click_at("neighbours", 0, -0.1).page.url

        app.click("Clear")
        # The pop-over stays open while it is filled in.
        app.click("Filter").pick("Column", "class")
        app.page.get_by_test_id("stMultiSelect").locator("input").click()
        app.page.get_by_role("option", name="0", exact=True).click()
        app.page.get_by_test_id("stPopoverBody").get_by_text("Values").click()
        assert "Isolate 400 graphs" in app.click("Apply").text
        app.page.keyboard.press("Escape")

        # A cell of the heatmap opens its pair.
        app.settle().click_at("mmfd", 90, 20).page.wait_for_url("**/pair?*")
        first, second = (
            int(re.search(rf"\b{side}=(\d+)", app.settle().page.url)[1]) for side in "ab"
        )
        assert first != second and graphs.labels[first] == graphs.labels[second] == 0


def test_a_figure_returns_from_an_outdated_place_that_took_it(app):
    """Streamlit makes such a place now and then; here one is made on purpose."""
    script = (ROOT / "pages/components/widgets/chart.js").read_text("utf-8")
    app.open("distances", data="toy-stars").chart("mmfd").evaluate(
        """async (plot, script) => {
            const url = URL.createObjectURL(new Blob([script], {type: 'text/javascript'}));
            const place = document.body.appendChild(document.createElement('div'));
            const leave = (await import(url)).default({parentElement: place, data: plot.wanted});
            place.remove();
            leave();
        }""",
        script + "function listenToKeys() {}",
    )
    assert app.chart("mmfd").is_visible()


def test_the_scores_are_explained_and_naming_closes_its_box(app):
    words = app.open(selected="1.2.3").page.locator(".st-key-answer [data-testid=stMarkdown]")
    words.filter(has_text="ACC, NMI and ARI").get_by_test_id("stTooltipIcon").hover()
    app.page.get_by_text("Adjusted Rand index").wait_for()
    app.page.locator(".st-key-actions button").filter(has_text="Name", visible=True).click()
    box = app.settle().page.get_by_role("textbox", name="A name for the selection")
    box.fill("mine")
    box.press("Enter")
    box.wait_for(state="hidden")
    assert app.settle().download("Assignments").splitlines()[0].endswith(b",mine")


def test_a_search_is_shown_though_it_is_sent_with_a_request_for_a_drawing(app):
    """Streamlit sends all changes of one instant together, and then runs only the fragment."""
    box = app.open(data="families").page.get_by_role("textbox", name="Search by name")
    box.fill("Tree 12")
    box.evaluate(
        """(box) => {
            // Hold Streamlit's sending back, so that both changes are sure to share a message.
            const later = setTimeout;
            window.setTimeout = (call, ms, ...rest) => later(call, ms || 600, ...rest);
            later(() => (window.setTimeout = later), 1000);
            mfdPeek(5);
        }"""
    )
    app.page.wait_for_timeout(300)
    box.press("Enter")
    app.page.wait_for_url("**selected=*")
    assert app.settle().chosen().sum() == 1
