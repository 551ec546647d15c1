"""The exploring component answers by itself, and the page catches up."""

import base64
import itertools
from pathlib import Path

import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.plots.explorer import SCRIPT, STYLE, layers
from mfd_core.plots.style import Colouring
from tests.browser.conftest import draw_around, paused

FAMILIES = mfd.builtin_graphs("families")
#: What is painted on the map and the line, and how high the selection stands in the histograms.
PICTURES = """() => [
    ...[...document.querySelectorAll('.explorer canvas')].map((canvas) => canvas.toDataURL()),
    [...document.querySelectorAll('.histogram .some')].map((bar) => bar.style.height).join(),
]"""


def count(app):
    return app.page.locator(".explorer .count").inner_text()


def brush(app, name, start, end):
    bars = app.page.get_by_role("application", name=f"Histogram of {name}.")
    bars.scroll_into_view_if_needed()
    box = bars.bounding_box()
    app.page.mouse.move(box["x"] + start * box["width"], box["y"] + 20)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + end * box["width"], box["y"] + 20, steps=3)
    app.page.mouse.up()


def test_gestures_are_answered_while_the_server_is_paused(app, server):
    line = app.open().places("line")[:, 0]
    inside = (line > 0.65) & (line < 0.8)
    pictures = [app.page.evaluate(PICTURES)]
    with paused(server):
        draw_around(app, "line", 0.65, 0.8)
        assert count(app) == f"{inside.sum()} of 120 selected" and "Isolate" not in app.text
        pictures.append(app.page.evaluate(PICTURES))

        brush(app, "nodes", 0.01, 0.45)
        both = app.chosen()
        assert (both == inside & (FAMILIES.n_nodes <= FAMILIES.n_nodes[both].max())).all()
        assert 1 < both.sum() < inside.sum() and count(app) == f"{both.sum()} of 120 selected"
        pictures.append(app.page.evaluate(PICTURES))
        for before, after in itertools.pairwise(pictures):
            assert all(old != new for old, new in zip(before, after, strict=True))

        app.page.get_by_label("Colour by").select_option("nodes")
        changed = np.not_equal(pictures[-1], app.page.evaluate(PICTURES))
        assert changed.tolist() == [True, True, False]

    app.page.get_by_role("button", name=f"Isolate {both.sum()} graphs").wait_for()
    assert "colour=nodes" in app.settle().page.url and (app.chosen() == both).all()
    app.page.reload()
    app.chart("map").wait_for()
    assert (app.settle().chosen() == both).all()


def test_a_passing_layer_that_comes_late_does_not_replace_the_finished_one(app):
    grey = base64.b64encode(layers.without_clusters(FAMILIES)).decode()
    feed = """([text, passing]) => mfdExploring.view.feed(
        'clusters', Uint8Array.from(atob(text), letter => letter.charCodeAt(0)), passing)"""
    app.open().page.evaluate(feed, [grey, True])
    assert "Clusters follow" not in app.settle().text
    app.page.evaluate(feed, [grey, False])
    assert "Clusters follow" in app.settle().text


def test_the_legend_selects_and_nothing_moves_as_the_answer_comes(app):
    app.open(colour="class")
    histograms = app.page.locator(".histograms")
    before = app.chart("map").bounding_box(), histograms.bounding_box()
    app.page.locator(".legend button").filter(has_text="Tree").click()
    assert (app.chosen() == (FAMILIES.labels == "Tree")).all()
    app.page.get_by_text("have in common").wait_for()
    assert before == (app.settle().chart("map").bounding_box(), histograms.bounding_box())
    app.page.go_back()
    app.page.get_by_text("120 graphs. Drag").wait_for()


