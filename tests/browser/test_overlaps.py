"""On no page does a drawing or a text lie over another text."""

from pathlib import Path

import pytest

from pages.components.widgets.shell import PAGES

OVERLAPS = Path(__file__).with_name("overlaps.js").read_text("utf-8").strip("\n;")
#: What is pressed on a page to bring up more of it.
PRESSED = {"clusters": ("Gallery", "Heatmap"), "predict": ("Run",)}


def overlaps(app):
    """At both widths. It ends on the width that it did not start with."""
    found, widths = [], sorted((1280, 1920), key=lambda x: x != app.page.viewport_size["width"])
    for width in widths:
        app.page.set_viewport_size({"width": width, "height": 900})
        app.page.mouse.move(0, 0)
        app.page.wait_for_timeout(250)  # Figures follow their containers a little later.
        found += [f"at {width}: {fault}" for fault in app.settle().page.evaluate(OVERLAPS)]
    return found


@pytest.mark.parametrize(
    "file, view",
    [("molecules/CHEMBL4792_Ki.csv", {"steps": '[["sample",180]]'}), ("brains/mice.zip", {})],
    ids=["molecules", "mice"],
)
def test_nothing_lies_over_a_text_on_any_page(visit, serve, data_dir, file, view):
    faults = []
    with serve(data_dir / file) as url:
        app = visit(url).open("clusters", data="launch", **view)
        for section, pages in PAGES.items():
            for name, title, _ in pages:
                faults += [f"{name} {fault}" for fault in overlaps(app.go(title, section))]
                for button in PRESSED.get(name, ()):
                    faults += [f"{name}, {button} {fault}" for fault in overlaps(app.click(button))]
    assert not faults, "\n".join(faults)


PLANTED = {
    "<p style='margin: 0'>planted</p>": "“planted”",
    "<svg width='90' height='40'><text y='22'>planted</text></svg>": "“planted”",
    "<svg width='90' height='40'><text y='9' transform='rotate(30)'>tilt</text></svg>": "“tilt”",
    "<img style='display: block; width: 40px; height: 40px'>": "a drawing",
    "<svg width='90' height='40'><image width='40' height='40'/></svg>": "a drawing",
}


def test_a_planted_overlap_is_found(app):
    plant = """(heading, html) => {
        const {x, y} = heading.getBoundingClientRect(), holder = document.createElement('div');
        holder.style = `position: fixed; left: ${x}px; top: ${y + 8}px`;
        holder.attachShadow({mode: 'open'}).innerHTML = html;
        window.planted?.remove();
        document.body.append(window.planted = holder);
    }"""
    heading = app.open("distances", data="toy-stars").page.locator("h1").first
    assert app.page.evaluate(OVERLAPS) == []
    for html, name in PLANTED.items():
        heading.evaluate(plant, html)
        assert f"{name} overlaps “Distances”" in app.page.evaluate(OVERLAPS), html

    # Also far below the window.
    below = """place => place.insertAdjacentHTML('beforeend', `<div style="margin-top: 3000px">
        <p style="margin: 0">first</p><p style="margin: -20px 0 0">second</p></div>`)"""
    app.page.get_by_test_id("stMainBlockContainer").evaluate(below)
    assert "“second” overlaps “first”" in app.page.evaluate(OVERLAPS)
