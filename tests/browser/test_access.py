"""Figures answer to the keyboard, and their words can be read in a small window."""

from pathlib import Path

import pytest

from pages.components.widgets.shell import PAGES

OVERPRINTING = Path(__file__).with_name("overprinting.js").read_text("utf-8").strip("\n;")
WITH_FIGURES = "clusters", "distances", "convergence", "pair", "matching", "groups", "inspection"


def press(app, key, *keys):
    app.chart(key).focus()
    for each in keys:
        app.page.keyboard.press(each)
    return app.settle()


def test_the_keyboard_selects_on_the_line_and_on_the_map(app):
    app.open(method="mmfd")
    values = app.places("line")[:, 0]
    press(app, "line", "End", *["Shift+ArrowLeft"] * 29, "Enter")
    app.page.get_by_role("button", name="Isolate 30 graphs").wait_for()
    assert sorted(values[app.settle().chosen()]) == sorted(values)[90:]
    assert app.chart("line").evaluate("plot => plot === document.activeElement")

    press(app.click("Clear"), "map", "Home", "ArrowRight", "Enter")
    app.page.get_by_text("Its nearest neighbours").wait_for()


def test_the_keyboard_picks_a_pair_and_steps_through_its_convergence(app):
    press(app.open("distances", data="toy-cycles", beta=0.2), "mmfd", "Home", "ArrowRight")
    assert " and " in app.chart("mmfd").locator(".spoken").text_content()
    start = app.open("convergence", data="toy-cycles", beta=0.2, start=0).traces("clouds")[1]["x"]
    press(app, "clouds", "ArrowRight").page.get_by_text("step 1 · distance").first.wait_for()
    assert app.traces("clouds")[1]["x"] != start


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_word_in_a_figure_covers_another_or_is_cut_off(app, scheme):
    app.page.emulate_media(color_scheme=scheme)
    app.page.set_viewport_size({"width": 1100, "height": 700})
    app.open("clusters", k=4)
    links = {name: (title, section) for section, pages in PAGES.items() for name, title, _ in pages}
    for name in WITH_FIGURES:
        assert app.go(*links[name]).page.locator(".chart").count(), name
        assert app.page.evaluate(OVERPRINTING) == [], name

    # The check sees a fault where there is one.
    twice = "plot => Plotly.relayout(plot, {annotations: [{text: 'one'}, {text: 'two'}]})"
    app.open("distances").chart("mmfd").evaluate(twice)
    assert app.page.evaluate(OVERPRINTING) == ["mmfd: two covers one"]