def test_labels_get_finer_cover_nothing_and_select_their_group(visit, serve, data_dir):
    def sizes_of_labels():
        dots = app.page.evaluate("mfdExploring.view.map.drawn.dots.map(dot => [dot.x, dot.y])")
        boxes = app.page.locator(".explorer .label").evaluate_all(
            "all => all.map(x => [x.offsetLeft, x.offsetTop, x.offsetWidth, x.offsetHeight])"
        )
        low = np.array(boxes)[:, :2]
        high = low + np.array(boxes)[:, 2:]
        assert not ((low[:, None] < dots) & (dots < high[:, None])).all(axis=2).any()
        meet = ((low[:, None] < high) & (low < high[:, None])).all(axis=2)
        assert meet.sum() == len(boxes) > 2
        return app.page.evaluate("mfdExploring.view.labels.shown.map(x => x.group.size)")

    with serve(data_dir / "molecules" / "CHEMBL4792_Ki.csv") as url:
        app = visit(url).open()
        coarse = sizes_of_labels()
        for _ in range(2):
            app.page.get_by_role("button", name="Zoom in").click()
        app.settle()
        fine = sizes_of_labels()
        assert np.mean(fine) < np.mean(coarse) / 1.5
        app.page.locator(".explorer .label").first.click()
        app.page.get_by_role("button", name=f"Isolate {fine[0]} graphs").wait_for()

        # A drag that starts on a label is a lasso like any other.
        box = app.settle().chart("map").bounding_box()
        app.page.locator(".explorer .label img").first.hover()
        app.page.mouse.down()
        for x, y in (0, 0), (1, 0), (1, 1):
            app.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        app.page.mouse.up()
        assert app.chosen().sum() not in (0, fine[0])


def test_the_map_is_saved_and_names_stay_text(visit, serve, tmp_path):
    odd = "<img src=x onerror=alert(1)>"
    graphs = FAMILIES[::4].replace(labels=np.array([odd, "b", "c"] * 10))
    mfd.Study(graphs).save(tmp_path / "odd.mfdw")
    with serve(tmp_path / "odd.mfdw") as url:
        app = visit(url).open(colour="class")
        assert odd in app.page.locator(".explorer .legend").inner_text()
        assert not app.page.locator("img[src=x]").count()
        for kind, mark in ("SVG", b"&lt;img src=x"), ("PNG", b"\x89PNG"):
            with app.page.expect_download() as started:
                app.page.locator(".explorer .tools").get_by_text(kind).click()
            assert mark in Path(started.value.path()).read_bytes()


def test_a_million_points_are_lassoed_without_a_server(app):
    places = np.random.default_rng(0).random((10**6, 2))
    colours = layers._colouring("cluster", Colouring.of_clusters(np.arange(10**6) % 3))
    fed = {"map": {"key": "k", "x": places[:, 0], "y": places[:, 1]}, "clusters": colours}
    sent = {
        name: base64.b64encode(layers.pack({"of": "x"} | x)).decode() for name, x in fed.items()
    }
    app.page.set_content(f"<style>{STYLE}</style>")
    app.page.add_script_tag(
        content=SCRIPT + "Object.assign(globalThis, {Explorer, fromBase64});", type="module"
    )
    app.page.wait_for_function("!!globalThis.Explorer")
    app.page.evaluate(
        """sent => {
            const view = new Explorer();
            globalThis.mfdExploring = {view};
            document.body.append(view.root);
            for (const name in sent) view.feed(name, fromBase64(sent[name]));
            view.follow({of: 'x', count: 1e6, key: 'k', filters: []});
            view.draw();
        }""",
        sent,
    )
    draw_around(app, "map", 0.2, 0.7, 0.1, 0.9)
    selected = int(count(app).split()[0].replace(",", ""))
    assert selected == pytest.approx(400_000, rel=0.02)  # A lasso is exact to a pixel.


def test_the_component_follows_when_filters_come_and_go(app):
    brush(app.open(data="families"), "nodes", 0.5, 0.99)
    kept = int(app.settle().chosen().sum())
    app.click("Isolate").page.wait_for_timeout(1000)
    assert count(app).startswith(f"{kept} graphs.") and len(app.places("map")) == kept
    brush(app, "nodes", 0.5, 0.99)
    app.settle().click("Undo").page.wait_for_timeout(1000)
    assert count(app) == f"{kept} of 120 selected" and len(app.places("map")) == 120


def test_a_gesture_that_is_lost_on_its_way_is_told_again(app):
    app.open(data="families").page.wait_for_timeout(1500)
    app.page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) {
            if (!new TextDecoder().decode(data).includes('"changed"')) return send.call(this, data);
            [WebSocket.prototype.send, window.dropped] = [send, true];
        };
    }""")
    brush(app, "nodes", 0.5, 0.99)
    app.page.get_by_role("button", name=f"Isolate {app.chosen().sum()} graphs").wait_for()
    assert app.page.evaluate("window.dropped")
