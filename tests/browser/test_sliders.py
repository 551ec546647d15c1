"""While d or β is dragged, views follow in the browser: the server's process is paused here."""

import numpy as np
import pytest

import mfd_core as mfd
from mfd_core.datasets.built_in import builtin_graphs
from tests.browser.conftest import paused

pytestmark = pytest.mark.browser
D, BETA = "Rank d", "Sharpness β"


def paused_with_frames(app):
    app.page.locator("body[data-frames=here]").wait_for(state="attached")
    return paused(app.settle().url)


def drag(app, label, share):
    """Take the thumb to a share of its track and hold it there. Returns the value shown."""
    slider = app.page.get_by_test_id("stSlider").filter(has_text=label)
    app.page.mouse.up()
    track = slider.bounding_box()
    thumb = slider.get_by_role("slider").locator("xpath=../..").bounding_box()
    y = thumb["y"] + thumb["height"] / 2
    app.page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
    app.page.mouse.down()
    app.page.mouse.move(track["x"] + share * track["width"], y, steps=4)
    app.page.wait_for_timeout(200)
    app.page.wait_for_function(
        "!document.querySelector('.chart[data-waiting], .explorer[data-waiting]')"
    )
    return float(slider.get_by_role("slider").get_attribute("aria-valuetext"))


def is_dimmed(locator):
    faint = (
        "e => { for (; e; e = e.parentElement) if (getComputedStyle(e).opacity < 0.5) return true }"
    )
    return bool(locator.first.evaluate(faint))


def assert_table(app, method, **settings):
    expected = mfd.Study(builtin_graphs("toy-cycles"), method, **settings).distances().to_numpy()
    cells = {
        (row, column): text.partition("<")[0]
        for trace in app.traces(method)[1:]
        for row, column, text in zip(trace["y"], trace["x"], trace["text"], strict=True)
        if row != column
    }
    assert len(cells) == 42 and cells == {at: f"{expected[at]:.4f}" for at in cells}
    assert not is_dimmed(app.chart(method))


def test_the_toy_tables_follow_both_sliders(app):
    app.open("distances", data="toy-cycles")
    with paused_with_frames(app):
        beta = drag(app, BETA, 0.9)
        assert beta > 1
        assert_table(app, "mfd", beta=beta)
        assert_table(app, "mmfd")
        rank = drag(app, D, 0.15)
        assert rank < 6
        assert_table(app, "mfd", beta=beta, rank=rank)
        assert_table(app, "mmfd", rank=rank)
        assert is_dimmed(app.page.get_by_test_id("stDownloadButton"))
        app.page.mouse.up()
        app.page.get_by_role("slider", name=D).press("ArrowLeft")
        app.page.wait_for_timeout(500)
        assert_table(app, "mfd", beta=beta, rank=rank - 1)
    app.page.wait_for_url(f"**rank={rank - 1:g}**")
    app.settle()
    assert_table(app, "mfd", beta=beta, rank=rank - 1)
    assert not is_dimmed(app.page.get_by_test_id("stDownloadButton"))


def test_the_line_follows_d_and_the_map_is_dimmed(app):
    graphs = builtin_graphs("families")
    app.open("clusters", method="mfd")
    line, map_ = (app.page.locator(f".explorer .points.{name}") for name in ("line", "map"))
    with paused_with_frames(app):
        assert not is_dimmed(map_)
        for share in 0.1, 0.3:
            rank = drag(app, D, share)
            assert rank < 10
            expected = mfd.mmfd_embedding(graphs, rank).astype(np.float32)
            np.testing.assert_array_equal(app.places("line")[:, 0], expected)
            assert is_dimmed(map_) and not is_dimmed(line)
        app.page.mouse.up()


def test_the_convergence_curve_follows_both_sliders(app):
    graphs = builtin_graphs("toy-cycles")
    app.open("convergence", data="toy-cycles")
    with paused_with_frames(app):
        settings = {}
        for name, label, share in ("beta", BETA, 0.9), ("rank", D, 0.15):
            before = app.traces("distance")
            settings[name] = drag(app, label, share)
            study = mfd.Study(graphs, "mfd", **settings)
            curves = {trace["name"]: trace["y"] for trace in app.traces("distance")}
            expected = study.align(0, 6, 10.0).runs[study.align(0, 6).best].history
            np.testing.assert_allclose(curves["ρ = 10"], expected, rtol=1e-12)
            assert app.traces("distance") != before and not is_dimmed(app.chart("distance"))
        assert is_dimmed(app.page.get_by_test_id("stMetric")) and is_dimmed(app.chart("clouds"))
        app.page.mouse.up()


def test_a_table_without_its_frame_is_dimmed(app):
    app.open("distances", data="toy-cycles")
    with paused_with_frames(app):
        app.page.evaluate("mfdSliders.reels.forEach(reel => reel.clear())")
        drag(app, BETA, 0.9)
        assert is_dimmed(app.chart("mfd")) and not is_dimmed(app.chart("mmfd"))
        app.page.mouse.up()
